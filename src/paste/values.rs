//! What the pastes add up to, and how that compares with Nsight Compute's figures.

use blockwave_formats::paste::{self, ComparedFigure, Setup};
use yew::prelude::*;

use crate::ui::{Entry, Field, section};

pub fn fields(setup: &Setup, on_setup: &Callback<Setup>, fill: Callback<MouseEvent>) -> Html {
    let missing = setup.missing();
    let row = |field: paste::Field| {
        let known = setup.get(field);
        let (setup, on_setup) = (setup.clone(), on_setup.clone());
        let set = Callback::from(move |entry: Entry| {
            let mut setup = setup.clone();
            setup.set(field, &entry.text, "you");
            on_setup.emit(setup);
            Ok(())
        });
        let is_missing = missing.contains(&field);
        html! {
            <div class={classes!("value", is_missing.then_some("missing"))}>
                <Field label={field.label()} value={known.text} {set} />
                <p class="hint">
                    {if is_missing { format!("Missing: {}", field.hint()) } else { format!("From {}", known.source) }}
                </p>
            </div>
        }
    };
    let body = html! {
        <>
            {for paste::Field::ALL.map(row)}
            if let Some(warning) = setup.warning() { <p class="aside-note">{warning}</p> }
            <button type="button" onclick={fill} disabled={missing.is_empty()}>{"Take what is missing from the playground"}</button>
        </>
    };
    section("Known so far", body)
}

pub fn comparison(setup: &Setup) -> Html {
    let figures = setup.comparison();
    if figures.is_empty() {
        return Html::default();
    }
    let row = |figure: ComparedFigure| {
        html! {
            <tr>
                <th scope="row">{figure.label}</th>
                <td>{figure.theirs}</td>
                <td>{figure.ours}</td>
                <td>{figure.why_different.unwrap_or("The same.".to_owned())}</td>
            </tr>
        }
    };
    let headings = ["Figure", "Nsight Compute", "Blockwave", "Difference"];
    let table = html! {
        <table>
            <thead><tr>for heading in headings { <th scope="col">{heading}</th> }</tr></thead>
            <tbody>{for figures.into_iter().map(row)}</tbody>
        </table>
    };
    section("Beside Nsight Compute", table)
}

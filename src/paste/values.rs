//! What the pastes add up to, and how that compares with Nsight Compute's figures.

use blockwave_formats::paste::{self, ComparedFigure, Setup};
use yew::prelude::*;

use super::draft::{Change, Draft};
use crate::ui::{Entry, Field, UndoNotice, section};

pub fn fields(setup: &Setup, on_change: &Callback<Change>, fill: Callback<MouseEvent>) -> Html {
    let missing = setup.missing();
    let row = |field: paste::Field| {
        let known = setup.get(field);
        let on_change = on_change.clone();
        let set = Callback::from(move |entry: Entry| {
            on_change.emit(Change::Type(field, entry.text));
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
            if let Some(speed) = setup.speed().label() { <p class="hint">{format!("From deviceQuery, the GPU has {speed}.")}</p> }
            if let Some(warning) = setup.warning() { <p class="aside-note">{warning}</p> }
            <button type="button" onclick={fill} disabled={missing.is_empty()}>{"Take what is missing from the playground"}</button>
        </>
    };
    section("Known so far", body)
}

pub fn undo(draft: &Draft, on_change: &Callback<Change>) -> Html {
    let replaced = draft.replaced.iter();
    let values: Vec<String> = replaced
        .map(|(field, text)| format!("{} ({text})", field.label()))
        .collect();
    html! {
        if !values.is_empty() {
            <UndoNotice on_undo={on_change.reform(|()| Change::Undo)} on_dismiss={on_change.reform(|()| Change::DismissUndo)}>
                {format!("This replaced what you had typed: {}.", values.join(", "))}
            </UndoNotice>
        }
    }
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

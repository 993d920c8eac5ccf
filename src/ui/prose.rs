//! Headed sections, sentences, bars and tables.

use blockwave_scene::{Ink, Tone};
use blockwave_sim::BlockId;
use blockwave_sim::text::{Sentence, Span};
use yew::prelude::*;

pub fn section(heading: impl Into<AttrValue>, body: Html) -> Html {
    html!(<section class="headed"><h2>{heading.into()}</h2>{body}</section>)
}

/// With `on_block`, the blocks that the sentence names can be selected.
pub fn sentence(sentence: &Sentence, on_block: Option<&Callback<BlockId>>) -> Html {
    let span = |span: &Span| match (span, on_block) {
        (Span::Block(id, text), Some(on_block)) => {
            let id = *id;
            html!(<button type="button" class="link" onclick={on_block.reform(move |_| id)}>{text}</button>)
        }
        (Span::Text(text) | Span::Block(_, text), _) => html!({ text }),
        (Span::Strong(text), _) => html!(<strong>{text}</strong>),
        (Span::Code(text), _) => html!(<code>{text}</code>),
    };
    sentence.0.iter().map(span).collect()
}

/// The first cell of each row heads it.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Html {
    let cell = |(column, text): (usize, String)| match column {
        0 => html!(<th scope="row">{text}</th>),
        _ => html!(<td>{text}</td>),
    };
    html! {
        <table>
            <thead><tr>for heading in headings { <th scope="col">{*heading}</th> }</tr></thead>
            <tbody>for row in rows { <tr>{for row.into_iter().enumerate().map(cell)}</tr> }</tbody>
        </table>
    }
}

/// One row of a small bar chart. `share` runs from 0 to 1.
pub fn bar(name: &str, share: f64, value: String, is_binding: bool) -> Html {
    html! {
        <div class={classes!("bar", is_binding.then_some("binding"))}>
            <span>{name}</span>
            <svg aria-hidden="true"><rect width={format!("{:.1}%", (share * 100.0).clamp(1.0, 100.0))} height="100%" rx="3" /></svg>
            <span>{value}</span>
        </div>
    }
}

/// The colour that the pictures give a scenario's kernel.
pub fn swatch(kernel: usize) -> Html {
    swatch_of(Ink::series(kernel, Tone::Strong))
}

pub fn swatch_of(ink: Ink) -> Html {
    let fill = format!("var({})", ink.css_property());
    html!(<svg class="swatch" aria-hidden="true"><rect width="100%" height="100%" rx="3" {fill} /></svg>)
}

/// Sets what stands between backticks as code.
pub fn with_code(text: &str) -> Html {
    let stretch = |(index, text): (usize, &str)| match index % 2 {
        0 => html!({ text }),
        _ => html!(<code>{text}</code>),
    };
    text.split('`').enumerate().map(stretch).collect()
}

//! A lesson's text, with each term's definition one click away.

use blockwave_course::glossary::Term;
use blockwave_course::script::{Passage, Piece, Prose};
use yew::prelude::*;

use crate::ui::sets;

pub fn prose(prose: &Prose) -> Html {
    let passage = |passage: &Passage| match passage {
        Passage::Paragraph(pieces) => html!(<p><Line pieces={pieces.clone()} /></p>),
        Passage::List(items) => {
            html!(<ul>for pieces in items { <li><Line pieces={pieces.clone()} /></li> }</ul>)
        }
        Passage::Code(code) => html!(<pre><code>{code}</code></pre>),
    };
    prose.0.iter().map(passage).collect()
}

pub(super) fn meaning(term: &Term) -> Html {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => html!({ part }),
        _ => html!(<code>{part}</code>),
    };
    term.meaning.split('`').enumerate().map(part).collect()
}

#[derive(Properties, PartialEq)]
struct LineProps {
    pieces: Vec<Piece>,
}

#[component]
fn Line(LineProps { pieces }: &LineProps) -> Html {
    let opened = use_state_eq(|| None::<&'static Term>);
    let piece = |piece: &Piece| match piece {
        Piece::Text(words) => html!({ words }),
        Piece::Strong(words) => html!(<strong>{words}</strong>),
        Piece::Code(words) => html!(<code>{words}</code>),
        Piece::Term(words, term) => {
            let is_open = *opened == Some(term);
            html! {
                <button type="button" class="term" title="Show the definition" aria-expanded={is_open.to_string()}
                    onclick={sets(&opened, (!is_open).then_some(*term))}>{words}</button>
            }
        }
    };
    html! {
        <>
            {for pieces.iter().map(piece)}
            <span aria-live="polite">
                if let Some(term) = *opened { <span class="definition"><strong>{&term.name}{". "}</strong>{meaning(term)}</span> }
            </span>
        </>
    }
}

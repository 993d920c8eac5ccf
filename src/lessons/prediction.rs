//! A question to answer before the run is shown.

use blockwave_course::lesson::{Choice, Prediction};
use yew::prelude::*;

use super::prose;
use crate::ui::Icon;

pub fn view(
    prediction: &Prediction,
    answer: Option<usize>,
    on_answer: &Callback<Option<usize>>,
) -> Html {
    let chosen = answer.and_then(|index| prediction.choices.get(index));
    let choice = |(index, choice): (usize, &Choice)| {
        let (mark, standing) = match (answer, choice.is_right) {
            (None, _) => {
                let letter = char::from(b'A' + (index % 26) as u8);
                return html! {
                    <button type="button" class="choice" onclick={on_answer.reform(move |_| Some(index))}>
                        <span class="badge" aria-hidden="true">{letter}</span>{choice.text.to_string()}
                    </button>
                };
            }
            (_, true) => (Icon::Check, "right"),
            (Some(answer), _) if answer == index => (Icon::Close, "wrong"),
            // Leaving these out makes room for the explanation.
            _ => return Html::default(),
        };
        html! {
            <p class={classes!("choice", standing)}>
                <span class="badge">{Html::from(mark)}</span>
                <span class="unseen">{if choice.is_right { "The run shows: " } else { "You chose: " }}</span>{choice.text.to_string()}
            </p>
        }
    };
    html! {
        <>
            <div class="prompt">
                <h4>{"Predict"}</h4>
                {prose(&prediction.ask)}
                <div class="choices" role="group" aria-label="Answers">{for prediction.choices.iter().enumerate().map(choice)}</div>
            </div>
            if let Some(chosen) = chosen {
                <div class={classes!("feedback", if chosen.is_right { "right" } else { "wrong" })} tabindex="-1">
                    <h4>{if chosen.is_right { "You were right" } else { "Not quite" }}</h4>
                    {prose(&chosen.reply)}
                    {prose(&prediction.explain)}
                    <button type="button" class="link" onclick={on_answer.reform(|_| None)}>{"Ask me again"}</button>
                </div>
            }
        </>
    }
}

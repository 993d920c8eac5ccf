//! Something for the student to do with the knobs, checked as they turn.

use blockwave_course::lesson::{Task, Verdict};
use yew::prelude::*;

use super::{prose, spotlight};

pub fn view(
    task: &Task,
    verdict: &Verdict,
    highlight: &[&'static str],
    on_solve: Callback<MouseEvent>,
    on_restore: Callback<MouseEvent>,
) -> Html {
    let highlight = highlight.to_vec();
    html! {
        <>
            <div class="prompt">
                <h4>{"Your turn"}</h4>
                {prose(&task.ask)}
                <div class="links">
                    <button type="button" class="link" onclick={move |_| spotlight::go_to_setting(&highlight)}>{"Take me there"}</button>
                    <button type="button" class="link" onclick={on_solve}>{"Do it for me"}</button>
                    <button type="button" class="link" onclick={on_restore}>{"Start again"}</button>
                </div>
                if !task.hint.0.is_empty() { <details><summary>{"Hint"}</summary>{prose(&task.hint)}</details> }
            </div>
            <div aria-live="polite">
                {match verdict {
                    Verdict::NotYet => Html::default(),
                    Verdict::Strayed(names) => html! {
                        <p class="aside-note">{format!(
                            "You also changed {}. That is not part of this task, but you are free to explore. To go back to the task, choose Start again.",
                            names.iter().map(|name| setting_in_words(name)).collect::<Vec<_>>().join(" and ")
                        )}</p>
                    },
                    Verdict::Done(words) => html!(<div class="feedback right"><h4>{"Done"}</h4>{prose(words)}</div>),
                }}
            </div>
        </>
    }
}

/// A setting's name, as it reads in the middle of a sentence.
fn setting_in_words(name: &str) -> String {
    match name {
        "Blocks" | "Kernels" | "Processes" | "Rounds" => {
            format!("the number of {}", name.to_lowercase())
        }
        "Threads" => "the threads per block".to_owned(),
        "Elements" => "the amount of work".to_owned(),
        "Each block" => "what each block does".to_owned(),
        "Launched at" => "the time of a launch".to_owned(),
        // Such as "SM count".
        _ if !name.chars().nth(1).is_some_and(char::is_lowercase) => format!("the {name}"),
        _ => format!("the {}", name.to_lowercase().replace(" sm", " SM")),
    }
}

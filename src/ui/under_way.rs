//! Shows that long work is going on, and lets the user stop it.

use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct UnderWayProps {
    /// What is being done, such as "Grading".
    pub label: AttrValue,
    /// From 0 to 1.
    pub progress: f64,
    pub on_stop: Callback<()>,
}

#[component]
pub fn UnderWay(props: &UnderWayProps) -> Html {
    html! {
        <div class="under-way">
            <span>{&props.label}{"…"}</span>
            <progress value={props.progress.to_string()} aria-label={&props.label} />
            <button type="button" onclick={props.on_stop.reform(|_| ())}>{"Stop"}</button>
        </div>
    }
}

//! Text to hand on, with a button that copies it.

use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlDocument, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::blocked::is_framed;

#[derive(Properties, PartialEq)]
pub struct CopyFieldProps {
    pub label: AttrValue,
    pub text: AttrValue,
    /// Whether the text has several lines.
    #[prop_or_default]
    pub is_long: bool,
}

#[component]
pub fn CopyField(props: &CopyFieldProps) -> Html {
    let input = use_node_ref();
    // The text that was last tried, and whether it was copied.
    let attempt = use_state_eq(|| None::<(AttrValue, bool)>);
    let onclick = {
        let (input, attempt, text) = (input.clone(), attempt.clone(), props.text.clone());
        let is_long = props.is_long;
        move |_| {
            if is_long {
                input.cast().inspect(HtmlTextAreaElement::select);
            } else {
                input.cast().inspect(HtmlInputElement::select);
            }
            let (attempt, text) = (attempt.clone(), text.clone());
            let clipboard = window().navigator().clipboard();
            // Plain HTTP has no clipboard, and a frame is seldom given it. The old command works.
            if clipboard.is_undefined() || is_framed() {
                let copying = document()
                    .unchecked_into::<HtmlDocument>()
                    .exec_command("copy");
                return attempt.set(Some((text, copying == Ok(true))));
            }
            let writing = JsFuture::from(clipboard.write_text(&text));
            yew::platform::spawn_local(async move {
                attempt.set(Some((text, writing.await.is_ok())));
            });
        }
    };
    let result = match attempt.as_ref().filter(|(text, _)| *text == props.text) {
        None => "",
        Some((_, true)) => "Copied.",
        Some((_, false)) => "It is selected: copy it with the keyboard.",
    };
    html! {
        <div class="copy-field">
            <label>
                {&props.label}
                if props.is_long {
                    <textarea ref={input} rows="5" readonly=true value={&props.text} />
                } else {
                    <input ref={input} type="text" readonly=true value={&props.text} />
                }
            </label>
            <button type="button" class="primary" {onclick}>{"Copy"}</button>
            <p class="hint" aria-live="polite">{result}</p>
        </div>
    }
}

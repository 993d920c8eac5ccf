//! Text to hand on, with a button that copies it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct CopyFieldProps {
    pub label: AttrValue,
    pub text: AttrValue,
}

#[component]
pub fn CopyField(props: &CopyFieldProps) -> Html {
    let input = use_node_ref();
    let result = use_state_eq(|| "");
    let onclick = {
        let (input, result, text) = (input.clone(), result.clone(), props.text.clone());
        move |_| {
            input
                .cast::<HtmlInputElement>()
                .inspect(HtmlInputElement::select);
            let (result, clipboard) = (
                result.clone(),
                gloo::utils::window().navigator().clipboard(),
            );
            // A page served over plain HTTP has no clipboard.
            let writing = (!clipboard.is_undefined()).then(|| clipboard.write_text(&text));
            yew::platform::spawn_local(async move {
                let is_copied = match writing {
                    Some(writing) => wasm_bindgen_futures::JsFuture::from(writing).await.is_ok(),
                    None => false,
                };
                result.set(if is_copied {
                    "Copied."
                } else {
                    "It is selected: copy it with the keyboard."
                });
            });
        }
    };
    html! {
        <div class="copy-field">
            <label>{&props.label}<input ref={input} type="text" readonly=true value={&props.text} /></label>
            <button type="button" class="primary" {onclick}>{"Copy"}</button>
            <p class="hint" aria-live="polite">{*result}</p>
        </div>
    }
}

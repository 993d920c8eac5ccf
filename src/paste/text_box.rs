//! The box that takes a paste, a drop or a file.

use blockwave_formats::encoding;
use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::ui::files::{self, FileButton, Opened};

/// A browser takes up to seconds to lay a long text out, so that is read without being shown.
const MOST_SHOWN_BYTES: usize = 50_000;

const EXAMPLE: &str = "\
ptxas info    : Compiling entry function '_Z6reducePKfPfi' for 'sm_75'
ptxas info    : Used 37 registers, used 1 barriers, 20480 bytes smem

Device 0: \"Tesla T4\"
  CUDA Capability Major/Minor version number:    7.5
  (040) Multiprocessors, (064) CUDA Cores/MP:    2560 CUDA Cores

const int n = 100000;
reduce<<<(n + 255) / 256, 256>>>(in, out, n);";

#[derive(Properties, PartialEq)]
pub(super) struct TextBoxProps {
    pub text: AttrValue,
    /// Gets the new text, or why a file has none.
    pub on_text: Callback<Result<String, String>>,
}

#[component]
pub(super) fn TextBox(TextBoxProps { text, on_text }: &TextBoxProps) -> Html {
    let node = use_node_ref();
    use_effect_with(on_text.clone(), {
        let node = node.clone();
        move |on_text| {
            let on_text = on_text.clone();
            let options = EventListenerOptions::enable_prevent_default();
            let listener = node.get().map(|node| {
                EventListener::new_with_options(&node, "beforeinput", options, move |event| {
                    let inserted = event.unchecked_ref::<InputEvent>().data();
                    if let Some(long) = inserted.filter(|it| it.len() > MOST_SHOWN_BYTES) {
                        event.prevent_default();
                        on_text.emit(Ok(long));
                    }
                })
            });
            || drop(listener)
        }
    });
    let oninput = on_text.reform(|event: InputEvent| {
        Ok(event.target_unchecked_into::<HtmlTextAreaElement>().value())
    });
    let on_open = on_text.reform(|files: Vec<Opened>| {
        let text_of = |file: Opened| {
            let text = file.bytes.and_then(|bytes| {
                encoding::decode(&bytes, "file").map_err(|error| error.to_string())
            });
            text.map_err(|cause| format!("{} can't be opened. {cause}", file.name))
        };
        let texts: Result<Vec<String>, String> = files.into_iter().map(text_of).collect();
        texts.map(|texts| texts.join("\n"))
    });
    let (ondragover, ondrop) = files::drop_handlers(&on_open);
    // The playground behind would take a dropped file for a scenario.
    let ondrop = ondrop.reform(|event: DragEvent| {
        event.stop_propagation();
        event
    });
    let fills = |text: &'static str| on_text.reform(move |_| Ok(text.to_owned()));
    let (value, placeholder) = match text.len() {
        ..=MOST_SHOWN_BYTES => (text.clone(), "Paste here"),
        _ => (AttrValue::default(), "Your text is too long to show here."),
    };
    html! {
        <>
            <textarea ref={node} aria-label="Tool output or launch code" {placeholder} {value} rows="9" wrap="off"
                spellcheck="false" {oninput} {ondragover} {ondrop} />
            <div class="paste-buttons">
                <button type="button" onclick={fills("")}>{"Clear for the next paste"}</button>
                <FileButton label="Open files" multiple=true {on_open} />
                <button type="button" onclick={fills(EXAMPLE)} disabled={!text.trim().is_empty()}>{"Try an example"}</button>
            </div>
        </>
    }
}

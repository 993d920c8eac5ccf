//! What the page says if it panics. Yew can't be trusted afterwards, so this is plain DOM.

use gloo::events::EventListener;
use gloo::utils::{body, document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Event;

const ADVICE: &str = "Blockwave ran into a bug and has stopped. The address still holds your scenario, \
                      and saved work is untouched. Reload the page; if it stops again, go back a step first.";

pub fn report_panics() {
    yew::set_custom_panic_hook(Box::new(|panic| {
        let detail = panic.to_string();
        web_sys::console::error_1(&detail.as_str().into());
        // If even this fails, the console has the message.
        let _ = show(&detail);
    }));
    // Running out of memory or stack stops wasm without a panic.
    let on_trap = |event: &Event| {
        let error = js_sys::Reflect::get(event, &"error".into()).unwrap_or_default();
        if let Some(error) = error.dyn_ref::<js_sys::Error>() {
            let _ = show(&String::from(error.message()));
        }
    };
    EventListener::new(&window(), "error", on_trap).forget();
}

fn show(detail: &str) -> Result<(), JsValue> {
    if document().get_element_by_id("crash").is_some() {
        return Ok(());
    }
    let banner = document().create_element("div")?;
    banner.set_id("crash");
    banner.set_attribute("role", "alert")?;
    for (tag, text) in [("p", ADVICE), ("code", detail)] {
        let part = document().create_element(tag)?;
        part.set_text_content(Some(text));
        banner.append_child(&part)?;
    }
    body().prepend_with_node_1(&banner)
}

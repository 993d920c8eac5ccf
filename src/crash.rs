//! What the page says if it panics. Nothing can run afterwards, so this is plain DOM.

use gloo::utils::{body, document};
use wasm_bindgen::JsValue;

const ADVICE: &str = "Blockwave ran into a bug and has stopped. The address still holds your scenario, \
                      and saved work is untouched. Reload the page; if it stops again, go back a step first.";

pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let detail = panic.to_string();
        web_sys::console::error_1(&detail.as_str().into());
        // If even this fails, the console has the message.
        let _ = show(&detail);
    }));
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

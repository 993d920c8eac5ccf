//! The keys of present mode. Clickers send Page Down and Page Up or the arrows, and B or a full stop.

use blockwave_state::Command;
use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Desk(Command),
    FullScreen,
    Exit,
}

/// Listens on the document, and so comes before playback's own use of the arrows.
#[hook]
pub fn use_keys(on_key: Callback<Key>) {
    let latest = use_mut_ref(Callback::noop);
    latest.replace(on_key);
    use_memo((), move |()| {
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(
            &gloo::utils::document(),
            "keydown",
            options,
            move |event| {
                let Some(event) = event.dyn_ref::<KeyboardEvent>() else {
                    return;
                };
                if let Some(key) = key(event) {
                    event.prevent_default();
                    // A key held a moment too long must not give the answer away.
                    if !event.repeat() {
                        let on_key = latest.borrow().clone();
                        on_key.emit(key);
                    }
                }
            },
        )
    });
}

fn key(event: &KeyboardEvent) -> Option<Key> {
    if event.default_prevented() || event.ctrl_key() || event.alt_key() || event.meta_key() {
        return None;
    }
    if matches!(
        gloo::utils::document().query_selector("dialog[open]"),
        Ok(Some(_))
    ) {
        return None;
    }
    let is_editing = (event.target_dyn_into::<Element>())
        .is_some_and(|target| matches!(target.closest("input, select, textarea"), Ok(Some(_))));
    let command = match (event.key().to_lowercase().as_str(), event.shift_key()) {
        ("pagedown", false) => Command::Next,
        ("pageup", false) => Command::Back,
        _ if is_editing => return None,
        ("arrowright" | "arrowdown", false) => Command::Next,
        ("arrowleft" | "arrowup", false) => Command::Back,
        ("arrowright" | "pagedown", true) => Command::NextSlide,
        ("arrowleft" | "pageup", true) => Command::PreviousSlide,
        ("home", _) => Command::First,
        ("h", _) => Command::Hide,
        ("c", _) => Command::Flip,
        ("k", _) => Command::Knobs,
        ("b" | ".", _) => Command::Blank,
        ("f", _) => return Some(Key::FullScreen),
        ("escape", _) => return Some(Key::Exit),
        _ => return None,
    };
    Some(Key::Desk(command))
}

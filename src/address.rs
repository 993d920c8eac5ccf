//! The browser's address bar and history.

use std::cell::Cell;

use blockwave_state::{Place, Step};
use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// The whole address of a place, to hand to someone else.
pub fn of(place: &Place) -> String {
    let address = window().location().href().unwrap_or_default();
    let page = address.split('#').next().unwrap_or_default();
    format!("{page}{}", place.fragment())
}

pub fn write(step: Step, fragment: String) {
    thread_local!(static RETRY: Cell<Option<Timeout>> = const { Cell::new(None) });
    const RETRY_MS: u32 = 1000;
    let written = match step {
        Step::New => history().push_state_with_url(&JsValue::NULL, "", Some(&fragment)),
        Step::Replace => history().replace_state_with_url(&JsValue::NULL, "", Some(&fragment)),
    };
    // Browsers refuse address changes that come too fast, as a dragged slider's do.
    let retry = || Timeout::new(RETRY_MS, move || write(step, fragment));
    RETRY.set(written.is_err().then(retry));
}

//! The browser's address bar and history.

use std::cell::RefCell;

use blockwave_state::{Place, Step};
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use js_sys::Date;
use wasm_bindgen::JsValue;
use web_sys::Event;

/// Browsers allow only so many changes of address, and Safari the fewest: 100 in 30 seconds.
const WRITES_AT_ONCE: f64 = 25.0;
const WRITE_MS: u32 = 500;

thread_local!(static WRITER: RefCell<Writer> = RefCell::default());

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// The whole address of a place, to hand to someone else.
pub fn of(place: &Place) -> String {
    let address = window().location().href().unwrap_or_default();
    let page = address.split('#').next().unwrap_or_default();
    format!("{page}{}", place.fragment())
}

/// Changes the address. A quick series of replacements is thinned out, and its last is written.
pub fn write(step: Step, fragment: String) {
    WRITER.with_borrow_mut(|writer| writer.write(step, fragment));
}

/// Calls `on_arrive` with the fragment whenever the browser goes to another.
pub fn listen(on_arrive: impl Fn(String) + 'static) -> [EventListener; 4] {
    let flush = |_: &Event| WRITER.with_borrow_mut(Writer::flush);
    [
        EventListener::new(&window(), "hashchange", move |_| on_arrive(fragment())),
        EventListener::new(&window(), "popstate", |_| {
            WRITER.with_borrow_mut(Writer::follow_browser)
        }),
        // The end of a drag, or of a held key, is written at once.
        EventListener::new(&window(), "pointerup", flush),
        EventListener::new(&window(), "keyup", flush),
    ]
}

#[derive(Default)]
struct Writer {
    /// What is still to be written, and the timer that will try it.
    due: Option<(Step, String)>,
    timer: Option<Timeout>,
    /// When all writes so far would have been made, at one for each `WRITE_MS`.
    paid_until_ms: f64,
    /// Tells whether a write took, since Chromium drops one without a word.
    serial: u32,
    /// The fragment of the step before this one.
    previous: String,
    /// This step was retracted, and repeats the one before. History can't forget a step, so the
    /// next new one takes its place, and Back passes over it.
    is_spare: bool,
}

impl Writer {
    fn write(&mut self, step: Step, fragment: String) {
        let is_new_due = matches!(self.due, Some((Step::New, _)));
        match step {
            Step::New => {
                self.flush();
                self.due = Some((step, fragment));
            }
            Step::Replace if is_new_due => self.due = Some((Step::New, fragment)),
            Step::Replace => self.due = Some((step, fragment)),
            Step::Retract if is_new_due => self.due = None,
            Step::Retract => self.due = Some((step, self.previous.clone())),
        }
        let is_in_credit = self.paid_until_ms < Date::now() + WRITES_AT_ONCE * f64::from(WRITE_MS);
        if step != Step::Replace || is_in_credit {
            self.flush();
        } else {
            self.flush_soon();
        }
    }

    fn flush(&mut self) {
        self.timer = None;
        let Some((step, fragment)) = self.due.take() else {
            return;
        };
        self.paid_until_ms = self.paid_until_ms.max(Date::now()) + f64::from(WRITE_MS);
        self.serial += 1;
        let (left, serial) = (self::fragment(), JsValue::from(self.serial));
        // An empty address would mean the present one, fragment and all.
        let address = Some(if fragment.is_empty() { "#" } else { &fragment });
        let written = match step {
            Step::New if !self.is_spare => history().push_state_with_url(&serial, "", address),
            _ => history().replace_state_with_url(&serial, "", address),
        };
        if written.and_then(|()| history().state()) != Ok(serial) {
            self.due = Some((step, fragment));
            return self.flush_soon();
        }
        self.is_spare = step == Step::Retract;
        if step == Step::New {
            self.previous = left;
        }
    }

    fn flush_soon(&mut self) {
        let flush = || WRITER.with_borrow_mut(Writer::flush);
        (self.timer).get_or_insert_with(|| Timeout::new(WRITE_MS, flush));
    }

    fn follow_browser(&mut self) {
        (self.due, self.timer) = (None, None);
        if std::mem::take(&mut self.is_spare) && fragment() == self.previous {
            let _ = history().back();
        }
    }
}

//! The address's fragment, which holds everything that a link should bring back.

use std::rc::Rc;

use blockwave_formats::link::{self, Link};
use blockwave_sim::Scenario;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::run::check_usable;

/// Whether Back should return to the address that is being left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    New,
    Replace,
}

/// Available to every component as a context.
#[derive(Clone, PartialEq)]
pub struct Route {
    state: UseStateHandle<State>,
}

#[derive(Clone, Default, PartialEq)]
struct State {
    /// The last address that could be used.
    link: Rc<Link>,
    /// Why the present one can't be.
    problem: Option<String>,
}

impl Route {
    pub fn link(&self) -> &Link {
        &self.state.link
    }

    pub fn page(&self, key: &str) -> Option<&str> {
        self.state.link.page.get(key).map(String::as_str)
    }

    /// A step or a slide, which links count from 1, as an index.
    pub fn position(&self, key: &str) -> usize {
        let number = self.page(key).and_then(|number| number.parse().ok());
        number.map_or(0, |number: usize| number.saturating_sub(1))
    }

    pub fn set_position(&self, step: Step, key: &str, index: usize) {
        self.change(step, |link| {
            link.page.insert(key.to_owned(), (index + 1).to_string());
        });
    }

    pub fn problem(&self) -> Option<&str> {
        self.state.problem.as_deref()
    }

    pub fn change(&self, step: Step, change: impl FnOnce(&mut Link)) {
        let mut link = self.link().clone();
        change(&mut link);
        if link != *self.link() || self.problem().is_some() {
            write_address(step, &link);
            self.state.set(State {
                link: Rc::new(link),
                problem: None,
            });
        }
    }

    pub fn open_in_playground(&self, scenario: Scenario) {
        self.change(Step::New, |link| {
            *link = Link {
                scenario: Some(scenario),
                ..Link::default()
            }
        });
    }

    /// An `href` for other page keys, keeping the playground's scenario for the way back.
    pub fn href(&self, page: &[(&str, &str)]) -> String {
        let page = page
            .iter()
            .map(|(key, value)| ((*key).to_owned(), (*value).to_owned()))
            .collect();
        format!(
            "#{}",
            link::write(&Link {
                page,
                ..self.link().clone()
            })
        )
    }
}

#[hook]
pub fn use_route() -> Route {
    use_context().expect("the app provides a route")
}

/// Follows the address. Only the app's root calls this.
#[hook]
pub fn use_address() -> Route {
    let state = use_state(|| read_address(&Rc::default()));
    use_effect_with(state.clone(), |state| {
        let state = state.clone();
        let listener = EventListener::new(&window(), "hashchange", move |_| {
            state.set(read_address(&state.link))
        });
        || drop(listener)
    });
    Route { state }
}

/// The whole address for a link, to hand to someone else.
pub fn address_of(link: &Link) -> String {
    let address = window().location().href().unwrap_or_default();
    format!(
        "{}#{}",
        address.split('#').next().unwrap_or_default(),
        link::write(link)
    )
}

fn read_address(last_good: &Rc<Link>) -> State {
    let read = || {
        let link = link::read(&window().location().hash().unwrap_or_default())
            .map_err(|error| error.to_string())?;
        link.scenario
            .iter()
            .chain(&link.pinned)
            .try_for_each(check_usable)?;
        Ok::<_, String>(link)
    };
    match read() {
        Ok(link) => State {
            link: Rc::new(link),
            problem: None,
        },
        Err(problem) => State {
            link: last_good.clone(),
            problem: Some(problem),
        },
    }
}

fn write_address(step: Step, link: &Link) {
    thread_local!(static RETRY: std::cell::Cell<Option<Timeout>> = const { std::cell::Cell::new(None) });
    const RETRY_MS: u32 = 1000;
    let fragment = format!("#{}", link::write(link));
    let written = match step {
        Step::New => history().push_state_with_url(&JsValue::NULL, "", Some(&fragment)),
        Step::Replace => history().replace_state_with_url(&JsValue::NULL, "", Some(&fragment)),
    };
    // Browsers refuse address changes that come too fast, as a dragged slider's do.
    let link = link.clone();
    RETRY.set(
        written
            .is_err()
            .then(|| Timeout::new(RETRY_MS, move || write_address(step, &link))),
    );
}

//! The sequence that a lecturer is building, kept in the browser between visits.

use std::cell::RefCell;
use std::rc::Rc;

use blockwave_course::sequence::{MOST_SLIDES, Sequence, Slide};
use gloo::events::EventListener;
use gloo::utils::window;
use yew::prelude::*;

const STORAGE_KEY: &str = "blockwave.sequence";
const NOT_KEPT: &str =
    "This browser won't keep the sequence. Save it as a file before you close the page.";

thread_local! {
    /// Outlives the toolbar, so that without storage the draft still lasts until the page closes.
    static LATEST: RefCell<Option<State>> = const { RefCell::new(None) };
}

#[derive(Clone, PartialEq)]
pub struct Draft(UseStateHandle<State>);

#[derive(Clone, PartialEq)]
struct State {
    sequence: Rc<Sequence>,
    /// As it was before the last change, if that one threw something away.
    before: Option<Rc<Sequence>>,
    trouble: Option<String>,
}

#[hook]
pub fn use_draft() -> Draft {
    let state = use_state(load);
    use_effect_with(state.setter(), |state| {
        let state = state.clone();
        let listener = EventListener::new(&window(), "storage", move |_| state.set(load()));
        || drop(listener)
    });
    Draft(state)
}

impl Draft {
    pub fn sequence(&self) -> &Sequence {
        &self.0.sequence
    }

    pub fn trouble(&self) -> Option<&str> {
        self.0.trouble.as_deref()
    }

    pub fn can_undo(&self) -> bool {
        self.0.before.is_some()
    }

    pub fn is_full(&self) -> bool {
        self.sequence().slides.len() >= MOST_SLIDES
    }

    pub fn add(&self, slide: Slide) {
        if !self.is_full() {
            self.edit(&|sequence| sequence.slides.push(slide.clone()));
        }
    }

    pub fn edit(&self, change: &dyn Fn(&mut Sequence)) {
        self.store(change, None);
    }

    /// A change that throws something away, and so can be undone.
    pub fn discard(&self, change: &dyn Fn(&mut Sequence)) {
        self.store(change, Some(self.0.sequence.clone()));
    }

    pub fn undo(&self) {
        if let Some(before) = &self.0.before {
            self.edit(&|sequence| sequence.clone_from(before));
        }
    }

    fn store(&self, change: &dyn Fn(&mut Sequence), before: Option<Rc<Sequence>>) {
        let mut sequence = self.sequence().clone();
        change(&mut sequence);
        // What can't be read, as a newer release's draft can't, is left as it is.
        let written = stored().and_then(|_| {
            let storage = window().local_storage().ok().flatten().ok_or(NOT_KEPT)?;
            (storage.set_item(STORAGE_KEY, &sequence.to_toml())).map_err(|_| NOT_KEPT.to_owned())
        });
        let state = State {
            sequence: Rc::new(sequence),
            before,
            trouble: written.err(),
        };
        LATEST.set(Some(state.clone()));
        self.0.set(state);
    }
}

fn load() -> State {
    let unsaved = LATEST.with_borrow(|latest| latest.clone().filter(|it| it.trouble.is_some()));
    unsaved.unwrap_or_else(|| {
        let stored = stored();
        State {
            trouble: stored.as_ref().err().cloned(),
            sequence: Rc::new(
                stored
                    .ok()
                    .flatten()
                    .unwrap_or_else(|| Sequence::of(Vec::new())),
            ),
            before: None,
        }
    })
}

fn stored() -> Result<Option<Sequence>, String> {
    let storage = window().local_storage().ok().flatten().ok_or(NOT_KEPT)?;
    let text = storage.get_item(STORAGE_KEY).map_err(|_| NOT_KEPT)?;
    let read = text.map(|text| Sequence::read_draft(text.as_bytes()));
    (read.transpose())
        .map_err(|error| format!("The stored sequence can't be read. {error} {NOT_KEPT}"))
}

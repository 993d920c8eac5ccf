//! The sequence that a lecturer is building, kept in the browser between visits.

use std::cell::RefCell;
use std::rc::Rc;

use blockwave_course::sequence::{MOST_SLIDES, Sequence, Slide};
use gloo::events::EventListener;
use gloo::utils::window;
use yew::prelude::*;

use crate::ui::{Notice, Replacements, storage};

const STORAGE_KEY: &str = "blockwave.sequence";
const NOT_KEPT: &str = "This browser's storage is full or blocked, so it won't keep the sequence. \
                        Save it as a file before you close the page.";

thread_local! {
    /// Outlives the toolbar, so that without storage the draft still lasts until the page closes.
    static CURRENT: RefCell<Option<State>> = const { RefCell::new(None) };
    static REPLACED: Replacements<Rc<Sequence>> = Replacements::default();
}

/// The way to change the draft. It stays equal to itself, so that an edit renders only its slide.
#[derive(Clone, PartialEq)]
pub struct Draft {
    redraw: Callback<()>,
}

#[derive(Clone)]
struct State {
    sequence: Rc<Sequence>,
    trouble: Option<String>,
}

/// Re-renders the component whenever the draft changes, in this tab or another.
#[hook]
pub fn use_draft() -> Draft {
    let redraw = use_force_update();
    let held = use_memo((), |()| {
        expire();
        let redraw = Callback::from(move |()| redraw.force_update());
        let on_storage = redraw.reform(|()| expire());
        let listener = EventListener::new(&window(), "storage", move |_| on_storage.emit(()));
        (Draft { redraw }, listener)
    });
    held.0.clone()
}

impl Draft {
    pub fn sequence(&self) -> Rc<Sequence> {
        current().sequence
    }

    /// Says so if the draft is not being kept, and offers back what was replaced.
    pub fn notices(&self) -> Html {
        let swap = |sequence: &Rc<Sequence>| store(sequence.clone());
        html! {
            <>
                if let Some(trouble) = current().trouble { <Notice>{trouble}</Notice> }
                {REPLACED.with(|replaced| replaced.notice(swap, self.redraw.clone()))}
            </>
        }
    }

    pub fn is_full(&self) -> bool {
        self.sequence().slides.len() >= MOST_SLIDES
    }

    pub fn add(&self, slide: Slide) {
        if !self.is_full() {
            self.edit(|sequence| sequence.slides.push(slide));
        }
    }

    pub fn edit(&self, change: impl FnOnce(&mut Sequence)) {
        let mut sequence = (*self.sequence()).clone();
        change(&mut sequence);
        store(Rc::new(sequence));
        self.redraw.emit(());
    }

    pub fn edit_slide(&self, index: usize, change: impl FnOnce(&mut Slide)) {
        self.edit(|sequence| {
            if let Some(slide) = sequence.slides.get_mut(index) {
                change(slide);
            }
        });
    }

    /// A change that throws something away. The builder then shows `message` and offers it back.
    pub fn discard(&self, message: &str, change: impl FnOnce(&mut Sequence)) {
        let before = self.sequence();
        self.edit(change);
        if !before.slides.is_empty() {
            REPLACED.with(|replaced| replaced.note(message, before, self.sequence()));
        }
    }
}

/// Gives the sequence that was there before.
fn store(sequence: Rc<Sequence>) -> Rc<Sequence> {
    let before = current().sequence;
    // What can't be read, as a newer release's draft can't, is left as it is.
    let written = stored().and_then(|_| {
        let storage = storage::lasting().ok_or(NOT_KEPT)?;
        (storage.set_item(STORAGE_KEY, &sequence.to_toml())).map_err(|_| NOT_KEPT.to_owned())
    });
    let trouble = written.err();
    CURRENT.set(Some(State { sequence, trouble }));
    before
}

fn current() -> State {
    (CURRENT.with_borrow(Option::clone)).unwrap_or_else(|| {
        let stored = stored();
        let state = State {
            trouble: stored.as_ref().err().cloned(),
            sequence: Rc::new((stored.ok().flatten()).unwrap_or_else(|| Sequence::of(Vec::new()))),
        };
        CURRENT.set(Some(state.clone()));
        state
    })
}

/// Has the draft read from storage again, unless this page holds the only copy.
fn expire() {
    CURRENT.with_borrow_mut(|state| state.take_if(|state| state.trouble.is_none()));
}

fn stored() -> Result<Option<Sequence>, String> {
    let storage = storage::lasting().ok_or(NOT_KEPT)?;
    let text = storage.get_item(STORAGE_KEY).map_err(|_| NOT_KEPT)?;
    let read = text.map(|text| Sequence::read_draft(text.as_bytes()));
    (read.transpose())
        .map_err(|error| format!("The stored sequence can't be read, and is left untouched. {error} Save yours as a file before you close the page."))
}

//! The student's progress, kept in the browser and shared by its tabs.

mod menu;
mod storage;

use std::cell::RefCell;
use std::rc::Rc;

use blockwave_course::progress::Progress;
use gloo::events::EventListener;
use yew::prelude::*;

pub use self::menu::ProgressMenu;
use crate::ui::Notice;

thread_local! {
    /// Outlives the components, so that without storage progress still lasts until the tab closes.
    static CURRENT: RefCell<Store> = RefCell::default();
    static READERS: RefCell<Vec<Callback<()>>> = RefCell::default();
}

#[derive(Clone, Default, PartialEq)]
pub struct Store {
    progress: Rc<Progress>,
    /// What is wrong with the browser's storage.
    trouble: Option<String>,
}

/// Re-renders the component whenever progress changes, in this tab or another.
#[hook]
pub fn use_progress() -> Store {
    let redraw = use_force_update();
    use_memo((), |()| {
        if READERS.with_borrow(Vec::is_empty) {
            CURRENT.set(updated(|_| {}));
        }
    });
    use_effect_with((), |()| {
        let reader = Callback::from(move |()| redraw.force_update());
        READERS.with_borrow_mut(|readers| readers.push(reader.clone()));
        let listener = EventListener::new(&gloo::utils::window(), "storage", |_| change(|_| {}));
        move || {
            drop(listener);
            READERS.with_borrow_mut(|readers| readers.retain(|other| *other != reader));
        }
    });
    CURRENT.with_borrow(Store::clone)
}

/// Changes the progress on top of whatever other tabs have saved, and saves it.
pub fn change(change: impl FnOnce(&mut Progress)) {
    let store = updated(change);
    if CURRENT.replace(store.clone()) != store {
        for reader in READERS.with_borrow(Vec::clone) {
            reader.emit(());
        }
    }
}

fn updated(change: impl FnOnce(&mut Progress)) -> Store {
    let mut progress = CURRENT.with_borrow(|store| (*store.progress).clone());
    let place = storage::load_into(&mut progress);
    change(&mut progress);
    Store {
        trouble: place.save(&progress),
        progress: Rc::new(progress),
    }
}

impl Store {
    /// Says so if progress is not being kept.
    pub fn notice(&self) -> Html {
        html!(if let Some(trouble) = &self.trouble { <Notice>{trouble}</Notice> })
    }
}

impl std::ops::Deref for Store {
    type Target = Progress;

    fn deref(&self) -> &Progress {
        &self.progress
    }
}

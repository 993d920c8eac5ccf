//! The cue that moving pictures show. It lives outside the virtual DOM.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use blockwave_scene::Cue;
use blockwave_state::Shared;

#[derive(Clone, Default, PartialEq)]
pub struct Playhead(Shared<Inner>);

#[derive(Default)]
struct Inner {
    cue: Cell<Cue>,
    listeners: RefCell<Vec<Weak<dyn Fn()>>>,
}

impl Playhead {
    pub fn cue(&self) -> Cue {
        self.0.cue.get()
    }

    /// Tells nobody yet, so that it can be called while rendering.
    pub fn set(&self, cue: Cue) {
        self.0.cue.set(cue);
    }

    /// Calls the listener at each change, for as long as the result is kept.
    pub fn subscribe(&self, listener: impl Fn() + 'static) -> Rc<dyn Fn()> {
        let listener: Rc<dyn Fn()> = Rc::new(listener);
        let mut listeners = self.0.listeners.borrow_mut();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Rc::downgrade(&listener));
        listener
    }

    pub fn notify(&self) {
        let listeners: Vec<_> = (self.0.listeners.borrow().iter())
            .filter_map(Weak::upgrade)
            .collect();
        listeners.iter().for_each(|listener| listener());
    }
}

//! Remembers what was replaced, so that a second replacement doesn't lose the first.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use super::UndoNotice;

const LATER_CHANGES: &str = "That also took back the changes that you had made since.";

/// Its clones share one list, with the latest last.
#[derive(Clone)]
pub struct Replacements<T>(Rc<RefCell<Vec<Replacement<T>>>>);

struct Replacement<T> {
    message: String,
    before: T,
    after: T,
}

impl<T> Default for Replacements<T> {
    fn default() -> Self {
        Self(Rc::default())
    }
}

impl<T: Clone + PartialEq + 'static> Replacements<T> {
    pub fn note(&self, message: &str, before: T, after: T) {
        if before != after {
            self.0.borrow_mut().push(Replacement {
                message: message.to_owned(),
                before,
                after,
            });
        }
    }

    pub fn forget(&self) {
        self.0.take();
    }

    /// Offers the latest back. `swap` puts a value in place, and gives the one that was there.
    pub fn notice(&self, swap: impl Fn(&T) -> T + 'static, redraw: Callback<()>) -> Html {
        let Some(message) = self.0.borrow().last().map(|last| last.message.clone()) else {
            return Html::default();
        };
        let (undone, dismissed) = (self.clone(), self.clone());
        let on_undo = redraw.reform(move |()| undone.undo(&swap));
        let on_dismiss = redraw.reform(move |()| dismissed.forget());
        html!(<UndoNotice {on_undo} {on_dismiss}>{message}</UndoNotice>)
    }

    fn undo(&self, swap: impl Fn(&T) -> T) {
        let Some(last) = self.0.borrow_mut().pop() else {
            return;
        };
        let displaced = swap(&last.before);
        if displaced != last.after {
            self.note(LATER_CHANGES, displaced, last.before);
        }
    }
}

//! Widgets and browser services that every tab shares.

mod canvas;
mod copy_field;
mod easel;
mod field;
pub mod files;
mod icon;
mod inputs;
mod knob;
mod overlay;
mod paint;
pub mod parse;
mod pictures;
mod prose;
mod theme;

pub use canvas::{Canvas, Gesture, Picture, Pointer};
pub use copy_field::CopyField;
pub use field::{Entry, Field, Setter};
pub use icon::Icon;
pub use inputs::{Choice, Select, Switch};
pub use knob::{Knob, Stops};
pub use overlay::{Dialog, Menu, Notice};
pub use pictures::{PictureExports, Pictures};
pub use prose::{bar, section, sentence, swatch, table};
pub use theme::{Theme, ThemeSwitch, prefers_reduced_motion, use_theme};

use std::cell::Cell;

use yew::prelude::*;

/// An element id that no other component has.
#[hook]
pub fn use_id() -> AttrValue {
    thread_local!(static COUNT: Cell<u32> = const { Cell::new(0) });
    let id = use_memo((), |()| {
        AttrValue::from(format!("id-{}", COUNT.replace(COUNT.get() + 1)))
    });
    (*id).clone()
}

/// A callback that stores a fixed value, whatever the event.
pub fn sets<T: Clone + 'static, E: 'static>(state: &UseStateHandle<T>, value: T) -> Callback<E> {
    let state = state.setter();
    Callback::from(move |_| state.set(value.clone()))
}

/// A callback that stores what it is given.
pub fn stores<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let state = state.setter();
    Callback::from(move |value| state.set(value))
}

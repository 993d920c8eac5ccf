//! Small helpers for components' own state.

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

//! Holds the page's one [`State`], keeps it in step with the address, and hands it to components.

use std::cell::RefCell;
use std::rc::Rc;

use blockwave_state::place::Tab;
use blockwave_state::{Action, Place, Scratch, Shared, State};
use yew::prelude::*;

use crate::address;

/// Where the user is, and the way to change anything.
#[derive(Clone, PartialEq)]
pub struct Route {
    pub place: Rc<Place>,
    /// What is wrong with the browser's address.
    pub problem: Option<String>,
    dispatch: Callback<Action>,
    state: Shared<RefCell<State>>,
}

impl Route {
    pub fn act(&self, action: Action) {
        self.dispatch.emit(action);
    }

    /// The state at this instant. Quick keys can come before the last one's result is drawn.
    pub fn now(&self) -> State {
        self.state.borrow().clone()
    }

    /// A callback for a fixed action, whatever the event.
    pub fn does<E: 'static>(&self, action: Action) -> Callback<E> {
        self.dispatch.reform(move |_| action.clone())
    }

    /// A callback that makes an action of what it is given.
    pub fn acts<T: 'static>(&self, action: fn(T) -> Action) -> Callback<T> {
        self.dispatch.reform(action)
    }

    /// An `href` for a tab, which keeps the playground's runs for the way back.
    pub fn href(&self, tab: Tab) -> String {
        self.place.at(tab).fragment()
    }
}

#[hook]
pub fn use_route() -> Route {
    use_context().expect("the router provides a route")
}

/// Apart from the route, so that a trial renders only the playground that runs it.
#[hook]
pub fn use_scratch() -> Scratch {
    use_context().expect("the router provides the scratch")
}

#[derive(Properties, PartialEq)]
pub struct RouterProps {
    pub children: Html,
}

#[component]
pub fn Router(props: &RouterProps) -> Html {
    let redraw = use_force_update();
    // Actions can come faster than renders, so each works on this cell and not on what was drawn.
    let shared = (*use_memo((), |()| Shared::<RefCell<State>>::default())).clone();
    let dispatch = use_memo((), |()| {
        let state = shared.clone();
        apply(&state, Action::Arrive(address::fragment()));
        Callback::from(move |action| {
            apply(&state, action);
            redraw.force_update();
        })
    });
    use_memo((), |()| {
        let dispatch = dispatch.clone();
        address::listen(move |fragment| dispatch.emit(Action::Arrive(fragment)))
    });
    let state = shared.borrow();
    let route = Route {
        place: state.place().clone(),
        problem: state.problem(),
        dispatch: (*dispatch).clone(),
        state: shared.clone(),
    };
    html! {
        <ContextProvider<Route> context={route}>
            <ContextProvider<Scratch> context={state.scratch().clone()}>{props.children.clone()}</ContextProvider<Scratch>>
        </ContextProvider<Route>>
    }
}

fn apply(state: &RefCell<State>, action: Action) {
    let mut state = state.borrow_mut();
    if let Some(step) = state.apply(action) {
        address::write(step, state.place().fragment());
    }
}

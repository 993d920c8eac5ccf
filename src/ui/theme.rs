//! Light or dark: the system's choice until the user makes one.

use gloo::events::EventListener;
use gloo::utils::{document_element, window};
use web_sys::MediaQueryList;
use yew::prelude::*;

use super::icon::Icon;
use super::storage;

const STORAGE_KEY: &str = "blockwave.theme";
const DARK_QUERY: &str = "(prefers-color-scheme: dark)";

/// A context. Canvases repaint when it changes.
#[derive(Clone, PartialEq)]
pub struct Theme {
    is_dark: UseStateHandle<bool>,
}

/// Only the app's root calls this.
#[hook]
pub fn use_theme() -> Theme {
    let is_dark = use_state(choose);
    use_effect_with(is_dark.setter(), |is_dark| {
        let is_dark = is_dark.clone();
        let listener = media(DARK_QUERY)
            .map(|query| EventListener::new(&query, "change", move |_| is_dark.set(choose())));
        || drop(listener)
    });
    Theme { is_dark }
}

#[component]
pub fn ThemeSwitch() -> Html {
    let Some(Theme { is_dark }) = use_context() else {
        return Html::default();
    };
    let wants_dark = !*is_dark;
    Icon::Contrast.button(
        format!("Switch to the {} theme", name(wants_dark)),
        move |_| {
            if let Some(storage) = storage::lasting() {
                // Where storage is full, the choice just lasts until the page closes.
                let _ = storage.set_item(STORAGE_KEY, name(wants_dark));
            }
            is_dark.set(apply(wants_dark));
        },
    )
}

pub fn prefers_reduced_motion() -> bool {
    media("(prefers-reduced-motion: reduce)").is_some_and(|query| query.matches())
}

fn choose() -> bool {
    let stored = storage::lasting().and_then(|storage| storage.get_item(STORAGE_KEY).ok()?);
    apply(stored.map_or_else(
        || media(DARK_QUERY).is_some_and(|query| query.matches()),
        |theme| theme == name(true),
    ))
}

fn apply(is_dark: bool) -> bool {
    let _ = document_element().set_attribute("data-theme", name(is_dark));
    is_dark
}

fn name(is_dark: bool) -> &'static str {
    if is_dark { "dark" } else { "light" }
}

fn media(query: &str) -> Option<MediaQueryList> {
    window().match_media(query).ok()?
}

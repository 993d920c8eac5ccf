//! How much of the playground shows.

use std::rc::Rc;

use blockwave_state::unfolded::Unfolded;
use yew::prelude::*;

use crate::ui::storage;

const STORAGE_KEY: &str = "blockwave.unfolded";

#[derive(Clone, Default, PartialEq)]
pub enum Layout {
    /// The four knobs and the run. The rest opens on request, and stays open.
    Calm,
    #[default]
    Whole,
    /// Only the parts with these names, as in a lesson.
    Only(Rc<[&'static str]>),
}

impl Layout {
    pub(super) fn shows(&self, part: &str) -> bool {
        match self {
            Self::Only(parts) => parts.contains(&part),
            _ => true,
        }
    }
}

/// Whether a folded part is open, and the way to open or close it. A part that becomes needed opens,
/// and doesn't close again by itself. Only the calm layout remembers what the user opened.
#[hook]
pub fn use_disclosure(
    part: &'static str,
    layout: &Layout,
    is_needed: bool,
) -> (bool, Callback<bool>) {
    let is_calm = *layout == Layout::Calm;
    let redraw = use_force_update();
    let is_open = use_mut_ref(|| is_calm && stored().parts.contains(part));
    use_memo(is_needed, |is_needed| {
        *is_open.borrow_mut() |= is_calm && *is_needed
    });
    let now = *is_open.borrow();
    let set = Callback::from(move |wanted: bool| {
        if is_open.replace(wanted) != wanted {
            if is_calm {
                remember(part, wanted);
            }
            redraw.force_update();
        }
    });
    (now, set)
}

fn stored() -> Unfolded {
    let text = storage::lasting().and_then(|storage| storage.get_item(STORAGE_KEY).ok()?);
    (text.and_then(|text| Unfolded::read(text.as_bytes()).ok())).unwrap_or_default()
}

fn remember(part: &str, is_open: bool) {
    let mut unfolded = stored();
    unfolded.parts.retain(|other| other != part);
    unfolded.parts.extend(is_open.then(|| part.to_owned()));
    // Where storage is full or blocked, the choice just lasts for this visit.
    let _ = storage::lasting().map(|storage| storage.set_item(STORAGE_KEY, &unfolded.to_json()));
}

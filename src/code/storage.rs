//! Projects in the browser's storage. What this release can't read is never written over.

use std::cell::RefCell;

use blockwave_formats::project::{Project, Shelf, examples};
use blockwave_state::place::Tab;
use blockwave_state::{Place, Step};
use js_sys::{Array, Reflect};

use crate::address;
use crate::ui::storage;

const SHELF_KEY: &str = "blockwave.programs";
/// This window's own project, since another window may have put its own first on the shelf.
const OWN_KEY: &str = "blockwave.program";

const FULL: &str = "This browser's storage is full or blocked, so it won't keep your program.";
const ADVICE: &str = "Before you close the page, choose More, then Save.";

thread_local! {
    /// Stands in for the stored shelf once that can't be written.
    static UNSAVED: RefCell<Option<Shelf>> = const { RefCell::new(None) };
}

/// The address can be half a second behind the keys, so a reload takes the program from storage.
pub fn start_on_last_key() {
    if is_reload()
        && own_project().is_some()
        && let Ok(place) = Place::read(&address::fragment())
        && matches!(place.tab, Tab::Code { .. })
    {
        let place = place.at(Tab::Code { project: None });
        address::write(Step::Replace, place.fragment());
    }
}

pub fn last_project() -> Project {
    let kept = own_project().or_else(|| shelf().projects().first().cloned());
    kept.unwrap_or_else(|| examples::FIRST.project())
}

pub fn shelf() -> Shelf {
    (UNSAVED.with_borrow(Option::clone)).unwrap_or_else(|| stored().unwrap_or_default())
}

/// Why nothing can be saved, as far as that is known before trying.
pub fn trouble() -> Option<String> {
    stored().err().map(|cause| format!("{cause} {ADVICE}"))
}

pub fn save(project: &Project, edited_from: Option<&Project>) -> Result<(), String> {
    if let Some(storage) = storage::of_this_tab()
        && storage.set_item(OWN_KEY, &project.to_json()).is_err()
    {
        // Otherwise a reload would bring back an older version.
        let _ = storage.remove_item(OWN_KEY);
    }
    let stored = stored();
    let mut shelf = (UNSAVED.take().or_else(|| stored.clone().ok())).unwrap_or_default();
    shelf.put(project, edited_from);
    let written = stored.and_then(|_| {
        let storage = storage::lasting().ok_or(FULL)?;
        (storage.set_item(SHELF_KEY, &shelf.to_json())).map_err(|_| FULL.to_owned())
    });
    UNSAVED.set(written.is_err().then_some(shelf));
    written.map_err(|cause| format!("{cause} {ADVICE}"))
}

fn stored() -> Result<Shelf, String> {
    let storage = storage::lasting().ok_or(FULL)?;
    let Some(json) = storage.get_item(SHELF_KEY).map_err(|_| FULL)? else {
        return Ok(Shelf::default());
    };
    Shelf::from_json(json.as_bytes()).map_err(|error| {
        format!("The stored programs can't be read, and are left untouched. {error}")
    })
}

fn own_project() -> Option<Project> {
    let json = storage::of_this_tab()?.get_item(OWN_KEY).ok()??;
    Project::from_json(json.as_bytes()).ok()
}

fn is_reload() -> bool {
    let entries = gloo::utils::window().performance();
    let entries = entries.map_or_else(Array::new, |it| it.get_entries_by_type("navigation"));
    Reflect::get(&entries.get(0), &"type".into()).is_ok_and(|kind| kind == "reload")
}

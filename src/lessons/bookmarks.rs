//! Each unfinished lesson's bookmark, under its own key in `localStorage`.

use blockwave_course::lesson::Bookmark;
use web_sys::Storage;

use crate::ui::storage;

pub fn load(lesson: &str) -> Bookmark {
    let stored = storage::lasting().and_then(|storage| storage.get_item(&key(lesson)).ok()?);
    (stored.and_then(|text| Bookmark::read(text.as_bytes()).ok())).unwrap_or_default()
}

/// Says whether the browser took it.
pub fn save(lesson: &str, bookmark: &Bookmark) -> bool {
    let write = |storage: Storage| match *bookmark == Bookmark::default() {
        true => storage.remove_item(&key(lesson)),
        false => storage.set_item(&key(lesson), &bookmark.to_json()),
    };
    storage::lasting().is_some_and(|storage| write(storage).is_ok())
}

fn key(lesson: &str) -> String {
    format!("blockwave.lesson.{lesson}")
}

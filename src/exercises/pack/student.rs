//! Who is signed in to a pack. Each browser tab has its own student, and starts with the last.

use std::cell::RefCell;
use std::collections::BTreeMap;

use blockwave_course::pack::Pack;
use yew::prelude::*;

use super::field;
use crate::exercises::remember;
use crate::progress::use_progress;
use crate::ui::storage;

thread_local! {
    /// Serves where `sessionStorage`, which lasts through a reload, is blocked or full.
    static IN_THIS_TAB: RefCell<BTreeMap<String, String>> = RefCell::default();
}

/// The id, which is empty before signing in, and the way to change it.
#[hook]
pub fn use_student(pack: &Pack) -> (String, Callback<String>) {
    let (progress, redraw) = (use_progress(), use_force_update());
    let last_used = field(pack, "student");
    // Clearing the progress signs every tab out.
    let key = format!("blockwave.{last_used}/{}", progress.clearings());
    let student = (IN_THIS_TAB.with_borrow(|ids| ids.get(&key).cloned()))
        .or_else(|| storage::of_this_tab()?.get_item(&key).ok()?)
        .unwrap_or_else(|| progress.typed(&last_used).to_owned());
    keep(&key, &student);
    let set = Callback::from(move |student: String| {
        keep(&key, &student);
        remember(&last_used, &student);
        redraw.force_update();
    });
    (student, set)
}

fn keep(key: &str, student: &str) {
    IN_THIS_TAB.with_borrow_mut(|ids| ids.insert(key.to_owned(), student.to_owned()));
    if let Some(session) = storage::of_this_tab() {
        let _ = session.set_item(key, student);
    }
}

//! Progress in `localStorage`. What this release can't read is never written over.

use blockwave_course::progress::Progress;
use web_sys::Storage;

use crate::ui::storage;

/// The second serves where the first holds damaged data, or a newer release's.
const KEYS: [&str; 2] = ["blockwave.progress", "blockwave.progress.spare"];

const ADVICE: &str = "Everything still works, but your progress lasts only until this tab is \
                      closed or reloaded. To keep it, choose Progress, then Export.";

/// Where progress can be saved.
pub(super) struct Place {
    storage: Option<Storage>,
    /// The first key that is free or readable, and what it holds.
    slot: Option<(&'static str, Progress)>,
    /// Why a key was passed over.
    unreadable: Option<String>,
}

pub(super) fn load_into(progress: &mut Progress) -> Place {
    let mut place = Place {
        storage: storage::lasting(),
        slot: None,
        unreadable: None,
    };
    for key in KEYS {
        let Some(Ok(text)) = place.storage.as_ref().map(|storage| storage.get_item(key)) else {
            place.storage = None;
            break;
        };
        match text.map_or_else(
            || Ok(Progress::default()),
            |text| Progress::read(text.as_bytes()),
        ) {
            Ok(stored) => {
                progress.merge(stored.clone());
                place.slot.get_or_insert((key, stored));
            }
            Err(error) => place.unreadable = Some(error.to_string()),
        }
    }
    place
}

impl Place {
    /// Gives what the student should know, if anything is amiss.
    pub fn save(self, progress: &Progress) -> Option<String> {
        let Some(storage) = self.storage else {
            let blocker = match crate::ui::blocked::is_framed() {
                true => "The site around Blockwave, or this browser,",
                false => "This browser",
            };
            return Some(format!("{blocker} blocks the page's storage. {ADVICE}"));
        };
        let unreadable = self.unreadable.map(|cause| {
            format!("Progress stored earlier can't be read, and is left untouched. {cause}")
        });
        let Some((key, stored)) = self.slot else {
            return Some(format!("{} {ADVICE}", unreadable?));
        };
        if stored != *progress && storage.set_item(key, &progress.to_json()).is_err() {
            return Some(format!(
                "This browser's storage is full or blocked. {ADVICE}"
            ));
        }
        unreadable.map(|text| format!("{text} New progress is saved beside it."))
    }
}

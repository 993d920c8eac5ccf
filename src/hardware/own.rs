//! The user's own recordings. They are too large for the address, so it only names them, and the
//! browser's tab keeps them through a reload.

use blockwave_formats::recording::{self, Recording};
use blockwave_formats::{document, link};
use blockwave_state::{Prepared, Shared};
use serde::{Deserialize, Serialize};

use crate::ui::files::Opened;
use crate::ui::storage;

const KEY: &str = "blockwave.recordings";
const VERSION: u32 = 1;

/// More than this at once would take too long to pack.
const MOST_KEPT_BYTES: usize = 2 << 20;

pub(super) const ID_PREFIX: &str = "own:";

pub type OwnRecordings = Vec<Shared<Recording>>;

pub(super) fn id(recording: &Recording) -> String {
    format!("{ID_PREFIX}{}", recording.name)
}

#[derive(Serialize, Deserialize)]
struct Kept {
    version: u32,
    /// The files that were opened together, each as its name and its packed contents.
    opened: Vec<Vec<(String, String)>>,
}

/// Those that were open before a reload.
pub fn kept() -> OwnRecordings {
    let unpacked = |(name, packed): (String, String)| Opened {
        name,
        bytes: link::unpack(&packed).map_err(|error| error.to_string()),
    };
    let mut own = Vec::new();
    for files in stored() {
        // One that fails is missing, and the tab then asks for its file.
        let _ = open(&mut own, files.into_iter().map(unpacked).collect());
    }
    own
}

/// Says whether these files will outlast a reload.
pub(super) fn keep(files: &[Opened]) -> bool {
    let contents = files
        .iter()
        .filter_map(|file| Some((&file.name, file.bytes.as_ref().ok()?)));
    if contents
        .clone()
        .map(|(_, bytes)| bytes.len())
        .sum::<usize>()
        > MOST_KEPT_BYTES
    {
        return false;
    }
    let mut opened = stored();
    opened.push(
        contents
            .map(|(name, bytes)| (name.clone(), link::pack(bytes)))
            .collect(),
    );
    let kept = document::to_json(&Kept {
        version: VERSION,
        opened,
    });
    storage::of_this_tab().is_some_and(|storage| storage.set_item(KEY, &kept).is_ok())
}

fn stored() -> Vec<Vec<(String, String)>> {
    let text = storage::of_this_tab().and_then(|storage| storage.get_item(KEY).ok()?);
    let kept = text.and_then(|text| serde_json::from_str::<Kept>(&text).ok());
    kept.map_or_else(Vec::new, |kept| kept.opened)
}

/// Adds the files' recordings, and gives the id of the first. Each gets a name of its own.
pub(super) fn open(own: &mut OwnRecordings, files: Vec<Opened>) -> Result<String, String> {
    let mut first = None;
    for mut recording in read(files)? {
        let name = recording.name.clone();
        let namesake = |name: &str| own.iter().find(|it| it.name == name);
        for number in 2.. {
            match namesake(&recording.name) {
                Some(other) if **other != recording => {
                    recording.name = format!("{name} ({number})")
                }
                _ => break,
            }
        }
        first.get_or_insert(id(&recording));
        if namesake(&recording.name).is_none() {
            own.push(recording.into());
        }
    }
    first.ok_or_else(|| "These files hold no recording.".to_owned())
}

fn read(files: Vec<Opened>) -> Result<Vec<Recording>, String> {
    let contents = files.into_iter().map(|Opened { name, bytes }| match bytes {
        Ok(bytes) => Ok((name, bytes)),
        Err(cause) => Err(format!("{name}: {cause}")),
    });
    let contents = contents.collect::<Result<Vec<_>, _>>()?;
    let recordings = recording::read(&contents).map_err(|error| error.to_string())?;
    for recording in &recordings {
        Prepared::checked(recording.scenario.clone())
            .map_err(|cause| format!("{}: {cause}", recording.name))?;
    }
    Ok(recordings)
}

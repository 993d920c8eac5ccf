//! The address's fragment, which holds the whole state of the page.

mod packed;
mod readable;

use std::collections::BTreeMap;

use blockwave_sim::Scenario;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub use self::packed::{pack, unpack};
use crate::error::{excerpt, quoted};
use crate::{FormatError, encoding, limits, scenario_file, typed};

const VERSION: u32 = 1;
const VERSION_KEY: &str = "v";
const SCENARIO_KEY: &str = "s";
const PINNED_KEY: &str = "pin";
const SHORTCUT_HEADINGS: [&str; 2] = ["[InternetShortcut]", "[Desktop Entry]"];
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
/// A point is left bare only inside a value, since mail programs drop one that ends a link.
const ESCAPED_INSIDE: &AsciiSet = &ESCAPED.remove(b'.');

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    pub scenario: Option<Scenario>,
    /// The run that `scenario` is compared with.
    pub pinned: Option<Scenario>,
    /// Every other key, such as `tab` or `lesson`.
    pub page: BTreeMap<String, String>,
}

/// Reads a fragment, with or without its `#`, or a whole address.
pub fn read(fragment: &str) -> Result<Link, FormatError> {
    let mut page = pairs(fragment)?;
    if let Some(version) = page.remove(VERSION_KEY) {
        match typed::whole(&version) {
            Ok(found) if found > VERSION.into() => {
                return Err(FormatError::newer_version("link", found, VERSION));
            }
            Ok(1..) => {}
            _ => return Err(bad_value(VERSION_KEY, "It is not a format version.")),
        }
    }
    let mut unpacked = |key| {
        let packed = page.remove(key);
        packed.map(|text| scenario_file::read_fields(&unpack(&text)?))
    };
    let pinned = unpacked(PINNED_KEY).transpose()?;
    let scenario = match (unpacked(SCENARIO_KEY), readable::take(&mut page)?) {
        (Some(_), Some(_)) => {
            return Err(FormatError::new(
                "This link holds a packed scenario (s=…), so settings can't be added to it. \
                 Open it without them, and change them in the page.",
            ));
        }
        (packed, readable) => packed.transpose()?.or(readable),
    };
    Ok(Link {
        scenario,
        pinned,
        page,
    })
}

/// The link in a file that holds nothing else: an address, a fragment, or a browser's shortcut.
pub fn in_file(bytes: &[u8]) -> Option<String> {
    let text = encoding::decode(bytes, "link").ok()?;
    let text = text.trim();
    let is_shortcut = SHORTCUT_HEADINGS.iter().any(|it| text.starts_with(it));
    let link = match is_shortcut {
        true => text.lines().find_map(|line| line.strip_prefix("URL="))?,
        false => text.trim_matches(['"', '\'', '<', '>']),
    };
    // Any scenario in JSON or TOML has a list, whose bracket a link would have escaped.
    let fragment = link.split_once('#').map_or(link, |(_, after)| after);
    let is_bare = !fragment.contains(['[', '{', '"']) && !link.contains(char::is_whitespace);
    let has_key = fragment.starts_with(char::is_alphabetic) && fragment.contains('=');
    (is_bare && has_key).then(|| fragment.to_owned())
}

/// The fragment, without its `#`.
pub fn write(link: &Link) -> String {
    let packed = |key, scenario: &Scenario| {
        let json = serde_json::to_vec(scenario).expect("a scenario has a JSON form");
        (key, pack(&json))
    };
    let mut pairs = vec![(VERSION_KEY, VERSION.to_string())];
    if let Some(scenario) = &link.scenario {
        pairs.extend(
            readable::pairs(scenario).unwrap_or_else(|| vec![packed(SCENARIO_KEY, scenario)]),
        );
    }
    pairs.extend(link.pinned.iter().map(|pinned| packed(PINNED_KEY, pinned)));
    pairs.extend((link.page.iter()).map(|(key, value)| (key.as_str(), value.clone())));
    let escaped = |text: &str| {
        let set = if text.ends_with('.') {
            ESCAPED
        } else {
            ESCAPED_INSIDE
        };
        utf8_percent_encode(text, set).to_string()
    };
    let pairs = pairs.iter();
    let written = pairs.map(|(key, value)| format!("{}={}", escaped(key), escaped(value)));
    written.collect::<Vec<_>>().join("&")
}

fn pairs(address: &str) -> Result<BTreeMap<String, String>, FormatError> {
    if address.len() > limits::LINK_BYTES {
        return Err(limits::too_large("link", limits::LINK_BYTES));
    }
    let fragment = address.split_once('#').map_or(address, |(_, after)| after);
    // Links pick up the punctuation of the sentence around them, and HTML's escapes.
    let fragment = fragment.trim().trim_end_matches(['.', ',', ')', '>']);
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut pairs = BTreeMap::<String, String>::new();
    for pair in fragment.split('&').filter(|pair| !pair.is_empty()) {
        let pair = pair.trim_start_matches("amp;");
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        let (key, value) = (decoded(key), decoded(value));
        if let Some(other) = pairs.get(&key).filter(|&other| *other != value) {
            let (one, other) = (quoted(other), quoted(&value));
            return Err(bad_value(&key, format!("It is both {one} and {other}.")));
        }
        pairs.insert(key, value);
    }
    Ok(pairs)
}

fn bad_value(key: &str, reason: impl std::fmt::Display) -> FormatError {
    let key = excerpt(key);
    FormatError::new(format!("The link's \"{key}\" can't be used. {reason}"))
}

//! A compute capability, and the ways that people write one.

use std::fmt;
use std::str::FromStr;

use crate::limits::{self, Limits};

/// A compute capability whose limits are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Capability(pub(crate) u8, pub(crate) u8);

impl Capability {
    /// Oldest first.
    pub fn all() -> Vec<Self> {
        limits::versions()
            .into_iter()
            .map(|(major, minor)| Self(major, minor))
            .collect()
    }

    pub fn major(self) -> u8 {
        self.0
    }

    pub fn minor(self) -> u8 {
        self.1
    }

    pub fn at_least(self, major: u8, minor: u8) -> bool {
        self >= Self(major, minor)
    }

    pub fn limits(self) -> Limits {
        Limits::of(self.0, self.1)
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// Reads `8.6`, `8,6`, `86`, `sm_86`, `sm_90a` and `9`.
impl FromStr for Capability {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let typed = text.trim().to_ascii_lowercase().replace(',', ".");
        let target = ["sm_", "sm", "compute_"]
            .iter()
            .find_map(|prefix| typed.strip_prefix(prefix))
            .map(|digits| digits.trim_end_matches(['a', 'f']));
        let is_written = |Self(major, minor): &Self| {
            let joined = format!("{major}{minor}");
            match target {
                Some(digits) => digits == joined,
                None => {
                    typed == format!("{major}.{minor}")
                        || typed == joined
                        || (*minor == 0 && typed == major.to_string())
                }
            }
        };
        // Newest first, so that a bare `12` is 12.0 and not 1.2.
        let all = Self::all();
        all.iter().copied().rfind(is_written).ok_or_else(|| {
            let known: Vec<String> = all.iter().map(Self::to_string).collect();
            format!(
                "\"{}\" is not a known compute capability. Choose from {}.",
                text.trim(),
                known.join(", ")
            )
        })
    }
}

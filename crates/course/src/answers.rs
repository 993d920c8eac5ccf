//! What a student hands in. It holds answers as typed and no marks, so grading starts afresh.

use blockwave_formats::FormatError;
use blockwave_formats::document::{self, Document};
use serde::{Deserialize, Serialize};
use toml::value::{Date, Datetime, Offset};

use crate::pack::{Pack, student_key};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnswerFile {
    version: u32,
    /// The pack's title, for people.
    pack: String,
    pack_id: String,
    pub student: String,
    #[serde(default)]
    pub name: String,
    /// By the student's clock, in UTC, such as `2026-03-01T14:05:00Z`.
    #[serde(default)]
    pub saved: String,
    /// For each problem, the text of each part.
    pub answers: Vec<Vec<String>>,
}

impl AnswerFile {
    pub fn new(pack: &Pack, student: &str, answers: Vec<Vec<String>>) -> Self {
        Self {
            version: VERSION,
            pack: pack.title.clone(),
            pack_id: pack.id(),
            student: student.trim().to_owned(),
            name: String::new(),
            saved: String::new(),
            answers,
        }
    }

    /// Reads a file, and makes sure that it answers this pack.
    pub fn read(bytes: &[u8], pack: &Pack) -> Result<Self, FormatError> {
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(FormatError::new("This is a zip archive. Unpack it first."));
        }
        let document = Document::parse(bytes, "student's answer file")?;
        let others = [
            ("problems", "a pack"),
            ("solved", "exported progress"),
            ("kernels", "a scenario"),
        ];
        if let Some((_, what)) = others.iter().find(|(field, _)| document.has(field)) {
            return Err(FormatError::new(format!(
                "This is {what}, not an answer file."
            )));
        }
        let file: Self = document.read(VERSION)?;
        file.mismatch(pack)
            .map_or(Ok(file), |cause| Err(FormatError::new(cause)))
    }

    pub fn to_json(&self) -> String {
        document::to_json(self)
    }

    /// `saved` as seconds and nanoseconds on one clock for all time zones, if it can be read.
    pub(crate) fn saved_at(&self) -> Option<(i64, u32)> {
        let saved: Datetime = self.saved.trim().parse().ok()?;
        let offset_minutes = match saved.offset {
            Some(Offset::Custom { minutes }) => i64::from(minutes),
            Some(Offset::Z) | None => 0,
        };
        let (hour, minute, second, nanosecond) = (saved.time)
            .map(|time| (time.hour, time.minute, time.second, time.nanosecond))
            .unwrap_or_default();
        let hours = day_number(saved.date?) * 24 + i64::from(hour);
        let minutes = hours * 60 + i64::from(minute) - offset_minutes;
        Some((minutes * 60 + i64::from(second), nanosecond))
    }

    fn mismatch(&self, pack: &Pack) -> Option<String> {
        if self.pack_id != pack.id() {
            let title: String = self.pack.chars().take(80).collect();
            return Some(if self.pack == pack.title {
                format!(
                    "It answers another edition of “{title}”, whose problems or seed differ. Use \
                     the pack that was handed out."
                )
            } else {
                format!("It answers another pack, “{title}”.")
            });
        }
        if student_key(&self.student).is_empty() {
            return Some("It has no student id.".to_owned());
        }
        let variant = pack.variant_as_spelled(&self.student);
        let asked = variant.iter().map(|assigned| assigned.problem.parts.len());
        (!asked.eq(self.answers.iter().map(Vec::len))).then(|| {
            "It is damaged: its answers don't line up with the pack's problems.".to_owned()
        })
    }
}

/// Years start in March here, so that a leap day is the last of its year.
fn day_number(date: Date) -> i64 {
    let year = i64::from(date.year) - i64::from(date.month < 3);
    let month = (i64::from(date.month) + 9) % 12;
    let leap_days = year / 4 - year / 100 + year / 400;
    365 * year + leap_days + (153 * month + 2) / 5 + i64::from(date.day)
}

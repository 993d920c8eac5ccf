//! The lessons that come with Blockwave, in teaching order.

use std::sync::LazyLock;

use blockwave_formats::document;

use super::file::{LessonFile, VERSION};

#[derive(Debug, PartialEq, Eq)]
pub struct Listing {
    /// Stays the same for ever, since links and saved progress hold it.
    pub id: &'static str,
    pub part: &'static str,
    pub title: String,
    pub question: String,
    /// The file, to open or to hand to a teacher.
    pub source: &'static str,
}

macro_rules! files {
    ($($id:literal),*) => {
        &[$(($id, include_str!(concat!("../../../../assets/lessons/", $id, ".toml")))),*]
    };
}

const PARTS: [(&str, &[(&str, &str)]); 4] = [
    (
        "What fits",
        files!["blocks-and-sms", "what-fits", "failed-launch"],
    ),
    (
        "What it costs",
        files!["waves", "unequal-shares", "block-size"],
    ),
    (
        "How blocks are scheduled",
        files!["batches", "waiting", "persistent-blocks"],
    ),
    (
        "Sharing a GPU",
        files!["streams", "time-slicing", "mps-cap", "mps-default"],
    ),
];

static CATALOG: LazyLock<Vec<Listing>> = LazyLock::new(|| {
    let mut listings = Vec::new();
    for (part, files) in PARTS {
        for &(id, source) in files {
            let file: LessonFile = document::read(source.as_bytes(), "lesson", VERSION)
                .unwrap_or_else(|error| panic!("{id}: {error}"));
            listings.push(Listing {
                id,
                part,
                title: file.title,
                question: file.question,
                source,
            });
        }
    }
    listings
});

pub fn catalog() -> &'static [Listing] {
    &CATALOG
}

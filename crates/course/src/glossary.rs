//! The terms that lessons use, each with a short definition.

use std::sync::LazyLock;

use blockwave_formats::document;
use serde::Deserialize;

#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Term {
    pub name: String,
    /// Plain text, but for `code` between backticks.
    pub meaning: String,
    /// The id of the lesson that explains it.
    pub lesson: String,
}

#[derive(Deserialize)]
struct File {
    terms: Vec<Term>,
}

static TERMS: LazyLock<Vec<Term>> = LazyLock::new(|| {
    let source = include_bytes!("../../../assets/glossary.toml");
    let file: File =
        document::read_strict(source, "glossary", 1).expect("the glossary is well formed");
    file.terms
});

/// In alphabetical order.
pub fn terms() -> &'static [Term] {
    &TERMS
}

/// By its name or its plural, in any case.
pub(crate) fn find(written: &str) -> Option<&'static Term> {
    let written = written.trim().to_lowercase();
    terms().iter().find(|term| {
        let ending = written.strip_prefix(&term.name.to_lowercase());
        matches!(ending, Some("" | "s" | "es"))
    })
}

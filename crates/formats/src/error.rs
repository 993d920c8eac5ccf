use std::fmt;

/// Why a file, link or field can't be used, in words for the person who wrote it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FormatError {
    message: String,
    field: Option<String>,
    line: Option<usize>,
}

impl FormatError {
    /// `message` is one or more whole sentences.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            field: None,
            line: None,
        }
    }

    /// Names the field, such as `kernels[0].threads`.
    pub fn in_field(mut self, field: impl Into<String>) -> Self {
        self.field = Some(field.into()).filter(|field| !field.is_empty());
        self
    }

    /// Names the line, counted from 1.
    pub fn on_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    pub(crate) fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    pub(crate) fn at(self, text: &str, offset: usize) -> Self {
        self.on_line(line_at(text, offset))
    }

    pub(crate) fn newer_version(what: &str, found: u64, newest: u32) -> Self {
        Self::new(format!(
            "This {what} has format version {found}, which is newer than this Blockwave reads \
             (up to {newest}). Open it in a newer release."
        ))
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, &self.field) {
            (Some(line), Some(field)) => write!(f, "Line {line}, {field}: ")?,
            (Some(line), None) => write!(f, "Line {line}: ")?,
            (None, Some(field)) => write!(f, "{field}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset.min(text.trim_end().len()));
    1 + before.filter(|&byte| byte == b'\n').count()
}

/// A user's text for a message: in quotes, shortened, and without control characters.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", excerpt(text))
}

pub(crate) fn excerpt(text: &str) -> String {
    const SHOWN_CHARS: usize = 40;
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let shown: String = chars.by_ref().take(SHOWN_CHARS).collect();
    let ellipsis = if chars.next().is_some() { "…" } else { "" };
    format!("{shown}{ellipsis}")
}

/// "Did you mean …?" where one of `known` is close to `written`, else the whole list.
pub(crate) fn suggestion(written: &str, known: &[&str]) -> String {
    const CLOSE_ENOUGH: f64 = 0.8;
    let written = excerpt(written).to_lowercase();
    let closest = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&written, name), name))
        .filter(|(likeness, _)| *likeness >= CLOSE_ENOUGH)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match closest {
        Some((_, name)) => format!("Did you mean \"{name}\"?"),
        None if known.is_empty() => "Nothing belongs here.".to_owned(),
        None => format!("The choices are: {}.", known.join(", ")),
    }
}

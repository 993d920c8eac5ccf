//! What the version 1 formats accept beyond standard JSON and TOML. Files in use depend on all of
//! it, and new formats get none of it.

mod json;
mod marks;
mod values;

pub(super) use self::values::read;
use super::toml;
use super::transcript::Transcript;
use crate::FormatError;

pub(super) fn transcribe(text: String, what: &str) -> Result<Transcript, FormatError> {
    let text = marks::without_code_fence(text);
    if json::starts_like_json(&text) {
        return Ok(json::transcribe(&text)?.finish(text));
    }
    toml::check(&text, what)?;
    match toml::transcribe(&text) {
        Ok(writer) => Ok(writer.finish(text)),
        Err(error) => match marks::straightened(&text) {
            plain if plain == text => Err(error),
            plain => Ok(toml::transcribe(&plain)?.finish(plain)),
        },
    }
}

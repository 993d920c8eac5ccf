//! Bytes as compact text for a link: zlib, whose checksum catches damage, then URL-safe base64.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::{FormatError, limits};

const COMPRESSION_LEVEL: u8 = 6;

pub fn pack(bytes: &[u8]) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(bytes, COMPRESSION_LEVEL))
}

pub fn unpack(text: &str) -> Result<Vec<u8>, FormatError> {
    let damaged = || FormatError::new("This link is damaged or cut short. Copy all of it again.");
    // Mail programs wrap long links.
    let text = text.replace(|c: char| c.is_whitespace() || c == '=', "");
    let deflated = BASE64_URL_SAFE_NO_PAD.decode(text).map_err(|_| damaged())?;
    decompress_to_vec_zlib_with_limit(&deflated, limits::LINK_BYTES).map_err(|error| {
        match error.status {
            TINFLStatus::HasMoreOutput => limits::too_large("link's content", limits::LINK_BYTES),
            _ => damaged(),
        }
    })
}

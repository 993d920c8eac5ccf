//! Hands a type any spelling of a value that has one meaning, such as `"256"` for 256.
//!
//! Only the type knows which meaning is wanted, so this stands between it and the JSON.

use std::sync::LazyLock;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{
    DeserializeOwned, Deserializer, Error as _, Expected, IntoDeserializer, Unexpected, Visitor,
};
use serde_json::{Error, Number};

use crate::document::part::Part;
use crate::document::transcript::Transcript;
use crate::document::wording::Mismatch;
use crate::error::quoted;
use crate::{FormatError, typed};

/// Editors find a file's JSON Schema through this top-level field.
const SCHEMA_FIELD: &str = "$schema";

static FIRST_VERSION: LazyLock<Transcript> = LazyLock::new(|| Transcript::verbatim("1".to_owned()));

pub(in crate::document) fn read<T: DeserializeOwned>(root: Part<'_>) -> Result<T, FormatError> {
    let attempt = |unquote_numbers| {
        let lenient = Lenient {
            part: root,
            unquote_numbers,
            is_root: true,
        };
        serde_path_to_error::deserialize(lenient).map_err(|error| Mismatch::new(&error, root))
    };
    // Serde doesn't say what an untagged enum wants, so "256" is tried as text, then as 256.
    attempt(false).or_else(|first| attempt(true).map_err(|second| first.or_later(second).explain()))
}

#[derive(Clone, Copy)]
struct Lenient<'a> {
    part: Part<'a>,
    /// Whether `"256"` is a number even where the type hasn't asked for one.
    unquote_numbers: bool,
    is_root: bool,
}

type Fields<'a, 'de> = MapDeserializer<'de, std::vec::IntoIter<(String, Lenient<'a>)>, Error>;

impl<'a> Lenient<'a> {
    fn child(self, part: Part<'a>) -> Self {
        Self {
            part,
            is_root: false,
            ..self
        }
    }

    /// Of the `known` fields, one that is null is absent, and an absent `version` is 1.
    fn fields<'de>(self, known: &[&str]) -> Fields<'a, 'de> {
        let mut fields = Vec::new();
        let mut lacks_version = known.contains(&"version");
        for (name, value) in self.part.fields() {
            lacks_version &= name != "version";
            let is_blank = value.json == "null" && known.contains(&&*name);
            if !(is_blank || (self.is_root && name == SCHEMA_FIELD)) {
                fields.push((name.into_owned(), self.child(value)));
            }
        }
        if lacks_version {
            fields.push(("version".into(), self.child(Part::whole(&FIRST_VERSION))));
        }
        MapDeserializer::new(fields.into_iter())
    }

    fn visit_items<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        SeqDeserializer::new(self.items()).deserialize_any(visitor)
    }

    fn items(self) -> impl Iterator<Item = Self> {
        self.part.items().map(move |item| self.child(item))
    }

    /// Gives the value as the kind that it is.
    fn visit<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.part.json.as_bytes() {
            [b'[', ..] => self.visit_items(visitor),
            [b'{', ..] => visitor.visit_map(self.fields(&[])),
            [b'"', ..] => visitor.visit_str(&self.part.text().unwrap_or_default()),
            b"null" => visitor.visit_unit(),
            b"true" | b"false" => visitor.visit_bool(self.part.json == "true"),
            _ => bare_number(self.part.json)?.deserialize_any(visitor),
        }
    }

    fn refuse(self, wanted: &dyn Expected) -> Error {
        let text = self.part.text();
        let found = match &text {
            Some(text) => Unexpected::Str(text),
            None if self.part.is_list() => Unexpected::Seq,
            None if self.part.is_table() => Unexpected::Map,
            None => Unexpected::Other(self.part.json),
        };
        Error::invalid_type(found, wanted)
    }

    /// The number in a quoted text, if this is one.
    fn unquoted(self, wants_whole: bool) -> Option<Result<Number, Error>> {
        let text = self.part.text()?;
        let value = typed::number(&text).ok()?;
        Some(match typed::whole(&text) {
            _ if !wants_whole && text.contains(',') && typed::other_meaning(&text).is_some() => {
                let (one, other) = (text.replace(',', ""), text.replace(',', "."));
                let text = quoted(&text);
                let advice = format!("{text} could be {one} or {other}. Write one of those");
                Err(Error::custom(advice))
            }
            Ok(whole) => Ok(whole.into()),
            Err(error) if wants_whole && value >= 0.0 => Err(Error::custom(error)),
            Err(_) => Ok(whole_if_exact(value)?),
        })
    }
}

fn bare_number(json: &str) -> Result<Number, Error> {
    let whole = json.parse::<u64>().ok().map(Number::from);
    (whole.or_else(|| whole_if_exact(json.parse().ok()?)))
        .ok_or_else(|| Error::custom("Expected a finite number"))
}

/// `256.0` is as whole as `256`.
fn whole_if_exact(value: f64) -> Option<Number> {
    const EXACT_UP_TO: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    if value.abs() <= EXACT_UP_TO && value as i64 as f64 == value {
        return Some((value as i64).into());
    }
    Number::from_f64(value)
}

macro_rules! numbers {
    ($wants_whole:literal: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            match self.unquoted($wants_whole) {
                Some(number) => number?.deserialize_any(visitor),
                None => self.visit(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Lenient<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.unquote_numbers.then(|| self.unquoted(false)) {
            Some(Some(Ok(number))) => number.deserialize_any(visitor),
            _ => self.visit(visitor),
        }
    }

    numbers!(true: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    numbers!(true: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    numbers!(false: deserialize_f32 deserialize_f64);

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let text = self.part.text().unwrap_or_default();
        match text.trim().to_ascii_lowercase().parse() {
            Ok(truth) => visitor.visit_bool(truth),
            Err(_) => self.visit(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.part.as_written() {
            Some(text) => visitor.visit_str(&text),
            None => self.visit(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.part.json {
            "null" => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    /// A lone table counts as a list of one: `[kernels]` for `[[kernels]]` is a common slip.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.part.is_table() {
            return self.visit_items(visitor);
        }
        self.visit(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.part.is_table() {
            return visitor.visit_map(self.fields(known));
        }
        Err(self.refuse(&visitor))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.part.text() {
            Some(name) => visitor.visit_enum(meant(&name, known).into_deserializer()),
            None if self.part.fields().count() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.fields(&[])))
            }
            None => Err(self.refuse(&visitor)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct tuple tuple_struct map identifier
    }
}

impl IntoDeserializer<'_, Error> for Lenient<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The known name that differs from the written one at most in case, spaces and underscores.
fn meant<'a>(written: &'a str, known: &[&'a str]) -> &'a str {
    let folded = |name: &str| name.trim().to_lowercase().replace(['_', ' '], "-");
    let meant = known.iter().find(|name| folded(name) == folded(written));
    meant.unwrap_or(&written)
}

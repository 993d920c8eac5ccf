//! Reads a serde type from the tree, taking any spelling of a value that has one meaning.

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected,
    Visitor,
};

use super::mismatch::Mismatch;
use super::tree::{Entry, Node, Value};
use crate::error::quoted;
use crate::typed;

/// Editors find a file's JSON Schema through this top-level field.
const SCHEMA_FIELD: &str = "$schema";

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    node: &'a Node,
    source: &'a str,
    /// Whether `"256"` is a number even where the type hasn't asked for one.
    unquote_numbers: bool,
    is_root: bool,
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Node, source: &'a str, unquote_numbers: bool) -> Self {
        Self {
            node: root,
            source,
            unquote_numbers,
            is_root: true,
        }
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T, Mismatch> {
        T::deserialize(self)
    }

    fn child(self, node: &'a Node) -> Self {
        Self {
            node,
            is_root: false,
            ..self
        }
    }

    fn fields(self, entries: &'a [Entry], known: &'static [&'static str]) -> Fields<'a> {
        Fields {
            parent: self,
            entries: entries.iter(),
            known,
            current: None,
            owes_version: known.contains(&"version") && self.node.field("version").is_none(),
        }
    }

    fn visit<'de, V: Visitor<'de>>(
        self,
        value: &'a Value,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(truth) => visitor.visit_bool(*truth),
            Value::Whole(number) => visitor.visit_u64(*number),
            Value::Negative(number) => visitor.visit_i64(*number),
            Value::Fraction(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text),
            Value::List(items) => visitor.visit_seq(Items {
                parent: self,
                items: items.iter().enumerate(),
            }),
            Value::Table(entries) => visitor.visit_map(self.fields(entries, &[])),
        }
    }

    /// The number in a quoted text, if this is one.
    fn unquoted(self, wants_whole: bool) -> Option<Result<Value, Mismatch>> {
        let Value::Text(text) = &self.node.value else {
            return None;
        };
        let value = typed::number(text).ok()?;
        let is_grouped = typed::is_grouped(text.trim(), ',');
        Some(match typed::whole(text) {
            _ if is_grouped && !wants_whole && text.matches(',').count() == 1 => {
                let (one, other) = (text.replace(',', ""), text.replace(',', "."));
                let text = quoted(text);
                let advice = format!("{text} could be {one} or {other}. Write one of those");
                Err(Mismatch::custom(advice))
            }
            Ok(whole) => Ok(Value::Whole(whole)),
            Err(error) if wants_whole && value >= 0.0 => Err(Mismatch::custom(error)),
            Err(_) => Ok(Value::from_float(value)),
        })
    }

    fn visit_number<'de, V: Visitor<'de>>(
        self,
        wants_whole: bool,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.unquoted(wants_whole) {
            Some(number) => self.visit(&number?, visitor),
            None => self.visit(&self.node.value, visitor),
        }
    }
}

macro_rules! numbers {
    ($wants_whole:literal: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            self.visit_number($wants_whole, visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.unquote_numbers.then(|| self.unquoted(false)) {
            Some(Some(Ok(number))) => self.visit(&number, visitor),
            _ => self.visit(&self.node.value, visitor),
        }
    }

    numbers!(true: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    numbers!(true: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    numbers!(false: deserialize_f32 deserialize_f64);

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let text = self.node.as_text(self.source).unwrap_or_default();
        match text.trim().to_ascii_lowercase().parse() {
            Ok(truth) => visitor.visit_bool(truth),
            Err(_) => self.visit(&self.node.value, visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.node.as_text(self.source) {
            Some(text) => visitor.visit_str(text),
            None => self.visit(&self.node.value, visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.node.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    /// A lone table counts as a list of one: `[kernels]` for `[[kernels]]` is a common slip.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.node.value {
            Value::Table(_) => visitor.visit_seq(Items {
                parent: self,
                items: std::slice::from_ref(self.node).iter().enumerate(),
            }),
            _ => self.visit(&self.node.value, visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match &self.node.value {
            Value::List(items) if items.len() != length => Err(Mismatch::custom(format!(
                "Expected a list of {length} values, but found {}",
                items.len()
            ))),
            value => self.visit(value, visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match &self.node.value {
            Value::Table(entries) => visitor.visit_map(self.fields(entries, known)),
            // Serde would fill the fields by position.
            Value::List(_) => Err(Mismatch::invalid_type(Unexpected::Seq, &visitor)),
            value => self.visit(value, visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let folded = |name: &str| name.trim().to_lowercase().replace(['_', ' '], "-");
        match &self.node.value {
            Value::Text(text) => {
                let meant = known.iter().find(|name| folded(name) == folded(text));
                visitor.visit_enum(StrDeserializer::new(meant.copied().unwrap_or(text)))
            }
            Value::Table(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.fields(entries, &[])))
            }
            value => self.visit(value, visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct tuple_struct map identifier
    }
}

struct Items<'a> {
    parent: Reader<'a>,
    items: std::iter::Enumerate<std::slice::Iter<'a, Node>>,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let Some((index, node)) = self.items.next() else {
            return Ok(None);
        };
        seed.deserialize(self.parent.child(node))
            .map(Some)
            .map_err(|error| error.in_item(index, node.span.start as usize))
    }
}

struct Fields<'a> {
    parent: Reader<'a>,
    entries: std::slice::Iter<'a, Entry>,
    known: &'static [&'static str],
    /// `None` while the absent `version` is being supplied.
    current: Option<&'a Entry>,
    owes_version: bool,
}

impl<'de> MapAccess<'de> for Fields<'_> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        self.current = self.entries.find(|entry| {
            let is_blank =
                matches!(entry.node.value, Value::Null) && self.known.contains(&&*entry.key);
            !(is_blank || (self.parent.is_root && entry.key == SCHEMA_FIELD))
        });
        match self.current {
            Some(entry) => seed
                .deserialize(StrDeserializer::<Mismatch>::new(&entry.key))
                .map(Some)
                .map_err(|error| error.in_field(&entry.key, entry.key_offset)),
            None if std::mem::take(&mut self.owes_version) => {
                seed.deserialize(StrDeserializer::new("version")).map(Some)
            }
            None => Ok(None),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        static FIRST_VERSION: Node = Node {
            value: Value::Whole(1),
            span: 0..0,
        };
        let node = self.current.map_or(&FIRST_VERSION, |entry| &entry.node);
        seed.deserialize(self.parent.child(node))
            .map_err(|error| match self.current {
                Some(entry) => error.in_field(&entry.key, entry.key_offset),
                None => error,
            })
    }
}

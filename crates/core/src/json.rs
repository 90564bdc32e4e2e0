//! JSON whose values know their place in the file, and whose errors never repeat a value.

use std::fmt;
use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use zeroize::Zeroizing;

use crate::{Error, Result, text};

/// No object of ours has a tenth as many, and each takes memory.
const MAX_FIELDS: usize = 1 << 12;

/// One value of a well-formed document.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    document: &'a str,
    source: &'a str,
}

impl<'a> Json<'a> {
    /// Checks the syntax of a document.
    pub fn parse(document: &'a str) -> Result<Self> {
        if document.trim().is_empty() {
            return Err(Error::input("the file is empty"));
        }
        match serde_json::from_str::<&RawValue>(document) {
            Ok(raw) => Ok(Self { document, source: raw.get() }),
            Err(error) => {
                let message = error.to_string();
                let cause = match message.split_once(" at line ") {
                    _ if error.is_eof() => "the file is cut off",
                    Some((cause, _)) => cause,
                    None => &message,
                };
                Err(Error::input(format!("not valid JSON: {cause}"))
                    .at(error.line(), error.column().max(1)))
            }
        }
    }

    /// An error at this value's line and column.
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        let (line, column) = text::position(self.document, self.offset());
        Error::input(cause).at(line, column)
    }

    /// Where it starts in the document.
    pub fn offset(&self) -> usize {
        self.source.as_ptr().addr() - self.document.as_ptr().addr()
    }

    /// The value as it was written.
    pub fn source(&self) -> &'a str {
        self.source
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        self.source == "null"
    }

    /// Whether this is an object.
    pub fn is_object(&self) -> bool {
        self.source.starts_with('{')
    }

    /// The elements of the array called `name`, which may have up to `limit`.
    pub fn array(&self, name: &str, limit: usize) -> Result<Vec<Self>> {
        if !self.source.starts_with('[') {
            return Err(self.mismatch(name, "an array"));
        }
        let mut elements = Vec::new();
        let reader = Elements { elements: &mut elements, limit };
        match serde_json::Deserializer::from_str(self.source).deserialize_seq(reader) {
            Ok(()) => Ok(elements.into_iter().map(|raw| self.child(raw)).collect()),
            Err(_) => Err(self.error(format!("{name} has too many values: the most is {limit}"))),
        }
    }

    /// The fields of the object called `name`.
    pub fn object(&self, name: &str) -> Result<Object<'a>> {
        match read_fields(self.source) {
            (fields, true) => Ok(Object { whole: *self, fields }),
            (fields, _) if fields.len() == MAX_FIELDS => {
                Err(self.error(format!("{name} has over {MAX_FIELDS} fields")))
            }
            _ => Err(self.mismatch(name, "an object")),
        }
    }

    /// The contents of the string called `name`.
    pub fn string(&self, name: &str) -> Result<Zeroizing<String>> {
        serde_json::from_str(self.source)
            .map(Zeroizing::new)
            .map_err(|_| self.mismatch(name, "a string"))
    }

    /// A number as it was written, if this is one.
    pub fn number(&self) -> Option<&'a str> {
        self.source
            .starts_with(|first: char| first == '-' || first.is_ascii_digit())
            .then_some(self.source)
    }

    /// The decimal digits of a whole number of any length, written bare or as a string.
    pub fn decimal(&self, name: &str) -> Result<Zeroizing<String>> {
        let digits = match self.number() {
            Some(number) => Zeroizing::new(number.to_owned()),
            None => {
                let text = self.string(name).map_err(|_| self.mismatch(name, "a whole number"))?;
                Zeroizing::new(text.trim().to_owned())
            }
        };
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err(
                self.error(format!("{name} must be a whole number in plain decimal digits"))
            );
        }
        Ok(digits)
    }

    /// A whole number that counts something.
    pub fn count(&self, name: &str) -> Result<usize> {
        // Spreadsheets and some languages write 12 as 12.0. A count is too small to have been rounded.
        let whole = self.number().and_then(|number| number.strip_suffix(".0"));
        Self { source: whole.unwrap_or(self.source), ..*self }
            .decimal(name)?
            .parse()
            .map_err(|_| self.error(format!("{name} is too large")))
    }

    /// A whole number of either sign, written bare or as a string, if it fits 64 bits.
    pub fn integer(&self, name: &str) -> Result<Option<i64>> {
        let text = match self.number() {
            Some(number) => Zeroizing::new(number.to_owned()),
            None => self.string(name).map_err(|_| self.mismatch(name, "a whole number"))?,
        };
        // Some languages write 12 as 12.0, which is exact up to 2^53.
        let whole = text.strip_suffix(".0").filter(|whole| whole.len() <= 15);
        match whole.unwrap_or(&text).trim().parse::<i64>() {
            Ok(integer) => Ok(Some(integer)),
            Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => Ok(None),
            Err(_) => {
                Err(self.error(format!("{name} must be a whole number in plain decimal digits")))
            }
        }
    }

    fn child(&self, raw: &'a RawValue) -> Self {
        Self { document: self.document, source: raw.get() }
    }

    fn mismatch(&self, name: &str, expected: &str) -> Error {
        let found = match self.source.as_bytes()[0] {
            b'{' => "an object",
            b'[' => "an array",
            b'"' => "a string",
            b'n' => "null",
            b't' | b'f' => "a Boolean",
            _ => "a number",
        };
        if found == expected {
            return self.error(format!("{name} holds an invalid escape"));
        }
        self.error(format!("{name} must be {expected}, not {found}"))
    }
}

/// A JSON object.
pub struct Object<'a> {
    whole: Json<'a>,
    fields: Vec<(String, &'a RawValue)>,
}

impl<'a> Object<'a> {
    /// The field `key`, if present. A repeated key is an error: readers disagree on which counts.
    pub fn optional(&self, key: &str) -> Result<Option<Json<'a>>> {
        let mut values = self
            .fields
            .iter()
            .filter(|(name, _)| name == key)
            .map(|(_, raw)| self.whole.child(raw));
        match (values.next(), values.next()) {
            (_, Some(second)) => Err(second.error(format!("\"{key}\" is given twice"))),
            (first, None) => Ok(first),
        }
    }

    /// Every field in order, repeats included.
    pub fn fields(&self) -> impl Iterator<Item = (&str, Json<'a>)> {
        self.fields.iter().map(|(name, raw)| (name.as_str(), self.whole.child(raw)))
    }

    /// Refuses a field that is not one of `keys`, such as a misspelt one.
    pub fn check_only(&self, keys: &[&str]) -> Result<()> {
        match self.fields.iter().find(|(name, _)| !keys.contains(&name.as_str())) {
            Some((name, raw)) => {
                let cause = format!("unknown field {name:?}; the fields are {}", keys.join(", "));
                Err(self.whole.child(raw).error(cause))
            }
            None => Ok(()),
        }
    }

    /// The first of `keys` that is present. They are names for one thing, and the first is the usual one.
    pub fn any_of(&self, keys: &[&str]) -> Result<Json<'a>> {
        let key = keys.iter().find(|&key| self.fields.iter().any(|(name, _)| name == key));
        self.required(key.unwrap_or(&keys[0]))
    }

    /// The field `key`.
    pub fn required(&self, key: &str) -> Result<Json<'a>> {
        self.optional(key)?.ok_or_else(|| self.whole.error(format!("\"{key}\" is missing")))
    }
}

/// The keys of the object that `text` starts, up to where it is cut off or malformed.
pub fn leading_keys(text: &str) -> Vec<String> {
    read_fields(text).0.into_iter().map(|(key, _)| key).collect()
}

/// An object's fields with repeats kept, which a map would drop silently, and whether that is all.
fn read_fields(text: &str) -> (Vec<(String, &RawValue)>, bool) {
    let mut fields = Vec::new();
    let read = serde_json::Deserializer::from_str(text).deserialize_map(Fields(&mut fields));
    (fields, read.is_ok())
}

struct Fields<'a, 'de>(&'a mut Vec<(String, &'de RawValue)>);

impl<'de> Visitor<'de> for Fields<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while self.0.len() < MAX_FIELDS
            && let Some(key) = map.next_key()?
        {
            // The key counts even if its value is cut off.
            let value = map.next_value();
            self.0.push((key, *value.as_ref().unwrap_or(&RawValue::NULL)));
            value?;
        }
        Ok(())
    }
}

/// Stops at its limit, and the parser then fails on what is left.
struct Elements<'a, 'de> {
    elements: &'a mut Vec<&'de RawValue>,
    limit: usize,
}

impl<'de> Visitor<'de> for Elements<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        while self.elements.len() < self.limit
            && let Some(element) = array.next_element()?
        {
            self.elements.push(element);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_of_n(document: &str) -> std::result::Result<usize, String> {
        let read = || Json::parse(document)?.object("the file")?.required("n")?.count("n");
        read().map_err(|error| error.to_string())
    }

    #[test]
    fn integers_are_numbers_or_strings() {
        assert_eq!(count_of_n(r#"{"n": 12}"#), Ok(12));
        assert_eq!(count_of_n(r#"{"n": 12.0}"#), Ok(12));
        assert_eq!(count_of_n("\r\n{\t\"m\": [], \"n\": \" 012\"}  "), Ok(12));
    }

    #[test]
    fn errors_give_the_place_and_not_the_value() {
        for (document, message) in [
            ("", "the file is empty"),
            ("{\"n\": 1", "line 1, column 7: not valid JSON: the file is cut off"),
            ("[\"hush\"]", "line 1, column 1: the file must be an object, not an array"),
            ("{}", "line 1, column 1: \"n\" is missing"),
            ("{\"n\": 1,\n \"n\": 2}", "line 2, column 7: \"n\" is given twice"),
            ("{\"n\": 1e3}", "line 1, column 7: n must be a whole number in plain decimal digits"),
            ("{\"n\": 99999999999999999999999}", "line 1, column 7: n is too large"),
        ] {
            assert_eq!(count_of_n(document), Err(message.to_owned()));
        }
    }
}

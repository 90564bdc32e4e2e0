//! Lists of public keys, read as a stream: a Beacon API response, deposit data, or a key on each line.

use std::fmt;
use std::io::{BufRead, BufReader, Read};

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use tacit_core::text::Text;
use tacit_core::{Error, Result, describe_io, hex};

use crate::keys::KeyCurve;

/// The most keys in a ring.
pub const MAX_KEYS: usize = 1 << 23;
const MAX_LINE_BYTES: usize = 4096;
/// UTF-16 is decoded whole.
const MAX_UTF16_BYTES: u64 = 1 << 29;
const FORMATS: &str = "give a Beacon API response, deposit data, or one key in hex on each line";
const BUFFER_BYTES: usize = 1 << 16;

/// The leaves of public keys, in order.
#[derive(Clone)]
pub struct Validators {
    pub(crate) curve: KeyCurve,
    pub(crate) leaves: Vec<u8>,
}

fn unreadable(cause: std::io::Error) -> Error {
    Error::input(format!("cannot read: {}", describe_io(&cause)))
}

impl Validators {
    /// No keys.
    pub fn new(curve: KeyCurve) -> Self {
        Self { curve, leaves: Vec::new() }
    }

    /// The number of keys.
    pub fn count(&self) -> usize {
        self.leaves.len() / self.curve.point_bytes()
    }

    /// The keys that repeat an earlier one, or its negation.
    pub fn duplicates(&self) -> usize {
        self.count()
            - foldhash::HashSet::from_iter(self.leaves.chunks(self.curve.point_bytes())).len()
    }

    /// Adds a compressed key.
    pub fn push(&mut self, key: &[u8]) -> Result<()> {
        self.push_leaf(&mut key.to_vec())
            .map_err(|fault| Error::input(format!("key {} {fault}", self.count())))
    }

    /// Adds the keys of a file, or none if it has a fault.
    pub fn read(&mut self, mut file: &mut dyn Read) -> Result<()> {
        let (mut start, before) = (Vec::new(), self.leaves.len());
        (&mut file).take(BUFFER_BYTES as u64).read_to_end(&mut start).map_err(unreadable)?;
        if matches!(start[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            (&mut file).take(MAX_UTF16_BYTES).read_to_end(&mut start).map_err(unreadable)?;
            if start.len() as u64 > MAX_UTF16_BYTES {
                return Err(
                    Error::input("the file is too large for UTF-16").with_help("save it as UTF-8")
                );
            }
            return self.read(&mut Text::decode(&start)?.as_bytes());
        }
        let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
        let stream = BufReader::with_capacity(BUFFER_BYTES, start.chain(file));
        let result = match start.trim_ascii_start() {
            [b'{' | b'[', ..] => self.read_json(stream),
            _ => self.read_lines(stream),
        };
        result.inspect_err(|_| self.leaves.truncate(before))
    }

    fn push_leaf(&mut self, key: &mut [u8]) -> Result<(), String> {
        if self.count() == MAX_KEYS {
            return Err(format!("is over the limit of {MAX_KEYS} keys"));
        }
        self.curve.make_leaf(key)?;
        self.leaves.extend_from_slice(key);
        Ok(())
    }

    fn push_hex(&mut self, text: &str) -> Result<(), String> {
        self.push_leaf(&mut hex::bytes(text).map_err(|fault| fault.to_string())?)
    }

    /// A line ends at LF, CRLF or a lone CR.
    fn read_lines(&mut self, mut stream: impl BufRead) -> Result<()> {
        let (mut line, mut number, mut last_end) = (Vec::new(), 1, 0);
        loop {
            let buffer = stream.fill_buf().map_err(unreadable)?;
            let length = buffer
                .iter()
                .position(|byte| matches!(byte, b'\n' | b'\r'))
                .unwrap_or(buffer.len());
            let (end, is_last) = (buffer.get(length).copied(), buffer.is_empty());
            line.extend_from_slice(&buffer[..length]);
            stream.consume(length + usize::from(end.is_some()));
            if line.len() > MAX_LINE_BYTES {
                return Err(Error::input("the line is too long to be a key").at_line(number));
            }
            if end.is_none() && !is_last {
                continue;
            }
            let text = String::from_utf8_lossy(&line);
            if !text.trim().is_empty() {
                self.push_hex(&text).map_err(|fault| {
                    Error::input(format!("the key {fault}")).at_line(number).with_help(FORMATS)
                })?;
            }
            let Some(end) = end else { return Ok(()) };
            number += usize::from(!(line.is_empty() && [last_end, end] == *b"\r\n"));
            last_end = end;
            line.clear();
        }
    }

    fn read_json(&mut self, stream: impl Read) -> Result<()> {
        let (before, mut json) = (self.leaves.len(), serde_json::Deserializer::from_reader(stream));
        let mut list = List { validators: self, indices: Vec::new(), is_nested: false };
        list.deserialize(&mut json).and_then(|()| json.end()).map_err(|error| {
            let message = error.to_string();
            let cause = if error.is_eof() {
                "the file is cut off"
            } else {
                message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause)
            };
            Error::input(cause).at(error.line().max(1), error.column().max(1))
        })?;

        let (mut indices, size) = (list.indices, self.curve.point_bytes());
        indices.sort_unstable();
        if let Some(pair) = indices.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::input(format!("validator {} is listed twice", pair[0].0)));
        }
        if !indices.is_empty() {
            let unsorted = self.leaves.split_off(before);
            for start in indices.into_iter().filter_map(|(_, start)| start) {
                self.leaves.extend_from_slice(&unsorted[start - before..][..size]);
            }
        }
        Ok(())
    }
}

/// An array of entries, or a response that has one as its `data`.
struct List<'a> {
    validators: &'a mut Validators,
    /// Each validator's index, and where its leaf starts if it is active.
    indices: Vec<(u64, Option<usize>)>,
    is_nested: bool,
}

/// A validator of the Beacon API, a deposit, or a bare key.
#[derive(Default, Deserialize)]
struct Entry {
    index: Option<serde_json::Value>,
    status: Option<String>,
    validator: Option<Key>,
    pubkey: Option<String>,
    activation_epoch: Option<IgnoredAny>,
    exit_epoch: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Key {
    pubkey: String,
}

impl List<'_> {
    fn add(&mut self, place: usize, entry: Entry) -> Result<(), String> {
        let is_validator = entry.validator.is_some();
        if self.indices.len() != if is_validator { place } else { 0 } {
            return Err(format!("entry {place} is of another kind than those before it"));
        }
        let Some(Key { pubkey }) = entry.validator else {
            // Taken for a deposit, it would join the ring even if it has exited.
            if entry.status.is_some()
                || entry.index.is_some()
                || entry.activation_epoch.or(entry.exit_epoch).is_some()
            {
                return Err(format!(
                    "entry {place} has a validator's state, but no \"validator\" as the Beacon API gives it"
                ));
            }
            let key = entry
                .pubkey
                .ok_or_else(|| format!("entry {place} has neither \"validator\" nor \"pubkey\""))?;
            return self
                .validators
                .push_hex(&key)
                .map_err(|fault| format!("the key at index {place} {fault}"));
        };
        let index = entry
            .index
            .and_then(|index| index.as_u64().or_else(|| index.as_str()?.trim().parse().ok()));
        let index =
            index.ok_or_else(|| format!("entry {place} needs a whole number as its \"index\""))?;
        let start = match entry.status.as_deref().unwrap_or_default() {
            "active_ongoing" | "active_exiting" | "active_slashed" => {
                Some(self.validators.leaves.len())
            }
            "pending_initialized"
            | "pending_queued"
            | "exited_unslashed"
            | "exited_slashed"
            | "withdrawal_possible"
            | "withdrawal_done" => None,
            _ => {
                return Err(format!(
                    "the validator at index {index} has no \"status\" that the Beacon API defines"
                ));
            }
        };
        if start.is_some() {
            self.validators
                .push_hex(&pubkey)
                .map_err(|fault| format!("the key at index {index} {fault}"))?;
        }
        self.indices.push((index, start));
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut List<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        if self.is_nested { json.deserialize_seq(self) } else { json.deserialize_any(self) }
    }
}

impl<'de> Visitor<'de> for &mut List<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of validators")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut place = 0;
        while let Some(entry) = entries.next_element_seed(Entry::default())? {
            self.add(place, entry).map_err(de::Error::custom)?;
            place += 1;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            match &*name {
                "data" if std::mem::replace(&mut self.is_nested, true) => {
                    return Err(de::Error::duplicate_field("data"));
                }
                "data" => fields.next_value_seed(&mut *self)?,
                _ => fields.next_value::<IgnoredAny>().map(drop)?,
            }
        }
        self.is_nested.then_some(()).ok_or_else(|| {
            de::Error::custom("a Beacon API response has \"data\", and this has none")
        })
    }
}

impl<'de> DeserializeSeed<'de> for Entry {
    type Value = Self;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Self, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Entry {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a validator, a deposit or a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<Self, E> {
        Ok(Self { pubkey: Some(key.to_owned()), ..self })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(fields))
    }
}

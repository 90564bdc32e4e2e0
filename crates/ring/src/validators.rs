//! Lists of public keys, read as a stream: a Beacon API response, deposit data, or a key on each line.

use std::cell::Cell;
use std::fmt;
use std::hash::BuildHasher;
use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use tacit_core::file::unreadable;
use tacit_core::format::Format;
use tacit_core::text::Text;
use tacit_core::{Error, Result, hex, memory};

use crate::keys::KeyCurve;

/// The most keys in a ring.
pub const MAX_KEYS: usize = 1 << 23;
const MAX_LINE_BYTES: usize = 4096;
/// No field of a validator is a thousandth as long.
const MAX_ENTRY_BYTES: usize = 1 << 20;
/// The most validators in a state, active or not.
const MAX_INDICES: usize = 1 << 26;
const FORMATS: &str = "give a Beacon API response, deposit data, or one key in hex on each line";
const BUFFER_BYTES: usize = 1 << 16;

/// The leaves of public keys.
#[derive(Clone)]
pub struct Validators {
    pub(crate) curve: KeyCurve,
    /// Those of lists and deposits, in order.
    pub(crate) listed: Vec<u8>,
    /// Those of Beacon API responses, as they came.
    active: Vec<u8>,
    /// Each validator's index, and its place in `active` if it has one.
    indices: Vec<(u64, Option<u32>)>,
    /// The bytes of `listed` that came before the first response.
    before_responses: usize,
    /// Whether the responses may leave out validators.
    pub may_be_partial: bool,
}

/// The different leaves among these.
pub fn distinct(leaves: &[u8], curve: KeyCurve) -> Result<foldhash::HashSet<&[u8]>> {
    let leaves = leaves.chunks(curve.point_bytes());
    // A table has a power of two of slots, of which an eighth stay empty.
    let slots = (leaves.len() / 7 * 8 + 8).next_power_of_two();
    memory::require(17 * slots as u64, "comparing these keys")?;
    Ok(leaves.collect())
}

/// Makes room for `more` items, unless the machine has none.
fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<(), String> {
    if list.capacity() - list.len() >= more {
        return Ok(());
    }
    let more = more.max(list.len() / 4);
    memory::require((more * size_of::<T>()) as u64, "the list of keys")
        .map_err(|error| format!("does not fit: {error}"))?;
    list.try_reserve_exact(more).map_err(|_| "does not fit in memory".to_owned())
}

impl Validators {
    /// No keys.
    pub fn new(curve: KeyCurve) -> Self {
        Self {
            curve,
            listed: Vec::new(),
            active: Vec::new(),
            indices: Vec::new(),
            before_responses: 0,
            may_be_partial: false,
        }
    }

    /// The number of keys.
    pub fn count(&self) -> usize {
        (self.listed.len() + self.active.len()) / self.curve.point_bytes()
    }

    /// The keys that repeat an earlier one, or its negation.
    pub fn duplicates(&self) -> usize {
        const PLACE_BITS: u32 = MAX_KEYS.ilog2();
        let size = self.curve.point_bytes();
        let leaf = |mark: u64| {
            let start = mark as usize % MAX_KEYS * size;
            match start.checked_sub(self.listed.len()) {
                Some(start) => &self.active[start..][..size],
                None => &self.listed[start..][..size],
            }
        };
        // A hash over each place takes a sixth of the keys' own memory, and a set of them most of it.
        let hasher = foldhash::quality::RandomState::default();
        let mark = |place| hasher.hash_one(leaf(place)) << PLACE_BITS | place;
        let mut marks = Vec::from_iter((0..self.count() as u64).map(mark));
        marks.sort_unstable();
        let alike = marks.chunk_by(|a, b| a >> PLACE_BITS == b >> PLACE_BITS);
        let repeats = |run: &[u64]| {
            run.len() - foldhash::HashSet::from_iter(run.iter().map(|&mark| leaf(mark))).len()
        };
        alike.filter(|run| run.len() > 1).map(repeats).sum()
    }

    /// Appends the leaves in the ring's order. All responses are pages of one, whose validators go by index.
    pub(crate) fn append_leaves(&self, file: &mut Vec<u8>) -> Result<()> {
        let missing = (0..).zip(&self.indices).find(|&(expected, &(index, _))| index != expected);
        if let Some((index, _)) = missing.filter(|_| !self.may_be_partial) {
            return Err(Error::input(format!(
                "the Beacon API response is partial: it lacks validator {index}"
            ))
            .with_help("ask for all validators, with no `id` or `status`, and give every page"));
        }
        let size = self.curve.point_bytes();
        let (before, after) = self.listed.split_at(self.before_responses);
        file.extend_from_slice(before);
        for place in self.indices.iter().filter_map(|&(_, place)| place) {
            file.extend_from_slice(&self.active[place as usize * size..][..size]);
        }
        file.extend_from_slice(after);
        Ok(())
    }

    /// Adds a compressed key.
    pub fn push(&mut self, key: &[u8]) -> Result<()> {
        self.push_leaf(&mut key.to_vec(), false)
            .map_err(|fault| Error::input(format!("key {} {fault}", self.count())))
    }

    /// Adds the keys of a file, or none if it has a fault.
    pub fn read(&mut self, file: &mut dyn Read) -> Result<()> {
        let mut start = Vec::new();
        file.take(BUFFER_BYTES as u64).read_to_end(&mut start).map_err(unreadable)?;
        // An empty list could be either.
        let is_list = Text::decode_start(&start).trim_start().starts_with('[');
        if let Some(found) =
            Format::of(&start).filter(|&found| !(found == Format::Public && is_list))
        {
            return Err(found.refusal("a list of validators"));
        }
        let text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(start.chain(file));
        let stream = BufReader::with_capacity(BUFFER_BYTES, text);
        let (listed, active) = (self.listed.len(), self.active.len());
        let result = match Text::decode_start(&start).trim_start().as_bytes() {
            [b'{' | b'[', ..] => self.read_json(stream),
            _ => self.read_lines(stream),
        };
        result.inspect_err(|_| {
            self.listed.truncate(listed);
            self.active.truncate(active);
        })
    }

    fn push_leaf(&mut self, key: &mut [u8], has_index: bool) -> Result<(), String> {
        if self.count() == MAX_KEYS {
            return Err(format!("is over the limit of {MAX_KEYS} keys"));
        }
        self.curve.make_leaf(key)?;
        let leaves = if has_index { &mut self.active } else { &mut self.listed };
        reserve(leaves, key.len())?;
        leaves.extend_from_slice(key);
        Ok(())
    }

    fn push_hex(&mut self, text: &str, has_index: bool) -> Result<(), String> {
        self.push_leaf(&mut hex::bytes(text).map_err(|fault| fault.to_string())?, has_index)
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
            let end = buffer.get(length).copied();
            let is_last = buffer.is_empty();
            line.extend_from_slice(&buffer[..length]);
            stream.consume(length + usize::from(end.is_some()));
            if line.len() > MAX_LINE_BYTES {
                return Err(Error::input("the line is too long to be a key").at_line(number));
            }
            if end.is_none() && !is_last {
                continue;
            }
            let text = String::from_utf8_lossy(&line);
            // Files that were joined keep their byte order marks.
            let text = text.trim_matches(['\u{feff}', '\x1a']);
            if !text.trim().is_empty() {
                self.push_hex(text, false).map_err(|fault| {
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
        let allowance = Cell::new(MAX_ENTRY_BYTES);
        let stream = BufReader::new(Metered { stream, allowance: &allowance });
        let mut json = serde_json::Deserializer::from_reader(stream);
        let mut list =
            List { validators: self, indices: Vec::new(), is_nested: false, allowance: &allowance };
        list.deserialize(&mut json).and_then(|()| json.end()).map_err(|error| {
            let message = error.to_string();
            let cause = if error.is_eof() {
                "the file is cut off"
            } else {
                message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause)
            };
            Error::input(cause).at(error.line().max(1), error.column().max(1))
        })?;

        let mut indices = list.indices;
        if indices.is_empty() {
            return Ok(());
        }
        reserve(&mut indices, self.indices.len())
            .map_err(|fault| Error::resources(format!("the response {fault}")))?;
        indices.extend_from_slice(&self.indices);
        indices.sort_unstable();
        if let Some(pair) = indices.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::input(format!("validator {} is listed twice", pair[0].0)));
        }
        if self.indices.is_empty() {
            self.before_responses = self.listed.len();
        }
        self.indices = indices;
        Ok(())
    }
}

/// Ends a stream that goes on for long with no entry, since the parser keeps each string whole.
struct Metered<'a, R> {
    stream: R,
    allowance: &'a Cell<usize>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let left = self.allowance.get().checked_sub(count);
        self.allowance.set(
            left.ok_or_else(|| std::io::Error::other("an entry is too long to be a validator"))?,
        );
        Ok(count)
    }
}

/// An array of entries, or a response that has one as its `data`.
struct List<'a> {
    validators: &'a mut Validators,
    indices: Vec<(u64, Option<u32>)>,
    is_nested: bool,
    allowance: &'a Cell<usize>,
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
                .push_hex(&key, false)
                .map_err(|fault| format!("the key at index {place} {fault}"));
        };
        let index = entry
            .index
            .and_then(|index| index.as_u64().or_else(|| index.as_str()?.trim().parse().ok()));
        let index =
            index.ok_or_else(|| format!("entry {place} needs a whole number as its \"index\""))?;
        let start = match entry.status.as_deref().unwrap_or_default() {
            "active_ongoing" | "active_exiting" | "active_slashed" => {
                Some((self.validators.active.len() / self.validators.curve.point_bytes()) as u32)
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
                .push_hex(&pubkey, true)
                .map_err(|fault| format!("the key at index {index} {fault}"))?;
        }
        if self.indices.len() + self.validators.indices.len() == MAX_INDICES {
            return Err(format!("there are over {MAX_INDICES} validators"));
        }
        reserve(&mut self.indices, 1).map_err(|fault| format!("validator {index} {fault}"))?;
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
            self.allowance.set(MAX_ENTRY_BYTES);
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
                "execution_optimistic"
                    if fields.next_value::<serde_json::Value>()?.to_string().contains("true") =>
                {
                    return Err(de::Error::custom(
                        "the response is optimistic: the node has not verified this state; ask again once it is in sync",
                    ));
                }
                "execution_optimistic" => (),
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

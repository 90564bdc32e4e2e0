//! What a key has signed, so that it never signs two lists for one slot.
//!
//! A file is the header and an entry for each slot: 16 bytes that stand for the chain and the slot, 16
//! that stand for those and the list, and the first 4 bytes of the BLAKE3 hash of the 32. The first two
//! are keyed with the secret key, so without it they show neither, and several keys can share a file.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tacit_core::header::Kind;
use tacit_core::secrecy::disclose;
use tacit_core::{Error, Result, describe_io, file};
use zeroize::Zeroizing;

use crate::keys::Multiplier;
use crate::membership::Slot;

const ENTRY_BYTES: usize = 36;
/// Over thirty years of signing in every slot.
const MAX_FILE_BYTES: u64 = 4 << 30;

type Tag = [u8; 16];

/// Where the entries are kept.
pub enum History {
    Memory(HashMap<Tag, Tag>),
    File(PathBuf),
}

/// That a key signs a list for a slot. Another RANDAO mix or ring does not make it another slot.
pub struct Entry {
    slot_number: u64,
    slot: Tag,
    list: Tag,
}

impl Entry {
    pub fn new(secret: &Multiplier, slot: &Slot, list_hash: &[u8; 32]) -> Self {
        let key = Zeroizing::new(blake3::derive_key(
            "tacit ring history 1",
            bytemuck::bytes_of(&secret.0),
        ));
        let tag = |list: &[u8]| {
            let input = [&slot.genesis[..], &slot.number.to_le_bytes(), list].concat();
            let mut tag: Tag = blake3::keyed_hash(&key, &input).as_bytes().as_chunks().0[0];
            disclose(&mut tag);
            tag
        };
        Self { slot_number: slot.number, slot: tag(&[]), list: tag(list_hash) }
    }

    /// Fails if the slot's first list is another.
    fn agrees_with(&self, first_list: &[u8]) -> Result<()> {
        if first_list == self.list {
            return Ok(());
        }
        let cause = format!("the key has signed another list for slot {}", self.slot_number);
        Err(Error::input(cause)
            .with_help("a second list is an equivocation, and nodes then ignore both"))
    }
}

impl History {
    /// Records `entry` before its signature exists. A second list for a slot is an error unless
    /// `may_equivocate`, and is never recorded.
    pub fn record(&mut self, entry: &Entry, may_equivocate: bool) -> Result<()> {
        let check =
            |first_list: &[u8]| if may_equivocate { Ok(()) } else { entry.agrees_with(first_list) };
        match self {
            Self::Memory(lists) => check(lists.entry(entry.slot).or_insert(entry.list)),
            Self::File(path) => record_in_file(path, entry)
                .and_then(|first_list| check(&first_list))
                .map_err(|error| error.in_file(path.display())),
        }
    }
}

/// The first list of the entry's slot, which is the entry's own if the file had none.
fn record_in_file(path: &Path, entry: &Entry) -> Result<Tag> {
    let failed = |cause: io::Error| {
        Error::input(format!("cannot write the signing history: {}", describe_io(&cause)))
    };
    let mut history = open_locked(path).map_err(failed)?;
    let mut bytes = Vec::new();
    (&history).take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(file::unreadable)?;
    let mut addition =
        if bytes.is_empty() { Kind::SigningHistory.header().to_vec() } else { Vec::new() };
    if let Some(first_list) = find(&[&addition[..], &bytes].concat(), &entry.slot)? {
        return Ok(first_list);
    }

    let tags = [entry.slot, entry.list].concat();
    addition.extend(tags.iter().chain(&checksum(&tags)));
    if let Err(cause) = history.write_all(&addition).and_then(|()| history.sync_all()) {
        // Nothing is signed, so no part of the entry may stay.
        let _ = if bytes.is_empty() {
            std::fs::remove_file(path)
        } else {
            history.set_len(bytes.len() as u64)
        };
        return Err(failed(cause));
    }
    // Not every system can sync a folder.
    let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
    Ok(entry.list)
}

/// Two signers take turns, so only one of them finds the slot free.
fn open_locked(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).append(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    loop {
        let history = options.open(path)?;
        if !history.metadata()?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        history.lock()?;
        // The signer before may have removed a file that it could not fill.
        #[cfg(unix)]
        let is_removed = std::os::unix::fs::MetadataExt::nlink(&history.metadata()?) == 0;
        #[cfg(not(unix))]
        let is_removed = false;
        if !is_removed {
            return Ok(history);
        }
    }
}

fn find(bytes: &[u8], slot: &Tag) -> Result<Option<Tag>> {
    let mut reader = file::open(bytes, Kind::SigningHistory)?;
    while reader.remaining() > 0 {
        let damaged = reader.error("the signing history is damaged");
        let entry = reader.value::<[u8; ENTRY_BYTES]>("an entry").ok();
        let Some(entry) = entry.filter(|entry| entry[32..] == checksum(&entry[..32])) else {
            return Err(
                damaged.with_help("move it away, and sign again only from the next slot on")
            );
        };
        let tags = entry.as_chunks().0;
        if tags[0] == *slot {
            return Ok(Some(tags[1]));
        }
    }
    Ok(None)
}

fn checksum(tags: &[u8]) -> [u8; 4] {
    blake3::hash(tags).as_bytes().as_chunks().0[0]
}

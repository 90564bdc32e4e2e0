//! The places of an election's files, and what can be wrong with one.

use std::fmt;

use tacit_core::bytes::{Reader, Writer};
use tacit_core::header::Kind;
use tacit_core::{Error, Result, file};

/// A file's place, which displays as its name. Trustees and mixes count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is its file's name")]
pub enum Slot {
    Manifest,
    Join(usize),
    Deal(usize),
    Confirm(usize),
    Complaint(usize),
    Box,
    Mix(usize),
    Part(usize),
}

/// Gives the file in a slot, if there is one. A file of more than so many bytes is an error.
pub type Board<'a> = &'a dyn Fn(Slot, u64) -> Result<Option<Vec<u8>>>;

/// A false file, which counts as absent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// Its name.
    pub file: String,
    /// What is wrong.
    pub cause: String,
    /// The trustee whose place it is in, or whose signature it has.
    pub trustee: Option<String>,
    /// Whether that signature holds. Otherwise anyone may have written it.
    pub is_signed: bool,
}

/// Why a check refused a file, and who signed it.
pub struct Flaw {
    pub error: Error,
    pub signer: Option<usize>,
}

pub type Checked<T> = std::result::Result<T, Flaw>;

impl Slot {
    /// The trustee who should fill it.
    pub fn owner(self) -> Option<usize> {
        match self {
            Self::Join(trustee)
            | Self::Deal(trustee)
            | Self::Confirm(trustee)
            | Self::Complaint(trustee)
            | Self::Part(trustee) => Some(trustee),
            Self::Manifest | Self::Box | Self::Mix(_) => None,
        }
    }
}

impl Flaw {
    pub fn signed(signer: usize, cause: impl fmt::Display) -> Self {
        Self { error: Error::input(cause), signer: Some(signer) }
    }
}

impl From<Error> for Flaw {
    fn from(error: Error) -> Self {
        Self { error, signer: None }
    }
}

/// The start of a trustee's file.
pub fn start(kind: Kind, trustee: usize) -> Vec<u8> {
    let mut file = kind.header().to_vec();
    file.put_count(trustee);
    file
}

/// A reader of what follows that start.
pub fn open(file: &[u8], kind: Kind, trustee: usize) -> Result<Reader<'_>> {
    let mut reader = file::open(file, kind)?;
    match reader.count("the trustee")? {
        found if found == trustee => Ok(reader),
        found => Err(Error::input(format!("it names trustee {found}"))),
    }
}

/// The proof that ends `file`, after all that comes before it.
pub fn proof<'a, P: bytemuck::Pod>(
    file: &'a [u8],
    mut reader: Reader<'_>,
) -> Result<(&'a [u8], P)> {
    let (before, proof) = (&file[..reader.offset()], reader.value("the proof")?);
    reader.finish("the proof").and(Ok((before, proof)))
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Manifest => write!(f, "manifest"),
            Self::Join(number) => write!(f, "join.{number}"),
            Self::Deal(number) => write!(f, "deal.{number}"),
            Self::Confirm(number) => write!(f, "confirm.{number}"),
            Self::Complaint(number) => write!(f, "complaint.{number}"),
            Self::Box => write!(f, "box"),
            Self::Mix(number) => write!(f, "mix.{number}"),
            Self::Part(number) => write!(f, "part.{number}"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, cause, .. } = self;
        match (&self.trustee, self.is_signed) {
            (Some(trustee), true) => write!(f, "{file} is false, and {trustee} signed it: {cause}"),
            (Some(trustee), false) => write!(
                f,
                "{file}, in {trustee}'s place, is false, and anyone may have written it: {cause}"
            ),
            (None, _) => write!(f, "{file} is false, and anyone may have written it: {cause}"),
        }
    }
}

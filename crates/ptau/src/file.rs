//! snarkjs's `.ptau`. One of power p has 2^(p+1) − 1 powers in G1, and 2^p of each other kind.

use std::fs::File;
use std::io::{Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use ark_bn254::{Fq, G2Affine};
use ark_ec::AffineRepr;
use ark_ff::{BigInteger, PrimeField};
use bytemuck::Pod;
use tacit_algebra::points;
use tacit_circuit::r1cs::circom::Container;
use tacit_core::file::{Bytes, unreadable};
use tacit_core::{Error, Result, memory};
use tacit_kernels::Kernels;

use crate::checks::{corrupt, read_tau};
use crate::first_challenge::MAX_POWER;
use crate::history::{self, History, Record};

/// The numbers of the sections. A prepared file has the Lagrange bases of the first four, ten numbers on.
pub const TAU: u32 = 2;
pub const TAU_IN_G2: u32 = 3;
pub const ALPHA: u32 = 4;
pub const BETA: u32 = 5;
pub const BETA_IN_G2: u32 = 6;
pub const RECORDS: u32 = 7;
pub const PREPARED: u32 = 10;

/// A ceremony's file, with a sound header.
pub struct Ptau {
    /// It can have hundreds of gigabytes, of which a key needs only the first powers.
    file: Mutex<Box<dyn Source>>,
    /// The file's name, for faults that are found later.
    name: Option<String>,
    pub(crate) head: Head,
    history: OnceLock<History>,
}

pub(crate) struct Head {
    pub power: usize,
    /// The file's own power is less if it was truncated.
    ceremony_power: usize,
    pub tau: G2Affine,
    /// Where the points of each section lie that has some.
    sections: Vec<(u32, Range<usize>)>,
    records: Vec<Record>,
    length: usize,
}

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

impl Ptau {
    /// Reads the header, τ in G2 and the records. The powers are read and checked when they are used.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let file = File::open(path).map_err(unreadable)?;
            Ok(Self::new(Head::read(&Bytes::map(&file)?)?, file, Some(path.display().to_string())))
        };
        open().map_err(|error: Error| error.in_file(path.display()))
    }

    /// As [`Self::open`], for a file's bytes.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Ok(Self::new(Head::read(&bytes)?, Cursor::new(bytes), None))
    }

    /// The contributions, if they lead from the generators to this file's τ.
    pub fn history(&self, kernels: Kernels) -> Result<&History> {
        if let Some(history) = self.history.get() {
            return Ok(history);
        }
        let Head { records, ceremony_power, tau, .. } = &self.head;
        let history = self.named(history::check(kernels, records, *ceremony_power, *tau))?;
        Ok(self.history.get_or_init(|| history))
    }

    /// Refuses a file of less than this power.
    pub fn require_power(&self, needed: u32) -> Result<()> {
        if needed as usize <= self.head.power {
            return Ok(());
        }
        let cause = format!(
            "the ceremony has power {}, and this circuit needs power {needed}",
            self.head.power
        );
        self.named(Err(
            Error::input(cause).with_help(format!("use a .ptau of power {needed} or more"))
        ))
    }

    /// Blames this file for a failure.
    pub fn named<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.name.iter().fold(error, Error::in_file))
    }

    pub(crate) fn has(&self, section: u32) -> bool {
        self.head.sections.iter().any(|(id, _)| *id == section)
    }

    /// The points of a section at these `places`, unchecked. Past its end they are whatever follows it.
    pub(crate) fn points<T: Pod>(&self, section: u32, places: Range<usize>) -> Result<Vec<T>> {
        let found = self.head.sections.iter().find(|(id, _)| *id == section);
        let (_, range) =
            found.ok_or_else(|| Error::input(format!("section {section} is missing")))?;
        memory::require((places.len() * size_of::<T>()) as u64, "reading the powers")?;
        let mut points = vec![T::zeroed(); places.len()];
        let start = range.start + places.start * size_of::<T>();
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut points);
        let length = bytes.len().min(self.head.length - start);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read = file
            .seek(SeekFrom::Start(start as u64))
            .and_then(|_| file.read_exact(&mut bytes[..length]));
        read.and(Ok(points)).map_err(|cause| match cause.kind() {
            ErrorKind::UnexpectedEof => Error::input("the file was truncated while in use"),
            _ => unreadable(cause),
        })
    }

    fn new(head: Head, file: impl Source + 'static, name: Option<String>) -> Self {
        Self { file: Mutex::new(Box::new(file)), name, head, history: OnceLock::new() }
    }
}

impl Head {
    fn read(file: &[u8]) -> Result<Self> {
        let container = Container::read(file, "ptau", 1)?;
        let mut header = container.section(1, "the header")?;
        if header.list::<u8>("the modulus")? != Fq::MODULUS.to_bytes_le() {
            return Err(Error::input("the ceremony is for another curve than BN254")
                .with_help("use one for bn128"));
        }
        let start = header.clone();
        let [power, ceremony_power] =
            header.value::<[u32; 2]>("the power")?.map(|power| power as usize);
        let misfit = || {
            start.error(format!("the file is corrupt: its sections are not those of power {power}"))
        };
        if !(1..=MAX_POWER).contains(&ceremony_power) || !(1..=ceremony_power).contains(&power) {
            return Err(misfit());
        }

        let mut sections = Vec::new();
        for (id, bytes) in
            section_bytes(power).into_iter().filter(|&(id, _)| id <= TAU_IN_G2 || container.has(id))
        {
            let section = container.section(id, "some powers")?;
            if section.remaining() as u64 != bytes {
                return Err(misfit());
            }
            sections.push((id, section.offset()..section.offset() + section.remaining()));
        }
        let mut g2 = container.section(TAU_IN_G2, "the powers in G2")?;
        if points::read(&mut g2, "the first power in G2")? != G2Affine::generator() {
            return Err(corrupt("its first power in G2 is not the generator"));
        }
        let tau = read_tau(&mut g2)?;
        let records = history::read(container.section(RECORDS, "the contributions")?)?;
        Ok(Self { power, ceremony_power, tau, sections, records, length: file.len() })
    }
}

/// A section of bases has one of each size from 1 up, end to end.
fn section_bytes(power: usize) -> [(u32, u64); 9] {
    let count = 1u64 << power;
    [
        (TAU, 64 * (2 * count - 1)),
        (TAU_IN_G2, 128 * count),
        (ALPHA, 64 * count),
        (BETA, 64 * count),
        (BETA_IN_G2, 128),
        (PREPARED + TAU, 64 * (4 * count - 1)),
        (PREPARED + TAU_IN_G2, 128 * (2 * count - 1)),
        (PREPARED + ALPHA, 64 * (2 * count - 1)),
        (PREPARED + BETA, 64 * (2 * count - 1)),
    ]
}

//! snarkjs's `.ptau`: the outcome of a powers-of-tau ceremony. One of power p has 2^(p+1) − 1 powers in G1.

use std::fs::File;
use std::io::{Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use ark_bn254::{Fq, G2Affine};
use ark_ec::AffineRepr;
use ark_ff::{BigInteger, PrimeField};
use tacit_algebra::points;
use tacit_circuit::r1cs::circom::Container;
use tacit_core::bytes::Reader;
use tacit_core::file::{Bytes, unreadable};
use tacit_core::{Error, Result, memory};
use tacit_kernels::Kernels;

use crate::{Point, powers};

const MAX_POWER: usize = 30;
/// So many are checked even for a smaller circuit, which takes a few hundredths of a second.
const FEWEST_CHECKED: usize = 1 << 14;

/// A ceremony's file, with a sound header.
pub struct Ptau {
    /// It can have hundreds of gigabytes, of which a key needs only the first powers.
    file: Mutex<Box<dyn Source>>,
    /// The file's name, for faults that are found later.
    name: Option<String>,
    power: usize,
    first_power: usize,
    tau: G2Affine,
}

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

impl Ptau {
    /// Reads the header and τ in G2. The powers are read and checked when they are used.
    pub fn open(path: &Path) -> Result<Self> {
        let name = Some(path.display().to_string());
        let file = named(&name, File::open(path).map_err(unreadable))?;
        let head = Bytes::map(&file).and_then(|bytes| Self::read_head(&bytes));
        let (power, first_power, tau) = named(&name, head)?;
        Ok(Self { file: Mutex::new(Box::new(file)), name, power, first_power, tau })
    }

    /// As [`Self::open`], for a file's bytes.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let (power, first_power, tau) = Self::read_head(&bytes)?;
        Ok(Self {
            file: Mutex::new(Box::new(Cursor::new(bytes))),
            name: None,
            power,
            first_power,
            tau,
        })
    }

    fn read_head(file: &[u8]) -> Result<(usize, usize, G2Affine)> {
        let container = Container::read(file, "ptau", 1)?;
        let mut header = container.section(1, "the header")?;
        if header.list::<u8>("the modulus")? != Fq::MODULUS.to_bytes_le() {
            return Err(Error::input("the ceremony is for another curve than BN254")
                .with_help("use one for bn128"));
        }
        let start = header.clone();
        let power = header.count("the power")?;
        let g1 = container.section(2, "the powers in G1")?;
        let mut g2 = container.section(3, "the powers in G2")?;
        let has_length = |section: &Reader<'_>, bytes: u64| section.remaining() as u64 == bytes;
        if !(1..=MAX_POWER).contains(&power)
            || !has_length(&g1, (128 << power) - 64)
            || !has_length(&g2, 128 << power)
        {
            return Err(start.error(format!(
                "the file is corrupt: its sections are not those of power {power}"
            )));
        }
        if points::read(&mut g2, "the first power in G2")? != G2Affine::generator() {
            return Err(Error::input(
                "the file is corrupt: its first power in G2 is not the generator",
            ));
        }
        Ok((power, g1.offset(), powers::read_tau(&mut g2)?))
    }

    /// The first `count` powers in G1, and τ in G2.
    pub(crate) fn powers(&self, kernels: Kernels, count: usize) -> Result<(Vec<Point>, G2Affine)> {
        let available = (2 << self.power) - 1;
        let needed = count.ilog2();
        if count > available {
            let cause = format!(
                "the ceremony has power {}, and this circuit needs power {needed}",
                self.power
            );
            return named(
                &self.name,
                Err(Error::input(cause).with_help(format!("use a .ptau of power {needed} or more"))),
            );
        }
        let checked = count.max(FEWEST_CHECKED).min(available);
        memory::require((checked * size_of::<Point>()) as u64, "reading the powers")?;
        let mut powers = vec![Point::default(); checked];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read = file
            .seek(SeekFrom::Start(self.first_power as u64))
            .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut powers)));
        drop(file);
        named(
            &self.name,
            read.map_err(|cause| match cause.kind() {
                ErrorKind::UnexpectedEof => Error::input("the file was truncated while in use"),
                _ => unreadable(cause),
            }),
        )?;
        named(&self.name, powers::check_powers(kernels, &powers, self.tau))?;
        powers.truncate(count);
        Ok((powers, self.tau))
    }
}

fn named<T>(name: &Option<String>, result: Result<T>) -> Result<T> {
    result.map_err(|error| name.iter().fold(error, Error::in_file))
}

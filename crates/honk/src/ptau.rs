//! snarkjs's `.ptau`: the outcome of a powers-of-tau ceremony. One of power p has 2^(p+1) − 1 powers in G1.

use ark_bn254::{Fq, G2Affine};
use ark_ec::AffineRepr;
use ark_ff::{BigInteger, PrimeField};
use tacit_algebra::points;
use tacit_circuit::r1cs::circom::Container;
use tacit_core::bytes::Reader;
use tacit_core::file::Bytes;
use tacit_core::{Error, Result};
use tacit_kernels::Kernels;

use crate::{Point, kzg};

const MAX_POWER: usize = 30;
/// So many are checked even for a smaller circuit, which takes a few hundredths of a second.
const FEWEST_CHECKED: usize = 1 << 14;

/// A ceremony's file, with a sound header.
pub struct Ptau {
    file: Bytes,
    /// The file's name, for faults that are found later.
    name: Option<String>,
    power: usize,
    first_power: usize,
    tau: G2Affine,
}

impl Ptau {
    /// Reads the header and τ in G2. The powers are checked when they are used.
    pub fn read(file: Bytes, name: Option<String>) -> Result<Self> {
        let (power, first_power, tau) = named(&name, Self::read_head(&file))?;
        Ok(Self { file, name, power, first_power, tau })
    }

    fn read_head(file: &[u8]) -> Result<(usize, usize, G2Affine)> {
        let container = Container::read(file, "ptau", 1)?;
        let mut header = container.section(1, "the header")?;
        if header.list::<u8>("the modulus")? != Fq::MODULUS.to_bytes_le() {
            return Err(Error::input("the ceremony is for another curve than BN254")
                .with_help("use one for bn128"));
        }
        let (start, power) = (header.clone(), header.count("the power")?);
        let (g1, mut g2) =
            (container.section(2, "the powers in G1")?, container.section(3, "the powers in G2")?);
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
        Ok((power, g1.offset(), kzg::read_tau(&mut g2)?))
    }

    /// The first `count` powers in G1, and τ in G2.
    pub(crate) fn powers(&self, kernels: Kernels, count: usize) -> Result<(Vec<Point>, G2Affine)> {
        let (available, needed) = ((2 << self.power) - 1, count.ilog2());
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
        let powers: &[Point] =
            bytemuck::cast_slice(&self.file[self.first_power..][..checked * size_of::<Point>()]);
        named(&self.name, kzg::check_powers(kernels, powers, self.tau))?;
        Ok((powers[..count].to_vec(), self.tau))
    }
}

fn named<T>(name: &Option<String>, result: Result<T>) -> Result<T> {
    result.map_err(|error| name.iter().fold(error, Error::in_file))
}

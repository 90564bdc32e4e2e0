//! What a contribution's record has in both phases.

use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_ec::short_weierstrass::Affine;
use ark_ec::{AffineRepr, CurveGroup};
use tacit_algebra::points;
use tacit_core::bytes::{Reader, Writer};
use tacit_core::{Error, Result};
use tacit_kernels::{Curve, Kernels};

use crate::checks::has_one_ratio;
use crate::generator::to_g2;
use crate::hashing::{Hash, Hasher};

/// Each takes a few milliseconds to check.
const MAX_RECORDS: usize = 1 << 14;
const MAX_NAME_CHARACTERS: usize = 64;
const EXPONENTS: std::ops::RangeInclusive<u8> = 10..=63;

/// The numbers of a record's parameters.
const NAME: u8 = 1;
const EXPONENT: u8 = 2;
const VALUE: u8 = 3;

/// What a record says of its maker. No hash covers it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// It may be empty.
    pub name: String,
    /// Where the secret came from, if it is no secret.
    pub beacon: Option<Beacon>,
}

/// A public random value, to be hashed 2^`exponent` times.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the summary names them")]
pub struct Beacon {
    pub value: Vec<u8>,
    pub exponent: u8,
}

/// Shows that its maker knew x: the points s and x·s, and x times the point R of a hash that covers those.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the summary names them")]
pub struct Knowledge {
    pub s: [G1Affine; 2],
    pub x_r: G2Affine,
}

impl Knowledge {
    /// The proof for `x`, where `earlier` has all that comes before s in the hash.
    pub fn new(x: &Fr, s: G1Affine, earlier: Hasher) -> Self {
        let mut proof = Self { s: [s, (s * x).into_affine()], x_r: G2Affine::zero() };
        proof.x_r = (to_g2(&proof.hash(earlier)) * x).into_affine();
        proof
    }

    /// The hash of R.
    pub fn hash(&self, earlier: Hasher) -> Hash {
        earlier.point(&self.s[0]).point(&self.s[1]).finish()
    }

    /// Whether the proof holds under `hash`, and its x is not 1 and takes the first point of `step` to the second.
    pub fn explains(&self, kernels: Kernels, hash: &Hash, step: [G1Affine; 2]) -> bool {
        let r = [to_g2(hash), self.x_r];
        step[0] != step[1] && has_one_ratio(kernels, self.s, r) && has_one_ratio(kernels, step, r)
    }
}

/// Reads how many records follow.
pub fn read_count(reader: &mut Reader<'_>) -> Result<usize> {
    match reader.count("the contributions")? {
        count @ ..=MAX_RECORDS => Ok(count),
        count => {
            Err(reader
                .error(format!("there are {count} contributions; the limit is {MAX_RECORDS}")))
        }
    }
}

/// Reads a record's point. At infinity it would fit any ratio.
pub fn read_point<C: Curve>(reader: &mut Reader<'_>) -> Result<Affine<C>> {
    let (start, name) = (reader.clone(), "a contribution's point");
    let point = points::read(reader, name)?;
    if point.is_zero() { Err(start.error(format!("{name} is at infinity"))) } else { Ok(point) }
}

impl Label {
    /// Refuses what a record cannot hold.
    pub fn check(&self) -> Result<()> {
        if self.name.encode_utf16().count() > MAX_NAME_CHARACTERS
            || self.name.contains(char::is_control)
        {
            return Err(Error::input(format!(
                "a name is one line of at most {MAX_NAME_CHARACTERS} characters"
            )));
        }
        self.beacon.as_ref().map_or(Ok(()), Beacon::check)
    }

    /// Reads a record's type and parameters.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let what = "a contribution's parameters";
        let (is_beacon, length) = (reader.count(what)? == 1, reader.count(what)?);
        let (mut parameters, mut last) = (reader.part(length, what)?, 0);
        let (mut name, mut beacon) = (String::new(), Beacon { value: Vec::new(), exponent: 0 });
        while parameters.remaining() > 0 {
            let [number, byte] = parameters.value::<[u8; 2]>(what)?;
            match number {
                _ if number <= last => {
                    return Err(parameters.error(format!("{what} are out of order")));
                }
                NAME => {
                    name =
                        String::from_utf8_lossy(parameters.items(byte.into(), what)?).into_owned()
                }
                EXPONENT => beacon.exponent = byte,
                VALUE => beacon.value = parameters.items(byte.into(), what)?.to_vec(),
                _ => {
                    return Err(
                        parameters.error(format!("a contribution's parameter {number} is unknown"))
                    );
                }
            }
            last = number;
        }
        // A longer one could pose as another's hash.
        if name.chars().count() > MAX_NAME_CHARACTERS {
            return Err(parameters.error(format!(
                "a contribution's name has more than {MAX_NAME_CHARACTERS} characters"
            )));
        }
        let beacon = is_beacon.then_some(beacon);
        beacon.as_ref().map_or(Ok(()), Beacon::check).map_err(|fault| parameters.error(fault))?;
        Ok(Self { name, beacon })
    }

    /// Appends a label that has passed [`Self::check`].
    pub fn write(&self, file: &mut Vec<u8>) {
        let mut parameters = Vec::new();
        if !self.name.is_empty() {
            parameters.extend([NAME, self.name.len() as u8].into_iter().chain(self.name.bytes()));
        }
        if let Some(Beacon { value, exponent }) = &self.beacon {
            parameters.extend([EXPONENT, *exponent, VALUE, value.len() as u8].iter().chain(value));
        }
        file.put_count(self.beacon.is_some().into());
        file.put_list(&parameters);
    }
}

impl Beacon {
    fn check(&self) -> Result<()> {
        if !(1..=255).contains(&self.value.len()) {
            return Err(Error::input(format!(
                "a beacon's value has 1 to 255 bytes, not {}",
                self.value.len()
            )));
        }
        if !EXPONENTS.contains(&self.exponent) {
            return Err(Error::input(format!(
                "a beacon's exponent is from 10 to 63, not {}",
                self.exponent
            )));
        }
        Ok(())
    }
}

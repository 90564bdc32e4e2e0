//! The parameters, and how files hold them and their polynomials.

use std::fmt;

use tacit_core::bytes::{Reader, Writer};
use tacit_core::random::Hedged;
use tacit_core::{Error, Result};

use crate::matrix::{Matrix, Ring};
use crate::modulus::fill_uniform;
use crate::standard;

/// A ring, and the bound B of noise that is uniform from −B to B − 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    pub(super) ring: Ring,
    pub(super) bound: u32,
}

impl Parameters {
    /// The parameters, if they can encrypt and decrypt.
    pub fn new(degree: usize, modulus: u64, bound: u32) -> Result<Self> {
        if !degree.is_power_of_two() || !(8..=4096).contains(&degree) {
            return Err(Error::input(format!(
                "the degree must be a power of two from 8 to 4096, not {degree}"
            )));
        }
        if modulus.is_multiple_of(2) || modulus < 3 {
            return Err(Error::input(format!(
                "the modulus must be odd and at least 3, not {modulus}"
            ))
            .with_help("under an even modulus, a ciphertext shows its message"));
        }
        if bound == 0 {
            return Err(Error::input("the bound must be at least 1"));
        }
        let parameters = Self { ring: Ring::new(degree, modulus.into())?, bound };
        if parameters.failure_rate() > 0.5 {
            return Err(Error::input(format!(
                "the modulus is too small: with {parameters}, most messages would not decrypt"
            ))
            .with_help(format!("use a modulus above {:.0}", 16.0 * parameters.deviation())));
        }
        Ok(parameters)
    }

    /// Fails unless they hide messages, and every proven ciphertext decrypts.
    pub fn check_security(&self) -> Result<()> {
        let degree = self.ring.degree as u128;
        let bound = u128::from(self.bound);
        let most_noise = 8 * degree * bound * bound + 4 * bound + 2;
        if !self.is_within_standard() {
            let cause = format!(
                "{self} are outside the homomorphic encryption standard's table, so messages may not stay hidden"
            );
            Err(Error::input(cause).with_help(
                "use a degree of at least 1024, a bound of at least 2, and a smaller modulus or a larger degree",
            ))
        } else if self.ring.modulus() <= most_noise {
            let cause = format!(
                "with {self}, a proven ciphertext can decrypt wrongly, and that reveals the key"
            );
            Err(Error::input(cause).with_help(format!("use a modulus above {most_noise}")))
        } else {
            Ok(())
        }
    }

    fn is_within_standard(&self) -> bool {
        let twelve_variances = 4 * u128::from(self.bound).pow(2) - 1;
        standard::allows(self.ring.degree, &self.ring.modulus().into(), twelve_variances)
    }

    /// The ring.
    pub fn ring(&self) -> Ring {
        self.ring
    }

    /// B.
    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// The bytes of the longest message.
    pub fn capacity(&self) -> usize {
        self.ring.degree / 8
    }

    /// The chance that an honest ciphertext decrypts wrongly, from the tail of a Gaussian.
    pub fn failure_rate(&self) -> f64 {
        let deviations = self.ring.modulus() as f64 / 2.0 / self.deviation();
        let tails = (2.0 / std::f64::consts::PI).sqrt() * (-deviations * deviations / 2.0).exp()
            / deviations;
        (self.ring.degree as f64 * tails).min(1.0)
    }

    /// That of a coefficient of 2(e·r − e1·s).
    fn deviation(&self) -> f64 {
        let mean_square = (2.0 * f64::from(self.bound).powi(2) + 1.0) / 6.0;
        2.0 * (2.0 * self.ring.degree as f64).sqrt() * mean_square
    }

    pub(super) fn noise_bounds(&self) -> [i64; 2] {
        [-i64::from(self.bound), i64::from(self.bound) - 1]
    }

    pub(super) fn fill_noise(&self, random: &mut Hedged, noise: &mut [i64]) {
        let bound = i64::from(self.bound);
        fill_uniform(
            noise,
            2 * bound as u128,
            |bytes| random.fill(bytes),
            |draw| draw as i64 - bound,
        );
    }

    pub(super) fn write(&self, file: &mut Vec<u8>) {
        file.put(&[self.ring.degree as u32, self.bound]);
        file.put(&[self.ring.modulus() as u64]);
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let degree = reader.count("the degree")?;
        let bound = reader.value("the bound")?;
        Self::new(degree, reader.value("the modulus")?, bound)
    }

    fn coefficient_bytes(&self) -> usize {
        self.ring.modulus.bits().div_ceil(8) as usize
    }

    /// Each coefficient is a residue from 0 to q − 1, in as few bytes as hold them all.
    pub(super) fn write_pair(&self, file: &mut Vec<u8>, pair: &Matrix) {
        pair.residues()
            .iter()
            .for_each(|residue| file.put(&residue.to_le_bytes()[..self.coefficient_bytes()]));
    }

    /// A column of two polynomials with these names.
    pub(super) fn read_pair(&self, reader: &mut Reader<'_>, names: [&str; 2]) -> Result<Matrix> {
        let size = self.coefficient_bytes();
        let degree = self.ring.degree;
        let start = reader.offset();
        let bytes = reader.items::<u8>(2 * degree * size, "the coefficients")?;
        let centre = |(place, bytes): (usize, &[u8])| {
            let residue = bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
            self.ring.centre(residue).ok_or_else(|| {
                let byte = start + place * size;
                let power = place % degree;
                let name = names[place / degree];
                let modulus = self.ring.modulus();
                Error::input(format!("byte {byte}: coefficient {power} of {name} is {residue}, which is not below the modulus {modulus}"))
            })
        };
        Matrix::from_integers(
            self.ring,
            [2, 1],
            &bytes.chunks(size).enumerate().map(centre).collect::<Result<Vec<_>>>()?,
        )
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "degree {}, modulus {} and bound {}",
            self.ring.degree,
            self.ring.modulus(),
            self.bound
        )
    }
}

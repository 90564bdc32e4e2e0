//! Parameters that hide messages, and under which every proven ciphertext decrypts.

use std::fmt;

use num_bigint::BigUint;
use tacit_core::{Error, Result};

use super::ERROR_BOUND;
use crate::rns::Ring;
use crate::standard;

/// An error's variance is half its bound.
const TWELVE_VARIANCES: u128 = 6 * ERROR_BOUND as u128;

/// A ring, a plaintext modulus, and the primes that only keys have.
#[derive(Clone, PartialEq, Eq)]
pub struct Parameters {
    pub(super) ring: Ring,
    pub(super) special_primes: Vec<u64>,
    pub(super) plain_modulus: u64,
}

impl Parameters {
    /// The parameters, if they are within the standard's table and leave room for the noise.
    pub fn new(
        degree: usize,
        primes: &[u64],
        special_primes: &[u64],
        plain_modulus: u64,
    ) -> Result<Self> {
        let Some(bits) = standard::bits_for(degree) else {
            return Err(Error::input(format!(
                "degree {degree} is outside the homomorphic encryption standard's table"
            ))
            .with_help("use a power of two from 1024 to 32768"));
        };
        let all = [primes, special_primes].concat();
        Ring::check(degree, &all)?;
        let modulus = all.iter().product::<BigUint>();
        if !standard::allows(degree, &modulus, TWELVE_VARIANCES) {
            return Err(Error::input(format!(
                "a modulus of {} bits is outside the homomorphic encryption standard's table, so messages may not stay hidden",
                modulus.bits()
            ))
            .with_help(format!("at degree {degree} the primes may have {bits} bits in all")));
        }
        if plain_modulus < 2 || plain_modulus >> 62 != 0 {
            return Err(Error::input(format!(
                "the plaintext modulus must be at least 2 and below 2^62, not {plain_modulus}"
            )));
        }
        let (ring, special_primes) = (Ring::new(degree, primes)?, special_primes.to_vec());
        let parameters = Self { ring, special_primes, plain_modulus };
        parameters.noise_budget(0).and(Ok(parameters))
    }

    /// The ring of ciphertexts.
    pub fn ring(&self) -> &Ring {
        &self.ring
    }

    /// t.
    pub fn plain_modulus(&self) -> u64 {
        self.plain_modulus
    }

    /// ⌊log2(Q/2tV)⌋, for messages up to `largest` in magnitude. Fails unless 4tV < Q.
    ///
    /// V = 42d + 21 + M/2 bounds the noise e·u + e0 + e1·s under an honest key, and what rounding Δ adds.
    pub(super) fn noise_budget(&self, largest: u64) -> Result<u32> {
        let errors = (2 * self.ring.degree as u128 + 1) * ERROR_BOUND as u128;
        let scaled = BigUint::from(2 * errors + u128::from(largest)) * self.plain_modulus;
        let (modulus, least) = (self.modulus(), &scaled * 2u8);
        if modulus <= least {
            return Err(Error::input(format!(
                "with {self}, a proven ciphertext could decrypt wrongly, and that reveals the key"
            ))
            .with_help(format!(
                "a ciphertext's primes must multiply to more than {least}; use larger ones, a smaller plaintext modulus or smaller messages"
            )));
        }
        Ok((modulus / scaled).bits() as u32 - 1)
    }

    /// Δ modulo each prime.
    pub(super) fn scales(&self) -> Vec<u64> {
        let scale = (self.modulus() + self.plain_modulus / 2) / self.plain_modulus;
        let residue = |prime: u64| (&scale % prime).iter_u64_digits().next().unwrap_or(0);
        self.ring.primes().map(residue).collect()
    }

    fn modulus(&self) -> BigUint {
        self.ring.primes().product()
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (degree, bits) = (self.ring.degree, self.modulus().bits());
        write!(
            f,
            "degree {degree}, a modulus of {bits} bits and plaintext modulus {}",
            self.plain_modulus
        )
    }
}

//! Z_Q\[X\]/(X^d + 1), for a product Q of primes.

use std::sync::Arc;

use tacit_core::{Error, Result};
use tacit_kernels::tasks;

use super::prime::{Montgomery, Prime};

const MAX_DEGREE: usize = 32_768;
const MAX_PRIMES: usize = 32;

/// A degree, and distinct primes in an order.
#[derive(Clone)]
pub struct Ring {
    pub(crate) degree: usize,
    pub(crate) primes: Arc<[Prime]>,
}

impl Ring {
    /// The ring, if it is within the limits.
    pub fn new(degree: usize, primes: &[u64]) -> Result<Self> {
        Self::check(degree, primes)?;
        tacit_core::threads::start()?;
        Ok(Self { degree, primes: tasks::map(primes, |&prime| Prime::new(degree, prime)).into() })
    }

    /// A modulus that is composite, or repeats another, would let a false S pass more projections.
    pub(crate) fn check(degree: usize, primes: &[u64]) -> Result<()> {
        if !degree.is_power_of_two() || !(4..=MAX_DEGREE).contains(&degree) {
            return Err(Error::input(format!(
                "the degree must be a power of two from 4 to {MAX_DEGREE}, not {degree}"
            )));
        }
        if !(1..=MAX_PRIMES).contains(&primes.len()) {
            return Err(Error::input(format!(
                "there must be from 1 to {MAX_PRIMES} primes, not {}",
                primes.len()
            )));
        }
        for (place, &prime) in primes.iter().enumerate() {
            let fault = if prime >> 62 != 0 {
                "is not below 2^62".to_owned()
            } else if prime % (2 * degree as u64) != 1 {
                format!("is not 1 modulo {}, twice the degree", 2 * degree)
            } else if prime == 1 || !Montgomery::new(prime).is_prime() {
                "is not prime".to_owned()
            } else if primes[..place].contains(&prime) {
                "is given twice".to_owned()
            } else {
                continue;
            };
            return Err(Error::input(format!("the modulus {prime} {fault}")));
        }
        Ok(())
    }

    /// d.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The primes, in order.
    pub fn primes(&self) -> impl ExactSizeIterator<Item = u64> + Clone {
        self.primes.iter().map(|prime| prime.field.value)
    }
}

impl PartialEq for Ring {
    fn eq(&self, other: &Self) -> bool {
        self.degree == other.degree && self.primes().eq(other.primes())
    }
}

impl Eq for Ring {}

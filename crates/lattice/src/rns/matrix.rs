//! Public matrices, as residues modulo each prime.

use tacit_core::{Error, Result};

use super::Ring;
use crate::matrix::check_size;

/// Residues by row, column, prime and power.
#[derive(Clone, PartialEq, Eq)]
pub struct Matrix {
    pub(crate) ring: Ring,
    pub(crate) shape: [usize; 2],
    pub(crate) residues: Vec<u64>,
}

impl Matrix {
    /// The matrix, if each residue is below its prime.
    pub fn new(ring: &Ring, shape: [usize; 2], residues: Vec<u64>) -> Result<Self> {
        let (degree, primes) = (ring.degree, ring.primes.len());
        let count = check_size(degree, shape)? * primes;
        if residues.len() != count {
            let [rows, columns] = shape;
            return Err(Error::input(format!(
                "{rows} × {columns} polynomials of degree {degree} have {count} residues modulo {primes} primes, not {}",
                residues.len()
            )));
        }
        for (place, (part, prime)) in residues.chunks(degree).zip(ring.primes().cycle()).enumerate()
        {
            if let Some(power) = part.iter().position(|&residue| residue >= prime) {
                return Err(Error::input(format!(
                    "coefficient {power} of polynomial {} is {}, which is not below its prime {prime}",
                    place / primes,
                    part[power]
                )));
            }
        }
        Ok(Self { ring: ring.clone(), shape, residues })
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// All its residues.
    pub fn residues(&self) -> &[u64] {
        &self.residues
    }

    /// One polynomial, modulo each prime in turn.
    pub(crate) fn polynomial(&self, row: usize, column: usize) -> &[u64] {
        let length = self.ring.primes.len() * self.ring.degree;
        &self.residues[(row * self.shape[1] + column) * length..][..length]
    }

    /// One polynomial, modulo one prime.
    pub(crate) fn entry(&self, row: usize, column: usize, prime: usize) -> &[u64] {
        &self.polynomial(row, column)[prime * self.ring.degree..][..self.ring.degree]
    }
}

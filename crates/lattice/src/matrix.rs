//! Matrices of polynomials modulo X^d + 1.

use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use zeroize::Zeroizing;

use crate::modulus::Modulus;

/// The most coefficients in a matrix.
pub const MAX_COEFFICIENTS: usize = 1 << 22;

/// Z_q\[X\]/(X^d + 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ring {
    pub(crate) degree: usize,
    pub(crate) modulus: Modulus,
}

/// Coefficients by row, then column, then power. They are centred residues, or a secret's integers.
#[derive(Clone, PartialEq, Eq)]
pub struct Matrix {
    pub(crate) ring: Ring,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) coefficients: Zeroizing<Vec<i64>>,
}

impl Ring {
    /// The ring, if it is within the limits.
    pub fn new(degree: usize, modulus: u128) -> Result<Self> {
        if !(4..=4096).contains(&degree) {
            return Err(Error::input(format!("the degree must be from 4 to 4096, not {degree}")));
        }
        if !(2..=1 << 64).contains(&modulus) {
            return Err(Error::input(format!("the modulus must be from 2 to 2^64, not {modulus}"))
                .with_help(
                    "the limit keeps a proof's sums from wrapping around the group's order",
                ));
        }
        Ok(Self { degree, modulus: Modulus::new(modulus) })
    }

    /// d.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// q.
    pub fn modulus(&self) -> u128 {
        self.modulus.value
    }

    /// The centred form of a residue from 0 to q − 1.
    pub(crate) fn centre(&self, residue: u64) -> Option<i64> {
        (u128::from(residue) < self.modulus())
            .then(|| self.modulus.divide(i128::from(residue).into()).1)
    }
}

/// The number of coefficients in a matrix of this shape, if it is within the limit.
pub fn check_size(degree: usize, [rows, columns]: [usize; 2]) -> Result<usize> {
    match rows.saturating_mul(columns).saturating_mul(degree) {
        count @ 1..=MAX_COEFFICIENTS => Ok(count),
        _ => Err(Error::input(format!(
            "a matrix has from 1 to {MAX_COEFFICIENTS} coefficients, not {rows} × {columns} polynomials of degree {degree}"
        ))),
    }
}

/// Fails unless a matrix of this shape has `length` coefficients.
pub fn check_length(degree: usize, [rows, columns]: [usize; 2], length: usize) -> Result<()> {
    match check_size(degree, [rows, columns])? {
        count if count == length => Ok(()),
        count => Err(Error::input(format!(
            "{rows} × {columns} polynomials of degree {degree} have {count} coefficients, not {length}"
        ))),
    }
}

impl Matrix {
    /// The matrix with these residues, each from 0 to q − 1.
    pub fn from_residues(ring: Ring, shape: [usize; 2], residues: &[u64]) -> Result<Self> {
        let centre = |(place, &residue)| {
            ring.centre(residue).ok_or_else(|| {
                Error::input(format!(
                    "coefficient {place} is {residue}, which is not below the modulus {}",
                    ring.modulus()
                ))
            })
        };
        Self::from_integers(
            ring,
            shape,
            &residues.iter().enumerate().map(centre).collect::<Result<Vec<_>>>()?,
        )
    }

    /// The matrix with these integers.
    pub fn from_integers(
        ring: Ring,
        [rows, columns]: [usize; 2],
        integers: &[i64],
    ) -> Result<Self> {
        check_length(ring.degree, [rows, columns], integers.len())?;
        Ok(Self { ring, rows, columns, coefficients: integers.to_vec().into() })
    }

    /// The coefficients from 0 to q − 1.
    pub fn residues(&self) -> Vec<u64> {
        self.coefficients.iter().map(|&centred| self.ring.modulus.natural(centred)).collect()
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    /// The matrix whose polynomials `fill` writes, given their row and column.
    pub(crate) fn build(
        ring: Ring,
        [rows, columns]: [usize; 2],
        mut fill: impl FnMut(usize, usize, &mut [i64]),
    ) -> Self {
        let mut coefficients = Zeroizing::new(vec![0; rows * columns * ring.degree]);
        for (place, entry) in coefficients.chunks_mut(ring.degree).enumerate() {
            fill(place / columns, place % columns, entry);
        }
        Self { ring, rows, columns, coefficients }
    }

    pub(crate) fn entry(&self, row: usize, column: usize) -> &[i64] {
        &self.coefficients[(row * self.columns + column) * self.ring.degree..][..self.ring.degree]
    }

    /// The transpose, with 1/X for X. It is to inner products what a transpose is among numbers.
    pub(crate) fn adjoint(&self) -> Self {
        Self::build(self.ring, [self.columns, self.rows], |row, column, adjoint| {
            let entry = self.entry(column, row);
            adjoint[0] = entry[0];
            // Only −2^63 wraps, which is then its own negation modulo q.
            adjoint[1..]
                .iter_mut()
                .zip(entry.iter().rev())
                .for_each(|(to, from)| *to = from.wrapping_neg());
        })
    }

    pub(crate) fn absorb_into(&self, transcript: &mut Transcript) {
        transcript.absorb_number("rows", self.rows);
        transcript.absorb_number("columns", self.columns);
        transcript.absorb("coefficients", bytemuck::cast_slice(&self.coefficients));
    }
}

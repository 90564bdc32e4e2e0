use std::fmt;
use std::ops::RangeInclusive;

use tacit_lattice::Ring;

use super::Options;
use crate::Result;
use crate::machine::chosen_kernels;

/// A public matrix over Z_q\[X\]/(X^d + 1).
///
/// Here and in a secret, coefficients go row by row, then column by column, lowest power first.
#[derive(Clone, PartialEq, Eq)]
pub struct Matrix(tacit_lattice::Matrix);

/// "I know an S with A·S = T, each of whose polynomials has all its coefficients in an interval."
///
/// ```
/// use tacit::lattice::{Matrix, Options, Statement};
///
/// // One row of two polynomials, modulo 97 and X^4 + 1.
/// let a = Matrix::new(4, 97, [1, 2], &[17, 60, 3, 88, 1, 0, 0, 0])?;
/// let secret = [1, 0, 1, 1, -2, 2, 0, -1];
/// let statement = Statement::new(&a, &a.times(&secret)?, &[0..=1, -2..=2])?;
///
/// let proof = statement.prove(&secret, &Options::new())?;
/// statement.verify(&proof, &Options::new())?;
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone)]
pub struct Statement(tacit_lattice::Statement);

impl Matrix {
    /// The matrix with so many rows and columns. The degree d is from 4 to 4,096, the modulus q from
    /// 2 to 2^64, and each of the up to 2^22 coefficients from 0 to q − 1. Within these limits no sum
    /// in a proof can wrap around its group's order.
    pub fn new(
        degree: usize,
        modulus: u128,
        shape: [usize; 2],
        coefficients: &[u64],
    ) -> Result<Self> {
        Ok(Self(tacit_lattice::Matrix::from_residues(
            Ring::new(degree, modulus)?,
            shape,
            coefficients,
        )?))
    }

    /// The product with a secret matrix, in time independent of that. Its length gives its columns.
    pub fn times(&self, secret: &[i64]) -> Result<Self> {
        Ok(Self(self.0.times_integers(chosen_kernels()?, secret)?))
    }

    /// The coefficients, from 0 to q − 1.
    pub fn coefficients(&self) -> Vec<u64> {
        self.0.residues()
    }
}

impl Statement {
    /// The statement, with one of `bounds` for each polynomial of S, row by row.
    pub fn new(a: &Matrix, t: &Matrix, bounds: &[RangeInclusive<i64>]) -> Result<Self> {
        let bounds = bounds.iter().map(|bound| [*bound.start(), *bound.end()]).collect();
        Ok(Self(tacit_lattice::Statement::new(a.0.clone(), t.0.clone(), bounds)?))
    }

    /// The proof, for the coefficients of S. The time that it takes depends on them.
    pub fn prove(&self, secret: &[i64], options: &Options) -> Result<Vec<u8>> {
        options.prove(&self.0, secret)
    }

    /// Checks that whoever made `proof` knew a solution.
    pub fn verify(&self, proof: &[u8], options: &Options) -> Result<()> {
        Self::verify_batch(&[(self, proof)], options)
    }

    /// Checks many proofs as one sum. A rejection does not say which is false; [`Self::verify`] can.
    pub fn verify_batch(batch: &[(&Self, &[u8])], options: &Options) -> Result<()> {
        options
            .verify(&Vec::from_iter(batch.iter().map(|&(statement, proof)| (&statement.0, proof))))
    }
}

impl fmt::Debug for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Matrix({:?})", self.0.shape())
    }
}

impl fmt::Debug for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Statement(A·S = T)")
    }
}

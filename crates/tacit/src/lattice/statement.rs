use std::fmt;
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use tacit_core::Error;
use tacit_lattice::{Relation, Ring, rns};

use super::Options;
use crate::Result;
use crate::machine::chosen_kernels;

/// A public matrix over Z_q\[X\]/(X^d + 1).
///
/// Here and in a secret, coefficients go row by row, then column by column, lowest power first.
#[derive(Clone, PartialEq, Eq)]
pub struct Matrix(Entries);

#[derive(Clone, PartialEq, Eq)]
enum Entries {
    Modulus(tacit_lattice::Matrix),
    Primes(rns::Matrix),
}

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
pub struct Statement(Arc<dyn Relation + Send + UnwindSafe + RefUnwindSafe>);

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
        let ring = Ring::new(degree, modulus)?;
        Ok(Self(Entries::Modulus(tacit_lattice::Matrix::from_residues(ring, shape, coefficients)?)))
    }

    /// A matrix modulo the product of up to 32 distinct primes, each below 2^62 and 1 modulo 2d. The degree d is a
    /// power of two from 4 to 32,768. Each polynomial has its residues modulo the first prime, then those modulo the
    /// next, and so on.
    ///
    /// A proof is of one S for all the primes. One proof for each prime would show less.
    pub fn with_primes(
        degree: usize,
        primes: &[u64],
        shape: [usize; 2],
        residues: &[u64],
    ) -> Result<Self> {
        let ring = rns::Ring::new(degree, primes)?;
        Ok(Self(Entries::Primes(rns::Matrix::new(&ring, shape, residues.to_vec())?)))
    }

    /// The product with a secret matrix, in time independent of that. Its length gives its columns.
    pub fn times(&self, secret: &[i64]) -> Result<Self> {
        Ok(Self(match &self.0 {
            Entries::Modulus(a) => Entries::Modulus(a.times_integers(chosen_kernels()?, secret)?),
            Entries::Primes(a) => Entries::Primes(rns::Operator::new(a)?.times(secret)?),
        }))
    }

    /// The coefficients, as the matrix would be made from them.
    pub fn coefficients(&self) -> Vec<u64> {
        match &self.0 {
            Entries::Modulus(matrix) => matrix.residues(),
            Entries::Primes(matrix) => matrix.residues().to_vec(),
        }
    }
}

impl Statement {
    /// The statement, with one of `bounds` for each polynomial of S, row by row.
    pub fn new(a: &Matrix, t: &Matrix, bounds: &[RangeInclusive<i64>]) -> Result<Self> {
        let bounds = bounds.iter().map(|bound| [*bound.start(), *bound.end()]).collect();
        Ok(Self(match (&a.0, t.0.clone()) {
            (Entries::Modulus(a), Entries::Modulus(t)) => {
                Arc::new(tacit_lattice::Statement::new(a.clone(), t, bounds)?)
            }
            (Entries::Primes(a), Entries::Primes(t)) => {
                Arc::new(rns::Statement::new(rns::Operator::new(a)?.into(), t, bounds)?)
            }
            _ => {
                return Err(
                    Error::input("one of A and T has a modulus, and the other primes").into()
                );
            }
        }))
    }

    /// The proof, for the coefficients of S. The time that it takes depends on them.
    pub fn prove(&self, secret: &[i64], options: &Options) -> Result<Vec<u8>> {
        options.prove(&*self.0, secret)
    }

    /// Checks that whoever made `proof` knew a solution.
    pub fn verify(&self, proof: &[u8], options: &Options) -> Result<()> {
        Self::verify_batch(&[(self, proof)], options)
    }

    /// Checks many proofs as one sum. A rejection does not say which is false; [`Self::verify`] can.
    pub fn verify_batch(batch: &[(&Self, &[u8])], options: &Options) -> Result<()> {
        options.verify(&Vec::from_iter(
            batch.iter().map(|&(statement, proof)| (&*statement.0 as _, proof)),
        ))
    }
}

impl fmt::Debug for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = match &self.0 {
            Entries::Modulus(matrix) => matrix.shape(),
            Entries::Primes(matrix) => matrix.shape(),
        };
        write!(f, "Matrix({shape:?})")
    }
}

impl fmt::Debug for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Statement(A·S = T)")
    }
}

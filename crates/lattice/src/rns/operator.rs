//! A matrix that is ready to multiply by, in time independent of the other factor.

use tacit_core::transcript::Transcript;
use tacit_core::{Result, memory};
use tacit_kernels::tasks;
use zeroize::Zeroizing;

use super::{Matrix, Ring};
use crate::matrix::check_size;

/// A polynomial modulo one prime, as Montgomery factors.
enum Entry {
    /// Most entries of an encryption's matrix are, and need no transform.
    Constant(u64),
    Transform(Vec<u64>),
}

/// A.
pub struct Operator {
    pub(crate) ring: Ring,
    pub(crate) shape: [usize; 2],
    /// By prime, row and column.
    entries: Vec<Entry>,
    /// The hash of each one's coefficients, up to the last that is not zero.
    hashes: Vec<[u8; 32]>,
}

/// Whether the product is with A, or with its transpose that has 1/X for X.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    Adjoint,
}

impl Operator {
    /// The operator of a matrix.
    pub fn new(matrix: &Matrix) -> Result<Self> {
        let residues = matrix.residues.len() as u64;
        memory::require(
            8 * residues + 256 * (residues / matrix.ring.degree as u64),
            "this matrix",
        )?;
        Ok(Self::of_entries(&matrix.ring, matrix.shape, &|row, column, prime| {
            matrix.entry(row, column, prime)
        }))
    }

    /// `entry` gives the reduced coefficients at a row, a column and a prime, and may leave out the last zeros.
    pub(crate) fn of_entries<'a>(
        ring: &Ring,
        [rows, columns]: [usize; 2],
        entry: &(dyn Fn(usize, usize, usize) -> &'a [u64] + Sync),
    ) -> Self {
        let prepared = tasks::map(0..ring.primes.len() * rows * columns, |place| {
            let prime = &ring.primes[place / (rows * columns)];
            let all = entry(place / columns % rows, place % columns, place / (rows * columns));
            let used = &all[..all.iter().rposition(|&value| value != 0).map_or(0, |last| last + 1)];
            let entry = match *used {
                [] => Entry::Constant(0),
                [constant] => Entry::Constant(prime.field.factor(constant)),
                _ => {
                    let mut values = used.to_vec();
                    values.resize(ring.degree, 0);
                    prime.forward(&mut values);
                    values.iter_mut().for_each(|value| *value = prime.field.factor(*value));
                    Entry::Transform(values)
                }
            };
            (entry, <[u8; 32]>::from(blake3::hash(bytemuck::cast_slice(used))))
        });
        let (entries, hashes) = prepared.into_iter().unzip();
        Self { ring: ring.clone(), shape: [rows, columns], entries, hashes }
    }

    /// The product with the matrix of these integers, whose number gives its columns.
    pub fn times(&self, secret: &[i64]) -> Result<Matrix> {
        let ([rows, inner], degree) = (self.shape, self.ring.degree);
        let (columns, primes) = (secret.len().div_ceil(inner * degree), self.ring.primes.len());
        crate::matrix::check_length(degree, [inner, columns], secret.len())?;
        let length = check_size(degree, [rows, columns])? * primes;
        memory::require(16 * length as u64, "this product")?;
        let parts = tasks::map(0..columns * primes, |place| {
            let (column, prime) = (place / primes, place % primes);
            let field = self.ring.primes[prime].field;
            let mut residues = Zeroizing::new(Vec::with_capacity(inner * degree));
            for entry in secret.chunks(degree).skip(column).step_by(columns) {
                residues.extend(entry.iter().map(|&value| field.residue(value)));
            }
            self.apply(Form::Plain, prime, &residues)
        });
        let mut residues = Vec::with_capacity(length);
        for row in 0..rows {
            parts
                .iter()
                .for_each(|part| residues.extend_from_slice(&part[row * degree..][..degree]));
        }
        Ok(Matrix { ring: self.ring.clone(), shape: [rows, columns], residues })
    }

    /// The product with a column of reduced polynomials, modulo one prime.
    pub(crate) fn apply(&self, form: Form, prime: usize, column: &[u64]) -> Zeroizing<Vec<u64>> {
        let ([rows, columns], degree) = (self.shape, self.ring.degree);
        let entries = &self.entries[prime * rows * columns..];
        let entry = |output: usize, input: usize| match form {
            Form::Plain => &entries[output * columns + input],
            Form::Adjoint => &entries[input * columns + output],
        };
        let outputs = if form == Form::Plain { rows } else { columns };
        let prime = &self.ring.primes[prime];
        let field = prime.field;

        let mut sums = Zeroizing::new(vec![0; outputs * degree]);
        let mut is_transformed = vec![false; outputs];
        let mut values = Zeroizing::new(vec![0; degree]);
        for (input, coefficients) in column.chunks(degree).enumerate() {
            if (0..outputs).any(|output| matches!(entry(output, input), Entry::Transform(_))) {
                values.copy_from_slice(coefficients);
                prime.forward(&mut values);
            }
            for (output, sums) in sums.chunks_mut(degree).enumerate() {
                let Entry::Transform(factors) = entry(output, input) else { continue };
                is_transformed[output] = true;
                for (place, (sum, &value)) in sums.iter_mut().zip(values.iter()).enumerate() {
                    // The inverse of a place's point is at its mirror image.
                    let place = if form == Form::Plain { place } else { degree - 1 - place };
                    *sum = field.add_product(*sum, value, factors[place]);
                }
            }
        }
        for (output, sums) in sums.chunks_mut(degree).enumerate() {
            if is_transformed[output] {
                prime.backward(sums);
            }
            for (input, coefficients) in column.chunks(degree).enumerate() {
                if let &Entry::Constant(factor @ 1..) = entry(output, input) {
                    for (sum, &value) in sums.iter_mut().zip(coefficients) {
                        *sum = field.add_product(*sum, value, factor);
                    }
                }
            }
        }
        sums
    }

    pub(crate) fn absorb_into(&self, transcript: &mut Transcript) {
        transcript.absorb_number("degree", self.ring.degree);
        transcript.absorb("primes", bytemuck::cast_slice(&Vec::from_iter(self.ring.primes())));
        transcript.absorb_number("rows", self.shape[0]);
        transcript.absorb_number("columns", self.shape[1]);
        transcript.absorb("entries", self.hashes.as_flattened());
    }
}

//! All that a verifier needs to know of a circuit, apart from its fixed columns.
//!
//! Row 0 is zero, the active rows follow, then one that closes the running product and sum, and then
//! the random ones. The rest, up to a power of two, is zero and costs nothing.

use tacit_core::Result;
use tacit_core::bytes::{Reader, Writer};

use crate::column::DEGREE;
use crate::column::{self, FIXED};
use crate::{Scalar, mask};

/// The most gates, and the most rows of tables.
pub const MAX_ROWS: usize = 1 << 24;
/// A prover's memory is a little under this.
pub const BYTES_PER_ROW: u64 = 2600;
/// A proof shows three values of a column: its commitment, its evaluation and that of its shift.
pub const RANDOM_ROWS: usize = 4;

/// How columns are committed to. The numbers are hashed into proofs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// By powers of a secret, with the fixed columns in a key.
    Kzg = 0,
    /// By hashed generators. The verifier evaluates the fixed columns itself.
    Ipa = 1,
}

/// The sizes of a circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The active rows: those of the gates or those of the tables, which lie side by side.
    pub rows: usize,
    /// The public values, which the first gates take.
    pub publics: usize,
    /// A bit for each fixed column that is not all zeros.
    pub(crate) fixed: u32,
}

impl Shape {
    /// No circuit of at least so many `rows` has a shorter proof.
    pub fn least_proof_bytes(rows: usize, scheme: Scheme) -> usize {
        Self { rows, publics: 0, fixed: 0 }.proof_bytes(scheme)
    }

    /// The length of every proof, without a header.
    pub fn proof_bytes(&self, scheme: Scheme) -> usize {
        let rounds = self.rounds();
        let witness = self.witness().len();
        let evaluations = self.opened(scheme).len() + self.shifted().len();
        let opening = match scheme {
            Scheme::Kzg => 1,
            Scheme::Ipa => 2 * self.basis_length(scheme).ilog2() as usize + 3,
        };
        // The mask has two points and four scalars, and the batch a random polynomial and a quotient.
        32 * (witness + DEGREE * rounds + evaluations + 6 + 2 + (2 * rounds - 1) + opening)
    }

    /// The points that its commitments need.
    pub fn basis_length(&self, scheme: Scheme) -> usize {
        let longest = self.length().max(mask::length(self.rounds()));
        if scheme == Scheme::Ipa { longest.next_power_of_two() } else { longest }
    }

    /// The rows that may be other than zero.
    pub(crate) fn length(&self) -> usize {
        self.rows + 2 + RANDOM_ROWS
    }

    pub(crate) fn rounds(&self) -> usize {
        self.length().next_power_of_two().ilog2() as usize
    }

    /// Whether a fixed column has anything but zeros.
    pub(crate) fn has(&self, column: usize) -> bool {
        self.fixed >> (column - FIXED.start) & 1 == 1
    }

    pub(crate) fn witness(&self) -> Vec<usize> {
        let is_needed = |column: &usize| {
            self.has(column::LOOKUP) || ![column::MULTIPLICITY, column::SUM].contains(column)
        };
        column::WITNESS.filter(is_needed).collect()
    }

    pub(crate) fn fixed(&self) -> Vec<usize> {
        FIXED.filter(|&column| self.has(column)).collect()
    }

    /// The columns whose evaluations the proof has.
    pub(crate) fn opened(&self, scheme: Scheme) -> Vec<usize> {
        [self.witness(), if scheme == Scheme::Kzg { self.fixed() } else { Vec::new() }].concat()
    }

    /// The columns whose next row some relation reads.
    pub(crate) fn shifted(&self) -> Vec<usize> {
        let reads_all = [column::LIMBS, column::FULL_ROUND, column::PARTIAL_ROUND]
            .into_iter()
            .any(|gate| self.has(gate));
        let is_read = |column: &usize| match *column {
            0 | 1 => reads_all || self.has(column::LOOKUP),
            2 => reads_all,
            other => other != column::MULTIPLICITY,
        };
        self.witness().into_iter().filter(is_read).collect()
    }

    /// The active, ends and first-cell columns at a point.
    pub(crate) fn computed_at(&self, point: &[Scalar]) -> [Scalar; 3] {
        let end = self.rows + 1;
        let at_row = |row: usize| {
            (0..).zip(point).fold(Scalar::ONE, |product, (bit, &u)| {
                product * if row >> bit & 1 == 1 { u } else { Scalar::ONE - u }
            })
        };
        // Over the bits so far: the rows below `end`, their indices, and the indices of all rows.
        let (mut count, mut indices, mut all) = (Scalar::ZERO, Scalar::ZERO, Scalar::ZERO);
        for (bit, &u) in point.iter().enumerate() {
            let clear = Scalar::ONE - u;
            let weight = Scalar::from_u64(1 << bit);
            (count, indices) = match end >> bit & 1 {
                0 => (clear * count, clear * indices),
                _ => (clear + u * count, clear * all + u * (indices + weight * count)),
            };
            all += weight * u;
        }
        [count - at_row(0), at_row(1) + at_row(end), indices * Scalar::from_u64(4)]
    }

    pub(crate) fn write(&self, file: &mut Vec<u8>) {
        file.put(&[self.rows as u32, self.publics as u32, self.fixed]);
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let start = reader.clone();
        let [rows, publics, fixed] = reader.value::<[u32; 3]>("the circuit's shape")?;
        let shape = Self { rows: rows as usize, publics: publics as usize, fixed };
        let has_gates = publics == 0 || shape.has(column::ARITHMETIC);
        if !(1..=MAX_ROWS).contains(&shape.rows)
            || publics > rows
            || fixed >> FIXED.len() != 0
            || !has_gates
        {
            return Err(start.error("no circuit has this shape"));
        }
        Ok(shape)
    }
}

//! Rank-1 constraint systems: rows A·w × B·w = C·w over a prime field.
//!
//! Wire 0 is the constant 1, the public values follow, and then the private ones.

mod builder;
mod checker;
pub mod circom;
mod gadgets;
pub mod gates;
mod linear;
mod rows;
mod scopes;
pub mod statements;
mod writer;

use std::borrow::Cow;

use ark_ff::PrimeField;
pub use builder::{Builder, Built, Keep};
pub use gadgets::{
    BABY_JUBJUB_ORDER, BabyJubjubPoint, Bit, Emulated, GRUMPKIN_SCALAR_BITS, GrumpkinPoint,
    LIMB_BITS, MAX_MODULUS_BITS, Modulus, Multiples, RSA_BITS, ecdsa, limbs_of,
};
pub use linear::Linear;
use rayon::prelude::*;
pub use rows::{Rows, Term, Witness};
pub use scopes::{ScopeCost, Scopes};
use tacit_core::{Error, Result};
pub use writer::RowWriter;

/// The most rows, and twice this the most wires.
pub const MAX_ROWS: usize = 1 << 25;
/// The most wires in a system.
pub const MAX_WIRES: usize = 2 * MAX_ROWS;

/// Rows, with what their wires and scopes are.
#[derive(Clone)]
pub struct ConstraintSystem<'a, F: PrimeField> {
    /// The rows.
    pub rows: Rows<'a, F>,
    /// The wires, the constant included.
    pub wires: usize,
    /// The public values.
    pub publics: usize,
    /// Names for the rows.
    pub scopes: Cow<'a, Scopes>,
}

/// Refuses counts over the limits.
pub fn check_limits(rows: usize, wires: usize) -> Result<()> {
    for (count, limit, what) in [(rows, MAX_ROWS, "constraints"), (wires, MAX_WIRES, "wires")] {
        if count > limit {
            return Err(Error::input(format!(
                "the statement has {count} {what} or more; the limit is {limit}"
            )));
        }
    }
    Ok(())
}

/// Checks that `witness` has so many wires, and starts as every witness does.
pub fn check_shape<F: PrimeField>(witness: &[F], wires: usize) -> Result<()> {
    if witness.len() != wires {
        let cause =
            format!("the witness has {} values, and the circuit has {wires} wires", witness.len());
        return Err(Error::unsatisfied(cause).with_help("it may be the witness of another circuit"));
    }
    if witness[0] != F::ONE {
        return Err(Error::unsatisfied("the witness does not start with the constant 1"));
    }
    Ok(())
}

impl<F: PrimeField> ConstraintSystem<'_, F> {
    /// See [`check_shape`].
    pub fn check_shape(&self, witness: &[F]) -> Result<()> {
        check_shape(witness, self.wires)
    }

    /// A·w, B·w and C·w, if every row holds. Otherwise names the first that does not.
    pub fn check(&self, witness: &[F]) -> Result<[Witness<F>; 3]> {
        self.check_shape(witness)?;
        let sides = self.rows.evaluate(witness);
        first_false(&sides).map_or(Ok(sides), |row| Err(self.scopes.failure(row, "")))
    }

    /// The same rows, with one more public value after the others, which no row reads.
    pub fn with_spare_public(mut self) -> Self {
        let last_public = self.publics as u32;
        self.rows
            .terms
            .to_mut()
            .iter_mut()
            .for_each(|term| term.wire += u32::from(term.wire > last_public));
        Self { wires: self.wires + 1, publics: self.publics + 1, ..self }
    }

    /// The first row that a witness of the right shape does not satisfy.
    pub fn first_false_row(&self, witness: &[F]) -> Option<usize> {
        first_false(&self.rows.evaluate(witness))
    }
}

fn first_false<F: PrimeField>([a, b, c]: &[Witness<F>; 3]) -> Option<usize> {
    let rows = (&a[..], &b[..], &c[..]).into_par_iter();
    rows.with_min_len(1 << 12).position_first(|(a, b, c)| *a * b != *c)
}

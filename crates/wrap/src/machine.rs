//! What the verifier is written against, so that one text gives the native check and the circuit.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use tacit_algebra::Arithmetic;

use crate::Rejection;
use crate::oracle::{self, Round};

/// Computes in the field and makes checks. Only products and permutations have a cost.
pub trait Machine: Arithmetic<Fr> + Sized {
    /// Applies Poseidon2 to each state.
    fn permute(&mut self, states: &mut [[Self::Value; 16]]);

    /// The parity columns of the codeword that starts with `data`.
    fn parity(&mut self, data: &[Self::Value], columns: usize) -> Vec<Self::Value>;

    /// The `count` bits of `value`, which must have no more. The count is below the field's.
    fn split(&mut self, value: &Self::Value, count: usize) -> Result<Vec<Self::Value>, Rejection>;

    /// Requires `bits` to be the low bits of `value`, as an integer below the modulus.
    fn require_low_bits(
        &mut self,
        value: &Self::Value,
        bits: &[Self::Value],
    ) -> Result<(), Rejection>;

    /// Requires the two sides of the relation check to be equal.
    fn require_relation(
        &mut self,
        left: &Self::Value,
        right: &Self::Value,
    ) -> Result<(), Rejection>;

    /// Counts `work` towards a gadget.
    fn gadget<T>(&mut self, _name: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        work(self)
    }

    /// `count` challenges that follow from the `previous` one and `data`.
    fn challenges(
        &mut self,
        round: Round,
        previous: &Self::Value,
        data: &[&Self::Value],
        count: usize,
    ) -> Vec<Self::Value> {
        self.gadget("hash", |machine| oracle::hash(machine, round, previous, data, count))
    }

    /// One such challenge.
    fn challenge(
        &mut self,
        round: Round,
        previous: &Self::Value,
        data: &[&Self::Value],
    ) -> Self::Value {
        self.challenges(round, previous, data, 1).swap_remove(0)
    }

    /// The polynomial with these coefficients, highest first, at `point`.
    fn horner<'a>(
        &mut self,
        coefficients: impl IntoIterator<Item = &'a Self::Value>,
        point: &Self::Value,
    ) -> Self::Value
    where
        Self::Value: 'a,
    {
        let mut coefficients = coefficients.into_iter();
        let first = coefficients.next().map_or(Fr::ZERO.into(), Clone::clone);
        coefficients.fold(first, |sum, coefficient| self.mul_add(&sum, point, coefficient))
    }
}

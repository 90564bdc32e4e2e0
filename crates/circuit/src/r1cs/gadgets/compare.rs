use ark_ff::PrimeField;

use super::Bit;
use crate::r1cs::{Builder, Linear};

impl<F: PrimeField> Builder<F> {
    /// Whether `value` is zero: three rows. The last only pins the hint, so that the witness is
    /// the only one.
    pub fn is_zero(&mut self, value: &Linear<F>) -> Bit {
        let is_zero = self.unchecked_bit(value.value.is_zero());
        let inverse = self.private(value.value.inverse().unwrap_or_default());
        let (flag, zero) = (self.pack(&[is_zero]), F::ZERO.into());
        self.enforce(value, &inverse, &self.pack(&[!is_zero]));
        self.enforce(value, &flag, &zero);
        self.enforce(&inverse, &flag, &zero);
        is_zero
    }

    /// Whether `a` is below `b`: two rows more than the wider has bits, which is at least two
    /// fewer than the field has.
    pub fn less_than(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let width = a.len().max(b.len());
        let shifted = self.pack(a) - &self.pack(b) + F::from(2u64).pow([width as u64]);
        !self.to_bits(&shifted, width + 1)[width]
    }

    /// `if_set` or `if_clear`, by `condition`: one row.
    pub fn select(
        &mut self,
        condition: Bit,
        if_set: &Linear<F>,
        if_clear: &Linear<F>,
    ) -> Linear<F> {
        self.product(&self.pack(&[condition]), &(if_set.clone() - if_clear)) + if_clear
    }
}

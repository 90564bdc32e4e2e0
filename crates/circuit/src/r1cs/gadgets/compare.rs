use ark_ff::PrimeField;

use super::{Bit, power_of_two};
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

    /// Whether `value` is below `bound`, by lookups. The caller must hold `value` below 2^`bits`, and
    /// `bound` to at most that.
    pub fn is_below(&mut self, value: &Linear<F>, bound: &Linear<F>, bits: usize) -> Bit {
        let is_below = self.private_bit(value.value < bound.value);
        let borrowed = self.pack(&[is_below]) * power_of_two(bits);
        self.range_by_lookups(&(borrowed + value - bound), bits);
        is_below
    }

    /// The row of constants at `index`, which has a bit for each halving of `rows`. Products of its `low`
    /// bits are shared by all columns, and each further bit selects.
    pub fn select_constants<const N: usize>(
        &mut self,
        index: &[Bit],
        low: usize,
        rows: &[[F; N]],
    ) -> [Linear<F>; N] {
        let mut monomials = vec![Bit::constant(true)];
        for &bit in &index[..low] {
            let with_bit = Vec::from_iter(monomials.iter().map(|&rest| self.and_bits(rest, bit)));
            monomials.extend(with_bit);
        }
        let monomials = Vec::from_iter(monomials.iter().map(|&bit| self.pack(&[bit])));
        std::array::from_fn(|column| {
            let interpolate = |rows: &[[F; N]]| {
                let mut weights = Vec::from_iter(rows.iter().map(|row| row[column]));
                for bit in (0..low).map(|place| 1 << place) {
                    for place in (0..weights.len()).filter(|place| place & bit != 0) {
                        weights[place] = weights[place] - weights[place ^ bit];
                    }
                }
                let terms = monomials.iter().zip(weights);
                terms.fold(F::ZERO.into(), |sum: Linear<F>, (term, weight)| {
                    sum + &(term.clone() * weight)
                })
            };
            let leaves = Vec::from_iter(rows.chunks(1 << low).map(interpolate));
            let mut chosen = index[low..].iter().fold(leaves, |level, &bit| {
                level.chunks(2).map(|pair| self.select(bit, &pair[1], &pair[0])).collect()
            });
            chosen.swap_remove(0)
        })
    }
}

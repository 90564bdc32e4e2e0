//! Word operations in R1CS: a row for each bit of a gate, and one decomposition for a whole sum.

use ark_bn254::Fr;
use ark_ff::PrimeField;

use super::bits::{Bit, write_choice};
use crate::hashes::WordFunction;
use crate::r1cs::Builder;
use crate::words::Words;

impl<F: PrimeField> Builder<F> {
    /// The low bits of the sum of words of one width, up to 64, and a constant. It takes a row for
    /// each bit that the whole sum can have; the top one shares its row with the sum itself.
    pub fn add_words(&mut self, operands: &[&[Bit]], constant: u64) -> Vec<Bit> {
        let width = operands[0].len();
        let weighted = || {
            operands
                .iter()
                .flat_map(|word| (0..).zip(*word).map(|(place, &bit)| (1i128 << place, bit)))
        };
        let (mut sum, mut largest) = (i128::from(constant), i128::from(constant));
        for (weight, bit) in weighted() {
            sum += weight * i128::from(bit.value());
            largest += weight * i128::from(bit.as_constant() != Some(false));
        }
        if weighted().all(|(_, bit)| bit.as_constant().is_some()) {
            return self.constant(sum as u64, width);
        }

        // With no carry out, one that is always zero lets the same row serve.
        let top = (largest.ilog2() as usize).max(width);
        let mut bits: Vec<Bit> =
            (0..top).map(|place| self.private_bit(sum >> place & 1 == 1)).collect();
        if let Some(writer) = self.next_row() {
            let result = (0..).zip(&bits).map(|(place, &bit)| (-1 << place, bit));
            write_choice(writer, weighted().chain(result), constant.into(), -1 << top);
        }
        bits.truncate(width);
        bits
    }

    fn bitwise(
        &mut self,
        scope: &str,
        width: usize,
        mut gate: impl FnMut(&mut Self, usize) -> Bit,
    ) -> Vec<Bit> {
        self.scope(scope, |builder| (0..width).map(|place| gate(builder, place)).collect())
    }
}

impl Builder<Fr> {
    /// The words or bytes that `function` gives.
    pub fn apply_by_bits(&mut self, function: WordFunction, words: &[Vec<Bit>]) -> Vec<Vec<Bit>> {
        let results = function.apply(self, words);
        if function.gives_bytes() {
            results.concat().chunks(8).map(<[Bit]>::to_vec).collect()
        } else {
            results
        }
    }
}

impl<F: PrimeField> Words for Builder<F> {
    type Word = Vec<Bit>;

    fn constant(&mut self, value: u64, bits: usize) -> Vec<Bit> {
        (0..bits).map(|place| Bit::constant(value.unbounded_shr(place as u32) & 1 == 1)).collect()
    }

    fn xor(&mut self, a: &Vec<Bit>, b: &Vec<Bit>) -> Vec<Bit> {
        self.bitwise("xor", a.len(), |builder, i| builder.xor_bits(a[i], b[i]))
    }

    fn xor3(&mut self, a: &Vec<Bit>, b: &Vec<Bit>, c: &Vec<Bit>) -> Vec<Bit> {
        self.bitwise("xor", a.len(), |builder, i| builder.xor3_bits(a[i], b[i], c[i]))
    }

    fn xor3_each<const N: usize>(
        &mut self,
        a: [&Vec<Bit>; N],
        b: &Vec<Bit>,
        c: &Vec<Bit>,
    ) -> [Vec<Bit>; N] {
        // Constants get b ⊕ c for free once it exists, which pays from the second on.
        if a.iter().filter(|word| word.iter().all(|bit| bit.as_constant().is_some())).count() > 1 {
            let both = self.xor(b, c);
            return a.map(|a| self.xor(a, &both));
        }
        a.map(|a| self.xor3(a, b, c))
    }

    fn choose(&mut self, condition: &Vec<Bit>, if_set: &Vec<Bit>, if_clear: &Vec<Bit>) -> Vec<Bit> {
        self.bitwise("choose", condition.len(), |builder, i| {
            builder.choose_bit(condition[i], if_set[i], if_clear[i])
        })
    }

    fn majority(&mut self, a: &Vec<Bit>, b: &Vec<Bit>, c: &Vec<Bit>) -> Vec<Bit> {
        self.bitwise("majority", a.len(), |builder, i| builder.majority_bit(a[i], b[i], c[i]))
    }

    fn chi(&mut self, a: &Vec<Bit>, b: &Vec<Bit>, c: &Vec<Bit>) -> Vec<Bit> {
        self.bitwise("chi", a.len(), |builder, i| builder.chi_bit(a[i], b[i], c[i]))
    }

    fn add(&mut self, operands: &[&Vec<Bit>]) -> Vec<Bit> {
        let operands: Vec<&[Bit]> = operands.iter().map(|word| &word[..]).collect();
        self.scope("add", |builder| builder.add_words(&operands, 0))
    }

    /// Taking the second sum from the first leaves it fewer operands, and so one carry fewer.
    fn add_twice(
        &mut self,
        shared: &[&Vec<Bit>],
        first: &Vec<Bit>,
        second: &[&Vec<Bit>],
    ) -> [Vec<Bit>; 2] {
        let first_sum = self.add(&[shared, &[first]].concat());
        let inverse: Vec<Bit> = first.iter().map(|&bit| !bit).collect();
        let operands: Vec<&[Bit]> =
            [&first_sum, &inverse].iter().chain(second).map(|word| &word[..]).collect();
        let second_sum = self.scope("add", |builder| builder.add_words(&operands, 1));
        [first_sum, second_sum]
    }

    fn rotate_right(&mut self, a: &Vec<Bit>, bits: usize) -> Vec<Bit> {
        [&a[bits..], &a[..bits]].concat()
    }

    fn shift_right(&mut self, a: &Vec<Bit>, bits: usize) -> Vec<Bit> {
        [&a[bits..], &vec![Bit::constant(false); bits]].concat()
    }
}

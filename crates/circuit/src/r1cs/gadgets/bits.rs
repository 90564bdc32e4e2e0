//! Wires that are 0 or 1, and gates on them at one row each.
//!
//! In a three-input gate's row, the output's factor multiplies one that is never zero on bits. So
//! the row fixes the output, which then needs no row to show that it is a bit.

use ark_ff::{BigInteger, PrimeField};
use num_bigint::BigUint;

use crate::r1cs::{Builder, Linear, RowWriter};

/// A wire that the rows hold to 0 or 1, or its inverse, with its value. Constants are on wire 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bit {
    wire: u32,
    is_inverted: bool,
    value: bool,
}

const ONE: Bit = Bit::constant(true);

/// One side of a row.
type Side<'a> = &'a [(i32, Bit)];

impl Bit {
    /// A constant.
    pub const fn constant(value: bool) -> Self {
        Self { wire: 0, is_inverted: !value, value }
    }

    /// Its value for the inputs of this run.
    pub fn value(self) -> bool {
        self.value
    }

    /// Its value, if that is the same in every run.
    pub fn as_constant(self) -> Option<bool> {
        (self.wire == 0).then_some(self.value)
    }

    /// This bit, inverted if `invert` is set.
    pub fn inverted_if(self, invert: bool) -> Self {
        Self { is_inverted: self.is_inverted != invert, value: self.value != invert, ..self }
    }
}

impl std::ops::Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

impl<F: PrimeField> Builder<F> {
    /// A new private bit: one row.
    pub fn private_bit(&mut self, value: bool) -> Bit {
        let bit = self.unchecked_bit(value);
        self.bit_row([&[(1, bit)], &[(1, bit)], &[(1, bit)]]);
        bit
    }

    /// a ∧ b.
    pub fn and_bits(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.as_constant(), b.as_constant()) {
            (Some(false), _) | (_, Some(true)) => a,
            (_, Some(false)) | (Some(true), _) => b,
            _ => {
                let out = self.unchecked_bit(a.value & b.value);
                self.bit_row([&[(1, a)], &[(1, b)], &[(1, out)]]);
                out
            }
        }
    }

    /// a ⊕ b.
    pub fn xor_bits(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.as_constant(), b.as_constant()) {
            (Some(invert), _) => b.inverted_if(invert),
            (_, Some(invert)) => a.inverted_if(invert),
            _ => {
                let out = self.unchecked_bit(a.value ^ b.value);
                self.bit_row([&[(2, a)], &[(1, b)], &[(1, a), (1, b), (-1, out)]]);
                out
            }
        }
    }

    /// a ⊕ b ⊕ c.
    pub fn xor3_bits(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        if let Some((invert, x, y)) = split_off_constant(a, b, c) {
            return self.xor_bits(x, y).inverted_if(invert);
        }
        let out = self.unchecked_bit(a.value ^ b.value ^ c.value);
        self.bit_row([
            &[(2, out), (-1, a), (1, b), (1, c)],
            &[(-1, ONE), (-2, a), (2, b), (2, c)],
            &[(-3, a), (3, b), (3, c)],
        ]);
        out
    }

    /// The value that at least two of the three have.
    pub fn majority_bit(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        if let Some((is_or, x, y)) = split_off_constant(a, b, c) {
            return self.and_bits(x.inverted_if(is_or), y.inverted_if(is_or)).inverted_if(is_or);
        }
        let out = self.unchecked_bit(a.value & b.value | c.value & (a.value | b.value));
        self.bit_row([
            &[(4, out), (-1, a), (-3, b), (-3, c)],
            &[(-1, ONE), (-2, a), (2, b), (2, c)],
            &[(3, a), (-3, b), (-3, c)],
        ]);
        out
    }

    /// a ⊕ (¬b ∧ c).
    pub fn chi_bit(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        if split_off_constant(a, b, c).is_some() {
            let product = self.and_bits(!b, c);
            return self.xor_bits(a, product);
        }
        let out = self.unchecked_bit(a.value ^ (!b.value & c.value));
        self.bit_row([
            &[(4, out), (-5, a), (1, b), (-1, c)],
            &[(-1, ONE), (-2, a), (-2, b), (2, c)],
            &[(3, a), (-3, b), (3, c)],
        ]);
        out
    }

    /// `if_set` or `if_clear`, by `condition`.
    pub fn choose_bit(&mut self, condition: Bit, if_set: Bit, if_clear: Bit) -> Bit {
        match [condition, if_set, if_clear].map(Bit::as_constant) {
            [Some(true), ..] => if_set,
            [Some(false), ..] => if_clear,
            [_, Some(set), Some(clear)] if set == clear => if_set,
            [_, Some(_), Some(clear)] => condition.inverted_if(clear),
            _ => {
                let out = self.unchecked_bit(
                    condition.value & if_set.value | !condition.value & if_clear.value,
                );
                self.bit_row([
                    &[(1, condition)],
                    &[(1, if_set), (-1, if_clear)],
                    &[(1, out), (-1, if_clear)],
                ]);
                out
            }
        }
    }

    /// The integer with these bits, at no cost. From the field's width on, it wraps around.
    pub fn pack(&self, bits: &[Bit]) -> Linear<F> {
        let (mut sum, mut weight) = (Linear::from(F::ZERO), F::ONE);
        for bit in bits {
            if bit.wire != 0 && self.writer.is_some() {
                sum.terms.push((bit.wire, if bit.is_inverted { -weight } else { weight }));
            }
            if bit.as_constant().unwrap_or(bit.is_inverted) {
                sum.constant += weight;
            }
            sum.value += if bit.value { weight } else { F::ZERO };
            sum.is_constant &= bit.wire == 0;
            weight.double_in_place();
        }
        sum.terms.sort_by_key(|&(wire, _)| wire);
        sum.terms.dedup_by(|later, earlier| {
            let is_repeat = later.0 == earlier.0;
            earlier.1 += if is_repeat { later.1 } else { F::ZERO };
            is_repeat
        });
        sum
    }

    /// The `count` bits of `value`, which must be below 2^count: `count` + 1 rows. The count is
    /// below the field's width, so only one list of bits fits.
    pub fn to_bits(&mut self, value: &Linear<F>, count: usize) -> Vec<Bit> {
        let bits = self.low_bits(value, count);
        self.enforce_equal(&self.pack(&bits), value);
        bits
    }

    /// Requires `value` to be below 2^count, for a count from 1: `count` rows. What the lower bits
    /// leave must be 0 or the top bit's weight, so that bit needs no wire.
    pub fn range_check(&mut self, value: &Linear<F>, count: usize) {
        assert!(count < F::MODULUS_BIT_SIZE as usize);
        let bits = self.low_bits(value, count - 1);
        let rest = value.clone() - &self.pack(&bits);
        self.enforce(
            &rest,
            &(rest.clone() + -F::from(2u64).pow([count as u64 - 1])),
            &F::ZERO.into(),
        );
    }

    /// The bits of any `value`, as the one integer below the modulus that it stands for.
    pub fn to_canonical_bits(&mut self, value: &Linear<F>) -> Vec<Bit> {
        let integer = value.value.into_bigint();
        let places = 0..F::MODULUS_BIT_SIZE as usize;
        let bits = Vec::from_iter(places.map(|place| self.private_bit(integer.get_bit(place))));
        self.enforce_equal(&self.pack(&bits), value);
        self.require_at_most(&bits, &(-F::ONE).into());
        bits
    }

    /// Requires the integer with these bits to be at most `most`: a row for each one of that, and for each
    /// run of its zeros, which must be shorter than the field is wide.
    pub fn require_at_most(&mut self, bits: &[Bit], most: &BigUint) {
        if most.bits() > bits.len() as u64 {
            return;
        }
        let (mut is_tied, mut run_end) = (ONE, bits.len());
        for place in (0..bits.len()).rev() {
            if most.bit(place as u64) {
                (is_tied, run_end) = (self.and_bits(is_tied, bits[place]), place);
            } else if place == 0 || most.bit(place as u64 - 1) {
                let run = self.pack(&bits[place..run_end]);
                self.enforce(&self.pack(&[is_tied]), &run, &F::ZERO.into());
            }
        }
    }

    fn low_bits(&mut self, value: &Linear<F>, count: usize) -> Vec<Bit> {
        assert!(count < F::MODULUS_BIT_SIZE as usize);
        let integer = value.value.into_bigint();
        (0..count).map(|place| self.private_bit(integer.get_bit(place))).collect()
    }

    /// The caller's rows must hold the wire to 0 or 1.
    #[inline]
    pub(super) fn unchecked_bit(&mut self, value: bool) -> Bit {
        let (wire, element) = self.allocate([F::ZERO, F::ONE][usize::from(value)]);
        Bit { wire, is_inverted: false, value: !element.is_zero() }
    }

    /// A row with up to four terms on each side.
    #[inline(always)]
    fn bit_row(&mut self, sides: [Side<'_>; 3]) {
        if let Some(writer) = self.next_row() {
            sides.into_iter().for_each(|side| write_short_side(writer, side));
        }
    }
}

/// Sorts by a network of comparisons, which has no branch to mispredict.
#[inline(never)]
fn write_short_side<F: PrimeField>(writer: &mut RowWriter<F>, side: Side<'_>) {
    const ABSENT: u64 = u64::MAX;
    let (mut keys, mut constant) = ([ABSENT; 4], 0);
    for (place, &(weight, bit)) in side.iter().enumerate() {
        let (offset, factor) = if bit.is_inverted { (weight, -weight) } else { (0, weight) };
        constant += offset + if bit.wire == 0 { factor } else { 0 };
        keys[place] = if bit.wire == 0 {
            ABSENT
        } else {
            u64::from(bit.wire) << 32 | u64::from(factor as u32)
        };
    }
    for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        (keys[low], keys[high]) = (keys[low].min(keys[high]), keys[low].max(keys[high]));
    }
    let terms = keys.into_iter().take_while(|&key| key != ABSENT);
    write_side(writer, constant.into(), terms.map(|key| ((key >> 32) as u32, (key as i32).into())));
}

/// Adds the row a × (a + `shift`) = 0, where a is `constant` plus these weighted bits.
pub(super) fn write_choice<F: PrimeField>(
    writer: &mut RowWriter<F>,
    bits: impl Iterator<Item = (i128, Bit)>,
    mut constant: i128,
    shift: i128,
) {
    let mut terms = Vec::with_capacity(256);
    for (weight, bit) in bits {
        constant += if bit.as_constant().unwrap_or(bit.is_inverted) { weight } else { 0 };
        if bit.wire != 0 {
            terms.push((bit.wire, if bit.is_inverted { -weight } else { weight }));
        }
    }
    let mut order =
        Vec::from_iter((0..).zip(&terms).map(|(place, &(wire, _))| u64::from(wire) << 32 | place));
    // Words are mostly runs of wires, which this sort merges.
    order.sort();
    writer.push_integer(0, constant);
    let start = writer.terms.len();
    write_side(writer, 0, order.into_iter().map(|key| terms[key as u32 as usize]));
    let end = writer.terms.len();
    writer.push_integer(0, constant + shift);
    writer.terms.extend_from_within(start..end);
    writer.end_side();
    writer.end_side();
}

/// Takes terms in order of their wires. Repeated wires are merged, since snarkjs's tools disagree on what they mean.
#[inline(always)]
fn write_side<F: PrimeField>(
    writer: &mut RowWriter<F>,
    constant: i128,
    terms: impl Iterator<Item = (u32, i128)>,
) {
    let (mut wire, mut sum) = (0, constant);
    for (next, factor) in terms {
        if next != wire {
            writer.push_integer(wire, sum);
            (wire, sum) = (next, 0);
        }
        sum += factor;
    }
    writer.push_integer(wire, sum);
    writer.end_side();
}

/// The value of a constant among the three, and the other two.
#[inline]
fn split_off_constant(a: Bit, b: Bit, c: Bit) -> Option<(bool, Bit, Bit)> {
    [(a, b, c), (b, a, c), (c, a, b)]
        .into_iter()
        .find_map(|(bit, x, y)| Some((bit.as_constant()?, x, y)))
}

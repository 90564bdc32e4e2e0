//! Eight lanes of short limbs, in any [`Vector`].
//!
//! The Montgomery radix is at least 16p. Reduced values are at most 2p and lazy ones at most 4p, so
//! any product is at most 2p with no final subtraction.

#![allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]

use std::marker::PhantomData;

use ark_ff::{Field, MontConfig};

use super::vector::{Modulus, Table, Vector, propagate};
use super::{KernelField, MAX_LANES, Mask, Packed, Prime, one_by_one, to_words};

/// An element of `N` 64-bit words, in `L` limbs.
pub struct Wide<C, V, const N: usize, const L: usize>([V; L], PhantomData<C>);

impl<C, V: Copy, const N: usize, const L: usize> Clone for Wide<C, V, N, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C, V: Copy, const N: usize, const L: usize> Copy for Wide<C, V, N, L> {}

/// The limbs of `multiple` times an integer, for a small multiple.
#[inline(always)]
const fn to_limbs<const N: usize, const L: usize>(
    words: [u64; N],
    multiple: u64,
    bits: usize,
) -> [u64; L] {
    let (mut limbs, mut carry, mut limb) = ([0; L], 0, 0);
    while limb < L {
        let (word, shift) = (bits * limb / 64, bits * limb % 64);
        let above = if word + 1 < N { (words[word + 1] as u128) << 64 } else { 0 };
        carry += ((words[word] as u128 | above) >> shift) as u64 % (1 << bits) * multiple;
        limbs[limb] = carry % (1 << bits);
        (carry, limb) = (carry >> bits, limb + 1);
    }
    limbs
}

impl<C: MontConfig<N>, V: Vector, const N: usize, const L: usize> Modulus<L> for Wide<C, V, N, L> {
    const LIMBS: [u64; L] = to_limbs(C::MODULUS.0, 1, V::BITS);
    const INVERSE: u64 = C::INV % (1 << V::BITS);
    // It is (1 + INVERSE·p) over the radix.
    const FOLD_LIMBS: [u64; L] = {
        let product = Self::INVERSE as u128 * Self::LIMBS[0] as u128;
        let (mut limbs, mut carry, mut limb) = ([0; L], (1 + product) >> V::BITS, 0);
        while limb < L {
            carry += if limb + 1 < L {
                Self::INVERSE as u128 * Self::LIMBS[limb + 1] as u128
            } else {
                0
            };
            (limbs[limb], carry, limb) =
                ((carry % (1 << V::BITS)) as u64, carry >> V::BITS, limb + 1);
        }
        limbs
    };
    const HAS_SIGNED_DIGITS: bool = digits(Self::LIMBS, true, V::BITS)[L / 2] == 0;
    const DIGITS: [i64; L] = digits(Self::LIMBS, Self::HAS_SIGNED_DIGITS, V::BITS);
    const FOLD_DIGITS: [i64; L] = digits(Self::FOLD_LIMBS, Self::HAS_SIGNED_DIGITS, V::BITS);
}

const fn digits<const L: usize>(limbs: [u64; L], are_signed: bool, bits: usize) -> [i64; L] {
    let (mut digits, mut carry, mut limb) = ([0; L], 0, 0);
    while limb < L {
        let value = limbs[limb] as i64 + carry;
        carry = (are_signed && limb + 1 < L && value >= 1 << (bits - 1)) as i64;
        (digits[limb], limb) = (value - (carry << bits), limb + 1);
    }
    digits
}

#[inline(always)]
fn sum<V: Vector, const L: usize>(a: &[V; L], b: &[V; L]) -> [V; L] {
    let mut limbs = [a[0]; L];
    for i in 0..L {
        limbs[i] = a[i].add(b[i]);
    }
    limbs
}

#[inline(always)]
fn difference<V: Vector, const L: usize>(a: &[V; L], b: &[V; L]) -> [V; L] {
    let mut limbs = [a[0]; L];
    for i in 0..L {
        limbs[i] = a[i].sub(b[i]);
    }
    limbs
}

#[inline(always)]
fn broadcast<V: Vector, const L: usize>(any: V, limbs: [u64; L]) -> [V; L] {
    let mut vectors = [any; L];
    for i in 0..L {
        vectors[i] = any.splat(limbs[i]);
    }
    vectors
}

/// `smaller` unless it is negative, and else `larger`. Both have their carries propagated.
#[inline(always)]
fn least_not_negative<V: Vector, const L: usize>(mut smaller: [V; L], larger: [V; L]) -> [V; L] {
    let sign = smaller[L - 1];
    for i in 0..L {
        smaller[i] = smaller[i].blend_by_sign(sign, larger[i]);
    }
    smaller
}

impl<C: MontConfig<N>, V: Vector, const N: usize, const L: usize> Wide<C, V, N, L> {
    const TWO_P: [u64; L] = to_limbs(C::MODULUS.0, 2, V::BITS);

    #[inline(always)]
    fn of(limbs: &[V; L]) -> Self {
        Self(V::moved(limbs), PhantomData)
    }

    /// Whether so many products of reduced values can share a reduction.
    const fn has_room_for(count: usize) -> bool {
        let is_roomy = C::MODULUS.const_num_bits() as usize + 6 <= V::BITS * L;
        is_roomy && !Self::HAS_SIGNED_DIGITS && (count + 1) * L < 64
    }

    /// From at most 2p to below p.
    #[inline(always)]
    fn canonical(&self) -> [V; L] {
        let mut limbs = self.0;
        for _ in 0..2 {
            limbs = least_not_negative(
                propagate(difference(&limbs, &broadcast(limbs[0], Self::LIMBS))),
                limbs,
            );
        }
        limbs
    }

    const WORDS: usize = 64 * N / V::WORD_BITS;
    /// The 64-bit words that fill a vector.
    const PER_VECTOR: usize = V::WORD_BITS / 8;

    #[inline(always)]
    fn from_words(words: &[V]) -> Self {
        let mut limbs = [words[0]; L];
        for limb in 0..L {
            let (word, shift) = (V::BITS * limb / V::WORD_BITS, V::BITS * limb % V::WORD_BITS);
            let mut bits = words[word].shift_right(shift);
            if shift + V::BITS > V::WORD_BITS && word + 1 < Self::WORDS {
                bits = bits.or(words[word + 1].shift_left(V::WORD_BITS - shift));
            }
            limbs[limb] = bits.and(bits.splat((1 << V::BITS) - 1));
        }
        Self(limbs, PhantomData)
    }

    /// `words` must start as zeros.
    #[inline(always)]
    fn write_words(&self, words: &mut [V]) {
        let limbs = self.canonical();
        for limb in 0..L {
            let (word, shift) = (V::BITS * limb / V::WORD_BITS, V::BITS * limb % V::WORD_BITS);
            words[word] = words[word].or(limbs[limb].shift_left(shift));
            if shift + V::BITS > V::WORD_BITS && word + 1 < Self::WORDS {
                words[word + 1] = limbs[limb].shift_right(V::WORD_BITS - shift);
            }
        }
    }
}

/// Implements methods whose bodies give the limbs of the result, from those of `a` and `b`.
macro_rules! operations {
    ($(fn $name:ident($a:ident, $b:ident) $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            let ($a, $b) = (&self.0, &other.0);
            Self($a[0].short_operation($a, $b, #[inline(always)] |$a, $b| $body), PhantomData)
        }
    )*};
}

impl<C: MontConfig<N>, V: Vector, const N: usize, const L: usize> Packed for Wide<C, V, N, L>
where
    Prime<C, N>: KernelField<Raw = [[u8; 8]; N]>,
{
    type Scalar = Prime<C, N>;
    type Isa = V;
    const LANES: usize = 8;
    const IS_ROOMY: bool = C::MODULUS.const_num_bits() as usize + 6 <= V::BITS * L;
    const HAS_TABLES: bool = L <= MAX_LANES + 1;

    fn radix_ratio() -> Self::Scalar {
        Self::Scalar::from(1u64 << (V::BITS * L - 64 * N))
    }

    #[inline(always)]
    fn enter<R>(isa: V, work: impl FnOnce() -> R) -> R {
        isa.enter(work)
    }

    #[inline(always)]
    fn splat(isa: V, raw: &[[u8; 8]; N]) -> Self {
        isa.operation(
            &(),
            &(),
            #[inline(always)]
            |(), ()| Self(broadcast(isa, to_limbs(to_words(raw), 1, V::BITS)), PhantomData),
        )
    }

    #[inline(always)]
    fn gather<const K: usize>(isa: V, places: [&[[[u8; 8]; N]; K]; MAX_LANES]) -> [Self; K] {
        isa.operation(
            &(),
            &(),
            #[inline(always)]
            |(), ()| {
                let mut words = [[isa; 8]; 4];
                for (group, first) in (0..K * N).step_by(Self::PER_VECTOR).enumerate() {
                    for lane in 0..8 {
                        words[group][lane] = isa.load(&places[lane].as_flattened()[first..]);
                    }
                    words[group] = V::transpose(words[group]);
                }
                let mut values = [Self([isa; L], PhantomData); K];
                for k in 0..K {
                    values[k] = Self::from_words(&words.as_flattened()[k * Self::WORDS..]);
                }
                values
            },
        )
    }

    #[inline(always)]
    fn scatter<const K: usize>(values: [Self; K], lanes: &mut [[[[u8; 8]; N]; K]; MAX_LANES]) {
        values[0].0[0].operation(
            &values,
            &(),
            #[inline(always)]
            |values, ()| {
                let mut words = [[values[0].0[0].splat(0); 8]; 4];
                for k in 0..K {
                    values[k].write_words(&mut words.as_flattened_mut()[k * Self::WORDS..]);
                }
                for (group, first) in (0..K * N).step_by(Self::PER_VECTOR).enumerate() {
                    let rows = V::transpose(words[group]);
                    for lane in 0..8 {
                        rows[lane].store(&mut lanes[lane].as_flattened_mut()[first..]);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        let square = &mut square[..8];
        square[0].0[0].operation(
            &(),
            &(),
            #[inline(always)]
            |(), ()| {
                for limb in 0..L {
                    let mut rows = [square[0].0[limb]; 8];
                    for i in 0..8 {
                        rows[i] = square[i].0[limb];
                    }
                    for (value, column) in square.iter_mut().zip(V::transpose(rows)) {
                        value.0[limb] = column;
                    }
                }
            },
        );
    }

    operations! {
        fn add(a, b) {
            let sum = sum(a, b);
            least_not_negative(propagate(difference(&sum, &broadcast(a[0], Self::TWO_P))), propagate(sum))
        }

        fn sub(a, b) {
            let difference = difference(a, b);
            least_not_negative(propagate(difference), propagate(sum(&difference, &broadcast(a[0], Self::TWO_P))))
        }

        fn add_lazy(a, b) { propagate(sum(a, b)) }
        fn sub_lazy(a, b) { propagate(sum(&difference(a, b), &broadcast(a[0], Self::TWO_P))) }
    }

    #[inline(always)]
    fn negate(self) -> Self {
        Self::of(&self.0[0].operation(
            &self.0,
            &(),
            #[inline(always)]
            |a, ()| propagate(difference(&broadcast(a[0], Self::TWO_P), a)),
        ))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::of(&V::products::<Self, L, 1, false>([&self.0], [&other.0]))
    }

    #[inline(always)]
    fn square(self) -> Self {
        Self::of(&V::products::<Self, L, 1, true>([&self.0], [&self.0]))
    }

    #[inline(always)]
    fn sum_of_products<const K: usize>(a: [&Self; K], b: [&Self; K]) -> Self {
        if const { !Self::has_room_for(K) } {
            return one_by_one(a, b);
        }
        let (mut left, mut right) = ([&a[0].0; K], [&b[0].0; K]);
        for k in 1..K {
            (left[k], right[k]) = (&a[k].0, &b[k].0);
        }
        Self::of(&V::products::<Self, L, K, false>(left, right))
    }

    #[inline(always)]
    fn sum_of_squares(a: &Self, b: &Self) -> Self {
        if const { !Self::has_room_for(2) } {
            return a.square().add(b.square());
        }
        Self::of(&V::products::<Self, L, 2, true>([&a.0, &b.0], [&a.0, &b.0]))
    }

    /// Limb i wants the factor times the radix to the power i + 2 − L. For i = L − 2 that is the factor
    /// itself, so the last limb takes its lane.
    fn table_weights() -> [Self::Scalar; MAX_LANES] {
        let radix = Self::Scalar::from(1u64 << V::BITS);
        let (mut weights, inverse) = ([radix; MAX_LANES], radix.invert_vartime());
        let mut weight = Self::Scalar::ONE;
        for lane in weights.iter_mut().take(L - 2).rev() {
            weight *= inverse;
            *lane = weight;
        }
        weights
    }

    #[inline(always)]
    fn mul_by_table(&self, factor: &Self, table: &Self) -> Self {
        if const { !Self::HAS_TABLES } {
            return self.mul(*factor);
        }
        Self::of(&V::product_by_table::<Self, L>(
            &self.0,
            Table { factor: &factor.0, weighted: &table.0 },
        ))
    }

    #[inline(always)]
    fn zero_lanes(self) -> Mask {
        self.0[0].operation(
            &(),
            &(),
            #[inline(always)]
            |(), ()| {
                let mut any = self.0[0].splat(0);
                for limb in self.canonical() {
                    any = any.or(limb);
                }
                any.zero_lanes()
            },
        )
    }

    #[inline(always)]
    fn blend(mut self, lanes: Mask, other: Self) -> Self {
        for i in 0..L {
            self.0[i] = self.0[i].blend(lanes, other.0[i]);
        }
        self
    }
}

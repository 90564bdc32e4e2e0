//! One lane of 64-bit limbs, below the modulus unless it is lazy. Unlike arkworks's arithmetic, it does not
//! branch on a carry, which no predictor can guess.

#![allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]

use std::marker::PhantomData;

use ark_ff::{Field, MontConfig};

#[cfg(target_arch = "x86_64")]
use super::row::TwoChains;
use super::row::{Portable, Row, Sum};
use super::unrolled::for_each_limb;
use super::{KernelField, MAX_LANES, Mask, Packed, Prime, one_by_one, to_bytes, to_words};
use crate::words::{borrowing_sub, carrying_add, replace_if};

pub struct Narrow<C, const N: usize>([u64; N], PhantomData<C>);

impl<C, const N: usize> Clone for Narrow<C, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C, const N: usize> Copy for Narrow<C, N> {}

impl<C: MontConfig<N>, const N: usize> Narrow<C, N> {
    /// Whether twice the modulus fits the limbs.
    const HAS_SPARE_BIT: bool = C::MODULUS.0[N - 1] >> 63 == 0;

    /// Reduces a value below twice the modulus, whose top bit is `overflow`.
    #[inline(always)]
    fn reduce(limbs: [u64; N], overflow: bool) -> Self {
        let (difference, borrow) = subtract(limbs, C::MODULUS.0);
        let was_reduced = borrow & (Self::HAS_SPARE_BIT | !overflow);
        Self(select(was_reduced, limbs, difference), PhantomData)
    }

    /// Whether `count` times the modulus, and a little more, may not fit the limbs.
    #[inline(always)]
    const fn outgrows(count: usize) -> bool {
        (C::MODULUS.0[N - 1] as u128 + 2) * count as u128 > u64::MAX as u128
    }

    /// Montgomery's reduction of a sum of products, as in Longa (2022), §3. Each round adds a row of every
    /// product, and then the multiple of p that clears the lowest limb.
    #[inline(always)]
    pub(super) fn montgomery<R: Row, const K: usize>(a: [&Self; K], b: [&Self; K]) -> Self {
        let mut sum: Sum = [0; 8];
        for_each_limb!(i in N, at most 6, {
            for_each_limb!(k in K, at most 6, { R::add(&mut sum, &a[k].0, b[k].0[i], Self::outgrows(k + 1)) });
            let multiple = sum[0].wrapping_mul(C::INV);
            R::add(&mut sum, &C::MODULUS.0, multiple, Self::outgrows(K + 1));
            sum = [sum[1], sum[2], sum[3], sum[4], sum[5], sum[6], sum[7], 0];
        });
        let reduced = Self::reduce(std::array::from_fn(|i| sum[i]), sum[N] != 0);
        if K > 1 && Self::outgrows(K) { Self::reduce(reduced.0, false) } else { reduced }
    }

    #[inline(always)]
    fn products<const K: usize>(a: [&Self; K], b: [&Self; K]) -> Self {
        #[cfg(target_arch = "x86_64")]
        return match TwoChains::is_present() {
            true => Self::montgomery::<TwoChains, K>(a, b),
            false => Self::portable_products(a, b),
        };
        #[cfg(not(target_arch = "x86_64"))]
        return Self::montgomery::<Portable, K>(a, b);
    }

    /// Few processors need it, so it takes no room in the others' loops.
    #[cfg(target_arch = "x86_64")]
    #[cold]
    #[inline(never)]
    fn portable_products<const K: usize>(a: [&Self; K], b: [&Self; K]) -> Self {
        Self::montgomery::<Portable, K>(a, b)
    }
}

#[inline(always)]
fn select<const N: usize>(condition: bool, if_set: [u64; N], mut if_clear: [u64; N]) -> [u64; N] {
    replace_if(&mut if_clear, condition, &if_set);
    if_clear
}

#[inline(always)]
fn add<const N: usize>(mut a: [u64; N], b: [u64; N]) -> ([u64; N], bool) {
    let mut carry = false;
    for i in 0..N {
        (a[i], carry) = carrying_add(a[i], b[i], carry);
    }
    (a, carry)
}

#[inline(always)]
fn subtract<const N: usize>(mut a: [u64; N], b: [u64; N]) -> ([u64; N], bool) {
    let mut borrow = false;
    for i in 0..N {
        (a[i], borrow) = borrowing_sub(a[i], b[i], borrow);
    }
    (a, borrow)
}

impl<C: MontConfig<N>, const N: usize> Packed for Narrow<C, N>
where
    Prime<C, N>: KernelField<Raw = [[u8; 8]; N]>,
{
    type Scalar = Prime<C, N>;
    type Isa = ();
    const LANES: usize = 1;

    fn radix_ratio() -> Self::Scalar {
        Self::Scalar::ONE
    }

    #[inline(always)]
    fn enter<R>((): (), work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn splat((): (), raw: &[[u8; 8]; N]) -> Self {
        Self(to_words(raw), PhantomData)
    }

    #[inline(always)]
    fn gather<const K: usize>((): (), places: [&[[[u8; 8]; N]; K]; MAX_LANES]) -> [Self; K] {
        let mut values = [Self([0; N], PhantomData); K];
        for k in 0..K {
            values[k].0 = to_words(&places[0][k]);
        }
        values
    }

    #[inline(always)]
    fn scatter<const K: usize>(values: [Self; K], lanes: &mut [[[[u8; 8]; N]; K]; MAX_LANES]) {
        for k in 0..K {
            lanes[0][k] = to_bytes(&values[k].0);
        }
    }

    fn transpose(_: &mut [Self]) {}

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (sum, overflow) = add(self.0, other.0);
        Self::reduce(sum, overflow)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let (difference, borrow) = subtract(self.0, other.0);
        let correction = select(borrow, C::MODULUS.0, [0; N]);
        Self(add(difference, correction).0, PhantomData)
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::products([&self], [&other])
    }

    #[inline(always)]
    fn sum_of_products<const K: usize>(a: [&Self; K], b: [&Self; K]) -> Self {
        if Self::outgrows(3) { one_by_one(a, b) } else { Self::products(a, b) }
    }

    #[inline(always)]
    fn add_lazy(self, other: Self) -> Self {
        if Self::outgrows(4) { self.add(other) } else { Self(add(self.0, other.0).0, PhantomData) }
    }

    #[inline(always)]
    fn sub_lazy(self, other: Self) -> Self {
        if Self::outgrows(4) {
            self.sub(other)
        } else {
            Self(add(subtract(self.0, other.0).0, C::MODULUS.0).0, PhantomData)
        }
    }

    #[inline(always)]
    fn negate(self) -> Self {
        Self([0; N], PhantomData).sub(self)
    }

    #[inline(always)]
    fn zero_lanes(self) -> Mask {
        (self.0 == [0; N]).into()
    }

    #[inline(always)]
    fn blend(self, lanes: Mask, other: Self) -> Self {
        Self(select(lanes & 1 == 1, other.0, self.0), PhantomData)
    }
}

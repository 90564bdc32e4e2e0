//! One lane of 64-bit limbs, always below the modulus. Unlike arkworks's arithmetic, it does not
//! branch on a carry, which no predictor can guess.

#![allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]

use std::marker::PhantomData;

use ark_ff::{Field, MontConfig};

use super::{KernelField, MAX_LANES, Mask, Packed, Prime, to_bytes, to_words};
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
}

#[inline(always)]
fn select<const N: usize>(condition: bool, if_set: [u64; N], mut if_clear: [u64; N]) -> [u64; N] {
    replace_if(&mut if_clear, condition, &if_set);
    if_clear
}

/// a·b + c + d. WebAssembly has no wide product, and the compiler's own is a call.
#[inline(always)]
fn mul_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    if !cfg!(target_arch = "wasm32") {
        return a.carrying_mul_add(b, c, d);
    }
    let low = |value: u64| value & u64::from(u32::MAX);
    let first = low(a) * low(b) + low(c) + low(d);
    let second = (a >> 32) * low(b) + (first >> 32) + (c >> 32);
    let third = low(a) * (b >> 32) + low(second) + (d >> 32);
    (low(first) | third << 32, (a >> 32) * (b >> 32) + (second >> 32) + (third >> 32))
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

    /// Each round adds one limb's product and the multiple of p that clears the lowest limb. The
    /// running value stays below 2p.
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, p, mut t, mut overflow) = (self.0, C::MODULUS.0, [0; N], false);
        for limb in other.0 {
            let (lowest, mut product_carry) = mul_add(a[0], limb, t[0], 0);
            let multiple = lowest.wrapping_mul(C::INV);
            let (_, mut reduction_carry) = mul_add(multiple, p[0], lowest, 0);
            for j in 1..N {
                let sum;
                (sum, product_carry) = mul_add(a[j], limb, t[j], product_carry);
                (t[j - 1], reduction_carry) = mul_add(multiple, p[j], sum, reduction_carry);
            }
            (t[N - 1], overflow) =
                carrying_add(product_carry, reduction_carry, overflow & !Self::HAS_SPARE_BIT);
        }
        Self::reduce(t, overflow)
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

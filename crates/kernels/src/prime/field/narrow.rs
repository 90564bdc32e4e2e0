//! One lane of 64-bit limbs, always below the modulus. Unlike arkworks's arithmetic, it does not
//! branch on a carry, which no predictor can guess.

use std::marker::PhantomData;

use ark_ff::{Field, MontConfig};

use super::{KernelField, MAX_LANES, Mask, Packed, Prime};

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
        let was_reduced = borrow && (Self::HAS_SPARE_BIT || !overflow);
        Self(
            std::array::from_fn(|i| {
                std::hint::select_unpredictable(was_reduced, limbs[i], difference[i])
            }),
            PhantomData,
        )
    }
}

#[inline(always)]
fn add<const N: usize>(mut a: [u64; N], b: [u64; N]) -> ([u64; N], bool) {
    let mut carry = false;
    for (a, b) in a.iter_mut().zip(b) {
        (*a, carry) = a.carrying_add(b, carry);
    }
    (a, carry)
}

#[inline(always)]
fn subtract<const N: usize>(mut a: [u64; N], b: [u64; N]) -> ([u64; N], bool) {
    let mut borrow = false;
    for (a, b) in a.iter_mut().zip(b) {
        (*a, borrow) = a.borrowing_sub(b, borrow);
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
        Self(raw.map(u64::from_le_bytes), PhantomData)
    }

    #[inline(always)]
    fn gather<const K: usize>((): (), places: [&[[[u8; 8]; N]; K]; MAX_LANES]) -> [Self; K] {
        std::array::from_fn(|k| Self::splat((), &places[0][k]))
    }

    #[inline(always)]
    fn scatter<const K: usize>(values: [Self; K], lanes: &mut [[[[u8; 8]; N]; K]; MAX_LANES]) {
        lanes[0] = values.map(|value| value.0.map(u64::to_le_bytes));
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
        let correction = C::MODULUS.0.map(|limb| std::hint::select_unpredictable(borrow, limb, 0));
        Self(add(difference, correction).0, PhantomData)
    }

    /// Each round adds one limb's product and the multiple of p that clears the lowest limb. The
    /// running value stays below 2p.
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, p, mut t, mut overflow) = (self.0, C::MODULUS.0, [0; N], false);
        for limb in other.0 {
            let (lowest, mut product_carry) = a[0].carrying_mul_add(limb, t[0], 0);
            let multiple = lowest.wrapping_mul(C::INV);
            let (_, mut reduction_carry) = multiple.carrying_mul_add(p[0], lowest, 0);
            for j in 1..N {
                let sum;
                (sum, product_carry) = a[j].carrying_mul_add(limb, t[j], product_carry);
                (t[j - 1], reduction_carry) = multiple.carrying_mul_add(p[j], sum, reduction_carry);
            }
            (t[N - 1], overflow) =
                product_carry.carrying_add(reduction_carry, overflow && !Self::HAS_SPARE_BIT);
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
        Self(
            std::array::from_fn(|i| {
                std::hint::select_unpredictable(lanes & 1 == 1, other.0[i], self.0[i])
            }),
            PhantomData,
        )
    }
}

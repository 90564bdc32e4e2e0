//! Any packed field, extended by i = √−1.

use std::marker::PhantomData;

use ark_ff::{AdditiveGroup, Field, Fp2, Fp2Config};
use bytemuck::Zeroable;

use super::{KernelField, MAX_LANES, Mask, Packed, Raw};

pub struct Quadratic<C, P>(pub [P; 2], PhantomData<C>);

impl<C, P: Copy> Clone for Quadratic<C, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C, P: Copy> Copy for Quadratic<C, P> {}

impl<C, P> Quadratic<C, P> {
    #[inline(always)]
    pub fn new(real: P, imaginary: P) -> Self {
        Self([real, imaginary], PhantomData)
    }
}

impl<C: Fp2Config<Fp: KernelField>, P: Packed<Scalar = C::Fp>> Packed for Quadratic<C, P> {
    type Scalar = Fp2<C>;
    type Isa = P::Isa;
    const LANES: usize = P::LANES;

    fn radix_ratio() -> Fp2<C> {
        assert_eq!(C::NONRESIDUE, -C::Fp::ONE, "the products below assume i² = −1");
        Fp2::new(P::radix_ratio(), C::Fp::ZERO)
    }

    #[inline(always)]
    fn enter<R>(isa: P::Isa, work: impl FnOnce() -> R) -> R {
        P::enter(isa, work)
    }

    #[inline(always)]
    fn splat(isa: P::Isa, [real, imaginary]: &Raw<Self>) -> Self {
        Self::new(P::splat(isa, real), P::splat(isa, imaginary))
    }

    #[inline(always)]
    fn gather<const K: usize>(isa: P::Isa, places: [&[Raw<Self>; K]; MAX_LANES]) -> [Self; K] {
        let mut values = [Self(P::gather(isa, places.map(|place| &place[0])), PhantomData); K];
        for k in 1..K {
            values[k].0 = P::gather(isa, places.map(|place| &place[k]));
        }
        values
    }

    #[inline(always)]
    fn scatter<const K: usize>(values: [Self; K], lanes: &mut [[Raw<Self>; K]; MAX_LANES]) {
        for (k, value) in values.into_iter().enumerate() {
            let mut parts = [Raw::<Self>::zeroed(); MAX_LANES];
            P::scatter(value.0, &mut parts);
            for lane in 0..P::LANES {
                lanes[lane][k] = parts[lane];
            }
        }
    }

    fn transpose(square: &mut [Self]) {
        for part in 0..2 {
            let mut parts: Vec<P> = square.iter().map(|value| value.0[part]).collect();
            P::transpose(&mut parts);
            square.iter_mut().zip(parts).for_each(|(value, new)| value.0[part] = new);
        }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.0[0].add(other.0[0]), self.0[1].add(other.0[1]))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.0[0].sub(other.0[0]), self.0[1].sub(other.0[1]))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (&self.0, &other.0);
        Self::new(P::sum_of_products([a, &b.negate()], [c, d]), P::sum_of_products([a, b], [d, c]))
    }

    /// Only the denominator's norm needs inverting, so the product stays in the prime field.
    #[inline(always)]
    fn begin_division(numerator: Self, denominator: Self, product: &mut Self) -> [Self; 2] {
        let ([a, b], [c, d]) = (&numerator.0, &denominator.0);
        let by_conjugate = Self::new(
            P::sum_of_products([a, b], [c, d]),
            P::sum_of_products([&a.negate(), b], [d, c]),
        );
        let (norm, before) = (P::sum_of_squares(c, d), product.0[0]);
        product.0[0] = norm.mul(before);
        [by_conjugate, Self::new(norm, before)]
    }

    #[inline(always)]
    fn end_division([by_conjugate, rest]: &[Self; 2], inverse: &mut Self) -> Self {
        let [norm, before] = &rest.0;
        let factor = before.mul(inverse.0[0]);
        inverse.0[0] = norm.mul(inverse.0[0]);
        Self::new(by_conjugate.0[0].mul(factor), by_conjugate.0[1].mul(factor))
    }

    #[inline(always)]
    fn square(self) -> Self {
        let [a, b] = self.0;
        Self::new(a.add_lazy(b).mul(a.sub_lazy(b)), a.add_lazy(a).mul(b))
    }

    #[inline(always)]
    fn negate(self) -> Self {
        Self::new(self.0[0].negate(), self.0[1].negate())
    }

    #[inline(always)]
    fn zero_lanes(self) -> Mask {
        self.0[0].zero_lanes() & self.0[1].zero_lanes()
    }

    #[inline(always)]
    fn blend(self, lanes: Mask, other: Self) -> Self {
        Self::new(self.0[0].blend(lanes, other.0[0]), self.0[1].blend(lanes, other.0[1]))
    }
}

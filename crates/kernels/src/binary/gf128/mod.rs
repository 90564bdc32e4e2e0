//! Products in GF(2^128) and GF(2^64), in constant time.

#[cfg(any(all(test, target_arch = "x86_64"), target_feature = "simd128"))]
mod buckets;
mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod vector;

use crate::simd::MAX_LANES;
use crate::{Block, Kernels};

/// Up to 64 polynomials over GF(2^128) whose constant terms are bits.
#[derive(Clone, Copy)]
pub struct TaggedBits<'a> {
    /// Bit i is the constant term of polynomial i.
    pub bits: u64,
    /// One plane for each power from the first up; block i of a plane belongs to polynomial i.
    pub tags: &'a [Block],
}

kernels! {
    /// The product of two field elements.
    pub fn mul(a: Block, b: Block) -> Block {}

    /// Sets `out[i]` to `a[i]`·`b[i]`. The length is a multiple of 4.
    pub fn mul_each(out: &mut [Block], a: &[Block], b: &[Block]) {
        assert!(out.len() == a.len() && out.len() == b.len() && out.len().is_multiple_of(MAX_LANES));
    }

    /// Multiplies each of `values` by `factor`. The length is a multiple of 4.
    pub fn scale(values: &mut [Block], factor: Block) {
        assert!(values.len().is_multiple_of(MAX_LANES));
    }

    /// The sum of `a[i]`·`b[i]`. Addresses may depend on `b`, so it must be public.
    pub fn dot(a: &[Block], b: &[Block]) -> Block {
        assert_eq!(a.len(), b.len());
    }

    /// The sum of the products of matching 64-bit halves, in
    /// GF(2^64) = GF(2)\[θ\]/(θ^64 + θ^4 + θ^3 + θ + 1). As in [`Self::dot`], `b` is public.
    pub fn dot_64(a: &[Block], b: &[Block]) -> u64 {
        assert_eq!(a.len(), b.len());
    }

    /// Multiplies `width` pairs of polynomials, and writes the products' tags to `out`. Their
    /// constant terms are `a.bits & b.bits`. The width is a multiple of 4, up to 64.
    pub fn mul_tagged(out: &mut [Block], a: TaggedBits<'_>, b: TaggedBits<'_>, width: usize) {
        assert!(width <= 64 && width.is_multiple_of(MAX_LANES));
        assert_eq!(out.len(), a.tags.len() + b.tags.len());
    }
}

impl Kernels {
    /// The product in GF(2^64), with a public `b`.
    pub fn mul_64(self, a: u64, b: u64) -> u64 {
        self.dot_64(&[Block::from_halves(a, 0)], &[Block::from_halves(b, 0)])
    }

    /// The inverse in GF(2^128), as the power 2^128 − 2; zero gives zero.
    pub fn invert(self, value: Block) -> Block {
        let (mut square, mut inverse) = (value, Block::ONE);
        for _ in 1..128 {
            square = self.mul(square, square);
            inverse = self.mul(inverse, square);
        }
        inverse
    }
}

/// Reduces a carry-less product of two 64-bit values into GF(2^64).
#[inline(always)]
fn reduce_64(product: u128) -> u64 {
    let fold = |high: u128| high ^ high << 1 ^ high << 3 ^ high << 4;
    let once = fold(product >> 64);
    (product ^ once ^ fold(once >> 64)) as u64
}

//! Carry-less products by instruction: three for each product, and two for each reduction.

use super::{TaggedBits, reduce_64};
use crate::Block;
use crate::simd::{MAX_LANES, Simd};

const SWAP_HALVES: [u8; 16] = [8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7];

/// A sum of products before reduction, as Karatsuba's three terms.
#[derive(Clone, Copy)]
struct Wide<S: Simd> {
    low: S::Vector,
    folded: S::Vector,
    high: S::Vector,
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    fn zero(s: S) -> Self {
        Self { low: s.zero(), folded: s.zero(), high: s.zero() }
    }

    #[inline(always)]
    fn plus_product(self, s: S, a: S::Vector, b: S::Vector) -> Self {
        let a_folded = s.xor(a, s.shuffle_bytes(a, SWAP_HALVES));
        let b_folded = s.xor(b, s.shuffle_bytes(b, SWAP_HALVES));
        Self {
            low: s.xor(self.low, s.clmul_low(a, b)),
            folded: s.xor(self.folded, s.clmul_low(a_folded, b_folded)),
            high: s.xor(self.high, s.clmul_high(a, b)),
        }
    }

    #[inline(always)]
    fn reduce(self, s: S) -> S::Vector {
        let middle = s.xor(self.folded, s.xor(self.low, self.high));
        let middle = s.xor(middle, times_theta_64(s, self.high));
        s.xor(self.low, times_theta_64(s, middle))
    }
}

#[inline(always)]
fn times_theta_64<S: Simd>(s: S, a: S::Vector) -> S::Vector {
    s.xor(s.zip_64(s.zero(), a)[0], s.overflow_of_high(a))
}

#[inline(always)]
fn product<S: Simd>(s: S, a: S::Vector, b: S::Vector) -> S::Vector {
    Wide::zero(s).plus_product(s, a, b).reduce(s)
}

/// The blocks that do not fill a vector, padded with zeros.
#[inline(always)]
fn load_remainder<S: Simd>(s: S, blocks: &[Block]) -> S::Vector {
    let mut padded = [Block::ZERO; MAX_LANES];
    for (padded, &block) in padded.iter_mut().zip(blocks.chunks_exact(S::LANES).remainder()) {
        *padded = block;
    }
    s.load(&padded)
}

#[inline(always)]
pub fn mul<S: Simd>(s: S, a: Block, b: Block) -> Block {
    let mut lanes = [Block::ZERO; MAX_LANES];
    s.store(product(s, s.splat(&a), s.splat(&b)), &mut lanes);
    lanes[0]
}

#[inline(always)]
pub fn mul_each<S: Simd>(s: S, out: &mut [Block], a: &[Block], b: &[Block]) {
    let operands = a.chunks_exact(S::LANES).zip(b.chunks_exact(S::LANES));
    for (out, (a, b)) in out.chunks_exact_mut(S::LANES).zip(operands) {
        s.store(product(s, s.load(a), s.load(b)), out);
    }
}

#[inline(always)]
pub fn scale<S: Simd>(s: S, values: &mut [Block], factor: Block) {
    let factor = s.splat(&factor);
    for values in values.chunks_exact_mut(S::LANES) {
        s.store(product(s, s.load(values), factor), values);
    }
}

#[inline(always)]
pub fn dot<S: Simd>(s: S, a: &[Block], b: &[Block]) -> Block {
    #[cfg(target_feature = "simd128")]
    if a.len() >= super::buckets::FEWEST_TERMS {
        return super::buckets::dot(s, a, b);
    }
    let mut sum = Wide::zero(s);
    for (a, b) in a.chunks_exact(S::LANES).zip(b.chunks_exact(S::LANES)) {
        sum = sum.plus_product(s, s.load(a), s.load(b));
    }
    if !a.len().is_multiple_of(S::LANES) {
        sum = sum.plus_product(s, load_remainder(s, a), load_remainder(s, b));
    }
    s.sum_lanes(sum.reduce(s))
}

#[inline(always)]
pub fn dot_64<S: Simd>(s: S, a: &[Block], b: &[Block]) -> u64 {
    #[inline(always)]
    fn both_halves<S: Simd>(s: S, a: S::Vector, b: S::Vector) -> S::Vector {
        s.xor(s.clmul_low(a, b), s.clmul_high(a, b))
    }

    #[cfg(target_feature = "simd128")]
    if a.len() >= super::buckets::FEWEST_TERMS {
        return super::buckets::dot_64(s, a, b);
    }
    let mut sum = s.zero();
    for (a, b) in a.chunks_exact(S::LANES).zip(b.chunks_exact(S::LANES)) {
        sum = s.xor(sum, both_halves(s, s.load(a), s.load(b)));
    }
    if !a.len().is_multiple_of(S::LANES) {
        sum = s.xor(sum, both_halves(s, load_remainder(s, a), load_remainder(s, b)));
    }
    reduce_64(s.sum_lanes(sum).bits())
}

#[inline(always)]
pub fn mul_tagged<S: Simd>(
    s: S,
    out: &mut [Block],
    a: TaggedBits<'_>,
    b: TaggedBits<'_>,
    width: usize,
) {
    if a.tags.len() == width && b.tags.len() == width {
        // Constant degrees let the compiler unroll the commonest case.
        mul_degrees(s, out, (a, 1), (b, 1), width);
    } else {
        mul_degrees(s, out, (a, a.tags.len() / width), (b, b.tags.len() / width), width);
    }
}

#[inline(always)]
fn mul_degrees<S: Simd>(
    s: S,
    out: &mut [Block],
    (a, a_degree): (TaggedBits<'_>, usize),
    (b, b_degree): (TaggedBits<'_>, usize),
    width: usize,
) {
    for lane in (0..width).step_by(S::LANES) {
        let (a_bits, b_bits) = (s.mask(a.bits >> lane), s.mask(b.bits >> lane));
        let (a, b) = (&a.tags[lane.min(a.tags.len())..], &b.tags[lane.min(b.tags.len())..]);
        // Plane p holds the coefficient of power p + 1, so planes i and j meet in plane i + j + 1.
        for plane in 0..a_degree + b_degree {
            let mut coefficient = s.zero();
            if plane > 0 {
                let mut sum = Wide::zero(s);
                for i in plane.saturating_sub(b_degree)..plane.min(a_degree) {
                    let j = plane - 1 - i;
                    sum = sum.plus_product(s, s.load(&a[i * width..]), s.load(&b[j * width..]));
                }
                coefficient = sum.reduce(s);
            }
            if plane < a_degree {
                coefficient = s.xor(coefficient, s.and(s.load(&a[plane * width..]), b_bits));
            }
            if plane < b_degree {
                coefficient = s.xor(coefficient, s.and(s.load(&b[plane * width..]), a_bits));
            }
            s.store(coefficient, &mut out[plane * width + lane..]);
        }
    }
}

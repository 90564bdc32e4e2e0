//! Inner products with a public vector, where there are no carry-less products.
//!
//! Each term goes into one bucket for each nibble of its public factor, which takes no product at all. The buckets
//! then give, for each bit, the sum of the terms whose factor has it.

use crate::Block;
use crate::simd::Simd;

/// Fewer terms do not pay for emptying the buckets.
pub const FEWEST_TERMS: usize = 16;

#[inline(always)]
fn sums_by_bit<S: Simd>(s: S, terms: &[Block], public: &[Block]) -> [Block; 128] {
    let mut buckets = [[s.zero(); 16]; 32];
    for (term, factor) in terms.iter().zip(public) {
        let term = s.splat(term);
        for ([low, high], byte) in buckets.as_chunks_mut().0.iter_mut().zip(factor.to_bytes()) {
            for bucket in [&mut low[usize::from(byte & 15)], &mut high[usize::from(byte >> 4)]] {
                *bucket = s.xor(*bucket, term);
            }
        }
    }
    let mut sums = [Block::ZERO; 128];
    for (buckets, sums) in buckets.iter_mut().zip(sums.as_chunks_mut::<4>().0) {
        for bit in [3, 2, 1, 0] {
            let mut sum = s.zero();
            for lower in 0..1 << bit {
                let upper = buckets[1 << bit | lower];
                (sum, buckets[lower]) = (s.xor(sum, upper), s.xor(buckets[lower], upper));
            }
            s.store(sum, &mut sums[bit..]);
        }
        *buckets = [s.zero(); 16];
    }
    zeroize::optimization_barrier(&buckets);
    sums
}

/// See [`crate::Kernels::dot`]. `S` has one lane.
#[inline(never)]
pub fn dot<S: Simd>(s: S, terms: &[Block], public: &[Block]) -> Block {
    let mut sums = sums_by_bit(s, terms, public);
    let times_theta = |value: u128| value << 1 ^ 0x87 & (value as i128 >> 127) as u128;
    let total = sums.iter().rfold(0, |higher, sum| times_theta(higher) ^ sum.bits());
    crate::wipe(&mut sums);
    Block::new(total)
}

/// See [`crate::Kernels::dot_64`].
#[inline(never)]
pub fn dot_64<S: Simd>(s: S, terms: &[Block], public: &[Block]) -> u64 {
    let mut sums = sums_by_bit(s, terms, public);
    let halves = sums[..64]
        .iter()
        .zip(&sums[64..])
        .map(|(low, high)| low.low() ^ (high.bits() >> 64) as u64);
    let product = halves.rfold(0, |higher: u128, sum| higher << 1 ^ u128::from(sum));
    crate::wipe(&mut sums);
    super::reduce_64(product)
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;
    use crate::Kernels;
    use crate::simd::x86::AesNi;

    #[test]
    fn buckets_give_the_inner_products() {
        let Some(s) = AesNi::detect() else { return };
        let mut blocks = [Block::ZERO; 4 * FEWEST_TERMS];
        blake3::Hasher::new().finalize_xof().fill(bytemuck::cast_slice_mut(&mut blocks));
        let (a, b) = blocks.split_at(2 * FEWEST_TERMS);
        assert_eq!(dot(s, a, b), Kernels::PORTABLE.dot(a, b));
        assert_eq!(dot_64(s, a, b), Kernels::PORTABLE.dot_64(a, b));
    }
}

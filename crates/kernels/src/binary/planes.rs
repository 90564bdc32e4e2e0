//! Linear operations on planes: slices that hold one block for each bit of a word.

use crate::Block;
use crate::simd::MAX_LANES;

kernels! {
    /// Sets `out` to `a` + `b`. The length is a multiple of 4.
    pub fn xor(out: &mut [Block], a: &[Block], b: &[Block]) {
        assert!(out.len() == a.len() && out.len() == b.len() && out.len().is_multiple_of(MAX_LANES));
    }

    /// Adds `a` to `out`. The length is a multiple of 4.
    pub fn xor_assign(out: &mut [Block], a: &[Block]) {
        assert!(out.len() == a.len() && out.len().is_multiple_of(MAX_LANES));
    }

    /// Adds `one` to `out[i]` where bit i is set. The length is a multiple of 4, up to 64.
    pub fn xor_bits(out: &mut [Block], bits: u64, one: Block) {
        assert!(out.len() <= 64 && out.len().is_multiple_of(MAX_LANES));
    }
}

mod portable {
    use crate::Block;

    pub fn xor(out: &mut [Block], a: &[Block], b: &[Block]) {
        for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
            *out = a ^ b;
        }
    }

    pub fn xor_assign(out: &mut [Block], a: &[Block]) {
        for (out, &a) in out.iter_mut().zip(a) {
            *out ^= a;
        }
    }

    pub fn xor_bits(out: &mut [Block], bits: u64, one: Block) {
        for (place, out) in out.iter_mut().enumerate() {
            *out ^= one.times_bit(bits >> place);
        }
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod vector {
    use crate::Block;
    use crate::simd::Simd;

    #[inline(always)]
    pub fn xor<S: Simd>(s: S, out: &mut [Block], a: &[Block], b: &[Block]) {
        let operands = a.chunks_exact(S::LANES).zip(b.chunks_exact(S::LANES));
        for (out, (a, b)) in out.chunks_exact_mut(S::LANES).zip(operands) {
            s.store(s.xor(s.load(a), s.load(b)), out);
        }
    }

    #[inline(always)]
    pub fn xor_assign<S: Simd>(s: S, out: &mut [Block], a: &[Block]) {
        for (out, a) in out.chunks_exact_mut(S::LANES).zip(a.chunks_exact(S::LANES)) {
            s.store(s.xor(s.load(out), s.load(a)), out);
        }
    }

    #[inline(always)]
    pub fn xor_bits<S: Simd>(s: S, out: &mut [Block], mut bits: u64, one: Block) {
        let one = s.splat(&one);
        for out in out.chunks_exact_mut(S::LANES) {
            s.store(s.xor(s.load(out), s.and(s.mask(bits), one)), out);
            bits >>= S::LANES;
        }
    }
}

//! AArch64 with the AES and PMULL instructions.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{Simd, by_intrinsics, load_and_store};
use crate::Block;

/// NEON with the cryptography extension, which Rust calls `aes`.
#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("aes").then_some(Self(()))
    }
}

impl Simd for Neon {
    type Vector = uint8x16_t;
    const LANES: usize = 1;

    load_and_store!();

    #[inline(always)]
    fn splat(self, block: &Block) -> uint8x16_t {
        cast(*block)
    }

    by_intrinsics! {
        fn mask(bits: u64) -> uint8x16_t { vtstq_u8(vdupq_n_u8(bits as u8), vdupq_n_u8(1)) }
        fn xor(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { veorq_u8(a, b) }
        fn and(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vandq_u8(a, b) }
        fn add_32(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { cast(vaddq_u32(cast(a), cast(b))) }
        fn shift_left_32(a: uint8x16_t, bits: i32) -> uint8x16_t {
            cast(vshlq_u32(cast(a), vdupq_n_s32(bits)))
        }
        fn shift_right_32(a: uint8x16_t, bits: i32) -> uint8x16_t {
            cast(vshlq_u32(cast(a), vdupq_n_s32(-bits)))
        }
        fn shuffle_bytes(a: uint8x16_t, order: [u8; 16]) -> uint8x16_t { vqtbl1q_u8(a, cast(order)) }
        fn zip_8(a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] { [vzip1q_u8(a, b), vzip2q_u8(a, b)] }
        fn zip_32(a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] {
            cast([vzip1q_u32(cast(a), cast(b)), vzip2q_u32(cast(a), cast(b))])
        }
        fn zip_64(a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] {
            cast([vzip1q_u64(cast(a), cast(b)), vzip2q_u64(cast(a), cast(b))])
        }
        fn clmul_low(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
            cast(vmull_p64(vgetq_lane_u64::<0>(cast(a)), vgetq_lane_u64::<0>(cast(b))))
        }
        fn clmul_high(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
            cast(vmull_high_p64(cast(a), cast(b)))
        }
        fn aes_first(state: uint8x16_t, key: uint8x16_t) -> uint8x16_t { vaeseq_u8(state, key) }
        fn aes_middle(state: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
            vaeseq_u8(vaesmcq_u8(state), key)
        }
        fn aes_last(state: uint8x16_t, key: uint8x16_t) -> uint8x16_t { veorq_u8(state, key) }
        fn aes_substitute(state: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
            veorq_u8(vaeseq_u8(state, vdupq_n_u8(0)), key)
        }
    }
}

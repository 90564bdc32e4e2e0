//! The vector operations that the kernels are written against.
//!
//! A value of a type that implements [`Simd`] is proof that the processor has its instructions,
//! so the operations are safe to call. Callers are `#[inline(always)]` and avoid closures, because
//! an intrinsic inlines only into a function that is compiled with its features.

#![allow(unsafe_code)]
#![cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")),
    allow(dead_code)
)]

#[cfg(target_arch = "aarch64")]
pub mod arm;
#[cfg(any(test, target_feature = "simd128"))]
mod tower;
#[cfg(target_feature = "simd128")]
pub mod wasm;
#[cfg(target_arch = "x86_64")]
pub mod x86;

use crate::Block;

/// The most lanes that any instruction set has.
pub const MAX_LANES: usize = 4;

/// Operations on vectors of 128-bit lanes. None mixes lanes, and all take constant time.
pub trait Simd: Copy {
    type Vector: Copy;
    const LANES: usize;

    /// The first `LANES` blocks.
    fn load(self, blocks: &[Block]) -> Self::Vector;
    fn store(self, vector: Self::Vector, blocks: &mut [Block]);
    fn splat(self, block: &Block) -> Self::Vector;
    /// Lane i is all ones if bit i is set, and zero otherwise.
    fn mask(self, bits: u64) -> Self::Vector;

    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add_32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_left_32(self, a: Self::Vector, bits: i32) -> Self::Vector;
    fn shift_right_32(self, a: Self::Vector, bits: i32) -> Self::Vector;
    /// Byte i of a lane becomes its byte `order[i]`, or zero where that is 0x80.
    fn shuffle_bytes(self, a: Self::Vector, order: [u8; 16]) -> Self::Vector;
    /// The elements of `a` and `b` in turn: those from their low halves, then their high halves.
    fn zip_8(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    fn zip_32(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    fn zip_64(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// The carry-less product of the low halves.
    fn clmul_low(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The carry-less product of the high halves.
    fn clmul_high(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// AES-128 is `aes_first` with round key 0, `aes_middle` with keys 1 to 9 and `aes_last` with
    /// key 10. Where one step ends and the next begins differs between processors.
    fn aes_first(self, state: Self::Vector, key: Self::Vector) -> Self::Vector;
    fn aes_middle(self, state: Self::Vector, key: Self::Vector) -> Self::Vector;
    fn aes_last(self, state: Self::Vector, key: Self::Vector) -> Self::Vector;
    /// SubBytes and ShiftRows, then XOR with `key`.
    fn aes_substitute(self, state: Self::Vector, key: Self::Vector) -> Self::Vector;

    /// The carry-less product of the high half and θ^128 = θ^7 + θ^2 + θ + 1.
    #[inline(always)]
    fn overflow_of_high(self, a: Self::Vector) -> Self::Vector {
        self.clmul_high(a, self.splat(&Block::from_halves(0x87, 0x87)))
    }

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.splat(&Block::ZERO)
    }

    #[inline(always)]
    fn splat_32(self, word: u32) -> Self::Vector {
        self.splat(&bytemuck::cast([word; 4]))
    }

    /// Stores lane i at `blocks[i * stride]`.
    #[inline(always)]
    fn scatter(self, vector: Self::Vector, blocks: &mut [Block], stride: usize) {
        let mut lanes = [Block::ZERO; MAX_LANES];
        self.store(vector, &mut lanes);
        for lane in 0..Self::LANES {
            blocks[lane * stride] = lanes[lane];
        }
    }

    /// The XOR of all lanes.
    #[inline(always)]
    fn sum_lanes(self, vector: Self::Vector) -> Block {
        let mut lanes = [Block::ZERO; MAX_LANES];
        self.store(vector, &mut lanes);
        lanes[0] ^ lanes[1] ^ lanes[2] ^ lanes[3]
    }
}

/// Implements methods of [`Simd`] by intrinsics that touch no memory.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! by_intrinsics {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: `self` proves that the processor has these instructions.
            unsafe { $body }
        }
    )*};
}

/// Implements [`Simd::load`] and [`Simd::store`] as unaligned copies.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
macro_rules! load_and_store {
    () => {
        #[inline(always)]
        fn load(self, blocks: &[Block]) -> Self::Vector {
            // SAFETY: a vector is `LANES` blocks of plain bits, and the slice is that long.
            unsafe { blocks[..Self::LANES].as_ptr().cast::<Self::Vector>().read_unaligned() }
        }

        #[inline(always)]
        fn store(self, vector: Self::Vector, blocks: &mut [Block]) {
            // SAFETY: as for `load`.
            unsafe {
                blocks[..Self::LANES].as_mut_ptr().cast::<Self::Vector>().write_unaligned(vector)
            }
        }
    };
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use by_intrinsics;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
use load_and_store;

/// Asks for `place` to be brought into cache. It need not be valid.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch reads nothing, and every x86-64 processor has it.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(place.cast::<i8>().wrapping_add(offset)) };
    }
    let _ = place;
}

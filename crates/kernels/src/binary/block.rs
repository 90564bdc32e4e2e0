use std::ops::{BitXor, BitXorAssign};

use bytemuck::{Pod, Zeroable};

/// 128 bits, little-endian: a seed, a piece of a stream, or an element of
/// GF(2^128) = GF(2)\[θ\]/(θ^128 + θ^7 + θ^2 + θ + 1).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Block([u64; 2]);

impl Block {
    /// All bits clear.
    pub const ZERO: Self = Self::new(0);
    /// The field's one.
    pub const ONE: Self = Self::new(1);

    /// The block with these bits.
    #[inline]
    pub const fn new(bits: u128) -> Self {
        Self([bits as u64, (bits >> 64) as u64])
    }

    /// The block with these halves.
    #[inline]
    pub const fn from_halves(low: u64, high: u64) -> Self {
        Self([low, high])
    }

    /// The block with these bytes.
    #[inline]
    pub const fn from_bytes(bytes: [u8; 16]) -> Self {
        Self::new(u128::from_le_bytes(bytes))
    }

    /// The block that starts with up to 16 `bytes` and ends with zeros.
    pub fn from_prefix(bytes: &[u8]) -> Self {
        let mut padded = [0; 16];
        padded[..bytes.len()].copy_from_slice(bytes);
        Self::from_bytes(padded)
    }

    /// All bits.
    #[inline]
    pub const fn bits(self) -> u128 {
        self.0[0] as u128 | (self.0[1] as u128) << 64
    }

    /// Bits 0 to 63.
    #[inline]
    pub const fn low(self) -> u64 {
        self.0[0]
    }

    /// Bits 64 to 127.
    #[inline]
    pub const fn high(self) -> u64 {
        self.0[1]
    }

    /// The block's bytes.
    #[inline]
    pub const fn to_bytes(self) -> [u8; 16] {
        self.bits().to_le_bytes()
    }

    /// This block times the lowest bit of `bit`, in constant time.
    #[inline]
    pub fn times_bit(self, bit: u64) -> Self {
        // Were the mask visibly 0 or −1, the compiler could turn it into a branch.
        let mask = std::hint::black_box((bit & 1).wrapping_neg());
        Self([self.0[0] & mask, self.0[1] & mask])
    }
}

impl BitXor for Block {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }
}

impl BitXorAssign for Block {
    #[inline]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

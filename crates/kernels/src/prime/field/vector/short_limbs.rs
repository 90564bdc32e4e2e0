//! Limbs of 29 bits, whose products add up in 64 with no carries: 63 of them, or 31 with signs.

pub const BITS: i32 = 29;
pub const MASK: i64 = (1 << BITS) - 1;

//! Kernels on strings of bits: AES streams, GF(2^128), transposes and many short hashes.

#![cfg_attr(
    target_feature = "simd128",
    allow(dead_code, reason = "the portable twins are not called")
)]

mod blake3_lanes;
mod block;
mod gf128;
mod planes;
mod row_hash;
mod seed_hash;
mod streams;
mod transpose;

pub use block::Block;
pub use gf128::TaggedBits;
pub use transpose::{TILE_BLOCKS, TILE_ROWS};

//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! Fast arithmetic. Each kernel is a method of [`Kernels`], written twice: once in plain Rust,
//! and once against the vector operations in `simd`, which every instruction set provides. All
//! of the project's `unsafe` code is in this crate.

#[cfg(target_endian = "big")]
compile_error!("Tacit views blocks as bytes in place, which needs a little-endian target");

#[macro_use]
mod backend;
mod binary;
mod buffer;
mod simd;

pub use backend::{Kernels, UnavailableKernels};
pub use binary::{Block, TILE_BLOCKS, TILE_ROWS, TaggedBits};
pub use buffer::{SecretBuffer, wipe};

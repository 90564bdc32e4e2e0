//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! Fast arithmetic, on the instruction set that [`Kernels`] names. A kernel on bits is written
//! twice: in plain Rust, and against the vector operations in `simd`. A kernel on prime fields is
//! written once, over packed fields of one lane or eight. Apart from mapping files, all of the
//! library's `unsafe` code is in this crate.

#[cfg(target_endian = "big")]
compile_error!("Tacit views blocks as bytes in place, which needs a little-endian target");

#[macro_use]
mod backend;
mod binary;
mod buffer;
pub mod helpers;
mod prime;
mod simd;
pub mod tasks;
pub mod words;

pub use backend::{Kernels, UnavailableKernels};
pub use binary::{Block, TILE_BLOCKS, TILE_ROWS, TaggedBits};
pub use buffer::{SecretBuffer, filled_vec, reserved_vec, wipe};
pub use prime::{
    Columns, ConstantTime, Curve, Domain, Expression, Expressions, FixedBase, Formula, Instruction,
    Integer, KernelField, Listing, MsmTable, Multiples, Point, RegisterProgram, WidePoseidon2,
    bit_reverse, from_affine, normalize, pairing, to_affine,
};

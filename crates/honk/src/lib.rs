//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! Honk: a trace of four wires, proven by sumcheck in zero knowledge. Its columns are opened by Gemini
//! and Shplonk, and then by [`kzg`] or by an inner-product argument, [`ipa`]. `docs/spec/honk.md` has the protocol.

mod circuit;
mod claim;
mod column;
mod conduct;
pub mod ipa;
pub mod kzg;
mod lowering;
mod mask;
mod opening;
mod polynomial;
mod powers;
mod prover;
mod relations;
mod session;
mod shape;
mod sumcheck;
#[cfg(test)]
mod tests;
mod trace;
mod verifier;
mod witness;

pub use circuit::Circuit;
pub use claim::Claim;
pub use column::DEGREE;
pub use shape::{BYTES_PER_ROW, MAX_ROWS, Scheme, Shape};
use tacit_algebra::group::Bn254;
pub use trace::{Trace, check_limit};

/// What is left of BN254's security after the best attacks on its pairing.
pub const SECURITY_BITS: u32 = 100;

type Scalar = tacit_algebra::group::Scalar<Bn254>;
type Point = tacit_kernels::Point<Bn254>;

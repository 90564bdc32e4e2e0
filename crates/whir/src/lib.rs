//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! Spartan's sumcheck (Setty, 2020, §4) over WHIR (Arnon, Chiesa, Fenzi and Yogev, 2024, §5), in zero
//! knowledge. `docs/spec/whir.md` has the protocol, whose step numbers the prover and the verifier follow.
//!
//! Relation:  Az ∘ Bz = Cz, where z holds 1, the public values, first wires, challenges and second wires.
//! Messages:  roots of the wires' codewords; a sumcheck over the rows; one over the columns of wires;
//!            then for each level a folded polynomial's root, and leaves of the level before.
//! Checks:    the work and the roots at each level; at the last, the polynomial's values and one
//!            inner product, into which every earlier claim has been folded.
//! Soundness: error below 2^−128 for each hash query, by proven bounds.
//! Hiding:    pads on the sumchecks, random coefficients under the openings, and a random column.

mod circuit;
mod claim;
mod columns;
mod conduct;
mod masks;
mod merkle;
mod products;
mod prover;
mod rejection;
mod rows;
mod shape;
mod short;
#[cfg(test)]
mod tests;
mod verifier;
mod weights;
mod work;

pub use circuit::Circuit;
pub use prover::prove;
pub use rejection::Rejection;
pub use shape::Shape;
pub use verifier::verify;

/// A forgery takes about 2 to this power of hashes.
pub const SECURITY_BITS: u32 = 128;

type Scalar = tacit_kernels::ConstantTime<ark_bn254::Fr>;

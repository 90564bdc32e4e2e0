//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! VOLE-in-the-head over BN254's scalar field, built so that its whole verifier is a small circuit.
//!
//! Relation:  polynomials f of degree at most D vanish on a witness w and the public values.
//! Messages:  commitments to two seeds for each column, and corrections A and B that turn their
//!            streams into codewords of w and its tags y; then χ. The coefficients a of the
//!            batched f(w + X·y); then Δ. S = w + Δ·y; then γ. A value t for each column, which is
//!            hashed and not sent; then a bit for each column, which names the seed to open.
//! Checks:    the batched f(S) is a at Δ, and the opened seeds give the t that gives the bits.
//! Soundness: about 2^−128 for each hash query, with Poseidon2 as a random oracle. We claim 100
//!            bits, which is also Groth16's level.
//! Hiding:    computational. Each column's other seed hides its part of A, B and S.
//! Binding:   the first hash takes the relation's identifier, the context and the public values.
//!
//! `docs/spec/wrap.md` has the parameters and the arguments.
//!
//! It builds on subspace VOLE (Roy, "SoftSpokenOT", 2022, §3) and its opening in the head (Baum et al., 2023).

mod circuit;
mod client;
mod code;
mod layout;
mod machine;
mod message;
mod native;
mod oracle;
mod plain;
mod publics;
mod rejection;
mod relation;
#[cfg(test)]
mod tests;
mod verifier;

pub use circuit::{constraints, relayer_witness};
pub use client::prove;
pub use layout::{Gadget, Layout};
pub use native::verify;
pub use publics::{PublicShape, context_element, public_elements};
pub use rejection::Rejection;
pub use relation::{Claim, Relation};

/// The level that we claim, on chain or off.
pub const SECURITY_BITS: u32 = 100;

type Scalar = tacit_kernels::ConstantTime<ark_bn254::Fr>;

//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! VOLE-in-the-head for Boolean statements. `docs/spec/vole.md` has the whole protocol.
//!
//! Relation:  committed bits w satisfy constraints of degree at most d over GF(2).
//! Messages:  a seed tree fixes a VOLE correlation q = v + u·Δ. The prover sends corrections that
//!            make its repetitions share u; a hash of u, to show that they do; e = w + u; the
//!            coefficients of the batched constraints as a polynomial in Δ; and, once Δ is drawn,
//!            every seed but one in each repetition.
//! Checks:    the verifier rebuilds q, and from it the three messages that the proof leaves out,
//!            and accepts if the transcript then yields Δ.
//! Soundness: d/2^128 for each hash query.
//! Hiding:    one unopened stream in each repetition makes u pseudorandom, and separate parts of
//!            u mask every message.
//!
//! It is VOLE-in-the-head (Baum et al., CRYPTO 2023, §3), with the GGM tree, grinding and hashes of FAEST v2.

mod claim;
mod consistency;
mod layout;
mod matrix;
mod opening;
mod profile;
mod prover;
mod quicksilver;
mod rejection;
mod source;
#[cfg(test)]
mod tests;
mod threads;
mod tree;
mod verifier;

pub use claim::{Claim, Relation};
pub use layout::Layout;
pub use profile::Profile;
pub use prover::prove;
pub use quicksilver::GateRelation;
pub use rejection::Rejection;
pub use verifier::{read_profile, verify};

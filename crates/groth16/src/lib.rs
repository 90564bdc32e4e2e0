//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! Groth16 on BN254, with snarkjs's reduction, so that one prover serves our keys and `.zkey` files.
//!
//! Relation:  a witness satisfies the rows of a constraint system with these public values.
//! Messages:  A and C in G1, and B in G2.
//! Checks:    e(A, B) = e(α, β)·e(Σ xᵢ·ICᵢ, γ)·e(C, δ), with each point in its group.
//! Soundness: about 100 bits, in the generic group model, if nobody kept the setup's secrets.
//! Hiding:    perfect, under a well-formed key.
//!
//! It is the argument of Groth, "On the size of pairing-based non-interactive arguments" (2016), §3.2, on a QAP.

pub mod ceremony;
mod check;
mod points;
mod proof;
mod prover;
mod proving_key;
mod setup;
mod verifier;
mod verifying_key;
mod zkey;

pub use proof::Proof;
pub use proving_key::{Origin, ProvingKey};
pub use setup::{estimate, setup};
pub use verifier::{Rejection, Verifier};
pub use verifying_key::VerifyingKey;

/// The security level, by current estimates of discrete logarithms in BN254's target group.
pub const SECURITY_BITS: u32 = 100;

/// The rows of the polynomial problem: the system's, then one for the constant and for each
/// public value. Those bind a public value even if no other row reads it.
fn qap_rows(rows: usize, publics: usize) -> usize {
    rows + publics + 1
}

/// The domain of a key that we make. A ceremony's is a power of two.
fn domain_size(rows: usize, publics: usize) -> usize {
    tacit_kernels::Domain::<ark_bn254::Fr>::least_size(qap_rows(rows, publics))
}

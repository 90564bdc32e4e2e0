//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! Arguments from discrete logarithms, with no trusted setup: QESA (Hoffmann, Klooß and Rupp, 2019)
//! for quadratic equations, and range proofs and shuffles on the same inner-product argument.
//!
//! Each part takes a prover or verifier whose transcript already holds the whole statement.
//! `docs/spec/qesa.md` has the arguments, and says which parts are our own.

pub mod digits;
pub mod election;
pub mod inner_product;
pub mod lookup;
mod matrix;
mod pedersen;
pub mod qesa;
pub mod range;
pub mod shuffle;
#[cfg(test)]
mod tests;

use tacit_algebra::group::Ristretto;
use tacit_core::transcript::Transcript;

/// A scalar of Ristretto, the group of all commitments and ciphertexts that users hold.
pub type RistrettoScalar = tacit_algebra::group::Scalar<Ristretto>;

/// Generic attacks on a group of 2^252 elements.
pub const RISTRETTO_SECURITY_BITS: u32 = 126;

/// The least length f·2^r, for f among `factors`, that holds `slots`.
pub fn padded_length(slots: usize, factors: &[usize]) -> usize {
    let lengths = factors.iter().map(|factor| factor * slots.div_ceil(*factor).next_power_of_two());
    lengths.min().expect("there are factors")
}

/// The start of every transcript: the protocol, the group and its generators, and the caller's context.
pub fn transcript<G: tacit_algebra::group::Group>(
    protocol: &'static str,
    context: &[u8],
) -> Transcript {
    let mut transcript = Transcript::new(protocol);
    transcript.absorb("group", G::NAME.as_bytes());
    transcript.absorb("generators", b"tacit generators 1");
    transcript.absorb("context", context);
    transcript
}

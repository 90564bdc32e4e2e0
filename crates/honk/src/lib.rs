//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! Honk: a trace of four wires, proven by sumcheck in zero knowledge. Its columns are opened by Gemini
//! and Shplonk, and then by [`kzg`] or by an inner-product argument, [`ipa`]. `docs/honk.md` has the protocol.

mod circuit;
mod column;
pub mod ipa;
pub mod kzg;
mod lowering;
mod mask;
mod opening;
mod polynomial;
mod prover;
mod ptau;
mod relations;
mod shape;
mod sumcheck;
#[cfg(test)]
mod tests;
mod trace;
mod verifier;
mod witness;

use ark_bn254::Fr;
pub use circuit::Circuit;
pub use ptau::Ptau;
pub use relations::DEGREE;
pub use shape::{BYTES_PER_ROW, MAX_ROWS, Scheme, Shape};
use tacit_algebra::group::Bn254;
use tacit_core::transcript::Transcript;
pub use trace::{Trace, check_limit};

/// What is left of BN254's security after the best attacks on its pairing.
pub const SECURITY_BITS: u32 = 100;

type Scalar = tacit_algebra::group::Scalar<Bn254>;
type Point = tacit_kernels::Point<Bn254>;

/// What a proof is about, beside its circuit.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// The public values.
    pub publics: &'a [Fr],
    /// What the proof is bound to.
    pub context: &'a [u8],
}

impl Claim<'_> {
    /// `circuit` must bind the shape, the fixed columns and the commitments' basis.
    fn transcript(&self, scheme: Scheme, circuit: &[u8]) -> Transcript {
        let mut transcript = Transcript::new("tacit honk 1");
        transcript.absorb_number("scheme", scheme as usize);
        transcript.absorb("circuit", circuit);
        transcript.absorb("public values", &tacit_algebra::scalars::to_bytes(self.scalars()));
        transcript.absorb("context", self.context);
        transcript
    }

    fn scalars(&self) -> &[Scalar] {
        bytemuck::TransparentWrapper::wrap_slice(self.publics)
    }
}

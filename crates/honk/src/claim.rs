use ark_bn254::Fr;
use tacit_core::transcript::Transcript;

use crate::{Scalar, Scheme};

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
    pub(crate) fn transcript(&self, scheme: Scheme, circuit: &[u8]) -> Transcript {
        let mut transcript = Transcript::new("tacit honk 1");
        transcript.absorb_number("scheme", scheme as usize);
        transcript.absorb("circuit", circuit);
        transcript.absorb("public values", &tacit_algebra::scalars::to_bytes(self.scalars()));
        transcript.absorb("context", self.context);
        transcript
    }

    pub(crate) fn scalars(&self) -> &[Scalar] {
        bytemuck::TransparentWrapper::wrap_slice(self.publics)
    }
}

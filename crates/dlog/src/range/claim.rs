use ark_curve25519::Fr;
use ark_ff::BigInt;
use tacit_algebra::argument::{Prover, Rejection, Verifier};
use tacit_algebra::group::Ristretto;
use tacit_core::Result;
use tacit_core::transcript::Transcript;

use crate::RistrettoScalar as Scalar;
use crate::digits::Digits;

/// A value and its blinding.
pub type Opening = [Scalar; 2];

/// How the values are split and checked. The numbers are stored, and never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Digits of up to eight bits, looked up.
    Digits = 0,
    /// Bits, in QESA.
    Qesa = 1,
    /// QESA on bits, with challenges of 128 bits in its rounds.
    QesaShort = 2,
    /// Bits, in Bulletproofs.
    Bulletproofs = 3,
}

/// What a proof is about.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// The method.
    pub method: Method,
    /// The least value.
    pub minimum: Scalar,
    /// The greatest value less the least. It is below 2^252.
    pub width: BigInt<4>,
    /// The commitments, encoded.
    pub commitments: &'a [u8],
    /// The caller's context.
    pub context: &'a [u8],
}

/// A method, ready for one claim.
pub(crate) trait Protocol {
    /// The length of its vectors.
    fn length(&self) -> usize;
    /// How it splits a value.
    fn digits(&self) -> &Digits<Fr>;
    /// Binds its parameters.
    fn absorb_into(&self, statement: &mut Transcript);
    /// The proof, for all values' digits end to end.
    fn prove(&self, prover: &mut Prover<'_, Ristretto>, digits: &[u8], openings: &[Opening]);
    fn verify(&self, verifier: &mut Verifier<'_, Ristretto>) -> Result<(), Rejection>;
}

/// Each digit's coefficient in Σ weight_i·value_i.
pub fn coefficients(digits: &Digits<Fr>, weights: &[Scalar]) -> impl Iterator<Item = Scalar> {
    weights.iter().flat_map(|&weight| digits.places.iter().map(move |place| weight * place.weight))
}

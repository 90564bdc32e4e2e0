use tacit_algebra::argument::{Prover, Rejection, Verifier};
use tacit_algebra::group::Group;
use tacit_core::Result;

use crate::matrix::Matrix;

/// A protocol, ready for one statement.
pub trait Argument<G: Group> {
    /// The length of its vectors.
    fn length(&self) -> usize;
    fn prove(&self, prover: &mut Prover<'_, G>, s: &Matrix);
    fn verify(&self, verifier: &mut Verifier<'_, G>) -> Result<(), Rejection>;
}

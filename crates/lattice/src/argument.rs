use tacit_algebra::argument::{Prover, Rejection, Verifier};
use tacit_algebra::group::Group;
use tacit_core::Result;

/// A protocol, ready for one statement.
pub trait Argument<G: Group> {
    /// The length of its vectors.
    fn length(&self) -> usize;
    fn prove(&self, prover: &mut Prover<'_, G>, secret: &[i64]);
    fn verify(&self, verifier: &mut Verifier<'_, G>) -> Result<(), Rejection>;
}

//! What a verifier leaves to be worked out: one sum, alone or with those of other proofs.

use tacit_core::transcript::Transcript;
use tacit_kernels::Kernels;
use tracing::info_span;

use crate::generators::{Generators, Sum};
use crate::group::{Group, Scalar};
use crate::transcript::{Rejection, SHORT_BYTES, draw};

const TERMS_AT_ONCE: usize = 1 << 21;

/// A sum that is the identity if a proof holds.
pub struct Check<G: Group> {
    pub(super) sum: Sum<G>,
    pub(super) encodings: Vec<u8>,
    /// For each encoding, what it is part of and its scalar.
    pub(super) terms: Vec<(&'static str, Scalar<G>)>,
    /// A hash of the statement and the whole proof.
    pub(super) digest: [u8; 32],
}

impl<G: Group> Check<G> {
    /// The sum, with its encoded points.
    pub fn decoded(mut self, kernels: Kernels) -> Result<Sum<G>, Rejection> {
        let points = G::decode(kernels, &self.encodings)
            .map_err(|place| Rejection::Point(self.terms[place].0))?;
        self.sum.add_points(&points, |place| self.terms[place].1);
        Ok(self.sum)
    }

    /// Works the check out over `generators`.
    pub fn holds_over(self, generators: &Generators<G>) -> Result<(), Rejection> {
        let sum = info_span!("decoding").in_scope(|| self.decoded(generators.kernels))?;
        let total = info_span!("msm").in_scope(|| generators.evaluate_vartime(&[sum]));
        G::is_identity(&total[0]).then_some(()).ok_or(Rejection::Equation)
    }
}

/// Any number of checks, worked out as one sum whenever they would take too much memory to keep.
pub struct Batch<G: Group> {
    kernels: Kernels,
    checks: Vec<Check<G>>,
    terms: usize,
}

impl<G: Group> Batch<G> {
    /// No checks.
    pub fn new(kernels: Kernels) -> Self {
        Self { kernels, checks: Vec::new(), terms: 0 }
    }

    /// Adds a check. A rejection may be that of an earlier one.
    pub fn push(&mut self, check: Check<G>) -> Result<(), Rejection> {
        self.terms += 2 * check.sum.length() + check.terms.len();
        self.checks.push(check);
        if self.terms < TERMS_AT_ONCE {
            Ok(())
        } else {
            std::mem::replace(self, Self::new(self.kernels)).finish()
        }
    }

    /// Works out the checks that are left.
    pub fn finish(self) -> Result<(), Rejection> {
        check_all(self.kernels, self.checks)
    }
}

/// Works out checks as one sum. Its weights follow from all the proofs, so that no two errors can be
/// made to cancel.
pub fn check_all<G: Group>(kernels: Kernels, checks: Vec<Check<G>>) -> Result<(), Rejection> {
    let weights = later_weights(&checks);
    let mut checks = checks.into_iter();
    let Some(mut all) = checks.next() else { return Ok(()) };
    for (check, weight) in checks.zip(weights) {
        all.sum.add_sum(&check.sum, weight);
        all.encodings.extend(check.encodings);
        all.terms.extend(check.terms.into_iter().map(|(part, scalar)| (part, scalar * weight)));
    }
    let generators = Generators::get(kernels, all.sum.length());
    all.holds_over(&generators)
}

/// The weights of all checks but the first, which has 1.
fn later_weights<G: Group>(checks: &[Check<G>]) -> Vec<Scalar<G>> {
    let mut transcript = Transcript::new("tacit batch 1");
    checks.iter().for_each(|check| transcript.absorb("proof", &check.digest));
    draw(&mut transcript, "weights", checks.len().saturating_sub(1), SHORT_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use tacit_kernels::ConstantTime;

    use crate::argument::Verifier;
    use crate::generators::Single;
    use crate::group::Ristretto;
    use crate::scalars;

    /// The check of a proof whose last and only message must be zero.
    fn check(error: Scalar<Ristretto>) -> Check<Ristretto> {
        let proof = scalars::to_bytes(&[error]);
        let mut verifier = Verifier::<Ristretto>::new(Transcript::new("test"), &proof);
        let last = verifier.receive_scalars("last", 1).unwrap()[0];
        verifier.sum().add_single(Single::Product, last);
        verifier.finish().unwrap()
    }

    #[test]
    fn errors_that_cancel_under_a_batchs_weights_change_those_weights() {
        let (kernels, honest) = (Kernels::fastest(), [ConstantTime::ZERO; 2].map(check));
        let forgery = || [later_weights(&honest)[0], -ConstantTime::ONE].map(check);
        let unabsorbed = forgery().map(|check| Check { digest: honest[0].digest, ..check });
        assert_eq!(check_all(kernels, unabsorbed.into()), Ok(()));
        assert_eq!(check_all(kernels, forgery().into()), Err(Rejection::Equation));
    }
}

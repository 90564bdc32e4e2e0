//! Ties values in Pedersen commitments to the witness of another argument.
//!
//! Relation:  each V_i is v_i·K + r_i·K′.
//! Messages:  T = m·K + m′·K′, with the witness, which holds m; then independent α_i. The answers
//!            are z = m + Σ α_i·v_i and z′ = m′ + Σ α_i·r_i.
//! Checks:    z·K + z′·K′ = T + Σ α_i·V_i. The caller shows that its witness gives the same z.

use tacit_algebra::argument::{Coins, Prover, Received, Rejection, Verifier};
use tacit_algebra::generators::Sum;
use tacit_algebra::group::{Group, Scalar};

/// A value and its blinding.
pub type Opening<G> = [Scalar<G>; 2];

/// The α_i, and z.
pub struct Combination<G: Group> {
    pub weights: Vec<Scalar<G>>,
    pub value: Scalar<G>,
}

/// Answers for `openings`, where `masks` opens T.
pub fn answer<G: Group>(
    prover: &mut Prover<'_, G>,
    masks: Opening<G>,
    openings: &[Opening<G>],
) -> Combination<G> {
    let weights = prover.draw_many("commitments' weights", openings.len());
    let answers = [0, 1].map(|part| {
        openings
            .iter()
            .zip(&weights)
            .fold(masks[part], |sum, (opening, weight)| sum + opening[part] * weight)
    });
    prover.send_scalars("commitments' answers", &answers);
    Combination { weights, value: answers[0] }
}

/// The verifier's side.
pub struct Answer<G: Group> {
    pub combination: Combination<G>,
    blinding: Scalar<G>,
}

impl<G: Group> Answer<G> {
    pub fn receive(verifier: &mut Verifier<'_, G>, commitments: &[u8]) -> Result<Self, Rejection> {
        let weights =
            verifier.draw_many("commitments' weights", commitments.len() / G::POINT_BYTES);
        let answers = verifier.receive_scalars("commitments' answers", 2)?;
        Ok(Self { combination: Combination { weights, value: answers[0] }, blinding: answers[1] })
    }

    /// It must follow the proof's last message, since it draws the weight that merges it.
    pub fn check(self, verifier: &mut Verifier<'_, G>, mask: Received, commitments: &[u8]) {
        let weight = verifier.draw("commitments' check");
        verifier.sum().add_sum(&Sum::commitment(self.combination.value, self.blinding), weight);
        verifier.add(mask, -weight);
        verifier.add_encoded("the list of commitments", commitments, |index| {
            -weight * self.combination.weights[index]
        });
    }
}

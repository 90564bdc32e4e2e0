//! QESA_Copy: equations on values in commitments over the generators G themselves.
//!
//! Relation:  each V_i commits to values on the key slots, and is blinded on the last slot. The
//!            witness holds a copy of each value, and the equations read only the copies.
//! Messages:  C1, with zeros in the key slots; then independent α_i, and QESA on C1 + Σ α_i·V_i.
//! Checks:    each key slot is Σ α_i·(its copy for V_i).
//!
//! It does not show that a V_i has no part on other generators. [`super::committed`] does, for
//! commitments to single values.

use tacit_algebra::argument::{Coins, Prover, Rejection, Verifier};
use tacit_algebra::generators::{Side, Sum};
use tacit_algebra::group::{Group, Scalar};
use tacit_kernels::ConstantTime;

use crate::qesa::{Equations, Layout, LinearForm, Mode, Quadratic, System};

/// The statement. The transcript must hold all of it.
pub struct Copies<'a, G: Group> {
    /// One from [`Layout::in_order`].
    pub layout: Layout,
    /// The equations on the copies.
    pub equations: &'a dyn Equations<G::ScalarField>,
    /// The V_i, encoded.
    pub commitments: &'a [u8],
    /// Each key slot, with the variable that copies it for each commitment.
    pub keys: &'a [(usize, Vec<usize>)],
}

impl<G: Group> Copies<'_, G> {
    /// Each opening lists a commitment's slots and values, its blinding included.
    pub fn prove(
        &self,
        prover: &mut Prover<'_, G>,
        variables: &[Scalar<G>],
        openings: &[LinearForm<G::ScalarField>],
    ) {
        let mut slots = self.layout.fill(prover, variables);
        prover.send_points("witness", &[Sum::over(Side::G, &slots)]);
        let (weights, ties) = self.draw_ties(prover);
        for (opening, weight) in openings.iter().zip(weights) {
            opening.iter().for_each(|&(slot, value)| slots[slot] += value * weight);
        }
        System { layout: self.layout, equations: &[self.equations, &ties] }
            .prove_committed(prover, &slots);
    }

    /// Verifies [`Self::prove`].
    pub fn verify(&self, verifier: &mut Verifier<'_, G>) -> Result<(), Rejection> {
        let [commitment] = verifier.receive_points("witness")?;
        let (weights, ties) = self.draw_ties(verifier);
        let scalar = System { layout: self.layout, equations: &[self.equations, &ties] }
            .verify_committed(verifier)?;
        verifier.add(commitment, scalar);
        verifier.add_encoded("the list of commitments", self.commitments, |index| {
            scalar * weights[index]
        });
        Ok(())
    }

    /// Powers would not do for the α_i: a V_i with a part on its own copy gives a term in α_i².
    fn draw_ties(
        &self,
        coins: &mut impl Coins<G::ScalarField>,
    ) -> (Vec<Scalar<G>>, Quadratic<G::ScalarField>) {
        assert!(self.layout.mode != Mode::Compact, "variables must be their own slots");
        let weights =
            coins.draw_many("commitments' weights", self.commitments.len() / G::POINT_BYTES);
        let ties = self.keys.iter().map(|(key, copies)| {
            copies
                .iter()
                .copied()
                .zip(weights.iter().copied())
                .chain([(*key, -ConstantTime::ONE)])
                .collect()
        });
        let ties = Quadratic::linear(ties);
        (weights, ties)
    }
}

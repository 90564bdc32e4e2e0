//! Range proofs on digits of up to eight bits, which makes the vectors two to five times shorter.
//!
//! The lookup's vector has the digits, their counts and the mask m of the commitments' combination,
//! and its one linear constraint is m + Σ α_i·(minimum + Σ weight·digit) = z.

use ark_curve25519::Fr;
use tacit_algebra::argument::{Coins, Prover, Rejection, Verifier};
use tacit_algebra::generators::{Side, Single, Sum};
use tacit_algebra::group::Ristretto;
use tacit_algebra::scalars::Secrets;
use tacit_core::transcript::Transcript;
use tracing::info_span;

use super::{Claim, Opening, Protocol, Scalar};
use crate::digits::Digits;
use crate::lookup::{Lookup, Reciprocals, Weights};
use crate::pedersen::{self, Answer, Combination};

pub struct ByDigits<'a> {
    claim: Claim<'a>,
    radix_bits: u32,
    digits: Digits<Fr>,
    pub lookup: Lookup,
}

/// A proof that has come as far as e.
pub struct Committed {
    pub vector: Secrets<Fr>,
    /// For W1, nothing, and W3.
    pub blindings: Secrets<Fr>,
    pub combination: Combination<Ristretto>,
    pub reciprocals: Reciprocals<Fr>,
}

impl<'a> ByDigits<'a> {
    /// With the largest radix that gives the shortest vectors.
    pub fn new(claim: Claim<'a>) -> Self {
        let candidates = (1..=8).rev().map(|radix_bits| {
            let digits = Digits::new(claim.width, radix_bits);
            let sizes =
                Vec::from_iter(digits.places.iter().map(|place| place.size)).repeat(claim.count());
            Self { claim, radix_bits, digits, lookup: Lookup::new(sizes, 1, &[1, 3], None) }
        });
        candidates.min_by_key(|candidate| candidate.lookup.length).expect("there are radices")
    }

    /// Sends W1 and T for a vector that lacks only m, and answers for the commitments.
    pub fn commit(
        &self,
        prover: &mut Prover<'_, Ristretto>,
        mut vector: Secrets<Fr>,
        openings: &[Opening],
    ) -> Committed {
        let masks = prover.sample_many(2);
        let mut blindings = prover.sample_many(3);
        (vector[self.lookup.slots()], blindings[1]) = (masks[0], Scalar::ZERO);
        prover.send_points(
            "digits",
            &[
                Sum::over(Side::G, &vector).plus(Single::Blinding, blindings[0]),
                Sum::commitment(masks[0], masks[1]),
            ],
        );
        let combination = pedersen::answer(prover, [masks[0], masks[1]], openings);
        Committed {
            vector,
            blindings,
            combination,
            reciprocals: self.lookup.draw_reciprocals(prover),
        }
    }

    /// The rest of the proof, once W3 has committed to `b`.
    pub fn finish(
        &self,
        prover: &mut Prover<'_, Ristretto>,
        Committed { vector, blindings, combination, reciprocals }: Committed,
        b: &[Scalar],
    ) {
        let weights = self.draw_weights(prover, &reciprocals, &combination);
        self.lookup.prove(
            prover,
            weights,
            [&vector, b],
            [blindings[0], blindings[1], blindings[2]],
        );
    }

    fn draw_weights(
        &self,
        coins: &mut impl Coins<ark_curve25519::Fr>,
        reciprocals: &Reciprocals<Fr>,
        combination: &Combination<Ristretto>,
    ) -> Weights<Ristretto> {
        self.lookup.draw_weights(coins, reciprocals, 1, |weight, on_vector| {
            let weights =
                Vec::from_iter(combination.weights.iter().map(|&alpha| alpha * weight[0]));
            on_vector
                .iter_mut()
                .zip(super::coefficients(&self.digits, &weights))
                .for_each(|(place, coefficient)| *place = coefficient);
            on_vector[self.lookup.slots()] = weight[0];
            combination.value * weight[0] - self.claim.minimum * weights.into_iter().sum::<Scalar>()
        })
    }
}

impl Protocol for ByDigits<'_> {
    fn length(&self) -> usize {
        self.lookup.length
    }

    fn digits(&self) -> &Digits<Fr> {
        &self.digits
    }

    fn absorb_into(&self, statement: &mut Transcript) {
        statement.absorb_number("length", self.lookup.length);
        statement.absorb_number("radix", 1 << self.radix_bits);
    }

    fn prove(&self, prover: &mut Prover<'_, Ristretto>, digits: &[u8], openings: &[Opening]) {
        let phase = info_span!("commitments").entered();
        let committed = self.commit(prover, self.lookup.vector(digits), openings);
        let b = committed.reciprocals.of(digits);
        prover.send_points(
            "reciprocals",
            &[Sum::over(Side::H, &b).plus(Single::Blinding, committed.blindings[2])],
        );
        drop(phase);
        self.finish(prover, committed, &b);
    }

    fn verify(&self, verifier: &mut Verifier<'_, Ristretto>) -> Result<(), Rejection> {
        let [digits, mask] = verifier.receive_points("digits")?;
        let answer = Answer::receive(verifier, self.claim.commitments)?;
        let reciprocals = self.lookup.draw_reciprocals(verifier);
        let [b] = verifier.receive_points("reciprocals")?;
        let weights = self.draw_weights(verifier, &reciprocals, &answer.combination);
        self.lookup.verify(verifier, weights, [Some(digits), None, Some(b)])?;
        answer.check(verifier, mask, self.claim.commitments);
        Ok(())
    }
}

//! The paper's range proof: a QESA equation for each bit, tied to the commitments.
//!
//! The paper is Hoffmann, Klooß and Rupp (CCS 2019, ePrint 2019/944).

use ark_curve25519::Fr;
use tacit_algebra::argument::{Prover, Rejection, Verifier};
use tacit_algebra::group::Ristretto;
use tacit_algebra::scalars;
use tacit_core::transcript::Transcript;

use super::{Claim, Opening, Protocol, Scalar};
use crate::digits::Digits;
use crate::inner_product::Width;
use crate::qesa::committed::Linked;
use crate::qesa::{Equations, Layout, Product};

/// The variables are the constant, and then the bits.
pub struct Bits<'a> {
    claim: Claim<'a>,
    digits: Digits<Fr>,
    layout: Layout,
}

impl<'a> Bits<'a> {
    pub fn new(claim: Claim<'a>, width: Width) -> Self {
        let digits = Digits::new(claim.width, 1);
        Self {
            layout: Layout { width, ..Layout::smallest(claim.count() * digits.places.len() + 2) },
            claim,
            digits,
        }
    }

    fn with_linked<T>(&self, work: impl FnOnce(Linked<'_, Ristretto>) -> T) -> T {
        let values = &|weights: &[Scalar]| {
            let minimums = self.claim.minimum * weights.iter().copied().sum::<Scalar>();
            (0..)
                .zip([minimums].into_iter().chain(super::coefficients(&self.digits, weights)))
                .collect()
        };
        work(Linked {
            layout: self.layout,
            variables: 1 + self.count(),
            equations: self,
            commitments: self.claim.commitments,
            values,
        })
    }
}

impl Equations<Fr> for Bits<'_> {
    fn count(&self) -> usize {
        self.claim.count() * self.digits.places.len()
    }

    fn visit(&self, product: &mut Product<'_, Fr>) {
        for bit in 1..=self.count() {
            product.equation();
            product.term([(bit, Scalar::ONE)], [(bit, Scalar::ONE), (0, -Scalar::ONE)]);
        }
    }
}

impl Protocol for Bits<'_> {
    fn length(&self) -> usize {
        self.layout.length
    }

    fn digits(&self) -> &Digits<Fr> {
        &self.digits
    }

    fn absorb_into(&self, statement: &mut Transcript) {
        self.layout.absorb_into(statement);
    }

    fn prove(&self, prover: &mut Prover<'_, Ristretto>, bits: &[u8], openings: &[Opening]) {
        let variables = scalars::tabulate(1 + bits.len(), |place| {
            place.checked_sub(1).map_or(Scalar::ONE, |bit| Scalar::from_u64(bits[bit].into()))
        });
        self.with_linked(|linked| linked.prove(prover, &variables, openings));
    }

    fn verify(&self, verifier: &mut Verifier<'_, Ristretto>) -> Result<(), Rejection> {
        self.with_linked(|linked| linked.verify(verifier))
    }
}

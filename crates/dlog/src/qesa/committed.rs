//! Equations on values in Pedersen commitments.
//!
//! The witness gains a last variable m, and the equations gain m + Σ α_i·ℓ_i(w) = z, where ℓ_i(w) is
//! the value that commitment i must hold. The witness is fixed before the α_i, so each is.

use tacit_algebra::argument::{Check, Prover, Rejection, Verifier};
use tacit_algebra::generators::{Generators, Side, Sum};
use tacit_algebra::group::{Group, Ristretto, Scalar};
use tacit_algebra::scalars;
use tacit_core::header::{self, Kind};
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, memory};
use tacit_kernels::{ConstantTime, Kernels};
use zeroize::Zeroizing;

use super::{Equations, Layout, LinearForm, Quadratic, System};
use crate::RistrettoScalar;
use crate::pedersen::{self, Answer, Combination, Opening};

/// Σ weight_i·ℓ_i.
pub type Values<'a, G> =
    &'a dyn Fn(&[Scalar<G>]) -> LinearForm<<G as ark_ec::CurveConfig>::ScalarField>;

/// The statement. The transcript must hold all of it.
pub struct Linked<'a, G: Group> {
    /// It has room for one more than the variables.
    pub layout: Layout,
    /// Their number, the constant included.
    pub variables: usize,
    /// The equations.
    pub equations: &'a dyn Equations<G::ScalarField>,
    /// The commitments, encoded.
    pub commitments: &'a [u8],
    /// What they hold.
    pub values: Values<'a, G>,
}

impl<G: Group> Linked<'_, G> {
    /// The proof.
    pub fn prove(
        &self,
        prover: &mut Prover<'_, G>,
        variables: &[Scalar<G>],
        openings: &[Opening<G>],
    ) {
        let masks = Zeroizing::new([prover.sample(), prover.sample()]);
        let slots = self.layout.fill(prover, &Zeroizing::new([variables, &masks[..1]].concat()));
        prover.send_points(
            "witness",
            &[Sum::over(Side::G, &slots), Sum::commitment(masks[0], masks[1])],
        );
        let tie = self.tie(&pedersen::answer(prover, *masks, openings));
        System { layout: self.layout, equations: &[self.equations, &tie] }
            .prove_committed(prover, &slots);
    }

    /// Verifies it.
    pub fn verify(&self, verifier: &mut Verifier<'_, G>) -> Result<(), Rejection> {
        let [witness, mask] = verifier.receive_points("witness")?;
        let answer = Answer::receive(verifier, self.commitments)?;
        let tie = self.tie(&answer.combination);
        let scalar = System { layout: self.layout, equations: &[self.equations, &tie] }
            .verify_committed(verifier)?;
        verifier.add(witness, scalar);
        answer.check(verifier, mask, self.commitments);
        Ok(())
    }

    fn tie(&self, combination: &Combination<G>) -> Quadratic<G::ScalarField> {
        let mut form = (self.values)(&combination.weights);
        form.extend([(self.variables, ConstantTime::ONE), (0, -combination.value)]);
        Quadratic::linear([form])
    }
}

/// A user's own equations, over commitments on Ristretto.
pub struct Claim<'a> {
    /// The number of variables, the constant included.
    pub variables: usize,
    /// The equations.
    pub equations: &'a Quadratic<ark_curve25519::Fr>,
    /// The variable that each commitment holds.
    pub committed: &'a [usize],
    /// The commitments, encoded.
    pub commitments: &'a [u8],
    /// The caller's context.
    pub context: &'a [u8],
}

impl Claim<'_> {
    /// Proves that `variables` solve the equations, given each commitment's blinding.
    pub fn prove(
        &self,
        kernels: Kernels,
        variables: &[RistrettoScalar],
        blindings: &[RistrettoScalar],
    ) -> Result<Vec<u8>> {
        if let Some(equation) = self.equations.first_false(variables) {
            return Err(Error::unsatisfied(format!(
                "the values do not satisfy equation {equation}"
            )));
        }
        let openings = Zeroizing::new(Vec::from_iter(
            self.committed
                .iter()
                .zip(blindings)
                .map(|(&variable, &blinding)| [variables[variable], blinding]),
        ));
        self.with_linked(|linked, statement| {
            memory::require(
                super::rows::BYTES_PER_SLOT * linked.layout.length as u64,
                "this proof",
            )?;
            let random = Hedged::new(
                &statement,
                &scalars::to_bytes(&Zeroizing::new([variables, blindings].concat())),
            )?;
            let generators = Generators::for_prover(kernels, linked.layout.length);
            let mut prover =
                Prover::new(&generators, statement, &Kind::QuadraticProof.header(), random);
            linked.prove(&mut prover, variables, &openings);
            Ok(prover.finish())
        })
    }

    /// The check of a proof.
    pub fn check(&self, proof: &[u8]) -> Result<Check<Ristretto>, Rejection> {
        self.with_linked(|linked, statement| {
            let mut verifier = Verifier::new(statement, header::body(proof, Kind::QuadraticProof)?);
            linked.verify(&mut verifier)?;
            verifier.finish()
        })
    }

    fn with_linked<T>(&self, work: impl FnOnce(&Linked<'_, Ristretto>, Transcript) -> T) -> T {
        assert_eq!(self.commitments.len(), self.committed.len() * Ristretto::POINT_BYTES);
        let layout = Layout::smallest(self.variables + 1);
        let mut statement = crate::transcript::<Ristretto>("tacit quadratic 1", self.context);
        layout.absorb_into(&mut statement);
        statement.absorb_number("variables", self.variables);
        self.equations.absorb_into(&mut statement);
        statement.absorb(
            "committed variables",
            &Vec::from_iter(
                self.committed.iter().flat_map(|&variable| (variable as u64).to_le_bytes()),
            ),
        );
        statement.absorb("commitments", self.commitments);
        let values = &|weights: &[RistrettoScalar]| {
            self.committed.iter().copied().zip(weights.iter().copied()).collect()
        };
        work(
            &Linked {
                layout,
                variables: self.variables,
                equations: self.equations,
                commitments: self.commitments,
                values,
            },
            statement,
        )
    }
}

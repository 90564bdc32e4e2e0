mod copy;
mod engine;
mod ranges;
mod shuffles;

use tacit_algebra::argument::{Prover, Rejection, Rig, Verifier};
use tacit_algebra::generators::Generators;
use tacit_algebra::group::{Group, Ristretto};
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_kernels::Kernels;

use crate::RistrettoScalar as Scalar;

fn number(value: i64) -> Scalar {
    if value < 0 { -number(-value) } else { Scalar::from_u64(value as u64) }
}

/// What both parties share. A rig weakens the verifier, and the prover knows it.
struct Table<'a, G: Group> {
    generators: &'a Generators<G>,
    statement: Transcript,
    rig: Option<Rig<'a, G::ScalarField>>,
}

impl<'a, G: Group> Table<'a, G> {
    fn new(generators: &'a Generators<G>) -> Self {
        Self { generators, statement: Transcript::new("test"), rig: None }
    }

    fn prove(&self, prove: &dyn Fn(&mut Prover<'_, G>)) -> Vec<u8> {
        let mut prover = Prover::new(
            self.generators,
            self.statement.clone(),
            &[],
            Hedged::from_seed(&[0; 32], &self.statement, &[]),
        );
        prover.rig = self.rig;
        prove(&mut prover);
        prover.finish()
    }

    fn verifier(&self, proof: &'a [u8]) -> Verifier<'a, G> {
        let mut verifier = Verifier::new(self.statement.clone(), proof);
        verifier.rig = self.rig;
        verifier
    }

    fn verdict(&self, proof: &'a [u8], verify: Verify<'_, G>) -> Result<(), Rejection> {
        let mut verifier = self.verifier(proof);
        verify(&mut verifier)?;
        verifier.finish()?.holds_over(self.generators)
    }
}

type Verify<'a, G> = &'a dyn Fn(&mut Verifier<'_, G>) -> Result<(), Rejection>;

fn generators(length: usize) -> std::sync::Arc<Generators<Ristretto>> {
    Generators::for_prover(Kernels::fastest(), length)
}

/// A rig that makes one challenge 1.
fn fixed(wanted: &'static str) -> impl Fn(&'static str, &mut [Scalar]) + Sync {
    move |label, challenges| {
        if label == wanted {
            challenges.fill(Scalar::ONE);
        }
    }
}

/// The forgery must fail, and pass once `rig` has weakened the verifier.
#[track_caller]
fn forges_only_under(
    rig: Rig<'_, ark_curve25519::Fr>,
    mut table: Table<'_, Ristretto>,
    forge: &dyn Fn(&mut Prover<'_, Ristretto>),
    verify: Verify<'_, Ristretto>,
) {
    assert_eq!(table.verdict(&table.prove(forge), verify), Err(Rejection::Equation));
    let weakened = Table {
        rig: Some(rig),
        statement: std::mem::replace(&mut table.statement, Transcript::new("")),
        ..table
    };
    assert_eq!(weakened.verdict(&weakened.prove(forge), verify), Ok(()));
}

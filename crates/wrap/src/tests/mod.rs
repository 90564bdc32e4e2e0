mod cheating_clients;
mod completeness;
mod lying_relayers;

use ark_bn254::Fr;
use ark_ff::Field;
use bytemuck::TransparentWrapper;
use tacit_circuit::Bits;
use tacit_circuit::r1cs::{Builder, ConstraintSystem, Keep};
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_kernels::Kernels;

use crate::client::Client;
use crate::machine::Machine;
use crate::message::Message;
use crate::oracle::Round;
use crate::plain::Plain;
use crate::{Claim, Rejection, Relation, Scalar, circuit, public_elements, verifier};

/// A relation, with a witness and public values that need not satisfy it.
struct Case {
    relation: Relation,
    witness: Vec<Fr>,
    publics: Vec<Fr>,
}

/// Where a cheating client departs from the protocol.
#[derive(Clone, Copy, Default)]
#[allow(clippy::type_complexity, reason = "each is spelt once")]
struct Cheat<'a> {
    after_corrections: Option<&'a dyn Fn(&mut Message<Scalar>)>,
    /// These get the false constant term over Δ, and then γ.
    after_delta: Option<&'a dyn Fn(&mut Message<Scalar>, Scalar)>,
    after_gamma: Option<&'a dyn Fn(&mut Message<Scalar>, Scalar, Scalar)>,
    /// Public values that are hashed in place of the true ones.
    hashed_publics: Option<&'a [Fr]>,
}

impl Case {
    fn solved(relation: Relation, inputs: &Bits) -> Self {
        let (witness, public) = relation.solve(inputs);
        Self {
            relation,
            witness: witness.to_vec(),
            publics: public_elements(b"test", &public, &[]),
        }
    }

    /// 3 squared `squarings` times, with a wire that no row reads at place `free` of the witness.
    fn squares(squarings: usize, free: usize) -> Self {
        let run = |keep| {
            let mut builder = Builder::new(keep);
            let mut value = builder.private(Fr::from(3));
            for place in 1..=squarings {
                if place == free {
                    builder.private(Fr::ONE);
                }
                value = builder.product(&value, &value);
            }
            builder.reveal(&value);
            builder.finish().unwrap()
        };
        let wires = run(Keep::Witness(0)).witness;
        Self {
            relation: Relation::rows(&run(Keep::Rows).system).unwrap(),
            witness: wires[2..].to_vec(),
            publics: public_elements(b"test", &Bits::zeros(0), &wires[1..2]),
        }
    }

    /// Two matrix rows under a code with `parity_columns`, which keeps the circuit small.
    fn with_code(self, parity_columns: usize) -> Self {
        Self { relation: self.relation.with_layout(2, parity_columns), ..self }
    }

    fn claim(&self) -> Claim<'_> {
        Claim { relation: &self.relation, publics: &self.publics }
    }

    /// The client's steps without its own check, with challenges from `oracle`.
    fn run_against(
        &self,
        oracle: &mut impl Machine<Value = Scalar>,
        seed: u32,
        cheat: Cheat<'_>,
    ) -> Message<Scalar> {
        let mut random = Hedged::from_seed(&[0; 32], &Transcript::new("test"), &seed.to_le_bytes());
        let machine = &mut &Plain::new(Kernels::fastest());
        let mut client =
            Client::commit(machine, self.claim(), Scalar::wrap_slice(&self.witness), &mut random);
        cheat.after_corrections.inspect(|change| change(&mut client.message));
        client.claim.publics = cheat.hashed_publics.unwrap_or(&self.publics);
        let chi = client.first_challenge(oracle);
        client.claim.publics = &self.publics;
        let constant_term =
            client.send_polynomial(machine, &client.constraint_values(machine).unwrap(), chi);
        let delta = oracle.challenge(
            Round::Polynomial,
            &chi,
            &Vec::from_iter(&client.message.coefficients),
        );
        let excess = constant_term * delta.inverse();
        client.send_masked_witness(delta);
        cheat.after_delta.inspect(|change| change(&mut client.message, excess));
        let gamma = oracle.challenge(
            Round::MaskedWitness,
            &delta,
            &Vec::from_iter(&client.message.masked_witness),
        );
        cheat.after_gamma.inspect(|change| change(&mut client.message, excess, gamma));
        let columns = client.columns(machine, delta, gamma);
        client.open(oracle, gamma, &columns)
    }

    fn run(&self, seed: u32, cheat: Cheat<'_>) -> Message<Scalar> {
        self.run_against(&mut &Plain::new(Kernels::fastest()), seed, cheat)
    }

    fn native(&self, message: &Message<Scalar>) -> Result<(), Rejection> {
        verifier::check(
            &mut &Plain::new(Kernels::fastest()),
            &self.relation,
            Scalar::wrap_slice(&self.publics),
            message,
        )
    }

    fn system(&self) -> ConstraintSystem<'static, Fr> {
        crate::constraints(&self.relation).unwrap()
    }

    /// The relayer's wires, with no native check before them.
    fn wires(&self, message: &Message<Scalar>) -> Vec<Fr> {
        circuit::build(Builder::new(Keep::Witness(0)), &self.claim(), message)
            .unwrap()
            .witness
            .to_vec()
    }

    /// The native verdict, after checking that the circuit's first false row is the same check's.
    #[track_caller]
    fn verdict(
        &self,
        system: &ConstraintSystem<'_, Fr>,
        message: &Message<Scalar>,
    ) -> Result<(), Rejection> {
        let native = self.native(message);
        let in_circuit = system.check(&self.wires(message)).map(drop);
        match (native, in_circuit) {
            (Ok(()), Ok(())) => {}
            (Err(rejection), Err(error)) => {
                let scope = match rejection {
                    Rejection::PublicRange => "\"public bits\"",
                    Rejection::Challenge => "\"challenge bits\"",
                    _ => "\"relation\"",
                };
                assert!(error.to_string().ends_with(scope), "{rejection}, but {error}");
            }
            other => panic!("the verifiers disagree: {other:?}"),
        }
        native
    }

    #[track_caller]
    fn verdict_on(&self, cheat: Cheat<'_>) -> Result<(), Rejection> {
        self.verdict(&self.system(), &self.run(0, cheat))
    }
}

mod cheating;
mod completeness;
mod damage;
mod hiding;

use std::sync::Arc;

use ark_bn254::Fr;
use tacit_algebra::argument::{Rejection, check_all};
use tacit_circuit::r1cs::gates::Table;
use tacit_circuit::r1cs::{Builder, Keep, Modulus};
use tacit_kernels::Kernels;

use crate::conduct::{Cheats, Conduct};
use crate::polynomial::Values;
use crate::{Circuit, Claim, Scalar, Scheme, Trace, ipa, kzg};

const SCHEMES: [Scheme; 2] = [Scheme::Kzg, Scheme::Ipa];

struct Game {
    kernels: Kernels,
    circuit: Circuit,
    key: kzg::ProvingKey,
    witness: Vec<Fr>,
}

/// Uses every relation. Its first private wires are a key and what the table has for it.
fn every_gate(builder: &mut Builder<Fr>) {
    let [squares, cubes] = [2, 3].map(|power| {
        Arc::new(Table::new(
            (0..9u64).map(|key| [key, key.pow(power), 0, 0].map(Fr::from)).collect(),
        ))
    });
    let key = builder.private(Fr::from(3));
    let [square] = builder.look_up(&squares, &key);
    builder.look_up::<1>(&cubes, &Fr::from(2).into());
    let chunks = builder.chunks(&square, &[2, 3]);
    let modulus = Modulus(u128::MAX.into());
    let residue = builder.emulated_hint(&modulus, 11.into());
    let product = builder.emulated_sum(&modulus, &[[&residue, &residue]], &residue);
    let digest = builder.poseidon2_by_gates(&[chunks[1].clone(), product.limbs()[0].clone()]);
    let bits = builder.to_bits(&key, 9);
    let scaled = builder.product(&builder.pack(&bits), &(digest + Fr::from(5)));
    builder.reveal(&scaled);
    builder.public(Fr::from(77));
}

fn witness_of(gadget: &dyn Fn(&mut Builder<Fr>), lies: &[(usize, Fr)]) -> Vec<Fr> {
    let mut builder = Builder::new(Keep::Witness(0));
    lies.iter().for_each(|&(wire, value)| builder.lie(wire, value));
    gadget(&mut builder);
    builder.finish().unwrap().witness.to_vec()
}

impl Game {
    fn new(gadget: &dyn Fn(&mut Builder<Fr>)) -> Self {
        let (kernels, mut builder) = (Kernels::fastest(), Builder::new(Keep::Rows));
        gadget(&mut builder);
        let built = builder.finish().unwrap();
        let circuit = Circuit::new(Trace::new(&built.system, &built.gates).unwrap()).unwrap();
        Self {
            kernels,
            key: kzg::ProvingKey::new(kernels, &circuit, None).unwrap(),
            circuit,
            witness: witness_of(gadget, &[]),
        }
    }

    fn claim(&self) -> Claim<'_> {
        Claim { publics: &self.witness[1..=self.circuit.shape.publics], context: b"test" }
    }

    fn prove(
        &self,
        scheme: Scheme,
        claim: &Claim<'_>,
        cheats: Option<&Cheats<'_>>,
    ) -> tacit_core::Result<Vec<u8>> {
        match scheme {
            Scheme::Kzg => self.key.prove_with(
                self.kernels,
                &self.circuit,
                claim,
                &self.witness,
                Conduct { cheats, ..Conduct::default() },
            ),
            Scheme::Ipa => ipa::prove_with(
                self.kernels,
                &self.circuit,
                claim,
                &self.witness,
                Conduct { cheats, ..Conduct::default() },
            ),
        }
    }

    /// The proof of a prover that checks nothing, and has the same randomness every time.
    fn cheat(
        &self,
        scheme: Scheme,
        polynomials: impl Fn(&str, &mut [Values]) + Sync,
        scalars: impl Fn(&str, &mut Vec<Scalar>) + Sync,
    ) -> Vec<u8> {
        self.prove(
            scheme,
            &self.claim(),
            Some(&Cheats { seed: [1; 32], polynomials: &polynomials, scalars: &scalars }),
        )
        .unwrap()
    }

    fn verify(&self, scheme: Scheme, claim: &Claim<'_>, proof: &[u8]) -> Result<(), Rejection> {
        match scheme {
            Scheme::Kzg => self.key.verifying.verify(self.kernels, claim, proof),
            Scheme::Ipa => check_all(
                self.kernels,
                vec![ipa::check(self.kernels, &self.circuit, claim, proof)?],
            ),
        }
    }
}

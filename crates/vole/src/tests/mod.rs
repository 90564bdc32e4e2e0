//! Honest and cheating provers. Each cheater runs the real stages with one deviation.

mod cheating;
mod completeness;
mod hiding;

use tacit_circuit::Bits;
use tacit_circuit::boolean::{Circuit, GateKind, chain};
use tacit_circuit::hashes::{Framing, HashFunction};
use tacit_circuit::relation::{Degree, HashRelation};
use tacit_kernels::Kernels;

use crate::opening::{self, Opening};
use crate::prover::{Answered, Correlation};
use crate::{Claim, GateRelation, Profile, Rejection, Relation};

enum Owned {
    Gates(GateRelation),
    Hash(HashRelation),
}

/// A claim with a witness, which a test may spoil.
struct Case {
    relation: Owned,
    public: Bits,
    witness: Bits,
    profile: Profile,
}

impl Case {
    fn circuit(circuit: Circuit, inputs: &[Bits], profile: Profile) -> Self {
        let relation = GateRelation::new(circuit).unwrap();
        let (witness, outputs) = relation.witness(inputs);
        let shown =
            inputs.iter().zip(relation.circuit().inputs()).filter(|(_, input)| input.is_public);
        let public = Bits::concat(shown.map(|(value, _)| value).chain([&outputs]));
        Self { relation: Owned::Gates(relation), public, witness, profile }
    }

    fn and_chain(gates: usize, input: u8, profile: Profile) -> Self {
        Self::circuit(
            chain(GateKind::And, gates).unwrap(),
            &[Bits::from_integer(&[input], 5).unwrap()],
            profile,
        )
    }

    fn hash(function: HashFunction, length: usize, profile: Profile) -> Self {
        let form = if profile == Profile::Fast { Degree::Quadratic } else { Degree::High };
        Self::framed(Framing::new(function, length), form, profile)
    }

    fn framed(framing: Framing, form: Degree, profile: Profile) -> Self {
        let message: Vec<_> = (0..framing.length).map(|index| (index * 101 + 7) as u8).collect();
        let relation = HashRelation::new(framing, form);
        let (witness, digest) = relation.witness(&message);
        Self {
            relation: Owned::Hash(relation),
            public: Bits::from_bytes(&digest),
            witness,
            profile,
        }
    }

    fn claim(&self) -> Claim<'_> {
        let relation = match &self.relation {
            Owned::Gates(gates) => Relation::Gates(gates),
            Owned::Hash(hash) => Relation::Hash(hash),
        };
        Claim { relation, public: &self.public, context: b"", profile: self.profile }
    }

    /// The first stage, on fixed randomness.
    fn correlation(&self) -> Correlation {
        Correlation::new(
            Kernels::fastest(),
            &self.claim(),
            b"a root of 16 b. an iv of 16 byte",
            usize::MAX,
        )
    }

    fn answer(&self, correlation: Correlation) -> Answered {
        correlation.send().commit(&self.witness).answer(&self.claim(), &self.witness)
    }

    fn prove(&self) -> Vec<u8> {
        self.answer(self.correlation()).open()
    }

    fn verify(&self, proof: &[u8]) -> Result<(), Rejection> {
        crate::verify(Kernels::fastest(), &self.claim(), proof)
    }

    /// Where the hash of u starts in a proof. The masked witness and the coefficients follow.
    fn hash_of_u_offset(&self) -> usize {
        7 + 16 + (self.profile.repetition_count() - 1) * self.claim().layout().column_bytes()
    }

    fn opening_offset(&self) -> usize {
        self.claim().layout().proof_bytes() - opening::encoded_bytes(self.profile)
    }
}

impl Answered {
    fn candidates(&self) -> impl Iterator<Item = (u32, u128)> {
        opening::candidates(self.kernels, self.key, 0)
    }

    fn admitted(&self) -> impl Iterator<Item = (u32, u128)> {
        self.candidates().filter(|&(_, delta)| opening::admit(self.profile, delta).is_ok())
    }

    fn opened_at(&self, (counter, delta): (u32, u128)) -> Vec<u8> {
        let mut proof = self.proof.clone();
        Opening::at(self.profile, &self.tree, counter, delta).encode(self.profile, &mut proof);
        proof
    }
}

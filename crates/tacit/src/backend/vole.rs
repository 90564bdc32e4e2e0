//! VOLE-in-the-head takes a statement on bits.

use std::sync::Arc;

use tacit_circuit::Bits;
use tacit_circuit::hashes::{Framing, HashFunction};
use tacit_circuit::relation::{Degree, HashRelation};
use tacit_core::{Error, ErrorKind};
use tacit_kernels::Kernels;
use tacit_vole::{Claim, GateRelation, Layout, Relation};
use tracing::info_span;

use super::adapter::{Check, Keyless, Price, Profile, Scope};
use crate::Result;
use crate::statement::{BitCircuit, Instance, Public, Secret};

pub struct Vole {
    kernels: Kernels,
    instance: Instance,
    profile: tacit_vole::Profile,
    constraints: Constraints,
}

enum Constraints {
    Hash(Box<HashRelation>),
    Gates(Arc<GateRelation>),
}

impl Keyless for Vole {
    fn prepare(kernels: Kernels, instance: &Instance, profile: Profile) -> Result<Self> {
        let (profile, degree) = match profile {
            Profile::Fast => (tacit_vole::Profile::Fast, Degree::Quadratic),
            Profile::Small => (tacit_vole::Profile::Small, Degree::High),
        };
        let constraints = match instance.bits().ok_or_else(|| unsuitable(instance))? {
            BitCircuit::Hash(framing) => {
                Constraints::Hash(HashRelation::new(framing, degree).into())
            }
            BitCircuit::Gates(gates) => Constraints::Gates(gates),
        };
        Ok(Self { kernels, instance: instance.clone(), profile, constraints })
    }

    fn price(instance: &Instance, profile: Profile) -> Result<Price> {
        let prepared = Self::prepare(Kernels::PORTABLE, instance, profile)?;
        let relation = prepared.relation();
        relation.check_limits()?;
        let layout = Layout::new(relation, prepared.profile);
        Ok(Price {
            proof_bytes: layout.proof_bytes(),
            constraints: relation.constraints(),
            degree: layout.degree,
            witness_values: relation.witness_bits(),
            security_bits: Some(layout.security_bits()),
            scopes: scopes(relation),
        })
    }

    fn least_proof_bytes(_: &Instance) -> Result<Option<usize>> {
        Ok(None)
    }

    fn prove(&self, secret: &Secret, context: &[u8]) -> Result<(Vec<u8>, Public)> {
        self.relation().check_size(self.profile).map_err(|error| self.too_long(error))?;
        let phase = info_span!("witness").entered();
        let (witness, public) = match &self.constraints {
            Constraints::Hash(hash) => {
                let message = secret.as_message(&self.instance.name, self.instance.length())?;
                let (witness, digest) = hash.witness(message);
                (witness, Public::from_digest(&digest))
            }
            Constraints::Gates(gates) => {
                let inputs = secret.as_inputs(gates.circuit())?;
                let (witness, outputs) = gates.witness(&inputs);
                (witness, Public::circuit(gates.circuit(), &inputs, &outputs))
            }
        };
        drop(phase);
        let bits = public.bits(&self.instance)?;
        Ok((tacit_vole::prove(self.kernels, &self.claim(&bits, context), &witness)?, public))
    }

    fn verify(&self, checks: &[Check<'_>]) -> Result<()> {
        for Check { public, proof, context } in checks {
            let bits = public.bits(&self.instance)?;
            // A proof of the wrong length is rejected at no cost, however large the statement.
            if proof.bytes.len() == Layout::new(self.relation(), self.profile).proof_bytes() {
                self.relation().check_size(self.profile)?;
            }
            let claim = self.claim(&bits, context);
            tacit_vole::verify(self.kernels, &claim, &proof.bytes).map_err(Error::from)?;
        }
        Ok(())
    }
}

impl Vole {
    /// Words a hash's lack of room as the longest secret that has room.
    fn too_long(&self, error: Error) -> Error {
        let Constraints::Hash(hash) = &self.constraints else { return error };
        let &Framing { function, length, .. } = hash.framing();
        let degree = if self.profile == tacit_vole::Profile::Fast {
            Degree::Quadratic
        } else {
            Degree::High
        };
        let check = |length| {
            Relation::Hash(&HashRelation::new(Framing::new(function, length), degree))
                .check_size(self.profile)
        };
        let lacks_threads = tacit_core::threads::start().is_err();
        if function == HashFunction::KeccakF || lacks_threads || check(0).is_err() {
            return error;
        }
        let (mut fits, mut fails) = (0, length);
        while fails - fits > 1 {
            let middle = fits.midpoint(fails);
            *if check(middle).is_ok() { &mut fits } else { &mut fails } = middle;
        }
        let cause =
            format!("the secret has {length} bytes, and the limit is {fits} for this hash in vole");
        match error.kind() {
            ErrorKind::Resources => {
                Error::resources(format!("{cause}, in the memory that there is"))
            }
            _ => Error::input(cause),
        }
    }

    fn relation(&self) -> Relation<'_> {
        match &self.constraints {
            Constraints::Hash(hash) => Relation::Hash(hash),
            Constraints::Gates(gates) => Relation::Gates(gates),
        }
    }

    fn claim<'a>(&'a self, public: &'a Bits, context: &'a [u8]) -> Claim<'a> {
        Claim { relation: self.relation(), public, context, profile: self.profile }
    }
}

/// The profile that `proof` names, and its least security for any statement.
pub fn profile_of(proof: &[u8]) -> Result<(Profile, u32)> {
    Ok(match tacit_vole::read_profile(proof).map_err(Error::from)? {
        tacit_vole::Profile::Fast => (Profile::Fast, 127),
        tacit_vole::Profile::Small => (Profile::Small, 124),
    })
}

fn unsuitable(instance: &Instance) -> Error {
    let name = &instance.name;
    let cause = format!(
        "vole proves Boolean circuits, and {name} is not one; every other system can prove it, and whir needs no key"
    );
    Error::input(cause)
}

fn scopes(relation: Relation<'_>) -> Vec<Scope> {
    match relation {
        Relation::Gates(gates) => {
            let circuit = gates.circuit();
            vec![
                Scope::new("secret inputs", 0, circuit.secret_bits()),
                Scope::new("AND gates", circuit.and_gates(), circuit.and_gates()),
                Scope::new("outputs", circuit.outputs().len(), 0),
            ]
        }
        Relation::Hash(hash) => {
            let mut last = 0;
            let shapes = hash.shapes().map(|(step, blocks)| {
                last += blocks;
                let name = if blocks == 1 {
                    format!("block {last}")
                } else {
                    format!("blocks {} to {last}", last - blocks + 1)
                };
                Scope::new(&name, blocks * step.constraints, blocks * step.rows)
            });
            shapes.collect()
        }
    }
}

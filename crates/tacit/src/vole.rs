//! Statements as the VOLE-in-the-head system sees them.

use tacit_circuit::hashes::{Framing, HashFunction};
use tacit_circuit::relation::{Form, HashRelation};
use tacit_core::Error;
use tacit_vole::{Claim, Layout, Relation};
use tracing::info_span;

use crate::machine::kernels_alone;
use crate::statement::{Function, Kind};
use crate::{Cost, Options, Profile, Proof, Public, Result, Scope, Secret, Statement, System};

pub fn prove(statement: &Statement, secret: &Secret, options: &Options) -> Result<(Proof, Public)> {
    let (kernels, profile) = (kernels_alone()?, options.profile.unwrap_or_default());
    let phase = info_span!("witness").entered();
    let hash;
    let (relation, witness, public) = match &statement.kind {
        &Kind::Hash { function: Function::Bits(function), length } => {
            let message = secret.as_message(statement, length)?;
            hash = hash_relation(function, message.len(), profile);
            Relation::Hash(&hash).check_size(parameters(profile))?;
            let (witness, digest) = hash.witness(message);
            (
                Relation::Hash(&hash),
                witness,
                Public::hash(digest, length.is_none().then_some(message.len())),
            )
        }
        Kind::Gates(gates) => {
            Relation::Gates(gates).check_size(parameters(profile))?;
            let inputs = secret.as_inputs(gates.circuit())?;
            let (witness, outputs) = gates.witness(&inputs);
            (Relation::Gates(gates), witness, Public::circuit(gates.circuit(), &inputs, &outputs))
        }
        _ => return Err(unsuitable(statement).into()),
    };
    drop(phase);

    let claim = Claim {
        relation,
        public: &public.bits(statement)?,
        context: options.context.bytes()?,
        profile: parameters(profile),
    };
    Ok((Proof::__of_no_curve(tacit_vole::prove(kernels, &claim, &witness)?)?, public))
}

pub fn verify(
    statement: &Statement,
    public: &Public,
    proof: &Proof,
    options: &Options,
) -> Result<()> {
    let kernels = kernels_alone()?;
    let profile = options.profile.or(proof.profile()).unwrap_or_default();
    with_relation(statement, profile, |relation| {
        let public = public.bits(statement)?;
        let claim = Claim {
            relation,
            public: &public,
            context: options.context.bytes()?,
            profile: parameters(profile),
        };
        // A proof of the wrong length is rejected at no cost, however large the statement.
        if proof.as_bytes().len() == Layout::new(relation, claim.profile).proof_bytes() {
            relation.check_size(claim.profile)?;
        }
        Ok(tacit_vole::verify(kernels, &claim, proof.as_bytes()).map_err(Error::from)?)
    })
}

pub fn cost(statement: &Statement, options: &Options) -> Result<Cost> {
    let profile = options.profile.unwrap_or_default();
    with_relation(statement, profile, |relation| {
        relation.check_limits()?;
        let layout = Layout::new(relation, parameters(profile));
        Ok(Cost {
            system: System::Vole,
            profile: Some(profile),
            proof_bytes: layout.proof_bytes(),
            constraints: relation.constraints(),
            degree: layout.degree,
            witness_values: relation.witness_bits(),
            and_gates: and_gates(statement),
            security_bits: layout.security_bits(),
            zero_knowledge: true,
            trusted_setup: false,
            scopes: scopes(relation),
        })
    })
}

/// The AND gates of a statement that is a Boolean circuit.
pub fn and_gates(statement: &Statement) -> Option<usize> {
    let count = with_relation(statement, Profile::Fast, |relation| {
        Ok(match relation {
            Relation::Gates(gates) => gates.circuit().and_gates(),
            Relation::Hash(hash) => hash.and_gates(),
        })
    });
    count.ok()
}

/// Whether the system can prove the statement.
pub fn suits(statement: &Statement) -> bool {
    matches!(statement.kind, Kind::Gates(_) | Kind::Hash { function: Function::Bits(_), .. })
}

fn unsuitable(statement: &Statement) -> Error {
    Error::input(format!("vole proves Boolean circuits, and {statement} is not one; {}", crate::lowering::able_systems(statement)))
        .with_help("make a key with `tacit setup STATEMENT --system groth16 --out DIR`, and pass DIR/proving.key")
}

fn scopes(relation: Relation<'_>) -> Vec<Scope> {
    let scope = |name: &str, constraints, witness_values| Scope {
        name: name.to_owned(),
        constraints,
        witness_values,
    };
    match relation {
        Relation::Gates(gates) => {
            let circuit = gates.circuit();
            vec![
                scope("secret inputs", 0, circuit.secret_bits()),
                scope("AND gates", circuit.and_gates(), circuit.and_gates()),
                scope("outputs", circuit.outputs().len(), 0),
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
                scope(&name, blocks * step.constraints, blocks * step.rows)
            });
            shapes.collect()
        }
    }
}

fn with_relation<T>(
    statement: &Statement,
    profile: Profile,
    work: impl FnOnce(Relation<'_>) -> Result<T>,
) -> Result<T> {
    match &statement.kind {
        Kind::Gates(gates) => work(Relation::Gates(gates)),
        Kind::Hash { length: None, .. } => Err(statement.lacks_length().into()),
        &Kind::Hash { function: Function::Bits(function), length: Some(length) } => {
            work(Relation::Hash(&hash_relation(function, length, profile)))
        }
        _ => Err(unsuitable(statement).into()),
    }
}

fn hash_relation(function: HashFunction, length: usize, profile: Profile) -> HashRelation {
    let form = match profile {
        Profile::Fast => Form::Quadratic,
        Profile::Small => Form::HighDegree,
    };
    HashRelation::new(Framing::new(function, length), form)
}

fn parameters(profile: Profile) -> tacit_vole::Profile {
    match profile {
        Profile::Fast => tacit_vole::Profile::Fast,
        Profile::Small => tacit_vole::Profile::Small,
    }
}

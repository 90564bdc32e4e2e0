//! Statements as constraint systems over BN254.

use std::borrow::Cow;

use ark_bn254::Fr;
use tacit_algebra::element;
use tacit_circuit::Bits;
use tacit_circuit::r1cs::{
    Builder, Built, ConstraintSystem, Keep, ScopeCost, Witness, check_limits, statements,
};
use tacit_core::{Error, memory};
use tracing::info_span;

use crate::r1cs::Element;
use crate::statement::{Function, Kind};
use crate::{Cost, Public, Result, Scope, Secret, Statement, System, vole, wrap};

/// The rows of a hash grow in proportion from this many bytes on, near enough for an estimate.
const SAMPLE_BYTES: usize = 4096;

/// How a built-in statement is written down. A constraint system has one form only.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Rows,
    /// With lookups and Honk's other gates.
    Gates,
}

impl Form {
    fn builder(self, keep: Keep) -> Builder<Fr> {
        let mut builder = Builder::new(keep);
        builder.prefers_gates = self == Self::Gates;
        builder
    }
}

/// Whether only Honk can prove the statement.
pub fn has_gates(statement: &Statement) -> bool {
    matches!(&statement.kind, Kind::Constraints(constraints) if !constraints.gates.list.is_empty())
}

pub fn able_systems(statement: &Statement) -> &'static str {
    if has_gates(statement) {
        "honk-ipa and honk-kzg can prove it"
    } else {
        "groth16 can prove it, and so can qesa, wrap, honk-ipa and honk-kzg"
    }
}

/// Every way to a statement's bare rows passes here: a proof of them alone would leave its gates out.
fn refuse_gates(statement: &Statement) -> Result<()> {
    if has_gates(statement) {
        return Err(Error::input(format!(
            "the circuit has lookups or other gates that rank-1 rows cannot state; {}",
            able_systems(statement)
        ))
        .into());
    }
    Ok(())
}

/// A statement's wires and scopes, perhaps without its rows, and their number.
pub fn count(statement: &Statement) -> Result<(ConstraintSystem<'_, Fr>, usize)> {
    refuse_gates(statement)?;
    match &statement.kind {
        Kind::Constraints(constraints) => {
            let system = &constraints.system;
            Ok((
                ConstraintSystem {
                    rows: system.rows.view(),
                    scopes: Cow::Borrowed(&system.scopes),
                    ..*system
                },
                system.rows.len(),
            ))
        }
        _ => run_on_zeros(statement, Form::Rows, Keep::Counts)
            .map(|built| (built.system, built.rows)),
    }
}

/// A little under the rows and wires of a long hash, from a sample, and none for anything else.
pub fn least_size(statement: &Statement, form: Form) -> Result<(usize, usize)> {
    let (rows, wires) = size_by_sample(statement, form, SAMPLE_BYTES)?;
    Ok((rows / 10 * 9, (wires / 10 * 9).max(1)))
}

/// The rows and wires of a hash that is over twice as long as a sample, if it grew like that.
pub fn size_by_sample(statement: &Statement, form: Form, bytes: usize) -> Result<(usize, usize)> {
    match statement.kind {
        Kind::Hash { function, length: Some(length) } if length > 2 * bytes => {
            let (sample, _) = run_hash(function, &vec![0; bytes], form.builder(Keep::Counts))?;
            let scaled = |count: usize| count.saturating_mul(length / bytes);
            Ok((scaled(sample.rows), scaled(sample.system.wires)))
        }
        _ => Ok((0, 0)),
    }
}

/// Runs `work` on a statement's rows. It is refused first if they, and the `further_bytes` that the
/// work takes for so many rows and wires, would not fit in memory.
pub fn with_system<T>(
    statement: &Statement,
    further_bytes: impl Fn(usize, usize) -> u64,
    work: impl FnOnce(&ConstraintSystem<'_, Fr>) -> Result<T>,
) -> Result<T> {
    refuse_gates(statement)?;
    if let Kind::Constraints(constraints) = &statement.kind {
        return work(&constraints.system);
    }
    let phase = info_span!("constraints").entered();
    let (system, rows) = count(statement)?;
    let terms_per_row = if matches!(statement.kind, Kind::Hash { function: Function::Field(_), .. })
    {
        32
    } else {
        14
    };
    memory::require(
        8 * terms_per_row * rows as u64 + further_bytes(rows, system.wires),
        &format!("a system of {rows} rows"),
    )?;
    let system = rows_of(statement, Form::Rows)?.system;
    drop(phase);
    work(&system)
}

/// The rows of a built-in statement or Boolean circuit, with no regard to memory.
pub fn rows_of(statement: &Statement, form: Form) -> Result<Built<Fr>> {
    run_on_zeros(statement, form, Keep::Rows)
}

/// [`with_system`] for the rows of a key: the statement's own, or those that verify a client's proof of it.
pub fn with_key_rows<T>(
    statement: &Statement,
    system: System,
    further_bytes: impl Fn(usize, usize) -> u64,
    work: impl FnOnce(&ConstraintSystem<'_, Fr>) -> Result<T>,
) -> Result<T> {
    match system {
        System::Wrap => work(&wrap::constraints(statement)?),
        _ => with_system(statement, further_bytes, work),
    }
}

/// The same as [`witness`], but it names the first false row of a constraint system.
pub fn checked_witness(statement: &Statement, secret: &Secret) -> Result<(Witness<Fr>, Public)> {
    let (witness, public) = witness(statement, secret, Form::Rows, None)?;
    if let Kind::Constraints(constraints) = &statement.kind {
        constraints.gates.check(&constraints.system, &witness)?;
    }
    Ok((witness, public))
}

/// Every wire's value, and the public values. Knowing the number of `wires` saves counting them.
pub fn witness(
    statement: &Statement,
    secret: &Secret,
    form: Form,
    wires: Option<usize>,
) -> Result<(Witness<Fr>, Public)> {
    tacit_core::threads::start()?;
    let _phase = info_span!("witness").entered();
    let (witness, publics) = match (&statement.kind, secret.as_witness()) {
        (&Kind::Hash { function, length }, _) => {
            let message = secret.as_message(statement, length)?;
            let sized = Statement::hash(function, Some(message.len()))?;
            let (built, digest) =
                run_hash(function, message, form.builder(keep_witness(&sized, wires)?))?;
            return Ok((
                built.witness,
                Public::hash(digest, length.is_none().then_some(message.len())),
            ));
        }
        (Kind::Gates(gates), _) => {
            let (mut builder, inputs) =
                (form.builder(keep_witness(statement, wires)?), secret.as_inputs(gates.circuit())?);
            let outputs =
                statements::circuit(&mut builder, gates.circuit(), &Bits::concat(inputs.iter()));
            return Ok((
                builder.finish()?.witness,
                Public::circuit(gates.circuit(), &inputs, &outputs),
            ));
        }
        (Kind::KeyedGates(_), _) => return Err(lacks_rows().into()),
        (&Kind::KeyedConstraints(publics), Some(witness)) => (witness.clone(), publics),
        (Kind::KeyedConstraints(_), None) => return Err(needs_witness().into()),
        (Kind::Constraints(constraints), Some(witness)) => {
            (witness.clone(), constraints.system.publics)
        }
        (Kind::Constraints(constraints), None) => (
            constraints.witness(secret.as_elements().ok_or_else(needs_witness)?)?,
            constraints.system.publics,
        ),
    };
    let values: Vec<_> = witness.iter().skip(1).take(publics).copied().map(Element).collect();
    Ok((witness, Public::from_elements(&values)))
}

/// Some secret that satisfies a built-in statement or Boolean circuit, with bits of both values.
pub fn any_secret(statement: &Statement) -> Option<Secret> {
    let pattern = |bytes: usize| Vec::from_iter((0..bytes).map(|index| (index * 101 + 7) as u8));
    match &statement.kind {
        Kind::Hash { length, .. } => length.map(|length| Secret::message(&pattern(length))),
        Kind::Gates(gates) => {
            let value = |bits: usize| {
                Bits::from_bytes(&pattern(bits.div_ceil(8))).slice(0, bits).to_integer()
            };
            Some(Secret::inputs(gates.circuit().inputs().iter().map(|input| value(input.bits))))
        }
        _ => None,
    }
}

pub fn groth16_cost(statement: &Statement, system: &ConstraintSystem<'_, Fr>, rows: usize) -> Cost {
    let private_wires = system.wires - 1 - system.publics;
    Cost {
        system: System::Groth16,
        profile: None,
        proof_bytes: tacit_groth16::Proof::BYTES,
        constraints: rows,
        degree: 2,
        witness_values: private_wires,
        and_gates: vole::and_gates(statement),
        security_bits: tacit_groth16::SECURITY_BITS,
        zero_knowledge: true,
        trusted_setup: true,
        scopes: scopes(system.scopes.costs(rows, private_wires)),
    }
}

pub fn scopes(costs: Vec<ScopeCost>) -> Vec<Scope> {
    let scopes = costs.into_iter().map(|cost| Scope {
        name: if cost.path.is_empty() { "(no scope)".to_owned() } else { cost.path },
        constraints: cost.rows,
        witness_values: cost.wires,
    });
    scopes.collect()
}

pub fn lacks_rows() -> Error {
    Error::input("this statement comes from a key, and does not hold its circuit")
}

pub fn needs_witness() -> Error {
    Error::input("the secret of this constraint system must be a whole witness")
        .with_help("read a .wtns file, or call `Statement::witness`")
}

fn keep_witness(statement: &Statement, wires: Option<usize>) -> Result<Keep> {
    let wires = wires.map_or_else(|| count(statement).map(|(system, _)| system.wires), Ok)?;
    memory::require(40 * wires as u64, "this witness")?;
    Ok(Keep::Witness(wires))
}

/// The rows of a built-in statement do not depend on its secret.
fn run_on_zeros(statement: &Statement, form: Form, keep: Keep) -> Result<Built<Fr>> {
    match &statement.kind {
        Kind::Hash { length: None, .. } => Err(statement.lacks_length().into()),
        &Kind::Hash { function, length: Some(length) } => {
            check_limits(least_size(statement, form)?.0, 0)?;
            Ok(run_hash(function, &vec![0; length], form.builder(keep))?.0)
        }
        Kind::Gates(gates) => {
            let (circuit, mut builder) = (gates.circuit(), form.builder(keep));
            check_limits(
                circuit.input_bits() + circuit.gates().len() / 2,
                circuit.outputs().len(),
            )?;
            memory::require(
                12 * (circuit.input_bits() + circuit.gates().len() + 2 * circuit.outputs().len())
                    as u64,
                "this circuit",
            )?;
            statements::circuit(&mut builder, circuit, &Bits::zeros(circuit.input_bits()));
            Ok(builder.finish()?)
        }
        _ => Err(lacks_rows().into()),
    }
}

fn run_hash(
    function: Function,
    message: &[u8],
    mut builder: Builder<Fr>,
) -> Result<(Built<Fr>, Vec<u8>)> {
    match function {
        Function::Bits(function) => {
            let digest = statements::hash(&mut builder, function, message);
            Ok((builder.finish()?, digest))
        }
        Function::Field(function) => {
            statements::field_hash(&mut builder, function, message);
            let built = builder.finish()?;
            let digest = element::to_be_bytes(built.witness[1]);
            Ok((built, digest))
        }
    }
}

//! Statements as the wrap system sees them.

use ark_bn254::Fr;
use tacit_circuit::Bits;
use tacit_circuit::hashes::Framing;
use tacit_circuit::r1cs::{ConstraintSystem, Witness};
use tacit_core::{Error, ErrorKind};
use tacit_wrap::{Claim, PublicShape, Relation};
use tracing::info_span;

use crate::machine::chosen_kernels;
use crate::statement::{Function, Kind, Shape};
use crate::{
    Cost, Options, Proof, Public, Result, Scope, Secret, Statement, System, lowering, vole,
};

/// The client's step.
pub fn prove(statement: &Statement, secret: &Secret, options: &Options) -> Result<(Proof, Public)> {
    options.check_for(System::Wrap)?;
    let (kernels, sized) = (chosen_kernels()?, statement.sized_for(secret)?);
    let relation = relation(&sized)?;
    let solve = |inputs: &Bits| info_span!("witness").in_scope(|| relation.solve(kernels, inputs));
    let (witness, public) = match &statement.kind {
        &Kind::Hash { function: Function::Bits(_), length } => {
            let message = secret.as_message(statement, length)?;
            let (witness, digest) = solve(&Bits::from_bytes(message));
            (witness, Public::hash(digest.to_integer(), length.is_none().then_some(message.len())))
        }
        Kind::Gates(gates) => {
            let (circuit, inputs) = (gates.circuit(), secret.as_inputs(gates.circuit())?);
            let (witness, public) = solve(&Bits::concat(inputs.iter()));
            let outputs = circuit.outputs().len();
            (
                witness,
                Public::circuit(circuit, &inputs, &public.slice(public.len() - outputs, outputs)),
            )
        }
        _ => {
            let (wires, public) = lowering::witness(statement, secret, lowering::Form::Rows, None)?;
            if let Kind::Constraints(constraints) = &statement.kind {
                constraints.system.check_shape(&wires)?;
            }
            (Witness::new(wires[wires.len() - relation.layout().committed()..].to_vec()), public)
        }
    };
    let claim = Claim { relation: &relation, publics: &elements(&sized, &public, options)? };
    // Checking row by row takes variable time, so it is only done to name a row that is false.
    let proof =
        tacit_wrap::prove(kernels, &claim, &witness).map_err(|error| match error.kind() {
            ErrorKind::Unsatisfied => {
                lowering::checked_witness(statement, secret).err().unwrap_or(error.into())
            }
            _ => error.into(),
        })?;
    Ok((Proof::__of_no_curve(proof)?, public))
}

pub fn verify(
    statement: &Statement,
    public: &Public,
    proof: &Proof,
    options: &Options,
) -> Result<()> {
    options.check_for(System::Wrap)?;
    let claim =
        Claim { relation: &relation(statement)?, publics: &elements(statement, public, options)? };
    claim.relation.require_memory(size_of::<Fr>())?;
    Ok(tacit_wrap::verify(chosen_kernels()?, &claim, proof.as_bytes()).map_err(Error::from)?)
}

/// The wires of the verifier's circuit, if the client's proof is accepted.
pub fn relayer_witness(
    statement: &Statement,
    public: &Public,
    proof: &Proof,
    options: &Options,
) -> Result<Witness<Fr>> {
    let publics = elements(&statement.completed_by(public)?, public, options)?;
    let claim = Claim { relation: &relation(statement)?, publics: &publics };
    Ok(tacit_wrap::relayer_witness(chosen_kernels()?, &claim, proof.as_bytes())?)
}

/// The verifier's circuit.
pub fn constraints(statement: &Statement) -> Result<ConstraintSystem<'static, Fr>> {
    let relation = relation(statement)?;
    Ok(info_span!("constraints").in_scope(|| tacit_wrap::constraints(&relation))?)
}

pub fn cost(statement: &Statement, options: &Options) -> Result<Cost> {
    options.check_for(System::Wrap)?;
    let layout = *relation(statement)?.layout();
    let gadgets = layout.gadgets().into_iter().filter(|gadget| gadget.rows + gadget.wires > 0);
    let scopes = gadgets.map(|gadget| Scope {
        name: gadget.name.to_owned(),
        constraints: gadget.rows,
        witness_values: gadget.wires,
    });
    Ok(Cost {
        system: System::Wrap,
        profile: None,
        proof_bytes: layout.proof_bytes(),
        constraints: layout.circuit_rows(),
        degree: 2,
        witness_values: layout.committed(),
        and_gates: vole::and_gates(statement),
        security_bits: tacit_wrap::SECURITY_BITS,
        zero_knowledge: true,
        trusted_setup: true,
        scopes: scopes.collect(),
    })
}

/// The public values of the verifier's circuit.
pub fn elements(statement: &Statement, public: &Public, options: &Options) -> Result<Vec<Fr>> {
    let (bits, elements) = match statement.shape() {
        Shape::Digest(Function::Bits(_)) => {
            let digest = public.bits(statement)?;
            (
                Bits::from_integer(digest.as_bytes(), digest.len())
                    .expect("bytes fit their own width"),
                Vec::new(),
            )
        }
        Shape::Values(_) => (public.bits(statement)?, Vec::new()),
        _ => (
            Bits::zeros(0),
            public.to_elements(statement)?.into_iter().map(|element| element.0).collect(),
        ),
    };
    Ok(tacit_wrap::public_elements(options.context.bytes()?, &bits, &elements))
}

/// What those values hold after the context, for a statement whose rows have `elements` of them.
pub fn public_shape(statement: &Statement, elements: usize) -> PublicShape {
    match statement.shape() {
        Shape::Digest(Function::Bits(function)) => PublicShape::Bits(8 * function.digest_bytes()),
        Shape::Values(interface) => PublicShape::Bits(interface.public_bits()),
        _ => PublicShape::Elements(elements),
    }
}

fn relation(statement: &Statement) -> Result<Relation> {
    let _phase = info_span!("relation").entered();
    match &statement.kind {
        Kind::Hash { length: None, .. } => Err(statement.lacks_length().into()),
        &Kind::Hash { function: Function::Bits(function), length: Some(length) } => {
            Ok(Relation::hash(&Framing::new(function, length))?)
        }
        Kind::Gates(gates) => Ok(Relation::circuit(gates.circuit())?),
        _ => {
            let (rows, wires) = lowering::least_size(statement, lowering::Form::Rows)?;
            Relation::check_rows(rows, wires, 0)?;
            lowering::with_system(statement, |_, _| 0, |system| Ok(Relation::rows(system)?))
        }
    }
}

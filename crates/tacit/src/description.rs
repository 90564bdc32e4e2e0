//! What a key file records about its statement: enough to read its secret and public files.

use ark_bn254::Fr;
use tacit_circuit::boolean::{Circuit, Interface};
use tacit_circuit::r1cs::statements;
use tacit_core::Error;
use tacit_core::bytes::{Reader, Writer};

use crate::statement::{Function, Kind, Shape};
use crate::{Result, Statement};

/// The numbers are stored, and never reused.
const HASH: usize = 0;
const GATES: usize = 1;
const GATES_INTERFACE: usize = 2;
const CONSTRAINTS: usize = 3;

pub fn write(statement: &Statement) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.put_list(statement.name.as_bytes());
    match &statement.kind {
        Kind::Hash { function, length } => {
            bytes.put_count(HASH);
            bytes.put_list(function.name().as_bytes());
            bytes.put_count(length.unwrap_or(0));
        }
        Kind::Gates(gates) => {
            bytes.put_count(GATES);
            gates.circuit().interface().write(&mut bytes);
            gates.circuit().write_gates(&mut bytes);
        }
        Kind::KeyedGates(interface) => {
            bytes.put_count(GATES_INTERFACE);
            interface.write(&mut bytes);
        }
        Kind::Constraints(_) | Kind::KeyedConstraints(_) => bytes.put_count(CONSTRAINTS),
    }
    bytes
}

/// The statement of a key with `publics` public values and `wires` wires, or none for a verifier.
pub fn read(bytes: &[u8], publics: usize, wires: usize) -> Result<Statement> {
    let mut reader = Reader::new(bytes);
    let name = reader.text("the statement's name")?.replace(char::is_control, " ");
    let statement = match reader.count("the statement's kind")? {
        HASH => {
            let function = Function::named(&reader.text("the hash's name")?)
                .ok_or_else(|| reader.error("the key is for an unknown hash"))?;
            Statement::hash(function, Some(reader.count("the message's length")?))?
        }
        GATES => {
            let interface = Interface::read(&mut reader)?;
            if interface.inputs.iter().map(|input| input.bits).sum::<usize>() >= wires {
                return Err(reader
                    .error("the key's circuit has more inputs than the key has wires")
                    .into());
            }
            Statement::gates(name, Circuit::read_gates(interface, &mut reader)?)?
        }
        GATES_INTERFACE => {
            Statement { name, kind: Kind::KeyedGates(Interface::read(&mut reader)?) }
        }
        CONSTRAINTS => Statement { name, kind: Kind::KeyedConstraints(publics) },
        other => {
            return Err(reader
                .error(format!("the key is for an unknown kind of statement, {other}"))
                .into());
        }
    };
    reader.finish("the statement")?;

    // With more, a key's maker could have part of the secret treated as public.
    let implied = match statement.shape() {
        Shape::Digest(Function::Field(_)) => 1,
        Shape::Digest(function) => {
            statements::digest_elements::<Fr>(&vec![0; function.digest_bytes()]).len()
        }
        Shape::Values(Interface { inputs, outputs }) => {
            let bits: usize = inputs
                .iter()
                .filter(|input| input.is_public)
                .map(|input| input.bits)
                .chain(outputs)
                .sum();
            bits.div_ceil(statements::bits_per_element::<Fr>())
        }
        Shape::Elements => publics,
    };
    if implied != publics {
        return Err(Error::input(format!(
            "the key has {publics} public values, and its statement has {implied}"
        ))
        .into());
    }
    Ok(statement)
}

/// The statement of a key from snarkjs, which records none.
pub fn foreign(publics: usize) -> Statement {
    Statement { name: "circom circuit".to_owned(), kind: Kind::KeyedConstraints(publics) }
}

/// The same statement, without what only a prover needs.
pub fn for_verifier(statement: &Statement) -> Statement {
    let kind = match &statement.kind {
        Kind::Gates(gates) => Kind::KeyedGates(gates.circuit().interface()),
        Kind::Constraints(constraints) => Kind::KeyedConstraints(constraints.system.publics),
        other => other.clone(),
    };
    Statement { name: statement.name.clone(), kind }
}

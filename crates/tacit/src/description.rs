//! What a key file records about its statement: enough to read its secret and public files.

use ark_bn254::Fr;
use tacit_circuit::boolean::{Circuit, Interface};
use tacit_circuit::r1cs::{circom, statements};
use tacit_core::Error;
use tacit_core::bytes::{Reader, Writer};

use crate::statement::{Function, Kind, Shape};
use crate::{Result, Statement, System, wrap};

/// The numbers are stored, and never reused.
const HASH: usize = 0;
const GATES: usize = 1;
const GATES_INTERFACE: usize = 2;
const CONSTRAINTS: usize = 3;
/// The key's rows verify a client's proof of the statement, whose own number follows.
const WRAPPED: usize = 4;
const CONSTRAINTS_WITH_ROWS: usize = 5;

pub fn write(statement: &Statement, system: System) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.put_list(statement.name.as_bytes());
    if system == System::Wrap {
        bytes.put_count(WRAPPED);
    }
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
        Kind::Constraints(constraints) if system == System::Wrap => {
            bytes.put_count(CONSTRAINTS_WITH_ROWS);
            bytes.extend(circom::write_r1cs(&constraints.system)?);
        }
        Kind::Constraints(_) | Kind::KeyedConstraints(_) => bytes.put_count(CONSTRAINTS),
    }
    Ok(bytes)
}

/// The statement and system of a key with `publics` public values and `wires` wires, or none for a verifier.
pub fn read(bytes: &[u8], publics: usize, wires: usize) -> Result<(Statement, System)> {
    let mut reader = Reader::new(bytes);
    let name = reader.text("the statement's name")?.replace(char::is_control, " ");
    let (kind, system) = match reader.count("the statement's kind")? {
        WRAPPED => (reader.count("the statement's kind")?, System::Wrap),
        kind => (kind, System::Groth16),
    };
    let statement = match kind {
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
        CONSTRAINTS => {
            let contexts = usize::from(system == System::Wrap);
            Statement { name, kind: Kind::KeyedConstraints(publics.saturating_sub(contexts)) }
        }
        CONSTRAINTS_WITH_ROWS if system == System::Wrap && wires > 0 => {
            Statement::from_r1cs(reader.items(reader.remaining(), "the statement's rows")?)?
        }
        other => {
            return Err(reader
                .error(format!("the key is for an unknown kind of statement, {other}"))
                .into());
        }
    };
    reader.finish("the statement")?;

    // With more, a key's maker could have part of the secret treated as public.
    let elements = match (&statement.kind, statement.shape()) {
        (Kind::Constraints(constraints), _) => constraints.system.publics,
        (Kind::KeyedConstraints(elements), _) => *elements,
        (_, Shape::Digest(Function::Bits(function))) => {
            statements::digest_elements::<Fr>(&vec![0; function.digest_bytes()]).len()
        }
        (_, Shape::Values(interface)) => {
            interface.public_bits().div_ceil(statements::bits_per_element::<Fr>())
        }
        _ => 1,
    };
    let implied = match system {
        System::Wrap => wrap::public_shape(&statement, elements).elements(),
        _ => elements,
    };
    if implied != publics {
        return Err(Error::input(format!(
            "the key has {publics} public values, and its statement has {implied}"
        ))
        .into());
    }
    Ok((statement, system))
}

/// The same for a key that cannot be for wrapping.
pub fn read_plain(bytes: &[u8], publics: usize, wires: usize) -> Result<Statement> {
    match read(bytes, publics, wires)? {
        (_, System::Wrap) => {
            Err(Error::input("the key is corrupt: its statement is marked for wrapping").into())
        }
        (statement, _) => Ok(statement),
    }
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

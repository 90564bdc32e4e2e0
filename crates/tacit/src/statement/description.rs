//! What a key file records about its statement: enough to read its secret and public files.

use tacit_circuit::boolean::{self, Interface};
use tacit_circuit::r1cs::circom;
use tacit_core::bytes::{Reader, Writer};
use tacit_core::{Error, file, header, printable};

use super::circuit::{Circuit, Statement};
use super::hash::Function;
use super::names::Names;
use super::origin::{Contribution, Origin};
use super::plonkish::Plonkish;
use crate::Result;

/// The numbers are stored, and never reused.
const HASH: usize = 0;
const GATES: usize = 1;
const GATES_INTERFACE: usize = 2;
const CONSTRAINTS: usize = 3;
/// The key's rows verify a client's proof of the statement, whose own number follows.
const WRAPPED: usize = 4;
const CONSTRAINTS_WITH_ROWS: usize = 5;
/// With the version of its rows, and its artifact.
const NOIR: usize = 6;
/// The names of the public values follow, and then the statement's own number.
const NAMED: usize = 7;
/// The key's last public value is a context.
const ENDS_WITH_CONTEXT: usize = 8;
const FROM_ONE_PARTY: usize = 9;
/// Each phase's contributions follow.
const FROM_A_CEREMONY: usize = 10;

/// What a description says of its key, before it comes to the statement.
#[derive(Clone, Default)]
pub struct Marks {
    pub wraps: bool,
    pub ends_with_context: bool,
    pub origin: Origin,
}

/// What a key's reader knows before it reads the description.
pub struct Key {
    /// Whether its rows verify a client's proof, and have the context as one more public value.
    pub wraps: bool,
    /// Without a context that comes last.
    pub publics: usize,
    /// Zero in a verifying key.
    pub wires: usize,
    /// The public values that it must have for a statement.
    pub publics_for: fn(&Statement) -> usize,
}

pub fn write(statement: &Statement, marks: &Marks) -> Result<Vec<u8>> {
    let (mut bytes, wraps) = (Vec::new(), marks.wraps);
    bytes.put_list(statement.name.as_bytes());
    marks.write(&mut bytes);
    if !statement.public_names().is_empty() && !matches!(statement.circuit, Circuit::Program(_)) {
        bytes.put_count(NAMED);
        bytes.put_count(statement.public_names().len());
        statement.public_names().iter().for_each(|name| bytes.put_list(name.as_bytes()));
    }
    match &statement.circuit {
        Circuit::Hash { function, length } => {
            bytes.put_count(HASH);
            bytes.put_list(function.name().as_bytes());
            bytes.put_count(length.unwrap_or(0));
        }
        Circuit::Boolean(gates) => {
            bytes.put_count(GATES);
            gates.circuit().interface().write(&mut bytes);
            gates.circuit().write_gates(&mut bytes);
        }
        Circuit::BooleanInKey(interface) => {
            bytes.put_count(GATES_INTERFACE);
            interface.write(&mut bytes);
        }
        Circuit::Arithmetic(circuit, _) if wraps => {
            bytes.put_count(CONSTRAINTS_WITH_ROWS);
            bytes.extend(circom::write_r1cs(&*circuit.r1cs()?)?);
        }
        Circuit::Arithmetic(_, _) | Circuit::ArithmeticInKey(_) => bytes.put_count(CONSTRAINTS),
        Circuit::Program(program) => {
            bytes.put_count(NOIR);
            program.write(&mut bytes);
        }
    }
    Ok(bytes)
}

impl Marks {
    /// Those of the key in `file`, if it is one of ours. It checks nothing.
    pub fn in_key(file: &[u8]) -> Self {
        let body =
            file.get(file::SEAL_BYTES + size_of::<u32>()..).filter(|_| header::is_ours(file));
        let mut reader = Reader::new(body.unwrap_or_default());
        reader
            .text("")
            .and_then(|_| Self::read(&mut reader))
            .map_or_else(|_| Self::default(), |(marks, _)| marks)
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        let flags = [
            (self.wraps, WRAPPED),
            (self.ends_with_context, ENDS_WITH_CONTEXT),
            (self.origin == Origin::OneParty, FROM_ONE_PARTY),
        ];
        flags
            .into_iter()
            .filter(|&(is_set, _)| is_set)
            .for_each(|(_, number)| bytes.put_count(number));
        if let Origin::Ceremony { powers, key } = &self.origin {
            bytes.put_count(FROM_A_CEREMONY);
            Contribution::write_list(powers, bytes);
            Contribution::write_list(key, bytes);
        }
    }

    /// The marks, and the number after them.
    fn read(reader: &mut Reader<'_>) -> tacit_core::Result<(Self, usize)> {
        let what = "the statement's kind";
        let (mut marks, mut kind) = (Self::default(), reader.count(what)?);
        if matches!(kind, WRAPPED | ENDS_WITH_CONTEXT) {
            (marks.wraps, marks.ends_with_context) = (kind == WRAPPED, kind == ENDS_WITH_CONTEXT);
            kind = reader.count(what)?;
        }
        marks.origin = match kind {
            FROM_ONE_PARTY => Origin::OneParty,
            FROM_A_CEREMONY => Origin::Ceremony {
                powers: Contribution::read_list(reader)?,
                key: Contribution::read_list(reader)?,
            },
            _ => return Ok((marks, kind)),
        };
        Ok((marks, reader.count(what)?))
    }
}

pub fn read(bytes: &[u8], key: &Key) -> Result<Statement> {
    let mut reader = Reader::new(bytes);
    let name = reader.text("the statement's name")?.replace(char::is_control, " ");
    let (marks, mut kind) = Marks::read(&mut reader)?;
    if marks.wraps != key.wraps {
        return Err(Error::input("the key is corrupt: its statement is marked for wrapping").into());
    }
    let mut names = Vec::new();
    if kind == NAMED {
        for _ in 0..reader.count("the public values' names")? {
            names.push(printable(reader.text("a public value's name")?));
        }
        kind = reader.count("the statement's kind")?;
    }
    let statement = match kind {
        HASH => {
            let function = Function::named(&reader.text("the hash's name")?)
                .ok_or_else(|| reader.error("the key is for an unknown hash"))?;
            Statement::hash(function, Some(reader.count("the message's length")?))?
        }
        GATES => {
            let interface = Interface::read(&mut reader)?;
            if interface.inputs.iter().map(|input| input.bits).sum::<usize>() >= key.wires {
                let cause = "the key's circuit has more inputs than the key has wires";
                return Err(reader.error(cause).into());
            }
            Statement::boolean(name, boolean::Circuit::read_gates(interface, &mut reader)?)?
        }
        GATES_INTERFACE => {
            Statement::of(name, Circuit::BooleanInKey(Interface::read(&mut reader)?))
        }
        #[cfg(feature = "programs")]
        NOIR => {
            let version = reader.count("the version of the program's rows")?;
            Statement::from_stored_noir(version, &reader.list("the program")?)?
        }
        #[cfg(not(feature = "programs"))]
        NOIR => {
            return Err(Error::input("this build of Tacit cannot run the key's Noir program")
                .because(tacit_core::Cause::NeedsPrograms)
                .into());
        }
        CONSTRAINTS => Statement { name, ..foreign(key.publics.saturating_sub(key.wraps.into())) },
        CONSTRAINTS_WITH_ROWS if key.wraps && key.wires > 0 => {
            let rows =
                circom::read_r1cs(reader.items(reader.remaining(), "the statement's rows")?)?;
            Statement::arithmetic(Plonkish::of_rows(rows), None)
        }
        other => {
            let cause = format!("the key is for an unknown kind of statement, {other}");
            return Err(reader.error(cause).into());
        }
    };
    reader.finish("the statement")?;

    // With more, a key's maker could have part of the secret treated as public.
    let implied = (key.publics_for)(&statement);
    if implied != key.publics {
        let cause =
            format!("the key has {} public values, and its statement has {implied}", key.publics);
        return Err(Error::input(cause).into());
    }
    match names.len() {
        0 => Ok(statement),
        count if count == statement.element_count() => {
            Ok(statement.with_names(Names { publics: names, ..Names::default() }))
        }
        _ => Err(Error::input("the key is corrupt: its names do not fit its public values").into()),
    }
}

impl Key {
    /// A key whose rows are the statement's own.
    pub fn direct(publics: usize, wires: usize) -> Self {
        Self { wraps: false, publics, wires, publics_for: Statement::element_count }
    }
}

/// The statement of a key from snarkjs, which records none.
pub fn foreign(publics: usize) -> Statement {
    Statement::of("circom circuit", Circuit::ArithmeticInKey(publics))
}

/// `statement` without what only a prover needs.
pub fn for_verifier(statement: &Statement) -> Statement {
    let circuit = match &statement.circuit {
        Circuit::Boolean(gates) => Circuit::BooleanInKey(gates.circuit().interface()),
        Circuit::Arithmetic(_, _) | Circuit::Program(_) => {
            Circuit::ArithmeticInKey(statement.element_count())
        }
        other => other.clone(),
    };
    Statement { circuit, ..statement.clone() }
}

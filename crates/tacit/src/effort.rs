//! Keeps a stranger from choosing what a check costs. A `vole` verifier needs none of this: it compares
//! the proof's length first, and its work is in proportion to that.

use tacit_circuit::hashes::HashFunction;
use tacit_core::{Error, header};
use tacit_honk::{Scheme, Shape};

use crate::lowering::{Form, size_by_sample};
use crate::statement::{Function, Kind};
use crate::{Proof, Public, Result, Statement, System};

/// Whole blocks of every hash on bytes. With its padding, a sample has at most twice its share of rows.
const SAMPLE_BYTES: usize = 1088;

/// The longest message that the public values alone may name: one of under 2^18 rows.
fn longest_unnamed(function: Function) -> usize {
    match function {
        Function::Bits(HashFunction::Sha256 | HashFunction::Blake2s) => 512,
        Function::Bits(_) => 256,
        Function::Field(_) => 4096,
    }
}

/// `statement` with the length that `public` records, unless `proof` is far too short for it or only
/// a stranger has asked for so much work.
pub fn worth_checking(statement: &Statement, public: &Public, proof: &Proof) -> Result<Statement> {
    let completed = statement.completed_by(public)?;
    let Kind::Hash { function, length: Some(length) } = completed.kind else {
        return Ok(completed);
    };
    let (system, found) = (proof.system(), proof.as_bytes().len());
    let form = if system == System::HonkIpa { Form::Gates } else { Form::Rows };
    let (rows, wires) = size_by_sample(&completed, form, SAMPLE_BYTES)?;
    let least = match system {
        System::HonkIpa => header::BYTES + Shape::least_proof_bytes(rows / 2, Scheme::Ipa),
        System::Qesa => tacit_dlog::qesa::rows::proof_bytes(wires / 2),
        _ => 32 * length,
    };
    if rows > 0 && found < least {
        let cause = format!(
            "the proof has {found} bytes, and a {system} proof of {completed} has over {least}"
        );
        return Err(Error::rejected(cause).into());
    }
    let longest = longest_unnamed(function);
    if length > longest && matches!(statement.kind, Kind::Hash { length: None, .. }) {
        let cause = format!(
            "the public values name a length of {length} bytes, and for a {system} proof they may name up to {longest}"
        );
        let help = format!("if you expect that length, name it yourself, as in {completed}");
        return Err(Error::input(cause).with_help(help).into());
    }
    Ok(completed)
}

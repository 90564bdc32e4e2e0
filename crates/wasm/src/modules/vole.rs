//! VOLE-in-the-head. It is the smallest download, and the first that is asked.

use tacit::{Content, Prover, Result, Statement, System, Verifier};
use tacit_core::format::Format;
use tacit_wasm::circuits::{self, Opener, elsewhere};
use tacit_wasm::{arguments, give};

tacit_wasm::module!(|call| match call {
    "identify" => {
        identify(&arguments::bytes("file"));
        Ok(())
    }
    _ => circuits::answer(call, &OPENER),
});

/// The system is a constant, so no other is linked.
const OPENER: Opener = Opener {
    prover: |options| Ok((Prover::new(&statement()?, &options.system(System::Vole))?, None)),
    verifier: |options| Verifier::new(&statement()?, &options.system(System::Vole)),
    verify_each: circuits::one_by_one,
    key_id: |_| [0; 32],
    to_json: |_| None,
};

fn statement() -> Result<Statement> {
    let statement = circuits::statement(|file, public_inputs| match Format::of(file) {
        None if !file.starts_with(b"r1cs") => Statement::from_bristol(file, public_inputs),
        _ => Err(elsewhere()),
    })?;
    if System::suiting(&statement) == System::Vole { Ok(statement) } else { Err(elsewhere()) }
}

/// What a file is for, and what it is in words.
fn identify(start: &[u8]) {
    let format = Format::of(start);
    give(match format.map(|format| (format, Content::of_format(format))) {
        Some((_, Content::Statement)) => "statement",
        Some((_, Content::ProvingKey)) => "proving key",
        Some((_, Content::VerifyingKey)) => "verifying key",
        Some((_, Content::Proof)) => "proof",
        Some((Format::Public, _)) => "public",
        Some((Format::Wasm, _)) => "program",
        Some((Format::Wtns, _)) => "witness",
        Some(_) => "other",
        None => "unknown",
    });
    format.into_iter().for_each(|format| give(format.to_string()));
}

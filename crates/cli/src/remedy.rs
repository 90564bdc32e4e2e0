//! Errors as the command reports them, with remedies in its own terms.

use std::io::Write;

use tacit::{Cause, Error, ErrorKind};

/// Writes `error` to standard error. There is nowhere left to report a failure to report.
pub fn complain(error: &Error) {
    let label = if error.kind() == ErrorKind::Rejected { "rejected" } else { "error" };
    let help = help(error).map_or(String::new(), |help| format!("help: {help}\n"));
    write!(std::io::stderr(), "{label}: {error}\n{help}").ok();
}

fn help(error: &Error) -> Option<String> {
    let help = match error.cause() {
        Some(Cause::NeedsProvingKey(system)) => &format!(
            "make a key with `tacit setup STATEMENT --system {system} --out DIR`, and pass DIR/proving.key"
        ),
        Some(Cause::NeedsVerifyingKey) => "pass the verifying key in the statement's place",
        Some(Cause::NeedsClientProof) => {
            "the client makes one with `tacit prove STATEMENT --system wrap`"
        }
        Some(Cause::NeedsWrapping) => "run `tacit wrap` on it, or verify it against the statement",
        Some(Cause::NeedsWitness) => "pass a .wtns file",
        Some(Cause::NeedsCalculator) => "pass the .wasm that `circom --wasm` makes as --program",
        Some(Cause::SpentBudget) => {
            "if it is meant to take so much, multiply its limits with --budget"
        }
        Some(Cause::UncontributedKey) => {
            "run `tacit ceremony contribute`; for tests only, pass --insecure-allow-uncontributed"
        }
        Some(Cause::ForeignCeremony) => {
            "name the statement, --public-inputs and --system that the ceremony was started with"
        }
        Some(Cause::NeedsPowers) => {
            "pass it as --ptau; to trust the key's maker instead, pass --insecure-unverified-key"
        }
        Some(Cause::ContextlessKey) => {
            "a circom circuit needs the context among its own public values; for another statement, make a new key with `tacit setup` or `tacit ceremony new`"
        }
        Some(Cause::UnfinishedCeremony) => {
            "run `tacit ceremony contribute`; `ceremony verify --unfinished` checks a key that still awaits one"
        }
        Some(Cause::UnlocatedFailure) => {
            "a .zkey cannot say which row fails; `tacit setup CIRCUIT.r1cs --zkey … --ptau …` makes a key that can"
        }
        Some(Cause::MisplacedPowers) => {
            "`tacit ceremony`, `tacit setup` and `tacit ring build` take it as --ptau"
        }
        Some(Cause::NotInRing) => {
            "`tacit ring key` prints the public key to look for among the validators"
        }
        Some(Cause::SlotNotWon) => "`tacit ring elect` lists the slots that it wins",
        _ => error.help()?,
    };
    Some(help.to_owned())
}

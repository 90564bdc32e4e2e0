//! Internal to Tacit, with no stable API: use the npm package.
//!
//! What the modules share. Each exports one function, `run`, which reads the arguments of its worker's current call
//! and gives a list of files. If it fails, the last three are the kind, the message and the remedy.

#![cfg(target_arch = "wasm32")]

pub mod arguments;
pub mod circuits;
mod host;
mod progress;

pub use host::give;
use tacit::{Cause, Error, ErrorKind, Result};

/// Exports `run`, which passes the call's name to a function.
#[macro_export]
macro_rules! module {
    ($answer:expr) => {
        /// Whether the worker's current call succeeds.
        #[unsafe(no_mangle)]
        #[allow(unsafe_code)]
        pub extern "C" fn run() -> bool {
            $crate::run($answer)
        }
    };
}

/// Answers the current call, reporting its progress.
pub fn run(answer: fn(&str) -> Result<()>) -> bool {
    if host::help().is_some() {
        return true;
    }
    progress::follow();
    host::connect_helpers();
    answer(&arguments::text("call").unwrap_or_default()).inspect_err(give_error).is_ok()
}

/// The error for a call that the module lacks.
pub fn unknown(call: &str) -> Result<()> {
    Err(tacit_core::Error::input(format!("the package and its module differ: there is no {call}"))
        .into())
}

/// Three files for one claim of a batch: those of an error, or empty ones.
pub fn give_verdict(verdict: &Result<()>) {
    verdict.as_ref().map_or_else(give_error, |()| [""; 3].into_iter().for_each(give));
}

fn give_error(error: &Error) {
    give(match error.kind() {
        // The package then asks the module that has everything.
        _ if error.cause() == Some(&Cause::NeedsPrograms) => "elsewhere",
        ErrorKind::Rejected => "rejected",
        ErrorKind::Unsatisfied => "unsatisfied",
        ErrorKind::Resources => "resources",
        _ => "input",
    });
    give(error.to_string());
    give(help(error).unwrap_or_default());
}

/// The remedy in the package's own terms.
fn help(error: &Error) -> Option<&str> {
    Some(match error.cause() {
        Some(Cause::NeedsProvingKey(_)) => "pass a proving key as `key`; `setup` makes one",
        Some(Cause::NeedsVerifyingKey) => {
            "pass the verifying key as `key`, in place of `statement`"
        }
        Some(Cause::NeedsWrapping) => "verify it against `statement`, or have a relayer wrap it",
        Some(Cause::NeedsWitness) => "pass the bytes of a .wtns file as `secret`",
        Some(Cause::NeedsCalculator) => "pass the .wasm that `circom --wasm` makes as `program`",
        Some(Cause::SpentBudget) => "if it is meant to take so much, raise `budget`",
        Some(Cause::UncontributedKey) => "`tacit ceremony contribute` adds a contribution",
        None => error.help()?,
        Some(_) => return None,
    })
}

//! Programs in Noir and circom. A program is untrusted: it runs within the limits of a [`Run`], and reaches no
//! file or socket.
//!
//! A Noir program is a statement: see [`Statement::from_noir`]. A circom circuit is its `.r1cs` or its key,
//! with a [`Calculator`] that turns its inputs into its secret.

use std::fmt;

use tacit_core::Error;
use tacit_core::format::Format;
use tacit_programs::circom;
use tracing::info_span;

use crate::statement::MAX_PROGRAM_INPUT_BYTES;
use crate::{Result, Run, Secret, Statement, Subject};

/// An error names so many signals of a row.
const SIGNALS_SHOWN: usize = 8;

/// The module that `circom --wasm` writes. It runs any number of times, from any thread.
///
/// ```no_run
/// use tacit::program::Calculator;
/// use tacit::{Options, Run, Subject};
///
/// let key = Subject::open("circuit.zkey", &[], &Options::new())?;
/// let calculator = Calculator::new(&std::fs::read("circuit.wasm")?, &key, &Run::new())?;
/// let secret = calculator.witness(&std::fs::read("input.json")?)?;
/// let (proof, public) = key.prover(&Options::new())?.prove(&secret)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Calculator {
    inner: circom::Calculator,
    run: tacit_programs::Run,
}

impl Calculator {
    /// The longest module, and the longest file of inputs.
    pub const MAX_FILE_BYTES: u64 = MAX_PROGRAM_INPUT_BYTES;

    /// Reads the `module` of a `.r1cs` statement or of its proving key, and checks that they have as many wires.
    pub fn new(module: &[u8], subject: &Subject, run: &Run) -> Result<Self> {
        let statement = subject.statement();
        let wires = match (statement.stored_wires(), subject) {
            (Some(wires), _) => wires,
            (_, Subject::ProvingKey(key)) if statement.is_in_key() => {
                1 + statement.element_count() + key.cost().witness_values
            }
            _ => {
                return Err(Error::input(
                    "only a .r1cs or its proving key takes a witness calculator",
                )
                .into());
            }
        };
        check_length(module)?;
        if let Some(other) = Format::of(module).filter(|&format| format != Format::Wasm) {
            return Err(other.refusal("a witness calculator").into());
        }
        let run = run.inner();
        Ok(Self { inner: circom::Calculator::new(module, wires, &run)?, run })
    }

    /// The secret for an `input.json`.
    pub fn witness(&self, inputs: &[u8]) -> Result<Secret> {
        let _phase = info_span!("program").entered();
        check_length(inputs)?;
        if Format::of(inputs) == Some(Format::Wtns) {
            return Err(Error::input("this is a witness already, so it needs no calculator").into());
        }
        Ok(Secret::wires(self.inner.witness(inputs, &self.run)?, None))
    }
}

impl fmt::Debug for Calculator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Calculator({} wires)", self.inner.wires())
    }
}

/// Checks the witness of a `.r1cs` statement. If a row fails, the error names its signals from the `.sym` file.
pub fn check_witness(statement: &Statement, witness: &Secret, symbols: &[u8]) -> Result<()> {
    let Some((mut wires, failure)) = statement.false_row(witness)? else { return Ok(()) };
    let more = if wires.len() > SIGNALS_SHOWN { " and more" } else { "" };
    wires.truncate(SIGNALS_SHOWN);
    let names = circom::symbols::names(symbols, &wires)?;
    if names.is_empty() {
        return Err(failure.into());
    }
    Err(Error::unsatisfied(format!("{failure}, on {}{more}", names.join(", "))).into())
}

fn check_length(file: &[u8]) -> Result<()> {
    if file.len() as u64 > Calculator::MAX_FILE_BYTES {
        return Err(Error::input(format!(
            "the file is over the limit of {} bytes",
            Calculator::MAX_FILE_BYTES
        ))
        .into());
    }
    Ok(())
}

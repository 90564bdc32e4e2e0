//! The library's errors, as the package's exceptions and in its terms.

use pyo3::prelude::*;
use tacit::{Cause, Error, ErrorKind};

/// Names the argument that a fault is in, as the command line names the file.
pub fn named<T>(name: &str, result: tacit::Result<T>) -> tacit::Result<T> {
    result.map_err(|error| error.in_file(name))
}

pub fn exception<'py>(py: Python<'py>, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    let class = match error.kind() {
        ErrorKind::Rejected => "Rejected",
        ErrorKind::Unsatisfied => "Unsatisfied",
        ErrorKind::Resources => "ResourceError",
        _ => "InputError",
    };
    py.import("tacit._errors")?.call_method1(class, (error.to_string(), help(error)))
}

pub fn raised(py: Python<'_>, error: &Error) -> PyErr {
    exception(py, error).map_or_else(|failure| failure, PyErr::from_value)
}

/// For each outcome of a batch, its value or its exception.
pub fn outcomes<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    results: Vec<tacit::Result<T>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let convert = |result: tacit::Result<T>| match result {
        Ok(value) => pyo3::IntoPyObjectExt::into_bound_py_any(value, py),
        Err(error) => exception(py, &error),
    };
    results.into_iter().map(convert).collect()
}

fn help(error: &Error) -> Option<&str> {
    Some(match error.cause() {
        Some(Cause::NeedsProvingKey(_)) => {
            "pass a proving key as `subject`; `tacit.setup` makes one"
        }
        Some(Cause::NeedsVerifyingKey) => "pass the verifying key as `subject`",
        Some(Cause::NeedsClientProof) => "the client makes one with `system=\"wrap\"`",
        Some(Cause::NeedsWrapping) => {
            "pass it to `Prover.wrap`, or verify it against the statement"
        }
        Some(Cause::NeedsWitness) => "pass a .wtns file as `secret`",
        Some(Cause::NeedsCalculator) => "pass the .wasm that `circom --wasm` makes as `program`",
        Some(Cause::SpentBudget) => "if it is meant to take so much, raise `budget`",
        Some(Cause::UncontributedKey) => "`tacit ceremony contribute` adds a contribution",
        Some(Cause::ContextlessKey) => "leave `context` out, or make a new key with `tacit.setup`",
        Some(Cause::MisplacedPowers) => "`tacit.setup` takes it as `ptau`",
        Some(Cause::SlotNotWon) => "`Member.wins` says which slots it wins",
        None => error.help()?,
        Some(_) => return None,
    })
}

//! Internal to Tacit, with no stable API: use the Python package, whose `_native.pyi` has this module's types.
//!
//! It takes bytes and plain values. Paths, dictionaries and classes are the Python side's.

#![cfg(feature = "extension")]

mod circuits;
mod election;
mod errors;
mod interrupts;
mod lattice;
mod range;
mod ring;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::circuits::{Prover, Verifier, is_built_in, setup, systems};
    #[pymodule_export]
    use crate::election::{audit, vote};
    #[pymodule_export]
    use crate::lattice::{
        BfvKey, lattice_decrypt, lattice_encrypt, lattice_keygen, lattice_verify,
    };
    #[pymodule_export]
    use crate::range::{
        balance_prove, balance_verify, combine_commitments, combine_openings, commit, range_prove,
        range_verify,
    };
    #[pymodule_export]
    use crate::ring::{Member, Ring};
}

/// The bytes of a Python object, which any thread can read.
type Bytes = pyo3::pybacked::PyBackedBytes;

/// `options` of any module, after `with_context` if there is a context.
fn under<T>(options: T, with_context: fn(T, &[u8]) -> T, context: Option<&[u8]>) -> T {
    context.into_iter().fold(options, with_context)
}

/// One job of a batch, after `with_context` if it has a context of its own.
fn under_own<'a, T>(job: T, with_context: fn(T, &'a [u8]) -> T, context: &'a Option<Bytes>) -> T {
    context.as_deref().into_iter().fold(job, with_context)
}

/// `options`, after `with` the choice of this `name` if one is given.
fn chosen<T, C: std::str::FromStr<Err = tacit::Error>>(
    options: T,
    with: fn(T, C) -> T,
    name: &str,
    choice: Option<String>,
) -> tacit::Result<T> {
    Ok(errors::named(name, choice.map(|text| text.parse()).transpose())?
        .into_iter()
        .fold(options, with))
}

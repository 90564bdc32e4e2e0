//! The library, as its users call it.

mod api;
mod conformance_vault;
mod fuzzing;
mod groth16;
mod honk;
mod safe_defaults;
mod stored;

//! The library, as its users call it.

mod api;
mod conformance_programs;
mod conformance_vault;
mod fuzzing;
mod gadgets;
mod groth16;
mod honk;
mod noir;
mod safe_defaults;
mod stored;

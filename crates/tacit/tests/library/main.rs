//! The library, as its users call it.

mod api;
mod checks;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod conformance_constant_time;
mod conformance_programs;
mod conformance_vault;
mod fuzzing;
mod gadgets;
mod groth16;
mod honk;
mod noir;
mod safe_defaults;
mod stored;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod valgrind;
mod vectors;

//! The command, as its users run it.

mod as_saved;
mod batches;
mod ceremony;
mod common;
mod conformance_bristol;
mod conformance_ceremony;
mod conformance_circom;
mod conformance_docs;
mod dlog;
mod election;
mod evm;
mod groth16;
mod honk;
mod lab;
mod lattice;
mod limits;
mod manual;
mod mistakes;
mod programs;
mod relay;
mod ring;
mod seal;
mod vole;
mod whir;
mod wrap;
mod writes;

//! The proof systems. Each has an adapter, which implements the traits of [`adapter`], and a row in
//! [`table`]. No adapter knows the table, and nothing else knows an adapter.

pub mod adapter;
pub mod ceremony;
pub mod cost;
pub mod effort;
mod export;
mod groth16;
mod honk;
pub mod options;
pub mod prepared;
pub mod proof;
pub mod proving_key;
mod qesa;
pub mod table;
#[cfg(test)]
mod toy;
pub mod verifying_key;
mod vole;
mod whir;
mod wrap;

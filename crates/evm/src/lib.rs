//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! Groth16 verifiers for Ethereum. The verifier is written once, in a small part of Yul. That is
//! printed as Solidity for users to deploy, and assembled into bytecode for the embedded EVM, so
//! that measuring gas needs no compiler.

pub mod abi;
mod bytecode;
pub mod machine;
mod solidity;
mod verifier;
mod yul;

pub use verifier::{Context, Contract, DigestForm, MAX_PUBLICS};

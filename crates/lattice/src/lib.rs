//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! Proofs from discrete logarithms that A·S = T over Z_q\[X\]/(X^d + 1) for a short S, after del Pino,
//! Lyubashevsky and Seiler (2019), and the Ring-LWE and BFV encryption that they are about.
//! `docs/spec/lattice.md` has the arguments, and says which parts are our own.

mod argument;
pub mod bfv;
mod decomposition;
pub mod encryption;
mod fast;
mod matrix;
mod modulus;
mod paper;
mod product;
mod projection;
mod proof;
mod relation;
pub mod rns;
mod standard;
mod statement;
#[cfg(test)]
mod tests;

pub use matrix::{Matrix, Ring};
pub use proof::{Claim, Curve, Method, Protocol, prove, verify_all};
pub use relation::Relation;
pub use statement::Statement;

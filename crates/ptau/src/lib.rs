//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! The powers of a secret τ from the first phase of a ceremony (Bowe, Gabizon and Miers, 2017), as snarkjs
//! stores them, and the records, hashes and random points that the second phase has too.

pub mod checks;
mod file;
mod first_challenge;
pub mod generator;
pub mod hashing;
mod history;
mod insecure;
mod lagrange;
mod powers;
pub mod record;
mod response;
#[cfg(test)]
mod tests;

pub use file::Ptau;
pub use history::{History, Secrets};
pub use insecure::{Layout, insecure_ptau};
pub use lagrange::Basis;
pub use powers::Powers;

/// BN254's group over the prime field.
pub type G1 = ark_bn254::g1::Config;
/// Its group over the quadratic extension.
pub type G2 = ark_bn254::g2::Config;

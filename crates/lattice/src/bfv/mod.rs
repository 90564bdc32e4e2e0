//! BFV encryption under another library's key, as a statement over its primes.
//!
//! For the key (p0, p1) and Δ = round(Q/t), a ciphertext is c0 = p0·u + e0 + Δ·m and c1 = p1·u + e1. The claim
//! is that u is ternary, that the errors are within 21, and that m is in the verifier's range.

mod key;
mod message;
mod parameters;
pub mod seal;

pub use key::{Ciphertext, PublicKey};
pub use message::MessageRange;
pub use parameters::Parameters;

/// An error is the difference of two counts of this many bits, as in SEAL.
const ERROR_BOUND: i64 = 21;

//! Ring-LWE encryption of one bit in each coefficient.
//!
//! The key is t = a·s + e, and a ciphertext is u = 2(a·r + e1) with v = 2(t·r + e2) + M. Then v − u·s
//! is M plus even noise. All work on s, on the noise and on the bits takes constant time.

mod ciphertext;
mod keys;
mod parameters;

pub use ciphertext::Ciphertext;
pub use keys::{PublicKey, SecretKey};
pub use parameters::Parameters;

//! A verifiable mix of ElGamal ciphertexts on Ristretto.

mod ballots;
mod keys;
mod list;
pub(crate) mod proof;

pub(crate) use ballots::{Ciphertext, read_row, seal};
pub use ballots::{decrypt, encrypt, width_for};
pub use keys::{PublicKey, SecretKey};
pub use list::MAX_MESSAGE_BYTES;
pub use list::{List, MAX_CIPHERTEXTS};
pub use proof::{mix, verify};

//! Ring-LWE ciphertexts with a proof that they are well formed, and short solutions in general.
//!
//! [`bfv`] has those of homomorphic encryption libraries. The proofs rest on discrete logarithms, so they are
//! not post-quantum.
//!
//! ```
//! use tacit::lattice::{Options, Parameters, SecretKey};
//!
//! let secret_key = SecretKey::generate(Parameters::default())?;
//! let (key, options) = (secret_key.public_key(), Options::new().context(b"request 7"));
//!
//! let (ciphertexts, proof) = key.encrypt(&[b"attack at dawn"], &options)?;
//! key.verify(&ciphertexts, &proof, &options)?;
//! assert_eq!(secret_key.decrypt(&ciphertexts[0])?, b"attack at dawn");
//! # Ok::<(), tacit::Error>(())
//! ```

pub mod bfv;
mod encryption;
mod options;
mod statement;

pub use encryption::{Ciphertext, Parameters, PublicKey, SecretKey};
pub use options::{Curve, Options, Protocol};
pub use statement::{Matrix, Statement};

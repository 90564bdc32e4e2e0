//! Zero-knowledge proofs: state a claim once, prove it on your own device, verify it anywhere.
//!
//! A [`Statement`] says what is claimed. [`prove`] takes the [`Secret`] that makes it true, and
//! gives a [`Proof`] and the [`Public`] values that the proof is about. [`verify`] needs all of
//! these but the secret.
//!
//! ```
//! use tacit::{Options, Public, Secret, Statement};
//!
//! let statement = Statement::built_in("sha256:3")?;
//! let (proof, public) = tacit::prove(&statement, &Secret::message(b"abc"), &Options::new())?;
//! assert_eq!(public.digest().unwrap()[..4], [0xba, 0x78, 0x16, 0xbf]);
//!
//! tacit::verify(&statement, &public, &proof, &Options::new())?;
//! let another = Public::from_digest(&[0; 32]);
//! assert!(tacit::verify(&statement, &another, &proof, &Options::new()).is_err());
//! # Ok::<(), tacit::Error>(())
//! ```
//!
//! A [`Prover`] and a [`Verifier`] keep the work that many proofs share, and take them in batches.
//!
//! Groth16 has far smaller proofs, and needs a key for each statement: see [`setup`] and [`ceremony`]. A client
//! with no key can leave that work to a relayer: see [`ProvingKey::wrap`].
//!
//! Bring a program in Noir or circom with [`program`], or build a statement with [`boolean::Builder`] or [`r1cs::statement`]. [`range`],
//! [`quadratic`], [`shuffle`] and [`lattice`] prove things about commitments and ciphertexts, and
//! [`ring`] signs for one of Ethereum's validators. Nothing here has been audited.

#[cfg(test)]
extern crate self as tacit;

mod backend;
pub mod balance;
pub mod ceremony;
mod claim;
mod context;
pub mod election;
mod error;
#[cfg(feature = "evm")]
pub mod evm;
mod frontend;
pub mod lattice;
mod load;
mod machine;
mod named;
#[cfg(feature = "programs")]
pub mod program;
mod prover;
pub mod quadratic;
pub mod range;
pub mod ring;
mod shorthand;
pub mod shuffle;
mod statement;
#[cfg(test)]
mod tests;
mod verifier;

pub use backend::adapter::{Profile, Scope};
pub use backend::ceremony::Ceremony;
pub use backend::cost::Cost;
pub use backend::options::Options;
pub use backend::proof::Proof;
pub use backend::proving_key::{ProvingKey, setup};
pub use backend::table::{Rates, Setup, System};
pub use backend::verifying_key::VerifyingKey;
pub use claim::{Claim, Job};
pub use error::{Cause, Error, ErrorKind, Result};
pub use frontend::{boolean, r1cs};
pub use load::{Content, Subject};
pub use machine::{kernels, with_threads};
pub use prover::Prover;
pub use shorthand::{prove, verify, verify_batch};
pub use statement::{LooseWire, Origin, Public, Run, Secret, Statement};
pub use verifier::Verifier;

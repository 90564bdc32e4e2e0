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
//! Build statements of your own with [`boolean::Builder`]. Nothing here has been audited.

pub mod boolean;
mod cost;
mod error;
mod machine;
mod options;
mod proof;
mod public;
mod secret;
mod statement;
mod values;
mod vole;

pub use cost::{Cost, Scope};
pub use error::{Error, ErrorKind, Result};
pub use machine::{kernels, with_threads};
pub use options::{Options, Profile, System};
pub use proof::Proof;
pub use public::Public;
pub use secret::Secret;
pub use statement::Statement;

/// Proves `statement`, and returns the proof with the public values that `secret` gives.
///
/// Fails if the secret does not fit the statement, or the work does not fit the machine.
///
/// ```
/// use tacit::{Options, Profile, Secret, Statement};
///
/// let options = Options::new().profile(Profile::Small).context(b"login 42");
/// let (proof, _) = tacit::prove(&Statement::built_in("sha256")?, &Secret::message(b"abc"), &options)?;
/// assert!(proof.as_bytes().len() < 13_000);
/// # Ok::<(), tacit::Error>(())
/// ```
pub fn prove(statement: &Statement, secret: &Secret, options: &Options) -> Result<(Proof, Public)> {
    match options.system.unwrap_or_default() {
        System::Vole => vole::prove(statement, secret, options),
    }
}

/// Checks that whoever made `proof` knew a secret that gives `public` under `statement`.
///
/// A false or malformed proof gives an error of kind [`ErrorKind::Rejected`]. The proof names its
/// own system and profile, unless `options` pins them. The crate's first example shows a call.
pub fn verify(
    statement: &Statement,
    public: &Public,
    proof: &Proof,
    options: &Options,
) -> Result<()> {
    match options.system.unwrap_or(proof.system()) {
        System::Vole => vole::verify(&statement.completed_by(public)?, public, proof, options),
    }
}

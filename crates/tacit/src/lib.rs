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
//! Groth16 has far smaller proofs, and needs a key for each statement: see [`setup`]. A client
//! with no key can leave that work to a relayer: see [`ProvingKey::wrap`].
//!
//! Build statements of your own with [`boolean::Builder`] or [`r1cs::statement`]. [`range`],
//! [`quadratic`], [`shuffle`] and [`lattice`] prove things about commitments and ciphertexts, and
//! [`ring`] signs for one of Ethereum's validators. Nothing here has been audited.

pub mod boolean;
mod cost;
mod description;
mod effort;
mod error;
#[cfg(feature = "evm")]
pub mod evm;
mod honk;
pub mod lattice;
mod lowering;
mod machine;
mod options;
mod proof;
mod proving_key;
mod public;
mod qesa;
pub mod quadratic;
pub mod r1cs;
pub mod range;
pub mod ring;
mod secret;
pub mod shuffle;
mod statement;
mod values;
mod verifying_key;
mod vole;
mod wrap;

pub use cost::{Cost, Scope};
pub use error::{Error, ErrorKind, Result};
pub use honk::Ceremony;
pub use machine::{kernels, with_threads};
pub use options::{Options, Profile, System};
pub use proof::Proof;
pub use proving_key::{ProvingKey, setup};
pub use public::Public;
pub use secret::Secret;
pub use statement::{LooseWire, Statement};
pub use verifying_key::VerifyingKey;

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
#[inline(always)] // A caller that names its system links no other, which keeps a download small.
pub fn prove(statement: &Statement, secret: &Secret, options: &Options) -> Result<(Proof, Public)> {
    match options.system.unwrap_or_default() {
        System::Vole => vole::prove(statement, secret, options),
        System::Qesa => qesa::prove(statement, secret, options),
        System::Wrap => wrap::prove(statement, secret, options),
        System::HonkIpa => honk::prove(statement, secret, options),
        system @ (System::Groth16 | System::HonkKzg) => Err(tacit_core::Error::input(format!("{system} proves from a key, not from a statement"))
            .with_help(format!("make one with `tacit setup STATEMENT --system {system} --out DIR`, and pass DIR/proving.key"))
            .into()),
    }
}

/// Checks that whoever made `proof` knew a secret that gives `public` under `statement`.
///
/// A false or malformed proof gives an error of kind [`ErrorKind::Rejected`]. The proof names its
/// own system and profile, unless `options` pins them. The crate's first example shows a call.
#[inline(always)]
pub fn verify(
    statement: &Statement,
    public: &Public,
    proof: &Proof,
    options: &Options,
) -> Result<()> {
    let system = options.system;
    proof.check_system(system)?;
    let bounded = || effort::worth_checking(statement, public, proof);
    match system.unwrap_or(proof.system()) {
        System::Vole => vole::verify(&statement.completed_by(public)?, public, proof, options),
        System::Qesa => qesa::verify(&bounded()?, &[(public, proof)], options),
        System::Wrap => wrap::verify(&bounded()?, public, proof, options),
        System::HonkIpa => honk::verify(&bounded()?, &[(public, proof)], options),
        system @ (System::Groth16 | System::HonkKzg) => Err(tacit_core::Error::rejected(format!(
            "this is a {system} proof, which is checked against a key and not a statement",
        ))
        .with_help("pass the verifying key in the statement's place")
        .into()),
    }
}

/// Checks many proofs of one statement. Those of [`System::Qesa`] and [`System::HonkIpa`] share one
/// sum, which is most of the work. A rejection does not say which proof is false; [`verify`] can.
///
/// ```
/// use tacit::{Options, Secret, Statement};
///
/// let (statement, options) = (Statement::built_in("blake2s:3")?, Options::new());
/// let first = tacit::prove(&statement, &Secret::message(b"abc"), &options)?;
/// let second = tacit::prove(&statement, &Secret::message(b"xyz"), &options)?;
/// tacit::verify_batch(&statement, &[(&first.1, &first.0), (&second.1, &second.0)], &options)?;
/// # Ok::<(), tacit::Error>(())
/// ```
pub fn verify_batch(
    statement: &Statement,
    batch: &[(&Public, &Proof)],
    options: &Options,
) -> Result<()> {
    if batch.is_empty() {
        return Err(tacit_core::Error::input("the batch has no proofs").into());
    }
    let mut alike =
        batch.chunk_by(|a, b| (a.0.length(), a.1.system()) == (b.0.length(), b.1.system()));
    alike.try_for_each(|alike| match alike[0] {
        (public, proof) if matches!(proof.system(), System::Qesa | System::HonkIpa) => {
            proof.check_system(options.system)?;
            let verify = if proof.system() == System::Qesa { qesa::verify } else { honk::verify };
            verify(&effort::worth_checking(statement, public, proof)?, alike, options)
        }
        _ => alike.iter().try_for_each(|(public, proof)| verify(statement, public, proof, options)),
    })
}

//! Calls that make a [`Prover`] or a [`Verifier`] for one use.

use crate::{
    Claim, Options, Proof, Prover, ProvingKey, Public, Result, Secret, Statement, Verifier,
    VerifyingKey,
};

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
#[inline(always)]
pub fn prove(statement: &Statement, secret: &Secret, options: &Options) -> Result<(Proof, Public)> {
    Prover::new(statement, options)?.prove(secret)
}

/// Checks that whoever made `proof` knew a secret that gives `public` under `statement`.
///
/// A false or malformed proof gives an error of kind [`Rejected`](crate::ErrorKind::Rejected). The proof names its
/// own system and profile, unless `options` pins them. The crate's first example shows a call.
#[inline(always)]
pub fn verify(
    statement: &Statement,
    public: &Public,
    proof: &Proof,
    options: &Options,
) -> Result<()> {
    Verifier::new(statement, options)?.verify(public, proof)
}

/// Checks many proofs of one statement, as [`Verifier::verify_each`] does. A rejection names the first
/// bad one, counted from 0.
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
    first_failure(Verifier::new(statement, options)?.verify_each(&Claim::all(batch)))
}

impl ProvingKey {
    /// Proves the key's statement, and returns the proof with the public values that `secret`
    /// gives. The time that it takes depends on the secret. Under a wrap key it
    /// does both the client's step and the relayer's. [`setup`](crate::setup) shows a call.
    pub fn prove(&self, secret: &Secret, options: &Options) -> Result<(Proof, Public)> {
        Prover::with_key(self, options)?.prove(secret)
    }

    /// The relayer's step: turns a client's proof into a Groth16 proof that the client's is
    /// accepted. It needs no secret, and rejects a false proof before spending time on it.
    ///
    /// ```no_run
    /// use tacit::{Options, Secret, Statement, System};
    ///
    /// let statement = Statement::built_in("sha256:3")?;
    /// let options = Options::new().system(System::Wrap).context(b"pay Alice");
    /// let key = tacit::setup(&statement, &options)?;
    ///
    /// let (proof, public) = tacit::prove(&statement, &Secret::message(b"abc"), &options)?;
    /// let wrapped = key.wrap(&public, &proof, &options)?;
    /// key.verifying_key().verify(&public, &wrapped, &options)?;
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn wrap(&self, public: &Public, proof: &Proof, options: &Options) -> Result<Proof> {
        Prover::relayer(self, options)?.wrap(Claim::new(public, proof))
    }
}

impl VerifyingKey {
    /// Checks that whoever made `proof` knew a secret that gives `public`. Anyone can turn a
    /// Groth16 proof into another of the same claim, so its bytes identify nothing.
    /// [`setup`](crate::setup) shows a call.
    pub fn verify(&self, public: &Public, proof: &Proof, options: &Options) -> Result<()> {
        Verifier::with_key(self, options)?.verify(public, proof)
    }

    /// Checks many proofs, each of Groth16 for about a third of the cost. A rejection names the first bad
    /// one, counted from 0.
    ///
    /// ```
    /// # use tacit::{Options, Secret, Statement};
    /// # let options = Options::new();
    /// let key = tacit::setup(&Statement::built_in("mimc:1")?, &options)?;
    /// let (first, second) = (key.prove(&Secret::message(b"a"), &options)?, key.prove(&Secret::message(b"b"), &options)?);
    /// key.verifying_key().verify_batch(&[(&first.1, &first.0), (&second.1, &second.0)], &options)?;
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn verify_batch(&self, batch: &[(&Public, &Proof)], options: &Options) -> Result<()> {
        first_failure(Verifier::with_key(self, options)?.verify_each(&Claim::all(batch)))
    }
}

fn first_failure(verdicts: Vec<Result<()>>) -> Result<()> {
    tacit_core::batch::check_not_empty(&verdicts)?;
    (0..).zip(verdicts).try_for_each(|(place, verdict)| {
        verdict.map_err(|error| error.in_file(format!("proof {place} of the batch")))
    })
}

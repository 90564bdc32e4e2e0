use std::fmt;

use ark_bn254::Fr;
use tacit_core::bytes::Writer;
use tacit_core::format::{self, Format};
use tacit_core::header::{self, Kind};
use tacit_core::{Error, file};
use tacit_groth16::Rejection;
use tacit_honk::{Claim, kzg};

use crate::machine::{chosen_kernels, kernels_alone};
use crate::proof::Form;
use crate::r1cs::Element;
use crate::{Options, Proof, Public, Result, Statement, System, description, wrap};

/// A proof with fewer public values is checked on one thread.
const UNTHREADED_PUBLICS: usize = 7;

/// What a verifier needs for one statement. It must come from a source that you trust:
/// whoever chooses it chooses what is accepted.
#[derive(Clone)]
pub struct VerifyingKey {
    pub(crate) key: Inner,
    pub(crate) statement: Statement,
    pub(crate) system: System,
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a program has few keys")]
pub(crate) enum Inner {
    Groth16(tacit_groth16::Verifier),
    Honk(kzg::VerifyingKey),
}

impl VerifyingKey {
    /// Reads our key file, or snarkjs's `verification_key.json`, and checks every point.
    ///
    /// ```no_run
    /// use tacit::{Options, Proof, Public, VerifyingKey};
    ///
    /// let key = VerifyingKey::from_bytes(&std::fs::read("verifying.key")?, &Options::new())?;
    /// let public = Public::read(key.statement(), &std::fs::read("public.json")?)?;
    /// key.verify(&public, &Proof::from_bytes(std::fs::read("proof.bin")?)?, &Options::new())?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_bytes(bytes: &[u8], options: &Options) -> Result<Self> {
        if header::body(bytes, Kind::HonkVerifyingKey).is_ok() {
            let mut reader = file::unseal(bytes, Kind::HonkVerifyingKey)?;
            let (described, key) =
                (reader.list("the statement")?, kzg::VerifyingKey::read(&mut reader)?);
            reader.finish("the key")?;
            let statement = description::read_plain(&described, key.shape.publics, 0)?;
            return Ok(Self { key: Inner::Honk(key), statement, system: System::HonkKzg });
        }
        let (key, (statement, system)) = if header::is_ours(bytes) {
            let mut reader = file::unseal(bytes, Kind::Groth16VerifyingKey)?;
            let (described, key) =
                (reader.list("the statement")?, tacit_groth16::VerifyingKey::read(&mut reader)?);
            reader.finish("the key")?;
            let statement = description::read(&described, key.publics(), 0)?;
            (key, statement)
        } else {
            let explain =
                |error| format::explain(error, bytes, "a verifying key", &[Format::SnarkjsKey]);
            let key = tacit_groth16::VerifyingKey::from_json(bytes).map_err(explain)?;
            let statement = description::foreign(key.publics());
            (key, (statement, System::Groth16))
        };
        check_contribution(&key, options)?;
        Ok(Self { key: Inner::Groth16(key.into()), statement, system })
    }

    /// Our key file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = file::start(if self.system == System::HonkKzg {
            Kind::HonkVerifyingKey
        } else {
            Kind::Groth16VerifyingKey
        });
        bytes.put_list(
            &description::write(&self.statement, self.system)
                .expect("a verifier's statement has no rows"),
        );
        match &self.key {
            Inner::Groth16(key) => key.write(&mut bytes),
            Inner::Honk(honk) => honk.write(&mut bytes),
        }
        file::seal(&mut bytes);
        bytes
    }

    /// snarkjs's `verification_key.json`, for a Groth16 key. It records no statement, so its public values are those
    /// of [`Self::elements`].
    pub fn to_json(&self) -> Option<String> {
        self.groth16().ok().map(|key| key.to_json())
    }

    /// What the key's proofs claim, for reading its public files.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// [`System::Groth16`], [`System::Wrap`] or [`System::HonkKzg`].
    pub fn system(&self) -> System {
        self.system
    }

    /// `public` as snarkjs and the contract take it. Under a wrap key, the first is the context's.
    pub fn elements(&self, public: &Public, options: &Options) -> Result<Vec<Element>> {
        options.check_for(self.system)?;
        let statement = self.statement.completed_by(public)?;
        let elements = match self.system {
            System::Wrap => {
                wrap::elements(&statement, public, options)?.into_iter().map(Element).collect()
            }
            _ => public.to_elements(&statement)?,
        };
        let contexts = usize::from(self.system == System::Wrap);
        match [elements.len(), self.element_count()].map(|count| count - contexts) {
            [found, expected] if found != expected => {
                Err(Error::from(Rejection::PublicCount { found, expected }).into())
            }
            _ => Ok(elements),
        }
    }

    /// The number of field elements that the public values come to.
    pub fn element_count(&self) -> usize {
        match &self.key {
            Inner::Groth16(key) => key.publics(),
            Inner::Honk(honk) => honk.shape.publics,
        }
    }

    /// Checks that whoever made `proof` knew a secret that gives `public`. Anyone can turn a
    /// Groth16 proof into another of the same claim, so its bytes identify nothing.
    /// [`setup`](crate::setup) shows a call.
    pub fn verify(&self, public: &Public, proof: &Proof, options: &Options) -> Result<()> {
        if let (Inner::Honk(key), System::HonkKzg) = (&self.key, proof.system()) {
            let publics = Vec::from_iter(
                self.elements(public, options)?.into_iter().map(|element| element.0),
            );
            let claim = Claim { publics: &publics, context: options.context.bytes()? };
            return Ok(key
                .verify(chosen_kernels()?, &claim, &proof.as_bytes()[header::BYTES..])
                .map_err(Error::from)?);
        }
        let (publics, proof) = self.prepare(public, proof, options)?;
        let kernels =
            if publics.len() < UNTHREADED_PUBLICS { kernels_alone() } else { chosen_kernels() };
        Ok(self.groth16()?.verify(kernels?, &publics, proof).map_err(Error::from)?)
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
        let together = || {
            if self.system == System::HonkKzg && !batch.is_empty() {
                return batch
                    .iter()
                    .try_for_each(|(public, proof)| self.verify(public, proof, options));
            }
            let prepared = self.prepare_all(batch, options)?;
            Ok(self
                .groth16()?
                .verify_batch(
                    chosen_kernels()?,
                    &Vec::from_iter(prepared.iter().map(|(publics, proof)| (&publics[..], *proof))),
                )
                .map_err(Error::from)?)
        };
        together().map_err(|whole: crate::Error| {
            let alone = |(index, (public, proof)): (usize, &(&Public, &Proof))| {
                Some(
                    self.verify(public, proof, options)
                        .err()?
                        .in_file(format!("proof {index} of the batch")),
                )
            };
            batch.iter().enumerate().find_map(alone).unwrap_or(whole)
        })
    }

    pub(crate) fn groth16(&self) -> Result<&tacit_groth16::Verifier> {
        match &self.key {
            Inner::Groth16(key) => Ok(key),
            Inner::Honk(_) => Err(Error::input(
                "the key is for honk-kzg; the systems with a contract are groth16 and wrap",
            )
            .into()),
        }
    }

    pub(crate) fn prepare_all<'a>(
        &self,
        batch: &[(&Public, &'a Proof)],
        options: &Options,
    ) -> Result<Vec<(Vec<Fr>, &'a tacit_groth16::Proof)>> {
        if batch.is_empty() {
            return Err(Error::input("the batch has no proofs").into());
        }
        batch.iter().map(|(public, proof)| self.prepare(public, proof, options)).collect()
    }

    fn prepare<'a>(
        &self,
        public: &Public,
        proof: &'a Proof,
        options: &Options,
    ) -> Result<(Vec<Fr>, &'a tacit_groth16::Proof)> {
        options.check_for(self.system)?;
        let refusal = match (&proof.form, self.system) {
            (Form::Groth16(proof), System::Groth16 | System::Wrap) => {
                return Ok((
                    self.elements(public, options)?.into_iter().map(|element| element.0).collect(),
                    proof,
                ));
            }
            (Form::Opaque(System::Wrap), System::Wrap) => {
                Error::rejected("this is a client's wrap proof; the key is for wrapped ones")
                    .with_help("run `tacit wrap` on it, or verify it against the statement")
            }
            _ => Error::rejected(format!(
                "this is a {} proof; the key is for {}",
                proof.system(),
                self.system
            )),
        };
        Err(refusal.into())
    }
}

pub(crate) fn check_contribution(
    key: &tacit_groth16::VerifyingKey,
    options: &Options,
) -> Result<()> {
    if options.allows_uncontributed_keys {
        return Ok(());
    }
    if let Some(error) = key.missing_phase_one() {
        return Err(error.into());
    }
    if key.is_uncontributed() {
        let error = Error::input(
            "the key has had no contribution (gamma γ equals delta δ, or a like fault), so anyone can forge proofs",
        );
        return Err(error.with_help("run `snarkjs zkey contribute`; for tests only, pass --insecure-allow-uncontributed").into());
    }
    Ok(())
}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VerifyingKey({})", self.statement)
    }
}

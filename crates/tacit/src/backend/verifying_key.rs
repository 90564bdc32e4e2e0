use std::fmt;
use std::sync::Arc;

use ark_ff::Zero;
use tacit_core::bytes::Writer;
use tacit_core::{Cause, Error, file, header};

use super::adapter::{Check, ContextPlace, Verifying};
use super::groth16::binds_no_context;
use super::options::Options;
use super::proof::Proof;
use super::table::System;
use crate::Result;
use crate::statement::description::{self, Marks};
use crate::statement::{Element, Origin, Public, Statement};

/// What a verifier needs for one statement. It must come from a source that you trust:
/// whoever chooses it chooses what is accepted.
#[derive(Clone)]
pub struct VerifyingKey {
    pub(crate) key: Arc<dyn Verifying>,
    pub(super) statement: Statement,
    pub(super) system: System,
    pub(super) origin: Arc<Origin>,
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
        let system = system_of_key(bytes);
        let (key, statement) = (system.keyed()?.read_verifying_key)(bytes)?;
        let key = Self { key, statement, system, origin: Marks::in_key(bytes).origin.into() };
        key.check_contribution(options)?;
        Ok(key)
    }

    /// Our key file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_from((*self.origin).clone())
    }

    /// snarkjs's `verification_key.json`, for a Groth16 key. It records no statement and no origin, so its public
    /// values are those of [`Self::elements`].
    pub fn to_json(&self) -> Option<String> {
        self.key.as_groth16().map(|key| key.to_json(self.ends_with_context()))
    }

    /// A hash that names it, whatever it says of its origin.
    pub fn id(&self) -> [u8; 32] {
        blake3::derive_key("tacit verifying key 1", &self.to_bytes_from(Origin::Unknown))
    }

    /// Where it says that it came from.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Whether its proofs can have a context. Those of a Groth16 key for a `.r1cs`, a `.zkey` and one from before keys
    /// had a place for it cannot.
    pub fn binds_context(&self) -> bool {
        self.key.context() != ContextPlace::Nowhere
    }

    /// What the key's proofs claim, for reading its public files.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// The system that it is for.
    pub fn system(&self) -> System {
        self.system
    }

    /// `public` as snarkjs and the contract take it. Under a wrap key, the first is the context's. Under a Groth16 key
    /// a context's comes last, if there is one.
    pub fn elements(&self, public: &Public, options: &Options) -> Result<Vec<Element>> {
        options.check_for(self.system)?;
        let statement = self.statement.completed_by(public)?;
        let mut elements = self.key.elements(&statement, public, self.context(options, None)?)?;
        elements.pop_if(|last| self.ends_with_context() && last.is_zero());
        Ok(elements.into_iter().map(Element).collect())
    }

    /// The number of field elements that the public values come to, with no context.
    pub fn element_count(&self) -> usize {
        self.key.element_count()
    }

    /// The context of a proof under it: its `own`, or else that of the options.
    pub(crate) fn context<'a>(
        &self,
        options: &'a Options,
        own: Option<&'a [u8]>,
    ) -> Result<&'a [u8]> {
        let context = options.context.unless(own)?;
        if context.is_empty() || self.binds_context() {
            Ok(context)
        } else {
            Err(binds_no_context())
        }
    }

    pub(crate) fn ends_with_context(&self) -> bool {
        self.key.context() == ContextPlace::LastPublic
    }

    fn to_bytes_from(&self, origin: Origin) -> Vec<u8> {
        let mut bytes = file::start(self.system.row().keys.expect("its system has keys").verifying);
        let marks = Marks {
            wraps: self.system.wraps(),
            ends_with_context: self.ends_with_context(),
            origin,
        };
        bytes.put_list(
            &description::write(&self.statement, &marks)
                .expect("a verifier's statement has no rows"),
        );
        self.key.write(&mut bytes);
        file::seal(&mut bytes);
        bytes
    }

    /// What the key checks, if the proof is of its system and the public values of its length.
    pub(crate) fn admit<'a>(
        &self,
        public: &'a Public,
        proof: &'a Proof,
        context: &'a [u8],
    ) -> Result<Check<'a>> {
        let (found, own) = (proof.system(), self.system);
        if Some(found) == own.of_proofs_under_a_key() {
            self.statement.completed_by(public)?;
            return Ok(Check { public, proof: &proof.encoded, context });
        }
        let refusal = if found == own {
            Error::rejected(format!("this is a client's {own} proof; the key is for wrapped ones"))
                .because(Cause::NeedsWrapping)
        } else {
            Error::rejected(format!("this is a {found} proof; the key is for {own}"))
        };
        Err(refusal.into())
    }

    pub(crate) fn check_contribution(&self, options: &Options) -> Result<()> {
        let key = self.key.as_groth16().filter(|_| !options.allows_uncontributed_keys);
        Ok(key.map_or(Ok(()), |key| check_secrets(key))?)
    }
}

/// Refuses a Groth16 key whose secrets anyone knows.
pub(crate) fn check_secrets(key: &tacit_groth16::VerifyingKey) -> tacit_core::Result<()> {
    if let Some(error) = key.missing_phase_one() {
        return Err(error);
    }
    if key.is_uncontributed() {
        let cause = "the key has had no contribution (gamma γ equals delta δ, or a like fault), so anyone can forge proofs";
        return Err(Error::input(cause).because(Cause::UncontributedKey));
    }
    Ok(())
}

/// The system that reads a key's `file`. Groth16 reads snarkjs's, and names whatever is no key.
pub fn system_of_key(file: &[u8]) -> System {
    let kind = header::split(file).ok().map(|(kind, _)| kind);
    let reads = |system: &System| {
        system
            .row()
            .keys
            .is_some_and(|keys| kind == Some(keys.proving) || kind == Some(keys.verifying))
    };
    let readers = System::ALL.iter().copied().filter(reads);
    let wraps = Marks::in_key(file).wraps;
    readers.min_by_key(|system| system.wraps() != wraps).unwrap_or(System::Groth16)
}

/// Keys are equal if they accept the same proofs of the same statement, whatever they say of their origin.
impl PartialEq for VerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        self.to_bytes_from(Origin::Unknown) == other.to_bytes_from(Origin::Unknown)
    }
}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VerifyingKey({})", self.statement)
    }
}

//! The signature of an anonymous includer (zkFOCIL): "one of these validators won this slot's
//! lottery, and signs this list". A validator has one key image in each slot, so two lists are linked.
//!
//! **Accept exactly one ring and one RANDAO mix for a slot, and fix the ring before the mix is known.**
//! Every further mix is a further ticket, and a key image under two rings narrows down its signer.
//!
//! ```
//! use tacit::ring::{Curve, Options, Ring, SecretKey, Slot, Validators};
//!
//! let (key, mut validators) = (SecretKey::from_bytes(&[7; 32])?, Validators::new(Curve::Bls12_381));
//! validators.push(&key.public_key(Curve::Bls12_381)?)?;
//! let (ring, slot) = (Ring::build(&validators, &Options::new())?, Slot::new(9_000_000, [0; 32]));
//!
//! // In a ring of fewer than 32, every key wins.
//! let ticket = ring.member(&key)?.ticket(&slot)?;
//! let signature = ticket.sign(b"the list")?;
//!
//! assert_eq!(ring.verify(&slot, b"the list", &signature)?.key_image(), ticket.key_image());
//! assert!(ring.verify(&slot, b"another list", &signature).is_err());
//! # Ok::<(), tacit::Error>(())
//! ```

mod keys;
mod linking;
mod signing;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use keys::{Curve, SecretKey, Validators};
pub use linking::{Linker, Sighting, Verified};
pub use signing::{Member, Slot, Ticket};
use tacit_core::Error;
use tacit_core::file::Bytes;

use crate::machine::chosen_kernels;
use crate::named::named;
use crate::{Ceremony, Result, Scope};

/// A way to prove that a key image is a member's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// QESA: 1,440 bytes in all, with no trusted setup.
    #[default]
    Qesa,
    /// The study's statement on Honk, with no setup. Signing takes variable time, so this is for
    /// comparison and refuses a key from a keystore.
    HonkIpa,
    /// The study's circuit in Honk under a KZG key, which the ring's file holds.
    HonkKzg,
}
named!(System, "ring system", Qesa = "qesa", HonkIpa = "honk-ipa", HonkKzg = "honk-kzg");

/// The choices for building a ring.
#[derive(Clone, Debug, Default)]
pub struct Options {
    system: System,
    ceremony: Option<Ceremony>,
}

/// How the distinct keys of two rings differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The keys that only the newer ring has.
    pub added: usize,
    /// The keys that only the older ring has.
    pub removed: usize,
    before: usize,
}

impl Changes {
    /// Fails if over a tenth of the keys go.
    pub fn check(&self) -> Result<()> {
        let Self { removed, before, .. } = self;
        if 10 * removed > *before {
            let cause = format!(
                "the update would drop {removed} of the ring's {before} keys, which is over a tenth"
            );
            return Err(Error::input(cause).with_help("check that the list is whole").into());
        }
        Ok(())
    }
}

/// The keys that may sign. Load it once: clones share it.
#[derive(Clone)]
pub struct Ring(Arc<tacit_ring::Ring>);

impl Options {
    /// [`System::Qesa`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Builds a ring for `system`.
    pub fn system(self, system: System) -> Self {
        Self { system, ..self }
    }

    /// Takes the powers for [`System::HonkKzg`] from `ceremony`. Without one, **whoever builds the ring
    /// could forge signatures**.
    pub fn ceremony(self, ceremony: &Ceremony) -> Self {
        Self { ceremony: Some(ceremony.clone()), ..self }
    }
}

impl Ring {
    /// The ring of these keys, in their order.
    pub fn build(validators: &Validators, options: &Options) -> Result<Self> {
        let system = match options.system {
            System::Qesa => tacit_ring::System::Qesa,
            System::HonkIpa => tacit_ring::System::HonkIpa,
            System::HonkKzg => tacit_ring::System::HonkKzg,
        };
        Ok(Self(
            tacit_ring::Ring::build(
                chosen_kernels()?,
                system,
                &validators.0,
                options.ceremony.as_ref().map(|ceremony| &*ceremony.0),
            )?
            .into(),
        ))
    }

    /// The ring that has these keys in place of this one's: what [`Self::build`] gives, under the same
    /// KZG key if there is one.
    ///
    /// Fails if over a tenth of the keys would go, as they do when a list is incomplete.
    pub fn updated(&self, validators: &Validators) -> Result<Self> {
        let new = self.updated_regardless(validators)?;
        self.changes_to(&new)?.check()?;
        Ok(new)
    }

    /// As [`Self::updated`], however many keys go.
    pub fn updated_regardless(&self, validators: &Validators) -> Result<Self> {
        Ok(Self(self.0.updated(&validators.0)?.into()))
    }

    /// The keys that come and go between this ring and `newer`.
    pub fn changes_to(&self, newer: &Self) -> Result<Changes> {
        let [added, removed] = self.0.changes(&newer.0)?;
        Ok(Changes { added, removed, before: self.key_count() })
    }

    /// Reads a ring's file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let kernels = chosen_kernels()?;
        let ring =
            Bytes::read(path.as_ref()).and_then(|file| tacit_ring::Ring::read(kernels, file));
        Ok(Self(ring.map_err(|error| error.in_file(path.as_ref().display()))?.into()))
    }

    /// As [`Self::open`], for a file's bytes.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Ok(Self(tacit_ring::Ring::read(chosen_kernels()?, Bytes::Owned(bytes.into()))?.into()))
    }

    /// Fails unless the keys in the file are those that its digest stands for. It takes as long as building
    /// the ring. Verifying uses no key, and whatever does use them calls this first.
    pub fn check(&self) -> Result<()> {
        Ok(self.0.check()?)
    }

    /// The bytes to store.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// Makes the tables that speed up verifying, which the second verification would do otherwise.
    pub fn prepare(&self) {
        self.0.prepare();
    }

    /// Its proof system.
    pub fn system(&self) -> System {
        match self.0.system {
            tacit_ring::System::Qesa => System::Qesa,
            tacit_ring::System::HonkIpa => System::HonkIpa,
            tacit_ring::System::HonkKzg => System::HonkKzg,
        }
    }

    /// The curve of its keys.
    pub fn curve(&self) -> Curve {
        match self.0.curve {
            tacit_ring::KeyCurve::Bls12_381 => Curve::Bls12_381,
            tacit_ring::KeyCurve::Bn254 => Curve::Bn254,
        }
    }

    /// The number of keys, duplicates included.
    pub fn key_count(&self) -> usize {
        self.0.count()
    }

    /// What signatures are bound to. Two nodes with the same digest accept the same signatures.
    pub fn digest(&self) -> [u8; 32] {
        self.0.digest()
    }

    /// The length of every signature.
    pub fn signature_bytes(&self) -> usize {
        self.0.signature_bytes()
    }

    /// A forgery takes about 2 to this power of work.
    pub fn security_bits(&self) -> u32 {
        if (self.system(), self.curve()) == (System::Qesa, Curve::Bls12_381) {
            120
        } else {
            tacit_honk::SECURITY_BITS
        }
    }

    /// Whether it has a KZG key that says that it comes from no ceremony.
    pub fn is_from_one_party(&self) -> bool {
        self.0.is_from_one_party()
    }

    /// The size of the statement that a signer proves, gadget by gadget.
    pub fn scopes(&self) -> Vec<Scope> {
        let scope = |part: tacit_ring::Part| Scope {
            name: part.name,
            constraints: part.equations,
            witness_values: part.variables,
        };
        self.0.parts().into_iter().map(scope).collect()
    }

    /// Fails unless its signer takes constant time, as a validator's key needs.
    pub fn check_fit_for_keystores(&self) -> Result<()> {
        match self.system() {
            System::Qesa => Ok(()),
            system => Err(Error::input(format!(
                "{system} signs in a time that depends on the key, so it takes no keystore"
            ))
            .with_help("build a qesa ring for a validator's key")
            .into()),
        }
    }

    /// Finds `key` in the ring, in time independent of it and of its place.
    pub fn member(&self, key: &SecretKey) -> Result<Member> {
        if key.is_from_keystore {
            self.check_fit_for_keystores()?;
        }
        Ok(Member(self.0.member(&key.inner)?))
    }

    /// Checks that a member who won `slot` signed `list`. Pass the result to a [`Linker`].
    pub fn verify(&self, slot: &Slot, list: &[u8], signature: &[u8]) -> Result<Verified> {
        self.verify_each(slot, &[(list, signature)])?.remove(0)
    }

    /// The verdict on each pair of a list and its signature, in a fraction of the time that they
    /// would take one by one. The outer result is only about the machine: **look at each verdict**.
    ///
    /// ```
    /// # use tacit::ring::{Curve, Options, Ring, SecretKey, Slot, Validators};
    /// # let (key, mut validators) = (SecretKey::from_bytes(&[7; 32])?, Validators::new(Curve::Bn254));
    /// # validators.push(&key.public_key(Curve::Bn254)?)?;
    /// # let (ring, slot) = (Ring::build(&validators, &Options::new())?, Slot::new(1, [0; 32]));
    /// use tacit::ring::{Linker, Sighting};
    ///
    /// let (ticket, mut linker) = (ring.member(&key)?.ticket(&slot)?, Linker::new());
    /// let (first, second) = (ticket.sign(b"a")?, ticket.equivocate(b"b")?);
    /// let verdicts = ring.verify_each(&slot, &[(b"a", &first), (b"c", &first), (b"b", &second)])?;
    /// let seen = verdicts.iter().map(|verdict| Some(linker.record(verdict.as_ref().ok()?)));
    /// assert!(seen.eq([Some(Sighting::First), None, Some(Sighting::Equivocation)]));
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn verify_each(
        &self,
        slot: &Slot,
        batch: &[(&[u8], &[u8])],
    ) -> Result<Vec<Result<Verified>>> {
        Ok(self
            .0
            .verify_each(&slot.0, batch)?
            .into_iter()
            .map(|verdict| Ok(Verified(verdict?)))
            .collect())
    }
}

impl fmt::Debug for Ring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ring({} {} keys, {})", self.key_count(), self.curve(), self.system())
    }
}

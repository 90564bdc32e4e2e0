//! What a proof system must do for the signature: derive key images, and prove whose they are.

use sha2::{Digest, Sha512};
use tacit_core::{Error, Result};

use crate::keys::{Image, Multiplier};

/// A slot of one chain, with its randomness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The chain's genesis validators root.
    pub genesis: [u8; 32],
    /// The slot's number.
    pub number: u64,
    /// The RANDAO mix.
    pub randao: [u8; 32],
}

impl Slot {
    /// τ, before it is reduced.
    pub(crate) fn hash(&self) -> [u8; 64] {
        Sha512::digest(
            [&b"tacit/ring/v1/slot"[..], &self.genesis, &self.number.to_le_bytes(), &self.randao]
                .concat(),
        )
        .into()
    }
}

/// One gadget's share of the statement.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Part {
    pub name: String,
    pub variables: usize,
    pub equations: usize,
}

/// What a signer knows.
pub struct Witness<'a> {
    /// v, which is odd.
    pub secret: &'a Multiplier,
    /// The place of its leaf, which is as secret.
    pub position: usize,
    /// All the leaves.
    pub leaves: &'a [u8],
}

/// A proof system, ready for one ring.
pub trait Membership: Send + Sync {
    /// Binds all that the verifier uses of the ring.
    fn digest(&self) -> [u8; 32];
    fn proof_bytes(&self) -> usize;
    fn parts(&self) -> Vec<Part>;
    /// Makes the tables that speed up verifying.
    fn prepare(&self);
    /// Whether its key says that one party made it.
    fn is_from_one_party(&self) -> bool {
        false
    }
    /// τ, big-endian.
    fn slot_value(&self, slot: &Slot) -> Vec<u8>;
    /// k.
    fn image_multiplier(&self, secret: &Multiplier, slot: &Slot) -> Multiplier;
    fn prove(&self, witness: &Witness<'_>, slot: &Slot, image: &Image) -> Result<Vec<u8>>;
    /// The verdict on each proof. They are merged under these secret weights, none of them zero.
    fn verify_each(
        &self,
        slot: &Slot,
        batch: &[(&Image, &[u8])],
        weights: &[u128],
    ) -> Vec<Result<()>>;
}

pub fn mismatch() -> Error {
    Error::input("the ring's hashes do not match its keys").with_help("build the ring again")
}

pub fn unproven() -> Error {
    Error::rejected("the proof does not hold for this ring, slot and key image")
}

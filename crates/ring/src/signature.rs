//! The lottery, and the signature: a key image, a proof that it is a member's, and its signature on a
//! list, end to end.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tacit_core::format::{self, Format};
use tacit_core::random::Hedged;
use tacit_core::secrecy::disclose;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::history::{Entry, History};
use crate::keys::{self, Image, Multiplier, SecretKey};
use crate::membership::{Slot, Witness};
use crate::ring::Ring;
use crate::scan;

/// The winners of a slot, on average.
const COMMITTEE: usize = 16;
/// A proof's check takes a hundred times its bytes until its batch is summed.
const LARGEST_BATCH: usize = 256;

/// A key that is in a ring.
pub struct Member {
    ring: Arc<Ring>,
    pub(crate) secret: Multiplier,
    pub(crate) position: Zeroizing<usize>,
    history: Arc<Mutex<History>>,
}

/// All of a signature that does not depend on the list.
pub struct Ticket {
    ring: Arc<Ring>,
    slot: Slot,
    multiplier: Multiplier,
    /// The member's, for its history.
    secret: Multiplier,
    history: Arc<Mutex<History>>,
    /// The key image.
    pub image: Vec<u8>,
    proof: Vec<u8>,
}

/// What a valid signature says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified {
    /// The key image.
    pub image: Vec<u8>,
    /// The SHA-256 hash of the list.
    pub list: [u8; 32],
}

/// A signature whose key image is valid and has won.
struct Parsed<'a> {
    image: Image,
    list: [u8; 32],
    message: Vec<u8>,
    proof: &'a [u8],
    signature: &'a [u8],
}

impl Ring {
    /// The length of every signature.
    pub fn signature_bytes(&self) -> usize {
        self.curve.point_bytes() + self.membership.proof_bytes() + self.curve.signature_bytes()
    }

    /// Finds `key`, in time independent of it and of its place.
    pub fn member(self: &Arc<Self>, key: &SecretKey) -> Result<Member> {
        let secret = key.odd(self.curve)?;
        self.check_for(&secret)?;
        let mut leaf = Zeroizing::new(self.curve.multiply(self.kernels, &secret));
        self.curve.clear_flags(&mut leaf);
        let position = scan::find(self.leaves(), &leaf).ok_or_else(|| {
            Error::unsatisfied("the key is not in the ring").because(tacit_core::Cause::NotInRing)
        })?;
        let history = Arc::new(Mutex::new(History::Memory(Default::default())));
        Ok(Member { ring: self.clone(), secret, position: Zeroizing::new(position), history })
    }

    /// The verdict on each pair of a list and its signature.
    pub fn verify_each(
        &self,
        slot: &Slot,
        batch: &[(&[u8], &[u8])],
    ) -> Result<Vec<Result<Verified>>> {
        let mut verdicts = Vec::with_capacity(batch.len());
        for part in batch.chunks(LARGEST_BATCH) {
            verdicts.extend(self.verify_together(slot, part)?);
        }
        Ok(verdicts)
    }

    fn verify_together(
        &self,
        slot: &Slot,
        batch: &[(&[u8], &[u8])],
    ) -> Result<Vec<Result<Verified>>> {
        let mut weights = vec![0u128; batch.len()];
        let mut statement = Transcript::new("tacit ring batch 1");
        batch.iter().for_each(|(_, signature)| statement.absorb("signature", signature));
        Hedged::new(&statement, &[])?.fill(bytemuck::cast_slice_mut(&mut weights));
        weights.iter_mut().for_each(|weight| *weight = 1.max(*weight));

        let parsed: Vec<_> = info_span!("key images").in_scope(|| {
            batch.par_iter().map(|&(list, signature)| self.parse(slot, list, signature)).collect()
        });
        let signed = Vec::from_iter(
            parsed
                .iter()
                .flatten()
                .map(|parsed| (&parsed.image, &parsed.message[..], parsed.signature)),
        );
        let proven =
            Vec::from_iter(parsed.iter().flatten().map(|parsed| (&parsed.image, parsed.proof)));
        let (proofs, signatures) = rayon::join(
            || self.membership.verify_each(slot, &proven, &weights[..proven.len()]),
            || {
                info_span!("list signatures")
                    .in_scope(|| keys::verify_each(self.kernels, &signed, &weights[..signed.len()]))
            },
        );
        let mut verdicts = signatures.into_iter().zip(proofs);
        let verdict = |parsed: Result<Parsed<'_>>| {
            let Parsed { image, list, .. } = parsed?;
            match verdicts.next().expect("each has its verdicts") {
                (true, proof) => proof.map(|()| Verified { image: image.encoding, list }),
                (false, _) => Err(Error::rejected(
                    "the signature is not of this list, chain, slot, RANDAO mix and ring",
                )),
            }
        };
        Ok(parsed.into_iter().map(verdict).collect())
    }

    fn parse<'a>(&self, slot: &Slot, list: &[u8], bytes: &'a [u8]) -> Result<Parsed<'a>> {
        if bytes.len() != self.signature_bytes() {
            let error = Error::rejected(format!(
                "a signature in this ring has {} bytes, not {}",
                self.signature_bytes(),
                bytes.len()
            ));
            return Err(format::explain(
                error,
                bytes,
                "a ring signature",
                &[Format::RingSignature],
            ));
        }
        let (image, rest) = bytes.split_at(self.curve.point_bytes());
        let (proof, signature) = rest.split_at(self.membership.proof_bytes());
        let image = self.curve.image(self.kernels, image).ok_or_else(|| {
            Error::rejected("the key image is badly encoded, outside the group, or the identity")
        })?;
        if !self.is_winner(&image.encoding) {
            return Err(Error::rejected("the key image did not win the lottery"));
        }
        let list = Sha256::digest(list).into();
        Ok(Parsed { image, list, message: self.message(slot, &list), proof, signature })
    }

    pub(crate) fn is_winner(&self, image: &[u8]) -> bool {
        u64::from_le_bytes(Sha256::digest(image).as_chunks().0[0])
            .is_multiple_of((self.count() / COMMITTEE).max(1) as u64)
    }

    pub(crate) fn message(&self, slot: &Slot, list_hash: &[u8; 32]) -> Vec<u8> {
        [&b"tacit/ring/v1/list"[..], &self.membership.slot_value(slot), &self.digest(), list_hash]
            .concat()
    }
}

impl Member {
    /// Keeps what it signs from now on in a file.
    pub fn keep_history_in(&self, path: &Path) {
        *self.history.lock().unwrap_or_else(PoisonError::into_inner) =
            History::File(path.to_owned());
    }

    /// Whether the key is on the slot's committee.
    pub fn wins(&self, slot: &Slot) -> bool {
        self.ring.is_winner(&self.draw(slot).1)
    }

    /// The proof for a slot that the key has won.
    pub fn ticket(&self, slot: &Slot) -> Result<Ticket> {
        if !self.wins(slot) {
            return Err(Error::unsatisfied(format!("the key has not won slot {}", slot.number))
                .because(tacit_core::Cause::SlotNotWon));
        }
        self.ticket_regardless(slot)
    }

    pub(crate) fn ticket_regardless(&self, slot: &Slot) -> Result<Ticket> {
        let (multiplier, encoding) = self.draw(slot);
        let ring = &self.ring;
        let image = ring.curve.image(ring.kernels, &encoding).expect("the multiplier is in range");
        let witness =
            Witness { secret: &self.secret, position: *self.position, leaves: ring.leaves() };
        Ok(Ticket {
            ring: ring.clone(),
            slot: *slot,
            multiplier,
            secret: self.secret.clone(),
            history: self.history.clone(),
            proof: ring.membership.prove(&witness, slot, &image)?,
            image: encoding,
        })
    }

    /// k and K. Even a losing K says nothing of the key.
    pub(crate) fn draw(&self, slot: &Slot) -> (Multiplier, Vec<u8>) {
        let multiplier = self.ring.membership.image_multiplier(&self.secret, slot);
        let mut image = self.ring.curve.multiply(self.ring.kernels, &multiplier);
        disclose(&mut image);
        (multiplier, image)
    }
}

impl Ticket {
    /// The whole signature on `list`, unless the member has signed another for this slot.
    pub fn sign(&self, list: &[u8]) -> Result<Vec<u8>> {
        self.record_and_sign(list, false)
    }

    /// The whole signature on `list`, whatever the member has signed.
    pub fn equivocate(&self, list: &[u8]) -> Result<Vec<u8>> {
        self.record_and_sign(list, true)
    }

    fn record_and_sign(&self, list: &[u8], may_equivocate: bool) -> Result<Vec<u8>> {
        let _phase = info_span!("list signature").entered();
        let ring = &self.ring;
        let list_hash = Sha256::digest(list).into();
        let entry = Entry::new(&self.secret, &self.slot, &list_hash);
        self.history
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .record(&entry, may_equivocate)?;
        let message = ring.message(&self.slot, &list_hash);
        Ok([
            &self.image[..],
            &self.proof,
            &ring.curve.sign(ring.kernels, &self.multiplier, &self.image, &message)?,
        ]
        .concat())
    }
}

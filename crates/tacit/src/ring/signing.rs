use std::fmt;
use std::path::Path;

use crate::Result;

const MAINNET_GENESIS: [u128; 2] =
    [0x4b363db94e286120d76eb905340fdd4e, 0x54bfe9f06bf33ff6cf5ad27f511bfe95];

/// A slot of one chain, with its randomness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub(super) tacit_ring::Slot);

/// A key that is in a ring. It is as secret as the key, and keeps the ring in memory.
pub struct Member(pub(super) tacit_ring::Member);

/// A won slot's key image and proof, made before the list is known. Whoever holds it can sign for
/// that slot.
pub struct Ticket(tacit_ring::Ticket);

impl Slot {
    /// A slot of Ethereum's mainnet, with its RANDAO mix.
    pub fn new(number: u64, randao: [u8; 32]) -> Self {
        Self(tacit_ring::Slot {
            genesis: bytemuck::cast(MAINNET_GENESIS.map(u128::to_be_bytes)),
            number,
            randao,
        })
    }

    /// This slot, on the chain with this genesis validators root.
    pub fn genesis(self, genesis: [u8; 32]) -> Self {
        Self(tacit_ring::Slot { genesis, ..self.0 })
    }
}

impl Member {
    /// Records what it signs in the file at `path`, and not in memory, so that it signs no second list for
    /// a slot after a restart either. Without the key, the file shows only how many slots it has.
    pub fn with_history(self, path: impl AsRef<Path>) -> Self {
        self.0.keep_history_in(path.as_ref());
        self
    }

    /// Whether the key is on the slot's committee, which has 16 members on average.
    pub fn wins(&self, slot: &Slot) -> bool {
        self.0.wins(&slot.0)
    }

    /// Proves membership for a slot that the key has won. This is nearly all the work of signing.
    pub fn ticket(&self, slot: &Slot) -> Result<Ticket> {
        Ok(Ticket(self.0.ticket(&slot.0)?))
    }
}

impl Ticket {
    /// The key image, which the signature will show.
    pub fn key_image(&self) -> &[u8] {
        &self.0.image
    }

    /// The signature on `list`. Fails if the member has signed another list for this slot.
    pub fn sign(&self, list: &[u8]) -> Result<Vec<u8>> {
        Ok(self.0.sign(list)?)
    }

    /// The signature on `list`, whatever the member has signed. Anyone can see that two lists have one
    /// signer, and nodes then ignore both.
    pub fn equivocate(&self, list: &[u8]) -> Result<Vec<u8>> {
        Ok(self.0.equivocate(list)?)
    }
}

impl fmt::Debug for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Member(…)")
    }
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ticket(…)")
    }
}

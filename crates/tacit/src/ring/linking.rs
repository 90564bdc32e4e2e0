use std::collections::HashMap;
use std::collections::hash_map::Entry;

/// A signature that was accepted. Only these can be linked, so a forgery cannot shadow a member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified(pub(super) tacit_ring::Verified);

/// Remembers which list each key image has signed. Keep one for each slot.
#[derive(Clone, Debug, Default)]
pub struct Linker {
    /// The hash of the one list, until there is a second.
    lists: HashMap<Vec<u8>, Option<[u8; 32]>>,
}

/// What a signature adds to those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sighting {
    /// Its key image is new.
    First,
    /// Its key image has signed this list already, and no other.
    Repeat,
    /// Its key image has signed two different lists.
    Equivocation,
}

impl Verified {
    /// The key image, which is the same for all that one key signs in one slot.
    pub fn key_image(&self) -> &[u8] {
        &self.0.image
    }
}

impl Linker {
    /// It has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes note of a signature. Lists are compared, and never the bytes of signatures.
    pub fn record(&mut self, signature: &Verified) -> Sighting {
        match self.lists.entry(signature.0.image.clone()) {
            Entry::Vacant(entry) => {
                entry.insert(Some(signature.0.list));
                Sighting::First
            }
            Entry::Occupied(entry) if *entry.get() == Some(signature.0.list) => Sighting::Repeat,
            Entry::Occupied(mut entry) => {
                entry.insert(None);
                Sighting::Equivocation
            }
        }
    }
}

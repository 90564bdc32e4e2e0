use std::fmt;

use tacit_core::Error;
use tacit_dlog::election::{Digest, Manifest, Slot, State};

use super::text;
use crate::Result;
use crate::machine::chosen_kernels;

/// What a voter needs of an election, from files that are in memory and not in a folder.
pub struct Polling(State);

impl Polling {
    /// Checks the files that make the election's key. `file` gives each by its name in the folder, if it is there.
    pub fn new(file: impl Fn(&str) -> Option<Vec<u8>>) -> Result<Self> {
        let board =
            |slot: Slot, limit: u64| match file(&slot.to_string()).filter(|_| slot != Slot::Box) {
                Some(bytes) if bytes.len() as u64 > limit => Err(Error::input(format!(
                    "it has {} bytes, and a true one at most {limit}",
                    bytes.len()
                ))),
                found => Ok(found),
            };
        let state = State::new(chosen_kernels()?, &board)
            .map_err(|error| error.into_rejection().in_file(Slot::Manifest))?;
        let mut state = state
            .ok_or_else(|| Error::input("there is no election here: its manifest is missing"))?;
        state.update(&board)?;
        Ok(Self(state))
    }

    /// Its terms. They are **your** election's only if [`Self::expect`] passes.
    pub fn manifest(&self) -> &Manifest {
        self.0.manifest()
    }

    /// The names of the files that a voter needs, beside the manifest.
    pub fn file_names(&self) -> Vec<String> {
        let trustees = 1..=self.manifest().trustees.len();
        let slots = trustees
            .flat_map(|trustee| [Slot::Join, Slot::Deal, Slot::Confirm].map(|slot| slot(trustee)));
        slots.map(|slot| slot.to_string()).collect()
    }

    /// Rejects any election but the one that was `announced`. It names the first false file if there is one.
    pub fn expect(&self, announced: &Digest) -> Result<()> {
        match self.0.faults().first() {
            Some(fault) => Err(Error::rejected(&fault.cause).in_file(&fault.file).into()),
            None => {
                Ok(self.0.require(super::Step::Close).and(self.0.expect(Some(announced), None))?)
            }
        }
    }

    /// As [`Election::vote`](super::Election::vote).
    pub fn vote(&self, announced: &Digest, voter: &str, message: &str) -> Result<Vec<u8>> {
        self.expect(announced)?;
        Ok(self.0.vote(announced, &text::name(voter), &text::vote(message))?)
    }
}

impl fmt::Debug for Polling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Polling({:?})", self.manifest().title)
    }
}

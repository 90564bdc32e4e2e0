//! What each party adds, once all that comes before has been checked. A step that has been taken adds nothing.

use tacit_core::{Error, Result, printable};

use super::ballot_box::{self, LeftOut};
use super::confirmation::SharedKey;
use super::deal::{self, Roster};
use super::mix::Chain;
use super::proofs::Digest;
use super::slot::Slot;
use super::state::{State, Step};
use super::trustee::Trustee;
use super::{ballot, join, part};
use crate::shuffle::{self, List};

/// A file for its slot, unless a true one is there.
pub type Post = Option<(Slot, Vec<u8>)>;

impl State {
    /// The number of the trustee of this name.
    pub fn trustee_named(&self, name: &str) -> Result<usize> {
        let names = &self.manifest.trustees;
        let unknown = || {
            Error::input(format!(
                "{} is no trustee; they are {}",
                printable(name),
                printable(names.join(", "))
            ))
        };
        Ok(1 + names.iter().position(|own| own == name).ok_or_else(unknown)?)
    }

    /// A new secret, if nobody has joined under that number.
    pub fn new_trustee(&self, number: usize) -> Result<Trustee> {
        let trustee = Trustee::generate(self.manifest_digest, number)?;
        self.check_secret(&trustee).and(Ok(trustee))
    }

    /// Fails unless the secret is for this election, and is behind any join in its place.
    pub fn check_secret(&self, trustee: &Trustee) -> Result<()> {
        let place = self
            .joins
            .get(trustee.number.wrapping_sub(1))
            .filter(|_| trustee.manifest == self.manifest_digest);
        match place.ok_or_else(|| Error::input("the secret key is for another election"))? {
            Some(join) if join.file != self.join_of(trustee) => {
                let cause =
                    format!("{} was made with another secret key", Slot::Join(trustee.number));
                let help = format!(
                    "if {} has no such key, someone has joined in that place: start a new election",
                    self.manifest.name(trustee.number)
                );
                Err(Error::input(cause).with_help(help))
            }
            _ => Ok(()),
        }
    }

    /// A trustee's keys.
    pub fn join(&self, trustee: &Trustee) -> Result<Post> {
        self.check_secret(trustee)?;
        Ok(self.joins[trustee.number - 1]
            .is_none()
            .then(|| (Slot::Join(trustee.number), self.join_of(trustee))))
    }

    /// Its shares for the others.
    pub fn deal(&self, trustee: &Trustee) -> Result<Post> {
        self.check_secret(trustee).and(self.require(Step::Deal))?;
        let polynomial = trustee.polynomial(self.manifest.threshold);
        let write = || {
            deal::write(
                trustee,
                self.roster(),
                &polynomial,
                &deal::shares(&polynomial, self.joins.len()),
            )
        };
        Ok(self.deals[trustee.number - 1].is_none().then(|| (Slot::Deal(trustee.number), write())))
    }

    /// Its confirmation, or its complaint of a false share.
    pub fn confirm(&self, trustee: &Trustee) -> Result<Post> {
        self.check_secret(trustee).and(self.require(Step::Confirm))?;
        let (roster, key) = (self.roster(), self.key());
        Ok(match key.share(roster, trustee) {
            _ if self.confirmations[trustee.number - 1].is_some() => None,
            Ok(share) => {
                Some((Slot::Confirm(trustee.number), key.confirm(roster, trustee, &share)?))
            }
            Err(dealer) => {
                Some((Slot::Complaint(trustee.number), key.complain(roster, trustee, dealer)?))
            }
        })
    }

    /// A ballot, if this is the `announced` election.
    pub fn vote(&self, announced: &Digest, voter: &str, message: &str) -> Result<Vec<u8>> {
        self.require(Step::Close)?;
        let key = self.key();
        expect("election", Some(key.digest), announced)?;
        let sealed =
            shuffle::seal(self.kernels, &key.public, &[message], Some(self.manifest.max_bytes))
                .map_err(Error::without_place)?;
        ballot::write(&key.digest, voter.as_bytes(), &sealed.ciphertexts, &sealed.randomness)
    }

    /// The box of those `ballots` that count, which may be none, and the others.
    pub fn close(
        &self,
        ballots: &[&[u8]],
        may_vote: &dyn Fn(&[u8]) -> bool,
    ) -> (Result<Post>, LeftOut) {
        if let Err(error) = self.require(Step::Close) {
            return (Err(error), Vec::new());
        }
        let (kept, left_out) = ballot_box::select(
            self.kernels,
            &self.key().digest,
            self.manifest.width(),
            ballots,
            may_vote,
        );
        let file = ballot_box::write(&kept);
        let post = match &self.chain {
            Some(chain) if chain.ballot_box.digest == *blake3::hash(&file).as_bytes() => Ok(None),
            Some(_) => Err(Error::input("the box is closed already, with other ballots")),
            None if kept.is_empty() => Err(Error::input("no ballot counts, so the box stays open")),
            None => {
                List::check_size(kept.len(), self.manifest.width()).and(Ok(Some((Slot::Box, file))))
            }
        };
        (post, left_out)
    }

    /// The next mix, if this is the `announced` box and needs one from this trustee.
    pub fn mix(&self, trustee: &Trustee, announced: &Digest) -> Result<Post> {
        let chain = self.announced_chain(trustee, announced, Step::Mix)?;
        if chain.mixers.contains(&trustee.number) || chain.mixers.len() == self.manifest.threshold {
            return Ok(None);
        }
        Ok(Some((Slot::Mix(chain.mixers.len() + 1), chain.mix(self.kernels, trustee)?)))
    }

    /// A part of the decryption, if this is the `announced` box and a quorum has mixed it.
    pub fn decrypt(&self, trustee: &Trustee, announced: &Digest) -> Result<Post> {
        let chain = self.announced_chain(trustee, announced, Step::Decrypt)?;
        if self.parts[trustee.number - 1].is_some() {
            return Ok(None);
        }
        let share = self.key().share(self.roster(), trustee).map_err(|dealer| {
            Error::rejected(format!("{} has a false share", Slot::Deal(dealer)))
        })?;
        Ok(Some((
            Slot::Part(trustee.number),
            part::write(self.kernels, chain, trustee, &share, &part::multiples(chain, &share))?,
        )))
    }

    /// Rejects an election or a box other than those that were announced.
    pub fn expect(&self, election: Option<&Digest>, ballot_box: Option<&Digest>) -> Result<()> {
        let [_, own_election, own_box] = self.digests();
        election.map_or(Ok(()), |announced| expect("election", own_election, announced))?;
        ballot_box.map_or(Ok(()), |announced| expect("box", own_box, announced))
    }

    fn announced_chain(&self, trustee: &Trustee, announced: &Digest, step: Step) -> Result<&Chain> {
        self.check_secret(trustee)
            .and(self.require(step))
            .and(self.expect(None, Some(announced)))?;
        Ok(self.chain.as_ref().expect("the box is closed"))
    }

    fn join_of(&self, trustee: &Trustee) -> Vec<u8> {
        join::write(
            trustee,
            &join::promise(&deal::commitments(&trustee.polynomial(self.manifest.threshold))),
        )
    }

    pub(super) fn roster(&self) -> &Roster {
        self.roster.as_ref().expect("all have joined")
    }

    pub(super) fn key(&self) -> &SharedKey {
        self.key.as_ref().expect("all have dealt")
    }
}

fn expect(what: &str, found: Option<Digest>, announced: &Digest) -> Result<()> {
    match found.map(blake3::Hash::from) {
        Some(found) if found == *announced => Ok(()),
        // Its digest is left out, lest it be copied in place of the announced one.
        Some(_) => Err(Error::rejected(format!(
            "the folder holds another {what} than the one that was announced"
        ))),
        None => Err(Error::rejected(format!(
            "the folder does not hold the {what} that was announced, or any other"
        ))),
    }
}

//! An election that anyone can audit. Its trustees share a key, mix the ballots and decrypt them, by adding files to
//! one public folder. It decides nobody's right to vote, and does not resist coercion.
//!
//! ```
//! use tacit::election::{Election, Manifest};
//!
//! # let home = tempfile::tempdir()?;
//! let (folder, secret) = (home.path().join("lunch"), home.path().join("ann.key"));
//! let terms = Manifest { title: "Lunch".into(), trustees: vec!["Ann".into()], threshold: 1, max_bytes: 30 };
//! let mut election = Election::create(&folder, &terms)?;
//! election.join("Ann", &secret)?;
//! election.deal(&secret)?;
//! election.confirm(&secret)?;
//!
//! // Voters take this digest from the trustees, and trustees the box's from its keeper.
//! let announced = election.digest().unwrap();
//! let ballots = [election.vote(&announced, "Vi", "soup")?, election.vote(&announced, "Zed", "soup")?];
//! election.close(&ballots, None).0?;
//! let closed = election.box_digest().unwrap();
//! election.mix(&secret, &closed)?;
//! election.decrypt(&secret, &closed)?;
//!
//! assert_eq!(Election::open(&folder)?.tally()?.votes, [("soup".to_owned(), 2)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod folder;
mod polling;
mod secret;
mod text;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use tacit_core::{Error, ErrorKind};
pub use tacit_dlog::election::{Digest, Fault, Manifest, Next, Step, Tally};
use tacit_dlog::election::{MAX_TRUSTEES, Post, Slot, State, Trustee};

use self::folder::Folder;
pub use self::polling::Polling;
use self::secret::SecretFile;
use crate::Result;
use crate::machine::chosen_kernels;

/// A folder whose files have been checked. A false one counts as absent, and its step moves it aside. A step that has
/// been taken changes nothing.
///
/// A trustee's steps take the path of its secret key. Beside that they record the one roster, election and box that it
/// works on, and refuse any other. Without those files the key neither mixes nor decrypts.
pub struct Election {
    folder: Folder,
    state: State,
}

impl Election {
    /// Starts one in `folder`, which is made if it is missing.
    pub fn create(folder: impl AsRef<Path>, manifest: &Manifest) -> Result<Self> {
        let trustees = manifest.trustees.iter().map(|name| text::name(name)).collect();
        let manifest = Manifest { title: text::name(&manifest.title), trustees, ..*manifest };
        let (file, mut folder, kernels) =
            (manifest.to_fresh_file()?, Folder::new(folder.as_ref()), chosen_kernels()?);
        match State::new(kernels, &|slot, limit| folder.read(slot, limit)) {
            Ok(Some(state)) if *state.manifest() == manifest => (),
            Ok(Some(_)) => {
                return Err(folder
                    .blame(
                        Error::input("the folder holds another election")
                            .with_help("name a new folder"),
                    )
                    .into());
            }
            _ if (1..=MAX_TRUSTEES).any(|trustee| folder.path(Slot::Join(trustee)).exists()) => {
                let cause =
                    "trustees have joined an election here, and its manifest is missing or damaged";
                return Err(folder
                    .blame(Error::input(cause).with_help("bring that back, or name a new folder"))
                    .into());
            }
            found => folder
                .create()
                .and_then(|()| folder.write(Slot::Manifest, &file, found.is_err()))?,
        }
        Self::checked(folder)
    }

    /// Checks every step so far. Only a false manifest is an error, of kind [`Rejected`](crate::ErrorKind::Rejected).
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::checked(Folder::new(folder.as_ref()))
    }

    /// Makes the secret key of the trustee of this name, unless it is there, and publishes its public keys.
    pub fn join(&mut self, trustee: &str, secret_key: impl AsRef<Path>) -> Result<()> {
        let number = self.state.trustee_named(&text::name(trustee))?;
        let secret = SecretFile::open_or_make(secret_key.as_ref(), &self.folder, || {
            self.state.new_trustee(number)
        })?;
        if self.state.check_secret(&secret.trustee).is_ok() && secret.trustee.number() != number {
            return Err(secret
                .blame(Error::input("the file is another trustee's secret key"))
                .into());
        }
        self.post(self.state.join(&secret.trustee).map_err(|error| secret.blame(error))?)
    }

    /// Once all have joined, publishes a share of the trustee's secret for each of the others.
    pub fn deal(&mut self, secret_key: impl AsRef<Path>) -> Result<()> {
        self.as_trustee(secret_key.as_ref(), Step::Deal, State::deal)
    }

    /// Once all have dealt, checks the trustee's shares. If one is false, it publishes a complaint, which ends
    /// the attempt and gives an error of kind [`Rejected`](crate::ErrorKind::Rejected).
    pub fn confirm(&mut self, secret_key: impl AsRef<Path>) -> Result<()> {
        self.as_trustee(secret_key.as_ref(), Step::Confirm, State::confirm)?;
        Ok(self.state.require(Step::Confirm)?)
    }

    /// A ballot for the election whose digest **all** the trustees have `announced`. The message is one line. It loses a
    /// byte order mark and a final newline, and is put in Unicode's form NFC.
    pub fn vote(&self, announced: &Digest, voter: &str, message: &str) -> Result<Vec<u8>> {
        Ok(self.state.vote(announced, &text::name(voter), &text::vote(message))?)
    }

    /// Makes the box from each true ballot whose voter and randomness are new, and whose voter is among `voters` if
    /// those are given. It also gives the place of each other ballot, and why it is left out.
    pub fn close(
        &mut self,
        ballots: &[impl AsRef<[u8]>],
        voters: Option<&[&str]>,
    ) -> (Result<()>, Vec<(usize, crate::Error)>) {
        let voters = voters.map(|names| {
            HashSet::<_>::from_iter(names.iter().map(|name| text::name(name).into_bytes()))
        });
        let may_vote = |voter: &[u8]| voters.as_ref().is_none_or(|voters| voters.contains(voter));
        let (post, left_out) =
            self.state.close(&Vec::from_iter(ballots.iter().map(AsRef::as_ref)), &may_vote);
        let closed = post.map_err(Into::into).and_then(|post| self.post(post));
        (closed, left_out.into_iter().map(|(place, error)| (place, error.into())).collect())
    }

    /// Mixes the box that was `announced`, unless this trustee or a quorum has. Its memory accesses depend on the order.
    pub fn mix(&mut self, secret_key: impl AsRef<Path>, announced: &Digest) -> Result<()> {
        self.as_trustee(secret_key.as_ref(), Step::Mix, |state, trustee| {
            state.mix(trustee, announced)
        })
    }

    /// Once a quorum has mixed the box that was `announced`, publishes the trustee's part in decrypting it.
    pub fn decrypt(&mut self, secret_key: impl AsRef<Path>, announced: &Digest) -> Result<()> {
        self.as_trustee(secret_key.as_ref(), Step::Decrypt, |state, trustee| {
            state.decrypt(trustee, announced)
        })
    }

    /// The result. Without one, a false file makes the error a rejection. It is **your** election's only if
    /// [`Self::expect`] passes.
    pub fn tally(&self) -> Result<Tally> {
        let is_blocked =
            |error: &Error| error.kind() == ErrorKind::Input && !self.faults().is_empty();
        Ok(self
            .state
            .tally()
            .map_err(|error| if is_blocked(&error) { error.into_rejection() } else { error })?)
    }

    /// Rejects an election or a box other than those that were announced.
    pub fn expect(&self, election: Option<&Digest>, ballot_box: Option<&Digest>) -> Result<()> {
        Ok(self.state.expect(election, ballot_box)?)
    }

    /// Its terms.
    pub fn manifest(&self) -> &Manifest {
        self.state.manifest()
    }

    /// The digest of its terms, its trustees' keys and its key, once all have dealt.
    pub fn digest(&self) -> Option<Digest> {
        self.state.digests()[1]
    }

    /// That of its box, once it is closed.
    pub fn box_digest(&self) -> Option<Digest> {
        self.state.digests()[2]
    }

    /// The [`receipt`] of each ballot in the box.
    pub fn receipts(&self) -> &[Digest] {
        self.state.receipts()
    }

    /// No ballot is longer.
    pub fn max_ballot_bytes(&self) -> usize {
        self.state.max_ballot_bytes()
    }

    /// The trustees who have mixed, in order.
    pub fn mixers(&self) -> Vec<&str> {
        self.names(self.state.mixers())
    }

    /// Those who have decrypted.
    pub fn decrypters(&self) -> Vec<&str> {
        self.names(&self.state.decrypters())
    }

    /// What it waits for, and from whom.
    pub fn next(&self) -> Next {
        self.state.next()
    }

    /// The false files in the folder.
    pub fn faults(&self) -> &[Fault] {
        self.state.faults()
    }

    /// The names of the files that have been written through this value, each with any new name of a false one that was there.
    pub fn written(&self) -> &[(String, Option<String>)] {
        &self.folder.written
    }

    fn checked(folder: Folder) -> Result<Self> {
        let board = |slot, limit| folder.read(slot, limit);
        let state = State::new(chosen_kernels()?, &board).map_err(|error| {
            error.into_rejection().in_file(folder.path(Slot::Manifest).display())
        })?;
        let mut state = state.ok_or_else(|| {
            folder.blame(Error::input("there is no election here: its manifest is missing"))
        })?;
        state.update(&board)?;
        Ok(Self { folder, state })
    }

    fn as_trustee(
        &mut self,
        secret_key: &Path,
        step: Step,
        take: impl FnOnce(&State, &Trustee) -> tacit_core::Result<Post>,
    ) -> Result<()> {
        let secret = SecretFile::open(secret_key, &self.folder)?;
        self.state.check_secret(&secret.trustee).map_err(|error| secret.blame(error))?;
        secret.check_records(self.state.digests())?;
        if step >= Step::Mix {
            self.state.require(step).and(secret.require_records())?;
        }
        let post = take(&self.state, &secret.trustee)?;
        // Confirming again must not give a key new records in the place of those that it has left behind.
        if step >= Step::Mix || post.is_some() {
            secret.record(step, self.state.digests())?;
        }
        self.post(post)
    }

    fn post(&mut self, post: Post) -> Result<()> {
        let Some((slot, file)) = post else { return Ok(()) };
        // The step may have taken minutes, and a true file may have come meanwhile.
        self.state.update(&|slot, limit| self.folder.read(slot, limit))?;
        let is_false = self.faults().iter().any(|fault| fault.file == slot.to_string());
        self.folder.write(slot, &file, is_false)?;
        drop(file);
        Ok(self.state.update(&|slot, limit| self.folder.read(slot, limit))?)
    }

    fn names(&self, trustees: &[usize]) -> Vec<&str> {
        trustees.iter().map(|trustee| &*self.manifest().trustees[trustee - 1]).collect()
    }
}

/// A ballot's digest, by which its voter finds it in the box.
pub fn receipt(ballot: &[u8]) -> Digest {
    blake3::hash(ballot).into()
}

impl fmt::Debug for Election {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Election({:?})", self.manifest().title)
    }
}

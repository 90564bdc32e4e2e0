//! How far an election has come. A file counts only once it and every earlier step have been checked.

use std::fmt;

use tacit_core::{Error, ErrorKind, Result};
use tacit_kernels::Kernels;
use tracing::info_span;

use super::confirmation::{Complaint, SharedKey};
use super::deal::{self, Deal, Roster};
use super::join::{self, Join};
use super::manifest::Manifest;
use super::mix::Chain;
use super::part::{self, Part};
use super::proofs::Digest;
use super::slot::{Board, Checked, Fault, Flaw, Slot};
use super::tally::{self, Tally};
use super::{ballot, ballot_box};

/// Of a manifest, and of each file that makes the key.
const SMALL_BYTES: u64 = 1 << 15;

/// All that has been checked. Each list has a place for each trustee.
pub struct State {
    pub(super) kernels: Kernels,
    pub(super) manifest: Manifest,
    pub(super) manifest_digest: Digest,
    pub(super) joins: Vec<Option<Join>>,
    pub(super) roster: Option<Roster>,
    pub(super) deals: Vec<Option<Deal>>,
    pub(super) key: Option<SharedKey>,
    pub(super) confirmations: Vec<Option<()>>,
    complaint: Option<Complaint>,
    pub(super) chain: Option<Chain>,
    pub(super) parts: Vec<Option<Part>>,
    faults: Vec<Fault>,
}

/// The steps of an election, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each is a step's name")]
pub enum Step {
    Join,
    Deal,
    Confirm,
    /// A complaint has ended the attempt.
    Restart,
    /// Voters vote, and the box is then closed.
    Close,
    Mix,
    Decrypt,
    Audit,
}

/// What an election waits for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Next {
    /// The step.
    pub step: Step,
    /// The trustees who could take it, each with the file that is missing. After a complaint it is the liar, with the false file.
    pub trustees: Vec<(String, String)>,
    /// How many of them must.
    pub needed: usize,
}

/// Reads files, and keeps those that are false.
struct Checker<'a> {
    board: Board<'a>,
    manifest: &'a Manifest,
    faults: &'a mut Vec<Fault>,
}

impl Checker<'_> {
    /// A lack of memory says nothing of the file, so it is an error.
    fn one<T>(
        &mut self,
        slot: Slot,
        limit: u64,
        check: impl FnOnce(&[u8]) -> Checked<T>,
    ) -> Result<Option<T>> {
        let checked = (self.board)(slot, limit)
            .map_err(Flaw::from)
            .and_then(|file| file.as_deref().map(check).transpose());
        checked.or_else(|Flaw { error, signer }| {
            if error.kind() == ErrorKind::Resources {
                return Err(error.in_file(slot));
            }
            let trustee = signer.or(slot.owner()).map(|trustee| self.manifest.name(trustee));
            self.faults.push(Fault {
                file: slot.to_string(),
                cause: error.to_string(),
                trustee,
                is_signed: signer.is_some(),
            });
            Ok(None)
        })
    }

    /// Fills the empty places, and says whether none is left.
    fn each<T>(
        &mut self,
        places: &mut [Option<T>],
        slot: fn(usize) -> Slot,
        limit: u64,
        check: impl Fn(&[u8], usize) -> Checked<T>,
    ) -> Result<bool> {
        for (trustee, place) in (1..).zip(places.iter_mut()).filter(|(_, place)| place.is_none()) {
            *place = self.one(slot(trustee), limit, |file| check(file, trustee))?;
        }
        Ok(places.iter().all(Option::is_some))
    }
}

impl State {
    /// The election of the board's manifest, if it has one, with nothing else checked yet.
    pub fn new(kernels: Kernels, board: Board<'_>) -> Result<Option<Self>> {
        let Some(file) = board(Slot::Manifest, SMALL_BYTES)? else { return Ok(None) };
        let manifest = Manifest::read(&file)?;
        let count = manifest.trustees.len();
        Ok(Some(Self {
            kernels,
            manifest,
            manifest_digest: blake3::hash(&file).into(),
            joins: vec![None; count],
            roster: None,
            deals: vec![None; count],
            key: None,
            confirmations: vec![None; count],
            complaint: None,
            chain: None,
            parts: vec![None; count],
            faults: Vec::new(),
        }))
    }

    /// Checks whatever is new, as far as the steps are complete.
    pub fn update(&mut self, board: Board<'_>) -> Result<()> {
        let _phase = info_span!("checking").entered();
        self.faults.clear();
        let (kernels, manifest, digest) = (self.kernels, &self.manifest, &self.manifest_digest);
        let mut files = Checker { board, manifest, faults: &mut self.faults };

        if !files.each(&mut self.joins, Slot::Join, SMALL_BYTES, |file, trustee| {
            join::check(file, digest, trustee)
        })? {
            return Ok(());
        }
        let roster = &*self.roster.insert(Roster::new(
            digest,
            manifest.threshold,
            self.joins.iter().flatten().cloned().collect(),
        ));
        if !files.each(&mut self.deals, Slot::Deal, SMALL_BYTES, |file, dealer| {
            deal::check(file, roster, dealer)
        })? {
            return Ok(());
        }
        let key = &*self
            .key
            .insert(SharedKey::new(roster, self.deals.iter().flatten().cloned().collect())?);
        self.complaint = None;
        if !files.each(&mut self.confirmations, Slot::Confirm, SMALL_BYTES, |file, trustee| {
            key.check_confirmation(file, roster, trustee)
        })? {
            let mut complaints = vec![None; manifest.trustees.len()];
            files.each(&mut complaints, Slot::Complaint, SMALL_BYTES, |file, trustee| {
                key.check_complaint(file, roster, trustee)
            })?;
            self.complaint = complaints.into_iter().flatten().next();
            return Ok(());
        }

        if self.chain.is_none() {
            let width = manifest.width();
            let closed = files.one(Slot::Box, ballot_box::max_file_bytes(width), |file| {
                ballot_box::check(file, kernels, key, width)
            })?;
            self.chain = closed.map(|closed| Chain::new(key.digest, closed));
        }
        let Some(chain) = &mut self.chain else { return Ok(()) };
        for number in chain.mixers.len() + 1..=manifest.threshold {
            let Some(link) = files.one(Slot::Mix(number), chain.max_file_bytes(), |file| {
                chain.check(file, kernels, roster)
            })?
            else {
                return Ok(());
            };
            chain.push(link);
        }
        let check = |file: &[u8], trustee: usize| {
            part::check(
                file,
                kernels,
                chain,
                (trustee, &roster.joins[trustee - 1]),
                key.share_key(trustee),
            )
        };
        files.each(&mut self.parts, Slot::Part, chain.max_file_bytes(), check).map(drop)
    }

    /// Its terms.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The false files that the last update met.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// The digests of the roster, the election and the box, as far as they exist.
    pub fn digests(&self) -> [Option<Digest>; 3] {
        [
            self.roster.as_ref().map(|roster| roster.digest),
            self.key.as_ref().map(|key| key.digest),
            self.chain.as_ref().map(|chain| chain.ballot_box.digest),
        ]
    }

    /// The digests of the ballots in the box.
    pub fn receipts(&self) -> &[Digest] {
        self.chain.as_ref().map_or(&[], |chain| &chain.ballot_box.receipts)
    }

    /// No ballot's file is longer.
    pub fn max_ballot_bytes(&self) -> usize {
        ballot::max_file_bytes(self.manifest.width())
    }

    /// The trustees who have mixed, in order.
    pub fn mixers(&self) -> &[usize] {
        self.chain.as_ref().map_or(&[], |chain| &chain.mixers)
    }

    /// Those who have decrypted.
    pub fn decrypters(&self) -> Vec<usize> {
        numbers(&self.parts, true)
    }

    /// What it waits for.
    pub fn next(&self) -> Next {
        let (threshold, mixers) = (self.manifest.threshold, self.mixers());
        let by = |step,
                  trustees: Vec<usize>,
                  slot: &dyn Fn(usize) -> Slot,
                  needed: Option<usize>| Next {
            step,
            needed: needed.unwrap_or(trustees.len()),
            trustees: trustees
                .into_iter()
                .map(|trustee| (self.manifest.name(trustee), slot(trustee).to_string()))
                .collect(),
        };
        let by_anyone = |step| Next { step, trustees: Vec::new(), needed: 0 };
        match self.complaint {
            Some(Complaint { dealer, is_just: true, .. }) => {
                by(Step::Restart, vec![dealer], &Slot::Deal, None)
            }
            Some(Complaint { accuser, .. }) => {
                by(Step::Restart, vec![accuser], &Slot::Complaint, None)
            }
            None if self.roster.is_none() => {
                by(Step::Join, numbers(&self.joins, false), &Slot::Join, None)
            }
            None if self.key.is_none() => {
                by(Step::Deal, numbers(&self.deals, false), &Slot::Deal, None)
            }
            None if self.confirmations.contains(&None) => {
                by(Step::Confirm, numbers(&self.confirmations, false), &Slot::Confirm, None)
            }
            None if self.chain.is_none() => by_anyone(Step::Close),
            None if mixers.len() < threshold => {
                let others =
                    (1..=self.joins.len()).filter(|trustee| !mixers.contains(trustee)).collect();
                by(
                    Step::Mix,
                    others,
                    &|_| Slot::Mix(mixers.len() + 1),
                    Some(threshold - mixers.len()),
                )
            }
            None => match threshold.saturating_sub(self.decrypters().len()) {
                0 => by_anyone(Step::Audit),
                needed => by(Step::Decrypt, numbers(&self.parts, false), &Slot::Part, Some(needed)),
            },
        }
    }

    /// Fails unless all the steps before `step` are complete. After a complaint that is a rejection.
    pub fn require(&self, step: Step) -> Result<()> {
        match self.next() {
            next if next.step == Step::Restart => Err(Error::rejected(next)),
            next if next.step < step => Err(Error::input(next)),
            _ => Ok(()),
        }
    }

    /// The result.
    pub fn tally(&self) -> Result<Tally> {
        self.require(Step::Audit)?;
        let _phase = info_span!("counting").entered();
        let parts =
            (1..).zip(&self.parts).filter_map(|(trustee, part)| Some((trustee, part.as_ref()?)));
        let list = &self.chain.as_ref().expect("it has been mixed").list;
        Ok(tally::count(
            self.kernels,
            list,
            self.manifest.max_bytes,
            &Vec::from_iter(parts.take(self.manifest.threshold)),
        ))
    }
}

fn numbers<T>(places: &[Option<T>], are_filled: bool) -> Vec<usize> {
    (1..)
        .zip(places)
        .filter(|(_, place)| place.is_some() == are_filled)
        .map(|(trustee, _)| trustee)
        .collect()
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Next {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, trustees, needed } = self;
        let who = Vec::from_iter(trustees.iter().map(|(name, file)| format!("{name} ({file})")))
            .join(", ");
        match step {
            Step::Restart => {
                write!(f, "a complaint has ended this attempt, and shows a lie by {who}")
            }
            Step::Close => write!(
                f,
                "the election waits for its ballots, and for their keeper to close the box"
            ),
            Step::Audit => write!(f, "the election is over, and anyone can audit it"),
            _ if *needed < trustees.len() => {
                write!(f, "the election waits for {needed} of these to {step}: {who}")
            }
            _ => write!(f, "the election waits for {who} to {step}"),
        }
    }
}

mod ballots;
mod counting;
mod keys;

use std::collections::BTreeMap;

use curve25519_dalek::Scalar;
use tacit_core::{Error, ErrorKind, Result};
use tacit_kernels::Kernels;

use super::*;

/// Ann, Bob and so on, with their files in memory.
struct Poll {
    files: BTreeMap<String, Vec<u8>>,
    trustees: Vec<Trustee>,
}

const NAMES: [&str; 5] = ["Ann", "Bob", "Cy", "Di", "Ed"];
const VOTES: [&str; 4] = ["yes", "no", "yes", "a vote that takes two ciphertexts"];

impl Poll {
    /// Takes every step before `step`.
    fn before(step: Step, threshold: usize, trustees: usize) -> Self {
        let trustees = Vec::from_iter(NAMES[..trustees].iter().map(|&name| name.to_owned()));
        let manifest = Manifest { title: "Lunch".to_owned(), trustees, threshold, max_bytes: 40 };
        let mut poll = Self {
            files: [("manifest".to_owned(), manifest.to_fresh_file().unwrap())].into(),
            trustees: Vec::new(),
        };
        poll.trustees = (1..=manifest.trustees.len())
            .map(|number| poll.state().new_trustee(number).unwrap())
            .collect();
        poll.go_on_to(step);
        poll
    }

    fn go_on_to(&mut self, end: Step) {
        while let (state, step) = (self.state(), self.state().next())
            && step.step < end
        {
            let trustee = step
                .trustees
                .first()
                .map(|(name, _)| &self.trustees[state.trustee_named(name).unwrap() - 1]);
            let announced = state.digests()[2].unwrap_or_default();
            let post = match (step.step, trustee) {
                (Step::Join, Some(trustee)) => state.join(trustee),
                (Step::Deal, Some(trustee)) => state.deal(trustee),
                (Step::Confirm, Some(trustee)) => state.confirm(trustee),
                (Step::Mix, Some(trustee)) => state.mix(trustee, &announced),
                (Step::Decrypt, Some(trustee)) => state.decrypt(trustee, &announced),
                _ => {
                    self.close(&Vec::from_iter(
                        (0..)
                            .zip(VOTES)
                            .map(|(voter, vote)| self.ballot(&format!("voter {voter}"), vote)),
                    ))
                    .0
                }
            };
            self.post(post);
        }
    }

    fn state(&self) -> State {
        let board = |slot: Slot, limit| {
            Ok(self
                .files
                .get(&slot.to_string())
                .cloned()
                .inspect(|file| assert!(file.len() as u64 <= limit)))
        };
        let mut state = State::new(Kernels::fastest(), &board).unwrap().unwrap();
        state.update(&board).unwrap();
        state
    }

    fn put(&mut self, slot: Slot, file: Vec<u8>) -> Option<Vec<u8>> {
        self.files.insert(slot.to_string(), file)
    }

    fn post(&mut self, post: Result<Post>) {
        let (slot, file) = post.unwrap().unwrap();
        self.put(slot, file);
    }

    fn file(&self, slot: Slot) -> Vec<u8> {
        self.files[&slot.to_string()].clone()
    }

    fn ballot(&self, voter: &str, vote: &str) -> Vec<u8> {
        let state = self.state();
        state.vote(&state.key().digest, voter, vote).unwrap()
    }

    fn close(&self, ballots: &[Vec<u8>]) -> (Result<Post>, LeftOut) {
        self.state().close(&Vec::from_iter(ballots.iter().map(Vec::as_slice)), &|_| true)
    }

    /// Requires `file` to be false in `slot`, for this cause, and to blame just the one who `signed` it.
    #[track_caller]
    fn refuses(&mut self, slot: Slot, file: Vec<u8>, cause: &str, signed: Option<&str>) {
        let files = self.files.clone();
        self.put(slot, file);
        let (state, name) = (self.state(), slot.to_string());
        let fault =
            state.faults().iter().find(|fault| fault.file == name).expect("it was accepted");
        assert!(
            fault.cause.contains(cause)
                && fault.trustee.as_deref().filter(|_| fault.is_signed) == signed,
            "{fault}"
        );
        self.files.remove(&name);
        assert_eq!(state.next(), self.state().next());
        self.files = files;
    }

    #[track_caller]
    fn expect_the_votes(&self, spoiled: usize) {
        let votes = [(VOTES[0], 2), (VOTES[3], 1), (VOTES[1], 1)]
            .map(|(vote, count)| (vote.to_owned(), count))
            .to_vec();
        assert_eq!(self.state().tally().unwrap(), Tally { votes, spoiled });
    }
}

fn number(value: u64) -> Scalar {
    Scalar::from(value)
}

#[test]
fn a_changed_byte_anywhere_makes_its_file_false() {
    let mut poll = Poll::before(Step::Audit, 2, 2);
    poll.expect_the_votes(0);
    for slot in
        [Slot::Join(2), Slot::Deal(1), Slot::Confirm(2), Slot::Box, Slot::Mix(1), Slot::Part(2)]
    {
        let file = poll.file(slot);
        for place in (0..12).chain((12..file.len()).step_by(31)).chain([file.len() - 1]) {
            let mut changed = file.clone();
            changed[place] ^= 2;
            poll.refuses(slot, changed, "", None);
        }
        for junk in [
            Vec::new(),
            file[..file.len() - 1].to_vec(),
            [&file[..], &[0]].concat(),
            poll.file(Slot::Manifest),
        ] {
            poll.refuses(slot, junk, "", None);
        }
    }
}

#[test]
fn a_step_is_taken_once_and_a_lost_file_of_the_key_comes_back_the_same() {
    let mut poll = Poll::before(Step::Audit, 2, 3);
    let (state, ann) = (poll.state(), &poll.trustees[0]);
    let announced = state.digests()[2].unwrap();
    for post in [
        state.join(ann),
        state.deal(ann),
        state.confirm(ann),
        state.mix(ann, &announced),
        state.mix(&poll.trustees[2], &announced),
        state.decrypt(ann, &announced),
    ] {
        assert!(post.unwrap().is_none());
    }
    poll.files.retain(|name, _| !["join.1", "deal.2", "confirm.3"].contains(&&**name));
    poll.go_on_to(Step::Close);
    poll.expect_the_votes(0);
}

#[test]
fn a_manifest_without_its_random_bytes_is_false() {
    let file = Poll::before(Step::Join, 1, 1).file(Slot::Manifest);
    let error = Manifest::read(&file[..file.len() - 32]).unwrap_err();
    assert!(error.to_string().ends_with("too few bytes are left for the random bytes"));
}

/// A file that is called false is moved aside, and one that did not fit in memory may be true.
#[test]
fn a_lack_of_memory_makes_no_file_false() {
    let mut state = Poll::before(Step::Confirm, 1, 1).state();
    for large in [Slot::Confirm(1), Slot::Complaint(1)] {
        let board =
            |slot, _| if slot == large { Err(Error::resources("no room")) } else { Ok(None) };
        assert_eq!(state.update(&board).unwrap_err().kind(), ErrorKind::Resources);
        assert!(state.faults().is_empty());
    }
}

#[test]
fn an_auditor_rejects_another_election_whatever_its_box() {
    let state = Poll::before(Step::Mix, 1, 1).state();
    let [_, election, ballot_box] = state.digests();
    state.expect(election.as_ref(), ballot_box.as_ref()).unwrap();
    let error = state.expect(Some(&[0; 32]), ballot_box.as_ref()).unwrap_err();
    assert!(error.kind() == ErrorKind::Rejected && error.to_string().contains("another election"));
}

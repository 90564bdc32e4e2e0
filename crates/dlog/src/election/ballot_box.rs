//! The ballots that count: each true, in the order of their voters' names, and sharing no name and no randomness.

use std::collections::HashSet;

use tacit_core::bytes::Writer;
use tacit_core::header::{self, Kind};
use tacit_core::{Error, Result, file};
use tacit_kernels::{Kernels, reserved_vec};

use super::ballot::{self, Ballot};
use super::confirmation::SharedKey;
use super::proofs::{Digest, Encoding};
use super::slot::Checked;
use crate::shuffle::{List, MAX_CIPHERTEXTS};

/// The ballots that a box does not take: each one's place among those given, and why.
pub type LeftOut = Vec<(usize, Error)>;

pub struct BallotBox {
    pub digest: Digest,
    /// The digests of its ballots.
    pub receipts: Vec<Digest>,
}

/// The names and the randomness of the ballots so far.
#[derive(Default)]
struct Seen<'a> {
    voters: HashSet<&'a [u8]>,
    randomness: HashSet<&'a Encoding>,
}

impl<'a> Seen<'a> {
    /// A ballot that is refused leaves no mark.
    fn admit(&mut self, ballot: &Ballot<'a>) -> Result<()> {
        if self.voters.contains(ballot.voter) {
            return Err(Error::input(format!("{} has an earlier ballot", ballot.name())));
        }
        let own = ballot.ciphertexts.iter().map(|[first, _]| first);
        if let Some(repeated) = own.clone().position(|first| !self.randomness.insert(first)) {
            for first in own.take(repeated) {
                self.randomness.remove(first);
            }
            return Err(Error::input(format!(
                "{}'s ballot repeats an earlier ciphertext's randomness",
                ballot.name()
            )));
        }
        self.voters.insert(ballot.voter);
        Ok(())
    }
}

pub fn max_file_bytes(width: usize) -> u64 {
    (header::BYTES + 4) as u64
        + (MAX_CIPHERTEXTS / width) as u64 * (4 + ballot::max_file_bytes(width) as u64)
}

/// The ballots to keep, sorted, and those left out. Of two that clash, the one that is given first stays.
pub fn select<'a>(
    kernels: Kernels,
    election: &Digest,
    width: usize,
    files: &[&'a [u8]],
    may_vote: &dyn Fn(&[u8]) -> bool,
) -> (Vec<&'a [u8]>, LeftOut) {
    let (mut places, mut ballots, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for (place, file) in files.iter().enumerate() {
        match Ballot::read(file, election, width) {
            Ok(ballot) if may_vote(ballot.voter) => {
                places.push(place);
                ballots.push(ballot);
            }
            Ok(ballot) => left_out
                .push((place, Error::input(format!("{} is not among the voters", ballot.name())))),
            Err(error) => left_out.push((place, error)),
        }
    }
    let (mut seen, mut kept) = (Seen::default(), Vec::new());
    for ((place, ballot), verdict) in places.into_iter().zip(&ballots).zip(ballot::check_each(
        kernels,
        election,
        &ballots,
        false,
        |_| (),
    )) {
        match verdict.and_then(|()| seen.admit(ballot)) {
            Ok(()) => kept.push(ballot),
            Err(error) => left_out.push((place, error)),
        }
    }
    kept.sort_unstable_by_key(|ballot| ballot.voter);
    left_out.sort_by_key(|&(place, _)| place);
    (kept.iter().map(|ballot| ballot.file).collect(), left_out)
}

pub fn write(ballots: &[&[u8]]) -> Vec<u8> {
    let mut file = Kind::BallotBox.header().to_vec();
    file.put_count(ballots.len());
    ballots.iter().for_each(|ballot| file.put_list(ballot));
    file
}

/// The box, and its ciphertexts as a list.
pub fn check(
    file: &[u8],
    kernels: Kernels,
    key: &SharedKey,
    width: usize,
) -> Checked<(BallotBox, List)> {
    let mut reader = file::open(file, Kind::BallotBox)?;
    let count = reader.count("the ballots")?;
    let at =
        |place: usize| move |error: Error| Error::input(format!("ballot {}: {error}", place + 1));
    let read = |place| {
        let length = reader.count("a ballot")?;
        Ballot::read(reader.items(length, "a ballot")?, &key.digest, width).map_err(at(place))
    };
    let ballots = (0..count).map(read).collect::<Result<Vec<_>>>()?;
    reader.finish("the last ballot")?;
    List::check_size(count, width)?;
    let mut seen = Seen::default();
    for (place, ballot) in ballots.iter().enumerate() {
        seen.admit(ballot).map_err(at(place))?;
    }
    drop(seen);
    if !ballots.is_sorted_by_key(|ballot| ballot.voter) {
        return Err(Error::input("its ballots are not in the order of their names").into());
    }
    let mut points = reserved_vec(2 * width * count);
    let verdicts = ballot::check_each(kernels, &key.digest, &ballots, true, |own| {
        points.extend(own.iter().flatten())
    });
    verdicts.into_iter().enumerate().try_for_each(|(place, verdict)| verdict.map_err(at(place)))?;
    let mut list = List::start_file(&key.public, count, width);
    ballots.iter().for_each(|ballot| list.put(ballot.ciphertexts));
    let receipts = ballots.iter().map(|ballot| blake3::hash(ballot.file).into()).collect();
    Ok((
        BallotBox { digest: blake3::hash(file).into(), receipts },
        List::decoded(key.public, width, points, list),
    ))
}

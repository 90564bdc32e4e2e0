//! What anyone can do in an election.

use std::path::PathBuf;

use pyo3::prelude::*;
use tacit::election::{Digest, Election, receipt};
use zeroize::Zeroizing;

use crate::interrupts::run;

/// The title, each message with its count, the spoiled ballots, and the receipts of all in the box.
type Audit = (String, Vec<(String, usize)>, usize, Vec<Digest>);

#[pyfunction]
pub fn audit(
    py: Python<'_>,
    folder: PathBuf,
    announced: Digest,
    ballot_box: Digest,
) -> PyResult<Audit> {
    run(py, move || {
        let election = Election::open(folder)?;
        election.expect(Some(&announced), Some(&ballot_box))?;
        let tally = election.tally()?;
        Ok((
            election.manifest().title.clone(),
            tally.votes,
            tally.spoiled,
            election.receipts().to_vec(),
        ))
    })
}

/// The ballot and its receipt.
#[pyfunction]
pub fn vote(
    py: Python<'_>,
    folder: PathBuf,
    announced: Digest,
    voter: String,
    message: String,
) -> PyResult<(Vec<u8>, Digest)> {
    let message = Zeroizing::new(message);
    run(py, move || {
        let ballot = Election::open(folder)?.vote(&announced, &voter, &message)?;
        let receipt = receipt(&ballot);
        Ok((ballot, receipt))
    })
}

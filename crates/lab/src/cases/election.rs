//! An election with 3 of 5 trustees, whose last steps are whole commands.

use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tacit::election::{Election, Manifest};

use super::commands::{Commands, figure, report};
use super::{Samples, failed, once};

const TRUSTEES: [&str; 5] = ["1", "2", "3", "4", "5"];

/// Each goes on from the one before.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Step {
    /// All up to a box of so many ballots.
    Prepare(usize),
    /// By the trustee of this number.
    Mix(usize),
    /// The same.
    Decrypt(usize),
    /// By anyone.
    Audit,
}

impl Step {
    pub(super) fn run(self, threads: usize, home: &Path) -> tacit::Result<Samples> {
        let (folder, announcement) = (home.join("election"), home.join("announced"));
        let (words, trustee) = match self {
            Self::Prepare(ballots) => {
                let digest = prepare(&folder, home, ballots)?;
                return Ok(std::fs::write(&announcement, digest)
                    .map_err(|cause| failed(&announcement, &cause))
                    .and(Ok(Samples::new()))?);
            }
            Self::Mix(trustee) => ("mix", Some(trustee)),
            Self::Decrypt(trustee) => ("decrypt", Some(trustee)),
            Self::Audit => ("audit", None),
        };
        let announced = std::fs::read_to_string(&announcement)
            .map_err(|cause| failed(&announcement, &cause))?;
        let secret = trustee
            .into_iter()
            .flat_map(|trustee| ["--secret-key".into(), home.join(trustee.to_string())]);
        let paths = Vec::from_iter([folder].into_iter().chain(secret));
        let line = format!("election {words} --json --box {announced}");
        let (printed, run_ms) = Commands::new(threads, true)?
            .run(&line, &Vec::from_iter(paths.iter().map(|path| &**path)))?;
        Ok(once(vec![
            ("run_ms", run_ms),
            ("peak_rss_bytes", figure(&report(&printed)?, "peak_rss_bytes")?),
        ]))
    }
}

/// The box's digest.
fn prepare(folder: &Path, home: &Path, ballots: usize) -> tacit::Result<String> {
    let manifest = Manifest {
        title: "Benchmark".to_owned(),
        trustees: TRUSTEES.map(String::from).to_vec(),
        threshold: 3,
        max_bytes: 30,
    };
    let mut election = Election::create(folder, &manifest)?;
    TRUSTEES.iter().try_for_each(|name| election.join(name, home.join(name)))?;
    TRUSTEES.iter().try_for_each(|name| election.deal(home.join(name)))?;
    TRUSTEES.iter().try_for_each(|name| election.confirm(home.join(name)))?;
    let digest = election.digest().expect("all have dealt");
    let vote = |voter: usize| {
        election.vote(&digest, &format!("voter {voter}"), &format!("{:30}", voter % 7))
    };
    let ballots = (0..ballots).into_par_iter().map(vote).collect::<tacit::Result<Vec<_>>>()?;
    election.close(&ballots, None).0?;
    Ok(hex::encode(election.box_digest().expect("it is closed")))
}

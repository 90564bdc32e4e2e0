//! One piece of work, timed inside its own process.

mod circuits;
mod commands;
mod dlog;
mod kernels;
mod lattice;
mod native;
mod ring;
mod subject;
mod wrap;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use kernels::Kernel;
pub use ring::Step as RingStep;
use serde::{Deserialize, Serialize};
pub use subject::Subject;
use tacit::Options;
use tacit_core::Error;
pub use wrap::Party;

use crate::{timed, usage};

/// Processors take this long to reach their speed, and allocators to settle.
const WARM_UP: Duration = Duration::from_millis(50);

/// Each figure's value in each run.
pub type Samples = BTreeMap<String, Vec<f64>>;

/// Those of one run.
type Figures = Vec<(&'static str, f64)>;

/// What to time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    /// The work.
    pub work: Work,
    /// The threads that it may use.
    pub threads: usize,
    /// The timed runs, after a warm-up.
    pub runs: usize,
    /// No further run starts after this many seconds. A first run that is this slow needs no warm-up.
    pub patience: f64,
    /// The seconds after which its process should end.
    pub deadline: Option<f64>,
}

/// A kind of work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Work {
    /// Load a statement, prove it and verify the proof.
    Prove {
        /// What is proven.
        subject: Subject,
        /// The system's name.
        system: String,
        /// The profile's.
        profile: Option<String>,
    },
    /// The whole `tacit prove` and `tacit verify` commands, from start to exit.
    Commands {
        /// The statement's name, or a key.
        statement: PathBuf,
        /// Its secret.
        secret: SecretFile,
    },
    /// Make a key, once, and store it.
    Setup {
        /// What it is for.
        subject: Subject,
        /// The system's name.
        system: String,
        /// Where it goes.
        key: PathBuf,
    },
    /// Load a stored key, prove and verify.
    ProveWithKey {
        /// What is proven.
        subject: Subject,
        /// The key.
        key: PathBuf,
    },
    /// One party's part in wrapping a proof.
    Wrap(Party, Subject, PathBuf),
    /// The gas of a compiled verifier for one public value, whose files are in this folder.
    ForeignContract(PathBuf),
    /// Prove and verify a range.
    Range {
        /// The system's name.
        system: String,
        /// The width of the range.
        bits: u32,
        /// The number of values.
        count: usize,
    },
    /// The whole `tacit range` commands.
    RangeCommands {
        /// The number of values.
        count: usize,
        /// Whether each finds the cache empty.
        is_cold: bool,
    },
    /// Mix this many ciphertexts, and verify that.
    Shuffle(usize),
    /// Encrypt with Ring-LWE, prove and verify.
    Lattice {
        /// The curve's name.
        curve: String,
        /// The protocol's name.
        protocol: String,
        /// The ciphertexts that share the proof.
        count: usize,
    },
    /// The whole `tacit lattice` commands.
    LatticeCommands {
        /// The curve's name.
        curve: String,
        /// The protocol's name.
        protocol: String,
        /// Whether each finds the cache empty.
        is_cold: bool,
    },
    /// A step of a ring signature.
    Ring {
        /// The step.
        step: RingStep,
        /// The system's name.
        system: String,
        /// The name of the keys' curve.
        curve: String,
        /// The ring's file.
        path: PathBuf,
    },
    /// A hash outside any proof, and the leaves of its tree.
    Native(String, usize),
    /// A kernel on this many random elements.
    Kernel(Kernel, usize),
}

/// Where a whole command finds its secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SecretFile {
    /// A message of this length, written for the case.
    Message(usize),
    /// A file that exists.
    Given(PathBuf),
}

impl Case {
    /// Does the work in this process. Every proof timed is verified.
    pub fn run(&self) -> tacit::Result<Samples> {
        let mut samples = tacit::with_threads(self.threads, || match &self.work {
            Work::Prove { subject, system, profile } => {
                let profile = profile.as_deref().map(str::parse).transpose()?;
                circuits::prove(
                    self,
                    subject,
                    &profile
                        .into_iter()
                        .fold(Options::new().system(system.parse()?), Options::profile),
                )
            }
            Work::Commands { statement, secret } => circuits::commands(self, statement, secret),
            Work::Setup { subject, system, key } => {
                circuits::set_up(subject, &Options::new().system(system.parse()?), key)
            }
            Work::ProveWithKey { subject, key } => circuits::prove_with_key(self, subject, key),
            Work::Native(family, leaves) => native::run(self, family, *leaves),
            Work::Wrap(party, subject, folder) => party.run(self, subject, folder),
            Work::ForeignContract(folder) => wrap::foreign_contract(folder),
            Work::Range { system, bits, count } => dlog::range(self, system, *bits, *count),
            &Work::RangeCommands { count, is_cold } => dlog::range_commands(self, count, is_cold),
            &Work::Shuffle(count) => dlog::shuffle(self, count),
            Work::Lattice { curve, protocol, count } => {
                lattice::prove(self, curve, protocol, *count)
            }
            Work::LatticeCommands { curve, protocol, is_cold } => {
                lattice::commands(self, curve, protocol, *is_cold)
            }
            Work::Ring { step, system, curve, path } => step.run(self, system, curve, path),
            &Work::Kernel(kernel, size) => kernel.run(self, size),
        })??;
        if let Some(peak) = usage::peak_rss_bytes() {
            samples.entry("peak_rss_bytes".to_owned()).or_insert(vec![peak as f64]);
        }
        Ok(samples)
    }

    pub(crate) fn sample<Name: Into<String>>(
        &self,
        mut once: impl FnMut() -> tacit::Result<Vec<(Name, f64)>>,
    ) -> tacit::Result<Samples> {
        let (start, patience) = (Instant::now(), Duration::from_secs_f64(self.patience));
        let mut runs = vec![once()?];
        if start.elapsed() < patience {
            while start.elapsed() < WARM_UP {
                once()?;
            }
            runs.clear();
        }
        let timing = if runs.is_empty() { Instant::now() } else { start };
        while runs.is_empty() || runs.len() < self.runs && timing.elapsed() < patience {
            runs.push(once()?);
        }
        let mut samples = Samples::new();
        runs.into_iter()
            .flatten()
            .for_each(|(name, value)| samples.entry(name.into()).or_default().push(value));
        Ok(samples)
    }
}

/// The result of `work`, with its time as the figure called `name`, and its time on all cores.
fn measured<T>(
    name: &'static str,
    work: impl FnOnce() -> tacit::Result<T>,
) -> tacit::Result<(T, Figures)> {
    let before = usage::cpu_ms();
    let (result, milliseconds) = timed(work);
    let cpu = usage::cpu_ms().zip(before).map(|(after, before)| ("cpu_ms", after - before));
    Ok((result?, [(name, milliseconds)].into_iter().chain(cpu).collect()))
}

fn once(figures: Figures) -> Samples {
    figures.into_iter().map(|(name, value)| (name.to_owned(), vec![value])).collect()
}

/// Bytes with about as many ones as zeros, which is all that a prover's time depends on.
pub(crate) fn message(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index * 101 + 7) as u8).collect()
}

pub(crate) fn failed(path: &Path, cause: &std::io::Error) -> Error {
    Error::input(cause).in_file(path.display())
}

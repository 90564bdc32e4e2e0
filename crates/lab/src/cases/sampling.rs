//! What every case shares: how often it runs, and what it gives.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tacit_core::Error;

use crate::{timed, usage};

/// Processors take this long to reach their speed, and allocators to settle.
pub const WARM_UP: Duration = Duration::from_millis(50);

/// Each figure's value in each run.
pub type Samples = BTreeMap<String, Vec<f64>>;

/// Those of one run.
pub type Figures = Vec<(&'static str, f64)>;

/// Where a whole command finds its secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SecretFile {
    /// A message of this length, written for the case.
    Message(usize),
    /// A file that exists.
    Given(PathBuf),
}

/// The result of `work`, with its time as the figure called `name`, and its time on all cores.
pub fn measured<T>(
    name: &'static str,
    work: impl FnOnce() -> tacit::Result<T>,
) -> tacit::Result<(T, Figures)> {
    let before = usage::cpu_ms();
    let (result, milliseconds) = timed(work);
    let cpu = usage::cpu_ms().zip(before).map(|(after, before)| ("cpu_ms", after - before));
    Ok((result?, [(name, milliseconds)].into_iter().chain(cpu).collect()))
}

pub fn once(figures: Figures) -> Samples {
    figures.into_iter().map(|(name, value)| (name.to_owned(), vec![value])).collect()
}

/// Bytes with about as many ones as zeros, which is all that a prover's time depends on.
pub(crate) fn message(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index * 101 + 7) as u8).collect()
}

pub(crate) fn failed(path: &Path, cause: &std::io::Error) -> Error {
    Error::input(cause).in_file(path.display())
}

/// The threads of a case, and how long it is timed for.
pub struct Sampler {
    pub threads: usize,
    pub runs: usize,
    pub patience: f64,
}

impl Sampler {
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

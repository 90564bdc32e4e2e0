//! One piece of work, timed inside its own process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tacit::{Options, Secret, Statement};
use tacit_core::Error;

use crate::{timed, usage};

/// Processors take this long to reach their speed, and allocators to settle.
const WARM_UP: Duration = Duration::from_millis(50);

/// Each figure's value in each run.
pub type Samples = BTreeMap<String, Vec<f64>>;

/// What to time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    /// The work.
    pub work: Work,
    /// The threads that it may use.
    pub threads: usize,
    /// The timed runs, after a warm-up.
    pub runs: usize,
}

/// A kind of work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Work {
    /// Load a statement, prove it and verify the proof.
    Prove {
        /// What is proven.
        subject: Subject,
        /// The profile's name.
        profile: String,
    },
    /// The whole `tacit prove` and `tacit verify` commands for a hash, from start to exit.
    Commands {
        /// The statement's name.
        statement: String,
        /// The length of its secret.
        length: usize,
    },
}

/// A statement with a secret for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Subject {
    /// A built-in hash, and the length of its message.
    Hash(String, usize),
    /// A built-in chain.
    Chain(String),
    /// A Bristol file, and its number of inputs.
    Bristol(PathBuf, usize),
}

impl Subject {
    fn load(&self) -> tacit::Result<(Statement, Secret)> {
        Ok(match self {
            Self::Hash(name, length) => {
                (Statement::built_in(name)?, Secret::message(&message(*length)))
            }
            Self::Chain(name) => (Statement::built_in(name)?, Secret::inputs([[7]])),
            Self::Bristol(path, inputs) => {
                let text = std::fs::read(path).map_err(|cause| failed(path, &cause))?;
                let statement = Statement::from_bristol(&text, &[])
                    .map_err(|error| error.in_file(path.display()))?;
                (statement, Secret::inputs(vec![[1]; *inputs]))
            }
        })
    }
}

impl Case {
    /// Does the work in this process. Every proof timed is verified.
    pub fn run(&self) -> tacit::Result<Samples> {
        match &self.work {
            Work::Prove { subject, profile } => {
                let options = Options::new().profile(profile.parse()?);
                let mut samples = tacit::with_threads(self.threads, || {
                    self.sample(|| prove_once(subject, &options))
                })??;
                samples.extend(
                    usage::peak_rss_bytes()
                        .map(|peak| ("peak_rss_bytes".to_owned(), vec![peak as f64])),
                );
                Ok(samples)
            }
            Work::Commands { statement, length } => self.commands(statement, *length),
        }
    }

    fn sample(
        &self,
        mut once: impl FnMut() -> tacit::Result<Vec<(&'static str, f64)>>,
    ) -> tacit::Result<Samples> {
        let (start, mut samples) = (Instant::now(), Samples::new());
        while start.elapsed() < WARM_UP {
            once()?;
        }
        for _ in 0..self.runs {
            for (name, value) in once()? {
                samples.entry(name.to_owned()).or_default().push(value);
            }
        }
        Ok(samples)
    }

    fn commands(&self, statement: &str, length: usize) -> tacit::Result<Samples> {
        let folder = tempfile::tempdir().map_err(|cause| failed(&std::env::temp_dir(), &cause))?;
        let program =
            std::env::current_exe().map_err(|cause| failed(Path::new("tacit"), &cause))?;
        let secret = folder.path().join("secret");
        std::fs::write(&secret, message(length)).map_err(|cause| failed(&secret, &cause))?;
        let run = |arguments: &[&str]| -> tacit::Result<(Vec<u8>, f64)> {
            let mut command = Command::new(&program);
            command
                .current_dir(folder.path())
                .args(arguments)
                .args(["--proof", "proof", "--public", "public"]);
            let (output, milliseconds) = timed(|| command.output());
            match output.map_err(|cause| failed(&program, &cause))? {
                output if output.status.success() => Ok((output.stdout, milliseconds)),
                output => Err(Error::input(String::from_utf8_lossy(&output.stderr).trim()).into()),
            }
        };

        let prove = ["prove", statement, "--secret", "secret"];
        let mut samples = self.sample(|| {
            Ok(vec![("prove_ms", run(&prove)?.1), ("verify_ms", run(&["verify", statement])?.1)])
        })?;
        let report: serde_json::Value =
            serde_json::from_slice(&run(&[&prove[..], &["--json"]].concat())?.0)
                .map_err(Error::input)?;
        for name in ["proof_bytes", "peak_rss_bytes"] {
            samples.extend(report[name].as_f64().map(|value| (name.to_owned(), vec![value])));
        }
        Ok(samples)
    }
}

fn prove_once(subject: &Subject, options: &Options) -> tacit::Result<Vec<(&'static str, f64)>> {
    let (loaded, load_ms) = timed(|| subject.load());
    let (statement, secret) = loaded?;
    let (proven, prove_ms) = timed(|| tacit::prove(&statement, &secret, options));
    let (proof, public) = proven?;
    let (verdict, verify_ms) = timed(|| tacit::verify(&statement, &public, &proof, options));
    verdict?;
    let proof_bytes = proof.as_bytes().len() as f64;
    Ok(vec![
        ("load_ms", load_ms),
        ("prove_ms", prove_ms),
        ("verify_ms", verify_ms),
        ("proof_bytes", proof_bytes),
    ])
}

/// Provers run in constant time, so any bytes do.
fn message(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index * 101 + 7) as u8).collect()
}

fn failed(path: &Path, cause: &std::io::Error) -> Error {
    Error::input(cause).in_file(path.display())
}

//! One piece of work, timed inside its own process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tacit::{Options, ProvingKey, Secret, Statement};
use tacit_core::Error;

pub use crate::kernel_cases::Kernel;
pub use crate::ring_cases::Step as RingStep;
pub use crate::wrap_cases::Party;
use crate::{dlog_cases, lattice_cases, timed, usage};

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

/// A statement with a secret for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Subject {
    /// A built-in hash, and the length of its message.
    Hash(String, usize),
    /// A built-in chain.
    Chain(String),
    /// A Bristol file, and its number of inputs.
    Bristol(PathBuf, usize),
    /// A value squared over and over, in this many rows.
    Squares(usize),
}

impl Subject {
    pub(crate) fn load(&self) -> tacit::Result<(Statement, Secret)> {
        Ok(match self {
            Self::Hash(name, length) => {
                (Statement::built_in(name)?, Secret::message(&message(*length)))
            }
            Self::Chain(name) => (Statement::built_in(name)?, Secret::inputs([[7]])),
            &Self::Squares(rows) => {
                let statement = tacit::r1cs::statement(move |builder| {
                    let start = builder.secret_input();
                    let end = (1..rows).fold(start, |value, _| builder.mul(&value, &value));
                    builder.output(&end);
                });
                (statement?, Secret::elements(&[3.into()]))
            }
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
        let mut samples = tacit::with_threads(self.threads, || match &self.work {
            Work::Prove { subject, profile } => {
                let options = Options::new().profile(profile.parse()?);
                self.sample(|| prove_once(subject, &options))
            }
            Work::Commands { statement, secret } => self.commands(statement, secret),
            Work::Setup { subject, system, key } => set_up(subject, system, key),
            Work::ProveWithKey { subject, key } => {
                let (statement, secret) = subject.load()?;
                self.sample(|| prove_with_key_once(&statement, &secret, key))
            }
            Work::Wrap(party, subject, folder) => party.run(self, subject, folder),
            Work::ForeignContract(folder) => crate::wrap_cases::foreign_contract(folder),
            Work::Range { system, bits, count } => dlog_cases::range(self, system, *bits, *count),
            &Work::RangeCommands { count, is_cold } => {
                dlog_cases::range_commands(self, count, is_cold)
            }
            &Work::Shuffle(count) => dlog_cases::shuffle(self, count),
            Work::Lattice { curve, protocol, count } => {
                lattice_cases::prove(self, curve, protocol, *count)
            }
            Work::LatticeCommands { curve, protocol, is_cold } => {
                lattice_cases::commands(self, curve, protocol, *is_cold)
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
        let (start, mut samples) = (Instant::now(), Samples::new());
        while start.elapsed() < WARM_UP {
            once()?;
        }
        for _ in 0..self.runs {
            for (name, value) in once()? {
                samples.entry(name.into()).or_default().push(value);
            }
        }
        Ok(samples)
    }

    fn commands(&self, statement: &Path, secret: &SecretFile) -> tacit::Result<Samples> {
        let folder = tempfile::tempdir().map_err(|cause| failed(&std::env::temp_dir(), &cause))?;
        let program =
            std::env::current_exe().map_err(|cause| failed(Path::new("tacit"), &cause))?;
        let [proof, public, message_file] =
            ["proof", "public", "secret"].map(|name| folder.path().join(name));
        let secret = match secret {
            SecretFile::Given(path) => path,
            SecretFile::Message(length) => {
                std::fs::write(&message_file, message(*length))
                    .map_err(|cause| failed(&message_file, &cause))?;
                &message_file
            }
        };
        let run = |verb: &str, flags: &[&str]| -> tacit::Result<(Vec<u8>, f64)> {
            let mut command = Command::new(&program);
            command
                .arg(verb)
                .arg(statement)
                .arg("--proof")
                .arg(&proof)
                .arg("--public")
                .arg(&public)
                .args(flags);
            if verb == "prove" {
                command.arg("--secret").arg(secret);
            }
            command.env("RAYON_NUM_THREADS", self.threads.to_string());
            let (output, milliseconds) = timed(|| command.output());
            match output.map_err(|cause| failed(&program, &cause))? {
                output if output.status.success() => Ok((output.stdout, milliseconds)),
                output => Err(Error::input(String::from_utf8_lossy(&output.stderr).trim()).into()),
            }
        };

        let mut samples = self.sample(|| {
            Ok(vec![("prove_ms", run("prove", &[])?.1), ("verify_ms", run("verify", &[])?.1)])
        })?;
        let report: serde_json::Value =
            serde_json::from_slice(&run("prove", &["--json"])?.0).map_err(Error::input)?;
        for name in ["proof_bytes", "peak_rss_bytes", "constraints"] {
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

fn set_up(subject: &Subject, system: &str, path: &Path) -> tacit::Result<Samples> {
    let (statement, _) = subject.load()?;
    let (key, setup_ms) =
        timed(|| tacit::setup(&statement, &Options::new().system(system.parse()?)));
    let key = key?;
    std::fs::write(path, key.as_bytes()).map_err(|cause| failed(path, &cause))?;
    let figures = [
        ("setup_ms", setup_ms),
        ("constraints", key.cost().constraints as f64),
        ("proving_key_bytes", key.as_bytes().len() as f64),
    ];
    Ok(figures.into_iter().map(|(name, value)| (name.to_owned(), vec![value])).collect())
}

fn prove_with_key_once(
    statement: &Statement,
    secret: &Secret,
    path: &Path,
) -> tacit::Result<Vec<(&'static str, f64)>> {
    let options = Options::new();
    let (key, load_ms) = timed(|| ProvingKey::open(path, &options));
    let key = key?;
    // A stored key computes the witness of a built-in statement, but not of a circuit in Rust.
    let (proven, prove_ms) = timed(|| match statement.output_bits().len() {
        0 => key.prove(&statement.witness(secret)?.0, &options),
        _ => key.prove(secret, &options),
    });
    let ((proof, public), verifying_key) = (proven?, key.verifying_key());
    let (verdict, verify_ms) = timed(|| verifying_key.verify(&public, &proof, &options));
    verdict?;
    Ok(vec![
        ("load_ms", load_ms),
        ("prove_ms", prove_ms),
        ("verify_ms", verify_ms),
        ("proof_bytes", proof.as_bytes().len() as f64),
    ])
}

/// Bytes with about as many ones as zeros, which is all that a prover's time depends on.
pub(crate) fn message(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index * 101 + 7) as u8).collect()
}

pub(crate) fn failed(path: &Path, cause: &std::io::Error) -> Error {
    Error::input(cause).in_file(path.display())
}

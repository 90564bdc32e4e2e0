//! One piece of work, timed inside its own process.

mod bfv;
mod ceremony;
mod circuits;
mod commands;
mod dlog;
mod election;
mod kernels;
mod lattice;
mod native;
mod relay;
mod ring;
mod sampling;
mod subject;
mod whir;
mod wrap;

use std::path::PathBuf;

pub use ceremony::Step as CeremonyStep;
pub use election::Step as ElectionStep;
pub use kernels::Kernel;
pub use relay::Step as RelayStep;
pub use ring::Step as RingStep;
use serde::{Deserialize, Serialize};
pub use subject::Subject;
use tacit::Options;
pub use wrap::Party;

use crate::usage;
pub(crate) use sampling::message;
use sampling::{Figures, Sampler, failed, measured, once};
pub use sampling::{Samples, SecretFile};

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
    /// Prove and verify a SHA-256 preimage as a package does, with a prover and a verifier that are kept.
    Calls {
        /// The message's.
        length: usize,
        /// The system's name.
        system: String,
    },
    /// The whole `tacit prove` and `tacit verify` commands, from start to exit.
    Commands {
        /// The statement's name, or a key.
        statement: PathBuf,
        /// The system's name, if it is not the default.
        system: Option<String>,
        /// Its secret.
        secret: SecretFile,
    },
    /// The same on a Noir or circom program's inputs, after a setup if the system needs one.
    Program {
        /// It has `program.json` and `Prover.toml`, or `circuit.zkey`, `circuit.wasm` and `input.json`.
        folder: PathBuf,
        /// The system's name.
        system: String,
    },
    /// The whole `tacit prove --batch` command, on this many messages of 55 bytes.
    Batch(usize),
    /// Prove and verify in WHIR, with the rows in memory.
    Whir(Subject),
    /// The zkFOCIL study's statement in WHIR.
    RingInWhir,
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
    /// A step of a ceremony on this statement, in this folder.
    Ceremony(CeremonyStep, String, PathBuf),
    /// One party's part in wrapping a proof.
    Wrap(Party, Subject, PathBuf),
    /// Work by the relayer's service, or without it, in this folder.
    Relay(RelayStep, PathBuf),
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
    /// A step of an election, in this folder.
    Election(ElectionStep, PathBuf),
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
    /// Encrypt with BFV at this degree, prove and verify.
    Bfv(usize),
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

impl Case {
    /// Does the work in this process. Every proof timed is verified.
    pub fn run(&self) -> tacit::Result<Samples> {
        let case = &Sampler { threads: self.threads, runs: self.runs, patience: self.patience };
        let mut samples = tacit::with_threads(self.threads, || match &self.work {
            Work::Prove { subject, system, profile } => {
                let profile = profile.as_deref().map(str::parse).transpose()?;
                circuits::prove(
                    case,
                    subject,
                    &profile
                        .into_iter()
                        .fold(Options::new().system(system.parse()?), Options::profile),
                )
            }
            Work::Calls { length, system } => circuits::calls(case, *length, system),
            Work::Commands { statement, system, secret } => {
                circuits::commands(case, statement, system.as_deref(), secret)
            }
            Work::Program { folder, system } => circuits::program(case, folder, system),
            Work::Whir(subject) => whir::prove(case, subject),
            Work::RingInWhir => whir::ring(case),
            &Work::Batch(jobs) => circuits::batch(case, jobs),
            Work::Setup { subject, system, key } => {
                circuits::set_up(subject, &Options::new().system(system.parse()?), key)
            }
            Work::ProveWithKey { subject, key } => circuits::prove_with_key(case, subject, key),
            Work::Ceremony(step, statement, folder) => step.run(self.threads, statement, folder),
            Work::Native(family, leaves) => native::run(case, family, *leaves),
            Work::Wrap(party, subject, folder) => party.run(case, subject, folder),
            Work::Relay(step, folder) => step.run(self.threads, folder),
            Work::ForeignContract(folder) => wrap::foreign_contract(folder),
            Work::Range { system, bits, count } => dlog::range(case, system, *bits, *count),
            &Work::RangeCommands { count, is_cold } => dlog::range_commands(case, count, is_cold),
            &Work::Shuffle(count) => dlog::shuffle(case, count),
            Work::Election(step, folder) => step.run(self.threads, folder),
            Work::Bfv(degree) => bfv::prove(case, *degree),
            Work::Lattice { curve, protocol, count } => {
                lattice::prove(case, curve, protocol, *count)
            }
            Work::LatticeCommands { curve, protocol, is_cold } => {
                lattice::commands(case, curve, protocol, *is_cold)
            }
            Work::Ring { step, system, curve, path } => step.run(case, system, curve, path),
            &Work::Kernel(kernel, size) => kernel.run(case, size),
        })??;
        if let Some(peak) = usage::peak_rss_bytes() {
            samples.entry("peak_rss_bytes".to_owned()).or_insert(vec![peak as f64]);
        }
        Ok(samples)
    }
}

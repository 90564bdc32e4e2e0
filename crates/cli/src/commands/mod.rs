mod bench;
mod claims;
mod compare;
mod demo;
mod evm;
mod export;
mod inspect;
mod lattice;
mod manuals;
mod prove;
mod range;
mod ring;
mod setup;
mod shuffle;
mod verify;
mod wrap;

use std::borrow::Cow;
use std::path::Path;

use serde_json::{Map, json};
use tacit::{ErrorKind, Proof, Secret, Statement};
use tacit_lab::format::rounded;
use tacit_lab::phases::Phases;
use tacit_lab::usage;
use zeroize::Zeroizing;

use crate::args::Command;
use crate::files::{self, Output};
use crate::outcome::Outcome;

/// A public file holds at most 2^28 bits in hex, and a secret file a witness of 2^26 values.
const MAX_VALUES_BYTES: u64 = (1 << 31) + (1 << 20);

/// What every command shares.
pub struct Session {
    pub json: bool,
    pub threads: Option<usize>,
    pub phases: Phases,
}

impl Session {
    pub fn run(&self, command: &Command) -> tacit::Result<Outcome> {
        let work = || match command {
            Command::Demo => demo::run(self),
            Command::Prove(args) => prove::run(self, args),
            Command::Verify(args) => verify::run(self, args),
            Command::Setup(args) => setup::run(self, args),
            Command::Wrap(args) => wrap::run(self, args),
            Command::Export(args) => export::run(args),
            Command::Inspect(args) => inspect::run(args),
            Command::Evm(command) => evm::run(self, command),
            Command::Range(command) => range::run(self, command),
            Command::Shuffle(command) => shuffle::run(self, command),
            Command::Lattice(command) => lattice::run(self, command),
            Command::Ring(command) => ring::run(self, command),
            Command::Compare(args) => compare::run(self, args),
            Command::BenchPage { results, page } => bench::write_page(results, page),
            Command::Bench(args) => bench::run(self, args),
            Command::Manuals { folder } => manuals::run(folder),
            Command::BenchCase { case } => bench::run_case(case),
        };
        match self.threads {
            Some(threads) => tacit::with_threads(threads, work)?,
            None => work(),
        }
    }

    fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(usage::default_threads)
    }

    /// Runs a verifier, which fills in the outcome as it goes, so that a rejection reports what was
    /// known by then.
    fn verdict(
        &self,
        check: impl FnOnce(&mut Outcome) -> tacit::Result<()>,
    ) -> tacit::Result<Outcome> {
        let mut outcome = Outcome::default();
        match check(&mut outcome) {
            Err(error) if error.kind() != ErrorKind::Rejected => return Err(error),
            verdict => outcome.failure = verdict.err(),
        }
        outcome.add(json!({ "accepted": outcome.failure.is_none() }));
        self.finish(outcome)
    }

    /// The outcome, with the process's usage if that will be printed.
    fn finish(&self, mut outcome: Outcome) -> tacit::Result<Outcome> {
        if self.json {
            self.add_usage(&mut outcome)?;
        }
        Ok(outcome)
    }

    /// Adds what the process has used so far.
    fn add_usage(&self, outcome: &mut Outcome) -> tacit::Result<()> {
        let phases = self
            .phases
            .take()
            .into_iter()
            .map(|(name, ms)| (name.replace(' ', "_"), json!(rounded(ms))));
        outcome.add(json!({
            "peak_rss_bytes": usage::peak_rss_bytes(),
            "cpu_ms": usage::cpu_ms(),
            "threads": self.thread_count(),
            "kernels": tacit::kernels()?,
            "phases": Map::from_iter(phases),
        }));
        Ok(())
    }
}

fn read_secret(statement: &Statement, path: &Path) -> tacit::Result<Secret> {
    let file = files::read_secret(path, MAX_VALUES_BYTES, "secret")?;
    Secret::read(statement, &file).map_err(|error| error.in_file(files::name(path)))
}

/// Writes a secret key, which is then wiped, and its public key.
fn write_keys(
    [secret_path, public_path]: [&Path; 2],
    secret: Vec<u8>,
    public: &[u8],
) -> tacit::Result<Outcome> {
    let secret = Zeroizing::new(secret);
    files::check_outputs(&[("--secret-key", secret_path), ("--public-key", public_path)], &[])?;
    files::write_all(&[Output::secret(secret_path, &secret), Output::public(public_path, public)])?;
    Ok(Outcome::text(format!(
        "wrote {}, which must stay secret, and {}\n",
        secret_path.display(),
        public_path.display()
    )))
}

/// The bytes of `proof` for a file called `path`: snarkjs's JSON, if it asks for that and there is one.
fn proof_file<'a>(proof: &'a Proof, path: &Path) -> Cow<'a, [u8]> {
    let wants_json =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let json = wants_json.then(|| proof.to_json()).flatten();
    json.map_or(proof.as_bytes().into(), |json| json.into_bytes().into())
}

/// A proof's system, with its profile.
fn method(proof: &Proof) -> String {
    let system = proof.system();
    proof.profile().map_or(system.to_string(), |profile| format!("{system} ({profile})"))
}

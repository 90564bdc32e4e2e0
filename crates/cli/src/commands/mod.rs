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
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Map, json};
use tacit::{ErrorKind, Proof, Secret, Statement};
use tacit_lab::format::rounded;
use tacit_lab::phases::Phases;
use tacit_lab::usage;
use zeroize::Zeroizing;

use crate::args::{Args, Command};
use crate::input::{self, Input};
use crate::outcome::Outcome;
use crate::output::{Content, Force, Outputs, Source, Wanted};

/// What every command shares.
pub struct Session {
    json: bool,
    threads: Option<usize>,
    force: bool,
    phases: Phases,
    has_lent_standard_output: AtomicBool,
}

impl Session {
    pub fn new(args: &Args, phases: Phases) -> Self {
        let Args { json, threads, force, .. } = *args;
        Self { json, threads, force, phases, has_lent_standard_output: false.into() }
    }

    /// Whether an output goes to standard output.
    pub fn has_lent_standard_output(&self) -> bool {
        self.has_lent_standard_output.load(Ordering::Relaxed)
    }

    pub fn run(&self, command: &Command) -> tacit::Result<Outcome> {
        let work = || match command {
            Command::Demo => demo::run(self),
            Command::Prove(args) => prove::run(self, args),
            Command::Verify(args) => verify::run(self, args),
            Command::Setup(args) => setup::run(self, args),
            Command::Wrap(args) => wrap::run(self, args),
            Command::Export(args) => export::run(self, args),
            Command::Inspect(args) => inspect::run(self, args),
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

    /// Checks a command's files before its work.
    fn outputs(&self, wanted: &[Wanted<'_>], inputs: &[Source<'_>]) -> tacit::Result<Outputs> {
        self.outputs_under(Force::Offered, wanted, inputs)
    }

    /// As [`Self::outputs`], where `unforced` stands for the lack of `--force`.
    fn outputs_under(
        &self,
        unforced: Force,
        wanted: &[Wanted<'_>],
        inputs: &[Source<'_>],
    ) -> tacit::Result<Outputs> {
        input::check_one_stream(inputs.iter().filter_map(|&(_, path)| path))?;
        let outputs =
            Outputs::check(wanted, inputs, if self.force { Force::Given } else { unforced })?;
        self.has_lent_standard_output.fetch_or(outputs.take_standard_output(), Ordering::Relaxed);
        Ok(outputs)
    }

    /// Writes the files of the secret key and the public key that `generate` gives.
    fn write_keys(
        &self,
        [secret_path, public_path]: [&Path; 2],
        generate: impl FnOnce() -> tacit::Result<[Vec<u8>; 2]>,
    ) -> tacit::Result<Outcome> {
        let outputs = self.outputs(
            &[
                ("--secret-key", Some(secret_path), Content::Secret),
                ("--public-key", Some(public_path), Content::Key),
            ],
            &[],
        )?;
        let [secret, public] = generate()?.map(Zeroizing::new);
        outputs.write(&[&secret, &public])?;
        let [secret, public] = [secret_path, public_path].map(input::name);
        Ok(Outcome::text(format!("wrote {secret}, which must stay secret, and {public}\n")))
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

fn read_secret_file(statement: &Statement, path: &Path) -> tacit::Result<Zeroizing<Vec<u8>>> {
    let mut file = Input::open_secret(path, "secret")?;
    if statement.input_bits() != [0] {
        file = file.not_empty_stream("secret")?;
    }
    Ok(file.read(Secret::max_file_bytes(statement), "secret")?)
}

fn read_secret(statement: &Statement, path: &Path) -> tacit::Result<Secret> {
    let file = read_secret_file(statement, path)?;
    Secret::read(statement, &file).map_err(|error| error.in_file(input::name(path)))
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

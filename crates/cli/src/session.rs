use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Map, json};
use tacit::ErrorKind;
use tacit_lab::format::rounded;
use tacit_lab::phases::Phases;
use tacit_lab::usage;
use zeroize::Zeroizing;

use crate::args::Args;
use crate::input;
use crate::outcome::Outcome;
use crate::output::{Content, Force, Outputs, Source, Wanted};
use crate::progress::JobCount;

/// What every command shares.
pub struct Session {
    pub json: bool,
    pub threads: Option<usize>,
    pub force: bool,
    pub phases: Phases,
    pub progress: Arc<JobCount>,
    has_lent_standard_output: AtomicBool,
}

impl Session {
    pub fn new(args: &Args, phases: Phases) -> Self {
        let Args { json, threads, force, .. } = *args;
        Self {
            json,
            threads,
            force,
            phases,
            progress: Arc::default(),
            has_lent_standard_output: false.into(),
        }
    }

    /// Whether an output goes to standard output.
    pub fn has_lent_standard_output(&self) -> bool {
        self.has_lent_standard_output.load(Ordering::Relaxed)
    }

    /// Checks a command's files before its work.
    pub fn outputs(&self, wanted: &[Wanted<'_>], inputs: &[Source<'_>]) -> tacit::Result<Outputs> {
        self.outputs_under(Force::Offered, wanted, inputs)
    }

    /// Checks the files of one job, which `--force` does not reach if it is `in_a_batch`: it could
    /// replace the input of another.
    pub fn job_outputs(
        &self,
        in_a_batch: bool,
        wanted: &[Wanted<'_>],
        inputs: &[Source<'_>],
    ) -> tacit::Result<Outputs> {
        if !in_a_batch {
            return self.outputs(wanted, inputs);
        }
        Ok(self.lent(Outputs::check(wanted, inputs, Force::Withheld)?))
    }

    /// As [`Self::outputs`], where `unforced` stands for the lack of `--force`.
    pub fn outputs_under(
        &self,
        unforced: Force,
        wanted: &[Wanted<'_>],
        inputs: &[Source<'_>],
    ) -> tacit::Result<Outputs> {
        input::check_one_stream(inputs.iter().filter_map(|&(_, path)| path))?;
        let force = if self.force { Force::Given } else { unforced };
        Ok(self.lent(Outputs::check(wanted, inputs, force)?))
    }

    fn lent(&self, outputs: Outputs) -> Outputs {
        self.has_lent_standard_output.fetch_or(outputs.take_standard_output(), Ordering::Relaxed);
        outputs
    }

    /// Writes the files of the secret key and the public key that `generate` gives.
    pub fn write_keys(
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

    /// Runs a verifier, which fills in the outcome as it goes, so that a rejection reports what was
    /// known by then.
    pub fn verdict(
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
    pub fn finish(&self, mut outcome: Outcome) -> tacit::Result<Outcome> {
        if self.json {
            self.add_usage(&mut outcome)?;
        }
        Ok(outcome)
    }

    /// Adds what the process has used so far.
    pub fn add_usage(&self, outcome: &mut Outcome) -> tacit::Result<()> {
        let phases = self
            .phases
            .take()
            .into_iter()
            .map(|(name, ms)| (name.replace(' ', "_"), json!(rounded(ms))));
        outcome.add(json!({
            "peak_rss_bytes": usage::peak_rss_bytes(),
            "cpu_ms": usage::cpu_ms(),
            "threads": tacit_core::threads::count(),
            "kernels": tacit::kernels()?,
            "phases": Map::from_iter(phases),
        }));
        Ok(())
    }
}

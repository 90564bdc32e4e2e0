//! Starts a process for each case, and collects what it prints.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use crate::case::{Case, Samples, Work};
use crate::report::{Row, Summary};

/// How a benchmark is run.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The `tacit` command, whose `bench-case` runs one case.
    pub program: PathBuf,
    /// The program that times other libraries.
    pub peers: Option<PathBuf>,
    /// The SHA-256 compression circuit in Bristol Fashion, which is not ours to ship.
    pub bristol_sha256: Option<PathBuf>,
    /// A `.zkey` and its `.wtns`, without their extensions.
    pub circom: Option<PathBuf>,
    /// A folder with snarkjs's compiled contract and the arguments of a call.
    pub snarkjs_verifier: Option<PathBuf>,
    /// The timed runs of each case.
    pub runs: usize,
    /// The threads of the cases that are not about one thread.
    pub threads: usize,
    /// Whether to leave out the slow cases.
    pub quick: bool,
}

/// The rows of one suite so far.
pub struct Runner<'a> {
    pub settings: &'a Settings,
    pub rows: Vec<Row>,
    pub announce: &'a dyn Fn(&str),
    /// The runs of the next cases, which a suite lowers for slow ones.
    pub runs: usize,
    /// Whether the next cases of ours run without vector instructions.
    pub is_portable: bool,
}

impl Runner<'_> {
    /// Times our own `work`, as the row called `name`.
    pub fn ours(&mut self, name: &str, threads: usize, work: Work) {
        let case = Case { work, threads, runs: self.runs };
        let mut command = Command::new(&self.settings.program);
        command.envs(self.is_portable.then_some(("TACIT_KERNELS", "portable")));
        match serde_json::to_string(&case) {
            Ok(case) => self.record(name, threads, command.args(["bench-case", &case])),
            Err(cause) => self.rows.push(Row::failed(name, threads, cause.to_string())),
        }
    }

    /// Times a peer's `case`, if there is a program for peers.
    pub fn peer(&mut self, name: &str, threads: usize, case: &[&dyn AsRef<OsStr>]) {
        if let Some(program) = &self.settings.peers {
            let mut command = Command::new(program);
            command.args([self.runs, threads].map(|number| number.to_string())).args(case);
            self.record(name, threads, &mut command);
        }
    }

    /// The median of a figure, if its case ran.
    pub fn median(&self, row: &str, figure: &str) -> Option<f64> {
        Some(self.rows.iter().find(|candidate| candidate.name == row)?.figures.get(figure)?.median)
    }

    fn record(&mut self, name: &str, threads: usize, command: &mut Command) {
        (self.announce)(name);
        self.rows.push(match samples(command) {
            Ok(samples) => {
                let figures = samples
                    .into_iter()
                    .filter_map(|(figure, values)| Some((figure, Summary::of(values)?)));
                Row { name: name.to_owned(), threads, figures: figures.collect(), error: None }
            }
            Err(cause) => Row::failed(name, threads, cause),
        });
    }
}

fn samples(command: &mut Command) -> Result<Samples, String> {
    let output = command
        .output()
        .map_err(|cause| format!("{}: {cause}", command.get_program().display()))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(message.lines().next().map_or(output.status.to_string(), str::to_owned));
    }
    serde_json::from_slice(&output.stdout)
        .map_err(|cause| format!("the case printed no samples: {cause}"))
}

//! Starts a process for each case, and collects what it prints.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::cases::{Case, Samples, Work};
use crate::report::{Row, Source, SuiteReport, Summary};
use crate::settings::Settings;

/// Follows a run.
pub trait Observer {
    /// A case starts.
    fn announce(&self, suite: &str, case: &str);
    /// A case has ended.
    fn save(&self, _: &crate::Report) {}
}

/// The rows of one suite so far.
pub struct Runner<'a> {
    pub settings: &'a Settings,
    pub suite: SuiteReport,
    /// The rows of an interrupted run, which are not measured again.
    pub finished: &'a [Row],
    pub observer: &'a dyn Observer,
    pub save: &'a dyn Fn(&SuiteReport),
    /// The runs of the next cases.
    pub runs: usize,
    /// The next cases make no further run after this many seconds.
    pub patience: f64,
    /// They are stopped after this many.
    pub deadline: Option<f64>,
    /// What they get on standard input.
    pub input: &'a [u8],
    /// The kernels of the next cases of ours, if not the default.
    pub kernels: Option<&'static str>,
}

impl<'a> Runner<'a> {
    pub fn new(settings: &'a Settings, name: &str, observer: &'a dyn Observer) -> Self {
        let suite = SuiteReport { name: name.to_owned(), ..SuiteReport::default() };
        let patience = if settings.quick { 0.5 } else { 5.0 };
        Self {
            settings,
            suite,
            finished: &[],
            observer,
            save: &|_| (),
            runs: settings.runs,
            patience,
            deadline: None,
            input: &[],
            kernels: None,
        }
    }

    /// Times our own `work`, as the row called `name`.
    pub fn ours(&mut self, name: &str, threads: usize, work: Work) {
        let case = Case {
            work,
            threads,
            runs: self.runs,
            patience: self.patience,
            deadline: self.deadline,
        };
        let mut command = Command::new(&self.settings.program);
        command.envs(self.kernels.map(|kernels| ("TACIT_KERNELS", kernels))).arg("bench-case");
        // A path that is not text has no JSON, and the case then fails on its empty argument.
        self.record(
            name,
            Source::Tacit,
            threads,
            command.arg(serde_json::to_string(&case).unwrap_or_default()),
        );
    }

    /// Times a peer's `case`, if there is a program for peers.
    pub fn peer(&mut self, name: &str, threads: usize, case: &[&dyn AsRef<OsStr>]) {
        self.outside(name, Source::Peer, threads, case);
    }

    /// Records a case that only a program outside this one can start.
    pub fn outside(
        &mut self,
        name: &str,
        source: Source,
        threads: usize,
        case: &[&dyn AsRef<OsStr>],
    ) {
        if let Some(program) = &self.settings.peers {
            let mut command = Command::new(program);
            if self.kernels == Some("avx2") {
                // gnark-crypto then leaves AVX-512 alone too.
                command.env("GODEBUG", "cpu.avx512dq=off");
            }
            command.args([self.runs, threads].map(|number| number.to_string())).args(case);
            self.record(name, source, threads, &mut command);
        }
    }

    /// Adds published figures.
    pub fn paper(&mut self, name: &str, figures: &[(&str, f64)]) {
        self.stated(name, Source::Paper, figures);
    }

    pub fn stated(&mut self, name: &str, source: Source, figures: &[(&str, f64)]) {
        let figures = figures
            .iter()
            .filter_map(|&(name, value)| Some((name.to_owned(), Summary::of(vec![value])?)));
        self.suite.rows.push(Row {
            name: name.to_owned(),
            source,
            threads: 0,
            figures: figures.collect(),
            error: None,
        });
    }

    pub fn note(&mut self, text: &str) {
        self.suite.notes.push(text.to_owned());
    }

    /// The median of a figure, if its case ran.
    pub fn median(&self, row: &str, figure: &str) -> Option<f64> {
        self.row(row)?.median(figure)
    }

    pub fn row(&self, name: &str) -> Option<&Row> {
        self.suite.rows.iter().find(|row| row.name == name && row.source != Source::Paper)
    }

    /// Runs `cases` with a folder that they share. An interruption leaves it for the run that resumes.
    pub fn in_folder<T>(&mut self, name: &str, cases: impl FnOnce(&mut Self, &Path) -> T) -> T {
        let folder = self.settings.folder.join(
            format!("{}-{name}", self.suite.name)
                .replace(|letter: char| !letter.is_alphanumeric(), "-"),
        );
        // Commands run in folders of their own.
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        // If this fails, so do the cases, each with its cause.
        std::fs::create_dir_all(&folder).ok();
        let result = cases(self, &folder);
        std::fs::remove_dir_all(&folder).ok();
        result
    }

    /// Makes a key and proves with it, in two processes so that each has its own peak memory.
    pub fn with_key(&mut self, name: &str, system: &str, subject: crate::cases::Subject) {
        self.in_folder(name, |runner, folder| {
            let (key, threads) = (folder.join("proving.key"), runner.settings.threads);
            runner.ours(
                &setup_of(name),
                threads,
                Work::Setup {
                    subject: subject.clone(),
                    system: system.to_owned(),
                    key: key.clone(),
                },
            );
            if runner.median(&setup_of(name), "setup_ms").is_some() {
                runner.ours(name, threads, Work::ProveWithKey { subject, key });
            }
        });
    }

    fn record(&mut self, name: &str, source: Source, threads: usize, command: &mut Command) {
        if let Some(row) =
            self.finished.iter().find(|row| (&*row.name, row.source) == (name, source))
        {
            return self.suite.rows.push(row.clone());
        }
        self.observer.announce(&self.suite.name, name);
        let result = samples(command, self.input);
        let figures = result
            .iter()
            .flatten()
            .filter_map(|(figure, values)| Some((figure.clone(), Summary::of(values.clone())?)));
        self.suite.rows.push(Row {
            name: name.to_owned(),
            source,
            threads,
            figures: figures.collect(),
            error: result.err(),
        });
        (self.save)(&self.suite);
    }
}

pub fn setup_of(name: &str) -> String {
    format!("{name}, setup")
}

fn samples(command: &mut Command, input: &[u8]) -> Result<Samples, String> {
    let run = |command: &mut Command| {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        // A case that fails before it reads says why itself.
        child.stdin.take().map(|mut pipe| pipe.write_all(input));
        child.wait_with_output()
    };
    let output =
        run(command).map_err(|cause| format!("{}: {cause}", command.get_program().display()))?;
    if !output.status.success() {
        return Err(failure(&output));
    }
    serde_json::from_slice(&output.stdout)
        .map_err(|cause| format!("the case printed no samples: {cause}"))
}

fn failure(Output { status, stderr, .. }: &Output) -> String {
    #[cfg(unix)]
    if std::os::unix::process::ExitStatusExt::signal(status) == Some(nix::libc::SIGKILL) {
        return "it was killed, as when the machine is out of memory".to_owned();
    }
    match String::from_utf8_lossy(stderr).lines().find(|line| !line.is_empty()) {
        Some(line) if line.starts_with("memory allocation") => format!("out of memory: {line}"),
        Some(line) => line.trim_start_matches("error: ").to_owned(),
        None => status.to_string(),
    }
}

//! What a batch reports. Its lists pass through temporary files once they are long.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Instant;

use serde_json::{Value, json};
use tacit::{Error, ErrorKind};
use tacit_core::describe_io;
use tacit_lab::format::{count, figure, rounded};
use tempfile::SpooledTempFile;

use super::jobs::{Group, Job};
use crate::outcome::Outcome;
use crate::session::Session;
use crate::{input, remedy};

const HELD_BYTES: usize = 1 << 13;

pub struct Tally<'a> {
    session: &'a Session,
    name: String,
    start: Instant,
    verdicts: List,
    failures: List,
    claims: List,
    done: usize,
    failed: usize,
    has_only_rejections: bool,
}

/// What a verifier accepted, in words and as a JSON object.
pub struct Accepted(pub String, pub Value);

struct List(BufWriter<SpooledTempFile>, bool);

impl<'a> Tally<'a> {
    pub fn new(session: &'a Session, jobs: &Path) -> Self {
        let [verdicts, failures, claims] =
            [(); 3].map(|()| List(BufWriter::new(SpooledTempFile::new(HELD_BYTES)), true));
        let (name, start) = (input::name(jobs), Instant::now());
        Self {
            session,
            name,
            start,
            verdicts,
            failures,
            claims,
            done: 0,
            failed: 0,
            has_only_rejections: true,
        }
    }

    /// Records how each job of a group has ended. Failures go to standard error at once.
    pub fn add<T>(
        &mut self,
        group: Group<T>,
        describe: impl Fn(T) -> Option<Accepted>,
    ) -> tacit::Result<()> {
        self.session.progress.done.fetch_add(group.0.len() as u64, Ordering::Relaxed);
        for (line, result) in group.0 {
            self.done += 1;
            if self.session.json {
                self.verdicts.push(&json!(result.is_ok())).map_err(unkept)?;
            }
            match result {
                Ok((job, made)) => {
                    describe(made).map_or(Ok(()), |accepted| self.accept(line, &job, accepted))
                }
                Err(error) => self.fail(line, &error),
            }
            .map_err(unkept)?;
        }
        Ok(())
    }

    /// The report of jobs that were `done`, as in "proved", unless the whole run has `ended` early.
    /// If they are `checks`, any false one is a rejection.
    pub fn finish(
        self,
        done: &str,
        are_checks: bool,
        ended: tacit::Result<()>,
    ) -> tacit::Result<Outcome> {
        if self.done == 0 {
            ended.clone()?;
        }
        let milliseconds = self.start.elapsed().as_secs_f64() * 1e3;
        let [good, failed, all] = [self.done - self.failed, self.failed, self.done].map(count);
        let mut outcome =
            Outcome::text(format!("{done} {good} of {all} jobs in {} ms\n", figure(milliseconds)));
        let error = if are_checks || self.has_only_rejections {
            tacit_core::Error::rejected
        } else {
            tacit_core::Error::input
        };
        let failure = error(format!("{failed} of {all} jobs failed")).in_file(&self.name);
        outcome.failure = ended.err().or((self.failed > 0).then(|| failure.into()));
        outcome.add(
            json!({ "jobs": self.done, "failed": self.failed, "batch_ms": rounded(milliseconds) }),
        );
        outcome.add(json!({ "accepted": are_checks.then_some(outcome.failure.is_none()) }));
        let lists =
            [("verdicts", self.verdicts), ("failures", self.failures), ("claims", self.claims)];
        for (name, list) in lists.into_iter().take(2 + usize::from(are_checks)) {
            outcome
                .lists
                .push((name, list.0.into_inner().map_err(|error| unkept(error.into_error()))?));
        }
        self.session.finish(outcome)
    }

    fn accept(
        &mut self,
        line: usize,
        job: &Job,
        Accepted(words, mut fields): Accepted,
    ) -> io::Result<()> {
        let context = job.context.as_ref().map(hex::encode);
        if !self.session.json {
            let proof = input::name(&job.proof);
            let context = context.as_deref().unwrap_or("none");
            return writeln!(self.claims.0, "line {line}: {proof}: {words}, context {context}");
        }
        fields["line"] = json!(line);
        fields["context"] = json!(context);
        self.claims.push(&fields)
    }

    fn fail(&mut self, line: usize, error: &Error) -> io::Result<()> {
        let is_rejection = error.kind() == ErrorKind::Rejected;
        self.failed += 1;
        self.has_only_rejections &= is_rejection;
        let clear_bar = if io::stderr().is_terminal() { "\r\x1b[K" } else { "" };
        write!(io::stderr(), "{clear_bar}{}: line {line}: ", self.name).ok();
        remedy::complain(error);
        if !self.session.json {
            return Ok(());
        }
        self.failures
            .push(&json!({ "line": line, "rejected": is_rejection, "error": error.to_string() }))
    }
}

impl List {
    fn push(&mut self, element: &Value) -> io::Result<()> {
        let comma = if std::mem::take(&mut self.1) { "" } else { "," };
        write!(self.0, "{comma}\n    {element}")
    }
}

fn unkept(cause: io::Error) -> Error {
    let cause = format!("cannot keep the report in a temporary file: {}", describe_io(&cause));
    tacit_core::Error::resources(cause).into()
}

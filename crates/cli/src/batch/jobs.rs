//! The file of jobs, which has one JSON object a line.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;
use tacit_core::file::unreadable;
use tacit_core::json::Json;
use tacit_core::text::Text;
use tacit_core::{Error, Result, threads};

use crate::input::{self, Input, SMALL_BYTES};
use crate::session::Session;
use crate::{args, place};

/// Each job of a group may hold two open files, and macOS allows a process 256.
const MOST_JOBS: usize = 100;
/// A group ends once its input files have so many bytes.
const MOST_BYTES: u64 = 64 << 20;
/// Groups grow while they take less, so that slow jobs are saved and counted as they end.
const GROUP_TIME: Duration = Duration::from_secs(1);

/// One line. A path that the command does not read is empty.
#[derive(Default)]
pub struct Job {
    pub secret: PathBuf,
    pub proof: PathBuf,
    pub public: PathBuf,
    pub out: PathBuf,
    pub context: Option<Box<[u8]>>,
}

/// The numbers of some lines, and for each what has been made of its job.
pub struct Group<T>(pub Vec<(usize, tacit::Result<(Job, T)>)>);

pub struct Jobs<'a> {
    session: &'a Session,
    lines: Lines,
    /// The paths that a job must have. The first is its largest input.
    required: &'static [&'static str],
    /// What `--context` demands of every job.
    context: Option<&'a [u8]>,
    size: usize,
    grows: bool,
    last_group: Option<Instant>,
}

struct Lines {
    name: String,
    text: Box<dyn BufRead + Send>,
    number: usize,
    /// What ended the reading. The jobs before it are done first.
    fault: Option<Error>,
}

impl<'a> Jobs<'a> {
    pub fn open(
        session: &'a Session,
        path: &Path,
        required: &'static [&'static str],
        context: Option<&'a [u8]>,
    ) -> Result<Self> {
        threads::start()?;
        let file = Input::open_stream(path)?;
        if let Some(format) = file.format() {
            return Err(format.refusal("a list of jobs").in_file(input::name(path)));
        }
        if file.size().is_some() {
            let mut lines = Lines::new(path, Input::open_stream(path)?);
            let count = std::iter::from_fn(|| lines.next()).count();
            session.progress.all.store(count as u64, Ordering::Relaxed);
        }
        let size = threads::count().min(MOST_JOBS);
        Ok(Self {
            session,
            lines: Lines::new(path, file),
            required,
            context,
            size,
            grows: true,
            last_group: None,
        })
    }

    /// Makes every group but the last one of so many jobs.
    pub fn in_groups_of(self, size: usize) -> Self {
        Self { size, grows: false, ..self }
    }

    /// The next group, with the files of each job loaded.
    pub fn next<T: Send>(
        &mut self,
        load: impl Fn(&Job) -> tacit::Result<T> + Sync,
    ) -> Result<Option<Group<T>>> {
        let last_group = self.last_group.replace(Instant::now());
        if self.grows && last_group.is_some_and(|start| start.elapsed() < GROUP_TIME) {
            self.size = MOST_JOBS.min(4 * self.size);
        }
        let mut jobs = Vec::new();
        let mut bytes = 0;
        while jobs.len() < self.size && bytes < MOST_BYTES {
            let Some(line) = self.lines.next() else { break };
            let job = self.parse(&line);
            let largest = |job: &Job| {
                if self.required[0] == "secret" {
                    job.secret.metadata()
                } else {
                    job.proof.metadata()
                }
            };
            bytes += job.iter().flat_map(largest).map(|file| file.len()).sum::<u64>();
            jobs.push((self.lines.number, job));
        }
        if let Some(fault) = self.lines.fault.take_if(|_| jobs.is_empty()) {
            return Err(fault);
        }
        if jobs.is_empty() && last_group.is_none() {
            return Err(Error::input("the batch has no jobs").in_file(&self.lines.name));
        }
        let counts = &self.session.progress;
        counts
            .all
            .fetch_max(counts.done.load(Ordering::Relaxed) + jobs.len() as u64, Ordering::Relaxed);
        let loaded = jobs.into_par_iter().map(|(line, job)| {
            (line, job.map_err(Into::into).and_then(|job| load(&job).map(|loaded| (job, loaded))))
        });
        Ok(Some(Group(loaded.collect())).filter(|group| !group.0.is_empty()))
    }

    fn parse(&self, line: &[u8]) -> Result<Job> {
        // The line's own place in the file is added to every failure, and its column says little.
        self.parse_text(&Text::decode(line)?).map_err(Error::without_place)
    }

    fn parse_text(&self, line: &str) -> Result<Job> {
        let object = Json::parse(line)?.object("a job")?;
        object.check_only(&["secret", "proof", "public", "out", "context"])?;
        let path = |key: &str| {
            if !self.required.contains(&key) {
                return Ok(PathBuf::new());
            }
            let path = PathBuf::from(&**object.required(key)?.string(&format!("\"{key}\""))?);
            if path.as_os_str().is_empty() || place::is_dash(&path) {
                return Err(Error::input(format!("\"{key}\" must name a file")));
            }
            Ok(path)
        };
        let own = object.optional("context")?.filter(|context| !context.is_null());
        let own = own
            .map(|own| args::context(&own.string("\"context\"")?).map_err(Error::input))
            .transpose()?;
        if own.as_deref().zip(self.context).is_some_and(|(own, demanded)| own != demanded) {
            return Err(Error::input("its context is not that of --context"));
        }
        let context = own.or(self.context.map(Box::from));
        Ok(Job {
            secret: path("secret")?,
            proof: path("proof")?,
            public: path("public")?,
            out: path("out")?,
            context,
        })
    }
}

impl Lines {
    fn new(path: &Path, file: Input) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(file.into_stream());
        Self {
            name: input::name(path),
            text: Box::new(BufReader::new(text)),
            number: 0,
            fault: None,
        }
    }

    fn next(&mut self) -> Option<Vec<u8>> {
        let line = self.fault.take().map_or_else(|| self.read(), Err);
        line.map_err(|fault| self.fault = Some(fault)).ok()?
    }

    /// The next line that is not blank. A line ends in LF, CR LF or CR.
    fn read(&mut self) -> Result<Option<Vec<u8>>> {
        let failed = |cause| unreadable(cause).in_file(&self.name);
        loop {
            let mut line = Vec::new();
            let mut ending = None;
            for byte in self.text.by_ref().bytes().take(SMALL_BYTES as usize) {
                match byte.map_err(failed)? {
                    end @ (b'\n' | b'\r') => {
                        ending = Some(end);
                        break;
                    }
                    byte => line.push(byte),
                }
            }
            if ending == Some(b'\r') && self.text.fill_buf().map_err(failed)?.starts_with(b"\n") {
                self.text.consume(1);
            }
            self.number += 1;
            let fault = match line.trim_ascii() {
                _ if line.len() as u64 == SMALL_BYTES => {
                    format!("the line is over the limit of {SMALL_BYTES} bytes")
                }
                [b'[', ..] | b"{" if self.number == 1 => {
                    "a batch has one whole JSON object on each line, and no list around them"
                        .to_owned()
                }
                b"" | b"\x1a" if ending.is_none() => return Ok(None),
                b"" => continue,
                _ => return Ok(Some(line)),
            };
            return Err(Error::input(fault).at_line(self.number).in_file(&self.name));
        }
    }
}

impl<T> Group<T> {
    /// Takes the jobs that have not failed through a `step` that gives a result for each.
    pub fn then<U, V>(
        self,
        step: impl FnOnce(&[&(Job, T)]) -> Vec<tacit::Result<U>>,
        join: impl Fn(&Job, T, tacit::Result<U>) -> tacit::Result<V>,
    ) -> Group<V> {
        let mut results =
            step(&Vec::from_iter(self.0.iter().filter_map(|(_, job)| job.as_ref().ok())))
                .into_iter();
        let mut joined = |(job, earlier)| {
            let result = results.next().expect("each job has a result");
            join(&job, earlier, result).map(|later| (job, later))
        };
        Group(self.0.into_iter().map(|(line, job)| (line, job.and_then(&mut joined))).collect())
    }
}

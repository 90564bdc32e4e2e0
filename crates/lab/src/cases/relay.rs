//! The relayer's service in processes of its own, and the same work with no service.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tacit::{
    Claim, Options, Proof, Prover, ProvingKey, Public, Secret, Statement, System, Verifier, evm,
};
use tacit_core::Error;
use tacit_relay::Client;
use tacit_relay::wire::{State, Submission, under};

use super::{Samples, failed, message, once};
use crate::{timed, usage};

/// The smallest statements, beside which the service's own work counts most.
const WRAPPED: &str = "and:100";
const DIRECT: &str = "xor:1";
const SENDERS: usize = 32;
const BATCH: usize = 16;

/// What to time. Each but the last gives the time for one job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Step {
    /// Makes the relayer's key, which the next two use.
    Setup,
    /// Wraps so many proofs in a loop.
    BareWrapping(usize),
    /// The same by a service with so many workers, which share the threads.
    Wrapping(usize, usize),
    /// Reads and verifies so many direct proofs, and then has a service admit them.
    Admission(usize),
    /// The gas of a full batch of this hash's proofs, each with a context.
    Gas(String, usize),
}

struct Job {
    context: [u8; 8],
    proof: Proof,
    public: Public,
}

struct Service(Child);

impl Step {
    pub(super) fn run(&self, threads: usize, folder: &Path) -> tacit::Result<Samples> {
        let (key_file, options) = (folder.join("proving.key"), Options::new().system(System::Wrap));
        let (statement, secret) = (Statement::built_in(WRAPPED)?, Secret::inputs([[1]]));
        let clients = |count| {
            jobs(count, |options| tacit::prove(&statement, &secret, &options.system(System::Wrap)))
        };
        match *self {
            Self::Setup => write(&key_file, tacit::setup(&statement, &options)?.as_bytes())
                .and(Ok(Samples::new())),
            Self::BareWrapping(count) => {
                let (relayer, jobs) = (
                    Prover::relayer(&ProvingKey::map(&key_file, &options)?, &options)?,
                    clients(count + 1)?,
                );
                let wrap = |jobs: &[Job]| {
                    jobs.iter().try_for_each(|job| relayer.wrap(job.claim()).map(drop))
                };
                wrap(&jobs[count..])?;
                each(count, || wrap(&jobs[..count])).map(|time| once(vec![("run_ms", time)]))
            }
            Self::Wrapping(count, workers) => {
                let (key, data) =
                    (ProvingKey::map(&key_file, &options)?.verifying_key(), temporary_in(folder)?);
                let (_api, client) = Service::start(&key_file, data.path(), "--role api", threads)?;
                let start =
                    |_| Service::start(&key_file, data.path(), "--role worker", threads / workers);
                let _workers = (0..workers).map(start).collect::<tacit::Result<Vec<_>>>()?;
                let jobs = clients(count + workers)?;
                let wrap = |jobs: &[Job]| {
                    let sent = jobs.iter().map(|job| {
                        client.submit(&Submission::new(&key, &job.context, &job.public, &job.proof))
                    });
                    sent.collect::<tacit::Result<Vec<_>>>()?
                        .iter()
                        .try_for_each(|job| wait(&client, &job.id))
                };
                wrap(&jobs[count..])?;
                each(count, || wrap(&jobs[..count])).map(|time| once(vec![("run_ms", time)]))
            }
            Self::Admission(count) => admission(count, threads, folder),
            Self::Gas(ref name, length) => {
                let key = tacit::setup(&Statement::built_in(name)?, &Options::new())?;
                let jobs =
                    jobs(BATCH, |options| key.prove(&Secret::message(&message(length)), &options))?;
                let gas = evm::verify_all(
                    &key.verifying_key(),
                    &Vec::from_iter(jobs.iter().map(Job::claim)),
                    &Options::new(),
                )?;
                Ok(once(vec![("gas", (gas.transaction as f64 / BATCH as f64).round())]))
            }
        }
    }
}

fn admission(count: usize, threads: usize, folder: &Path) -> tacit::Result<Samples> {
    let proving = tacit::setup(&Statement::built_in(DIRECT)?, &Options::new())?;
    let (key, key_file, data) =
        (proving.verifying_key(), folder.join("direct.key"), temporary_in(folder)?);
    let jobs = jobs(count, |options| proving.prove(&Secret::inputs([[1]]), &options))?;
    let verifier = Verifier::with_key(&key, &Options::new())?;
    let verify = |group: &[Job]| {
        let proofs = group
            .iter()
            .map(|job| Proof::from_bytes(job.proof.as_bytes()))
            .collect::<tacit::Result<Vec<_>>>()?;
        let claims = group
            .iter()
            .zip(&proofs)
            .map(|(job, proof)| Claim::new(&job.public, proof).context(&job.context));
        verifier.verify_each(&Vec::from_iter(claims)).into_iter().collect::<tacit::Result<()>>()
    };
    let (singly, in_sums) = (
        each(count, || jobs.par_chunks(1).try_for_each(verify))?,
        each(count, || jobs.par_chunks(SENDERS).try_for_each(verify))?,
    );

    write(&key_file, &key.to_bytes())?;
    let (service, client) = Service::start(&key_file, data.path(), "--role api", threads)?;
    let submissions = Vec::from_iter(
        jobs.iter().map(|job| Submission::new(&key, &job.context, &job.public, &job.proof)),
    );
    let send = |all: &[Submission]| {
        std::thread::scope(|scope| {
            let senders = all.chunks(all.len().div_ceil(SENDERS)).map(|own| {
                scope.spawn(|| own.iter().try_for_each(|job| client.submit(job).map(drop)))
            });
            Vec::from_iter(senders)
                .into_iter()
                .try_for_each(|sender| sender.join().expect("a sender does not panic"))
        })
    };
    let (early, late) = submissions.split_at(count / 5);
    send(early)?;
    let early_peak = usage::peak_rss_bytes_of(service.0.id());
    let mut figures = vec![
        ("run_ms", each(late.len(), || send(late))?),
        ("verify_ms", singly),
        ("in_sums_ms", in_sums),
    ];
    let peaks = [
        ("early_peak_bytes", early_peak),
        ("peak_rss_bytes", usage::peak_rss_bytes_of(service.0.id())),
    ];
    figures.extend(peaks.into_iter().filter_map(|(name, peak)| Some((name, peak? as f64))));
    Ok(once(figures))
}

fn jobs(
    count: usize,
    prove: impl Fn(Options) -> tacit::Result<(Proof, Public)> + Sync,
) -> tacit::Result<Vec<Job>> {
    let contexts = (0..count as u64).into_par_iter().map(u64::to_be_bytes);
    contexts
        .map(|context| prove(under(&context)).map(|(proof, public)| Job { context, proof, public }))
        .collect()
}

fn each(count: usize, work: impl FnOnce() -> tacit::Result<()>) -> tacit::Result<f64> {
    let (result, milliseconds) = timed(work);
    result.and(Ok(milliseconds / count as f64))
}

fn wait(client: &Client, id: &str) -> tacit::Result<()> {
    loop {
        match client.job(id)?.map(|job| job.state) {
            Some(State::Done) => return Ok(()),
            Some(State::Queued | State::Proving) => std::thread::sleep(Duration::from_millis(25)),
            _ => return Err(Error::input("a job failed").into()),
        }
    }
}

fn write(path: &Path, bytes: &[u8]) -> tacit::Result<()> {
    Ok(std::fs::write(path, bytes).map_err(|cause| failed(path, &cause))?)
}

fn temporary_in(folder: &Path) -> tacit::Result<tempfile::TempDir> {
    Ok(tempfile::tempdir_in(folder).map_err(|cause| failed(folder, &cause))?)
}

impl Job {
    fn claim(&self) -> Claim<'_> {
        Claim::new(&self.public, &self.proof).context(&self.context)
    }
}

impl Service {
    /// With a client, which is of no use for a worker.
    fn start(key: &Path, data: &Path, role: &str, threads: usize) -> tacit::Result<(Self, Client)> {
        let spawn = || {
            let options = format!(
                "{role} --threads {} --listen 127.0.0.1:0 --max-rate 1000000 --data",
                threads.max(1)
            );
            let mut command = Command::new(std::env::current_exe()?);
            command
                .arg("relay")
                .arg(key)
                .args(options.split(' '))
                .arg(data)
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
        };
        let mut service = Self(spawn().map_err(|cause| failed(Path::new("tacit"), &cause))?);
        let mut log = BufReader::new(service.0.stderr.take().expect("it is piped"))
            .lines()
            .map_while(Result::ok);
        let first = log.find(|line| !line.starts_with("key ")).unwrap_or_default();
        let url = first
            .strip_prefix("listening on ")
            .or((first == "working").then_some("http://127.0.0.1:0"));
        let client =
            Client::new(url.ok_or_else(|| Error::input(&first))?, None, Duration::from_secs(600))?;
        std::thread::spawn(|| log.count());
        Ok((service, client))
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

//! Verifies what clients send, and then stores it. Whatever has gathered meanwhile shares one sum and one write.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use rayon::prelude::*;
use tacit::{Proof, Public, Result, evm};
use tacit_core::Error;
use tokio::sync::oneshot;

use crate::keys::{Key, claim};
use crate::log;
use crate::store::{NewJob, Payload, Store};
use crate::wire::{self, Submission};

const LARGEST_GROUP: usize = 64;

/// A submission that has passed the checks that cost nothing.
pub struct Request {
    key: Arc<Key>,
    id: String,
    context: Vec<u8>,
    public: Public,
    proof: Vec<u8>,
}

type Answer = oneshot::Sender<Result<wire::Job>>;

/// The way in.
pub struct Admission(SyncSender<(Request, Answer)>);

impl Request {
    /// The job in a request's `body`, under one of these `keys`.
    pub fn read(keys: &[Arc<Key>], body: &[u8]) -> Result<Self> {
        let sent: Submission = serde_json::from_slice(body)
            .map_err(|fault| Error::input(format!("the body is not a job: {fault}")))?;
        let key = keys.iter().find(|key| key.id.eq_ignore_ascii_case(&sent.key));
        let key =
            key.ok_or_else(|| Error::input("no key here has that id; /v1/keys lists them"))?;
        let public = Public::read(key.clients.statement(), sent.public.get().as_bytes())
            .map_err(|error| error.in_file("public"))?;
        let (context, proof) = (sent.context()?, sent.proof()?);
        Ok(Self {
            key: key.clone(),
            id: wire::job_id(&key.verifying, &context, &public)?,
            context,
            public,
            proof,
        })
    }

    fn into_job(self, proof: &Proof) -> Result<NewJob> {
        let bytes = proof.as_bytes().to_vec();
        let payload = match self.key.wraps() {
            true => Payload::ToWrap(bytes),
            false => Payload::Ready {
                proof: bytes,
                row: evm::batch_row(
                    &self.key.verifying,
                    claim(&self.public, proof, &self.context),
                )?,
            },
        };
        Ok(NewJob {
            id: self.id,
            key: self.key.id.clone(),
            context: self.context,
            public: self.public.to_json(),
            payload,
        })
    }
}

impl Admission {
    /// With the loops of its verifier and its writer, which each need a thread. At most `waiting` requests wait for them.
    pub fn new(
        store: Arc<Store>,
        waiting: usize,
        queue_bytes: u64,
    ) -> (Self, impl FnOnce() + Send, impl FnOnce() + Send) {
        let ((entrance, requests), (verified, unwritten)) =
            (sync_channel(waiting), sync_channel(LARGEST_GROUP));
        (
            Self(entrance),
            move || verify(&requests, &verified),
            move || write(&store, queue_bytes, &unwritten),
        )
    }

    /// The job, once it is on disk.
    pub async fn admit(&self, request: Request) -> Result<wire::Job> {
        let (answer, answered) = oneshot::channel();
        let busy = || Error::resources("too many proofs are waiting to be verified");
        self.0.try_send((request, answer)).map_err(|_| busy())?;
        answered.await.map_err(|_| busy())?
    }
}

fn next_group<T>(waiting: &Receiver<T>) -> Option<Vec<T>> {
    Some([waiting.recv().ok()?].into_iter().chain(waiting.try_iter()).take(LARGEST_GROUP).collect())
}

fn verify(requests: &Receiver<(Request, Answer)>, verified: &SyncSender<(NewJob, Answer)>) {
    while let Some(group) = next_group(requests) {
        // These are strangers' bytes. If they break a verifier, only their group goes unanswered.
        catch_unwind(AssertUnwindSafe(|| verify_group(group, verified))).ok();
    }
}

fn verify_group(group: Vec<(Request, Answer)>, verified: &SyncSender<(NewJob, Answer)>) {
    let read = |(mut request, answer): (Request, Answer)| match request
        .key
        .clients
        .read_proof(std::mem::take(&mut request.proof))
    {
        Ok(proof) => Some((request, proof, answer)),
        Err(error) => answer.send(Err(error)).ok().and(None),
    };
    let mut group: Vec<_> =
        group.into_par_iter().filter(|(_, answer)| !answer.is_closed()).filter_map(read).collect();
    group.sort_by(|a, b| a.0.key.id.cmp(&b.0.key.id));
    let verdicts = group.chunk_by(|a, b| a.0.key.id == b.0.key.id).flat_map(|same| {
        let claims =
            same.iter().map(|(request, proof, _)| claim(&request.public, proof, &request.context));
        same[0].0.key.clients.verify_each(&Vec::from_iter(claims))
    });
    for (verdict, (request, proof, answer)) in Vec::from_iter(verdicts).into_iter().zip(group) {
        match verdict.and_then(|()| request.into_job(&proof)) {
            Ok(job) => verified.send((job, answer)).ok(),
            Err(error) => answer.send(Err(error)).ok(),
        };
    }
}

fn write(store: &Store, queue_bytes: u64, unwritten: &Receiver<(NewJob, Answer)>) {
    while let Some(mut group) = next_group(unwritten) {
        // Two processes that lock rows in the same order never wait for each other in a circle.
        group.sort_by(|a, b| a.0.id.cmp(&b.0.id));
        let (jobs, answers): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        let mut stored = store
            .add(&jobs, queue_bytes)
            .inspect_err(|error| log::trouble(error))
            .map(Vec::into_iter);
        for answer in answers {
            let job = match &mut stored {
                Ok(stored) => {
                    stored.next().flatten().ok_or_else(|| Error::resources("the queue is full"))
                }
                Err(_) => Err(Error::resources("the store cannot take the job")),
            };
            answer.send(job.map_err(Into::into)).ok();
        }
    }
}

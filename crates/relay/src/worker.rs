//! Wraps one job after another, each under a lease.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tacit::{ErrorKind, Public, Result, evm};

use crate::keys::{Key, claim};
use crate::log;
use crate::store::{Lease, Leased, Store, Wrapped};
use crate::wire::under;

const PAUSE: Duration = Duration::from_millis(100);

/// After a failure of its own.
const REST: Duration = Duration::from_secs(5);

pub struct Worker {
    store: Arc<Store>,
    /// Those that it can wrap under.
    keys: Vec<Arc<Key>>,
    lease_time: Duration,
    held: Mutex<Held>,
}

enum Held {
    Nothing,
    Job(Lease),
    Stopped,
}

impl Held {
    fn let_go(&mut self) {
        if !matches!(self, Self::Stopped) {
            *self = Self::Nothing;
        }
    }
}

impl Worker {
    pub fn new(store: Arc<Store>, keys: &[Arc<Key>], lease_time: Duration) -> Self {
        let keys = keys.iter().filter(|key| key.can_wrap()).cloned().collect();
        Self { store, keys, lease_time, held: Mutex::new(Held::Nothing) }
    }

    pub fn has_keys(&self) -> bool {
        !self.keys.is_empty()
    }

    /// Its keys take turns, so that a long queue under one holds up no other.
    pub fn work(&self) {
        loop {
            let served = self.keys.iter().filter_map(|key| Some((key, self.take(key)?)));
            if served.map(|(key, job)| self.complete(key, &job)).count() == 0 {
                sleep(PAUSE);
            }
        }
    }

    /// It needs a thread of its own, since wrapping keeps all the others.
    pub fn renew_leases(&self) {
        loop {
            sleep(self.lease_time / 4);
            if let Held::Job(lease) = &*self.held() {
                self.store.renew(lease, self.lease_time).unwrap_or_else(log::trouble);
            }
        }
    }

    /// Hands back its job, which is then not blamed for the worker's end.
    pub fn stop(&self) {
        if let Held::Job(lease) = std::mem::replace(&mut *self.held(), Held::Stopped) {
            self.store.release(&lease).unwrap_or_else(log::trouble);
        }
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self, key: &Key) -> Option<Leased> {
        let mut held = self.held();
        if matches!(*held, Held::Stopped) {
            return None;
        }
        let job = self.store.lease(&key.id, self.lease_time).map_err(log::trouble).ok()?;
        *held = job.as_ref().map_or(Held::Nothing, |job| Held::Job(job.lease.clone()));
        job
    }

    fn complete(&self, key: &Key, job: &Leased) {
        let id = &job.lease.job;
        log::event(format_args!("job {id}: wrapping"));
        let result = match catch_unwind(AssertUnwindSafe(|| wrap(key, job))) {
            Ok(Ok(wrapped)) => Ok(wrapped),
            Ok(Err(error)) if error.kind() == ErrorKind::Rejected => {
                Err(tacit_core::printable(error))
            }
            // The proof has been verified, so the fault is in this machine or its key.
            Ok(Err(error)) => {
                log::event(format_args!("job {id}: left for another worker: {error}"));
                self.store.release(&job.lease).unwrap_or_else(log::trouble);
                self.held().let_go();
                return sleep(REST);
            }
            Err(_) => Err("the worker broke down".to_owned()),
        };
        // The result is kept for as long as the store is away.
        let was_held = loop {
            match self.store.finish(&job.lease, &result) {
                Ok(was_held) => break was_held,
                Err(error) => log::trouble(error),
            }
            sleep(PAUSE);
        };
        self.held().let_go();
        match result {
            _ if !was_held => {
                log::event(format_args!("job {id}: its lease has gone, so the result is dropped"))
            }
            Ok(Wrapped { time, .. }) => {
                log::event(format_args!("job {id}: wrapped in {} ms", time.as_millis()))
            }
            Err(cause) => log::event(format_args!("job {id}: failed: {cause}")),
        }
    }
}

fn wrap(key: &Key, job: &Leased) -> Result<Wrapped> {
    let start = Instant::now();
    let public = Public::read(key.clients.statement(), job.public.as_bytes())?;
    let upload = key.clients.read_proof(&*job.upload)?;
    let proof = key.relayer.as_ref().expect("a worker has only such keys").wrap(claim(
        &public,
        &upload,
        &job.context,
    ))?;
    // One false proof would spoil its whole batch.
    key.verifying.verify(&public, &proof, &under(&job.context))?;
    let row = evm::batch_row(&key.verifying, claim(&public, &proof, &job.context))?;
    Ok(Wrapped { proof: proof.as_bytes().to_vec(), row, time: start.elapsed() })
}

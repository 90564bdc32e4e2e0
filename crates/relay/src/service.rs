//! Starts the parts of one process, and ends them together.

use std::sync::Arc;
use std::time::Duration;

use tacit::Result;
use tacit_core::{Error, describe_io};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::admission::Admission;
use crate::keeper::Keeper;
use crate::keys::Key;
use crate::settings::Settings;
use crate::store::Store;
use crate::worker::Worker;
use crate::{http, log};

/// For handing back a job, if the store has frozen.
const STOPPING_TIME: Duration = Duration::from_secs(3);

/// Serves until the process is asked to stop.
pub fn serve(settings: Settings, keys: Vec<Key>) -> Result<()> {
    let Settings { store, api, is_worker, threads, batch, max_delay, lease, keep } = settings;
    let mut keys = Vec::from_iter(keys.into_iter().map(Arc::new));
    keys.sort_by_key(|key| (key.id.clone(), !key.can_wrap()));
    keys.dedup_by_key(|key| key.id.clone());
    let listener = api.as_ref().map(|api| http::bind(api.listen)).transpose()?;
    let store = Arc::new(Store::open(store)?);
    let (ends, mut ended) = unbounded_channel();
    let parts = Parts(ends);

    let keeper = Keeper { store: store.clone(), keys: keys.clone(), batch, max_delay, keep };
    parts.start("keeper", None, move || keeper.run())?;
    let worker = Arc::new(Worker::new(store.clone(), &keys, lease));
    if is_worker && worker.has_keys() {
        let (working, renewing) = (worker.clone(), worker.clone());
        parts.start("worker", Some(threads), move || working.work())?;
        parts.start("renewer", None, move || renewing.renew_leases())?;
    }
    for key in keys.iter().map(|key| key.described()) {
        log::event(format_args!("key {}: {} in {}", key.id, key.statement, key.system));
    }

    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?;
    let stop = runtime.block_on(async { stop_signal() }).map_err(cannot_start)?;
    match api.zip(listener) {
        Some((api, listener)) => {
            let (admission, verifier, writer) =
                Admission::new(store.clone(), api.connections, api.queue_bytes);
            parts.start("verifier", Some(threads), verifier)?;
            parts.start("writer", None, writer)?;
            let _inside = runtime.enter();
            http::start(listener, api, keys, store, admission)?;
        }
        None => log::event("working"),
    }
    let failure = runtime.block_on(async {
        tokio::select! {
            () = stop => None,
            failure = ended.recv() => failure,
        }
    });
    let stopping = runtime.spawn_blocking(move || worker.stop());
    runtime.block_on(async { tokio::time::timeout(STOPPING_TIME, stopping).await.ok() });
    // Dropping it would end the parts that it feeds, and the process is about to end.
    std::mem::forget(runtime);
    failure.map_or(Ok(()), Err)
}

/// A part runs for ever. If one ends, so must the process, or it would take jobs that nothing finishes.
struct Parts(UnboundedSender<tacit::Error>);

impl Parts {
    /// On a thread of its own, or in a pool of so many.
    fn start(
        &self,
        name: &'static str,
        pool: Option<usize>,
        part: impl FnOnce() + Send + 'static,
    ) -> Result<()> {
        let ends = self.0.clone();
        let run = move || match pool {
            Some(threads) => tacit::with_threads(threads, part),
            None => {
                part();
                Ok(())
            }
        };
        let watched = move || {
            let failure = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run))
                .ok()
                .and_then(Result::err);
            ends.send(
                failure
                    .unwrap_or_else(|| Error::resources(format!("the {name} has stopped")).into()),
            )
            .ok();
        };
        Ok(std::thread::Builder::new()
            .name(name.to_owned())
            .spawn(watched)
            .map(drop)
            .map_err(cannot_start)?)
    }
}

fn cannot_start(cause: std::io::Error) -> Error {
    Error::resources(format!("cannot start the service: {}", describe_io(&cause)))
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => (),
            _ = terminate.recv() => (),
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { tokio::signal::ctrl_c().await.unwrap_or_default() })
}

//! Runs the library's work without the GIL, and answers Ctrl-C meanwhile.
//!
//! Only Python's main thread can run a signal's handler, so it waits while another thread works. If the handler
//! raises, that thread is left to unwind at the start of its next phase.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::errors::raised;

/// Nobody notices so long a wait for an answer to Ctrl-C.
const MOMENT: Duration = Duration::from_millis(25);
/// Longer work is faster on one of the pool's threads, which takes its share and keeps its freed memory.
const WORTH_THE_POOL: Duration = Duration::from_millis(1);
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    static IS_ABANDONED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// The process in which the library's threads were started.
static FIRST_PROCESS: LazyLock<u32> = LazyLock::new(|| {
    tracing::subscriber::set_global_default(Unwinder).ok();
    std::process::id()
});

/// What is known of one kind of call: inputs below this size take but a moment. Those get no thread of their own,
/// which would add a tenth to the shortest.
#[derive(Default)]
pub struct Pace {
    quick_below: AtomicUsize,
    was_worth_the_pool: AtomicBool,
}

impl Pace {
    pub const fn new() -> Self {
        Self { quick_below: AtomicUsize::new(0), was_worth_the_pool: AtomicBool::new(false) }
    }

    /// The result of `work`, which grows with `size`.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        size: usize,
        work: impl FnOnce() -> tacit::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (start, is_quick) = (Instant::now(), size < self.quick_below.load(Ordering::Relaxed));
        let result = match is_quick {
            true => {
                let is_pooled = self.was_worth_the_pool.load(Ordering::Relaxed);
                let placed = || match is_pooled && tacit_core::threads::start().is_ok() {
                    true => rayon::scope(|_| work()),
                    false => work(),
                };
                py.detach(|| with_threads(placed)).map_err(|error| raised(py, &error))
            }
            false => run(py, work),
        };
        self.was_worth_the_pool.store(start.elapsed() > WORTH_THE_POOL, Ordering::Relaxed);
        if start.elapsed() > MOMENT {
            self.quick_below.fetch_min(size, Ordering::Relaxed);
        } else if result.is_ok() {
            self.quick_below.fetch_max(size.saturating_add(1), Ordering::Relaxed);
        }
        result
    }
}

/// The result of `work`, however long it takes.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> tacit::Result<T> + Send + 'static,
) -> PyResult<T> {
    let ((sender, receiver), is_abandoned) =
        (mpsc::sync_channel(1), Arc::new(AtomicBool::new(false)));
    let flag = is_abandoned.clone();
    let abandonable = move || {
        IS_ABANDONED.with(|own| own.set(flag).ok());
        work()
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(move || sender.send(with_threads(abandonable)).ok())?;
    let result = py.detach(move || {
        loop {
            match receiver.recv_timeout(MOMENT) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {
                    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))?
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("Tacit has panicked"));
                }
            }
        }
    });
    is_abandoned.store(result.is_err(), Ordering::Relaxed);
    result?.map_err(|error| raised(py, &error))
}

/// Ends the work if its caller has gone. A batch calls it between jobs.
pub fn stop_if_abandoned() {
    if IS_ABANDONED.with(|flag| flag.get().is_some_and(|flag| flag.load(Ordering::Relaxed))) {
        std::panic::resume_unwind(Box::new(()));
    }
}

/// A child of `fork` has none of its parent's threads, and would wait for them for ever.
fn with_threads<T: Send>(work: impl FnOnce() -> tacit::Result<T> + Send) -> tacit::Result<T> {
    if *FIRST_PROCESS == std::process::id() {
        return work();
    }
    tacit::with_threads(std::thread::available_parallelism().map_or(1, usize::from), work)?
}

struct Unwinder;

impl Subscriber for Unwinder {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_span()
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn enter(&self, _: &Id) {
        if !std::thread::panicking() {
            stop_if_abandoned();
        }
    }

    fn exit(&self, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
}

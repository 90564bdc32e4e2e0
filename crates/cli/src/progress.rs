//! A progress bar for work that turns out to take more than a second.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tacit_lab::phases::Phases;

const PATIENCE: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);

/// How far a batch has come. Once it has begun, the bar counts its jobs and shows no phases.
#[derive(Default)]
pub struct JobCount {
    pub done: AtomicU64,
    /// If the jobs come from a stream, those that have come so far.
    pub all: AtomicU64,
}

/// Draws on standard error until it is dropped.
pub struct Bar(Option<(Sender<()>, JoinHandle<()>)>);

impl Bar {
    pub fn start(phases: Phases, jobs: Arc<JobCount>) -> Self {
        let (stop, stopped) = channel();
        let drawer = std::thread::Builder::new().spawn(move || {
            let (mut bar, mut wait) = (None, PATIENCE);
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                wait = REFRESH;
                let [done, all] =
                    [&jobs.done, &jobs.all].map(|count| count.load(Ordering::Relaxed));
                let (message, done, all) = match phases.progress() {
                    _ if all > 0 => (format!("{done} of {all} jobs"), done, all),
                    progress if progress.phase.is_empty() => continue,
                    progress => (progress.phase.to_owned(), progress.done, progress.steps),
                };
                let bar = bar.get_or_insert_with(new_bar);
                bar.set_message(message);
                bar.set_length(all.max(1));
                bar.set_position(done);
                bar.tick();
            }
            bar.inspect(ProgressBar::finish_and_clear);
        });
        Self(drawer.ok().map(|drawer| (stop, drawer)))
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg:14} [{bar:30}] {percent:>3}%");
    ProgressBar::new(1)
        .with_style(style.expect("the template is well formed").progress_chars("=> "))
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((stop, drawer)) = self.0.take() {
            drop(stop);
            drawer.join().ok();
        }
    }
}

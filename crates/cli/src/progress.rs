//! A progress bar for work that turns out to take more than a second.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tacit_lab::phases::Phases;

const PATIENCE: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);

/// Draws on standard error until it is dropped.
pub struct Bar(Option<(Sender<()>, JoinHandle<()>)>);

impl Bar {
    pub fn start(phases: Phases) -> Self {
        let (stop, stopped) = channel();
        let drawer = std::thread::Builder::new().spawn(move || {
            let (mut bar, mut wait) = (None, PATIENCE);
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                wait = REFRESH;
                let progress = phases.progress();
                if progress.phase.is_empty() {
                    continue;
                }
                let bar = bar.get_or_insert_with(new_bar);
                bar.set_message(progress.phase);
                bar.set_length(progress.steps.max(1));
                bar.set_position(progress.done);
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

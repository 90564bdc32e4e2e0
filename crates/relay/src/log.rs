//! One line on standard error for each event.

use std::fmt::Display;
use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const QUIET: Duration = Duration::from_secs(10);

pub fn event(text: impl Display) {
    let line = tacit_core::printable(text) + "\n";
    std::io::stderr().write_all(line.as_bytes()).ok();
}

/// An event that every request and every retry would repeat.
pub fn trouble(text: impl Display) {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if last.is_none_or(|last| last.elapsed() >= QUIET) {
        *last = Some(Instant::now());
        event(format_args!("error: {text}"));
    }
}

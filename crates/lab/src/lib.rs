//! Internal to Tacit, with no stable API: use the `tacit` command.
//!
//! Measurements and tables. A suite lists cases and targets; each case runs in a process of its
//! own and prints its samples as JSON, and so does the program that times the peers.

pub mod case;
mod commands;
mod dlog_cases;
pub mod format;
mod kernel_cases;
mod lattice_cases;
pub mod phases;
mod report;
mod ring_cases;
mod runner;
mod suites;
pub mod usage;
mod wrap_cases;

pub use report::{Report, SuiteReport};
pub use runner::Settings;
pub use suites::Suite;

use std::time::Instant;

/// The result of `work`, and the milliseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1e3)
}

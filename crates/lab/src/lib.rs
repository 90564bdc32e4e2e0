//! Internal to Tacit, with no stable API: use the `tacit` command.
//!
//! Measurements, tables and plots. A suite lists cases and targets; each case runs in a process of its
//! own and prints its samples as JSON, and so does the program that times the peers. A report becomes a
//! [`page::Page`], which is written as text or HTML.

pub mod baseline;
pub mod cases;
pub mod compare;
pub mod format;
pub mod manual;
pub mod page;
pub mod phases;
mod report;
mod runner;
mod settings;
mod studies;
mod suites;
mod tables;
pub mod usage;

use std::time::Instant;

pub use report::{Method, Report};
pub use runner::Observer;
pub use settings::Settings;
pub use studies::Study;
pub use suites::{Suite, run_suites};

/// The result of `work`, and the milliseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1e3)
}

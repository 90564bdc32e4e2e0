//! `--batch`: jobs are read a group at a time, so that any number of them take the same memory.

mod jobs;
mod tally;
mod writer;

pub use jobs::{Job, Jobs};
pub use tally::{Accepted, Tally};
pub use writer::write_all;

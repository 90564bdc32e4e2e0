//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! Users' own programs. A program is untrusted: it runs under a budget, and reaches no file or socket.

pub mod circom;
pub mod noir;
mod number;
mod run;

pub use run::{Log, Run};

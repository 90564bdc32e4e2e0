//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! What every proof system needs and none owns: the Fiat–Shamir transcript, file headers,
//! readers for text as people save it, and errors.

pub mod batch;
pub mod bytes;
mod error;
pub mod file;
pub mod format;
pub mod header;
pub mod hex;
pub mod json;
pub mod memory;
pub mod progress;
pub mod random;
pub mod secrecy;
pub mod text;
pub mod threads;
pub mod transcript;

pub use error::{Cause, Error, ErrorKind, Result, describe_io, printable};

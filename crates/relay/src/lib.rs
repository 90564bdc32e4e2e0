//! Internal to Tacit, with no stable API: use `tacit relay`.
//!
//! A service that checks clients' proofs, wraps those that need it, and gathers them into calls for a contract.
//! All its state is in the store, so any of its processes may die at any time.

mod admission;
mod client;
mod http;
mod keeper;
mod keys;
mod log;
mod network;
mod service;
mod settings;
mod store;
pub mod wire;
mod worker;

// For the fuzzer.
#[doc(hidden)]
pub use {admission::Request, http::forwarded};

pub use client::Client;
pub use keys::Key;
pub use network::Token;
pub use service::serve;
pub use settings::{Api, Location, Settings};

//! An election on the mix: a key that trustees share, ballots with proofs, signed mixes and proven decryption.
//!
//! Each kind of file has a module that writes and checks it. `state` checks them in order, and `steps` says when a
//! trustee may write one. `docs/spec/election.md` has the bytes.

mod ballot;
mod ballot_box;
mod confirmation;
mod deal;
mod join;
mod manifest;
mod mix;
mod part;
mod proofs;
mod slot;
mod state;
mod steps;
mod tally;
#[cfg(test)]
mod tests;
mod trustee;

pub use ballot_box::LeftOut;
pub use manifest::{MAX_NAME_BYTES, MAX_TRUSTEES, Manifest};
pub use proofs::Digest;
pub use slot::{Board, Fault, Slot};
pub use state::{Next, State, Step};
pub use steps::Post;
pub use tally::Tally;
pub use trustee::Trustee;

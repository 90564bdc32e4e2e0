//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! What proofs are about. Each hash is written once against [`words::Words`], which Boolean
//! circuits, word relations and constraint systems implement at their own cost.

mod bits;
pub mod boolean;
pub mod hashes;
pub mod r1cs;
pub mod relation;
pub mod words;

pub use bits::{Bits, low_mask};

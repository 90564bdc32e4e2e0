//! Circuits of XOR and AND gates.

pub mod bristol;
mod builder;
mod chain;
mod circuit;
mod gates;
mod stored;

pub use builder::Builder;
pub use chain::chain;
pub use circuit::{Circuit, Evaluation, Input};
pub use gates::{Bit, Gate, GateKind};
pub use stored::Interface;

/// The most gates, and the most input or output bits, that a circuit may have.
pub const MAX_GATES: usize = 1 << 28;

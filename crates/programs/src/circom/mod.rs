//! circom: the module that calculates a witness, its `input.json`, and the names of signals.

mod arithmetic;
mod calculator;
mod inputs;
mod patch;
mod runtime;
pub mod symbols;
#[cfg(test)]
mod tests;

pub use calculator::Calculator;

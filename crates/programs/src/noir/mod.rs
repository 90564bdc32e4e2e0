//! Noir: a compiled program, its inputs, the solver that runs it, and its rows.

mod abi;
mod artifact;
mod black_box;
mod brillig;
mod equation;
mod failure;
mod frame;
mod guard;
mod inputs;
mod logs;
mod lowering;
mod memory;
mod opcodes;
mod program;
mod shape;
mod slots;
mod solver;
mod source_map;
#[cfg(test)]
mod tests;
mod trace;

pub use lowering::LOWERING_VERSION;
pub use program::Program;
pub use trace::Trace;

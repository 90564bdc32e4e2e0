//! The waist of the hourglass: what every front end makes, and every proof system takes.
//!
//! A [`Statement`] holds one kind of circuit, and only this folder can ask which. A system gets an
//! [`Instance`], and asks that for the form that it can prove.

mod circuit;
pub mod description;
mod element;
mod hash;
mod instance;
mod names;
#[cfg(feature = "programs")]
mod noir;
mod origin;
mod plonkish;
mod program;
mod public;
mod public_file;
mod run;
mod secret;
mod secret_file;
pub mod values;
mod witness;

pub use circuit::{PublicShape, Statement};
pub use element::Element;
pub use hash::Function;
pub use instance::{BitCircuit, Counts, Instance};
pub use names::Names;
pub use origin::{Contribution, Origin};
pub use plonkish::Plonkish;
pub use public::Public;
pub use run::Run;
pub use secret::{Secret, Solver};
#[cfg(feature = "programs")]
pub use secret_file::MAX_PROGRAM_INPUT_BYTES;
pub use tacit_circuit::r1cs::gates::Target as Arithmetization;
pub use witness::LooseWire;

//! Inputs that only one check stops, so that no check can go unnoticed.

mod gadgets;
mod groth16;
mod lattice;
mod protocols;
mod systems;

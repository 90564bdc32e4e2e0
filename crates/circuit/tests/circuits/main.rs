//! Circuits, their gadgets and their files.

mod boolean;
mod ecdsa;
mod gates;
mod hashes;
mod hints;
mod r1cs;

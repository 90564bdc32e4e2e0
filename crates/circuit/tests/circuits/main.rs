//! Circuits, their gadgets and their files.

mod boolean;
mod ecdsa;
mod gates;
mod hashes;
mod r1cs;

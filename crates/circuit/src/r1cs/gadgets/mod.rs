//! Gadgets, as methods of the builder. Integers are lists of bits, lowest first.

mod bits;
mod compare;
mod merkle;
mod words;

pub use bits::Bit;

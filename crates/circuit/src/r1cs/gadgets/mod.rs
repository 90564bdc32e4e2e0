//! Gadgets, as methods of the builder. Integers are lists of bits or limbs, lowest first.

mod bits;
mod chunks;
mod compare;
mod curve;
mod emulated;
mod merkle;
mod spread;
mod words;

pub use bits::Bit;
use chunks::power_of_two;
pub use curve::Multiples;
pub use emulated::{Emulated, LIMB_BITS, MAX_MODULUS_BITS, Modulus, limbs_of};

//! Gadgets, as methods of the builder. Integers are lists of bits or limbs, lowest first.

mod aes;
mod aes_lookups;
mod baby_jubjub;
mod bits;
mod chords;
mod chunks;
mod compare;
mod curve;
pub mod ecdsa;
mod emulated;
mod emulated_logic;
mod grumpkin;
mod merkle;
mod poseidon2;
mod prefix;
mod rsa;
mod spread;
mod words;

pub use baby_jubjub::{BABY_JUBJUB_ORDER, BabyJubjubPoint};
pub use bits::Bit;
use chunks::power_of_two;
pub use curve::Multiples;
pub use emulated::{Emulated, LIMB_BITS, MAX_MODULUS_BITS, Modulus, limbs_of};
pub use grumpkin::{GRUMPKIN_SCALAR_BITS, GrumpkinPoint};
pub use rsa::RSA_BITS;

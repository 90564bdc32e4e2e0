//! Each kernel against its portable twin, and against other implementations.

mod binary;
mod pairing;
mod prime;

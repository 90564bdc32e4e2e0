//! Groups and hashes, against other implementations.

mod groups;
mod hashes;

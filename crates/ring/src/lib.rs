//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! The signature of an anonymous includer (zkFOCIL): a key image that won its slot's lottery, a proof
//! that it belongs to some key of a ring, and a signature on a list under that image.
//! `docs/spec/ring.md` is the specification.
//!
//! The scheme is zkFOCIL's, as Londhe and Bagad describe it in their implementation report.

mod groups;
mod history;
mod honk;
mod integer;
mod keys;
pub mod keystore;
mod membership;
mod qesa;
mod ring;
mod scan;
mod signature;
#[cfg(test)]
mod tests;
mod validators;

pub use honk::sample::Sample;
pub use keys::{KeyCurve, SecretKey};
pub use membership::{Part, Slot};
pub use ring::{Ring, System};
pub use signature::{Member, Ticket, Verified};
pub use validators::Validators;

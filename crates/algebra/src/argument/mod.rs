//! What every discrete-log argument shares: its two parties, and the folding of generators.

mod folding;
mod parties;

pub use folding::{Basis, Fold, fold_scalars, folded_coefficients};
pub use parties::{Batch, Check, Coins, Prover, Received, Rejection, Rig, Verifier, check_all};

//! What every discrete-log argument shares: its prover and verifier, and the folding of generators.

mod check;
mod folding;
mod points;

pub use check::{Batch, Check, check_all};
pub use folding::{Basis, Fold, fold_scalars, folded_coefficients};
pub use points::{Prover, Received, Verifier};

#[cfg(feature = "testing")]
pub use crate::transcript::Rig;
pub use crate::transcript::{Coins, Rejection};

//! The ways to state a claim. Each makes a [`Statement`](crate::Statement), and knows no proof system.

pub mod boolean;
mod bristol;
mod built_in;
mod circom;
pub mod r1cs;

//! A·S = T modulo several primes at once, for one S, and so modulo their product.

mod matrix;
mod operator;
pub(crate) mod prime;
mod ring;
mod statement;

pub use matrix::Matrix;
pub use operator::Operator;
pub use ring::Ring;
pub use statement::Statement;

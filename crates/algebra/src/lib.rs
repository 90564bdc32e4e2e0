//! Internal to Tacit, with no stable API: use the `tacit` crate.
//!
//! What several systems share: groups, their generators and the folding engine under every
//! inner-product argument, and hashes on field elements. Each hash on field elements is written once against
//! [`Arithmetic`], which plain elements and constraint systems both implement. All constants are
//! derived, as their authors derive them.

pub mod argument;
pub mod element;
mod field_hash;
pub mod generators;
mod grain;
pub mod group;
pub mod instances;
pub mod mimc;
pub mod multilinear;
pub mod points;
pub mod poseidon;
pub mod poseidon2;
pub mod scalars;
pub mod sumcheck;
pub mod transcript;
pub mod unreduced;

use std::ops::{Add, Mul, Sub};

pub use field_hash::FieldHash;

/// A way to compute in the field `F`, where only products have a cost.
pub trait Arithmetic<F> {
    /// An element, or whatever stands for one.
    type Value: Clone
        + From<F>
        + Add<F, Output = Self::Value>
        + Mul<F, Output = Self::Value>
        + for<'a> Add<&'a Self::Value, Output = Self::Value>
        + for<'a> Sub<&'a Self::Value, Output = Self::Value>;

    /// a·b.
    fn mul(&mut self, a: &Self::Value, b: &Self::Value) -> Self::Value;

    /// a·b + c. In a circuit it is one row and one wire, even for constants, so a running sum stays short.
    #[inline]
    fn mul_add(&mut self, a: &Self::Value, b: &Self::Value, c: &Self::Value) -> Self::Value {
        self.mul(a, b) + c
    }

    /// x^5, in three products.
    fn fifth_power(&mut self, x: &Self::Value) -> Self::Value {
        let square = self.mul(x, x);
        let fourth = self.mul(&square, &square);
        self.mul(&fourth, x)
    }
}

/// Computes on plain elements.
pub struct Native;

impl<F: ark_ff::Field> Arithmetic<F> for Native {
    type Value = F;

    fn mul(&mut self, a: &F, b: &F) -> F {
        *a * b
    }
}

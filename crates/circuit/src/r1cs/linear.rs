use std::ops::{Add, Mul, Neg, Sub};

use ark_ff::PrimeField;
use smallvec::SmallVec;

/// Wires with their coefficients. Most combinations are one wire, which takes no allocation.
pub(super) type Terms<F> = SmallVec<[(u32, F); 1]>;

/// A linear combination of wires, with its value. A builder that keeps no rows leaves out the
/// terms, so that computing a witness costs only the arithmetic.
#[derive(Clone, Debug)]
pub struct Linear<F> {
    /// In increasing order of wire, none of them the constant.
    pub(super) terms: Terms<F>,
    pub(super) constant: F,
    pub(super) value: F,
    /// Whether only constants went into it. It never looks at terms, which may be absent.
    pub(super) is_constant: bool,
}

impl<F: PrimeField> Linear<F> {
    /// Its value for the inputs of this run.
    pub fn value(&self) -> F {
        self.value
    }

    /// Its value, if that is the same in every run.
    pub fn as_constant(&self) -> Option<F> {
        self.is_constant.then_some(self.value)
    }

    pub(super) fn all_terms(&self) -> impl Iterator<Item = (u32, F)> {
        [(0, self.constant)]
            .into_iter()
            .chain(self.terms.iter().copied())
            .filter(|(_, coefficient)| !coefficient.is_zero())
    }

    /// The sum with `other`, each part of which passes through `signed`.
    #[inline]
    fn merged(mut self, other: &Self, signed: impl Fn(F) -> F) -> Self {
        // Sums mostly grow at the end, so only the overlap is merged.
        if let Some(&(first, _)) = other.terms.first() {
            let kept = self.terms.partition_point(|&(wire, _)| wire < first);
            let overlap = Terms::from_slice(&self.terms[kept..]);
            let mut overlap = &overlap[..];
            self.terms.truncate(kept);
            self.terms.reserve(overlap.len() + other.terms.len());
            for &(wire, coefficient) in &other.terms {
                let mut coefficient = signed(coefficient);
                while let Some((&term, rest)) =
                    overlap.split_first().filter(|(term, _)| term.0 <= wire)
                {
                    if term.0 == wire {
                        coefficient += term.1
                    } else {
                        self.terms.push(term)
                    }
                    overlap = rest;
                }
                self.terms.push((wire, coefficient));
            }
            self.terms.extend_from_slice(overlap);
        }
        self.constant += signed(other.constant);
        self.value += signed(other.value);
        self.is_constant &= other.is_constant;
        self
    }
}

impl<F: PrimeField> From<F> for Linear<F> {
    fn from(constant: F) -> Self {
        Self { terms: Terms::new(), constant, value: constant, is_constant: true }
    }
}

impl<F: PrimeField> Add<F> for Linear<F> {
    type Output = Self;

    fn add(self, constant: F) -> Self {
        Self { constant: self.constant + constant, value: self.value + constant, ..self }
    }
}

impl<F: PrimeField> Add<&Self> for Linear<F> {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        self.merged(other, |part| part)
    }
}

impl<F: PrimeField> Mul<F> for Linear<F> {
    type Output = Self;

    fn mul(mut self, factor: F) -> Self {
        for (_, coefficient) in &mut self.terms {
            *coefficient = if coefficient.is_one() { factor } else { *coefficient * factor };
        }
        let constant = if self.constant.is_zero() { F::ZERO } else { self.constant * factor };
        Self { constant, value: self.value * factor, ..self }
    }
}

impl<F: PrimeField> Neg for Linear<F> {
    type Output = Self;

    fn neg(mut self) -> Self {
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient = -*coefficient);
        Self { constant: -self.constant, value: -self.value, ..self }
    }
}

impl<F: PrimeField> Sub<&Self> for Linear<F> {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self.merged(other, F::neg)
    }
}

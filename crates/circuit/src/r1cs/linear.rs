use std::ops::{Add, Mul, Neg, Sub};

use ark_ff::PrimeField;

/// A linear combination of wires, with its value. A builder that keeps no rows leaves out the
/// terms, so that computing a witness costs only the arithmetic.
#[derive(Clone, Debug)]
pub struct Linear<F> {
    /// In increasing order of wire, none of them the constant.
    pub(super) terms: Vec<(u32, F)>,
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
}

impl<F: PrimeField> From<F> for Linear<F> {
    fn from(constant: F) -> Self {
        Self { terms: Vec::new(), constant, value: constant, is_constant: true }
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

    fn add(mut self, other: &Self) -> Self {
        // Sums mostly grow at the end, so only the overlap is merged.
        if let Some(&(first, _)) = other.terms.first() {
            let overlap =
                self.terms.split_off(self.terms.partition_point(|&(wire, _)| wire < first));
            let mut overlap = overlap.into_iter().peekable();
            self.terms.reserve(overlap.len() + other.terms.len());
            for &(wire, coefficient) in &other.terms {
                self.terms
                    .extend(std::iter::from_fn(|| overlap.next_if(|&(earlier, _)| earlier < wire)));
                let same = overlap.next_if(|&(same, _)| same == wire);
                self.terms.push((wire, same.map_or(coefficient, |(_, same)| same + coefficient)));
            }
            self.terms.extend(overlap);
        }
        let is_constant = self.is_constant && other.is_constant;
        Self {
            terms: self.terms,
            constant: self.constant + other.constant,
            value: self.value + other.value,
            is_constant,
        }
    }
}

impl<F: PrimeField> Mul<F> for Linear<F> {
    type Output = Self;

    fn mul(mut self, factor: F) -> Self {
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient *= factor);
        Self { constant: self.constant * factor, value: self.value * factor, ..self }
    }
}

impl<F: PrimeField> Neg for Linear<F> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -F::ONE
    }
}

impl<F: PrimeField> Sub<&Self> for Linear<F> {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self.add(&-other.clone())
    }
}

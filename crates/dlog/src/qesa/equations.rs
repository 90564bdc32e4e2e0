//! Quadratic equations, each a sum of terms ⟨u, w⟩·⟨v, w⟩. Their matrices are never built, so a term
//! costs the lengths of u and v, and not their product.

use tacit_algebra::group::ScalarField;
use tacit_algebra::scalars::{self, Secrets};
use tacit_core::transcript::Transcript;
use tacit_kernels::ConstantTime;

/// Variables, by number, with their coefficients. Variable 0 is the constant 1.
pub type LinearForm<F> = Vec<(usize, ConstantTime<F>)>;

/// Anything that can list its terms.
pub trait Equations<F: ScalarField> {
    /// The number of equations.
    fn count(&self) -> usize;

    /// Calls [`Product::equation`] for each equation, and then [`Product::term`] for each of its terms.
    fn visit(&self, product: &mut Product<'_, F>);
}

/// The weighted sum of the equations' matrices, times a vector.
pub struct Product<'a, F: ScalarField> {
    weights: &'a [ConstantTime<F>],
    weight: ConstantTime<F>,
    vector: &'a [ConstantTime<F>],
    result: Secrets<F>,
    is_transposed: bool,
}

/// What [`Product`] works on, for equations that work out their part themselves.
#[allow(missing_docs, reason = "the product's own")]
pub struct Operands<'a, F> {
    pub weights: &'a [ConstantTime<F>],
    pub vector: &'a [ConstantTime<F>],
    pub result: &'a mut [ConstantTime<F>],
    pub is_transposed: bool,
}

impl<'a, F: ScalarField> Product<'a, F> {
    pub(super) fn new(
        weights: &'a [ConstantTime<F>],
        vector: &'a [ConstantTime<F>],
        is_transposed: bool,
    ) -> Self {
        Self {
            weights,
            weight: ConstantTime::ZERO,
            vector,
            result: scalars::zeros(vector.len()),
            is_transposed,
        }
    }

    /// Hands over the next `count` equations whole.
    pub fn equations(&mut self, count: usize) -> Operands<'_, F> {
        let weights = self.weights.split_off(..count).expect("`count` gave their number");
        Operands {
            weights,
            vector: self.vector,
            result: &mut self.result,
            is_transposed: self.is_transposed,
        }
    }

    /// Starts the next equation.
    pub fn equation(&mut self) {
        self.weight = *self.weights.split_off_first().expect("`count` gave their number");
    }

    /// Adds the term u·vᵀ to it.
    pub fn term(
        &mut self,
        u: impl IntoIterator<Item = (usize, ConstantTime<F>)>,
        v: impl IntoIterator<Item = (usize, ConstantTime<F>)>,
    ) {
        if self.is_transposed { self.add(v, u) } else { self.add(u, v) }
    }

    pub(super) fn finish(self) -> Secrets<F> {
        assert!(self.weights.is_empty(), "`count` gave their number");
        self.result
    }

    fn add(
        &mut self,
        u: impl IntoIterator<Item = (usize, ConstantTime<F>)>,
        v: impl IntoIterator<Item = (usize, ConstantTime<F>)>,
    ) {
        let scaled = |value: ConstantTime<F>, coefficient| {
            if coefficient == ConstantTime::ONE { value } else { value * coefficient }
        };
        let factor = v
            .into_iter()
            .map(|(variable, coefficient)| scaled(self.vector[variable], coefficient))
            .sum::<ConstantTime<F>>()
            * self.weight;
        u.into_iter().for_each(|(variable, coefficient)| {
            self.result[variable] += scaled(factor, coefficient)
        });
    }
}

/// Equations that are written out: for each, its terms.
#[derive(Clone, Debug, Default)]
pub struct Quadratic<F>(pub Vec<Vec<[LinearForm<F>; 2]>>);

impl<F: ScalarField> Quadratic<F> {
    /// The equations that say that each form is zero.
    pub fn linear(forms: impl IntoIterator<Item = LinearForm<F>>) -> Self {
        Self(forms.into_iter().map(|form| vec![[vec![(0, ConstantTime::ONE)], form]]).collect())
    }

    /// A form's value.
    pub fn evaluate(form: &LinearForm<F>, variables: &[ConstantTime<F>]) -> ConstantTime<F> {
        form.iter().map(|&(variable, coefficient)| variables[variable] * coefficient).sum()
    }

    /// The first equation that `variables` do not solve.
    pub fn first_false(&self, variables: &[ConstantTime<F>]) -> Option<usize> {
        let term = |[u, v]: &[LinearForm<F>; 2]| {
            Self::evaluate(u, variables) * Self::evaluate(v, variables)
        };
        self.0
            .iter()
            .position(|terms| terms.iter().map(term).sum::<ConstantTime<F>>() != ConstantTime::ZERO)
    }

    /// Binds the equations into a statement.
    pub fn absorb_into(&self, transcript: &mut Transcript) {
        let count = |count: usize| (count as u64).to_le_bytes();
        let mut bytes = Vec::new();
        for terms in &self.0 {
            bytes.extend(count(terms.len()));
            for form in terms.as_flattened() {
                bytes.extend(count(form.len()));
                for &(variable, coefficient) in form {
                    bytes.extend(
                        count(variable)
                            .iter()
                            .chain(bytemuck::cast_slice(coefficient.to_integer().as_ref())),
                    );
                }
            }
        }
        transcript.absorb("equations", &bytes);
    }
}

impl<F: ScalarField> Equations<F> for Quadratic<F> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn visit(&self, product: &mut Product<'_, F>) {
        for terms in &self.0 {
            product.equation();
            terms.iter().for_each(|[u, v]| product.term(u.iter().copied(), v.iter().copied()));
        }
    }
}

//! Shows that committed digits lie in their sets, and satisfy linear constraints.
//!
//! Relation:  a holds digits, then for each set the count of each value but 0, then anything.
//!            W1 commits to its first part and W2 to the rest.
//! Messages:  e; then W3, for b_i = 1/(e + a_i) on the digits; then y, z and μ, and a blinded
//!            inner-product argument.
//! Checks:    each (e + a_i)·b_i = 1, weighted by powers of y. For each set, Σ b_i is the sum that
//!            the counts give; these and the caller's constraints are weighted by powers of z.
//! Soundness: O(length) over the group's order. μ keeps a later commitment from changing an earlier.
//! Hiding:    perfect.
//!
//! The lookup is logUp (Haböck, 2022), §3.

use tacit_algebra::argument::{Basis, Coins, Prover, Received, Rejection, Verifier};
use tacit_algebra::generators::Side;
use tacit_algebra::group::{Group, Scalar, ScalarField};
use tacit_algebra::scalars::{self, Secrets, dot};
use tacit_kernels::ConstantTime;
use zeroize::Zeroizing;

use crate::inner_product::{self, Opening, Width};

/// The shape of a.
pub struct Lookup {
    /// The size of each digit's set, from 2 to 256.
    sizes: Vec<u16>,
    /// The distinct sizes, ascending.
    sets: Vec<u16>,
    /// The length of a.
    pub length: usize,
    /// The length of W1's part.
    first_part: usize,
}

/// 1/(e + v) for each value v of a digit.
pub struct Reciprocals<F> {
    shift: ConstantTime<F>,
    of_value: Vec<ConstantTime<F>>,
}

/// The challenges after W3, and what both parties work out from them.
pub struct Weights<G: Group> {
    y: Vec<Scalar<G>>,
    mu: Scalar<G>,
    /// The scale of each H, μ²/y_i.
    h_scales: Vec<Scalar<G>>,
    /// What is added to a and to y∘b.
    a_offsets: Secrets<G::ScalarField>,
    b_offsets: Secrets<G::ScalarField>,
    product: Scalar<G>,
}

impl Lookup {
    /// A vector with these digits and `others` further values, padded to a length with one of these
    /// odd `factors`. W1 has its first `first_part` places, or all.
    pub fn new(
        sizes: Vec<u16>,
        others: usize,
        factors: &[usize],
        first_part: Option<usize>,
    ) -> Self {
        let mut is_used = [false; 257];
        sizes.iter().for_each(|&size| is_used[usize::from(size)] = true);
        let sets = Vec::from_iter((2..=256).filter(|&size| is_used[usize::from(size)]));
        let mut lookup = Self { sizes, sets, length: 0, first_part: 0 };
        lookup.length = crate::padded_length(lookup.slots() + others, factors);
        Self { first_part: first_part.unwrap_or(lookup.length), ..lookup }
    }

    /// The places that the digits and their counts take.
    pub fn slots(&self) -> usize {
        self.sizes.len() + self.sets.iter().map(|&size| usize::from(size) - 1).sum::<usize>()
    }

    /// a, with zeros after the counts. Its addresses depend on the digits.
    pub fn vector<F: ScalarField>(&self, digits: &[u8]) -> Secrets<F> {
        let mut integers = Zeroizing::new(Vec::with_capacity(self.slots()));
        integers.extend(digits.iter().map(|&digit| u64::from(digit)));
        for &set in &self.sets {
            let mut counts = Zeroizing::new([0; 256]);
            digits
                .iter()
                .zip(&self.sizes)
                .filter(|&(_, &size)| size == set)
                .for_each(|(&digit, _)| counts[usize::from(digit)] += 1);
            integers.extend(&counts[1..set.into()]);
        }
        scalars::tabulate(self.length, |place| {
            ConstantTime::from_u64(integers.get(place).copied().unwrap_or(0))
        })
    }

    /// Draws e, which must follow the digits and their counts.
    pub fn draw_reciprocals<F: ScalarField>(&self, coins: &mut impl Coins<F>) -> Reciprocals<F> {
        loop {
            let shift = coins.draw("shift");
            let largest = self.sets.last().map_or(0, |&size| size.into());
            let mut of_value = Vec::from_iter(
                (0..largest).map(|value| shift + ConstantTime::<F>::from_u64(value)),
            );
            if !of_value.contains(&ConstantTime::ZERO) {
                scalars::invert_each_vartime(&mut of_value);
                return Reciprocals { shift, of_value };
            }
        }
    }

    /// Draws the challenges after W3. `combine` gets a weight for each of the caller's `constraints`.
    /// It writes their weighted coefficients on a, and returns their weighted right-hand side.
    pub fn draw_weights<G: Group>(
        &self,
        coins: &mut impl Coins<G::ScalarField>,
        reciprocals: &Reciprocals<G::ScalarField>,
        constraints: usize,
        combine: impl FnOnce(&[Scalar<G>], &mut [Scalar<G>]) -> Scalar<G>,
    ) -> Weights<G> {
        let y = coins.draw_powers("digits' weights", self.length);
        let z = coins.draw_powers("constraints' weights", constraints + self.sets.len());
        let mu = coins.draw("commitments' scale");
        let mut on_a = scalars::zeros(self.length);
        let mut target = combine(&z[..constraints], &mut on_a);

        // Σ b_i + Σ count_v·(1/e − 1/(e + v)) = (the set's digits)/e.
        let mut weight_of_set = [ConstantTime::ZERO; 257];
        let mut counts = on_a[self.sizes.len()..].iter_mut();
        for (&set, &weight) in self.sets.iter().zip(&z[constraints..]) {
            let of_value = &reciprocals.of_value[..set.into()];
            let members = self.sizes.iter().filter(|&&size| size == set).count();
            of_value[1..]
                .iter()
                .zip(&mut counts)
                .for_each(|(reciprocal, count)| *count += weight * (of_value[0] - reciprocal));
            target += weight * of_value[0] * Scalar::<G>::from_u64(members as u64);
            weight_of_set[usize::from(set)] = weight;
        }

        let y_inverse = scalars::invert_vartime(y[0]);
        let inverses = scalars::geometric(y_inverse, y_inverse, self.length);
        let a_offsets = scalars::tabulate(self.length, |place| {
            self.sizes.get(place).map_or(ConstantTime::ZERO, |&size| {
                reciprocals.shift + weight_of_set[usize::from(size)] * inverses[place]
            })
        });
        let product = y[..self.sizes.len()].iter().copied().sum::<Scalar<G>>()
            + target
            + dot(&a_offsets, &on_a);
        let h_scales = scalars::geometric(mu * mu * y_inverse, y_inverse, self.length);
        Weights { y, mu, h_scales, a_offsets, b_offsets: on_a, product }
    }

    /// The inner-product argument, for commitments with these blindings.
    pub fn prove<G: Group>(
        &self,
        prover: &mut Prover<'_, G>,
        weights: Weights<G>,
        [a, b]: [&[Scalar<G>]; 2],
        blindings: [Scalar<G>; 3],
    ) {
        let Weights { y, mu, h_scales, a_offsets, b_offsets, .. } = weights;
        let g_scales = (0..self.length)
            .map(|place| if place < self.first_part { ConstantTime::ONE } else { mu });
        let opening = Opening {
            g: Basis::scaled(prover.generators, Side::G, g_scales.collect()),
            h: Basis::scaled(prover.generators, Side::H, h_scales),
            a: scalars::tabulate(self.length, |place| a[place] + a_offsets[place]),
            b: scalars::tabulate(self.length, |place| {
                b.get(place).map_or(b_offsets[place], |&b| b * y[place] + b_offsets[place])
            }),
        };
        opening.prove_blinded(
            prover,
            (blindings[2] * mu + blindings[1]) * mu + blindings[0],
            Width::Full,
        );
    }

    /// Verifies it, for W1, W2 if there is one, and W3.
    pub fn verify<G: Group>(
        &self,
        verifier: &mut Verifier<'_, G>,
        weights: Weights<G>,
        commitments: [Option<Received>; 3],
    ) -> Result<(), Rejection> {
        let Weights { mu, h_scales, a_offsets, b_offsets, product, .. } = weights;
        let inner_product::Remainder { g, h, p } =
            inner_product::verify_blinded(verifier, self.length, product, Width::Full)?;
        verifier.sum().add_run(Side::G, self.length, |place| {
            match g[place] - p * a_offsets[place] {
                scalar if place < self.first_part => scalar,
                scalar => scalar * mu,
            }
        });
        verifier.sum().add_run(Side::H, self.length, |place| {
            (h[place] - p * b_offsets[place]) * h_scales[place]
        });
        for (commitment, scale) in commitments.into_iter().zip([p, p * mu, p * mu * mu]) {
            commitment.into_iter().for_each(|commitment| verifier.add(commitment, -scale));
        }
        Ok(())
    }
}

impl<F: ScalarField> Reciprocals<F> {
    /// b on the digits. Its addresses depend on them.
    pub fn of(&self, digits: &[u8]) -> Secrets<F> {
        Zeroizing::new(digits.iter().map(|&digit| self.of_value[usize::from(digit)]).collect())
    }
}

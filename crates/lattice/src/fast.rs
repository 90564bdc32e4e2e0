//! The fast protocol: digits that are looked up, and a few random projections modulo q.
//!
//! Relation:  A·S = T, with each coefficient of S in its interval.
//! Messages:  W1, for the digits of S; then τ uniform matrices Π_j, which give c_j = ĀᵀΠ_j and
//!            t_j = ⟨Π_j, T⟩. W2, for the digits of each k_j = (⟨c_j, S⟩ − t_j)/q and all the counts.
//!            The lookup follows.
//! Checks:    every digit lies in its set, and ⟨c_j, S⟩ − q·k_j = t_j.
//! Soundness: a false S passes each projection with probability 1/q0 at most, for q's least divisor
//!            q0, and q0^τ ≥ 2^129. Of several primes, each has its own τ projections.
//! Hiding:    perfect. The quotients stay committed, within a bound that holds for every S.
//!
//! The statement is that of del Pino, Lyubashevsky and Seiler (PKC 2019). The protocol is ours, on logUp.

use std::collections::{BTreeMap, BTreeSet};

use tacit_algebra::argument::{Coins, Prover, Rejection, Verifier};
use tacit_algebra::generators::{Side, Single, Sum};
use tacit_algebra::group::{Group, Scalar};
use tacit_algebra::scalars;
use tacit_dlog::lookup::{Lookup, Reciprocals, Weights};
use tacit_kernels::{ConstantTime, Kernels};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::argument::Argument;
use crate::decomposition::{Decomposition, scalar};
use crate::modulus::Modulus;
use crate::projection::{self, Projection};
use crate::relation::{Relation, Run};

/// A vector's length is one of these times a power of two.
const FACTORS: [usize; 4] = [1, 3, 5, 7];

pub struct Fast<'a, G: Group> {
    kernels: Kernels,
    pub statement: &'a dyn Relation,
    /// That of each projection.
    moduli: Vec<Modulus>,
    #[cfg(test)]
    pub radix_bits: u32,
    pub secret: Decomposition<G::ScalarField>,
    pub quotients: Decomposition<G::ScalarField>,
    pub lookup: Lookup,
}

/// The length of the vectors, without laying them out. Each width is worked on once.
fn length_for<G: Group>(widths: &BTreeMap<u128, usize>, radix_bits: u32) -> usize {
    let (mut digits, mut sets) = (0, BTreeSet::new());
    for (&width, &count) in widths {
        let one = [(1, [0, width as i128])].into_iter();
        let one = Decomposition::<G::ScalarField>::new(one, radix_bits);
        digits += count * one.length();
        sets.extend(one.sizes());
    }
    let counters = sets.into_iter().map(|size| usize::from(size) - 1).sum::<usize>();
    tacit_dlog::padded_length(digits + counters, &FACTORS)
}

impl<'a, G: Group> Fast<'a, G> {
    pub fn new(kernels: Kernels, statement: &'a dyn Relation) -> Self {
        Self::with_moduli(kernels, statement, statement.moduli())
    }

    pub fn with_moduli(
        kernels: Kernels,
        statement: &'a dyn Relation,
        moduli: Vec<Modulus>,
    ) -> Self {
        let runs = statement.runs();
        let magnitude = |&(count, [least, greatest]): &Run| count as i128 * greatest.max(-least);
        let bound = runs.iter().map(magnitude).sum::<i128>() / 2 + 1;
        let quotients = (moduli.len(), [-bound, bound]);

        let mut widths = BTreeMap::new();
        for &(count, [least, greatest]) in runs.iter().chain([&quotients]) {
            *widths.entry(greatest.abs_diff(least)).or_insert(0) += count;
        }
        // Of radices that give one length, this takes the least.
        let radix_bits = statement.radix_bits().min_by(|&one, &other| {
            length_for::<G>(&widths, one).cmp(&length_for::<G>(&widths, other))
        });
        let radix_bits = radix_bits.expect("there is a radix");
        let secret = Decomposition::new(runs.into_iter(), radix_bits);
        let quotients = Decomposition::new([quotients].into_iter(), radix_bits);
        let sizes = secret.sizes().chain(quotients.sizes()).collect();
        let lookup = Lookup::new(sizes, 0, &FACTORS, Some(secret.length()));
        Self {
            kernels,
            statement,
            moduli,
            #[cfg(test)]
            radix_bits,
            secret,
            quotients,
            lookup,
        }
    }

    /// Draws the Π_j, which must follow W1.
    pub fn project(&self, coins: &mut impl Coins<G::ScalarField>) -> Vec<Projection> {
        let _phase = info_span!("projections").entered();
        let seed = scalars::to_bytes(&[coins.draw("projections")]);
        self.statement.project(self.kernels, &seed, &self.moduli)
    }

    /// Draws the challenges after W3.
    pub fn draw_weights(
        &self,
        coins: &mut impl Coins<G::ScalarField>,
        reciprocals: &Reciprocals<G::ScalarField>,
        projections: &[Projection],
    ) -> Weights<G> {
        let _phase = info_span!("linear form").entered();
        self.lookup.draw_weights(coins, reciprocals, projections.len(), |weights, on_digits| {
            let (on_secret, on_quotients) = on_digits.split_at_mut(self.secret.length());
            let weighted = |part: fn(&Projection) -> i128| {
                let pairs = weights.iter().zip(projections);
                pairs.map(move |(&weight, projection)| {
                    weight * scalar::<G::ScalarField>(part(projection))
                })
            };
            let minus_moduli = Vec::from_iter(weighted(|one| -(one.modulus.value as i128)));
            let constant =
                self.secret.spread(&projection::combine(projections, weights), on_secret)
                    + self.quotients.spread(&minus_moduli, on_quotients);
            weighted(|one| one.target.into()).sum::<Scalar<G>>() - constant
        })
    }
}

impl<G: Group> Argument<G> for Fast<'_, G> {
    fn length(&self) -> usize {
        self.lookup.length
    }

    fn prove(&self, prover: &mut Prover<'_, G>, secret: &[i64]) {
        let blindings = prover.sample_many(3);
        let first_part = self.secret.length();
        let send = |prover: &mut Prover<'_, G>, label, sum: Sum<G>, blinding| {
            info_span!("commitments")
                .in_scope(|| prover.send_points(label, &[sum.plus(Single::Blinding, blinding)]));
        };
        let mut digits = Zeroizing::new(Vec::with_capacity(self.lookup.length));
        digits.extend(self.secret.digits(secret.iter().map(|&value| value.into())));
        let mut sum = Sum::default();
        sum.add_run(Side::G, first_part, |place| ConstantTime::from_u64(digits[place].into()));
        send(prover, "digits", sum, blindings[0]);

        let projections = self.project(prover);
        digits.extend(self.quotients.digits(
            projection::divide(&projections, secret).iter().map(|&(quotient, _)| quotient),
        ));
        let vector = self.lookup.vector(&digits);
        let mut sum = Sum::default();
        (first_part..self.lookup.slots())
            .rev()
            .for_each(|place| sum.add_at(Side::G, place, vector[place]));
        send(prover, "quotients", sum, blindings[1]);

        let reciprocals = self.lookup.draw_reciprocals(prover);
        let b = reciprocals.of(&digits);
        send(prover, "reciprocals", Sum::over(Side::H, &b), blindings[2]);
        let weights = self.draw_weights(prover, &reciprocals, &projections);
        self.lookup.prove(
            prover,
            weights,
            [&vector, &b],
            [blindings[0], blindings[1], blindings[2]],
        );
    }

    fn verify(&self, verifier: &mut Verifier<'_, G>) -> Result<(), Rejection> {
        let [digits] = verifier.receive_points("digits")?;
        let projections = self.project(verifier);
        let [quotients] = verifier.receive_points("quotients")?;
        let reciprocals = self.lookup.draw_reciprocals(verifier);
        let [b] = verifier.receive_points("reciprocals")?;
        let weights = self.draw_weights(verifier, &reciprocals, &projections);
        info_span!("coefficients")
            .in_scope(|| self.lookup.verify(verifier, weights, [digits, quotients, b].map(Some)))
    }
}

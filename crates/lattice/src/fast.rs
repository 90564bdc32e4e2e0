//! The fast protocol: digits that are looked up, and a few random projections modulo q.
//!
//! Relation:  A·S = T, with each coefficient of S in its interval.
//! Messages:  W1, for the digits of S; then τ uniform matrices Π_j, which give c_j = ĀᵀΠ_j and
//!            t_j = ⟨Π_j, T⟩. W2, for the digits of each k_j = (⟨c_j, S⟩ − t_j)/q and all the counts.
//!            The lookup follows.
//! Checks:    every digit lies in its set, and ⟨c_j, S⟩ − q·k_j = t_j.
//! Soundness: a false S passes each projection with probability 1/q0 at most, for q's least divisor
//!            q0, and q0^τ ≥ 2^129.
//! Hiding:    perfect. The quotients stay committed, within a bound that holds for every S.
//!
//! The statement is that of del Pino, Lyubashevsky and Seiler (PKC 2019). The protocol is ours, on logUp.

use tacit_algebra::argument::{Coins, Prover, Rejection, Verifier};
use tacit_algebra::generators::{Side, Single, Sum};
use tacit_algebra::group::{Group, Scalar, ScalarField};
use tacit_algebra::scalars;
use tacit_algebra::unreduced::Unreduced;
use tacit_dlog::lookup::{Lookup, Reciprocals, Weights};
use tacit_kernels::{ConstantTime, Kernels, tasks};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::argument::Argument;
use crate::decomposition::{Decomposition, scalar};
use crate::matrix::Matrix;
use crate::modulus::{Wide, fill_uniform};
use crate::statement::Statement;

pub const RADIX_BITS: u32 = 4;
/// Trial division stops here, and takes this for q0.
const LARGEST_DIVISOR: u64 = 1 << 16;

pub struct Fast<'a, G: Group> {
    kernels: Kernels,
    statement: &'a Statement,
    /// τ.
    projections: usize,
    pub secret: Decomposition<G::ScalarField>,
    pub quotients: Decomposition<G::ScalarField>,
    pub lookup: Lookup,
}

/// Each c_j and t_j.
pub struct Projections {
    /// The c_j, side by side.
    forms: Matrix,
    targets: Vec<i64>,
}

/// τ. It is worked out on integers, so that every machine agrees.
pub fn projections_for(modulus: u128) -> usize {
    let mut candidates = [2].into_iter().chain((3..LARGEST_DIVISOR).step_by(2));
    let divisor = candidates
        .find(|&divisor| (modulus as u64).is_multiple_of(divisor))
        .unwrap_or(LARGEST_DIVISOR);
    let powers = std::iter::successors(Some(ark_ff::BigInt::<3>::one()), |power| {
        Some(ark_ff::BigInteger::mul_low(power, &divisor.into()))
    });
    powers.take_while(|power| power.0[2] < 2).count()
}

impl Projections {
    /// The part of c_j on one row of S.
    fn form(&self, projection: usize, row: usize) -> &[i64] {
        let length = self.forms.columns / self.targets.len() * self.forms.ring.degree;
        &self.forms.coefficients[(row * self.targets.len() + projection) * length..][..length]
    }

    /// For each j, k_j and a remainder that is zero if `secret` is a solution.
    pub fn divide(&self, secret: &[i64]) -> Zeroizing<Vec<(i128, i64)>> {
        let divide = |(projection, &target): (usize, &i64)| {
            let rows = secret.chunks(secret.len() / self.forms.rows).enumerate();
            let start = Wide::from(-i128::from(target));
            self.forms.ring.modulus.divide(rows.fold(start, |sum, (row, secret)| {
                sum + Wide::dot(self.form(projection, row), secret)
            }))
        };
        Zeroizing::new(self.targets.iter().enumerate().map(divide).collect())
    }

    /// Σ weight_j·c_j. Each sum is taken on integers and reduced once.
    fn combine<F: ScalarField>(&self, weights: &[ConstantTime<F>]) -> scalars::Secrets<F> {
        let modulus = self.forms.ring.modulus;
        let length = self.form(0, 0).len();
        let integers = Vec::from_iter(weights.iter().map(|weight| weight.to_integer()));
        let least = weights.iter().copied().sum::<ConstantTime<F>>()
            * scalar::<F>(modulus.centred(0).into());
        scalars::tabulate(self.forms.rows * length, |place| {
            let forms = self.forms.coefficients
                [place / length * weights.len() * length + place % length..]
                .iter()
                .step_by(length);
            let mut sum = Unreduced::default();
            integers.iter().zip(forms).for_each(|(integer, &coefficient)| {
                sum.add_product(integer.as_ref(), &[modulus.above_least(coefficient)])
            });
            sum.reduce::<F>() + least
        })
    }
}

impl<'a, G: Group> Fast<'a, G> {
    pub fn new(kernels: Kernels, statement: &'a Statement) -> Self {
        Self::with_projections(kernels, statement, projections_for(statement.ring().modulus()))
    }

    pub fn with_projections(
        kernels: Kernels,
        statement: &'a Statement,
        projections: usize,
    ) -> Self {
        let total =
            statement.magnitudes().map(i128::from).sum::<i128>() * statement.ring().degree as i128;
        let bound = total / 2 + 1;
        let secret = Decomposition::new(statement.runs(), RADIX_BITS);
        let quotients =
            Decomposition::new([(projections, [-bound, bound])].into_iter(), RADIX_BITS);
        let sizes = secret.sizes().chain(quotients.sizes()).collect();
        let lookup = Lookup::new(sizes, 0, &[1, 3, 5, 7], Some(secret.length()));
        Self { kernels, statement, projections, secret, quotients, lookup }
    }

    /// Draws the Π_j, which must follow W1.
    pub fn project(&self, coins: &mut impl Coins<G::ScalarField>) -> Projections {
        let _phase = info_span!("projections").entered();
        let Statement { a, t, .. } = self.statement;
        let seed = scalars::to_bytes(&[coins.draw("projections")]);
        let modulus = a.ring.modulus;
        let mut weights =
            Matrix::build(a.ring, [t.rows, self.projections * t.columns], |_, _, _| ());
        let length = t.columns * a.ring.degree;
        let parts =
            tasks::map(weights.coefficients.chunks_mut(length).enumerate(), |(place, part)| {
                let mut hasher = blake3::Hasher::new_derive_key("tacit lattice projections 1");
                let mut stream =
                    hasher.update(&seed).update(&(place as u64).to_le_bytes()).finalize_xof();
                fill_uniform(
                    part,
                    modulus.value,
                    |bytes| stream.fill(bytes),
                    |draw| modulus.centred(draw),
                );
                Wide::dot(part, &t.coefficients[place / self.projections * length..])
            });
        let target = |projection| {
            modulus
                .divide(
                    parts[projection..]
                        .iter()
                        .step_by(self.projections)
                        .fold(Wide::default(), |sum, &part| sum + part),
                )
                .1
        };
        Projections {
            forms: a.adjoint().times(self.kernels, &weights, (modulus.value / 2) as u64),
            targets: (0..self.projections).map(target).collect(),
        }
    }

    /// Draws the challenges after W3.
    pub fn draw_weights(
        &self,
        coins: &mut impl Coins<G::ScalarField>,
        reciprocals: &Reciprocals<G::ScalarField>,
        projections: &Projections,
    ) -> Weights<G> {
        let _phase = info_span!("linear form").entered();
        self.lookup.draw_weights(coins, reciprocals, self.projections, |weights, on_digits| {
            let (on_secret, on_quotients) = on_digits.split_at_mut(self.secret.length());
            let minus_modulus =
                scalar::<G::ScalarField>(-(self.statement.ring().modulus() as i128));
            let constant = self.secret.spread(&projections.combine(weights), on_secret)
                + self.quotients.spread(
                    &Vec::from_iter(weights.iter().map(|&weight| weight * minus_modulus)),
                    on_quotients,
                );
            let targets = weights
                .iter()
                .zip(&projections.targets)
                .map(|(&weight, &target)| weight * scalar::<G::ScalarField>(target.into()));
            targets.sum::<Scalar<G>>() - constant
        })
    }
}

impl<G: Group> Argument<G> for Fast<'_, G> {
    fn length(&self) -> usize {
        self.lookup.length
    }

    fn prove(&self, prover: &mut Prover<'_, G>, s: &Matrix) {
        let blindings = prover.sample_many(3);
        let first_part = self.secret.length();
        let send = |prover: &mut Prover<'_, G>, label, sum: Sum<G>, blinding| {
            info_span!("commitments")
                .in_scope(|| prover.send_points(label, &[sum.plus(Single::Blinding, blinding)]));
        };
        let mut digits = Zeroizing::new(Vec::with_capacity(self.lookup.length));
        digits.extend(self.secret.digits(s.coefficients.iter().map(|&value| value.into())));
        let mut sum = Sum::default();
        sum.add_run(Side::G, first_part, |place| ConstantTime::from_u64(digits[place].into()));
        send(prover, "digits", sum, blindings[0]);

        let projections = self.project(prover);
        digits.extend(
            self.quotients
                .digits(projections.divide(&s.coefficients).iter().map(|&(quotient, _)| quotient)),
        );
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

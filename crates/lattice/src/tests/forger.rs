//! A prover of the fast protocol that can break any one rule.

use tacit_algebra::argument::{Coins, Prover, Rig, Verifier};
use tacit_algebra::generators::{Generators, Side, Sum};
use tacit_algebra::group::{Group, Scalar};
use tacit_algebra::scalars::{self, dot, invert_vartime};
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;

use super::kernels;
use crate::argument::Argument;
use crate::decomposition::{Decomposition, scalar};
use crate::fast::Fast;
use crate::projection::{Projection, divide};

/// What a game weakens.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// The challenges under this label are 1.
    pub fixed: &'static str,
    pub has_identity_padding: bool,
    pub attempt: u8,
}

impl Rules {
    pub fn fixing(fixed: &'static str) -> Self {
        Self { fixed, ..Self::default() }
    }

    pub fn accepts<G: Group>(
        self,
        argument: &dyn Argument<G>,
        forge: impl FnOnce(&mut Prover<'_, G>),
    ) -> bool {
        let mut generators = Generators::get(kernels(), argument.length());
        if self.has_identity_padding {
            generators = generators.with_identity_at(argument.length() - 1).into();
        }
        let rig: Rig<'_, G::ScalarField> = &|label, challenges| {
            if label == self.fixed {
                challenges.fill(Scalar::<G>::ONE);
            }
        };
        let mut statement = Transcript::new("test");
        statement.absorb("attempt", &[self.attempt]);
        let mut prover = Prover::new(
            &generators,
            statement.clone(),
            &[],
            Hedged::from_seed(&[0; 32], &statement, &[]),
        );
        prover.rig = Some(rig);
        forge(&mut prover);
        let proof = prover.finish();
        let mut verifier = Verifier::new(statement, &proof);
        verifier.rig = Some(rig);
        argument.verify(&mut verifier).unwrap();
        verifier.finish().unwrap().holds_over(&generators).is_ok()
    }
}

/// The fast prover's state, in which any digit may be any scalar.
pub struct Forger<'a, 'b, G: Group> {
    fast: &'a Fast<'a, G>,
    prover: &'a mut Prover<'b, G>,
    pub a: Vec<Scalar<G>>,
    /// What the commitments so far add up to on G.
    sent: Vec<Scalar<G>>,
    pub projections: Vec<Projection>,
    pub remainders: Vec<Scalar<G>>,
}

impl<'a, 'b, G: Group> Forger<'a, 'b, G> {
    /// The digits of the nearest value within the bounds, whose last then takes all the rest.
    fn digits(fast: &Fast<'_, G>, s: &[i64]) -> Vec<Scalar<G>> {
        let runs = fast.statement.runs().into_iter();
        let bounds = runs.flat_map(|(count, bound)| std::iter::repeat_n(bound, count));
        let spell = |(bound @ [least, greatest], &value): ([i128; 2], &i64)| {
            let one =
                Decomposition::<G::ScalarField>::new([(1, bound)].into_iter(), fast.radix_bits);
            let nearest = i128::from(value).clamp(least, greatest);
            let mut digits =
                Vec::from_iter(one.digits([nearest].into_iter()).map(|digit| scalar(digit.into())));
            digits
                .last_mut()
                .into_iter()
                .for_each(|last| *last += scalar::<G::ScalarField>(i128::from(value) - nearest));
            digits
        };
        bounds.zip(s).flat_map(spell).collect()
    }

    /// Sends W1.
    pub fn start(fast: &'a Fast<'a, G>, prover: &'a mut Prover<'b, G>, s: &[i64]) -> Self {
        let mut a = Self::digits(fast, s);
        a.resize(fast.length(), Scalar::<G>::ZERO);
        prover.send_points("digits", &[Sum::over(Side::G, &a)]);
        Self {
            projections: fast.project(prover),
            fast,
            prover,
            sent: a.clone(),
            a,
            remainders: Vec::new(),
        }
    }

    /// Takes the digits of `s` and its rounded quotients, and counts those of `counted` in their place.
    pub fn choose(&mut self, s: &[i64], counted: &[i64]) {
        let divided = divide(&self.projections, s);
        let digits = self.fast.secret.digits(counted.iter().map(|&value| value.into()));
        let digits =
            digits.chain(self.fast.quotients.digits(divided.iter().map(|&(quotient, _)| quotient)));
        self.a = self.fast.lookup.vector(&Vec::from_iter(digits)).to_vec();
        self.a.iter_mut().zip(Self::digits(self.fast, s)).for_each(|(to, from)| *to = from);
        self.remainders = divided.iter().map(|&(_, rest)| scalar(rest.into())).collect();
    }

    /// The slot that counts `value` in the set of `size`.
    pub fn counter(&self, size: u16, value: usize) -> usize {
        let mut sizes = Vec::from_iter(self.fast.secret.sizes().chain(self.fast.quotients.sizes()));
        let digits = sizes.len();
        sizes.sort_unstable();
        sizes.dedup();
        assert!(sizes.contains(&size));
        digits
            + sizes
                .iter()
                .take_while(|&&other| other < size)
                .map(|&other| usize::from(other) - 1)
                .sum::<usize>()
            + value
            - 1
    }

    fn send(&mut self, label: &'static str, b: &[Scalar<G>]) {
        let mut sum = Sum::over(Side::H, b);
        sum.add_run(Side::G, self.a.len(), |place| self.a[place] - self.sent[place]);
        self.prover.send_points(label, &[sum]);
        self.sent.clone_from(&self.a);
    }

    /// Sends W2, lets `cheat` change a and b once it knows e, and goes on to the end.
    pub fn finish(
        mut self,
        fills_padding: bool,
        cheat: impl FnOnce(&mut [Scalar<G>], &mut [Scalar<G>], Scalar<G>),
    ) {
        self.send("quotients", &[]);
        let (lookup, last) = (&self.fast.lookup, self.a.len() - 1);
        let reciprocals = lookup.draw_reciprocals(self.prover);
        let shift = invert_vartime(reciprocals.of(&[0])[0]);
        let mut b = scalars::zeros(self.a.len());
        (0..self.fast.secret.length() + self.fast.quotients.length())
            .for_each(|place| b[place] = invert_vartime(shift + self.a[place]));
        cheat(&mut self.a, &mut b, shift);
        self.send("reciprocals", &b);
        if fills_padding {
            assert!(lookup.slots() <= last);
            let mut coins = Verifier::<G>::new(self.prover.transcript().clone(), &[]);
            let y = coins.draw_powers("digits' weights", self.a.len());
            let error = dot(
                &coins.draw_powers("constraints' weights", self.remainders.len()),
                &self.remainders,
            );
            (self.a[last], b[last]) = (-error, invert_vartime(y[last]));
        }
        let weights = self.fast.draw_weights(self.prover, &reciprocals, &self.projections);
        lookup.prove(self.prover, weights, [&self.a, &b], [Scalar::<G>::ZERO; 3]);
    }
}

/// Whether the fast verifier accepts `s`, spelled and counted as well as it can be.
pub fn fast_accepts<G: Group>(rules: Rules, fast: &Fast<'_, G>, s: &[i64]) -> bool {
    rules.accepts(fast, |prover| {
        let mut forger = Forger::start(fast, prover, s);
        forger.choose(s, s);
        forger.finish(rules.has_identity_padding, |_, _, _| ());
    })
}

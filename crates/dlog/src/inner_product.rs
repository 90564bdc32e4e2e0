//! Inner-product arguments, plain and blinded in two ways.
//!
//! Relation:  P = ⟨a, G⟩ + ⟨b, H⟩ (+ ρ·F), and ⟨a, b⟩ = t.
//! Messages:  after α, with U = α·Q, each round sends L = ⟨a_lo, G_hi⟩ + ⟨b_hi, H_lo⟩ + ⟨a_lo, b_hi⟩·U
//!            and its mirror image R, draws ξ, and goes on with ξ²·L + ξ·P + R at half the length.
//! Checks:    the last vectors open the last P.
//! Soundness: 3 over the number of challenges for each round, or a relation among the generators.
//! Binding:   the caller's transcript must fix P and t.
//!
//! They follow IPA_noZK and IPA_almZK of Hoffmann, Klooß and Rupp (CCS 2019, ePrint 2019/944).

use tacit_algebra::argument::{
    Basis, Coins, Fold, Prover, Received, Rejection, Verifier, fold_scalars, folded_coefficients,
};
use tacit_algebra::generators::{Single, Sum};
use tacit_algebra::group::ScalarField;
use tacit_algebra::group::{Group, Scalar};
use tacit_algebra::scalars::{self, Secrets, dot};
use tacit_core::progress;
use tacit_kernels::{ConstantTime, tasks};
use tracing::info_span;

/// The plain argument sends its vectors once they are this short, which costs no more than a round.
const PLAIN_ENDING: usize = 2;

/// The width of the rounds' challenges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// That of the group's order.
    Full,
    /// 128 bits.
    Short,
}

impl Width {
    fn draw<F: ScalarField>(self, coins: &mut impl Coins<F>) -> ConstantTime<F> {
        match self {
            Self::Full => coins.draw("fold"),
            Self::Short => coins.draw_short("fold"),
        }
    }
}

/// What the prover knows.
#[allow(missing_docs, reason = "the relation's names")]
pub struct Opening<'a, G: Group> {
    pub g: Basis<'a, G>,
    pub h: Basis<'a, G>,
    pub a: Secrets<G::ScalarField>,
    pub b: Secrets<G::ScalarField>,
}

/// What the caller must add to the verifier's check: ⟨g, G⟩ + ⟨h, H⟩ − p·P.
#[allow(missing_docs, reason = "the formula names them")]
pub struct Remainder<G: Group> {
    pub g: Secrets<G::ScalarField>,
    pub h: Secrets<G::ScalarField>,
    pub p: Scalar<G>,
}

/// The factors for G and b; those for H and a are the same, swapped.
fn factors<G: Group>(xi: Scalar<G>) -> [Fold<G::ScalarField>; 2] {
    [[ConstantTime::ONE, xi], [xi, ConstantTime::ONE]]
}

impl<G: Group> Opening<'_, G> {
    /// ⟨a, G⟩ + ⟨b, H⟩ from these places of the bases on.
    fn commit(
        &self,
        (g_start, a): (usize, &[Scalar<G>]),
        (h_start, b): (usize, &[Scalar<G>]),
    ) -> Sum<G> {
        let mut sum = Sum::default();
        self.g.add_to(&mut sum, g_start, a);
        self.h.add_to(&mut sum, h_start, b);
        sum
    }

    /// Runs the rounds down to length `last`, blinding each if there is a `blinding`. Returns α.
    fn fold_to(
        &mut self,
        prover: &mut Prover<'_, G>,
        last: usize,
        width: Width,
        mut blinding: Option<&mut Scalar<G>>,
    ) -> Scalar<G> {
        let _phase = info_span!("inner product").entered();
        let alpha = prover.draw("product's scale");
        progress::expect((self.a.len() / last).ilog2() as usize);
        while self.a.len() > last {
            let half = self.a.len() / 2;
            let ((a_low, a_high), (b_low, b_high)) = (self.a.split_at(half), self.b.split_at(half));
            let masks = [(); 2]
                .map(|()| if blinding.is_some() { prover.sample() } else { ConstantTime::ZERO });
            let cross_term = |start, a, b, mask| {
                self.commit((start, a), (half - start, b))
                    .plus(Single::Product, alpha * dot(a, b))
                    .plus(Single::Blinding, mask)
            };
            let cross_terms = tasks::join(
                || cross_term(half, a_low, b_high, masks[0]),
                || cross_term(0, a_high, b_low, masks[1]),
            );
            prover.send_points("cross terms", &<[_; 2]>::from(cross_terms));

            let xi = width.draw(prover);
            let [straight, swapped] = factors::<G>(xi);
            let fold = |basis: &mut Basis<'_, G>, vector: &mut Secrets<_>, factors| {
                basis.fold(factors);
                *vector = fold_scalars(vector, factors);
            };
            tasks::join(
                || fold(&mut self.g, &mut self.b, straight),
                || fold(&mut self.h, &mut self.a, swapped),
            );
            if let Some(rho) = &mut blinding {
                **rho = (masks[0] * xi + **rho) * xi + masks[1];
            }
            progress::advance(1);
        }
        alpha
    }

    /// The argument with no hiding, for a length that is a power of two.
    pub fn prove_plain(mut self, prover: &mut Prover<'_, G>, width: Width) {
        self.fold_to(prover, PLAIN_ENDING, width, None);
        prover.send_scalars("last vectors", &[&self.a[..], &self.b].concat());
    }

    /// The plain argument on γ·a + r and γ·b + r′, for a length from 8. The masks are orthogonal to
    /// each other and to the other vector, and are zero but for one pair of places for each round.
    /// They hide everything only if the last two places of `a` and `b` are random.
    pub fn prove_masked(mut self, prover: &mut Prover<'_, G>, width: Width) {
        let length = self.a.len();
        let last = self.a.len() - 1;
        let pairs = [0, length - 2].into_iter().chain((1..length.ilog2()).map(|bit| 1 << bit));
        let [mut r, mut s] = [(); 2].map(|()| scalars::zeros(length));
        let places = Vec::from_iter(pairs.flat_map(|first| [first, first + 1]));
        for &place in places.iter().filter(|&&place| place != last) {
            r[place] = prover.sample();
            s[place] = if place == 0 { ConstantTime::ZERO } else { prover.sample() };
        }
        // Both pivots are uniform, so neither is zero but for a negligible chance.
        r[last] = -dot(&r, &self.b) * self.b[last].inverse();
        let against_a = dot(&s, &self.a);
        let against_r = dot(&s, &r);
        let inverse = (self.a[0] * r[last] - self.a[last] * r[0]).inverse();
        s[0] = (self.a[last] * against_r - r[last] * against_a) * inverse;
        s[last] = (r[0] * against_a - self.a[0] * against_r) * inverse;
        let mut masks = Sum::default();
        for place in places {
            self.g.add_at(&mut masks, place, r[place]);
            self.h.add_at(&mut masks, place, s[place]);
        }
        prover.send_points("masks", &[masks]);

        let gamma = prover.draw("masks' scale");
        scalars::update(&mut self.a, |place, value| value * gamma + r[place]);
        scalars::update(&mut self.b, |place, value| value * gamma + s[place]);
        self.prove_plain(prover, width);
    }

    /// Perfect zero knowledge, for any length: every round is blinded, and the vectors that are left
    /// when the length is odd are opened under masks. `blinding` is ρ.
    pub fn prove_blinded(
        mut self,
        prover: &mut Prover<'_, G>,
        mut blinding: Scalar<G>,
        width: Width,
    ) {
        let last = odd_part(self.a.len());
        let alpha = self.fold_to(prover, last, width, Some(&mut blinding));
        let [r, s] = [(); 2].map(|()| prover.sample_many(last));
        let sigma = prover.sample_many(2);
        let linear = self
            .commit((0, &r), (0, &s))
            .plus(Single::Product, alpha * (dot(&r, &self.b) + dot(&s, &self.a)));
        let constant = Sum::default().plus(Single::Product, alpha * dot(&r, &s));
        prover.send_points(
            "masks",
            &[linear.plus(Single::Blinding, sigma[0]), constant.plus(Single::Blinding, sigma[1])],
        );

        let c = prover.draw("masks' scale");
        let masked = self
            .a
            .iter()
            .zip(&*r)
            .chain(self.b.iter().zip(&*s))
            .map(|(&value, mask)| value * c + mask);
        prover.send_scalars(
            "last vectors",
            &Vec::from_iter(masked.chain([(blinding * c + sigma[0]) * c + sigma[1]])),
        );
    }
}

fn odd_part(length: usize) -> usize {
    length >> length.trailing_zeros()
}

/// The points and the scalars of the plain argument.
pub fn plain_size(length: usize) -> [usize; 2] {
    [2 * (length / PLAIN_ENDING).ilog2() as usize, 2 * PLAIN_ENDING]
}

/// The points and the scalars of the blinded argument.
pub fn blinded_size(length: usize) -> [usize; 2] {
    [2 * length.trailing_zeros() as usize + 2, 2 * odd_part(length) + 1]
}

/// The verifier's view of the rounds.
struct Rounds<G: Group> {
    alpha: Scalar<G>,
    rounds: Vec<([Received; 2], Scalar<G>)>,
}

impl<G: Group> Rounds<G> {
    fn receive(
        verifier: &mut Verifier<'_, G>,
        count: u32,
        width: Width,
    ) -> Result<Self, Rejection> {
        let alpha = verifier.draw("product's scale");
        let rounds =
            (0..count).map(|_| Ok((verifier.receive_points("cross terms")?, width.draw(verifier))));
        Ok(Self { alpha, rounds: rounds.collect::<Result<_, Rejection>>()? })
    }

    /// Checks ⟨a, G⟩ + ⟨b, H⟩ + `opened`·U = `scale`·(the last P), where the first has `claimed`·U.
    fn check(
        self,
        verifier: &mut Verifier<'_, G>,
        [a, b]: [&[Scalar<G>]; 2],
        [opened, claimed]: [Scalar<G>; 2],
        scale: Scalar<G>,
    ) -> Remainder<G> {
        let p = self.rounds.iter().rfold(scale, |later, &([left, right], xi)| {
            verifier.add(left, -later * xi * xi);
            verifier.add(right, -later);
            later * xi
        });
        verifier.sum().add_single(Single::Product, self.alpha * (opened - p * claimed));
        let coefficients = |side: usize, last| {
            folded_coefficients(self.rounds.iter().map(|&(_, xi)| factors::<G>(xi)[side]), last)
        };
        Remainder { g: coefficients(0, a), h: coefficients(1, b), p }
    }
}

/// Verifies [`Opening::prove_plain`] for the inner product `product`.
pub fn verify_plain<G: Group>(
    verifier: &mut Verifier<'_, G>,
    length: usize,
    product: Scalar<G>,
    width: Width,
) -> Result<Remainder<G>, Rejection> {
    let rounds = Rounds::receive(verifier, (length / PLAIN_ENDING).ilog2(), width)?;
    let last = verifier.receive_scalars("last vectors", 2 * PLAIN_ENDING)?;
    let (a, b) = last.split_at(PLAIN_ENDING);
    Ok(rounds.check(verifier, [a, b], [dot(a, b), product], ConstantTime::ONE))
}

/// Verifies [`Opening::prove_masked`].
pub fn verify_masked<G: Group>(
    verifier: &mut Verifier<'_, G>,
    length: usize,
    product: Scalar<G>,
    width: Width,
) -> Result<Remainder<G>, Rejection> {
    let [masks] = verifier.receive_points("masks")?;
    let gamma = verifier.draw("masks' scale");
    let remainder = verify_plain(verifier, length, product * gamma * gamma, width)?;
    verifier.add(masks, -remainder.p);
    Ok(Remainder { p: remainder.p * gamma, ..remainder })
}

/// Verifies [`Opening::prove_blinded`].
pub fn verify_blinded<G: Group>(
    verifier: &mut Verifier<'_, G>,
    length: usize,
    product: Scalar<G>,
    width: Width,
) -> Result<Remainder<G>, Rejection> {
    let rounds = Rounds::receive(verifier, length.trailing_zeros(), width)?;
    let last = odd_part(length);
    let [linear, constant] = verifier.receive_points("masks")?;
    let c = verifier.draw("masks' scale");
    let masked = verifier.receive_scalars("last vectors", 2 * last + 1)?;
    verifier.add(linear, -c);
    verifier.add(constant, -ConstantTime::ONE);
    verifier.sum().add_single(Single::Blinding, masked[2 * last]);
    let scaled = Vec::from_iter(masked[..2 * last].iter().map(|&value| value * c));
    let opened = dot(&masked[..last], &masked[last..]);
    Ok(rounds.check(verifier, [&scaled[..last], &scaled[last..]], [opened, product], c * c))
}

//! Provers that break one rule each. Where a challenge exists to stop one, it must pass without it.

use tacit_algebra::argument::{Prover, Verifier};
use tacit_algebra::group::{Group, Ristretto, Scalar, Secp256k1};
use tacit_algebra::scalars::{dot, invert_vartime};
use tacit_core::transcript::Transcript;
use tacit_dlog::inner_product::Width;

use super::forger::{Forger, Rules, fast_accepts};
use super::*;
use crate::argument::Argument;
use crate::decomposition::scalar;
use crate::fast::Fast;
use crate::paper::Paper;
use crate::projection::{Projection, divide};

const DEGREE: usize = 8;
/// The first has one digit below 8, and the second one below 2.
const BOUNDS: [[i64; 2]; 2] = [[-4, 3], [0, 1]];

fn honest(modulus: u128) -> (Matrix, Statement) {
    let s = secret(Ring::new(DEGREE, modulus).unwrap(), [2, 1], &BOUNDS);
    let statement = statement_for(&s, &BOUNDS);
    (s, statement)
}

/// The secret with one coefficient changed, and the statement that it solves but for its bounds.
fn with_value(place: usize, value: i64) -> (Matrix, Statement) {
    let (mut s, _) = honest(8191);
    s.coefficients[place] = value;
    let statement = statement_for(&s, &BOUNDS);
    (s, statement)
}

/// Whether the paper's verifier accepts, once `cheat` has changed s1 and s2.
fn paper_accepts<G: Group>(
    rules: Rules,
    statement: &Statement,
    s: &Matrix,
    cheat: impl FnOnce(&mut [Scalar<G>], &mut [Scalar<G>]),
) -> bool {
    let paper = Paper::<G>::new(kernels(), statement);
    let mut s1 = Vec::from_iter(
        paper.bits.digits(paper.lift(s, 8).iter().copied()).map(|bit| scalar(bit.into())),
    );
    assert!(s1.len() < paper.length());
    s1.resize(paper.length(), Scalar::<G>::ZERO);
    let mut s2 = Vec::from_iter(s1.iter().map(|bit| Scalar::<G>::ONE - bit));
    cheat(&mut s1, &mut s2);
    rules.accepts(&paper, |prover| {
        let blinding = paper.commit(prover, [&s1, &s2]);
        let challenges = paper.draw(prover);
        let (product, mut opening) = (challenges.product, challenges.opening(prover, [&s1, &s2]));
        if rules.has_identity_padding {
            let last = s1.len() - 1;
            (opening.a[last], opening.b[last]) =
                (product - dot(&opening.a[..last], &opening.b), Scalar::<G>::ONE);
        }
        opening.prove_blinded(prover, blinding, Width::Full);
    })
}

/// Sets a slot of s1 to any scalar, with s2 to match.
fn set<G: Group>([s1, s2]: [&mut [Scalar<G>]; 2], slot: usize, value: Scalar<G>) {
    (s1[slot], s2[slot]) = (value, Scalar::<G>::ONE - value);
}

fn values_at_and_past_a_bound<G: Group>() {
    for (place, value, is_inside) in [
        (3, -4, true),
        (3, 3, true),
        (3, -5, false),
        (3, 4, false),
        (11, 0, true),
        (11, 1, true),
        (11, -1, false),
        (11, 2, false),
    ] {
        let (s, statement) = with_value(place, value);
        assert_eq!(
            fast_accepts(Rules::default(), &Fast::<G>::new(kernels(), &statement), &s.coefficients),
            is_inside
        );
        // The whole value goes into its last bit, unless real bits can spell it.
        let spell = |s1: &mut [Scalar<G>], s2: &mut [Scalar<G>]| {
            let slots = if place < DEGREE {
                3 * place..3 * place + 3
            } else {
                2 * DEGREE + place..2 * DEGREE + place + 1
            };
            for slot in slots.clone().filter(|_| !is_inside) {
                let bit = if slot + 1 == slots.end { value - BOUNDS[place / DEGREE][0] } else { 0 };
                set::<G>([s1, s2], slot, scalar(bit.into()));
            }
        };
        assert_eq!(paper_accepts::<G>(Rules::default(), &statement, &s, spell), is_inside);
    }
}

fn a_wrong_coefficient_of_t<G: Group>() {
    let (s, mut statement) = honest(8191);
    statement.t.coefficients[0] += 1;
    let fast = Fast::<G>::new(kernels(), &statement);
    let modulus_inverse = invert_vartime(scalar::<G::ScalarField>(8191));
    assert!(
        !fast_accepts(Rules::default(), &fast, &s.coefficients)
            && !paper_accepts::<G>(Rules::default(), &statement, &s, |_, _| ())
    );

    // Divided modulo the group's order, each quotient is exact and its last digit is huge.
    assert!(!Rules::default().accepts(&fast, |prover| {
        let mut forger = Forger::start(&fast, prover, &s.coefficients);
        forger.choose(&s.coefficients, &s.coefficients);
        let digits = fast.quotients.length() / forger.remainders.len();
        for (projection, &rest) in forger.remainders.iter().enumerate() {
            forger.a[2 * DEGREE + (projection + 1) * digits - 1] += rest * modulus_inverse;
        }
        forger.finish(false, |_, _, _| ());
    }));
    // R1 has 6 bits, since the bounds add up to 40.
    let slot = 4 * DEGREE + 5;
    assert!(!paper_accepts::<G>(Rules::default(), &statement, &s, |s1, s2| {
        let value = s1[slot] + modulus_inverse;
        set::<G>([s1, s2], slot, value);
    }));

    let padded = Rules { has_identity_padding: true, ..Rules::default() };
    assert!(
        fast_accepts(padded, &fast, &s.coefficients)
            && paper_accepts::<G>(padded, &statement, &s, |_, _| ())
    );
}

/// Secrets within the bounds that solve nothing.
fn strangers(ring: Ring) -> impl Iterator<Item = Matrix> {
    (0..2000).map(move |seed| {
        Matrix::build(ring, [2, 1], |row, _, entry| {
            seeded(seed << 8 | row as u64, BOUNDS[row], entry)
        })
    })
}

fn a_secret_chosen_after_the_projections<G: Group>() {
    let (s, statement) = honest(17);
    let fast = Fast::<G>::with_moduli(kernels(), &statement, vec![s.ring.modulus]);
    let passing = |projections: &[Projection]| {
        strangers(s.ring).find(|s| divide(projections, &s.coefficients)[0].1 == 0).unwrap()
    };
    let changes_it_in_w2 = |prover: &mut Prover<'_, G>| {
        let mut forger = Forger::start(&fast, prover, &s.coefficients);
        let s = passing(&forger.projections);
        assert!(statement.check(kernels(), &s.coefficients).is_err());
        forger.choose(&s.coefficients, &s.coefficients);
        forger.finish(false, |_, _, _| ());
    };
    assert!(
        !Rules::default().accepts(&fast, changes_it_in_w2)
            && Rules::fixing("commitments' scale").accepts(&fast, changes_it_in_w2)
    );

    let mut known = Verifier::<G>::new(Transcript::new(""), &[]);
    known.rig = Some(&|_, challenges| challenges.fill(Scalar::<G>::ONE));
    let s = passing(&fast.project(&mut known));
    assert!(fast_accepts(Rules::fixing("projections"), &fast, &s.coefficients));
    assert!(!fast_accepts(
        Rules::default(),
        &Fast::<G>::new(kernels(), &statement),
        &s.coefficients
    ));
}

/// Changes a counter and a reciprocal, given e.
type Late<'a, S> = &'a dyn Fn(&mut S, &mut S, S);

fn a_digit_outside_its_set<G: Group>() {
    let ((s, statement), (counted, _)) = (with_value(11, 2), with_value(11, 0));
    let fast = Fast::<G>::new(kernels(), &statement);
    let forge =
        |rules: Rules, early: &dyn Fn(&mut Forger<'_, '_, G>), late: Late<'_, Scalar<G>>| {
            rules.accepts(&fast, |prover| {
                let mut forger = Forger::start(&fast, prover, &s.coefficients);
                forger.choose(&s.coefficients, &counted.coefficients);
                early(&mut forger);
                let ones = forger.counter(2, 1);
                forger.finish(false, |a, b, shift| late(&mut a[ones], &mut b[11], shift));
            })
        };
    let gap = |shift: Scalar<G>, value| {
        invert_vartime(shift) - invert_vartime(shift + scalar::<G::ScalarField>(value))
    };

    let corrects_a_counter = |ones: &mut Scalar<G>, _: &mut Scalar<G>, shift| {
        *ones += gap(shift, 2) * invert_vartime(gap(shift, 1))
    };
    assert!(!forge(Rules::default(), &|_| (), &corrects_a_counter));
    assert!(forge(Rules::fixing("commitments' scale"), &|_| (), &corrects_a_counter));

    assert!(!forge(Rules::default(), &|_| (), &|_, reciprocal, shift| *reciprocal =
        invert_vartime(shift)));

    let counts_it_in_another_set = |forger: &mut Forger<'_, '_, G>| {
        let twos = forger.counter(8, 2);
        forger.a[twos] += Scalar::<G>::ONE;
    };
    assert!(!forge(Rules::default(), &counts_it_in_another_set, &|_, _, _| ()));
    assert!(forge(Rules::fixing("constraints' weights"), &counts_it_in_another_set, &|_, _, _| ()));
}

fn an_error_of_half_an_even_modulus<G: Group>() {
    let (s, mut statement) = honest(1 << 64);
    statement.t.coefficients[0] ^= i64::MIN;
    let passes = |fast: Fast<'_, G>| {
        (0..32).any(|attempt| {
            fast_accepts(Rules { attempt, ..Rules::default() }, &fast, &s.coefficients)
        })
    };
    assert!(
        passes(Fast::with_moduli(kernels(), &statement, vec![s.ring.modulus; 3]))
            && !passes(Fast::new(kernels(), &statement))
    );
}

fn a_complement_that_is_not_one_minus_the_bit<G: Group>() {
    // With s2 = 0 the product of the two vanishes, whatever s1 is.
    let (s, statement) = with_value(11, 2);
    let slot = 2 * DEGREE + 11;
    assert!(!paper_accepts::<G>(Rules::default(), &statement, &s, |s1, s2| (s1[slot], s2[slot]) =
        (scalar(2), scalar(0))));
    // With ψ = 1, only s1·s2 + s1 + s2 = 1 is checked.
    let balance = |s1: &mut [Scalar<G>], s2: &mut [Scalar<G>]| {
        (s1[slot], s2[slot]) = (scalar(2), invert_vartime(scalar(-3)))
    };
    assert!(!paper_accepts::<G>(Rules::default(), &statement, &s, balance));
    assert!(paper_accepts::<G>(Rules::fixing("bits' shift"), &statement, &s, balance));
}

macro_rules! on_both_curves {
    ($($test:ident),*) => {
        mod on_both_curves {
            $(#[test]
            fn $test() {
                super::$test::<super::Ristretto>();
                super::$test::<super::Secp256k1>();
            })*
        }
    };
}
on_both_curves!(
    values_at_and_past_a_bound,
    a_wrong_coefficient_of_t,
    a_secret_chosen_after_the_projections,
    a_digit_outside_its_set,
    an_error_of_half_an_even_modulus,
    a_complement_that_is_not_one_minus_the_bit
);

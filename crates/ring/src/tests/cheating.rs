//! Provers that lie in their hints. Everything after a lie follows from it, the key image included.

use std::collections::BTreeSet;

use ark_ff::{Field, PrimeField};
use tacit_algebra::group::{Curve381, Grumpkin, Scalar};
use tacit_algebra::scalars::{self, invert_vartime};
use tacit_core::bytes::Reader;
use tacit_kernels::ConstantTime;
use zeroize::Zeroizing;

use super::*;
use crate::integer;
use crate::membership::{Membership, Witness};
use crate::qesa::program::{Label, Lies, Purpose};
use crate::qesa::relation::{Publics, Secret};
use crate::qesa::{Host, Qesa, hash_leaves};

const MEMBER: u64 = 21;
const OUTSIDER: u64 = 99;

struct Game<G: Host> {
    curve: KeyCurve,
    leaves: Vec<u8>,
    qesa: Qesa<G>,
}

/// What a prover starts from.
struct Hand<G: Host> {
    secret: Secret<G::ScalarField>,
    publics: Publics<G::ScalarField>,
    image: crate::keys::Image,
}

fn number<G: Host>(value: i64) -> Scalar<G> {
    Scalar::<G>::from_u64(value.unsigned_abs())
        .replaced_if(value < 0, -Scalar::<G>::from_u64(value.unsigned_abs()))
}

fn changing<G: Host>(
    wanted: Label,
    change: impl Fn(Scalar<G>) -> Scalar<G>,
) -> impl Fn(Label, Scalar<G>) -> Scalar<G> {
    move |label, value| if label == wanted { change(value) } else { value }
}

impl<G: Host> Game<G> {
    fn new(curve: KeyCurve) -> Self {
        let leaves = validators(curve, &Vec::from_iter((1..=40u64).map(key))).listed;
        let qesa = Qesa::read(
            kernels(),
            40,
            &mut Reader::new(&hash_leaves::<G>(kernels(), &leaves, [&[]; 2])),
        )
        .unwrap();
        Self { curve, leaves, qesa }
    }

    /// The hand of `secret`, who claims the member's place.
    fn hand(&self, secret: u64) -> Hand<G> {
        let v = key(secret).odd(self.curve).unwrap();
        let secret = *Qesa::<G>::secret(&Witness {
            secret: &v,
            position: MEMBER as usize - 1,
            leaves: &self.leaves,
        });
        self.with_image(secret, &self.qesa.image_multiplier(&v, &SLOT))
    }

    fn with_image(&self, secret: Secret<G::ScalarField>, k: &BigInt<4>) -> Hand<G> {
        let image = self
            .curve
            .image(kernels(), &self.curve.multiply(kernels(), &Zeroizing::new(*k)))
            .unwrap();
        Hand { secret, publics: Qesa::<G>::publics(&SLOT, &image), image }
    }

    fn variables(
        &self,
        hand: &Hand<G>,
        lies: Lies<'_, G::ScalarField>,
    ) -> scalars::Secrets<G::ScalarField> {
        self.qesa
            .gadgets
            .record(&self.qesa.cap, hand.publics, &hand.secret, Purpose::FalseWitness(lies))
            .1
    }

    fn value(&self, hand: &Hand<G>, wanted: Label, lies: Lies<'_, G::ScalarField>) -> Scalar<G> {
        let found = std::cell::Cell::new(None);
        self.variables(hand, &|label, value| {
            let value = lies(label, value);
            found.set(found.get().or((label == wanted).then_some(value)));
            value
        });
        found.get().unwrap()
    }

    /// The hand whose key image is the one that these lies lead to.
    fn following(&self, hand: Hand<G>, lies: Lies<'_, G::ScalarField>) -> Hand<G> {
        self.with_image(
            hand.secret,
            &integer::resize(
                self.value(&hand, Label("key image", "n", 0), lies).to_integer().as_ref(),
            ),
        )
    }

    /// Requires just these equations to fail, and the verifier to agree.
    #[track_caller]
    fn expect(&self, hand: &Hand<G>, lies: Lies<'_, G::ScalarField>, expected: &[&str]) {
        let variables = self.variables(hand, lies);
        let failures = self.qesa.relation.failures(&self.qesa.cap, hand.publics, &variables);
        let found = BTreeSet::from_iter(
            failures.iter().map(|Label(scope, name, _)| format!("{scope}: {name}")),
        );
        assert_eq!(found, expected.iter().map(|&name| name.to_owned()).collect());
        let proof = self.qesa.prove_variables(&variables, &SLOT, &hand.image).unwrap();
        assert_eq!(
            self.qesa.verify_each(&SLOT, &[(&hand.image, &proof)], &[1])[0].is_ok(),
            expected.is_empty()
        );
    }

    /// What the member's lies break, with the key image that follows.
    #[track_caller]
    fn expect_following(&self, lies: Lies<'_, G::ScalarField>, expected: &[&str]) {
        self.expect(&self.following(self.hand(MEMBER), lies), lies, expected);
    }

    fn order(&self) -> Scalar<G> {
        ConstantTime::from_integer(&integer::resize(&self.curve.order().0))
    }
}

fn other_spellings_of_the_key<G: Host>(game: &Game<G>) {
    // Each has the leaf of v, and would give a second key image.
    let (twice_r, top) = (game.order() + game.order(), |name| Label("public key", name, 84));
    let digit = game.value(&game.hand(MEMBER), top("d"), &|_, value| value);
    let negated = |label: Label, value: Scalar<G>| {
        if (label.0, label.1) == ("public key", "d") { -value } else { value }
    };
    game.expect_following(&negated, &["public key: digit"]);
    game.expect_following(
        &changing::<G>(top("d"), |d| d + twice_r),
        &["public key: digit", "first level: child"],
    );
    for (sign, lie) in [(1, digit + twice_r), (-1, twice_r - digit)] {
        let keeps_the_point = |label: Label, value: Scalar<G>| match label {
            _ if label == top("d") => lie,
            _ if label == top("z") => value * digit * number::<G>(sign) * invert_vartime(lie),
            _ if sign < 0 => negated(label, value),
            _ => value,
        };
        game.expect_following(
            &keeps_the_point,
            &["public key: digit", "public key: first conic", "public key: second conic"],
        );
    }
}

fn false_window_points_and_sums<G: Host>(game: &Game<G>) {
    let (hand, at) = (game.hand(MEMBER), |name| Label("public key", name, 40));
    game.expect_following(
        &changing::<G>(at("d"), |_| number::<G>(5)),
        &["public key: digit", "first level: child"],
    );
    game.expect(
        &hand,
        &changing::<G>(at("slope"), |slope| slope + number::<G>(1)),
        &["public key: slope", "first level: child"],
    );
    game.expect(
        &hand,
        &changing::<G>(at("sum"), |x| x + number::<G>(1)),
        &["public key: sum", "first level: child"],
    );

    // Halfway between two of the top window's points, only the conic through both holds.
    let top = |name| Label("public key", name, 84);
    let point = |j, name| {
        game.value(
            &hand,
            top(name),
            &changing::<G>(Label("public key", "top", 0), |_| number::<G>(j)),
        )
    };
    for (other, broken) in [(1, "second conic"), (2, "first conic")] {
        let [x, z] = ["x", "z"]
            .map(|name| (point(0, name) + point(other, name)) * invert_vartime(number::<G>(2)));
        let lies = |label, value| {
            if label == top("x") {
                x
            } else if label == top("z") {
                z
            } else {
                value
            }
        };
        let failures = game.qesa.relation.failures(
            &game.qesa.cap,
            hand.publics,
            &game.variables(&hand, &lies),
        );
        assert_eq!(
            Vec::from_iter(failures.into_iter().filter(|label| label.1.ends_with("conic"))),
            [top(broken)]
        );
    }
}

fn other_key_images<G: Host>(game: &Game<G>) {
    let hand = game.hand(MEMBER);
    let k = integer::resize(
        game.value(&hand, Label("key image", "n", 0), &|_, value| value).to_integer().as_ref(),
    );
    game.expect(
        &game.with_image(hand.secret, &integer::difference(game.curve.order(), &k)),
        &|_, value| value,
        &["key image: y"],
    );

    type Scalars<G> = <<G as Host>::Keys as ark_ec::CurveConfig>::ScalarField;
    let root =
        ((-Scalars::<G>::from(3u8)).sqrt().unwrap() - Scalars::<G>::ONE) / Scalars::<G>::from(2u8);
    let rotated = integer::resize(
        (Scalars::<G>::from_le_bytes_mod_order(&k.to_bytes_le()) * root).into_bigint().as_ref(),
    );
    game.expect(&game.with_image(hand.secret, &rotated), &|_, value| value, &["key image: x"]);
}

fn false_hashes<G: Host>(game: &Game<G>) {
    let at = |name, index| Label("image's hash", name, index);
    game.expect_following(
        &changing::<G>(at("input", 0), |v| game.order() - v),
        &["image's hash: input"],
    );
    let lies = [
        ("input", 1, "input"),
        ("input", 2, "input"),
        ("input", 3, "input"),
        ("a", 50, "a"),
        ("a2", 50, "a2"),
        ("a4", 87, "a4"),
    ];
    for (name, index, equation) in lies {
        game.expect_following(
            &changing::<G>(at(name, index), |value| value + number::<G>(1)),
            &[&format!("image's hash: {equation}")],
        );
    }
}

fn other_reductions<G: Host>(game: &Game<G>) {
    let (hand, at) = (game.hand(MEMBER), Label("key image", "n", 0));
    let k = game.value(&hand, at, &|_, value| value);
    let divisor =
        integer::resize::<<G::ScalarField as PrimeField>::BigInt>(&game.curve.order().0) >> 1;
    let below = |mut value| {
        let shifts = (0..=G::ScalarField::MODULUS_BIT_SIZE - divisor.num_bits()).rev();
        shifts.for_each(|shift| {
            value = integer::select(
                value >= divisor << shift,
                integer::difference(value, &(divisor << shift)),
                value,
            )
        });
        value
    };
    let wrapped = below(integer::sum(k.to_integer() >> 1, &below(G::ScalarField::MODULUS))) << 1;
    let bits =
        game.qesa.relation.program.variables.iter().filter(|label| label.1 == "quotient").count();
    for other in [Scalar::<G>::from_integer(&wrapped) + number::<G>(1), k + number::<G>(2)] {
        let claim = changing::<G>(at, |_| other);
        game.expect_following(&claim, &["key image: k"]);
        let excess = (k - other) * invert_vartime(game.order() - number::<G>(1));
        let balance = changing::<G>(Label("reduction", "quotient", bits - 1), |bit| bit + excess);
        game.expect_following(
            &|label, value| balance(label, claim(label, value)),
            &["reduction: quotient"],
        );
    }
}

fn outsiders<G: Host>(game: &Game<G>) {
    let (mut hand, member, honest) = (game.hand(OUTSIDER), game.hand(MEMBER), |_, value| value);
    game.expect(&hand, &honest, &["first level: child"]);
    game.expect(
        &hand,
        &changing::<G>(Label("first level", "pair", 0), |_| number::<G>(0)),
        &["first level: pair"],
    );

    // A private subtree with its own leaf, joined to the real tree by one lie.
    hand.secret.leaves[1][0] = game.value(&hand, Label("public key", "sum", 83), &honest);
    game.expect(&hand, &honest, &["cap: entry"]);
    let real = |wanted| {
        let value = game.value(&member, wanted, &honest);
        changing::<G>(wanted, move |_| value)
    };
    game.expect(&hand, &real(Label("first level", "parent", 0)), &["first level: parent"]);
    game.expect(&hand, &real(Label("second level", "input", 1)), &["second level: child"]);
    game.expect(&hand, &real(Label("second level", "parent", 0)), &["second level: parent"]);

    // The selectors are row 0 and column 1. Columns 0 to 2 have entries.
    game.expect(
        &hand,
        &changing::<G>(Label("cap", "plane", 0), |_| number::<G>(16)),
        &["cap: plane", "cap: slacks"],
    );
    game.expect(
        &hand,
        &changing::<G>(Label("cap", "plane", 2), |_| number::<G>(1)),
        &["cap: entry"],
    );
    let [node, entry] =
        [&hand, &member].map(|hand| game.value(hand, Label("second level", "parent", 0), &honest));
    let share = node * invert_vartime(entry);
    for (name, full, empty) in [("row", 0, 9), ("column", 1, 9)] {
        let first = changing::<G>(Label("cap", name, full), |_| share);
        let second = changing::<G>(Label("cap", name, empty), |_| number::<G>(1) - share);
        game.expect(
            &hand,
            &|label, value| first(label, second(label, value)),
            &[&format!("cap: {name}")],
        );
        game.expect(
            &member,
            &changing::<G>(Label("cap", name, empty), |_| number::<G>(1)),
            &["cap: one selected"],
        );
    }

    hand.secret = Secret { position: 47, leaves: Default::default(), ..hand.secret };
    game.expect(&hand, &honest, &["first level: child", "cap: entry"]);
}

fn the_zero_witness_and_replays<G: Host>(game: &Game<G>) {
    let (hand, qesa) = (game.hand(MEMBER), &game.qesa);
    let variables = game.variables(&hand, &|_, value| value);
    let [zero, proof] = [&scalars::zeros(variables.len()), &variables]
        .map(|variables| qesa.prove_variables(variables, &SLOT, &hand.image).unwrap());
    let accepts = |qesa: &Qesa<G>, slot, image, proof| {
        qesa.verify_each(slot, &[(image, proof)], &[1])[0].is_ok()
    };
    assert!(accepts(qesa, &SLOT, &hand.image, &proof) && !accepts(qesa, &SLOT, &hand.image, &zero));
    assert!(!accepts(qesa, &Slot { number: 3, ..SLOT }, &hand.image, &proof));
    let other_image = game.hand(1).image;
    assert!(!accepts(qesa, &SLOT, &other_image, &proof));

    // Only the transcript tells these apart: the same table under another count.
    let table = hash_leaves::<G>(kernels(), &game.leaves, [&[]; 2]);
    assert!(!accepts(
        &Qesa::read(kernels(), 41, &mut Reader::new(&table)).unwrap(),
        &SLOT,
        &hand.image,
        &proof
    ));
}

fn no_variable_can_change_alone<G: Host>(game: &Game<G>) {
    let (hand, relation) = (game.hand(MEMBER), &game.qesa.relation);
    let mut variables = game.variables(&hand, &|_, value| value);
    for place in 1..variables.len() {
        let value = variables[place];
        for other in [value + number::<G>(1), -value].into_iter().filter(|&other| other != value) {
            variables[place] = other;
            assert!(
                !relation.failures(&game.qesa.cap, hand.publics, &variables).is_empty(),
                "{:?}",
                relation.program.variables[place]
            );
        }
        variables[place] = value;
    }
}

#[test]
fn both_spellings_of_a_top_digit_give_one_key_image() {
    let secret = key(integer::difference(BigInt::from(6u8) << 252, &BigInt::one()));
    let mut game = Game::<Curve381>::new(KeyCurve::Bls12_381);
    game.leaves = validators(game.curve, [&secret]).listed;
    game.qesa = Qesa::read(
        kernels(),
        1,
        &mut Reader::new(&hash_leaves::<Curve381>(kernels(), &game.leaves, [&[]; 2])),
    )
    .unwrap();
    let v = secret.odd(game.curve).unwrap();
    let hand = game.with_image(
        *Qesa::<Curve381>::secret(&Witness { secret: &v, position: 0, leaves: &game.leaves }),
        &game.qesa.image_multiplier(&v, &SLOT),
    );
    for top in [2, 3] {
        game.expect(
            &hand,
            &changing::<Curve381>(Label("public key", "top", 0), |_| number::<Curve381>(top)),
            &[],
        );
    }
}

macro_rules! on_both_curves {
    ($($test:ident),*) => {
        mod on_both_curves {
            use super::{Curve381, Game, Grumpkin, KeyCurve};

            $(#[test]
            fn $test() {
                super::$test(&Game::<Curve381>::new(KeyCurve::Bls12_381));
                super::$test(&Game::<Grumpkin>::new(KeyCurve::Bn254));
            })*
        }
    };
}
on_both_curves!(
    other_spellings_of_the_key,
    false_window_points_and_sums,
    other_key_images,
    false_hashes,
    other_reductions,
    outsiders,
    the_zero_witness_and_replays,
    no_variable_can_change_alone
);

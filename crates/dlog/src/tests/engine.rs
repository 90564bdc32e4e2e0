//! QESA itself: honest proofs in every mode, and a forgery for each challenge that could be left out.

use std::collections::HashSet;
use std::sync::Mutex;

use ark_curve25519::Fr;
use tacit_algebra::generators::{Side, Single, Sum};
use tacit_algebra::group::{Bn254, Grumpkin, ScalarField, Secp256k1};
use tacit_algebra::scalars::dot;
use tacit_kernels::{ConstantTime, normalize};

use super::copy::Copies;
use super::*;
use crate::inner_product::Width;
use crate::qesa::{Layout, LinearForm, Mode, Quadratic, System};

const MASKED: Layout = Layout { length: 16, mode: Mode::Masked, width: Width::Full };
const COMPACT: Layout = Layout { mode: Mode::Compact, ..MASKED };
const BLINDED: Layout = Layout { length: 12, mode: Mode::Blinded, ..MASKED };

fn form(terms: &[(usize, i64)]) -> LinearForm<Fr> {
    terms.iter().map(|&(variable, coefficient)| (variable, number(coefficient))).collect()
}

/// w_1 = 1 and w_1 = 2.
fn contradiction() -> Quadratic<Fr> {
    Quadratic::linear([1, 2].map(|value| form(&[(1, 1), (0, -value)])))
}

/// Each variable is the square of the one before, from 3.
fn squares<F: ScalarField>(count: usize) -> (Quadratic<F>, Vec<ConstantTime<F>>) {
    let one = |variable| vec![(variable, ConstantTime::<F>::ONE)];
    let equations = (2..count).map(|next| {
        vec![[one(next - 1), one(next - 1)], [vec![(0, -ConstantTime::ONE)], one(next)]]
    });
    let values =
        std::iter::successors(Some(ConstantTime::from_u64(3)), |&value| Some(value * value));
    (
        Quadratic(equations.collect()),
        [ConstantTime::ONE].into_iter().chain(values).take(count).collect(),
    )
}

fn check_squares<G: Group>(kernels: Kernels, layout: Layout, count: usize) {
    let generators = Generators::<G>::for_prover(kernels, layout.length);
    let (equations, mut variables) = squares(count);
    let (table, system) = (Table::new(&generators), System { layout, equations: &[&equations] });
    let proof = table.prove(&|prover| system.prove(prover, &variables));
    let [points, scalars] = layout.size();
    assert_eq!(proof.len(), points * G::POINT_BYTES + scalars * 32);
    assert_eq!(table.verdict(&proof, &|verifier| system.verify(verifier)), Ok(()), "{layout:?}");
    variables[count - 1] += ConstantTime::ONE;
    assert_eq!(
        table.verdict(&table.prove(&|prover| system.prove(prover, &variables)), &|verifier| system
            .verify(verifier)),
        Err(Rejection::Equation)
    );
}

#[test]
fn every_mode_and_length_proves() {
    for count in [3, 6, 7, 14, 48, 49, 126, 127, 170, 254, 600] {
        check_squares::<Ristretto>(Kernels::fastest(), Layout::smallest(count), count);
    }
    check_squares::<Ristretto>(
        Kernels::PORTABLE,
        Layout { width: Width::Short, ..Layout::in_order(30) },
        30,
    );
    check_squares::<Ristretto>(Kernels::fastest(), Layout { length: 14, ..BLINDED }, 12);
}

#[test]
fn every_group_proves() {
    check_squares::<Secp256k1>(Kernels::fastest(), MASKED, 9);
    check_squares::<Bn254>(Kernels::fastest(), MASKED, 9);
    check_squares::<Grumpkin>(Kernels::fastest(), MASKED, 9);
}

#[test]
fn a_few_slots_over_a_power_of_two_cost_a_quarter_more() {
    let shape = |variables| (Layout::smallest(variables).length, Layout::smallest(variables).mode);
    let expected =
        [(4096, Mode::Compact), (4096, Mode::Masked), (4096, Mode::Masked), (5120, Mode::Blinded)];
    assert_eq!([4068, 4069, 4094, 4095].map(shape), expected);
}

#[test]
fn no_equations_and_a_zero_witness_prove() {
    let row = Quadratic(vec![vec![
        [form(&[(6, 1)]), form(&[(7, 1)])],
        [form(&[(0, -1)]), form(&[(10, 1)])],
    ]]);
    let generators = generators(32);
    for layout in [MASKED, Layout { length: 32, ..COMPACT }, Layout { length: 20, ..BLINDED }] {
        for equations in [&Quadratic::default(), &row] {
            let table = Table::new(&generators);
            let system = System { layout, equations: &[equations] };
            assert_eq!(
                table.verdict(
                    &table.prove(&|prover| system.prove(prover, &[Scalar::ONE])),
                    &|verifier| system.verify(verifier)
                ),
                Ok(())
            );
        }
    }
}

#[test]
fn two_proofs_of_a_zero_witness_share_no_element() {
    let generators = generators(16);
    for layout in [MASKED, COMPACT, BLINDED] {
        let (mut seen, system) = (HashSet::new(), System { layout, equations: &[] });
        for _ in 0..2 {
            let statement = Transcript::new("test");
            let mut prover = Prover::new(
                &generators,
                statement.clone(),
                &[],
                Hedged::new(&statement, &[]).unwrap(),
            );
            system.prove(&mut prover, &[Scalar::ONE]);
            assert!(prover.finish().chunks(32).all(|element| seen.insert(element.to_vec())));
        }
    }
}

/// Commits to `variables`, and returns the slots with slot 0 as β makes it open.
fn commit<'a>(
    system: &'a System<'a, Ristretto>,
    prover: &mut Prover<'_, Ristretto>,
    variables: &[Scalar],
) -> (Vec<Scalar>, crate::qesa::Batched<'a, Ristretto>) {
    let mut slots = system.layout.fill(prover, variables).to_vec();
    prover.send_points("witness", &[Sum::over(Side::G, &slots)]);
    let batched = system.batch(prover);
    slots[0] = Scalar::ONE + (slots[0] - Scalar::ONE) * batched.beta.inverse();
    (slots, batched)
}

#[test]
fn a_witness_repaired_in_the_second_commitment() {
    let (generators, equations) = (generators(16), contradiction());
    for layout in [MASKED, COMPACT, BLINDED] {
        let system = System { layout, equations: &[&equations] };
        let forge = |prover: &mut Prover<'_, Ristretto>| {
            let (mut slots, batched) = commit(&system, prover, &[Scalar::ONE]);
            let mut value_at = |value| {
                slots[1] = value;
                dot(&slots, &batched.times(&slots, false))
            };
            let (at_zero, at_one) = (value_at(Scalar::ZERO), value_at(Scalar::ONE));
            slots[1] = at_zero * (at_zero - at_one).inverse();
            let image = batched.times(&slots, false);
            let mut second = Sum::over(Side::H, &image);
            second.add_at(Side::G, 1, slots[1]);
            prover.send_points("image", &[second]);
            let opening = batched.opening(prover, &slots, &image);
            layout.prove_product(prover, opening);
        };
        forges_only_under(&fixed("image's scale"), Table::new(&generators), &forge, &|verifier| {
            system.verify(verifier)
        });
    }
}

#[test]
fn a_first_slot_that_is_not_one() {
    let square = |sign| vec![[form(&[(1, sign)]), form(&[(1, 1)])]];
    let unsolvable =
        Quadratic(vec![square(1), square(-1), vec![[form(&[(0, 1)]), form(&[(1, 1), (0, -1)])]]]);
    let x = Mutex::new(Scalar::ZERO);
    let beta_is_x = |label, challenges: &mut [Scalar]| match label {
        "equations' weights" => *x.lock().unwrap() = challenges[0],
        "first generator's scale" => challenges[0] = *x.lock().unwrap(),
        _ => {}
    };
    let (generators, beta_is_one) = (generators(16), fixed("first generator's scale"));
    for (rig, second) in
        [(&beta_is_x as Rig<'_, ark_curve25519::Fr>, Scalar::ONE), (&beta_is_one, Scalar::ZERO)]
    {
        let system = System { layout: MASKED, equations: &[&unsolvable] };
        let forge = |prover: &mut Prover<'_, Ristretto>| {
            let (slots, batched) = commit(&system, prover, &[Scalar::ZERO, second]);
            let image = batched.times(&slots, false);
            prover.send_points("image", &[Sum::over(Side::H, &image)]);
            let opening = batched.opening(prover, &slots, &image);
            MASKED.prove_product(prover, opening);
        };
        forges_only_under(rig, Table::new(&generators), &forge, &|verifier| {
            system.verify(verifier)
        });
    }
}

#[test]
fn a_product_in_a_padding_slot() {
    const PADDING: usize = 5;
    let (equations, honest) = (contradiction(), generators(16));
    let system = System { layout: MASKED, equations: &[&equations] };
    let forge = |prover: &mut Prover<'_, Ristretto>| {
        let (slots, batched) = commit(&system, prover, &[Scalar::ONE]);
        let image = batched.times(&slots, false);
        prover.send_points("image", &[Sum::over(Side::H, &image)]);
        let mut opening = batched.opening(prover, &slots, &image);
        // Slot 14 is not in any equation but J, which gives μ away; s is −a on the padding.
        let mu = opening.b[14] * (image[14] + slots[15] - opening.a[15]).inverse();
        let excess = mu * dot(&slots, &image) * opening.a[PADDING].inverse();
        opening.b[PADDING] -= excess;
        MASKED.prove_product(prover, opening);
    };
    for (generators, verdict) in
        [(&*honest, Err(Rejection::Equation)), (&honest.with_identity_at(PADDING), Ok(()))]
    {
        let table = Table::new(generators);
        assert_eq!(
            table.verdict(&table.prove(&forge), &|verifier| system.verify(verifier)),
            verdict
        );
    }
}

#[test]
fn a_false_value_cancelled_where_the_test_vector_is_constant() {
    let from_one = |label, powers: &mut [Scalar]| {
        if label == "test vector" {
            powers.rotate_right(1);
            powers[0] = Scalar::ONE;
        }
    };
    let (generators, equations) = (generators(16), contradiction());
    let system = System { layout: MASKED, equations: &[&equations] };
    let forge = |prover: &mut Prover<'_, Ristretto>| {
        let (slots, batched) = commit(&system, prover, &[number(2)]);
        let mut image = batched.times(&slots, false);
        let value = dot(&slots, &image);
        image[0] -= value * batched.beta;
        prover.send_points("image", &[Sum::over(Side::H, &image)]);
        let opening = batched.opening(prover, &slots, &image);
        MASKED.prove_product(prover, opening);
    };
    forges_only_under(&from_one, Table::new(&generators), &forge, &|verifier| {
        system.verify(verifier)
    });
}

#[test]
fn a_false_value_carried_on_the_products_generator() {
    let (generators, equations) = (generators(16), contradiction());
    let system = System { layout: COMPACT, equations: &[&equations] };
    let forge = |prover: &mut Prover<'_, Ristretto>| {
        let (slots, batched) = commit(&system, prover, &[Scalar::ONE]);
        let image = batched.times(&slots, false);
        prover.send_points(
            "image",
            &[Sum::over(Side::H, &image).plus(Single::Product, dot(&slots, &image))],
        );
        let opening = batched.opening(prover, &slots, &image);
        COMPACT.prove_product(prover, opening);
    };
    forges_only_under(&fixed("product's scale"), Table::new(&generators), &forge, &|verifier| {
        system.verify(verifier)
    });
}

#[test]
fn copies_must_be_the_committed_values() {
    // Two commitments on key slot 1, copied to variables 2 and 3, whose sum must be 10.
    let generators = generators(16);
    let equations = Quadratic::linear([form(&[(2, 1), (3, 1), (0, -10)])]);
    let play = |rig: Option<Rig<'_, ark_curve25519::Fr>>,
                openings: [LinearForm<Fr>; 2],
                copies: [i64; 2],
                equations: &Quadratic<Fr>| {
        let sums = openings.each_ref().map(|opening| {
            let mut sum = Sum::default();
            opening.iter().for_each(|&(slot, value)| sum.add_at(Side::G, slot, value));
            sum
        });
        let commitments =
            Ristretto::encode(generators.kernels, &normalize(&generators.evaluate_vartime(&sums)));
        let table = Table { rig, ..Table::new(&generators) };
        let claim = Copies {
            layout: MASKED,
            equations,
            commitments: &commitments,
            keys: &[(1, vec![2, 3])],
        };
        let proof = table.prove(&|prover| {
            claim.prove(prover, &[1, 0, copies[0], copies[1]].map(number), &openings)
        });
        table.verdict(&proof, &|verifier| claim.verify(verifier))
    };
    let honest = |value| form(&[(1, value), (15, 99)]);
    assert_eq!(play(None, [honest(4), honest(6)], [4, 6], &equations), Ok(()));
    assert_eq!(play(None, [honest(4), honest(7)], [4, 6], &equations), Err(Rejection::Equation));

    // The first commitment has the second copy's error on its own copy's slot.
    let powers = |label, weights: &mut [Scalar]| {
        if label == "commitments' weights" {
            weights[1] = weights[0] * weights[0];
        }
    };
    let masking = || [form(&[(1, 4), (2, 1)]), honest(7)];
    let second_is_six = Quadratic::linear([form(&[(3, 1), (0, -6)])]);
    assert_eq!(play(None, masking(), [4, 6], &second_is_six), Err(Rejection::Equation));
    assert_eq!(play(Some(&powers), masking(), [4, 6], &second_is_six), Ok(()));
}

#[test]
fn every_element_counts_and_has_one_encoding() {
    let (generators, (equations, variables)) = (generators(16), squares(4));
    for layout in [MASKED, COMPACT, BLINDED] {
        let table = Table::new(&generators);
        let system = System { layout, equations: &[&equations] };
        let proof = table.prove(&|prover| system.prove(prover, &variables));
        let verdict = |proof: &[u8]| {
            Table::new(&generators).verdict(proof, &|verifier| system.verify(verifier))
        };
        for element in 0..proof.len() / 32 {
            let replaced =
                |byte| [&proof[..32 * element], &[byte; 32], &proof[32 * element + 32..]].concat();
            assert_eq!(verdict(&replaced(0)), Err(Rejection::Equation));
            assert!(matches!(
                verdict(&replaced(0xff)),
                Err(Rejection::Point(_) | Rejection::Scalar(_))
            ));
        }
        for wrong_length in [&proof[..proof.len() - 1], &[&proof[..], &[0]].concat(), &[]] {
            assert!(matches!(verdict(wrong_length), Err(Rejection::Framing(_))));
        }
    }
}

/// The last scalar of a blinded proof is F's, and no challenge of the proof follows it.
#[test]
fn two_false_proofs_do_not_cancel_in_a_batch() {
    let (generators, (equations, variables)) = (generators(12), squares(4));
    let table = Table::new(&generators);
    let system = System { layout: BLINDED, equations: &[&equations] };
    let proof = table.prove(&|prover| system.prove(prover, &variables));
    let batch = |shifts: [i8; 2]| {
        let checks = shifts.map(|shift| {
            let mut shifted = proof.clone();
            shifted[proof.len() - 32] =
                shifted[proof.len() - 32].checked_add_signed(shift).unwrap();
            let mut verifier = Verifier::new(table.statement.clone(), &shifted);
            system.verify(&mut verifier).and_then(|()| verifier.finish()).unwrap()
        });
        tacit_algebra::argument::check_all(Kernels::fastest(), checks.into())
    };
    assert_eq!(
        [[0, 0], [1, -1], [0, 1], [1, 0]].map(batch),
        [Ok(()), Err(Rejection::Equation), Err(Rejection::Equation), Err(Rejection::Equation)]
    );
}

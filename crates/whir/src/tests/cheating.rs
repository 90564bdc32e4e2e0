//! Most lies end in the last inner product. So each cheat is also shown to pass once its defence is gone.

use std::sync::{LazyLock, Mutex};

use ark_ff::{BigInteger, PrimeField};

use super::*;
use crate::work;

const SMALL: Parameters = Parameters {
    least_height: 4096,
    last_height: 64,
    queries: [12, 8, 6, 0, 0, 0],
    work_bits: 6,
    ..Parameters::STANDARD
};
const TABLE_ROWS: usize = 16;
/// A wire that holds 3, and is looked up in a range.
const DIGIT: usize = 7;
const NO_QUERIES: Option<(&str, Scalar)> = Some(("points' weight", Scalar::ZERO));
const CAUGHT: Result<(), Rejection> = Err(Rejection::InnerProduct);

/// It has three levels, and two trees of one column of wires each. The second witness is outside the table.
static CASE: LazyLock<(Circuit, [Vec<Fr>; 2])> = LazyLock::new(|| {
    let (circuit, honest) = build(SMALL, &|builder| {
        let [product, x, y] =
            [builder.public(35.into()), builder.private(5.into()), builder.private(7.into())];
        builder.enforce(&x, &y, &product);
        for digit in 0..600u64 {
            let digit = builder.private((digit % 16).into());
            builder.range_by_lookups(&digit, 4);
        }
    });
    assert_eq!(
        (circuit.shape.columns, circuit.shape.levels().count(), honest[DIGIT]),
        ([1, 1], 3, 3.into())
    );
    let mut outside = honest.clone();
    outside[DIGIT] = 16.into();
    (circuit, [honest, outside])
});

fn true_claim() -> Attempt<'static> {
    Attempt::new(&CASE.0, &CASE.1[0])
}

fn false_claim() -> Attempt<'static> {
    Attempt::new(&CASE.0, &CASE.1[1])
}

/// The size of a lie that fits the false claim, for a prover that foresees every challenge.
fn fitting<L: Fn(&'static str, &mut [u8]) + Sync>(
    attempt: Attempt<'_>,
    lies: impl Fn(Scalar) -> L,
) -> Scalar {
    root(|size| attempt.residue(&attempt.prove(&lies(size)), &attempt.publics()).unwrap())
}

#[test]
fn a_false_row_or_a_value_outside_its_table_fails_the_inner_product() {
    let mut false_row = CASE.1[0].clone();
    false_row[1] += Fr::ONE;
    assert_eq!(true_claim().verdict(&|_, _| ()), Ok(()));
    for witness in [&false_row, &CASE.1[1]] {
        let attempt = Attempt::new(&CASE.0, witness);
        let proof = attempt.prove(&|_, _| ());
        assert_eq!(crate::verify(Kernels::fastest(), &CASE.0, &witness[1..2], b"", &proof), CAUGHT);
        let refusal = crate::prove(Kernels::fastest(), &CASE.0, witness, b"").unwrap_err();
        assert!(refusal.to_string().contains("does not satisfy row"), "{refusal}");
    }
}

#[test]
fn a_public_value_cannot_be_solved_for_afterwards() {
    let proof = false_claim().prove(&|_, _| ());
    let solved = root(|public| false_claim().residue(&proof, &[public]).unwrap());
    assert_eq!(false_claim().residue(&proof, &[solved]), Ok(Scalar::ZERO));
    assert!(crate::verify(Kernels::fastest(), &CASE.0, &[solved.0], b"", &proof).is_err());
}

#[test]
fn a_multiplicity_cannot_be_solved_for_from_the_challenge() {
    let (x, mut witness) = (foreseen("challenges", 0).0, CASE.1[1].clone());
    let first_multiplicity = witness.len() - TABLE_ROWS;
    witness[first_multiplicity] += x / (x - Fr::from(16)) - x / (x - Fr::from(3));
    let attempt = Attempt::new(&CASE.0, &witness);
    assert_eq!(Attempt { rigged: &["challenges"], ..attempt }.verdict(&|_, _| ()), Ok(()));
    assert_eq!(attempt.verdict(&|_, _| ()), CAUGHT);
}

/// The verdict on a false claim, whose prover changes the message with this `label` to suit its error.
fn with_error(
    rigged: &[&str],
    label: &str,
    change: impl Fn(&mut [Scalar], Scalar) + Sync,
) -> Result<(), Rejection> {
    let error = Mutex::new(Scalar::ZERO);
    let learn = at("error", 0, |found| *error.lock().unwrap() = found[0]);
    let lie = at(label, 0, |message| change(message, *error.lock().unwrap()));
    Attempt { rigged, ..false_claim() }
        .verdict(&|label, bytes| (learn(label, bytes), lie(label, bytes)).1)
}

#[test]
fn neither_side_can_be_solved_for() {
    let lambda = foreseen("sides' weight", 0);
    for (side, weight) in [lambda, lambda * lambda].into_iter().enumerate() {
        let change = |sides: &mut [Scalar], error| {
            sides[side] += (sides[1 - side] + weight).inverse() * error
        };
        assert_eq!(with_error(&["sides' weight"], "sides", change), Ok(()));
        assert_eq!(with_error(&[], "sides", change), CAUGHT);
    }
}

#[test]
fn the_masks_sum_cannot_be_solved_for() {
    let weight =
        foreseen("pads' weight", 0) * foreseen("mask's weight", 0) * Scalar::from_u64(2).inverse();
    let change = |mask: &mut [Scalar], error| mask[0] += weight * error;
    assert_eq!(with_error(&["pads' weight", "mask's weight"], "mask", change), Ok(()));
    assert_eq!(with_error(&["pads' weight"], "mask", change), CAUGHT);
}

#[test]
fn wires_and_pads_cannot_trade_places() {
    let (shape, part) = (CASE.0.shape, Scalar::from_u64(9));
    for slot in [0, shape.wire_slots()] {
        // Both trees hold `part` less in this slot of each column of wires, and P holds that much more.
        let mut unit = vec![Scalar::ZERO; shape.height];
        unit[slot] = part;
        let domain = tacit_kernels::Domain::new(Kernels::fastest(), 4 * shape.height).unwrap();
        let codeword = crate::merkle::encode(&domain, &[&unit], 4 * shape.height);
        let moved = |codewords: &mut [Scalar]| {
            let signs = [-Scalar::ONE, Scalar::ONE];
            for (column, sign) in codewords.chunks_mut(4 * shape.height).zip(signs) {
                column
                    .iter_mut()
                    .zip(&*codeword)
                    .for_each(|(value, raw)| *value += sign * bytemuck::cast::<_, Scalar>(*raw));
            }
        };
        let verdict = |replaced| {
            let lies: [Lies<'_>; 4] = [
                &at("codewords", 0, moved),
                &at("codewords", 1, moved),
                &at("folded wires", 0, |folded| folded[slot] -= part),
                &at("pads to add", 0, |pads| pads[slot] += part),
            ];
            Attempt { replaced, ..true_claim() }
                .verdict(&|label, bytes| lies.iter().for_each(|lie| lie(label, bytes)))
        };
        assert_eq!([verdict(Some(("pads' weight", Scalar::ONE))), verdict(None)], [Ok(()), CAUGHT]);
    }
}

#[test]
fn a_pad_cannot_change_and_no_column_has_a_higher_degree() {
    let shape = CASE.0.shape;
    let foreseeing = Attempt { rigged: ALL_CHALLENGES, ..false_claim() };
    let unqueried = Attempt { replaced: NO_QUERIES, ..foreseeing };
    let pad = |size| at("pads to add", 0, move |pads| pads[shape.wire_slots()] += size);
    let size = fitting(unqueried, pad);
    assert_eq!(
        [unqueried, foreseeing].map(|attempt| attempt.verdict(&pad(size))),
        [Ok(()), CAUGHT]
    );

    let level = shape.levels().next().unwrap();
    let points = work::points(level, &Vec::from_iter(0..level.length));
    let higher = |codewords: &mut [Scalar]| {
        let powers =
            points.iter().map(|point| as_in_a_leaf(point.0.pow([level.height as u64]).into()));
        codewords.iter_mut().zip(powers).for_each(|(value, power)| *value += power);
    };
    for tree in 0..2 {
        let verdict =
            |replaced| Attempt { replaced, ..true_claim() }.verdict(&at("codewords", tree, higher));
        assert_eq!([verdict(NO_QUERIES), verdict(None)], [Ok(()), CAUGHT]);
    }
}

#[test]
fn no_levels_polynomial_can_be_fitted_to_a_false_claim() {
    let strict = Attempt { rigged: ALL_CHALLENGES, ..false_claim() };
    let unqueried = Attempt { replaced: NO_QUERIES, ..strict };
    let unchecked = Attempt { ignored: Some(Rejection::LastValues), ..strict };
    for (level, lax, rejection) in
        [(0, unqueried, CAUGHT), (1, unqueried, CAUGHT), (2, unchecked, Err(Rejection::LastValues))]
    {
        let lies = |size| at("polynomial", level, move |polynomial| polynomial[0] += size);
        let size = fitting(lax, lies);
        assert_eq!([lax, strict].map(|attempt| attempt.verdict(&lies(size))), [Ok(()), rejection]);
    }
}

#[test]
fn no_trees_leaves_can_be_changed_to_match() {
    let strict = Attempt { rigged: ALL_CHALLENGES, ..false_claim() };
    let of_second = (foreseen("mask's weight", 0) * foreseen("point", 0)).inverse();
    // Each has the entries of a leaf that change, and by what share of the polynomial's change.
    let trees = [
        (0, 0, 3..4, Scalar::ONE),
        (0, 1, 1..2, of_second),
        (1, 0, 0..8, Scalar::ONE),
        (2, 0, 0..8, Scalar::ONE),
    ];
    for (nth, (level, tree, entries, share)) in trees.into_iter().enumerate() {
        let lies = |size: Scalar| {
            let entries = entries.clone();
            let polynomial = at("polynomial", level, move |polynomial| polynomial[0] += size);
            let leaves = at("leaves", nth, move |leaves| {
                let changed =
                    leaves.chunks_mut(entries.end).flat_map(|leaf| &mut leaf[entries.clone()]);
                changed.for_each(|entry| *entry += as_in_a_leaf(size * share));
            });
            move |label: &'static str, bytes: &mut [u8]| {
                (polynomial(label, bytes), leaves(label, bytes)).1
            }
        };
        let rejection = Rejection::Root { level, tree };
        let lax = Attempt { ignored: Some(rejection), ..strict };
        let size = fitting(lax, lies);
        assert_eq!(
            [lax, strict].map(|attempt| attempt.verdict(&lies(size))),
            [Ok(()), Err(rejection)]
        );
    }
}

#[test]
fn each_sample_must_be_right() {
    for level in 0..2 {
        let verdict = |replaced| {
            Attempt { replaced, ..true_claim() }
                .verdict(&at("sample", level, |sample| sample[0] += Scalar::ONE))
        };
        assert_eq!([verdict(NO_QUERIES), verdict(None)], [Ok(()), CAUGHT]);
    }
}

#[test]
fn each_level_needs_its_work_and_no_lesser_nonce_has_any() {
    for level in 0..3 {
        let verdict = |ignored| {
            let seen = AtomicUsize::new(0);
            Attempt { ignored, ..true_claim() }.verdict(&|label, nonce| {
                if label == "nonce" && seen.fetch_add(1, Ordering::Relaxed) == level {
                    let least: u32 = bytemuck::pod_read_unaligned(nonce);
                    nonce.copy_from_slice(&least.wrapping_sub(1).to_le_bytes());
                }
            })
        };
        assert_eq!(
            [verdict(Some(Rejection::Work(level))), verdict(None)],
            [Ok(()), Err(Rejection::Work(level))]
        );
    }
    for key in 0..20 {
        let least = (0..).find(|nonce: &u32| work::holds(&[key; 32], &nonce.to_le_bytes(), 10));
        assert_eq!(Some(work::search(Kernels::fastest(), &[key; 32], 10)), least);
    }
}

#[test]
fn a_malformed_proof_names_its_fault() {
    let (attempt, publics) = (true_claim(), true_claim().publics());
    let proof = attempt.prove(&|_, _| ());
    let fault = |proof: &[u8]| attempt.residue(proof, &publics).unwrap_err().to_string();
    assert!(fault(&proof[..proof.len() - 1]).starts_with("the proof ends inside its paths"));
    assert!(fault(&[&proof[..], &[0]].concat()).starts_with("the proof has 1 bytes after"));
    assert!(
        fault(&[&proof[..], &[0; 1 << 16]].concat()).contains("one of this statement has at most")
    );
    assert_eq!(attempt.residue(&proof, &[]), Err(Rejection::PublicCount { found: 0, expected: 1 }));

    let add_modulus = |bytes: &mut [u8]| {
        let mut integer = ark_ff::BigInt::<4>(bytemuck::pod_read_unaligned(&bytes[..32]));
        assert!(!integer.add_with_carry(&Fr::MODULUS));
        bytes[..32].copy_from_slice(&integer.to_bytes_le());
    };
    let mut unreduced = proof.clone();
    add_modulus(&mut unreduced[6 + 64..]);
    assert_eq!(attempt.residue(&unreduced, &publics), Err(Rejection::Scalar("round")));
    // A whole codeword, so that its tree has the root that was sent.
    let in_leaves = |label, bytes: &mut [u8]| {
        bytes.chunks_mut(32).filter(|_| label == "codewords").for_each(add_modulus)
    };
    assert_eq!(attempt.verdict(&in_leaves), Err(Rejection::Scalar("leaves")));
}

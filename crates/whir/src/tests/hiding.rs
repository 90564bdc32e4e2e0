//! With the challenges and x₁, x₂ fixed, what a verifier sees is affine in the prover's other randomness.
//! It hides the witness just if another witness moves it within the span of that randomness.

use std::collections::HashSet;
use std::sync::Mutex;

use super::*;

const QUERIES: usize = 6;
const TINY: Parameters = Parameters {
    least_height: 64,
    last_height: 64,
    pad_slots: 24,
    random_slots: 8,
    queries: [QUERIES; 6],
    work_bits: 0,
    ..Parameters::STANDARD
};
const MASKS: [&str; 3] = ["random slots", "pad column", "mask column"];

/// One level of two trees. `root` is the first wire, and only its square is public.
fn case(parameters: Parameters, root: i64) -> (Circuit, Vec<Fr>) {
    build(parameters, &|builder| {
        let (square, root) = (builder.public(25.into()), builder.private(root.into()));
        builder.enforce(&root, &root, &square);
        let memory = builder.memory(&vec![root; 32]);
        for index in 0..60 {
            let index = builder.private((index % 32).into());
            builder.read(&memory, &index);
        }
    })
}

/// The scalars under each of these labels, in order.
fn record(
    attempt: Attempt<'_>,
    labels: &[&str],
    lies: Lies<'_>,
) -> Vec<(&'static str, Vec<Scalar>)> {
    let seen = Mutex::new(Vec::new());
    attempt.prove(&|label, bytes| {
        lies(label, bytes);
        if labels.contains(&label) {
            seen.lock()
                .unwrap()
                .push((label, bytes.chunks(32).map(bytemuck::pod_read_unaligned).collect()));
        }
    });
    seen.into_inner().unwrap()
}

/// The view, with a and b first, when all randomness is zero but for these `blinders` and one `unit`.
fn view(
    circuit: &Circuit,
    witness: &[Fr],
    blinders: [Scalar; 2],
    unit: Option<(&str, usize)>,
) -> Vec<Scalar> {
    let lies = |label: &'static str, bytes: &mut [u8]| match label {
        "blinders" => bytes.copy_from_slice(bytemuck::bytes_of(&blinders)),
        "positions" => bytes
            .copy_from_slice(&bytemuck::bytes_of(&[3usize, 20, 77, 130, 131, 250])[..bytes.len()]),
        _ if MASKS.contains(&label) => {
            bytes.fill(0);
            if let Some((_, slot)) = unit.filter(|&(mask, _)| mask == label) {
                bytes[32 * slot..][..32].copy_from_slice(bytemuck::bytes_of(&Scalar::ONE));
            }
        }
        _ => (),
    };
    // The seed gives only salts here, and through them the number of distinct positions.
    let views = (0..).map(|seed| {
        let attempt = Attempt { seed, rigged: ALL_CHALLENGES, ..Attempt::new(circuit, witness) };
        let mut seen = record(attempt, &["sides", "round", "mask", "polynomial", "leaves"], &lies);
        seen.sort_by_key(|&(label, _)| label != "sides");
        let mut trees = circuit.shape.trees(0).into_iter();
        let parts = seen.into_iter().map(|(label, scalars)| {
            match (label == "leaves").then(|| trees.next().unwrap()) {
                Some(entries) if scalars.len() < QUERIES * entries => None,
                Some(entries) => {
                    Some(scalars.chunks(entries).flat_map(|leaf| leaf[1..].to_vec()).collect())
                }
                None => Some(scalars),
            }
        });
        parts.collect::<Option<Vec<_>>>()
    });
    views.flatten().next().unwrap().concat()
}

fn minus(a: Vec<Scalar>, b: &[Scalar]) -> Vec<Scalar> {
    a.into_iter().zip(b).map(|(a, &b)| a - b).collect()
}

fn rank<'a>(vectors: impl Iterator<Item = &'a Vec<Scalar>>) -> usize {
    let mut basis = Vec::<(usize, Vec<Scalar>)>::new();
    for mut vector in vectors.cloned() {
        for (pivot, other) in &basis {
            let factor = -vector[*pivot];
            Kernels::fastest().columns().add_multiple(&mut vector, factor, other);
        }
        if let Some(pivot) = vector.iter().position(|&entry| entry != Scalar::ZERO) {
            let inverse = tacit_algebra::scalars::invert_vartime(vector[pivot]);
            basis.push((pivot, vector.into_iter().map(|entry| entry * inverse).collect()));
        }
    }
    basis.len()
}

#[test]
fn another_witness_moves_the_view_within_the_span_of_the_masks_and_of_no_fewer() {
    let [(circuit, witness), (_, other)] = [5, -5].map(|root| case(TINY, root));
    let shape = circuit.shape;
    assert!(shape.columns[1] > 0 && witness[2] != other[2]);

    // The randomness is wherever two honest provers differ.
    let [first, second] = [0, 1].map(|seed| {
        record(Attempt { seed, ..Attempt::new(&circuit, &witness) }, &MASKS, &|_, _| ())
    });
    let differing = first.iter().zip(&second).flat_map(|((label, a), (_, b))| {
        (0..a.len()).filter(|&slot| a[slot] != b[slot]).map(|slot| (*label, slot))
    });
    let zeros = [Scalar::ZERO; 2];
    let base = view(&circuit, &witness, zeros, None);
    let directions = Vec::from_iter(
        differing.map(|unit| (unit, minus(view(&circuit, &witness, zeros, Some(unit)), &base))),
    );
    assert_eq!(rank(directions.iter().map(|(_, direction)| direction)), base.len() - 3 - QUERIES);

    let blinders =
        [0, 1].map(|side| root(|x| view(&circuit, &other, [x; 2], None)[side] - base[side]));
    let is_hidden = |blinders, is_held: &dyn Fn(&str, usize) -> bool| {
        let difference = minus(view(&circuit, &other, blinders, None), &base);
        let free = directions
            .iter()
            .filter(|&&((label, slot), _)| !is_held(label, slot))
            .map(|(_, direction)| direction);
        rank(free.clone()) == rank(free.chain([&difference]))
    };
    let last_pad = shape.wire_slots() + 2 * (shape.row_bits + shape.column_bits()) - 1;
    let too_few = shape.height - TINY.random_slots..shape.height - (QUERIES - 1);
    assert!(is_hidden(blinders, &|_, _| false));
    assert!(!is_hidden(zeros, &|_, _| false));
    assert!(!is_hidden(blinders, &|label, slot| (label, slot) == ("pad column", last_pad)));
    assert!(!is_hidden(blinders, &|label, slot| (label, slot) == ("mask column", 0)));
    assert!(!is_hidden(blinders, &|label, slot| label == "random slots" && too_few.contains(&slot)));
}

#[test]
fn two_proofs_share_no_salt_no_opened_value_and_no_blinder() {
    let (circuit, witness) = case(Parameters::STANDARD, 5);
    let (_, other) = case(Parameters::STANDARD, -5);
    // A generator that repeats still gives another witness other masks.
    let opened = [(0, &witness), (1, &witness), (0, &other)].map(|(seed, witness)| {
        record(
            Attempt { seed, ..Attempt::new(&circuit, witness) },
            &["leaves", "blinders"],
            &|_, _| (),
        )
    });
    let entries = Vec::from_iter(
        opened.iter().flatten().flat_map(|(_, scalars)| scalars).map(bytemuck::bytes_of),
    );
    assert!(entries.len() > 1000);
    assert_eq!(HashSet::<_>::from_iter(&entries).len(), entries.len());

    let [first, second] =
        [(); 2].map(|()| crate::prove(Kernels::fastest(), &circuit, &witness, b"").unwrap());
    let seen = HashSet::<_>::from_iter(first.windows(32));
    assert!(!second.windows(32).any(|window| seen.contains(window)));
}

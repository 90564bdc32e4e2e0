//! Mixers that change the list, and then prove as an honest one would.

use ark_ec::short_weierstrass::Projective;
use tacit_kernels::{Point, normalize, to_affine};

use super::*;
use crate::shuffle::proof::{Shape, statement};
use crate::shuffle::{self, List, SecretKey};

type Row = [Projective<Ristretto>; 4];

/// Three rows of two ciphertexts.
fn input() -> (SecretKey, List) {
    let key = SecretKey::generate().unwrap();
    let list =
        shuffle::encrypt(Kernels::fastest(), &key.public_key(), &["a", "b", &"c".repeat(31)], None)
            .unwrap();
    (key, list)
}

/// How a mixer departs from passing its rows on in order.
#[derive(Clone, Copy)]
struct Mixer<'a> {
    change: fn(&mut [Row]),
    order: [usize; 3],
    /// y, from e.
    weights: fn([Scalar; 3]) -> [Scalar; 3],
    repairs_factors: bool,
    rig: Option<Rig<'a, ark_curve25519::Fr>>,
}

const HONEST: Mixer<'_> =
    Mixer { change: |_| {}, order: [0, 1, 2], weights: |e| e, repairs_factors: false, rig: None };

fn verdict(mixer: Mixer<'_>) -> Result<(), Rejection> {
    let (kernels, (_, input)) = (Kernels::fastest(), input());
    let mut rows = Vec::from_iter(
        input.points.iter().map(|point| Projective::from(to_affine::<Ristretto>(point).unwrap())),
    );
    (mixer.change)(rows.as_chunks_mut().0);
    let (points, randomness) = (normalize(&rows), [5, 6, 7, 8, 9, 10].map(number));
    let output = List::rerandomised(kernels, input.key, 2, &randomness, |place| &points[place]);

    let shape = Shape::of(&input);
    let generators = generators(shape.layout.length);
    let table = Table {
        generators: &generators,
        statement: statement(&input, &output, b""),
        rig: mixer.rig,
    };
    let proof = table.prove(&|prover| {
        let (order, e) = shape.commit_to_order(prover, &mixer.order);
        let y = (mixer.weights)(mixer.order.map(|row| e[row]));
        let (committed, factors) = shape.commit_to_challenges(prover, &e, &y, &randomness);
        let mut claimed = committed.clone();
        if mixer.repairs_factors {
            claimed[1..4].copy_from_slice(&e);
        }
        let mut slots = shape.running_products(prover, &factors, [&order, &claimed]);
        (1..4).for_each(|row| slots[row] = claimed[row] - committed[row]);
        shape.finish(prover, &output, factors, slots, [&order, &committed]);
    });
    shape.check(kernels, table.verifier(&proof), [&input, &output])?.holds_over(&generators)
}

fn shift() -> Projective<Ristretto> {
    ark_ec::PrimeGroup::generator()
}

#[test]
fn only_a_permutation_passes() {
    assert_eq!(verdict(HONEST), Ok(()));
    assert_eq!(
        verdict(Mixer { change: |rows| rows.rotate_left(1), order: [1, 2, 0], ..HONEST }),
        Ok(())
    );
    let changes: [fn(&mut [Row]); 7] = [
        |rows| rows[1] = rows[0],
        |rows| rows[1] = Row::default(),
        |rows| rows[2][3] += shift(),
        |rows| rows.swap(0, 1),
        |rows| {
            (rows[0][2], rows[0][3], rows[1][2], rows[1][3]) =
                (rows[1][2], rows[1][3], rows[0][2], rows[0][3])
        },
        |rows| (rows[0][1], rows[1][1]) = (rows[0][1] + shift(), rows[1][1] - shift()),
        |rows| (rows[0][1], rows[0][3]) = (rows[0][1] + shift(), rows[0][3] - shift()),
    ];
    for change in changes {
        assert_eq!(verdict(Mixer { change, ..HONEST }), Err(Rejection::Equation));
    }
    assert_eq!(
        verdict(Mixer { change: changes[0], order: [0, 0, 2], ..HONEST }),
        Err(Rejection::Equation)
    );
}

/// The weighted sums agree, so only the product stands in the way.
#[test]
fn a_row_that_is_the_sum_of_two() {
    let adder = Mixer {
        change: |rows| rows[0] = std::array::from_fn(|place| rows[0][place] + rows[1][place]),
        weights: |[a, b, c]| [a, b - a, c],
        ..HONEST
    };
    let (repairer, weakened) = (Mixer { repairs_factors: true, ..adder }, fixed("factors' scale"));
    assert_eq!(
        [adder, repairer, Mixer { rig: Some(&weakened), ..adder }].map(verdict),
        [Err(Rejection::Equation); 3]
    );
    assert_eq!(verdict(Mixer { rig: Some(&weakened), ..repairer }), Ok(()));
}

#[test]
fn identity_ciphertexts_and_rows_that_are_no_text() {
    let (kernels, (secret_key, list)) = (Kernels::fastest(), input());
    let (key, mut points) = (list.key, list.points.clone());
    points[..4].fill(Point::<Ristretto>::default());
    points.swap(5, 4);
    let list = List::rerandomised(kernels, key, 2, &[Scalar::ZERO; 6], |place| &points[place]);
    assert_eq!(list.as_bytes()[46..][..128], [0; 128]);

    let (mixed, proof) = shuffle::mix(kernels, &key, &list, b"").unwrap();
    shuffle::verify(kernels, &key, [&list, &mixed], &proof, b"").unwrap();
    let mut messages = shuffle::decrypt(&secret_key, &mixed).unwrap();
    messages.sort();
    assert_eq!(messages, [None, Some(String::new()), Some("c".repeat(31))]);
}

#[test]
fn a_row_holds_nothing_after_its_message() {
    let piece = |bytes: &[u8], length: u8| {
        let mut plain = [0; 32];
        plain[1..][..bytes.len()].copy_from_slice(bytes);
        plain[31] = length;
        plain
    };
    let rows = [
        [piece(b"yes", 3), piece(b"", 0)],
        [piece(b"yes!", 3), piece(b"", 0)],
        [piece(b"ye", 2), piece(b"s", 1)],
    ];
    assert_eq!(
        rows.map(|row| shuffle::read_row(row.into_iter())),
        [Some("yes".to_owned()), None, None]
    );
}

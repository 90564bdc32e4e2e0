//! A proof shows linear functions of its random values. These tests count them, as ranks.

use std::collections::HashSet;

use ark_ff::Field;
use tacit_algebra::scalars::invert_vartime;

use super::*;
use crate::mask;
use crate::shape::RANDOM_ROWS;
use tacit_algebra::multilinear;
use tacit_algebra::scalars;

fn rank(mut rows: Vec<Vec<Scalar>>) -> usize {
    (0..rows[0].len()).fold(0, |rank, column| {
        let Some(pivot) = rows.iter().position(|row| row[column] != Scalar::ZERO) else {
            return rank;
        };
        let pivot = rows.swap_remove(pivot);
        for row in &mut rows {
            let factor = row[column] * invert_vartime(pivot[column]);
            row.iter_mut().zip(&pivot).for_each(|(value, entry)| *value -= factor * entry);
        }
        rank + 1
    })
}

fn any<const N: usize>(seed: u64) -> [Scalar; N] {
    std::array::from_fn(|index| Fr::from(seed + index as u64).pow([1001]).into())
}

fn unit(length: usize, place: usize) -> Vec<Scalar> {
    (0..length).map(|index| Scalar::from_u64((index == place).into())).collect()
}

#[test]
fn the_random_rows_hide_a_commitment_and_both_evaluations() {
    let ([tau], point, kernels) = (any(2), any::<5>(9), Kernels::fastest());
    for length in RANDOM_ROWS + 3..=32 {
        let shown = |row: usize| {
            let column = unit(length, row);
            vec![
                scalars::horner(&column, tau),
                multilinear::evaluate(kernels, &column, &point),
                multilinear::evaluate(kernels, &column[1..], &point),
            ]
        };
        assert_eq!(rank((length - RANDOM_ROWS..length).map(shown).collect()), 3);
    }
}

#[test]
fn the_mask_hides_the_rounds_whatever_its_own_opening_shows() {
    let ([tau, r], point, test_point) = (any(2), any::<3>(9), any::<3>(20));
    let shown = Vec::from_iter((0..mask::length(3)).map(|place| {
        let own = unit(mask::length(3), place);
        let cross = mask::cross_terms(&own, &point);
        let rounds = (0..3).flat_map(|round| mask::of_round(&own, round).to_vec());
        let opened =
            [(&own[..], tau), (&own, r), (&own, invert_vartime(r)), (&cross, tau), (&cross, r)]
                .map(|(polynomial, x)| scalars::horner(polynomial, x));
        Vec::from_iter(rounds.chain([mask::weighted_sum(&own, &test_point)]).chain(opened))
    }));
    assert_eq!(rank(shown.clone()), shown[0].len());
}

#[test]
fn two_proofs_share_no_element() {
    let game = Game::new(&every_gate);
    for scheme in SCHEMES {
        let proofs = [(); 2].map(|()| game.prove(scheme, &game.claim(), None).unwrap()).concat();
        assert_eq!(HashSet::<_>::from_iter(proofs.chunks(32)).len(), proofs.len() / 32);
    }
}

#[test]
fn every_column_has_its_random_rows() {
    let (game, counted) = (Game::new(&every_gate), std::sync::Mutex::new(HashSet::new()));
    let count = |label: &str, columns: &mut [Values]| {
        let random = columns
            .iter()
            .filter(|_| ["wires", "running columns"].contains(&label))
            .flat_map(|column| &column[game.circuit.shape.rows + 2..]);
        counted.lock().unwrap().extend(random.map(|value| value.0));
    };
    game.cheat(Scheme::Kzg, count, |_, _| ());
    assert_eq!(counted.into_inner().unwrap().len(), 7 * RANDOM_ROWS);
}

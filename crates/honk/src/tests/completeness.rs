use ark_ff::Field;
use tacit_core::bytes::Reader;

use super::*;
use crate::column;
use tacit_algebra::multilinear;

#[test]
fn every_gate_proves_on_every_kernel() {
    let mut game = Game::new(&every_gate);
    assert!((column::ARITHMETIC..=column::LOOKUP).all(|gate| game.circuit.shape.has(gate)));
    for scheme in SCHEMES {
        let proofs = Vec::from_iter(Kernels::available().into_iter().map(|kernels| {
            game.kernels = kernels;
            let proof = game.cheat(scheme, |_, _| (), |_, _| ());
            assert_eq!(
                (game.verify(scheme, &game.claim(), &proof), proof.len()),
                (Ok(()), game.circuit.shape.proof_bytes(scheme))
            );
            proof
        }));
        assert!(proofs.iter().all(|proof| *proof == proofs[0]));
    }
}

#[test]
fn sums_of_every_length_fill_traces_of_every_length() {
    for length in (0..14).chain([25, 26, 27, 57, 58, 59]) {
        let game = Game::new(&|builder| {
            let mut sum = Fr::ONE.into();
            for index in 0..length {
                let square = builder.product(&sum, &-sum.clone());
                sum = if length < 14 {
                    builder.private(Fr::from(index)) * Fr::from(3) + &sum + &square
                } else {
                    square + Fr::from(2)
                };
            }
            (length % 2 == 1).then(|| builder.reveal(&sum));
        });
        for scheme in SCHEMES {
            let proof = game.prove(scheme, &game.claim(), None).unwrap();
            assert_eq!(
                (game.verify(scheme, &game.claim(), &proof), proof.len()),
                (Ok(()), game.circuit.shape.proof_bytes(scheme))
            );
        }
    }
}

#[test]
fn a_circuit_pays_only_for_its_relations() {
    let plain = Game::new(&|builder| _ = builder.private_bit(true)).circuit.shape;
    assert_eq!(
        (plain.witness().len(), plain.shifted(), plain.fixed().len()),
        (5, vec![3, column::PRODUCT], 7)
    );
}

#[test]
fn the_verifier_computes_the_columns_that_the_prover_lays_out() {
    let point = [3, 5, 7, 11, 13].map(Scalar::from_u64);
    for rows in 1..=26 {
        let columns = crate::prover::computed_columns(rows, &[]);
        let expected = [0, 1, 2]
            .map(|column| multilinear::evaluate(Kernels::fastest(), &columns[column], &point));
        assert_eq!(crate::Shape { rows, publics: 0, fixed: 0 }.computed_at(&point), expected);
    }
}

#[test]
fn a_damaged_trace_or_key_gives_an_error_or_a_true_proof() {
    let game = Game::new(&|builder| {
        let value = builder.public(Fr::from(5));
        builder.chunks(&value, &[1, 2]);
        builder.to_bits(&value, 5);
    });
    let mut file = Vec::new();
    game.circuit.trace.write(&mut file);
    game.key.write(&mut file);
    let prove = |file: &[u8]| {
        let mut reader = Reader::new(file);
        let (trace, key) = (Trace::read(&mut reader)?, kzg::ProvingKey::read(&mut reader)?);
        key.prove(game.kernels, &Circuit::new(trace)?, &game.claim(), &game.witness)
    };
    prove(&file).unwrap();
    for place in (0..file.len()).step_by(7) {
        let mut damaged = file.clone();
        damaged[place] ^= 1;
        assert!(
            prove(&damaged)
                .iter()
                .all(|proof| game.verify(Scheme::Kzg, &game.claim(), proof).is_ok()),
            "byte {place}"
        );
    }
}

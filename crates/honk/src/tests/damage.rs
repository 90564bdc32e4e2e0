//! Keys, traces and proofs with one fault, which must be named.

use tacit_circuit::r1cs::MAX_WIRES;
use tacit_core::bytes::{Reader, Writer};

use super::*;
use crate::column::{ARITHMETIC, FIXED};
use crate::trace::Gate;
use crate::{MAX_ROWS, Point, Shape};

fn square(builder: &mut Builder<Fr>) {
    let root = builder.private(Fr::from(3));
    let square = builder.product(&root, &root);
    builder.reveal(&square);
}

#[track_caller]
fn fails<T>(result: Result<T, impl ToString>, cause: &str) {
    let found = result.err().map(|error| error.to_string());
    assert!(found.as_ref().is_some_and(|found| found.contains(cause)), "{cause}: {found:?}");
}

#[test]
fn a_shape_that_no_circuit_has_is_refused() {
    let read = |shape: [u32; 3]| {
        let mut file = Vec::new();
        file.put(&shape);
        Shape::read(&mut Reader::new(&file))
    };
    let (most, gates) = (MAX_ROWS as u32, 1 << (ARITHMETIC - FIXED.start));
    assert!(read([1, 0, 0]).is_ok() && read([most, most, gates]).is_ok());
    // Without arithmetic gates, as in the last, nothing would read the public value.
    for shape in [[0, 0, 0], [most + 1, 0, 0], [1, 2, gates], [1, 0, 1 << FIXED.len()], [1, 1, 0]] {
        fails(read(shape), "no circuit has this shape");
    }
}

#[test]
fn a_traces_sizes_must_fit_one_another_and_the_limit() {
    let mut trace = Game::new(&square).circuit.trace;
    trace.gates = vec![Gate::default(); 2];
    let mut read = |sizes: [usize; 3]| {
        [trace.wires, trace.publics, trace.variables] = sizes;
        trace.origins = vec![0; trace.gates().saturating_sub(trace.publics)];
        let mut file = Vec::new();
        trace.write(&mut file);
        Trace::read(&mut Reader::new(&file))
    };
    assert!(read([3, 2, 5]).is_ok() && read([MAX_WIRES, 0, MAX_WIRES]).is_ok());
    for sizes in [[2, 2, 2], [4, 3, 4], [3, 2, 2], [3, 2, 6]] {
        fails(read(sizes), "an index out of range");
    }
    fails(read([MAX_WIRES + 1, 0, MAX_WIRES + 1]), "wires or more; the limit is");
}

#[test]
fn a_key_must_have_true_powers_and_its_circuits_shape_and_columns() {
    let game = Game::new(&square);
    let mut file = Vec::new();
    game.key.write(&mut file);
    let read = |file: &[u8]| kzg::ProvingKey::read(&mut Reader::new(file)).unwrap();
    let check = |key: &kzg::ProvingKey| key.check(game.kernels, &game.circuit);
    check(&read(&file)).unwrap();

    let [mut other_shape, mut other_columns] = [read(&file), read(&file)];
    other_shape.verifying.shape.publics = 0;
    other_columns.verifying.fixed.swap(0, 1);
    fails(check(&other_shape), "is not that of its trace");
    fails(check(&other_columns), "is not that of its trace");
    fails(
        other_shape.prove(game.kernels, &game.circuit, &game.claim(), &game.witness),
        "it is for another circuit",
    );

    // No fixed column reaches the last power, so their commitments still match.
    let last = file.len() - size_of::<Point>();
    file.copy_within(last - size_of::<Point>()..last, last);
    fails(check(&read(&file)), "not the powers of one τ");
}

#[test]
fn a_proof_that_ends_between_two_messages_is_named_as_short() {
    let game = Game::new(&square);
    let proof = game.cheat(Scheme::Ipa, |_, _| (), |_, _| ());
    let short = &proof[..proof.len() - 64];
    fails(game.verify(Scheme::Ipa, &game.claim(), short), "ends inside its answers");
}

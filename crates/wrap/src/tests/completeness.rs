//! Honest proofs, their cost, and what they show.

use std::collections::HashSet;

use ark_std::UniformRand;
use sha2::Digest;
use tacit_algebra::Native;
use tacit_circuit::boolean::{GateKind, bristol, chain};
use tacit_circuit::hashes::{Framing, HashFunction};

use super::*;
use crate::code::{Encoder, parity_by_sums};

fn hash_case(function: HashFunction, message: &[u8]) -> Case {
    Case::solved(
        Relation::hash(&Framing::new(function, message.len())).unwrap(),
        &Bits::from_bytes(message),
    )
}

#[test]
fn the_convolution_is_the_code() {
    let mut rng = ark_std::test_rng();
    for (data_columns, parity_columns) in
        [(1, 254), (2, 2), (255, 254), (256, 256), (257, 254), (700, 254)]
    {
        let data = Vec::from_iter((0..data_columns).map(|_| Fr::rand(&mut rng)));
        for kernels in [Kernels::PORTABLE, Kernels::fastest()] {
            let parity = Encoder::new(kernels, data_columns, parity_columns)
                .parity(Scalar::wrap_slice(&data));
            assert!(Scalar::peel_slice(&parity) == parity_by_sums::<Native>(&data, parity_columns));
        }
    }
}

#[test]
fn hashes_give_their_digests_and_prove_across_kernels() {
    let message = Vec::from_iter((0..70u8).map(|byte| byte.wrapping_mul(157)));
    let cases = [0, 1, 55, 70]
        .map(|length| (HashFunction::Sha256, length, sha2::Sha256::digest(&message[..length])));
    let others = [
        (HashFunction::Sha3_256, 9, sha3::Sha3_256::digest(&message[..9])),
        (HashFunction::Blake2s, 70, blake2::Blake2s256::digest(&message)),
    ];
    for (function, length, mut digest) in cases.into_iter().chain(others) {
        let case = hash_case(function, &message[..length]);
        digest.reverse();
        assert_eq!(case.publics, public_elements(b"test", &Bits::from_bytes(&digest), &[]));
        let kernels = if length == 1 { Kernels::PORTABLE } else { Kernels::fastest() };
        let proof = crate::prove(kernels, &case.claim(), &case.witness).unwrap();
        assert_eq!(proof.len(), case.relation.layout().proof_bytes());
        assert_eq!(crate::verify(Kernels::fastest(), &case.claim(), &proof), Ok(()));
    }
}

#[test]
fn every_input_of_a_circuit_with_each_kind_of_gate_gives_its_outputs() {
    let text = b"9 13\n2 2 2\n1 3\n1 1 0 4 INV\n2 1 4 2 5 AND\n2 1 5 1 6 XOR\n1 1 6 7 INV\n2 1 7 7 8 AND\n1 1 1 9 EQ\n2 1 3 9 10 AND\n2 1 8 4 11 XOR\n2 1 11 6 12 AND\n";
    let circuit = bristol::read(text).unwrap().with_public_inputs(&[1]).unwrap();
    for value in 0..16u8 {
        let inputs = Bits::from_bytes(&[value]).slice(0, 4);
        let case = Case::solved(Relation::circuit(&circuit).unwrap(), &inputs).with_code(2);
        let public = Bits::concat([inputs.slice(2, 2), circuit.evaluate(&inputs).outputs].iter());
        assert_eq!(case.publics, public_elements(b"test", &public, &[]));
        assert_eq!(case.verdict_on(Cheat::default()), Ok(()));
    }
}

#[test]
fn the_layout_counts_every_row_and_wire() {
    let gates = |kind, count| {
        Case::solved(Relation::circuit(&chain(kind, count).unwrap()).unwrap(), &Bits::zeros(5))
    };
    for case in [
        gates(GateKind::And, 100),
        gates(GateKind::Xor, 1000),
        Case::squares(20, 3).with_code(5),
        hash_case(HashFunction::Sha256, &[7; 55]),
    ] {
        let (layout, message) = (case.relation.layout(), case.run(0, Cheat::default()));
        let built = circuit::build(Builder::new(Keep::Counts), &case.claim(), &message).unwrap();
        assert_eq!(
            (built.rows, built.system.wires),
            (layout.circuit_rows(), layout.circuit_wires())
        );
        for cost in
            built.system.scopes.costs(built.rows, built.system.wires - 1 - built.system.publics)
        {
            assert!(layout.gadgets().iter().any(|gadget| (gadget.name, gadget.rows, gadget.wires)
                == (&cost.path, cost.rows, cost.wires)));
        }
    }
}

#[test]
fn two_proofs_of_one_claim_share_no_element() {
    let case = Case::squares(20, 3);
    let mut seen = HashSet::new();
    for _ in 0..2 {
        let proof = crate::prove(Kernels::fastest(), &case.claim(), &case.witness).unwrap();
        let message = Message::from_bytes(case.relation.layout(), &proof).unwrap();
        let mut elements =
            message.parts().into_iter().filter(|(_, is_bits)| !is_bits).flat_map(|(part, _)| part);
        assert!(
            elements.all(|element| seen.insert(element.0) && !case.witness.contains(&element.0))
        );
    }
}

/// Without its masks, a at Δ would be the batched relation at S, which a guess of w could test.
#[test]
fn the_polynomial_is_masked_up_to_its_top_coefficient() {
    let case = Case::solved(Relation::addition(), &Bits::zeros(64)).with_code(2);
    let layout = case.relation.layout();
    let changed = |place: usize| {
        let change = |message: &mut Message<Scalar>, _| {
            message.masked_witness[layout.committed() + place] += Scalar::ONE
        };
        let mut messages = (0..)
            .map(|seed| case.run(seed, Cheat { after_delta: Some(&change), ..Cheat::default() }));
        messages.find_map(|message| {
            Some(case.native(&message)).filter(|&verdict| verdict != Err(Rejection::Challenge))
        })
    };
    assert_eq!(layout.size.degree, 4);
    assert_eq!([0, 1, 2].map(changed), [Some(Err(Rejection::Relation)); 3]);
}

#[test]
fn a_false_witness_gets_no_proof() {
    let mut case = Case::squares(5, 1);
    case.witness[0] += Fr::ONE;
    let error = crate::prove(Kernels::fastest(), &case.claim(), &case.witness).unwrap_err();
    assert_eq!(error.kind(), tacit_core::ErrorKind::Unsatisfied);
}

/// A relayer's key is too large to keep as a sample. Its rows must still be today's, and the stored
/// proofs of clients must still be about today's relations.
#[test]
fn relations_and_their_circuits_never_change() {
    let gates = Relation::circuit(&chain(GateKind::And, 30).unwrap()).unwrap().with_layout(2, 4);
    let mut hasher = sha2::Sha256::new_with_prefix(
        tacit_circuit::r1cs::circom::write_r1cs(&crate::constraints(&gates).unwrap()).unwrap(),
    );
    let hashes = [HashFunction::Sha256, HashFunction::Blake2s, HashFunction::Keccak256]
        .map(|function| Relation::hash(&Framing::new(function, 65)).unwrap());
    hashes
        .iter()
        .chain([&Case::squares(5, 2).relation])
        .for_each(|relation| hasher.update(relation.identifier().to_string()));
    assert_eq!(
        u128::from_be_bytes(hasher.finalize().as_chunks().0[0]),
        0x992b82b49ec3fb2b97c076c058220362
    );
}

#[test]
fn the_clients_lanes_agree_with_the_verifiers_nodes() {
    use crate::machine::Machine;
    let additions =
        Case::solved(Relation::addition(), &tacit_circuit::Bits::from_bytes(&[0xff; 8]));
    for (case, kernels) in [additions, Case::squares(600, 3)]
        .iter()
        .flat_map(|case| Kernels::available().into_iter().map(move |kernels| (case, kernels)))
    {
        let (machine, chi) = (&mut &Plain::new(kernels), Scalar::from_u64(11));
        let publics =
            verifier::unpack(machine, case.relation.layout(), Scalar::wrap_slice(&case.publics))
                .unwrap();
        let start = Scalar::wrap_slice(&case.witness);
        let direction = Vec::from_iter(
            (2..2 + start.len() as u64).map(|base| Scalar::from(Fr::from(base).pow([99]))),
        );
        let on_line = case.relation.constraints_on_line(kernels, &publics, [start, &direction]);
        assert_eq!(on_line.len(), case.relation.layout().size.degree + 1);
        for (x, constraints) in (0..).map(Scalar::from_u64).zip(&on_line) {
            let point = Vec::from_iter(
                start.iter().zip(&direction).map(|(&start, &direction)| start + direction * x),
            );
            assert!(
                machine.horner(constraints.iter(), &chi)
                    == case.relation.batched(machine, &publics, &point, &chi)
            );
        }
    }
}

#[test]
fn a_statement_whose_verifier_is_over_the_limit_is_refused() {
    // These inputs pass the bound that is applied while recording, and only their layout does not fit.
    let circuit = bristol::read(b"1 223001\n1 223000\n1 1\n\n2 1 0 1 223000 AND\n").unwrap();
    // No machine could record so many wires, so their count alone must be refused.
    let mut system = Builder::<Fr>::new(Keep::Rows).finish().unwrap().system;
    system.wires = 1 << 48;
    for relation in [Relation::circuit(&circuit), Relation::rows(&system)] {
        assert!(relation.is_err_and(|error| error.to_string().contains("the limit is 33554432")));
    }
}

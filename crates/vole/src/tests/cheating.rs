use rayon::prelude::*;
use tacit_circuit::boolean::bristol;
use tacit_kernels::Block;

use super::*;
use crate::consistency::{ColumnHash, HASH_BYTES};
use crate::quicksilver::Weights;

const FALSE: Result<(), Rejection> = Err(Rejection::Challenge);

/// With a zero input, each gate of an AND chain must give 0 whatever the others give, so setting
/// a gate's output breaks that gate alone. The last gate is the public output.
fn chain_with_false_ands(gates: usize, false_ands: &[usize], profile: Profile) -> Case {
    let mut case = Case::and_chain(gates, 0, profile);
    for &gate in false_ands {
        case.witness.xor_at(5 + gate, 1, 1);
        case.public.xor_at(0, 1, (gate == gates - 1).into());
    }
    case
}

#[test]
fn false_ands() {
    for profile in Profile::ALL {
        // Pairs 512 apart share a β, and neighbours share an α.
        for lies in
            [&[0][..], &[1299], &[0, 1], &[3, 515], &[3, 4, 515, 516], &[63, 64], &[255, 256]]
        {
            let case = chain_with_false_ands(1300, lies, profile);
            assert_eq!(case.verify(&case.prove()), FALSE, "{lies:?}");
        }
    }
}

#[test]
fn each_and_of_a_circuit_is_checked() {
    for gate in 0..330 {
        let case = chain_with_false_ands(330, &[gate], Profile::Fast);
        assert_eq!(case.verify(&case.prove()), FALSE, "{gate}");
    }
}

#[test]
fn a_false_constraint_of_any_degree_in_any_block() {
    for (function, profile) in
        HashFunction::ALL.into_iter().flat_map(|f| Profile::ALL.map(|p| (f, p)))
    {
        let length =
            if function == HashFunction::KeccakF { 200 } else { 3 * function.block_bytes() + 5 };
        let mut case = Case::hash(function, length, profile);
        let last = case.witness.len() - 1;
        for row in (0..=8).map(|eighth| last * eighth / 8) {
            case.witness.xor_at(row, 1, 1);
            assert_eq!(case.verify(&case.prove()), FALSE, "{function:?} {profile:?} {row}");
            case.witness.xor_at(row, 1, 1);
        }
    }
}

#[test]
fn a_wrong_output() {
    for profile in Profile::ALL {
        let hashes = HashFunction::ALL.map(|function| Case::hash(function, 200, profile));
        let nothing_committed = Case::hash(HashFunction::Sha256, 0, profile);
        for mut case in
            hashes.into_iter().chain([nothing_committed, Case::and_chain(9, 31, profile)])
        {
            for bit in [0, case.public.len() / 2, case.public.len() - 1] {
                case.public.xor_at(bit, 1, 1);
                assert_eq!(case.verify(&case.prove()), FALSE);
                case.public.xor_at(bit, 1, 1);
            }
        }
    }
}

#[test]
fn a_hash_with_another_iv_or_padding() {
    let deviations: [fn(&mut Framing); 3] = [
        |framing| *framing.initial_state.last_mut().unwrap() ^= 1,
        |framing| framing.padding[0] ^= 4,
        |framing| *framing.padding.last_mut().unwrap() ^= 8,
    ];
    for function in [
        HashFunction::Sha256,
        HashFunction::Sha3_256,
        HashFunction::Keccak256,
        HashFunction::Blake2s,
    ] {
        for (profile, form) in [(Profile::Fast, Degree::Quadratic), (Profile::Small, Degree::High)]
        {
            for deviate in deviations {
                let mut framing = Framing::new(function, 59);
                deviate(&mut framing);
                let cheat = Case::framed(framing, form, profile);
                let proof = cheat.prove();
                assert_eq!(cheat.verify(&proof), Ok(()));

                let mut standard =
                    Case { public: cheat.public.clone(), ..Case::hash(function, 59, profile) };
                let [ours, theirs] =
                    [&standard, &cheat].map(|case| case.claim().transcript().challenge::<16>("c"));
                assert_ne!(ours, theirs);
                assert!(standard.verify(&proof).is_err());

                // The same witness under the standard's own transcript, so that only constraints object.
                let padded = Bits::concat([&cheat.witness, &Bits::zeros(512)].into_iter());
                standard.witness = padded.slice(0, standard.witness.len());
                assert_eq!(standard.verify(&standard.prove()), FALSE);
            }
        }
    }
}

#[test]
fn a_proof_replayed_under_another_claim() {
    let circuit = |text: &str, shown: u8| {
        let circuit = bristol::read(text.as_bytes()).unwrap().with_public_inputs(&[1]).unwrap();
        let inputs =
            [Bits::from_integer(&[3], 2).unwrap(), Bits::from_integer(&[shown], 1).unwrap()];
        Case::circuit(circuit, &inputs, Profile::Fast)
    };
    // No constraint reads the public input or the XOR, so only the transcript can tell.
    let text = "2 5\n2 2 1\n1 1\n2 1 0 1 3 XOR\n2 1 0 1 4 AND";
    let case = circuit(text, 0);
    let proof = case.prove();
    assert_eq!(case.verify(&proof), Ok(()));
    assert_eq!(circuit(text, 1).verify(&proof), FALSE);
    assert_eq!(circuit(&text.replace("0 1 3", "1 1 3"), 0).verify(&proof), FALSE);
    assert_eq!(
        crate::verify(Kernels::fastest(), &Claim { context: b"\0", ..case.claim() }, &proof),
        FALSE
    );

    let small = Case { profile: Profile::Small, ..circuit(text, 0) };
    assert_eq!(small.verify(&proof), Err(Rejection::Profile { found: "fast", expected: "small" }));
    let mut relabelled = proof.clone();
    relabelled[6] = Profile::Small as u8;
    assert!(matches!(small.verify(&relabelled), Err(Rejection::Length { .. })));

    let in_form = |form| Case::framed(Framing::new(HashFunction::Sha256, 3), form, Profile::Fast);
    assert!(matches!(
        in_form(Degree::High).verify(&in_form(Degree::Quadratic).prove()),
        Err(Rejection::Length { .. })
    ));
    // The empty message commits nothing in either form, so these proofs have one length.
    let empty = |form| Case::framed(Framing::new(HashFunction::Sha256, 0), form, Profile::Fast);
    assert_eq!(empty(Degree::High).verify(&empty(Degree::Quadratic).prove()), FALSE);
}

#[test]
fn a_flipped_correction_passes_only_when_its_repetition_draws_zero() {
    let case = Case::and_chain(100, 31, Profile::Fast);
    let layout = case.claim().layout();
    let repetition = Profile::Fast.repetitions().last().unwrap();
    // The witness, the mask of QuickSilver, and both blocks of the consistency mask.
    for block in 0..4 {
        let mut correlation = case.correlation();
        let corrections = correlation.proof.draft(layout.correction_bytes());
        corrections[(repetition.index - 1) * layout.column_bytes() + 16 * block + 1] ^= 2;
        let answered = case.answer(correlation);
        let challenges: Vec<_> = answered.admitted().take(1280).collect();
        let passes = challenges.par_iter().filter(|&&(counter, delta)| {
            let verdict = case.verify(&answered.opened_at((counter, delta)));
            assert_eq!(verdict, if repetition.hidden_seed(delta) == 0 { Ok(()) } else { FALSE });
            verdict.is_ok()
        });
        // One in 128, so ten are expected.
        assert!((2..=22).contains(&passes.count()));
    }
}

#[test]
fn the_consistency_check_alone_stops_a_correction_that_no_constraint_reads() {
    for profile in Profile::ALL {
        let case = Case::and_chain(100, 31, profile);
        let mut correlation = case.correlation();
        correlation.proof.draft(case.claim().layout().correction_bytes())[15] ^= 1;
        let answered = case.answer(correlation);
        let second = profile.repetitions().nth(1).unwrap();
        for hits_zero in [false, true] {
            let mut challenges = answered
                .admitted()
                .filter(|&(_, delta)| (second.hidden_seed(delta) == 0) == hits_zero);
            let verdict = case.verify(&answered.opened_at(challenges.next().unwrap()));
            assert_eq!(verdict.is_ok(), hits_zero);
        }
    }
}

#[test]
fn a_coefficient_repaired_after_delta() {
    let (kernels, case) = (Kernels::fastest(), chain_with_false_ands(100, &[99], Profile::Fast));
    let committed = case.correlation().send().commit(&case.witness);
    let error = weight(&committed.weights, 99);
    let answered = committed.answer(&case.claim(), &case.witness);
    let (counter, delta) = answered.admitted().next().unwrap();

    // The false AND leaves error·Δ² in the verifier's equation, which a_1 can cancel.
    let mut proof = answered.opened_at((counter, delta));
    let a_1 = &mut proof[case.opening_offset() - 16..][..16];
    let repaired = Block::from_prefix(a_1) ^ kernels.mul(error, Block::new(delta));
    a_1.copy_from_slice(&repaired.to_bytes());
    assert_eq!(case.verify(&proof), FALSE);
}

fn weight(weights: &Weights, constraint: usize) -> Block {
    let mut sum = weights.sum_from(Kernels::fastest(), 1, constraint);
    sum.add(&[Block::ONE], 1);
    sum.finish()[0]
}

/// A set of constraints below `count`, with `forced` among them, whose weights add up to zero.
fn cancelling_set(weights: &Weights, count: usize, forced: usize) -> Vec<usize> {
    let mut basis: Vec<(u128, Vec<bool>)> = Vec::new();
    for constraint in (0..count).filter(|&constraint| constraint != forced).chain([forced]) {
        let (mut sum, mut members) = (weight(weights, constraint).bits(), vec![false; count]);
        members[constraint] = true;
        for (vector, others) in &basis {
            if sum ^ vector < sum {
                sum ^= vector;
                members.iter_mut().zip(others).for_each(|(member, other)| *member ^= other);
            }
        }
        if sum != 0 {
            basis.push((sum, members));
        } else if constraint == forced {
            return (0..count).filter(|&index| members[index]).collect();
        }
    }
    panic!("the weights do not span the field");
}

#[test]
fn a_masked_witness_repaired_after_the_weights() {
    let case = chain_with_false_ands(200, &[199], Profile::Fast);
    let committed = case.correlation().send().commit(&case.witness);
    let repaired =
        chain_with_false_ands(200, &cancelling_set(&committed.weights, 200, 199), Profile::Fast);
    let mut proof = committed.answer(&case.claim(), &repaired.witness).open();

    let masked_witness = &mut proof[case.hash_of_u_offset() + HASH_BYTES..];
    for ((byte, old), new) in
        masked_witness.iter_mut().zip(case.witness.as_bytes()).zip(repaired.witness.as_bytes())
    {
        *byte ^= old ^ new;
    }
    assert_eq!(case.verify(&proof), FALSE);
}

#[test]
fn a_correction_repaired_after_the_consistency_key() {
    let case = Case::and_chain(100, 31, Profile::Fast);
    let (layout, correlation) = (case.claim().layout(), case.correlation());
    let mut writer = correlation.proof.clone();
    let mut proof = case.answer(correlation).open();
    let corrections = 23..case.hash_of_u_offset();
    writer.send_draft("corrections");

    // Under a known key, the mask's rows can cancel the hash of any error.
    let mut error = vec![Block::ZERO; layout.column_blocks()];
    error[0] = Block::new(1 << 120);
    let hash = ColumnHash::draw(&mut writer, Kernels::fastest(), layout).of_column(&error);
    let error = [bytemuck::cast_slice(&error[..layout.hashed_blocks()]), &hash[..]].concat();
    proof[corrections].iter_mut().zip(error).for_each(|(byte, error)| *byte ^= error);
    assert_eq!(case.verify(&proof), FALSE);
}

#[test]
fn a_hash_of_u_repaired_after_delta() {
    // All corrections agree on a u that differs from the first repetition's in one masking bit.
    // When Δ_0 is zero only that u shows, and the prover would like to send its hash instead.
    let case = Case::and_chain(100, 31, Profile::Fast);
    let (layout, mut correlation) = (case.claim().layout(), case.correlation());
    for correction in
        correlation.proof.draft(layout.correction_bytes()).chunks_mut(layout.column_bytes())
    {
        correction[16 * layout.hashed_blocks()] ^= 1;
    }
    let answered = case.answer(correlation);
    let challenge = answered.admitted().find(|&(_, delta)| delta & 0xff == 0).unwrap();
    let mut proof = answered.opened_at(challenge);
    assert_eq!(case.verify(&proof), FALSE);
    proof[case.hash_of_u_offset()] ^= 1;
    assert_eq!(case.verify(&proof), FALSE);
}

#[test]
fn grinding_skipped_too_many_nodes_and_dirty_padding() {
    for profile in Profile::ALL {
        let case = Case::and_chain(100, 31, profile);
        let answered = case.answer(case.correlation());
        let nodes = |delta| opening::opened_nodes(profile, delta).len();
        let first = |wanted: &dyn Fn(u128) -> bool| {
            answered.opened_at(answered.candidates().find(|&(_, delta)| wanted(delta)).unwrap())
        };
        let (top, limit) = (|delta: u128| delta >> profile.index_bits(), profile.opening_nodes());

        for bit in 0..128 - profile.index_bits() {
            let proof = first(&|delta| top(delta) == 1 << bit && nodes(delta) <= limit);
            assert_eq!(case.verify(&proof), Err(Rejection::Grinding));
        }
        assert_eq!(case.verify(&first(&|delta| top(delta) == 0 && nodes(delta) == limit)), Ok(()));
        assert_eq!(
            case.verify(&first(&|delta| top(delta) == 0 && nodes(delta) == limit + 1)),
            Err(Rejection::TooManyNodes)
        );
        assert_eq!(case.verify(&answered.opened_at((0, 0))), Err(Rejection::ZeroChallenge));

        let mut proof = first(&|delta| top(delta) == 0 && nodes(delta) == limit - 1);
        assert_eq!(case.verify(&proof), Ok(()));
        proof[case.opening_offset() + 16 * limit - 1] = 1;
        assert_eq!(case.verify(&proof), Err(Rejection::Padding));
    }
}

#[test]
fn a_challenge_of_the_provers_own_choice() {
    let case = Case::and_chain(100, 31, Profile::Fast);
    let answered = case.answer(case.correlation());
    let [(counter, delta), (other_counter, other_delta)] =
        [0, 1].map(|n| answered.admitted().nth(n).unwrap());
    assert_eq!(case.verify(&answered.opened_at((counter, other_delta))), FALSE);
    assert_eq!(case.verify(&answered.opened_at((other_counter, delta))), FALSE);
    assert_eq!(case.verify(&answered.opened_at((u32::MAX, delta))), FALSE);
}

#[test]
fn a_wrong_node_hidden_commitment_or_iv() {
    for profile in Profile::ALL {
        let case = Case::and_chain(100, 31, profile);
        let (proof, opening) = (case.prove(), case.opening_offset());
        let commitments = opening + 16 * profile.opening_nodes();
        let last_commitment = commitments + 32 * profile.repetition_count() - 16;
        for offset in [7, opening, opening + 16 * 60, commitments, last_commitment] {
            let mut wrong = proof.clone();
            wrong[offset..offset + 16].rotate_left(1);
            assert_eq!(case.verify(&wrong), FALSE, "{offset}");
        }
    }
}

#[test]
fn every_bit_flip_truncation_and_extension() {
    let case = Case::and_chain(3, 31, Profile::Fast);
    let proof = case.prove();
    (0..8 * proof.len()).into_par_iter().for_each(|bit| {
        let mut flipped = proof.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(case.verify(&flipped).is_err(), "bit {bit}");
    });
    for length in (0..proof.len() + 100).filter(|&length| length != proof.len()) {
        let mut resized = proof.clone();
        resized.resize(length, 0);
        assert!(case.verify(&resized).is_err(), "length {length}");
    }
}

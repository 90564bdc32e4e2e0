//! Each hash in each backend against RustCrypto, and each relation against lying witnesses.

use rand::rngs::StdRng;
use rand::{Rng, RngExt, SeedableRng};
use sha2::Digest;
use tacit_circuit::boolean::{Builder, Circuit, Input};
use tacit_circuit::hashes::{Framing, HashFunction};
use tacit_circuit::relation::{Check, Degree, HashRelation, rotate_right, shift};
use tacit_circuit::{Bits, low_mask};

const FORMS: [Degree; 2] = [Degree::Quadratic, Degree::High];

fn oracle(function: HashFunction, message: &[u8]) -> Vec<u8> {
    match function {
        HashFunction::Sha256 => sha2::Sha256::digest(message).to_vec(),
        HashFunction::Sha3_256 => sha3::Sha3_256::digest(message).to_vec(),
        HashFunction::Keccak256 => sha3::Keccak256::digest(message).to_vec(),
        HashFunction::Blake2s => blake2::Blake2s256::digest(message).to_vec(),
        HashFunction::KeccakF => {
            let mut state: [u64; 25] = bytemuck::pod_read_unaligned(message);
            keccak::Keccak::new().with_f1600(|permute| permute(&mut state));
            bytemuck::bytes_of(&state).to_vec()
        }
    }
}

fn message(length: usize) -> Vec<u8> {
    let mut message = vec![0; length];
    StdRng::seed_from_u64(length as u64).fill_bytes(&mut message);
    message
}

fn circuit(function: HashFunction, length: usize) -> Circuit {
    let mut builder = Builder::default();
    let message = builder.input(Input { bits: 8 * length, is_public: false });
    let digest = function.digest_bits(&mut builder, &message);
    builder.output(&digest);
    builder.finish().unwrap()
}

/// Runs the constraints of block `index` on plain bits.
fn step_holds(relation: &HashRelation, index: usize, witness: &Bits, digest: &[u8]) -> bool {
    let (placed, digest) = (relation.step(index), relation.framing().function.to_words(digest));
    let (bits, mut words) = (placed.step.bits, vec![0; placed.step.register_degrees.len()]);
    for check in &placed.step.checks {
        let read = |register: u16| words[usize::from(register)];
        let (out, value) = match *check {
            Check::Public { out, word } => (out, placed.public_word(word, &digest)),
            Check::State { out, word } => {
                (out, witness.get(placed.state_rows[usize::from(word)], bits))
            }
            Check::Committed { out, row, ref lanes, rest } => {
                let committed = witness.get(placed.first_row + row as usize, lanes.len());
                (
                    out,
                    committed << lanes.start
                        | rest.map_or(0, read) & !(low_mask(lanes.len()) << lanes.start),
                )
            }
            Check::Xor { out, a, b } => (out, read(a) ^ read(b)),
            Check::And { out, a, b } => (out, read(a) & read(b)),
            Check::RotateRight { out, a, by } => (out, rotate_right(read(a), by.into(), bits)),
            Check::Shift { out, a, by } => (out, shift(read(a), by, bits)),
            Check::Zero { a } if read(a) == 0 => continue,
            Check::Zero { .. } => return false,
        };
        words[usize::from(out)] = value;
    }
    true
}

fn holds(relation: &HashRelation, witness: &Bits, digest: &[u8]) -> bool {
    (0..relation.framing().block_count()).all(|index| step_holds(relation, index, witness, digest))
}

#[test]
fn relations_give_the_standard_digest_at_every_length_up_to_five_blocks() {
    for function in HashFunction::ALL {
        let lengths = if function == HashFunction::KeccakF {
            200..=200
        } else {
            0..=5 * function.block_bytes()
        };
        for (length, form) in lengths.flat_map(|length| FORMS.map(|form| (length, form))) {
            let relation = HashRelation::new(Framing::new(function, length), form);
            let (witness, digest) = relation.witness(&message(length));
            assert_eq!(
                digest,
                oracle(function, &message(length)),
                "{function:?} {length} {form:?}"
            );
            assert!(holds(&relation, &witness, &digest), "{function:?} {length} {form:?}");
            assert!(relation.degree() <= if form == Degree::Quadratic { 2 } else { 16 });
        }
    }
}

#[test]
fn circuits_give_the_standard_digest_around_block_boundaries() {
    for function in HashFunction::ALL {
        let block = function.block_bytes();
        let lengths = match function {
            HashFunction::KeccakF => vec![200],
            _ => vec![
                0,
                1,
                3,
                55,
                56,
                57,
                block - 1,
                block,
                block + 1,
                2 * block - 1,
                2 * block,
                2 * block + 1,
            ],
        };
        for length in lengths {
            let outputs =
                circuit(function, length).evaluate(&Bits::from_bytes(&message(length))).outputs;
            assert_eq!(
                outputs.as_bytes(),
                oracle(function, &message(length)),
                "{function:?} {length}"
            );
        }
    }
}

#[test]
fn every_committed_bit_and_digest_bit_is_constrained() {
    for function in HashFunction::ALL {
        let block = function.block_bytes();
        let lengths =
            if function == HashFunction::KeccakF { vec![200] } else { vec![0, 3, 3 * block + 57] };
        for (length, form) in
            lengths.into_iter().flat_map(|length| FORMS.map(|form| (length, form)))
        {
            let relation = HashRelation::new(Framing::new(function, length), form);
            let (mut witness, mut digest) = relation.witness(&message(length));
            for index in 0..relation.framing().block_count() {
                let placed = relation.step(index);
                for row in placed.first_row..placed.first_row + placed.step.rows {
                    witness.xor_at(row, 1, 1);
                    assert!(
                        !step_holds(&relation, index, &witness, &digest),
                        "{function:?} {length} {form:?} {row}"
                    );
                    witness.xor_at(row, 1, 1);
                }
            }
            for bit in 0..8 * digest.len() {
                digest[bit / 8] ^= 1 << (bit % 8);
                assert!(
                    !holds(&relation, &witness, &digest),
                    "{function:?} {length} {form:?} digest {bit}"
                );
                digest[bit / 8] ^= 1 << (bit % 8);
            }
        }
    }
}

#[test]
fn each_block_is_bound_to_the_whole_state_before_it() {
    let mut rng = StdRng::seed_from_u64(1);
    for function in [HashFunction::Sha256, HashFunction::Keccak256, HashFunction::Blake2s] {
        for form in FORMS {
            let length = 4 * function.block_bytes() + 1;
            let relation = HashRelation::new(Framing::new(function, length), form);
            let (witness, digest) = relation.witness(&message(length));
            for index in 1..relation.framing().block_count() {
                for row in relation.step(index).state_rows {
                    let mut lie = witness.clone();
                    lie.xor_at(row + rng.random_range(0..function.word_bits()), 1, 1);
                    assert!(
                        !step_holds(&relation, index, &lie, &digest),
                        "{function:?} {form:?} {index}"
                    );
                }
            }
        }
    }
}

#[test]
fn sizes_and_degrees() {
    let shape = |function, length, form| {
        let relation = HashRelation::new(Framing::new(function, length), form);
        (relation.witness_bits(), relation.degree())
    };
    assert_eq!(shape(HashFunction::Sha256, 55, Degree::High), (440 + 32 * (48 + 128) - 2, 10));
    assert_eq!(shape(HashFunction::KeccakF, 200, Degree::Quadratic), (24 * 1600, 2));
    assert_eq!(shape(HashFunction::KeccakF, 200, Degree::High), (4 * 1600, 16));
    assert_eq!(shape(HashFunction::Sha3_256, 64, Degree::High), (512 + 3 * 1600 + 1344, 16));
    assert_eq!(shape(HashFunction::Blake2s, 64, Degree::High).1, 3);
    assert_eq!(shape(HashFunction::Sha256, 0, Degree::Quadratic), (0, 0));
}

#[test]
fn the_quadratic_form_has_about_the_and_gates_of_the_circuit() {
    for (function, length) in
        [(HashFunction::Sha256, 200), (HashFunction::Blake2s, 200), (HashFunction::KeccakF, 200)]
    {
        let words =
            HashRelation::new(Framing::new(function, length), Degree::Quadratic).and_gates();
        let gates = circuit(function, length).and_gates();
        assert!(gates <= words && words < gates + gates / 100, "{function:?}: {words} and {gates}");
    }
}

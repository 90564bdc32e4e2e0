//! Each gadget: its value, its cost, the checker's verdict, and a lie in each of its hints.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use sha2::Digest;
use tacit_algebra::{FieldHash, Native, mimc, poseidon};
use tacit_circuit::hashes::HashFunction;
use tacit_circuit::r1cs::{Bit, Builder, Built, Keep, Linear, MAX_ROWS, circom, statements};
use tacit_circuit::{Bits, boolean};

fn run(keep: Keep, lies: &[(usize, Fr)], gadget: &dyn Fn(&mut Builder<Fr>)) -> Built<Fr> {
    let mut builder = Builder::new(keep);
    lies.iter().for_each(|&(wire, value)| builder.lie(wire, value));
    gadget(&mut builder);
    builder.finish().unwrap()
}

/// Checks that the three kinds of run agree, that the rows hold and that no wire is loose. Returns
/// the number of rows and the public values.
fn check(gadget: &dyn Fn(&mut Builder<Fr>)) -> (usize, Vec<Fr>) {
    let [rows, values, counts] =
        [Keep::Rows, Keep::Witness(0), Keep::Counts].map(|keep| run(keep, &[], gadget));
    assert_eq!((rows.system.rows.len(), &rows.system.scopes), (counts.rows, &counts.system.scopes));
    assert_eq!(rows.system.loose_wires(&values.witness).unwrap(), Vec::<usize>::new());
    (rows.rows, values.witness[1..=rows.system.publics].to_vec())
}

/// Checks a gadget whose inputs are public, so that any lie in any private wire must fail,
/// even when the later wires and the outputs follow from it.
fn check_hints(gadget: &dyn Fn(&mut Builder<Fr>)) -> (usize, Vec<Fr>) {
    let system = run(Keep::Rows, &[], gadget).system;
    let honest = run(Keep::Witness(0), &[], gadget).witness;
    for (wire, &value) in honest[1 + system.publics..].iter().enumerate() {
        for lie in [Fr::ONE - value, value + Fr::from(2), -value - Fr::ONE]
            .into_iter()
            .filter(|&lie| lie != value)
        {
            assert!(
                system.check(&run(Keep::Witness(0), &[(wire, lie)], gadget).witness).is_err(),
                "wire {wire}"
            );
        }
    }
    check(gadget)
}

/// Bits that a public value pins.
fn pinned_bits(builder: &mut Builder<Fr>, value: u128, count: usize) -> Vec<Bit> {
    let public = builder.public(value.into());
    builder.to_bits(&public, count)
}

fn reveal_bits(builder: &mut Builder<Fr>, bits: &[Bit]) {
    builder.reveal(&builder.pack(bits));
}

#[test]
fn gates_on_every_input_wire_inverse_and_constant() {
    type Gate = fn(&mut Builder<Fr>, Bit, Bit, Bit) -> Bit;
    let gates: [(Gate, u8); 6] = [
        (|builder, a, b, _| builder.and_bits(a, b), 0x88),
        (|builder, a, b, _| builder.xor_bits(a, b), 0x66),
        (Builder::xor3_bits, 0x96),
        (Builder::majority_bit, 0xe8),
        (Builder::chi_bit, 0xaa ^ !0xcc & 0xf0),
        (Builder::choose_bit, 0xaa & 0xcc | !0xaa & 0xf0),
    ];
    for ((gate, table), input, kinds) in
        gates.into_iter().flat_map(|gate| (0..8 * 27).map(move |n| (gate, n % 8, n / 8)))
    {
        let kind = |place: usize| kinds / [1, 3, 9][place] % 3;
        let inversions = (0..3).fold(0, |mask, place| mask | u128::from(kind(place) == 1) << place);
        let (rows, publics) = check_hints(&|builder| {
            let wires = pinned_bits(builder, input ^ inversions, 3);
            let [a, b, c] = [0, 1, 2].map(|place| {
                [wires[place], !wires[place], Bit::constant(input >> place & 1 == 1)]
                    [kind(place) as usize]
            });
            let out = gate(builder, a, b, c);
            reveal_bits(builder, &[out]);
        });
        assert_eq!(
            publics[1],
            Fr::from(table >> input & 1),
            "table {table:x}, input {input}, kinds {kinds}"
        );
        assert!(rows <= 4 + 1 + 1);
    }
}

#[test]
fn sums_of_words() {
    let mut rng = StdRng::seed_from_u64(1);
    for (operands, width) in [(1, 4), (2, 1), (2, 8), (3, 8), (7, 32), (2, 64)] {
        let mask = (1u128 << width) - 1;
        for draw in [0, 1, 2, 2] {
            let values: Vec<u128> =
                (0..operands).map(|_| [0, mask, rng.random::<u128>() & mask][draw]).collect();
            let (_, publics) = check_hints(&|builder| {
                let words: Vec<_> =
                    values.iter().map(|&value| pinned_bits(builder, value, width)).collect();
                let sum = builder.add_words(
                    &Vec::from_iter(words.iter().map(Vec::as_slice)),
                    operands as u64 - 1,
                );
                reveal_bits(builder, &sum);
            });
            assert_eq!(
                publics[operands],
                Fr::from((values.iter().sum::<u128>() + operands as u128 - 1) & mask)
            );
        }
    }
}

#[test]
fn comparisons_and_selection() {
    for (a, b) in (0..32).map(|n| (n / 4, n % 4)) {
        let (_, publics) = check_hints(&|builder| {
            let (x, y) = (pinned_bits(builder, a, 3), pinned_bits(builder, b, 2));
            let less = builder.less_than(&x, &y);
            let same = builder.is_zero(&(builder.pack(&x) - &builder.pack(&y)));
            let larger = builder.select(less, &builder.pack(&y), &builder.pack(&x));
            reveal_bits(builder, &[less, same, less]);
            builder.reveal(&larger);
        });
        assert_eq!(
            publics[2..],
            [5 * u128::from(a < b) + 2 * u128::from(a == b), a.max(b)].map(Fr::from)
        );
    }
}

#[test]
fn six_is_not_zero_and_has_only_its_own_bits() {
    let holds = |lies: &[(usize, Fr)], gadget: fn(&mut Builder<Fr>, &Linear<Fr>)| {
        let gadget = |builder: &mut Builder<Fr>| {
            let six = builder.public(6.into());
            gadget(builder, &six);
        };
        let witness = run(Keep::Witness(0), lies, &gadget).witness;
        run(Keep::Rows, &[], &gadget).system.check(&witness).is_ok()
    };
    // The lie is the flag and the inverse of a zero, and also the low bits of five.
    for (lies, is_true) in [(&[][..], true), (&[(0, Fr::ONE), (1, Fr::ZERO)], false)] {
        assert_eq!(holds(lies, |builder, six| _ = builder.is_zero(six)), is_true);
        assert_eq!(holds(lies, |builder, six| _ = builder.to_canonical_bits(six)), is_true);
    }
}

#[test]
fn a_builder_refuses_foreign_wires_and_too_many_rows() {
    let foreign = Builder::new(Keep::Rows).private(Fr::ZERO);
    let refusal = |keep, gadget: &dyn Fn(&mut Builder<Fr>)| {
        let mut builder = Builder::new(keep);
        gadget(&mut builder);
        builder.finish().map(drop).unwrap_err().to_string()
    };
    let row = |builder: &mut Builder<Fr>| builder.enforce(&foreign, &foreign, &foreign);
    let gate = |builder: &mut Builder<Fr>| builder.range_by_lookups(&foreign, 1);
    assert!(refusal(Keep::Rows, &row).contains("another circuit"));
    assert!(refusal(Keep::Rows, &gate).contains("another circuit"));
    let too_many = |builder: &mut Builder<Fr>| (0..=MAX_ROWS).for_each(|_| row(builder));
    assert!(refusal(Keep::Counts, &too_many).contains("the limit is"));
}

#[test]
fn ranges_end_where_they_should() {
    for (bits, checks_only) in
        [1, 8, 253].into_iter().flat_map(|bits| [(bits, true), (bits, false)])
    {
        let limit = Fr::from(2).pow([bits as u64]);
        for (value, fits) in
            [(Fr::ZERO, true), (limit - Fr::ONE, true), (limit, false), (-Fr::ONE, false)]
        {
            let gadget = |builder: &mut Builder<Fr>| {
                let value = builder.public(value);
                if checks_only {
                    builder.range_check(&value, bits)
                } else {
                    drop(builder.to_bits(&value, bits))
                }
            };
            if fits {
                assert_eq!(check_hints(&gadget).0, bits + usize::from(!checks_only));
            } else {
                // Nor can a hint that is no bit make up the difference.
                for lies in [&[][..], &[(0, value)]] {
                    assert!(
                        run(Keep::Rows, &[], &gadget)
                            .system
                            .check(&run(Keep::Witness(0), lies, &gadget).witness)
                            .is_err()
                    );
                }
            }
        }
    }
}

#[test]
fn hashes_on_elements_and_merkle_paths() {
    let [x, y] = [3, 4].map(Fr::from);
    type Hash<'a> = &'a dyn Fn(&mut Builder<Fr>, &[Linear<Fr>]) -> Linear<Fr>;
    let of_two = |hash: Hash<'_>| {
        let (rows, publics) = check_hints(&|builder| {
            let inputs = [x, y].map(|value| builder.public(value));
            let digest = hash(builder, &inputs);
            builder.reveal(&digest);
        });
        (rows - 1, publics[2])
    };
    assert_eq!(
        of_two(&|builder, inputs| poseidon::hash(builder, inputs)),
        (240, poseidon::hash(&mut Native, &[x, y]))
    );
    assert_eq!(
        of_two(&|builder, inputs| mimc::mimc7(builder, &inputs[0], &inputs[1])),
        (364, mimc::mimc7(&mut Native, &x, &y))
    );
    for (function, rows) in [(FieldHash::Poseidon2, 264), (FieldHash::Mimc, 1320)] {
        assert_eq!(
            of_two(&|builder, inputs| function.digest(builder, inputs)),
            (rows, function.digest(&mut Native, &[x, y]))
        );
    }

    let node = |left, right| poseidon::hash(&mut Native, &[left, right]);
    for (index, root) in [(1, node(node(y, x), y)), (2, node(y, node(x, y)))] {
        let (_, publics) = check_hints(&|builder| {
            let [leaf, sibling] = [x, y].map(|value| builder.public(value));
            let bits = pinned_bits(builder, index, 2);
            let root = builder.merkle_root(
                &leaf,
                bits.into_iter().map(|bit| (bit, &sibling)),
                poseidon::hash,
            );
            builder.reveal(&root);
        });
        assert_eq!(publics[3], root);
    }
}

/// A state that stays a sum of all earlier wires makes a key quadratic in the input.
#[test]
fn the_rows_of_a_long_field_hash_stay_short() {
    type Hash<'a> = &'a dyn Fn(&mut Builder<Fr>, &[Linear<Fr>]) -> Linear<Fr>;
    let assert_linear = |hash: Hash<'_>| {
        let [short, long] = [30, 90].map(|count| {
            let built = run(Keep::Rows, &[], &|builder| {
                let inputs = Vec::from_iter((0..count).map(|_| builder.private(Fr::ONE)));
                hash(builder, &inputs);
            });
            built.system.rows.terms.len() as f64 / built.rows as f64
        });
        assert!(long < 1.1 * short, "terms in a row grow from {short} to {long}");
    };
    for function in FieldHash::ALL {
        assert_linear(&|builder, inputs| function.digest(builder, inputs));
    }
    assert_linear(&|builder, inputs| mimc::mimc7_hash(builder, inputs, &Fr::ZERO.into()));
}

fn message(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index * 101 + 7) as u8).collect()
}

#[test]
fn hash_statements_give_the_standard_digest_within_their_rows() {
    for (function, lengths, most_rows) in [
        (HashFunction::Sha256, &[55, 0, 1, 56, 64, 129][..], 18_500),
        (HashFunction::Sha3_256, &[64, 0, 136], 93_500),
        (HashFunction::Keccak256, &[135], 93_500),
        (HashFunction::Blake2s, &[64, 0, 1, 65, 129], 21_500),
    ] {
        for message in lengths.iter().map(|&length| message(length)) {
            let digest = match function {
                HashFunction::Sha256 => sha2::Sha256::digest(&message).to_vec(),
                HashFunction::Sha3_256 => sha3::Sha3_256::digest(&message).to_vec(),
                HashFunction::Keccak256 => sha3::Keccak256::digest(&message).to_vec(),
                _ => blake2::Blake2s256::digest(&message).to_vec(),
            };
            let (rows, publics) =
                check(&|builder| assert_eq!(statements::hash(builder, function, &message), digest));
            assert_eq!(
                publics,
                digest
                    .as_chunks()
                    .0
                    .iter()
                    .map(|half| Fr::from(u128::from_be_bytes(*half)))
                    .collect::<Vec<_>>()
            );
            assert_eq!(publics, statements::digest_elements(&digest));
            assert!(message.len() != lengths[0] || rows <= most_rows, "{function:?}: {rows}");
        }
    }
    assert_eq!(
        check(&|builder| drop(statements::hash(builder, HashFunction::KeccakF, &message(200))))
            .1
            .len(),
        7
    );
}

#[test]
fn field_hash_statements_take_bytes_and_nothing_larger() {
    for function in FieldHash::ALL {
        for message in [1, 31, 32, 500].map(message) {
            let elements: Vec<Fr> = message
                .chunks(31)
                .map(|bytes| tacit_algebra::element::from_be_bytes(bytes).unwrap())
                .collect();
            assert_eq!(
                check(&|builder| statements::field_hash(builder, function, &message)).1,
                [function.digest(&mut Native, &elements)]
            );
        }
        let gadget = |builder: &mut Builder<Fr>| statements::field_hash(builder, function, &[0]);
        let holds = |byte: u64| {
            run(Keep::Rows, &[], &gadget)
                .system
                .check(&run(Keep::Witness(0), &[(0, byte.into())], &gadget).witness)
                .is_ok()
        };
        assert!(holds(255) && !holds(256));
    }
}

#[test]
fn random_boolean_circuits_lower_to_their_outputs() {
    let mut rng = StdRng::seed_from_u64(2);
    for _ in 0..100 {
        let mut builder = boolean::Builder::default();
        let mut pool = builder.input(boolean::Input { bits: 250, is_public: true });
        for _ in 0..300 {
            let [a, b] = [8, pool.len()].map(|window| {
                pool[pool.len() - 1 - rng.random_range(0..window)].inverted_if(rng.random())
            });
            pool.push(if rng.random_bool(0.3) {
                builder.and_bits(a, b)
            } else {
                builder.xor_bits(a, b)
            });
        }
        builder.output(&pool[pool.len() - 20..]);
        let circuit = builder.finish().unwrap();
        let inputs = Bits::from_bytes(&rng.random::<[u8; 32]>()).slice(0, 250);
        let outputs = circuit.evaluate(&inputs).outputs;
        let (rows, publics) =
            check(&|builder| assert_eq!(statements::circuit(builder, &circuit, &inputs), outputs));
        assert_eq!(
            publics,
            statements::bit_elements(&Bits::concat([&inputs, &outputs].into_iter()))
        );
        assert!(rows < 250 + circuit.gates().len() + 2);
    }
}

#[test]
fn the_checker_and_failures_name_what_is_wrong() {
    let gadget = |builder: &mut Builder<Fr>| {
        let nine = builder.public(9.into());
        let root = builder.scope("outer", |builder| {
            builder.private(5.into());
            builder.scope("square root", |builder| {
                let root = builder.private(3.into());
                builder.enforce(&root, &root, &nine);
                root
            })
        });
        let pinned = builder.private(root.value());
        builder.enforce_equal(&(pinned * Fr::from(3)), &nine);
    };
    let system = run(Keep::Rows, &[], &gadget).system;
    // Wire 2 is in no row, and wire 3 could be −3.
    assert_eq!(system.loose_wires(&run(Keep::Witness(0), &[], &gadget).witness).unwrap(), [2, 3]);
    assert_eq!(
        [0, 1, 2].map(|wire| system.scopes.of_private_wire(wire)),
        [Some("outer"), Some("outer/square root"), None]
    );
    let failure = |lie| {
        system.check(&run(Keep::Witness(0), &[lie], &gadget).witness).unwrap_err().to_string()
    };
    assert_eq!(
        failure((1, 4.into())),
        "the witness does not satisfy row 0, in scope \"outer/square root\""
    );
    assert_eq!(failure((2, 4.into())), "the witness does not satisfy row 1");
    let costs: Vec<_> = system
        .scopes
        .costs(2, 3)
        .into_iter()
        .map(|cost| (cost.path, cost.rows, cost.wires))
        .collect();
    assert_eq!(
        costs,
        [("".into(), 1, 1), ("outer".into(), 0, 1), ("outer/square root".into(), 1, 1)]
    );
}

#[test]
fn circom_files_round_trip_and_no_damage_panics() {
    let gadget = |builder: &mut Builder<Fr>| {
        let bits = pinned_bits(builder, 5, 3);
        reveal_bits(builder, &[!bits[1]]);
    };
    let system = run(Keep::Rows, &[], &gadget).system;
    let witness = run(Keep::Witness(0), &[], &gadget).witness;
    let r1cs = circom::write_r1cs(&system).unwrap();
    let wtns = circom::write_wtns(&witness).unwrap();
    assert_eq!(circom::write_r1cs(&circom::read_r1cs(&r1cs).unwrap()).unwrap(), r1cs);
    assert_eq!(circom::read_wtns(&wtns).unwrap(), witness);
    // Two more sections of one number, each with only a count. circom 2.0.6 writes an empty list of gates.
    let with_sections = |id: u8, counts: [u8; 2]| {
        let sections = counts.map(|count| [id, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, count, 0, 0, 0]);
        let mut file = [&r1cs[..], sections.as_flattened()].concat();
        file[8] += 2;
        circom::read_r1cs(&file).err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert_eq!([with_sections(99, [1, 1]), with_sections(4, [0, 0])], ["", ""]);
    assert!(
        with_sections(4, [0, 1]).contains("custom gates")
            && with_sections(5, [0, 1]).contains("custom gates")
            && with_sections(2, [0, 0]).contains("given twice")
    );
    for file in [&r1cs[..], &wtns] {
        for byte in 0..file.len() {
            assert!(
                circom::read_r1cs(&file[..byte]).is_err()
                    && circom::read_wtns(&file[..byte]).is_err()
            );
            for change in [1, 0x80] {
                let mut damaged = file.to_vec();
                damaged[byte] ^= change;
                circom::read_r1cs(&damaged).map(|system| system.check(&witness)).ok();
                circom::read_wtns(&damaged).map(|witness| system.check(&witness)).ok();
            }
        }
    }
    let mut boastful = r1cs.clone();
    boastful[63] = 1;
    assert!(
        circom::read_r1cs(&boastful)
            .err()
            .unwrap()
            .to_string()
            .contains("more than the file has labels for")
    );
    let mut other_field = wtns.to_vec();
    other_field[28] ^= 2;
    assert!(circom::read_wtns(&other_field).unwrap_err().to_string().contains("another field"));
}

#[test]
fn a_damaged_circom_file_is_refused_for_its_own_cause() {
    let gadget = |builder: &mut Builder<Fr>| drop(pinned_bits(builder, 1, 1));
    let r1cs = circom::write_r1cs(&run(Keep::Rows, &[], &gadget).system).unwrap();
    let wtns = circom::write_wtns(&run(Keep::Witness(0), &[], &gadget).witness).unwrap();
    let with = |file: &[u8], place: usize, byte: u8| {
        [&file[..place], &[byte], &file[place + 1..]].concat()
    };
    let longer_header = |file: &[u8]| {
        let (header, rest) = file.split_at(24 + usize::from(file[16]));
        with(&[header, &[0], rest].concat(), 16, file[16] + 1)
    };
    for (file, cause) in [
        (with(&r1cs, 4, 0), "version 0 with 3 sections"),
        (with(&r1cs, 4, 2), "version 2 with 3 sections"),
        (with(&r1cs, 8, 65), "version 1 with 65 sections"),
        (with(&r1cs, 8, 2), "follow the last section"),
        (with(&r1cs, 28, 3), "another field"),
        (with(&r1cs, 84, 1), "follow the last constraint"),
        (with(&r1cs, 87, 2), "the limit is"),
        (with(&r1cs, 104, 3), "wire 3 is out of range"),
        (longer_header(&r1cs), "follow the header"),
    ] {
        let error = circom::read_r1cs(&file).map(drop).unwrap_err();
        assert!(error.to_string().contains(cause), "{cause}: {error}");
    }
    for (file, cause) in [
        (br#" {"a": "1"}"#.to_vec(), "this is JSON, and not"),
        (with(&wtns, 60, 2), "follow the last value"),
        (longer_header(&wtns), "follow the header"),
    ] {
        let error = circom::read_wtns(&file).unwrap_err();
        assert!(error.to_string().contains(cause), "{cause}: {error}");
    }
}

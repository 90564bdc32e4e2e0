//! Gadgets that use lookups and the other gates.

use std::collections::BTreeSet;
use std::sync::Arc;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, PrimeField};
use num_bigint::{BigInt, BigUint};
use tacit_algebra::{FieldHash, Native};
use tacit_circuit::hashes::{HashFunction, WordFunction};
use tacit_circuit::r1cs::gates::{Table, Target, spread};
use tacit_circuit::r1cs::{
    Builder, Built, Emulated, Keep, LIMB_BITS, Modulus, Multiples, Witness, limbs_of, statements,
};

fn run(lies: &[(usize, Fr)], gadget: &dyn Fn(&mut Builder<Fr>)) -> (Built<Fr>, Witness<Fr>) {
    let [rows, values] = [Keep::Rows, Keep::Witness(0)].map(|keep| {
        let mut builder = Builder::new(keep);
        builder.prefers_gates = true;
        lies.iter().for_each(|&(wire, value)| builder.lie(wire, value));
        gadget(&mut builder);
        builder.finish().unwrap()
    });
    (rows, values.witness)
}

fn failures(lies: &[(usize, Fr)], gadget: &dyn Fn(&mut Builder<Fr>)) -> Vec<String> {
    let (Built { system, gates, .. }, witness) = run(lies, gadget);
    let scopes = gates
        .false_rows(&system, &witness)
        .into_iter()
        .map(|row| system.scopes.of_row(row).unwrap_or("none").to_owned());
    BTreeSet::from_iter(scopes).into_iter().collect()
}

fn loose(gadget: &dyn Fn(&mut Builder<Fr>)) -> Vec<usize> {
    let (built, witness) = run(&[], gadget);
    built.gates.loose_wires(&built.system, &witness).unwrap()
}

#[test]
fn hashes_by_lookups_agree_with_those_by_bits() {
    for function in HashFunction::ALL {
        let block = function.block_bytes();
        for length in if function == HashFunction::KeccakF {
            vec![block]
        } else {
            vec![0, 1, 55, block - 1, block, block + 3]
        } {
            let message = Vec::from_iter((0..length).map(|index| (index * 101 + 255) as u8));
            let expected =
                statements::hash(&mut Builder::<Fr>::new(Keep::Counts), function, &message);
            let (built, witness) = run(&[], &|builder| {
                assert_eq!(statements::hash(builder, function, &message), expected)
            });
            built.gates.check(&built.system, &witness).unwrap();
            assert_eq!(
                witness[1..=built.system.publics],
                statements::digest_elements::<Fr>(&expected)
            );
        }
    }
}

#[test]
fn hashes_by_lookups_have_no_loose_wire_and_notice_lies() {
    for function in [HashFunction::Sha256, HashFunction::Blake2s] {
        let gadget =
            |builder: &mut Builder<Fr>| drop(statements::hash(builder, function, b"abcde"));
        let (built, honest) = run(&[], &gadget);
        assert_eq!(loose(&gadget), [0; 0]);
        let first = 1 + built.system.publics;
        for wire in (5..honest.len() - first).step_by(211) {
            assert!(
                !failures(&[(wire, honest[first + wire] + Fr::ONE)], &gadget).is_empty(),
                "wire {wire}"
            );
        }
        assert!(
            failures(&[(0, Fr::from(256 + 97))], &gadget).contains(&"message bytes".to_owned())
        );
    }
}

#[test]
fn an_xor_cannot_be_another_row_of_its_table() {
    let gadget = |builder: &mut Builder<Fr>| {
        let words = [5, 3].map(|word| builder.public(word.into()));
        let result = builder.apply_by_lookups(WordFunction::Xor(4), &words);
        builder.reveal(&result[0]);
    };
    // Each operand has a wire and a spread, and then the result has.
    let holds =
        |xor: u64| failures(&[(4, xor.into()), (5, spread(xor).into())], &gadget).is_empty();
    assert!(holds(6) && !holds(7));
}

#[test]
fn poseidon2_by_gates_is_the_sponge() {
    let message = [7; 200];
    let gadget =
        |builder: &mut Builder<Fr>| statements::field_hash(builder, FieldHash::Poseidon2, &message);
    let elements = Vec::from_iter(message.chunks(31).map(Fr::from_be_bytes_mod_order));
    assert_eq!(run(&[], &gadget).1[1], FieldHash::Poseidon2.digest(&mut Native, &elements));
    assert_eq!(loose(&gadget), [0; 0]);
}

#[test]
fn the_checker_sees_what_a_table_leaves_open() {
    let table = Arc::new(Table::new(
        [[1, 5, 0, 0], [1, 9, 0, 0], [2, 4, 0, 0]].map(|row| row.map(Fr::from)).to_vec(),
    ));
    let gadget = |builder: &mut Builder<Fr>| {
        for key in [1, 2] {
            builder.look_up::<1>(&table, &Fr::from(key).into());
        }
        let wide = builder.private(Fr::from(5));
        builder.range_by_lookups(&wide, 3);
    };
    assert_eq!(loose(&gadget), [1, 3]);
}

#[test]
fn a_range_holds_exactly_its_values() {
    for bits in [1, 11, 12, 88, 253] {
        let end = Fr::from(2).pow([bits]);
        for (value, holds) in
            [(Fr::ZERO, true), (end - Fr::ONE, true), (end, false), (-Fr::ONE, false)]
        {
            assert_eq!(
                failures(&[], &|builder| builder.range_by_lookups(&value.into(), bits as usize))
                    .is_empty(),
                holds
            );
        }
    }
}

fn moduli() -> [Modulus; 5] {
    let one = || BigUint::from(1u8);
    [
        2u8.into(),
        (one() << 88) + 7u8,
        ark_bn254::Fq::MODULUS.into(),
        (one() << 256) - 189u8,
        (one() << 528) - 1u8,
    ]
    .map(Modulus)
}

/// Requires a·b = c for integers that enter as public limbs.
fn product(modulus: &Modulus, integers: [&BigUint; 3]) -> impl Fn(&mut Builder<Fr>) {
    move |builder| {
        let [a, b, c] = integers.map(|integer| {
            let limbs = limbs_of(integer, modulus.bits())
                .into_iter()
                .map(|limb| builder.public(limb))
                .collect();
            builder.emulated_from_limbs(limbs, modulus.bits())
        });
        builder.require_multiple(modulus, &[[&a, &b]], &c.negated());
    }
}

#[test]
fn emulated_products_hold_for_their_residue_only() {
    for modulus in moduli() {
        let edges = [
            0u8.into(),
            1u8.into(),
            &modulus.0 / 3u8,
            &modulus.0 - 1u8,
            (BigUint::from(1u8) << modulus.bits()) - 1u8,
        ];
        for (a, b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
            let c = a * b % &modulus.0;
            assert!(failures(&[], &product(&modulus, [a, b, &c])).is_empty());
            assert!(
                !failures(&[], &product(&modulus, [a, b, &((c + 1u8) % &modulus.0)])).is_empty()
            );
        }
        assert_eq!(
            loose(&product(
                &modulus,
                [&edges[2], &edges[3], &(&edges[2] * &edges[3] % &modulus.0)]
            )),
            [0; 0]
        );
    }
}

#[test]
fn a_product_that_holds_modulo_one_modulus_only_is_stopped_by_the_other() {
    let modulus = Modulus(ark_bn254::Fq::MODULUS.into());
    let (a, prime): (_, BigUint) = (&modulus.0 / 3u8, Fr::MODULUS.into());
    for (excess, stopped_by) in [
        (BigUint::from(1u8) << (3 * LIMB_BITS), "modulo the prime"),
        (prime, "modulo a power of two"),
    ] {
        // a² − c is this excess plus a multiple of the modulus, which the lie makes the quotient.
        let c = (&a * &a - &excess) % &modulus.0;
        let gadget = product(&modulus, [&a, &a, &c]);
        let quotient = (&a * &a - &excess - &c) / &modulus.0;
        let (built, honest) = run(&[], &gadget);
        let first = (0..)
            .find(|&wire| built.system.scopes.of_private_wire(wire) == Some("quotient"))
            .unwrap();
        let sent = honest[1 + built.system.publics + first..][..3]
            .iter()
            .rfold(BigUint::ZERO, |high, &limb| (high << LIMB_BITS) + BigUint::from(limb));
        let lie = sent - (&a * &a - &c) / &modulus.0 + quotient;
        assert_eq!(
            failures(&Vec::from_iter((first..).zip(limbs_of(&lie, 3 * LIMB_BITS))), &gadget),
            [stopped_by]
        );
    }
}

#[test]
fn a_limb_that_overflows_is_stopped_by_its_range() {
    let modulus = Modulus(ark_bn254::Fq::MODULUS.into());
    let factor = Emulated::<Fr>::constant(&(BigUint::from(3u8) << 50));
    let gadget = |builder: &mut Builder<Fr>| {
        drop(builder.emulated_sum(&modulus, &[[&factor, &factor]], &factor))
    };
    let honest = run(&[], &gadget).1;
    // The same integer, with one unit of the second limb moved into the first.
    assert_eq!(
        failures(
            &[(0, honest[1] + Fr::from(1u128 << LIMB_BITS)), (1, honest[2] - Fr::ONE)],
            &gadget
        ),
        ["result"]
    );
}

#[test]
fn long_sums_are_tightened_and_results_can_be_held_below_the_modulus() {
    for modulus in moduli() {
        let gadget = |excess: u8| {
            let modulus = &modulus;
            move |builder: &mut Builder<Fr>| {
                let start = builder.emulated_hint(modulus, BigInt::from(-1));
                let sum = (0..120).fold(start.clone(), |sum, _| {
                    builder.tightened(modulus, sum.minus(&sum.negated()))
                });
                let square = builder.emulated_sum(modulus, &[[&sum, &sum]], &start);
                assert_eq!(
                    square.value(),
                    ((BigInt::from(1) << 240) - 1) % BigInt::from(modulus.0.clone())
                );
                builder.require_below(modulus, &start.plus(&Emulated::constant(&excess.into())));
            }
        };
        assert!(failures(&[], &gadget(0)).is_empty() && !failures(&[], &gadget(1)).is_empty());
    }
}

#[test]
fn a_false_slope_cannot_move_a_multiple_of_the_generator() {
    let multiples = Multiples::new::<ark_secp256k1::Config>();
    let gadget = |builder: &mut Builder<Fr>| {
        let bytes = [(); 32].map(|()| builder.public(Fr::ONE));
        multiples.multiply(builder, &bytes);
    };
    let system = run(&[], &gadget).0.system;
    let slope = (0..).find(|&wire| system.scopes.of_private_wire(wire) == Some("slope")).unwrap();
    assert_eq!(
        failures(&[(slope, Fr::ONE)], &gadget),
        ["slope/modulo a power of two", "slope/modulo the prime"]
    );
}

#[test]
fn lowering_refuses_a_short_witness_and_too_many_rows() {
    let table = Arc::new(Table::new(vec![[Fr::ZERO; 4]; 1 << 15]));
    let with_lookups = |count: usize| {
        run(&[], &|builder| {
            let cell = builder.private(Fr::ZERO);
            (0..count).for_each(|_| builder.require_row(&table, &[&cell]));
        })
    };
    let (Built { system, gates, .. }, witness) = with_lookups(1);
    let error = gates.lower_witness(Target::R1cs, &system, &witness[..1]).unwrap_err();
    assert!(error.to_string().contains("the witness has 1 values"), "{error}");

    let (Built { system, gates, .. }, _) = with_lookups(1 << 15);
    let error = gates.lower(&system).map(drop).unwrap_err();
    assert!(error.to_string().contains("constraints or more; the limit is"), "{error}");
}

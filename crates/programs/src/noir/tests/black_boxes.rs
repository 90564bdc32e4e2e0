//! Each black box beside Noir's own, which is RustCrypto's for hashes and signatures.

use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{Field, PrimeField};
use num_bigint::BigUint;

use super::*;

fn operands<const N: usize>(first: u32) -> Box<[Operand; N]> {
    Box::new(std::array::from_fn(|place| operand(first + place as u32)))
}

fn outputs<const N: usize>(first: u32) -> Box<[Witness; N]> {
    Box::new(std::array::from_fn(|place| w(first + place as u32)))
}

fn only(inputs: u32, black_box: BlackBox) -> Program {
    let results = black_box.get_outputs_vec().into_iter().map(|witness| witness.witness_index());
    program(vec![function(inputs, vec![Opcode::BlackBoxFuncCall(black_box)], results)])
}

/// The rows give the solver's result. They refuse a first input of 2^`bits`, even with the result for zero.
fn check_words(count: u32, bits: u32, black_box: BlackBox, targets: &[Target]) {
    let program = only(count, black_box);
    let word =
        |place: u32| Fr::from(u64::from(place).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits));
    for &target in targets {
        let (rows, mut inputs) = (program.rows(target), Vec::from_iter((0..count).map(word)));
        let results = rows.agree_with_the_solver(&inputs).unwrap();
        if let Some(first) = inputs.first_mut() {
            *first = (1u128 << bits).into();
            assert!(!rows.accept(&inputs, &results));
        }
    }
}

#[test]
fn compressions_permutations_and_aes() {
    let sha256 = BlackBox::Sha256Compression {
        inputs: operands(0),
        hash_values: operands(16),
        outputs: outputs(24),
    };
    check_words(24, 32, sha256, &TARGETS[1..]);
    check_words(
        25,
        64,
        BlackBox::Keccakf1600 { inputs: operands(0), outputs: outputs(25) },
        &TARGETS[1..],
    );
    let (inputs, encrypted) = (operands::<32>(0).to_vec(), outputs::<32>(64).to_vec());
    check_words(
        64,
        8,
        BlackBox::AES128Encrypt { inputs, iv: operands(32), key: operands(48), outputs: encrypted },
        &TARGETS,
    );
    let (inputs, outputs) = (operands::<4>(0).to_vec(), outputs::<4>(4).to_vec());
    let poseidon2 = only(4, BlackBox::Poseidon2Permutation { inputs, outputs });
    for target in TARGETS {
        assert!(poseidon2.rows(target).agree_with_the_solver(&elements(&[0, 1, -1, 7])).is_some());
    }
}

#[test]
fn digests_at_the_ends_of_blocks_and_chunks() {
    // All but the last bytes are constants, which take no rows.
    let message = |length: u32| {
        Vec::from_iter(
            (0..length)
                .rev()
                .map(|left| if left < 2 { operand(left) } else { constant(left % 251) }),
        )
    };
    for (length, target) in [0, 1, 63, 64, 65, 128].into_iter().zip(TARGETS[1..].iter().cycle()) {
        check_words(
            length.min(2),
            8,
            BlackBox::Blake2s { inputs: message(length), outputs: outputs(2) },
            &[*target],
        );
    }
    for (length, target) in [0, 3, 64, 65, 1023, 1024, 1025, 2048, 2049, 3073]
        .into_iter()
        .zip(TARGETS[1..].iter().cycle())
    {
        check_words(
            length.min(2),
            8,
            BlackBox::Blake3 { inputs: message(length), outputs: outputs(2) },
            &[*target],
        );
    }
}

fn point(multiple: i64) -> [Fr; 2] {
    let point =
        (ark_grumpkin::Affine::generator() * ark_grumpkin::Fr::from(multiple)).into_affine();
    point.xy().unwrap_or_default().into()
}

#[test]
fn every_special_sum_and_no_point_off_the_curve() {
    let add = BlackBox::EmbeddedCurveAdd {
        input1: operands(0),
        input2: operands(2),
        predicate: operand(4),
        outputs: (w(5), w(6)),
    };
    let program = only(5, add);
    let rows = program.rows(Target::R1cs);
    let sum = |p: [Fr; 2], q: [Fr; 2], predicate: i64| {
        rows.agree_with_the_solver(&[&p[..], &q, &[predicate.into()]].concat())
    };
    for (p, q) in [(2, 3), (3, 3), (3, -3), (0, 3), (3, 0), (0, 0)] {
        assert_eq!(sum(point(p), point(q), 1).unwrap(), point(p + q));
        // No wire, and so no slope, has a second value.
        let trace =
            program.run(&[&point(p)[..], &point(q), &[Fr::ONE]].concat(), &Run::default()).unwrap();
        let wires =
            program.lower(Target::R1cs, Builder::new(Keep::Witness(0)), &trace).unwrap().witness;
        let loose = rows.2.system.loose_wires(&wires).unwrap();
        assert!(
            loose.is_empty() || p * q * (p + q) == 0 && loose.iter().all(|&wire| wire < 8),
            "{p} {q}: {loose:?}"
        );
    }
    for stray in [[1, 1], [1, 0], [0, 1]].map(|stray| stray.map(Fr::from)) {
        assert!(
            sum(stray, point(0), 1).is_none()
                && !rows.accept(&[&stray[..], &point(0), &[Fr::ONE]].concat(), &stray)
        );
        assert_eq!(sum(stray, point(1), 0).unwrap(), point(0));
    }
}

#[test]
fn a_multiple_has_one_scalar() {
    let order: BigUint = ark_grumpkin::Fr::MODULUS.into();
    let halves =
        |scalar: &BigUint| [scalar % (BigUint::from(1u8) << 128), scalar >> 128].map(Fr::from);
    for points in [point(5).map(constant).to_vec(), operands::<2>(2).to_vec()] {
        let scalars = operands::<2>(0).to_vec();
        let program = only(
            5,
            BlackBox::MultiScalarMul {
                points,
                scalars,
                predicate: operand(4),
                outputs: (w(5), w(6)),
            },
        );
        let rows = program.rows(Target::R1cs);
        let inputs = |halves: [Fr; 2], base, predicate: i64| {
            [&halves[..], &point(base), &[predicate.into()]].concat()
        };
        for small in [0i64, 1, 2, 7, 8, -1, -2] {
            let scalar = ark_grumpkin::Fr::from(small).into();
            assert_eq!(
                rows.agree_with_the_solver(&inputs(halves(&scalar), 5, 1)).unwrap(),
                point(5 * small)
            );
        }
        for (scalar, base) in [(&order / 3u8, 5), (&order >> 1, 5), (9u8.into(), 0)] {
            assert!(rows.agree_with_the_solver(&inputs(halves(&scalar), base, 1)).is_some());
        }
        assert_eq!(rows.agree_with_the_solver(&inputs([-Fr::ONE; 2], 5, 0)).unwrap(), point(0));
        assert!(!rows.accept(&inputs(halves(&order), 5, 1), &point(0)));
        assert!(!rows.accept(&inputs(halves(&(&order + 1u8)), 5, 1), &point(5)));
        assert!(
            !rows.accept(&inputs([Fr::from(2).pow([128]) + Fr::ONE, Fr::from(0)], 5, 1), &point(5))
        );
    }
}

/// x, y, r, s and the digest, and the verdict, for a case under each of the rules.
fn signatures<C: SWCurveConfig<BaseField: PrimeField>>() -> Vec<([BigUint; 5], bool)> {
    let [p, n]: [BigUint; 2] = [C::BaseField::MODULUS.into(), C::ScalarField::MODULUS.into()];
    let [secret, nonce] =
        [0x1234_5678u64, 0x9abc_def0].map(|seed| C::ScalarField::from(seed).pow([9]));
    let x_of =
        |scalar: C::ScalarField| -> BigUint { (C::GENERATOR * scalar).into_affine().x.into() };
    let (key, r) = ((C::GENERATOR * secret).into_affine(), C::ScalarField::from(x_of(nonce)));
    let low = |s: C::ScalarField| -> BigUint { s.min(-s).into() };
    let signed = |digest: BigUint| {
        let s = low((r * secret + C::ScalarField::from(digest.clone())) / nonce);
        [key.x.into(), key.y.into(), r.into(), s, digest]
    };
    let good = signed(77u8.into());
    let changed = |part: usize, value: BigUint| {
        let mut parts = good.clone();
        parts[part] = value;
        (parts, false)
    };
    // A nonce whose x is above the order, and the key that makes it valid with s = r and a digest of zero.
    let point_from = |start: &BigUint| {
        (1u8..)
            .find_map(|step| Affine::<C>::get_point_from_x_unchecked((start + step).into(), false))
            .unwrap()
    };
    let (high, small) = (point_from(&n), point_from(&BigUint::ZERO));
    let under =
        |key: Affine<C>, x: BigUint, r: BigUint| [x, key.y.into(), r.clone(), r, BigUint::ZERO];
    let (high_x, small_x): (BigUint, BigUint) = (high.x.into(), small.x.into());
    vec![
        (good.clone(), true),
        (signed(BigUint::ZERO), true),
        (signed(&n + 5u8), true),
        (signed((r * secret).into()), true),
        (under(high, high_x.clone(), &high_x - &n), true),
        (under(small, small_x.clone(), small_x.clone()), true),
        (under(small, &small_x + &p, small_x.clone()), false),
        ([small_x.clone(), small.y.into(), &small_x + &n, small_x, BigUint::ZERO], false),
        changed(1, &good[1] + 1u8),
        changed(2, BigUint::ZERO),
        changed(3, BigUint::ZERO),
        changed(3, &n - &good[3]),
        changed(4, 78u8.into()),
        changed(4, (-r * secret).into()),
    ]
}

#[test]
fn a_verdict_is_bound_both_ways() {
    let (public_key_x, public_key_y, signature) = (operands(0), operands(32), operands(64));
    let (hashed_message, predicate, output) = (operands(128), operand(160), w(161));
    let k1 = BlackBox::EcdsaSecp256k1 {
        public_key_x: public_key_x.clone(),
        public_key_y: public_key_y.clone(),
        signature: signature.clone(),
        hashed_message: hashed_message.clone(),
        predicate,
        output,
    };
    let r1 = BlackBox::EcdsaSecp256r1 {
        public_key_x,
        public_key_y,
        signature,
        hashed_message,
        predicate,
        output,
    };
    for (black_box, cases) in
        [(k1, signatures::<ark_secp256k1::Config>()), (r1, signatures::<ark_secp256r1::Config>())]
    {
        let program = only(161, black_box);
        let rows = program.rows(Target::Challenged);
        let inputs = |parts: &[BigUint; 5], predicate: u8| {
            let bytes = parts
                .iter()
                .flat_map(|part| (0..32).rev().map(move |place| (part >> (8 * place)) % 256u16));
            Vec::from_iter(bytes.chain([predicate.into()]).map(Fr::from))
        };
        for (index, (parts, is_valid)) in cases.iter().enumerate() {
            assert_eq!(
                rows.agree_with_the_solver(&inputs(parts, 1)),
                Some(vec![(*is_valid).into()]),
                "{index}"
            );
        }
        assert_eq!(rows.agree_with_the_solver(&inputs(&cases[8].0, 0)), Some(vec![Fr::ONE]));

        // The same integers, with 256 moved from one byte to the next.
        let mut wide = inputs(&cases[0].0, 1);
        (wide[30], wide[31]) = (wide[30] - Fr::ONE, wide[31] + Fr::from(256));
        assert!(program.results(&wide).is_none() && !rows.accept(&wide, &[Fr::ONE]));
    }
}

#[test]
fn no_wire_of_aes_by_lookups_is_loose() {
    let (inputs, outputs) = (operands::<16>(0).to_vec(), outputs::<16>(48).to_vec());
    let program =
        only(48, BlackBox::AES128Encrypt { inputs, iv: operands(16), key: operands(32), outputs });
    let trace = program.run(&Vec::from_iter((0..48).map(Fr::from)), &Run::default()).unwrap();
    let wires =
        program.lower(Target::Plonkish, Builder::new(Keep::Witness(0)), &trace).unwrap().witness;
    let Rows(_, _, Built { system, gates, .. }) = program.rows(Target::Plonkish);
    assert_eq!(gates.loose_wires(&system, &wires).unwrap(), [0; 0]);
}

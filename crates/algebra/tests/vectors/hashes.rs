//! The hashes against other crates and published answers.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, PrimeField, UniformRand};
use light_poseidon::{Poseidon, PoseidonHasher};
use serde_json::Value;
use tacit_algebra::{Native, element, mimc, poseidon, poseidon2};

fn random(count: usize) -> Vec<Fr> {
    let mut rng = ark_std::test_rng();
    (0..count).map(|_| Fr::rand(&mut rng)).collect()
}

#[test]
fn poseidon_agrees_with_light_poseidon() {
    for inputs in (1..=12).map(random) {
        assert_eq!(
            poseidon::hash(&mut Native, &inputs),
            Poseidon::<Fr>::new_circom(inputs.len()).unwrap().hash(&inputs).unwrap()
        );
    }
}

#[test]
fn long_inputs_chain_fifteen_at_a_time() {
    let inputs = random(32);
    let hash = |parts: &[&[Fr]]| poseidon::hash(&mut Native, &parts.concat());
    let second = hash(&[&[hash(&[&inputs[..16]])], &inputs[16..31]]);
    assert_eq!(poseidon::chain(&mut Native, &inputs[..31]), second);
    assert_eq!(poseidon::chain(&mut Native, &inputs), hash(&[&[second], &inputs[31..]]));
}

#[test]
fn poseidon2_agrees_with_taceo_and_with_noir() {
    for &state in random(40).as_chunks::<4>().0 {
        assert_eq!(
            poseidon2::NARROW.permute(&mut Native, state),
            taceo_poseidon2::bn254::t4::permutation(&state)
        );
    }
    // Noir's Poseidon2::hash of 1, 2, …, n.
    for (count, digest) in [
        (1, "168758332d5b3e2d13be8048c8011b454590e06c44bce7f702f09103eef5a373"),
        (3, "23864adb160dddf590f1d3303683ebcb914f828e2635f6e85a32f0a1aecd3dd8"),
        (4, "130bf204a32cac1f0ace56c78b731aa3809f06df2731ebcf6b3464a15788b1b9"),
    ] {
        let ours = poseidon2::hash(&mut Native, &Vec::from_iter((1..=count).map(Fr::from)));
        assert_eq!(element::to_be_bytes(ours), *tacit_core::hex::bytes(digest).unwrap());
    }
}

#[test]
fn only_integers_below_the_modulus_are_elements() {
    let modulus = Fr::MODULUS.to_string();
    assert_eq!(element::from_decimal(&format!("00{}", -Fr::ONE)), Some(-Fr::ONE));
    // The last is 2^256, which wraps to zero.
    for digits in [
        &modulus,
        "",
        "1x",
        "115792089237316195423570985008687907853269984665640564039457584007913129639936",
    ] {
        assert_eq!(element::from_decimal::<Fr>(digits), None, "{digits}");
    }
    assert_eq!(element::from_be_bytes(&[0; 40]), Some(Fr::ZERO));
    assert_eq!(element::from_be_bytes::<Fr>(&[&[1][..], &[0; 32]].concat()), None);
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn circomlibs_vectors() {
    let path = std::path::Path::new(&std::env::var_os("TACIT_DATA").expect("set TACIT_DATA"))
        .join("hashes/vectors.json");
    let vectors: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let one = |value: &Value| element::from_decimal::<Fr>(value.as_str().unwrap()).unwrap();
    let many = |values: &Value| Vec::from_iter(values.as_array().unwrap().iter().map(one));
    let cases = |name: &str| vectors[name].as_array().filter(|cases| !cases.is_empty()).unwrap();

    for case in cases("poseidon") {
        assert_eq!(poseidon::hash(&mut Native, &many(&case["inputs"])), one(&case["output"]));
    }
    for case in cases("mimc7_hash") {
        assert_eq!(
            mimc::mimc7(&mut Native, &one(&case["x"]), &one(&case["key"])),
            one(&case["output"])
        );
    }
    for case in cases("mimc7_multi_hash") {
        assert_eq!(
            mimc::mimc7_hash(&mut Native, &many(&case["inputs"]), &one(&case["key"])),
            one(&case["output"])
        );
    }
    for case in cases("mimc_sponge_permutation") {
        let halves = mimc::feistel(
            &mut Native,
            [one(&case["left"]), one(&case["right"])],
            &one(&case["key"]),
        );
        assert_eq!(halves, [one(&case["left_out"]), one(&case["right_out"])]);
    }
    for case in cases("mimc_sponge_multi_hash") {
        let outputs = many(&case["outputs"]);
        assert_eq!(
            mimc::sponge(&mut Native, &many(&case["inputs"]), &one(&case["key"]), outputs.len()),
            outputs
        );
    }
}

#[test]
fn wide_poseidon2_agrees_with_taceo_on_every_kernel() {
    let mut states = random(16 * 70).as_chunks::<16>().0.to_vec();
    states[..2].copy_from_slice(&[[Fr::from(0); 16], [-Fr::ONE; 16]]);
    let expected: Vec<_> = states.iter().map(taceo_poseidon2::bn254::t16::permutation).collect();
    assert_eq!(poseidon2::WIDE.permute(&mut Native, states[2]), expected[2]);
    for kernels in tacit_kernels::Kernels::available() {
        for count in [0, 1, 7, 8, 9, 33, 70] {
            let mut permuted = states[..count].to_vec();
            poseidon2::WIDE.packed(kernels).permute(&mut permuted);
            assert!(permuted == expected[..count], "{count} on {}", kernels.name());
        }
    }
}

//! Honk, as users call it.

use crate::common::{Folder, data};

const FILES: &str = "--proof proof --public public";

#[test]
fn what_is_for_another_system_is_named() {
    let folder = Folder::new();
    folder.write("message", "abc");
    folder.tacit("setup poseidon2:3 --system honk-kzg --out keys --force").succeeds();
    assert!(!folder.path("keys/verification_key.json").exists());
    folder
        .tacit(&format!("prove poseidon2:3 --system honk-kzg --secret message {FILES}"))
        .fails(2, "proves from a key");
    folder
        .tacit(&format!("prove keys/verifying.key --secret message {FILES}"))
        .fails(2, "not a statement or a proving key");
    folder
        .tacit("evm contract keys/verifying.key --out contract")
        .fails(2, "the key is for honk-kzg");
    folder
        .tacit(&format!("prove poseidon2:3 --system honk-ipa --secret message {FILES}"))
        .succeeds();
    folder
        .tacit(&format!("verify keys/verifying.key {FILES}"))
        .fails(1, "this is a honk-ipa proof; the key is for honk-kzg");
    folder.tacit(&format!("prove keys/proving.key --secret message {FILES}")).succeeds();
    folder.tacit(&format!("verify poseidon2:3 {FILES}")).fails(1, "checked against a key");
    folder.write(
        "public",
        r#"{"digest": "0000000000000000000000000000000000000000000000000000000000000001"}"#,
    );
    folder.tacit(&format!("verify keys/proving.key {FILES}")).fails(1, "does not hold");
    folder
        .tacit("setup poseidon2:3 --system honk-kzg --out other --ptau message")
        .fails(2, "message: this is not a .ptau file");
}

#[test]
fn a_ring_signs_under_a_key_of_its_own() {
    let folder = Folder::new();
    let round = format!("--ring ring --slot 1 {} --message key", crate::common::RANDAO);
    folder.write("key", "07".repeat(32));
    folder.write("keys", folder.tacit("ring key --secret-key key --curve bn254").stdout);
    let build = "ring build --validators keys --curve bn254 --system honk-kzg --out ring --json";
    assert_eq!(folder.tacit(build).fails(0, "could forge").json()["trusted_setup"], true);
    folder
        .tacit(&format!("ring sign {round} --secret-key key --out signature"))
        .fails(0, "depends on the key");
    folder.tacit(&format!("ring verify {round} --signature signature")).succeeds();
    folder.tacit(build).succeeds();
    folder.tacit(&format!("ring verify {round} --signature signature")).fails(1, "signature: ");
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn circoms_circuits_prove_under_snarkjss_ceremony() {
    let folder = Folder::new();
    folder.copy_in(&data("circom/pot10.ptau"), "pot");
    for name in ["nopublic", "ordering", "preimage"] {
        ["circuit.r1cs", "witness.wtns", "public.json"]
            .iter()
            .for_each(|file| folder.copy_in(&data(&format!("circom/{name}/{file}")), file));
        assert_eq!(
            folder
                .tacit("setup circuit.r1cs --system honk-kzg --ptau pot --out keys --force")
                .succeeds()
                .stderr,
            ""
        );
        for (prover, verifier) in [
            ("circuit.r1cs --system honk-ipa", "circuit.r1cs"),
            ("keys/proving.key", "keys/verifying.key"),
            ("circuit.r1cs --system whir", "circuit.r1cs"),
        ] {
            folder.tacit(&format!("prove {prover} --secret witness.wtns {FILES}")).succeeds();
            folder
                .tacit(&format!("verify {verifier} --proof proof --public public.json"))
                .succeeds();
        }
    }
    folder
        .tacit("setup sha256:3 --system honk-kzg --ptau pot --out keys --force")
        .fails(2, "pot: the ceremony has power 10, and this circuit needs power 12");
    folder
        .tacit("setup circuit.r1cs --system groth16 --ptau pot --out keys --force")
        .fails(2, "only honk-kzg");

    // The modulus starts at byte 28, and the powers in G1 at byte 80.
    let (whole, power) = (folder.read("pot"), |index: usize| 80 + 64 * index);
    let g2 = power(2047) + 12;
    let copied = |from: usize, to: usize, length: usize| {
        [&whole[..to], &whole[from..from + length], &whole[to + length..]].concat()
    };
    for (bytes, cause) in [
        (copied(0, 28, 1), "another curve"),
        (copied(0, power(1500), 4), "power 1500 of τ is not on the curve"),
        (copied(power(3), power(4), 64), "not the powers of one τ"),
        (copied(g2 + 256, g2 + 128, 128), "its τ is not that of its last contribution"),
        (copied(g2, g2 + 128, 128), "anyone can forge"),
        (whole[..whole.len() / 2].to_vec(), "too few bytes"),
    ] {
        folder.write("bad", bytes);
        folder
            .tacit("setup circuit.r1cs --system honk-kzg --ptau bad --out keys --force")
            .fails(2, cause);
    }
}

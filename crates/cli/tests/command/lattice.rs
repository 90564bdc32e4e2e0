//! Ring-LWE ciphertexts as users make and check them.

use crate::common::Folder;

const SMALL: &str = "--degree 32 --modulus 7681 --bound 3 --insecure-parameters";

fn with_keys(parameters: &str) -> Folder {
    let folder = Folder::new();
    folder
        .tacit(&format!("lattice keygen --secret-key sk --public-key pk {parameters}"))
        .succeeds();
    folder.write("a", "yes");
    folder.write("b", "no");
    folder
}

#[test]
fn the_defaults_round_trip_within_their_size() {
    let folder = with_keys("");
    for message in [Vec::new(), Vec::from_iter(0..128)] {
        folder.write("message", &message);
        folder
            .tacit("lattice encrypt --public-key pk --message message --out ct --proof proof")
            .succeeds();
        let report = folder
            .tacit("lattice verify --public-key pk --in ct --proof proof --json")
            .succeeds()
            .json();
        assert!(
            report["accepted"] == true
                && report["proof_bytes"] == 1160
                && report["protocol"] == "fast"
        );
        folder
            .tacit("lattice decrypt --secret-key sk --in ct --proof proof --out plain --force")
            .succeeds();
        assert_eq!(folder.read("plain"), message);
    }
    folder.write("message", [0; 129]);
    folder
        .tacit("lattice encrypt --public-key pk --message message --out ct --proof proof")
        .fails(2, "message: the message is too long");
}

#[test]
fn a_proof_is_bound_to_its_key_ciphertexts_and_context() {
    let folder = with_keys(SMALL);
    folder.tacit(&format!("lattice keygen --secret-key sk2 --public-key pk2 {SMALL}")).succeeds();
    for method in
        ["", "--curve secp256k1", "--protocol paper", "--protocol paper --curve secp256k1"]
    {
        let encrypt = |files: &str| {
            folder
                .tacit(&format!("lattice encrypt --public-key pk {files} --insecure-parameters {method} --context 01"))
                .succeeds()
        };
        let verify = |files: &str| {
            folder.tacit(&format!("lattice verify --public-key pk {files} --context 01"))
        };
        encrypt("--message a --out x --message b --out y --proof both");
        verify("--in x --in y --proof both").succeeds();
        verify("--in y --in x --proof both").fails(1, "both: the proof does not hold");
        verify("--in x --proof both").fails(1, "both:");

        encrypt("--message a --out x --proof px");
        encrypt("--message a --out y --proof py");
        verify("--in x --proof px --in y --proof py").succeeds();
        verify("--in x --proof px --in x --proof py").fails(1, "py: the proof does not hold");
        folder.tacit("lattice verify --public-key pk --in x --proof px").fails(1, "does not hold");
        folder
            .tacit("lattice verify --public-key pk2 --in x --proof px --context 01")
            .fails(1, "x: the ciphertext is under another key");

        // Neither the other key's fingerprint nor another padding flag carries the proof over.
        folder.tacit("lattice encrypt --public-key pk2 --message a --out z --insecure-parameters --proof pz").succeeds();
        let (x, z) = (folder.read("x"), folder.read("z"));
        folder.write("z", [&z[..30], &x[30..]].concat());
        folder
            .tacit("lattice verify --public-key pk2 --in z --proof px --context 01")
            .fails(1, "does not hold");
        folder.write("z", [&x[..30], &[1], &x[31..]].concat());
        verify("--in z --proof px").fails(1, "does not hold");
    }
    folder
        .tacit("lattice verify --public-key pk --in x --proof px --protocol fast")
        .fails(1, "this is a paper proof on secp256k1");
}

#[test]
fn bad_input_names_its_cause() {
    let folder = with_keys(SMALL);
    folder.tacit("lattice encrypt --public-key pk --message a --out ct --insecure-parameters --proof proof").succeeds();
    let mut ciphertext = folder.read("ct");
    ciphertext[31 + 66..][..2].copy_from_slice(&7681u16.to_le_bytes());
    folder.write("high", ciphertext);
    let cause = "high: byte 97: coefficient 1 of v is 7681, which is not below the modulus";
    folder.tacit("lattice verify --public-key pk --in high --proof proof").fails(1, cause);
    folder
        .tacit("lattice decrypt --secret-key sk --in high --unproven --out plain")
        .fails(2, cause);

    folder.tacit("lattice keygen --secret-key sk2 --public-key pk2").succeeds();
    folder
        .tacit("lattice verify --public-key pk2 --in ct --proof proof")
        .fails(1, "other parameters than the key: degree 32");
    folder
        .tacit("lattice decrypt --secret-key sk2 --in ct --unproven --out plain")
        .fails(2, "other parameters");
    folder
        .tacit("lattice decrypt --secret-key pk --in ct --unproven --out plain")
        .fails(2, "this is a lattice public key");
    for (parameters, cause) in [
        ("--degree 1000", "power of two"),
        ("--modulus 8192", "odd"),
        ("--modulus 97", "too small"),
        ("--bound 0", "at least 1"),
        ("--modulus 8191 --bound 4", "use a modulus above 131090"),
        ("--modulus 32777", "can decrypt wrongly"),
        ("--degree 4096", "can decrypt wrongly"),
        (
            "--degree 256 --modulus 2305843009213693951",
            "outside the homomorphic encryption standard",
        ),
        ("--bound 1", "outside the homomorphic"),
        // σ·2^27/3 is 50,019,993.9, and σ·2^54/3 is 6,713,569,940,162,101.007.
        ("--modulus 50019995", "outside the homomorphic"),
        ("--degree 2048 --modulus 6713569940162103", "outside the homomorphic"),
    ] {
        folder
            .tacit(&format!("lattice keygen --secret-key sk3 --public-key pk3 {parameters}"))
            .fails(2, cause);
    }
    folder.tacit("lattice keygen --secret-key sk3 --public-key pk3 --degree 2048 --modulus 6713569940162101").succeeds();
    folder.tacit("lattice keygen --secret-key sk --public-key pk").fails(2, "never overwritten");
}

#[test]
fn only_a_proven_ciphertext_is_decrypted() {
    let folder = with_keys("--modulus 50019993");
    folder.tacit("lattice encrypt --public-key pk --message a --out x --message b --out y --proof proof --context 01").succeeds();
    let decrypt = |rest: &str| {
        folder
            .tacit(&format!("lattice decrypt --secret-key sk --in x --out p --in y --out q {rest}"))
    };
    decrypt("").fails(2, "--proof");
    decrypt("--proof proof").fails(1, "does not hold");
    let honest = folder.read("y");
    folder.write(
        "y",
        [&honest[..31 + 4096], &[honest[31 + 4096] ^ 1], &honest[32 + 4096..]].concat(),
    );
    decrypt("--proof proof --context 01").fails(1, "does not hold");
    assert!(!folder.path("p").exists());
    decrypt("--unproven").succeeds();
    assert_eq!(folder.read("q"), b"oo");
    folder.write("y", honest);
    let report = decrypt("--proof proof --context 01 --force --json").succeeds().json();
    assert_eq!(report["parameters"], "within the standard's table");
    assert_eq!([folder.read("p"), folder.read("q")], [&b"yes"[..], b"no"]);
}

#[test]
fn a_weak_key_encrypts_only_when_told_to_and_claims_no_security() {
    let folder = with_keys(SMALL);
    let encrypt = "lattice encrypt --public-key pk --message a --out ct --proof proof";
    folder.tacit(encrypt).fails(2, "pk: degree 32").fails(2, "--insecure-parameters");
    folder.tacit(&format!("{encrypt} --insecure-parameters")).succeeds();
    let report = folder
        .tacit("lattice decrypt --secret-key sk --in ct --proof proof --out plain --json")
        .succeeds()
        .json();
    assert!(report["parameters"] == "insecure" && report["security_bits"].is_null());
}

//! Keys, exports and Groth16 proofs as a user makes them.

use crate::common::{Folder, Run};
use serde_json::json;

const FILES: &str = "--proof proof --public public";

/// Keys and a proof for `poseidon:3`.
fn with_keys() -> Folder {
    let folder = Folder::new();
    folder.write("secret", "abc");
    assert!(
        folder
            .tacit("setup poseidon:3 --system groth16 --out keys")
            .succeeds()
            .stderr
            .contains("could forge")
    );
    folder.tacit(&format!("prove keys/proving.key --secret secret {FILES}")).succeeds();
    folder
}

#[test]
fn a_proof_verifies_in_either_form_under_either_key() {
    let folder = with_keys();
    let report = Run::of(
        folder
            .command(
                "prove keys/proving.key --secret secret --proof proof.json --public public --json",
            )
            .env("TACIT_KERNELS", "portable"),
    )
    .succeeds()
    .json();
    assert_eq!(
        (&report["system"], &report["statement"], &report["trusted_setup"]),
        (&json!("groth16"), &json!("poseidon:3"), &json!(true))
    );
    assert_eq!(report["proving_key_bytes"], folder.read("keys/proving.key").len());
    assert_eq!(report["verifying_key_bytes"], folder.read("keys/verifying.key").len());
    assert_eq!(
        (folder.read("proof").len(), &folder.json("proof.json")["protocol"]),
        (134, &json!("groth16"))
    );
    for key in ["verifying.key", "proving.key"] {
        for proofs in [
            "--proof proof",
            "--proof proof.json",
            "--proof proof --proof proof.json --public public",
        ] {
            assert_eq!(
                folder
                    .tacit(&format!("verify keys/{key} {proofs} --public public --json"))
                    .succeeds()
                    .json()["accepted"],
                true
            );
        }
    }
    for (file, kind) in [
        ("keys/proving.key", "proving key"),
        ("keys/verifying.key", "verifying key"),
        ("keys/verification_key.json", "verifying key"),
        ("proof.json", "proof"),
    ] {
        assert_eq!(folder.tacit(&format!("inspect {file} --json")).succeeds().json()["kind"], kind);
    }
}

#[test]
fn rejections_name_their_cause_and_file() {
    let folder = with_keys();
    folder.write("other", json!({ "digest": "00".repeat(32) }).to_string());
    folder.write("large", json!({ "digest": "ff".repeat(32) }).to_string());
    folder.write("copy", folder.read("proof"));
    folder.tacit("prove sha256:3 --secret secret --proof vole --public vole.json").succeeds();
    for (line, message) in [
        ("keys/verifying.key --proof proof --public other", "does not hold"),
        ("keys/verifying.key --proof proof --public large", "not below the modulus"),
        (
            "keys/verifying.key --proof proof --public public --proof copy --public other",
            "copy: the proof does not hold",
        ),
        (
            "keys/verifying.key --proof vole --public vole.json",
            "this is a vole proof; the key is for groth16",
        ),
        (
            "keys/verification_key.json --proof vole --public vole.json",
            "this is a vole proof; the key is for groth16",
        ),
        ("keys/verifying.key --proof keys/verifying.key --public public", "not a proof"),
        ("sha256:3 --proof proof --public vole.json", "this is a groth16 proof"),
    ] {
        folder.tacit(&format!("verify {line}")).fails(1, message);
    }
}

#[test]
fn what_cannot_work_is_refused_with_what_can() {
    let folder = with_keys();
    let key = folder.read("keys/proving.key");
    folder.write("short.key", &key[..key.len() - 1]);
    folder.write("bad.key", [&key[..9000], &[!key[9000]], &key[9001..]].concat());
    for (line, message) in [
        (format!("prove poseidon:3 --system vole --secret secret {FILES}"), "whir needs no key"),
        (format!("prove sha256:3 --system groth16 --secret secret {FILES}"), "tacit setup"),
        (format!("prove keys/verifying.key --secret secret {FILES}"), "this is a verifying key"),
        (format!("prove keys/proving.key --secret public {FILES}2"), "expects a secret of 3 bytes"),
        (format!("prove short.key --secret secret {FILES}"), "short.key: the key is truncated"),
        (format!("prove bad.key --secret secret {FILES}"), "bad.key: the key is corrupt"),
        (
            "prove keys/proving.key --secret secret --proof keys/proving.key --public p".to_owned(),
            "would overwrite",
        ),
        ("setup sha256:3 --system vole --out other".to_owned(), "vole has no keys"),
        (
            "setup sha256 --system groth16 --out other".to_owned(),
            "length of the message is missing",
        ),
    ] {
        folder.tacit(&line).fails(2, message);
    }
    assert!(!folder.path("other").exists());
}

#[test]
fn an_export_proves_as_a_circom_circuit() {
    let folder = Folder::new();
    folder.write("secret", "abc");
    folder
        .tacit("export mimc --secret secret --r1cs c.r1cs --wtns w.wtns --public expected")
        .succeeds();
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(
            &folder.path("w.wtns").metadata().unwrap().permissions()
        ) & 0o777,
        0o600
    );
    folder
        .tacit("export mimc:3 --secret secret --r1cs again.r1cs --wtns w.wtns")
        .fails(2, "never overwritten");
    assert!(!folder.path("again.r1cs").exists());

    folder.tacit("setup c.r1cs --system groth16 --out keys").succeeds();
    folder.tacit(&format!("prove keys/proving.key --secret w.wtns {FILES}")).succeeds();
    assert_eq!(folder.json("public"), folder.json("expected"));
    folder.tacit(&format!("verify keys/verification_key.json {FILES}")).succeeds();
    for line in [
        "prove keys/proving.key --secret w.wtns",
        "verify keys/verifying.key",
        "evm calldata keys/verifying.key",
    ] {
        folder
            .tacit(&format!("{line} {FILES} --context 01"))
            .fails(2, "cannot bind a context")
            .fails(2, "among its own public values");
    }
    assert_eq!(
        folder.tacit("inspect c.r1cs --secret w.wtns --json").succeeds().json()["loose_wires"],
        json!([])
    );

    let mut witness = folder.read("w.wtns");
    witness[76 + 32 * 40] ^= 1;
    folder.write("lie.wtns", witness);
    folder
        .tacit(&format!("prove keys/proving.key --secret lie.wtns {FILES}"))
        .fails(2, "lie.wtns: the witness does not satisfy row 37");
}

#[test]
fn a_context_binds_a_proof_under_every_form_of_its_key() {
    let folder = with_keys();
    folder
        .tacit("prove keys/proving.key --secret secret --proof bound --public public --context 07")
        .succeeds();
    folder.tacit("export poseidon:3 --values public --public plain").succeeds();
    folder.tacit("export poseidon:3 --secret secret --public elements --context 07").succeeds();
    assert_eq!(
        [folder.json("plain"), folder.json("elements")].map(|list| list.as_array().unwrap().len()),
        [1, 2]
    );
    for (key, public) in
        [("proving.key", "public"), ("verifying.key", "public"), ("verification_key.json", "plain")]
    {
        for command in ["verify", "evm verify"] {
            let verify = |rest: &str| {
                folder.tacit(&format!("{command} keys/{key} --public {public} --proof {rest}"))
            };
            verify("bound --context 07").succeeds();
            verify("proof").succeeds();
            for other in
                ["bound", "bound --context 08", "bound --context 0700", "proof --context 07"]
            {
                verify(other).fails(1, "does not hold");
            }
        }
    }
    let as_snarkjs = "verify keys/verification_key.json --proof bound --public elements";
    folder.tacit(&format!("{as_snarkjs} --context 07")).succeeds();
    folder.tacit(as_snarkjs).fails(1, "another context");
    folder.tacit(&format!("{as_snarkjs} --context 08")).fails(1, "another context");
}

#[test]
fn inspect_shows_the_cost_scope_by_scope() {
    let report = Folder::new().tacit("inspect poseidon:62 --json").succeeds().json();
    let scopes: Vec<_> = report["scopes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|scope| json!([scope["name"], scope["constraints"]]))
        .collect();
    assert_eq!(json!(scopes), json!([["message bits", 496], ["poseidon", 240], ["digest", 1]]));
    assert_eq!(report["constraints"], 737);
}

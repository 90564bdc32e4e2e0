//! Files that circom and snarkjs made, and snarkjs itself as the other side.

use std::path::Path;

use crate::common::{Folder, Run, data};
use serde_json::{Value, json};

const CIRCUITS: [&str; 3] = ["ordering", "nopublic", "preimage"];
const THEIRS: &str = "--proof proof.json --public public.json";
const OURS: &str = "--proof ours.json --public our-public.json";
const MODULUS: &str =
    "21888242871839275222246405745257275088548364400416034343698204186575808495617";

fn fixture(circuit: &str) -> Folder {
    let folder = Folder::new();
    for entry in std::fs::read_dir(data("circom").join(circuit)).unwrap().map(Result::unwrap) {
        folder.copy_in(&entry.path(), entry.file_name().to_str().unwrap());
    }
    folder
}

pub fn snarkjs(folder: &Folder, line: &str) -> Run {
    let program =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../peers/snarkjs/node_modules/.bin/snarkjs");
    assert!(program.exists(), "run `npm ci` in peers/snarkjs");
    Run::of(
        assert_cmd::Command::new(program)
            .current_dir(folder.path(""))
            .args(line.split_whitespace()),
    )
}

#[test]
#[ignore = "conformance: needs TACIT_DATA and Node"]
fn each_side_accepts_the_others_proofs() {
    for folder in CIRCUITS.map(fixture) {
        for key in ["verification_key.json", "circuit.zkey"] {
            folder.tacit(&format!("verify {key} {THEIRS}")).succeeds();
        }
        folder.tacit(&format!("prove circuit.zkey --secret witness.wtns {OURS}")).succeeds();
        assert_eq!(folder.json("our-public.json"), folder.json("public.json"));
        snarkjs(&folder, "groth16 verify verification_key.json our-public.json ours.json")
            .succeeds();

        folder.tacit("setup circuit.r1cs --system groth16 --out own").succeeds();
        folder.tacit(&format!("prove own/proving.key --secret witness.wtns {OURS}")).succeeds();
        snarkjs(&folder, "groth16 verify own/verification_key.json our-public.json ours.json")
            .succeeds();
        snarkjs(&folder, "groth16 verify verification_key.json our-public.json ours.json")
            .fails(1, "");

        folder.copy_in(&data("circom/pot10.ptau"), "pot");
        folder.tacit("ceremony verify circuit.r1cs --ptau pot --in circuit.zkey").succeeds();
        folder.tacit("setup circuit.r1cs --system groth16 --ptau pot --zkey circuit.zkey --secret witness.wtns --out imported").succeeds();
        assert_eq!(
            folder.json("imported/verification_key.json"),
            folder.json("verification_key.json")
        );
    }
}

#[test]
#[ignore = "conformance: needs TACIT_DATA and Node"]
fn snarkjs_accepts_our_exported_witnesses() {
    let folder = Folder::new();
    folder.copy_in(&data("bristol/mand/mult64.txt"), "mult64.txt");
    folder.write("inputs", r#"["0123456789abcdef", "fedcba9876543210"]"#);
    folder.write("message", [0xa7; 70]);
    let hashes = ["sha256", "keccak256", "blake2s", "poseidon", "poseidon2", "mimc"]
        .map(|name| format!("{name} --secret message"));
    for (index, claim) in hashes
        .iter()
        .map(String::as_str)
        .chain(["mult64.txt --public-inputs 1 --secret inputs"])
        .enumerate()
    {
        folder.tacit(&format!("export {claim} --r1cs c.r1cs --wtns {index}.wtns")).succeeds();
        assert!(
            snarkjs(&folder, &format!("wtns check c.r1cs {index}.wtns"))
                .succeeds()
                .stdout
                .contains("WITNESS IS CORRECT"),
            "{claim}"
        );
    }
}

#[test]
#[ignore = "conformance: needs TACIT_DATA and Node"]
fn a_plonk_key_is_named() {
    let folder = fixture("ordering");
    folder.copy_in(&data("circom/pot10.ptau"), "pot.ptau");
    folder.copy_in(&data("circom/ordering/circuit.r1cs"), "small.r1cs");
    snarkjs(&folder, "plonk setup small.r1cs pot.ptau plonk.zkey").succeeds();
    folder.tacit(&format!("prove plonk.zkey --secret witness.wtns {OURS}")).fails(2, "PLONK");
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn public_values_are_exact() {
    let folder = fixture("ordering");
    assert_eq!(folder.json("public.json"), json!(["33", "241", "7", "0"]));
    let verify = |publics: Value| {
        folder.write("public.json", publics.to_string());
        folder.tacit(&format!("verify verification_key.json {THEIRS}"))
    };
    verify(json!([33, "0xF1", " 07", 0])).succeeds();
    verify(json!(["33", "241", "7", MODULUS])).fails(1, "public value 3 is not below the modulus");
    verify(json!(["33", "241", "7"]))
        .fails(1, "there are 3 public values, and the statement takes exactly 4");
    verify(json!(["33", "241", "7", "0", "0"])).fails(1, "there are 5 public values");
    // No row reads the 7.
    verify(json!(["33", "241", "8", "0"])).fails(1, "does not hold");
    verify(json!(["33", "241", "-7", "0"])).fails(2, "must be a whole number");
}

#[test]
#[ignore = "conformance: needs TACIT_DATA and Node"]
fn an_uncontributed_key_needs_the_insecure_flag() {
    let folder = fixture("ordering");
    let prove = format!("prove uncontributed.zkey --secret witness.wtns {OURS}");
    let verify = format!("verify uncontributed_verification_key.json {OURS}");
    for line in [prove, verify] {
        folder.tacit(&line).fails(2, "anyone can forge");
        folder.tacit(&format!("{line} --insecure-allow-uncontributed")).succeeds();
    }
    snarkjs(
        &folder,
        "groth16 verify uncontributed_verification_key.json our-public.json ours.json",
    )
    .succeeds();
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn wrong_witnesses_and_damaged_keys_are_errors() {
    let folder = fixture("ordering");
    let (key, witness) = (folder.read("circuit.zkey"), folder.read("witness.wtns"));
    let prove = |key: &[u8], witness: &[u8]| {
        folder.write("key", key);
        folder.write("secret", witness);
        folder.tacit(&format!("prove key --secret secret {OURS}"))
    };
    let flipped =
        |bytes: &[u8], at: usize| [&bytes[..at], &[bytes[at] ^ 1], &bytes[at + 1..]].concat();
    prove(&key, &std::fs::read(data("circom/preimage/witness.wtns")).unwrap())
        .fails(2, "another circuit");
    prove(&key, &flipped(&witness, 30)).fails(2, "another field");
    prove(&key, &flipped(&witness, 76 + 32)).fails(2, "does not satisfy the circuit");
    prove(&key[..key.len() / 2], &witness).fails(2, "cut off");
    // δ in G1 follows α and β, and γ.
    let delta = 12 + 16 + 12 + 84 + 64 + 64 + 128 + 128;
    prove(&[&key[..delta], &[0; 64], &key[delta + 64..]].concat(), &witness)
        .fails(2, "would not hide the secret");
    assert!(!folder.path("ours.json").exists());

    // Some bytes are in no sum for this witness, and then the proof is still good.
    for at in (0..key.len()).step_by(7) {
        match prove(&flipped(&key, at), &witness).status {
            0 => drop(folder.tacit(&format!("verify verification_key.json {OURS}")).succeeds()),
            status => assert_eq!(status, 2, "byte {at}"),
        }
    }
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn bristol_circuits_lower_to_their_vectors() {
    let vectors: Vec<Value> =
        serde_json::from_slice(&std::fs::read(data("bristol/vectors.json")).unwrap()).unwrap();
    let folder = Folder::new();
    for same_circuit in vectors.chunk_by(|a, b| a["circuit"] == b["circuit"]) {
        folder.copy_in(
            &data("bristol").join(same_circuit[0]["circuit"].as_str().unwrap()),
            "circuit",
        );
        folder
            .tacit("setup circuit --public-inputs 0 --system groth16 --out keys --force")
            .succeeds();
        folder.write("secret", same_circuit[same_circuit.len() - 1]["inputs"].to_string());
        folder.tacit(&format!("prove keys/proving.key --secret secret {OURS}")).succeeds();
        assert_eq!(
            folder.json("our-public.json")["outputs"],
            same_circuit[same_circuit.len() - 1]["outputs"]
        );
        folder.tacit(&format!("verify keys/verifying.key --public-inputs 0 {OURS}")).succeeds();
    }
}

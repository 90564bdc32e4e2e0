//! The command as a user runs it.

use crate::common::{Folder, Run};
use serde_json::json;
use sha2::Digest;

const FILES: &str = "--proof proof --public public";
const PROVE_ABC: &str = "prove sha256:3 --secret secret --proof proof --public public";

fn with_a_proof() -> Folder {
    let folder = Folder::new();
    folder.write("secret", "abc");
    folder.tacit(PROVE_ABC).succeeds();
    folder
}

#[test]
fn the_demo_needs_no_files_and_leaves_none() {
    let folder = Folder::new();
    assert!(folder.tacit("demo").succeeds().stdout.contains("accepted"));
    assert_eq!(folder.tacit("demo --json").succeeds().json()["accepted"], true);
    assert!(folder.names().is_empty());
}

#[test]
fn a_proof_round_trips_with_its_report() {
    let folder = Folder::new();
    let proven = Run::of(
        folder
            .command(&format!("prove sha256 --secret - {FILES} --json --threads 1 --profile small"))
            .write_stdin("abc"),
    )
    .succeeds()
    .json();
    assert_eq!(
        folder.json("public"),
        json!({ "digest": hex::encode(sha2::Sha256::digest("abc")), "length": 3 })
    );
    let verified =
        folder.tacit(&format!("verify sha256 {FILES} --json --system vole")).succeeds().json();
    assert_eq!((&proven["threads"], &verified["accepted"]), (&json!(1), &json!(true)));
    for (report, time) in [(&proven, "prove_ms"), (&verified, "verify_ms")] {
        assert_eq!((&report["system"], &report["statement"]), (&json!("vole"), &json!("sha256:3")));
        assert_eq!(report["proof_bytes"], folder.read("proof").len());
        assert_eq!(
            (&report["security_bits"], &report["zero_knowledge"]),
            (&json!(124), &json!(true))
        );
        for figure in
            [&report[time], &report["and_gates"], &report["constraints"], &report["phases"]["vole"]]
        {
            assert!(figure.as_f64().unwrap() > 0.0);
        }
    }
    assert_eq!(folder.tacit("inspect proof --json").succeeds().json()["profile"], "small");
}

#[test]
fn a_false_or_malformed_proof_exits_with_1() {
    let folder = with_a_proof();
    let rejected = folder
        .tacit(&format!("verify sha256:3 {FILES} --context 0x01 --json"))
        .fails(1, "does not hold");
    assert_eq!(rejected.json()["accepted"], false);
    folder.tacit(&format!("verify sha256:2 {FILES}")).fails(1, "rejected: proof: ");
    folder
        .tacit(&format!("verify blake2s:3 {FILES}"))
        .fails(1, "a fast proof of this statement has");
    folder
        .tacit(&format!("verify sha256:3 {FILES} --profile small"))
        .fails(1, "this is a fast proof");
    let proof = folder.read("proof");
    for (bytes, message) in [
        (&b""[..], "empty"),
        (b"no proof", "header"),
        (&proof[..6], "ends inside"),
        (&proof[..99], "has 99 bytes"),
    ] {
        folder.write("proof", bytes);
        assert_eq!(
            folder.tacit(&format!("verify sha256:3 {FILES} --json")).fails(1, message).json()["accepted"],
            false
        );
    }
}

#[test]
fn everything_else_exits_with_2_and_names_the_file() {
    let folder = with_a_proof();
    folder.write("circuit.txt", "1 3\n2 1 1\n1 1\n\n2 1 0 7 2 AND\n");
    for (line, message) in [
        (
            format!("prove sha256:2 --secret secret {FILES}"),
            "secret: sha256:2 expects a secret of 2 bytes, and this one has 3",
        ),
        (format!("prove and:9 --secret secret {FILES}"), "secret:1:1: not valid JSON"),
        (format!("prove sha256 --secret missing {FILES}"), "missing: cannot read"),
        (format!("prove sha255 --secret secret {FILES}"), "help: the built-in statements are"),
        (format!("{PROVE_ABC} --public-inputs 0"), "for Bristol files"),
        (format!("{PROVE_ABC} --context abc"), "odd number of hex digits"),
        (format!("{PROVE_ABC} --threads 0"), "threads must be from 1"),
        (format!("{PROVE_ABC} --system snark"), "choose from: vole, groth16"),
        (format!("verify sha256 {FILES}"), "public: the length of the message is missing"),
        (format!("verify proof {FILES}"), "proof: this is a vole proof, not a statement"),
        ("verify sha256:3 --proof missing --public public".to_owned(), "missing: cannot read"),
        ("verify sha256:3 --proof - --public -".to_owned(), "only one file"),
        ("inspect circuit.txt".to_owned(), "circuit.txt: line 5: wire 7 is out of range"),
        ("inspect missing.txt".to_owned(), "missing.txt: cannot read"),
    ] {
        let run = folder.tacit(&line).fails(2, message);
        assert!(run.stdout.is_empty(), "{line}");
    }
    Run::of(folder.command(PROVE_ABC).env("TACIT_KERNELS", "abacus"))
        .fails(2, "this processor offers: portable");
}

#[test]
fn a_failed_command_harms_no_file() {
    let folder = with_a_proof();
    let contents = || ["proof", "public", "secret"].map(|name| folder.read(name));
    let before = contents();
    for (outputs, message) in [
        ("--proof ./secret --public public", "--proof would overwrite the secret"),
        ("--proof proof --public proof", "--public would overwrite --proof"),
        ("--proof proof --public missing/public", "missing/public: cannot write"),
        ("--proof proof --public .", "it is a folder"),
    ] {
        folder.tacit(&format!("prove sha256 --secret secret {outputs}")).fails(2, message);
        assert_eq!(folder.names(), ["proof", "public", "secret"]);
        assert!(contents() == before);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_a_small_machine_are_errors() {
    let folder = with_a_proof();
    let before = folder.read("proof");
    folder
        .tacit("prove sha256 --secret secret --proof proof --public /dev/full")
        .fails(2, "no space left");
    assert!(folder.read("proof") == before);

    folder.write("wide.txt", "0 268435456\n1 268435456\n1 268435456\n");
    folder.write("large", vec![0; 100_000]);
    for (line, cause) in [
        ("inspect wide.txt", "MB of memory"),
        ("inspect and:200000000", "MB of memory"),
        (
            "prove sha256 --secret large --proof p --public q",
            "for this hash in vole, in the memory",
        ),
    ] {
        folder.shell(&format!("ulimit -v 400000; $TACIT {line}")).fails(2, cause);
    }
}

#[test]
fn a_proof_made_on_one_kernel_verifies_on_the_other() {
    let folder = with_a_proof();
    for [prover, verifier] in [["portable", "auto"], ["auto", "portable"]] {
        let report =
            Run::of(folder.command(&format!("{PROVE_ABC} --json")).env("TACIT_KERNELS", prover))
                .succeeds()
                .json();
        assert!(prover == "auto" || report["kernels"] == "portable");
        Run::of(folder.command(&format!("verify sha256:3 {FILES}")).env("TACIT_KERNELS", verifier))
            .succeeds();
    }
}

#[test]
fn public_inputs_are_part_of_the_statement() {
    let folder = Folder::new();
    folder.write("and.txt", "1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n");
    folder.write("secret", r#"["0", "1"]"#);
    folder.tacit(&format!("prove and.txt --public-inputs 1 --secret secret {FILES}")).succeeds();
    assert_eq!(folder.json("public"), json!({ "inputs": [null, "1"], "outputs": ["0"] }));
    folder.tacit(&format!("verify and.txt --public-inputs 1 {FILES}")).succeeds();
    folder.tacit(&format!("verify and.txt {FILES}")).fails(2, "input 1 has a value, but is secret");
    folder.write("public", r#"{"inputs": [null, "0"], "outputs": ["0"]}"#);
    folder.tacit(&format!("verify and.txt --public-inputs 1 {FILES}")).fails(1, "does not hold");
}

#[test]
fn a_file_cannot_pose_as_a_built_in_statement() {
    let folder = Folder::new();
    folder.write("keccak-f", "1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n");
    assert_eq!(folder.tacit("inspect keccak-f --json").succeeds().json()["and_gates"], 38_400);
    assert_eq!(folder.tacit("inspect ./keccak-f --json").succeeds().json()["and_gates"], 1);
}

#[test]
fn a_verdict_says_what_it_accepted() {
    let folder = with_a_proof();
    folder.write("and.txt", "1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n");
    folder.write("inputs", r#"["0", "1"]"#);
    let rest = "and.txt --public-inputs 1 --proof p --public q --context 0A";
    folder.tacit(&format!("prove {rest} --secret inputs")).succeeds();
    let text = folder.tacit(&format!("verify {rest}")).succeeds().stdout;
    let words = Vec::from_iter(text.lines().skip(1).flat_map(str::split_whitespace)).join(" ");
    assert_eq!(words, "context 0a input 1 1 output 0 0");

    folder.write("longer", "abcd");
    folder.tacit(&format!("prove sha256 --secret secret {FILES}")).succeeds();
    folder.tacit("prove sha256 --system qesa --secret longer --proof p --public q").succeeds();
    let batch = format!("verify sha256 {FILES} --proof p --public q");
    let text = folder.tacit(&batch).succeeds().stdout;
    for fact in ["2 proofs of sha256,", "none", "ba7816bf", "3 bytes", "88d4266f", "4 bytes"] {
        assert!(text.contains(fact), "{fact}: {text}");
    }
    let report = folder.tacit(&format!("{batch} --json")).succeeds().json();
    assert_eq!(
        (&report["security_bits"], &report["claims"][1]["length"]),
        (&json!(100), &json!(4))
    );
    for (proof, bits) in [("proof", 127), ("p", 100)] {
        assert_eq!(folder.tacit(&format!("inspect {proof} --json")).json()["security_bits"], bits);
    }
}

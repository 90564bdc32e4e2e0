//! Programs in Noir and circom, as users bring them.

use crate::common::{Folder, data};

const FILES: &str = "--proof proof --public public";

pub fn add_noir(folder: &Folder) {
    std::fs::create_dir(folder.path("target")).unwrap();
    folder.write(
        "target/program.json",
        include_str!("../../../tacit/tests/samples/noir-square.json"),
    );
    folder.write("Prover.toml", include_str!("../../../tacit/tests/samples/noir-square.toml"));
}

#[test]
fn a_noir_program_goes_through_every_command() {
    let folder = Folder::new();
    add_noir(&folder);
    let prove = format!("prove target/program.json --secret Prover.toml {FILES}");
    let quiet = folder.tacit(&prove).succeeds();
    assert!(
        quiet.stdout.contains("with whir") && !(quiet.stdout + &quiet.stderr).contains("half of")
    );
    assert!(
        folder
            .tacit(&format!("{prove} --show-logs"))
            .succeeds()
            .stderr
            .contains("log: half of 5 and -3\n")
    );
    let verdict = folder.tacit(&format!("verify target/program.json {FILES}")).succeeds().stdout;
    assert!(verdict.contains("return.0        25\n"), "{verdict}");
    assert!(
        folder
            .tacit("inspect target/program.json --secret Prover.toml")
            .succeeds()
            .stdout
            .contains("square (main.nr:8)")
    );

    folder.tacit("setup target/program.json --out keys").succeeds();
    assert!(!String::from_utf8_lossy(&folder.read("keys/proving.key")).contains("fn main"));
    folder.tacit(&format!("prove keys/proving.key --secret Prover.toml {FILES}")).succeeds();
    let verdict =
        folder.tacit(&format!("verify keys/verifying.key {FILES} --json")).succeeds().json();
    assert_eq!(verdict["names"], serde_json::json!(["offset", "return.0", "return.1"]));
    folder.tacit(&format!("evm verify keys/verifying.key {FILES}")).succeeds();

    folder
        .tacit("export target/program.json --r1cs rows --secret Prover.toml --wtns wires")
        .succeeds();
    folder.tacit(&format!("prove rows --secret wires {FILES}")).succeeds();
    folder.write("Prover.toml", "root = 4321\noffset = 0\ndigits = [0, 0, 0]");
    let failure = folder
        .tacit(&prove)
        .fails(2, "Prover.toml: an assertion fails: \"too large\", at src/main.nr:7");
    assert!(!failure.stderr.contains("4321"));
}

#[test]
fn a_failing_row_names_its_signals() {
    let folder = Folder::new();
    folder.write("secret", "abc");
    folder.tacit("export mimc:3 --r1cs rows.r1cs --secret secret --wtns wires").succeeds();
    let mut wires = folder.read("wires");
    wires[76 + 32] ^= 1;
    folder.write("wires", wires);
    folder.write("rows.sym", "1,-1,0,main.gone\r\n2,1,0,main.digest\r\n3,1,1,main.hash.out\r\n");
    folder.tacit(&format!("prove rows.r1cs --secret wires {FILES}")).fails(2, ", on main.digest\n");
    folder.write("input.json", r#"{"message": 7}"#);
    folder
        .tacit(&format!("prove rows.r1cs --secret input.json {FILES}"))
        .fails(2, "`circom --wasm`");
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn a_circom_circuit_is_proven_from_its_inputs() {
    let folder = Folder::new();
    for name in [
        "circuit.zkey",
        "circuit.r1cs",
        "circuit.wasm",
        "input.json",
        "bad-assert.json",
        "verification_key.json",
    ] {
        folder.copy_in(&data(&format!("circom/programs/checks/{name}")), name);
    }
    folder.copy_in(&data("circom/programs/inputs/circuit.wasm"), "other.wasm");
    let prove = |rest: &str| folder.tacit(&format!("prove circuit.zkey {FILES} --program {rest}"));
    assert_eq!(prove("circuit.wasm --secret input.json").succeeds().stderr, "");
    folder.tacit(&format!("verify verification_key.json {FILES}")).succeeds();
    assert!(
        prove("circuit.wasm --secret input.json --show-logs")
            .succeeds()
            .stderr
            .starts_with("log: quotient 10309 negated 2188")
    );
    prove("circuit.wasm --secret bad-assert.json")
        .fails(2, "bad-assert.json: an assertion or a constraint fails");
    prove("other.wasm --secret input.json")
        .fails(2, "other.wasm: this module is for a circuit of 23 wires, and the statement has 70");
    folder
        .tacit(&format!("prove circuit.r1cs --program circuit.wasm --secret input.json {FILES}"))
        .succeeds();
    folder.tacit(&format!("verify circuit.r1cs {FILES}")).succeeds();
}

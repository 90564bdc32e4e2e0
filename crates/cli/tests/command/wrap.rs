//! A client, a relayer and a contract, as users run them.

use crate::common::Folder;
use serde_json::json;

#[test]
fn a_proof_goes_from_client_to_relayer_to_contract() {
    let folder = Folder::new();
    folder.write("secret", r#"["07"]"#);
    let client = folder.tacit("prove and:100 --system wrap --secret secret --proof client --public public --context c0de --json").succeeds().json();
    assert_eq!(
        (&client["system"], &client["proof_bytes"]),
        (&json!("wrap"), &json!(folder.read("client").len()))
    );
    folder.tacit("verify and:100 --proof client --public public --context c0de").succeeds();
    folder
        .tacit("verify and:100 --proof client --public public")
        .fails(1, "client: the proof does not hold");
    folder
        .tacit("verify xor:100 --proof client --public public --context c0de")
        .fails(1, "client: the proof");

    let setup = folder.tacit("setup and:100 --system wrap --out keys --json").succeeds().json();
    assert_eq!(setup["constraints"], client["constraints"]);
    let wrap = "wrap keys/proving.key --public public";
    folder
        .tacit(&format!("{wrap} --proof client --out wrapped"))
        .fails(1, "client: the proof does not hold");
    folder.tacit(&format!("{wrap} --proof client --out client --context c0de")).fails(2, "--proof");
    folder.tacit(&format!("{wrap} --proof client --out wrapped --context c0de")).succeeds();
    folder
        .tacit(&format!("{wrap} --proof wrapped --out again --context c0de"))
        .fails(1, "this is a groth16 proof; the key is for wrap");
    assert_eq!(folder.read("wrapped").len(), 6 + 128);

    let output = u8::from(folder.json("public")["outputs"][0].as_str().unwrap().ends_with('0'));
    folder.write("other", json!({ "outputs": [output.to_string()] }).to_string());
    for verify in
        ["verify", "evm verify"].map(|command| format!("{command} keys/verifying.key --proof"))
    {
        assert_eq!(
            folder
                .tacit(&format!("{verify} wrapped --public public --context c0de --json"))
                .succeeds()
                .json()["system"],
            "wrap"
        );
        for wrong in
            ["--public public", "--public public --context c0df", "--public other --context c0de"]
        {
            folder
                .tacit(&format!("{verify} wrapped {wrong}"))
                .fails(1, "wrapped: the proof does not hold");
        }
        folder
            .tacit(&format!("{verify} client --public public --context c0de"))
            .fails(1, "run `tacit wrap` on it");
    }
    folder.tacit("evm contract keys/verifying.key --out Verifier.sol").succeeds();
    assert!(String::from_utf8(folder.read("Verifier.sol")).unwrap().contains("keccak256(context)"));

    folder.tacit("setup and:100 --system groth16 --out plain").succeeds();
    folder
        .tacit("wrap plain/proving.key --proof client --public public --out out")
        .fails(2, "plain/proving.key: the key is for groth16");
    folder
        .tacit("wrap keys/verifying.key --proof client --public public --out out")
        .fails(2, "not a proving key");
    folder
        .tacit("verify plain/verifying.key --proof client --public public")
        .fails(1, "this is a wrap proof; the key is for groth16");
}

#[test]
fn a_constraint_system_travels_inside_its_wrap_key() {
    let folder = Folder::new();
    folder.write("secret", "a");
    folder
        .tacit("export poseidon:1 --r1cs rows.r1cs --secret secret --wtns witness --public public")
        .succeeds();
    folder.tacit("setup rows.r1cs --system wrap --out keys").succeeds();
    folder
        .tacit("prove rows.r1cs --system wrap --secret witness --proof client --public public")
        .succeeds();
    std::fs::remove_file(folder.path("rows.r1cs")).unwrap();
    folder
        .tacit("wrap keys/proving.key --proof client --public public --out wrapped.json")
        .succeeds();
    folder.tacit("prove keys/proving.key --secret witness --proof both --public public").succeeds();
    folder.tacit("verify keys/verifying.key --system wrap --proof wrapped.json --public public --proof both --public public").succeeds();
    let mut false_witness = folder.read("witness");
    *false_witness.iter_mut().nth_back(31).unwrap() ^= 1;
    folder.write("false", false_witness);
    folder
        .tacit("prove keys/proving.key --secret false --proof no --public no.json")
        .fails(2, "false: the witness does not satisfy row");
    folder.write("three", r#"["1", "2", "3"]"#);
    folder
        .tacit("verify keys/verifying.key --proof both --public three")
        .fails(1, "3 public values");
}

#[test]
fn costs_come_by_gadget_and_refusals_at_once() {
    let folder = Folder::new();
    let cost = folder.tacit("inspect sha256:55 --system wrap --json").succeeds().json();
    let rows = cost["scopes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|scope| scope["constraints"].as_u64().unwrap());
    assert_eq!(cost["constraints"], rows.sum::<u64>());
    for statement in ["sha256:100000000", "and:5000000", "poseidon:30000", "mimc:1000000"] {
        folder
            .tacit(&format!("setup {statement} --system wrap --out keys"))
            .fails(2, " rows and ")
            .fails(2, "MB of memory");
    }
    if cfg!(target_os = "linux") {
        let limited =
            folder.shell("ulimit -v 2000000; $TACIT setup sha256:1000 --system wrap --out keys");
        limited.fails(2, " rows, needs about");
    }
    assert!(folder.names().is_empty());
}

//! Contracts, calls and gas as a user gets them.

use crate::common::Folder;
use serde_json::json;

#[test]
fn a_proof_goes_from_key_to_contract_to_gas() {
    let folder = Folder::new();
    folder.write("secret", "abc");
    folder.tacit("setup sha256:3 --system groth16 --out keys").succeeds();
    folder.tacit("prove keys/proving.key --secret secret --proof proof --public public").succeeds();
    folder.tacit("evm contract keys/verifying.key --out Verifier.sol").succeeds();
    assert!(String::from_utf8(folder.read("Verifier.sol")).unwrap().contains("bytes32 digest"));

    let claim = "keys/verifying.key --proof proof --public public";
    let calldata = folder.tacit(&format!("evm calldata {claim}")).succeeds().stdout;
    assert_eq!(
        folder.tacit(&format!("evm calldata {claim} --json")).succeeds().json()["calldata"],
        calldata.trim()
    );
    // The selector of snarkjs's verifyProof for two values, and the second half of the digest.
    assert!(
        calldata.starts_with("0xf5c9d69e")
            && calldata.ends_with("b00361a396177a9cb410ff61f20015ad\n")
    );

    let [one, two] = [String::new(), "--proof proof --public public".to_owned()]
        .map(|more| folder.tacit(&format!("evm verify {claim} {more} --json")).succeeds().json());
    assert!((193_300..195_569).contains(&one["execution_gas"].as_u64().unwrap()), "{one}");
    assert!(two["gas"].as_u64() < one["gas"].as_u64().map(|gas| 2 * gas));

    folder.write("other", json!({ "digest": "00".repeat(32) }).to_string());
    folder.write("copy", folder.read("proof"));
    let rejected = folder
        .tacit(&format!("evm verify {claim} --proof copy --public other --json"))
        .fails(1, "copy: the proof does not hold");
    assert_eq!(rejected.json()["accepted"], false);
    folder
        .tacit(&format!("evm verify {claim} {}", "--proof proof --public public ".repeat(400)))
        .fails(2, "split the batch");
    folder.tacit(&format!("evm verify {claim} --context 01")).fails(1, "does not hold");
    folder
        .tacit("prove keys/proving.key --secret secret --proof proof --public public --context 01")
        .succeeds();
    let bound = folder.tacit(&format!("evm verify {claim} --context 01 --json")).succeeds().json();
    assert!(bound["gas"].as_u64().unwrap() - one["gas"].as_u64().unwrap() <= 7_500, "{bound}");
    folder.tacit("evm contract sha256:3 --out other.sol").fails(2, "not a groth16 key");
}

#[test]
fn a_contract_is_replaced_until_it_has_been_edited() {
    let folder = Folder::new();
    folder.tacit("setup poseidon:3 --out keys").succeeds();
    let write = || folder.tacit("evm contract keys/verifying.key --out Verifier.sol");
    write().succeeds();
    write().succeeds();
    let source = String::from_utf8(folder.read("Verifier.sol")).unwrap();
    folder.write("Verifier.sol", source.replace('\n', "\r\n"));
    write().succeeds();
    for edited in [source.replace("Groth16Verifier", "Mine"), source + "contract Mine {}\n"] {
        folder.write("Verifier.sol", &edited);
        write().fails(2, "cannot be made again");
        assert_eq!(folder.read("Verifier.sol"), edited.as_bytes());
    }
}

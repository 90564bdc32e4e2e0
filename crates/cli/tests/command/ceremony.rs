//! A Groth16 ceremony, as its coordinator, its contributors and a later user hold it.

use serde_json::json;
use tacit_ptau::Layout;

use crate::common::Folder;

const ON: &str = "poseidon:1 --ptau pot";

/// The keys 0 to 2: new, after Ann, and after a beacon. With Ann's hash.
fn held() -> (Folder, String) {
    let folder = Folder::new();
    folder.add_ptau("pot", 8, Layout::Prepared);
    folder.tacit(&format!("ceremony new {ON} --out 0")).succeeds();
    let ann = folder
        .tacit(&format!("ceremony contribute {ON} --in 0 --out 1 --name Ann*/}}é --json"))
        .succeeds()
        .json();
    folder
        .tacit(&format!("ceremony beacon {ON} --in 1 --out 2 --value 0xBEAC --exponent 10"))
        .succeeds();
    (folder, ann["hash"].as_str().unwrap().to_owned())
}

#[test]
fn a_key_says_who_contributed_wherever_it_is_used() {
    let (folder, hash) = held();
    let report = folder
        .tacit(&format!("ceremony verify {ON} --in 2 --expect {hash} --json"))
        .succeeds()
        .json();
    assert_eq!(
        report["contributions"][0],
        json!({ "hash": hash, "name": "Ann*/}é", "beacon": false })
    );
    assert_eq!(report["contributions"][1]["beacon"], true);
    let powers = report["ptau_contributions"][0]["hash"].as_str().unwrap();
    folder.tacit(&format!("ceremony verify {ON} --in 2 --expect {hash} {powers}")).succeeds();
    assert!(
        folder
            .tacit(&format!("ceremony verify {ON} --in 2"))
            .succeeds()
            .stdout
            .contains("can pose as a person")
    );

    folder.write("secret", "a");
    let claim = "--proof proof --public public --context 07";
    assert_eq!(folder.tacit(&format!("setup {ON} --zkey 2 --out keys")).succeeds().stderr, "");
    folder.tacit(&format!("prove keys/proving.key --secret secret {claim}")).succeeds();
    for line in [
        "inspect keys/proving.key",
        "inspect keys/verifying.key",
        &format!("verify keys/verifying.key {claim}"),
        &format!("evm verify keys/verifying.key {claim}"),
        "evm contract keys/verifying.key --out contract",
    ] {
        let text = folder.tacit(line).succeeds().stdout;
        assert!(text.contains(&hash) && text.contains(powers), "{line}");
        let found = folder.tacit(&format!("{line} --json")).succeeds().json();
        assert_eq!(
            [&found["origin"], &found["contributions"]],
            [&json!("ceremony"), &report["contributions"]]
        );
    }
    assert!(
        String::from_utf8(folder.read("contract"))
            .unwrap()
            .contains(&format!("/// phase 2 {hash} Ann\n"))
    );

    folder
        .tacit("setup poseidon:1 --zkey 2 --out unchecked --insecure-unverified-key")
        .fails(0, "false claims may verify");
    folder.tacit("setup poseidon:1 --out own").succeeds();
    for (key, origin) in [
        ("2", "unknown"),
        ("keys/verification_key.json", "unknown"),
        ("unchecked/verifying.key", "unknown"),
        ("own/verifying.key", "one party"),
    ] {
        assert_eq!(
            folder.tacit(&format!("inspect {key} --json")).succeeds().json()["origin"],
            origin
        );
        folder.tacit(&format!("evm contract {key} --out contract")).succeeds();
        assert!(
            String::from_utf8(folder.read("contract"))
                .unwrap()
                .contains(&format!("The key's origin: {origin}"))
        );
    }
}

#[test]
fn a_key_with_no_secret_is_no_ceremonys() {
    let (folder, hash) = held();
    folder
        .tacit(&format!("ceremony beacon {ON} --in 0 --out beacon --value 01 --exponent 10"))
        .succeeds();
    for key in ["0", "beacon"] {
        folder.tacit(&format!("ceremony verify {ON} --in {key}")).fails(1, "anyone can forge");
        folder.tacit(&format!("ceremony verify {ON} --in {key} --unfinished")).succeeds();
        folder
            .tacit(&format!("ceremony verify {ON} --in {key} --unfinished --expect {hash}"))
            .fails(1, "no contribution has the hash");
        let contract = format!("evm contract {key} --out Verifier.sol");
        folder.tacit(&contract).fails(2, "anyone can forge");
        folder
            .tacit(&contract.replace("Verifier.sol", "/dev/null --insecure-allow-uncontributed"))
            .succeeds();
        for check in ["--ptau pot", "--insecure-unverified-key"] {
            folder
                .tacit(&format!("setup poseidon:1 --zkey {key} {check} --out keys"))
                .fails(2, "anyone can forge");
        }
    }
    assert!(!folder.path("keys").exists());
}

#[test]
fn a_wrong_file_is_named_and_nothing_is_written() {
    let (folder, _) = held();
    let (key, powers) = (folder.read("2"), folder.read("pot"));
    folder.add_ptau("small", 7, Layout::Unprepared);
    folder.write("cut", &key[..key.len() / 2]);
    folder.write("short", &powers[..powers.len() - 1]);
    // The last point of the quotient comes before three headers' worth of bytes and two records.
    let records = key
        .windows(12)
        .rposition(|header| header[..4] == [10, 0, 0, 0] && header[6..] == [0; 6])
        .unwrap();
    folder.write(
        "forged",
        [&key[..records - 64], &key[records - 128..records - 64], &key[records..]].concat(),
    );
    let before = folder.contents();
    for (rest, status, message) in [
        (
            "poseidon:1 --ptau small --in 2",
            2,
            "small: the ceremony has power 7, and this circuit needs power 8",
        ),
        ("poseidon:1 --ptau short --in 2", 2, "short: byte"),
        ("poseidon:1 --ptau 1 --in 2", 2, "1: this is a .zkey"),
        ("poseidon:1 --ptau pot --in cut", 2, "cut off"),
        ("poseidon:1 --ptau pot --in small", 2, "small: this is a .ptau"),
        ("poseidon:2 --ptau pot --in 2", 2, "2: the key is for another circuit"),
        (
            "poseidon:1 --ptau pot --in forged",
            1,
            "forged: the key is corrupt: its points for the quotient",
        ),
    ] {
        folder.tacit(&format!("ceremony verify {rest}")).fails(status, message);
        folder.tacit(&format!("ceremony contribute {rest} --out next")).fails(2, message);
        folder
            .tacit(&format!("setup {} --out keys", rest.replace("--in", "--zkey")))
            .fails(2, message);
    }
    folder.tacit("setup poseidon:1 --zkey 2 --out keys").fails(2, "pass it as --ptau");
    folder.tacit(&format!("ceremony contribute {ON} --in 1 --out 2")).fails(2, "never overwritten");
    folder
        .tacit(&format!("ceremony contribute {ON} --in 1 --out 1 --force"))
        .fails(2, "would overwrite --in");
    folder
        .tacit(&format!("ceremony beacon {ON} --in 1 --out next --value 01 --exponent 9"))
        .fails(2, "from 10 to 63");
    folder
        .tacit(&format!("ceremony new {ON} --system honk-kzg --out next"))
        .fails(2, "its ceremony is a .ptau");
    assert_eq!(folder.contents(), before);
}

#[test]
fn a_ceremony_on_rows_with_no_context_still_gives_a_key() {
    let folder = Folder::new();
    folder.add_ptau("pot", 8, Layout::Unprepared);
    folder.write("secret", "a");
    folder
        .tacit("export poseidon:1 --no-context --r1cs rows --secret secret --wtns wtns")
        .succeeds();
    folder.tacit("ceremony new rows --ptau pot --out 0").succeeds();
    folder.tacit(&format!("ceremony contribute {ON} --in 0 --out 1")).succeeds();
    folder.tacit(&format!("ceremony verify {ON} --in 1")).succeeds();
    folder.tacit(&format!("setup {ON} --zkey 1 --out keys")).fails(0, "binds no context");
    let prove = "prove keys/proving.key --secret secret --proof proof --public public";
    folder.tacit(&format!("{prove} --context 07")).fails(2, "make a new key");
    folder.tacit(prove).succeeds();
    folder.tacit("prove 1 --secret wtns --proof proof --public elements").succeeds();
    folder.tacit("verify keys/verifying.key --proof proof --public public").succeeds();
}

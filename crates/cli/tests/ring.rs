//! Rings as validators and nodes use them.

mod common;

use common::{Folder, data};
use serde_json::json;
use tacit::ring::{Curve, SecretKey};

const RANDAO: &str = "--randao 0707070707070707070707070707070707070707070707070707070707070707";

fn secret(index: u8) -> [u8; 32] {
    std::array::from_fn(|place| if place == 0 { 0 } else { index })
}

fn public(index: u8, curve: Curve) -> String {
    hex::encode(SecretKey::from_bytes(&secret(index)).unwrap().public_key(curve).unwrap())
}

fn lines(indices: impl IntoIterator<Item = u8>, curve: Curve) -> String {
    indices.into_iter().map(|index| public(index, curve) + "\n").collect()
}

fn won_slots(folder: &Folder, key: &str, count: usize) -> Vec<u64> {
    let report = folder
        .tacit(&format!("ring elect --ring ring {key} --slot 0 --count {count} {RANDAO} --json"))
        .succeeds()
        .json();
    serde_json::from_value(report["slots"].clone()).unwrap()
}

#[test]
fn a_winner_signs_and_two_lists_are_linked() {
    for (curve, bytes) in [(Curve::Bls12_381, 1440), (Curve::Bn254, 960)] {
        let folder = Folder::new();
        folder.write("keys", lines(1..=64, curve));
        folder.write("key", hex::encode(secret(40)));
        folder.write("a", "one list");
        folder.write("b", "another");
        folder
            .tacit(&format!("ring build --validators keys --out ring --curve {curve}"))
            .succeeds();
        assert_eq!(
            folder.tacit(&format!("ring key --secret-key key --curve {curve}")).stdout,
            format!("0x{}\n", public(40, curve))
        );
        let won = won_slots(&folder, "--secret-key key", 400);
        assert!((70..130).contains(&won.len()));

        let (slot, lost) = (won[0], (0..).find(|slot| !won.contains(slot)).unwrap());
        let sign = |slot: u64, files: &str| {
            folder.tacit(&format!(
                "ring sign --ring ring --secret-key key --slot {slot} {RANDAO} {files}"
            ))
        };
        sign(lost, "--message a --out x").fails(2, "has not won");
        ["--message a --out x", "--message a --out y", "--message b --out z"]
            .into_iter()
            .for_each(|files| drop(sign(slot, files).succeeds()));
        assert_eq!(folder.read("x").len(), bytes);

        let verify = |rest: &str| {
            folder
                .tacit(&format!("ring verify --ring ring --message a --signature x {rest} --json"))
        };
        let same = format!("--slot {slot} {RANDAO}");
        let repeat = verify(&format!("{same} --message a --signature y")).succeeds().json();
        assert!(
            repeat["key_images"][0] == repeat["key_images"][1]
                && repeat["equivocations"] == json!([])
        );
        assert_eq!(
            verify(&format!("{same} --message b --signature z")).succeeds().json()["equivocations"],
            json!([repeat["key_images"][0]])
        );
        let swapped = verify(&format!("{same} --message b --signature y"))
            .fails(1, "y: the signature is not of this list")
            .json();
        assert!(swapped["rejected_files"] == json!(["y"]) && swapped["equivocations"] == json!([]));
        for other in [
            format!("--slot {} {RANDAO}", won[1]),
            format!("--slot {slot}"),
            format!("{same} --genesis {}", "1".repeat(64)),
        ] {
            verify(&other).fails(1, "x: the signature is not of");
        }
        folder.write("keys", lines(2..=65, curve));
        folder.tacit("ring update --ring ring --validators keys").succeeds();
        verify(&same).fails(1, "x: the signature is not of");
    }
}

#[test]
fn every_form_of_list_gives_the_same_ring() {
    let (folder, key) = (Folder::new(), |index| public(index, Curve::Bls12_381));
    let validator = |index: u64, status: &str, secret| json!({ "index": index.to_string(), "status": status, "validator": { "pubkey": format!("0x{}", key(secret)) } });
    let response = [
        (u64::MAX, "active_slashed", 3),
        (10, "active_exiting", 2),
        (7, "exited_slashed", 8),
        (9, "active_ongoing", 1),
        (0, "pending_queued", 9),
    ];
    folder.write("lines", lines(1..=3, Curve::Bls12_381));
    folder.tacit("ring build --validators lines --out ring").succeeds();
    for text in [
        json!({ "finalized": true, "data": response.map(|(index, status, secret)| validator(index, status, secret)) }).to_string(),
        json!([1, 2, 3].map(|index| json!({ "pubkey": key(index), "amount": 32 }))).to_string(),
        format!("\u{feff}\r\n 0X{}\t\r\r{}\r\n0x{}", key(1).to_uppercase(), key(2), key(3)),
    ] {
        for bytes in [text.clone().into_bytes(), format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            folder.write("other", bytes);
            folder.tacit("ring build --validators other --out same").succeeds();
            assert!(folder.read("same") == folder.read("ring"));
        }
    }
    assert!(
        folder.tacit("inspect ring").succeeds().stdout.contains("a qesa ring of 3 bls12-381 keys")
    );
    folder
        .tacit("ring build --validators lines --validators other --out same")
        .fails(0, "warning: duplicate keys: 3");

    let (identity, twice) = (
        format!("c{}", "0".repeat(95)),
        json!({ "data": [validator(4, "active_ongoing", 1), validator(4, "withdrawal_done", 2)] }),
    );
    for (text, cause) in [
        (format!("{}\r\n\r\n{identity}\r\n", key(1)), "bad: line 3: the key is the identity"),
        (format!("0{}", &key(1)[1..]), "bad: line 1: the key is badly encoded"),
        (format!("9f{}", "f".repeat(94)), "not below the field's modulus"),
        (key(1)[2..].to_owned(), "has 47 bytes, not 48"),
        (
            json!([{ "pubkey": key(1) }, { "pubkey": identity }]).to_string(),
            "the key at index 1 is the identity",
        ),
        (json!({ "data": [validator(5, "active", 1)] }).to_string(), "index 5 has no \"status\""),
        (json!({ "data": [validator(5, "withdrawal_done", 1)] }).to_string(), "the ring is empty"),
        (
            json!([{ "pubkey": key(1), "status": "exited_slashed" }]).to_string(),
            "entry 0 has a validator's state",
        ),
        (twice.to_string(), "validator 4 is listed twice"),
        (twice.to_string()[..200].to_owned(), "cut off"),
        ("\n".to_owned(), "bad: the ring is empty"),
    ] {
        folder.write("bad", text);
        let before = folder.read("ring");
        folder.tacit("ring update --ring ring --validators bad").fails(2, cause);
        assert!(folder.read("ring") == before);
    }
    for (key, cause) in [
        (hex::encode(secret(4)), "key: the key is not in the ring"),
        ("0".repeat(64), "is zero"),
        ("f".repeat(64), "not below"),
        ("07".to_owned(), "32 bytes"),
    ] {
        folder.write("key", key);
        folder.tacit("ring elect --ring ring --secret-key key --slot 1").fails(2, cause);
    }
}

#[test]
fn an_update_equals_a_rebuild_and_a_killed_one_changes_nothing() {
    let folder = Folder::new();
    folder.write("keys", lines(1..=40, Curve::Bls12_381));
    folder.tacit("ring build --validators keys --out ring").succeeds();
    for indices in [
        Vec::from_iter(1..=70),
        Vec::from_iter((1..=70).filter(|&index| index != 20)),
        Vec::from_iter(1..=17),
    ] {
        folder.write("keys", lines(indices, Curve::Bls12_381));
        let before = folder.read("ring");
        // The limit on a file's size kills the command in the middle of its write.
        assert!(
            folder
                .shell("ulimit -c 0; ulimit -f 0; $TACIT ring update --ring ring --validators keys")
                .status
                != 0
                && folder.read("ring") == before
        );
        folder.tacit("ring update --ring ring --validators keys").succeeds();
        folder.tacit("ring build --validators keys --out fresh").succeeds();
        assert!(folder.read("ring") == folder.read("fresh"));
    }
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn the_standards_keystores_sign_among_sepolias_validators() {
    let folder = Folder::new();
    for name in [
        "eip2335-scrypt.json",
        "eip2335-pbkdf2.json",
        "eip2335-expected.json",
        "sepolia-validators.json",
        "mainnet-pubkeys.txt",
        "deposit_data-1715584107.json",
    ] {
        folder.copy_in(&data("ethereum").join(name), name);
    }
    let expected = folder.json("eip2335-expected.json");
    folder.write("own", expected["pubkey"].as_str().unwrap());
    folder.write("password", format!("{}\r\n", expected["password"].as_str().unwrap()));
    let build = |files: &str| {
        folder
            .tacit(&format!("ring build --out ring --json --validators {files}"))
            .succeeds()
            .json()["keys"]
            .clone()
    };
    assert_eq!(build("mainnet-pubkeys.txt --validators deposit_data-1715584107.json"), 514);
    assert_eq!(build("sepolia-validators.json --validators own"), 1782);
    for keystore in ["eip2335-scrypt.json", "eip2335-pbkdf2.json"] {
        let key = format!("--keystore {keystore} --password-file password");
        let round = format!(
            "--ring ring --slot {} {RANDAO} --message own",
            won_slots(&folder, &key, 3000)[0]
        );
        folder.tacit(&format!("ring sign {round} {key} --out signature")).succeeds();
        folder.tacit(&format!("ring verify {round} --signature signature")).succeeds();
        folder
            .tacit(&format!("ring key --keystore {keystore} --password-file own"))
            .fails(2, "wrong password");
    }
    let mut damaged = folder.json("eip2335-pbkdf2.json");
    damaged["crypto"]["cipher"]["params"]["iv"] = "0".repeat(32).into();
    folder.write("damaged", damaged.to_string());
    folder.tacit("ring key --keystore damaged --password-file password").fails(2, "damaged");
    damaged["crypto"]["kdf"]["params"]["c"] = (1u64 << 40).into();
    folder.write("damaged", damaged.to_string());
    folder.tacit("ring key --keystore damaged --password-file password").fails(2, "over the limit");
}

//! Rings as validators and nodes use them.

use crate::common::{Folder, RANDAO, data};
use serde_json::json;
use tacit::ring::{Curve, SecretKey};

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
        ["--message a --out x", "--message a --out y", "--message b --out z --force"]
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
            verify(&format!("{same} --message b --signature z")).fails(1, "equivocation").json()["equivocations"],
            json!([repeat["key_images"][0]])
        );
        let swapped = verify(&format!("{same} --message b --signature y"))
            .fails(1, "y: the signature is not of this list")
            .json();
        assert!(swapped["rejected_files"] == json!(["y"]) && swapped["equivocations"] == json!([]));
        for other in [
            format!("--slot {} {RANDAO}", won[1]),
            format!("--slot {slot} --randao {}", "0".repeat(64)),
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
        (4, "active_slashed", 3),
        (3, "active_exiting", 2),
        (1, "exited_slashed", 8),
        (2, "active_ongoing", 1),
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
    for (name, page) in [("first", &response[..2]), ("second", &response[2..])] {
        let data = Vec::from_iter(
            page.iter().map(|&(index, status, secret)| validator(index, status, secret)),
        );
        folder.write(name, json!({ "execution_optimistic": false, "data": data }).to_string());
    }
    for pages in ["first --validators second", "second --validators first"] {
        folder.tacit(&format!("ring build --out same --validators {pages}")).succeeds();
        assert!(folder.read("same") == folder.read("ring"));
    }
    folder
        .tacit("ring build --out same --validators first")
        .fails(2, "partial: it lacks validator 0");
    folder.tacit("ring build --out same --validators first --force").succeeds();
    folder
        .tacit("ring build --out same --validators first --validators first")
        .fails(2, "listed twice");
    assert!(
        folder.tacit("inspect ring").succeeds().stdout.contains("a qesa ring of 3 bls12-381 keys")
    );
    folder
        .tacit("ring build --validators lines --validators other --out same")
        .fails(0, "warning: duplicate keys: 3");

    let identity = format!("c{}", "0".repeat(95));
    let twice =
        json!({ "data": [validator(4, "active_ongoing", 1), validator(4, "withdrawal_done", 2)] });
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
        (
            json!({ "data": [validator(0, "active_ongoing", 1)], "execution_optimistic": true })
                .to_string(),
            "optimistic",
        ),
        (key(1), "drop 2 of the ring's 3 keys"),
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
        folder
            .tacit(&format!("ring elect --ring ring --secret-key key --slot 1 {RANDAO}"))
            .fails(2, cause);
    }
}

#[test]
fn an_update_equals_a_rebuild_and_says_what_changed() {
    let folder = Folder::new();
    folder.write("keys", lines(1..=40, Curve::Bls12_381));
    folder.tacit("ring build --validators keys --out ring").succeeds();
    let update = "ring update --ring ring --validators keys";
    for (indices, force, changes) in [
        (1..=70, "", "30 keys came, and 0 went"),
        (8..=71, "", "1 key came, and 7 went"),
        (15..=71, "--force", "0 keys came, and 7 went"),
    ] {
        folder.write("keys", lines(indices, Curve::Bls12_381));
        if !force.is_empty() {
            folder.tacit(update).fails(2, "over a tenth");
        }
        assert!(folder.tacit(&format!("{update} {force}")).succeeds().stdout.contains(changes));
        folder.tacit("ring build --validators keys --out fresh").succeeds();
        assert!(folder.read("ring") == folder.read("fresh"));
    }
}

#[test]
fn a_ring_whose_keys_are_not_those_of_its_digest_is_refused() {
    const LEAVES: usize = 26;
    let modulus = hex::decode("1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaac").unwrap();
    // The large ring is not checked on loading.
    for (filler, system) in [(20, "qesa"), (20, "honk-ipa"), (5000, "qesa")] {
        let folder = Folder::new();
        let keys = String::from_iter((1..filler).map(|index| format!("80{index:094x}\n")));
        folder.write("keys", keys + &lines([1], Curve::Bls12_381));
        folder.write("key", hex::encode(secret(1)));
        folder
            .tacit(&format!("ring build --validators keys --out ring --system {system}"))
            .succeeds();
        let honest = folder.read("ring");
        let elect = format!("ring elect --ring ring --secret-key key --slot 1 {RANDAO}");
        // The second run finds the first one's word in the cache.
        (0..2).for_each(|_| drop(folder.tacit(&elect).succeeds()));
        // Another leaf, the first plus the modulus, and another entry.
        for (place, bytes) in
            [(LEAVES + 40, &[7][..]), (LEAVES, &modulus), (LEAVES + 48 * filler + 8, &[7; 8])]
        {
            let mut changed = honest.clone();
            changed[place..][..bytes.len()].copy_from_slice(bytes);
            tacit_core::file::seal(&mut changed);
            folder.write("ring", changed);
            for line in ["inspect ring", "ring update --ring ring --validators keys", &elect] {
                folder.tacit(line).fails(2, "ring: the ring's hashes do not match its keys");
            }
        }
    }
}

#[test]
fn a_key_signs_one_list_for_a_slot() {
    let folder = Folder::new();
    folder.write("keys", lines(1..=2, Curve::Bls12_381));
    for (name, text) in [
        ("key", hex::encode(secret(1))),
        ("other", hex::encode(secret(2))),
        ("a", "one".into()),
        ("b", "two".into()),
    ] {
        folder.write(name, text);
    }
    folder.tacit("ring build --validators keys --out ring").succeeds();
    let line =
        |rest: &str| format!("ring sign --ring ring --out signature {RANDAO} --secret-key {rest}");
    let sign = |rest: &str| folder.tacit(&line(rest));
    folder.tacit(&line("key --slot 1 --message a").replace(RANDAO, "")).fails(2, "--randao");
    sign("key --slot 1 --message a").succeeds();
    let first = folder.read("signature");
    sign("key --slot 1 --message b")
        .fails(2, "key.history: the key has signed another list for slot 1");
    folder
        .tacit(&line("key --slot 1 --message b").replace("0707", "0708"))
        .fails(2, "another list");
    assert_eq!(folder.read("signature"), first);
    for rest in [
        "--slot 1 --message a",
        "--slot 2 --message b",
        "--slot 1 --message b --force",
        "--slot 1 --message b --history moved",
    ] {
        sign(&format!("key {rest}")).succeeds();
    }
    sign("key --slot 1 --message b").fails(2, "another list");

    // Two keys' entries for one slot and list have nothing in common, so neither shows them.
    sign("other --slot 1 --message b --history moved").succeeds();
    let history = folder.read("moved");
    let (own, others) = history[6..].split_at(36);
    assert!(own.windows(4).all(|part| !others.windows(4).any(|other| other == part)));
    for damaged in
        [&history[..50], &[&history[..9], &[!history[9]], &history[10..]].concat(), b"notes"]
    {
        folder.write("moved", damaged);
        sign("other --slot 3 --message a --history moved").fails(2, "moved: ");
        assert_eq!(folder.read("moved"), damaged);
    }
    sign("- --slot 1 --message a").fails(2, "--history");

    let race = format!(
        "$TACIT {} & $TACIT {}",
        line("key --slot $slot --message a"),
        line("key --slot $slot --message b")
    );
    folder
        .shell(&format!(
            "for slot in 5 6 7; do {race}; a=$?; wait $!; [ $((a + $?)) = 2 ] || exit 1; done"
        ))
        .succeeds();

    folder.tacit("ring build --validators keys --out ring --system honk-ipa").succeeds();
    let keystore =
        line("key --slot 1 --message a").replace("--secret-key", "--password-file b --keystore");
    folder.tacit(&keystore).fails(2, "takes no keystore");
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

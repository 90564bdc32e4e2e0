//! What a newcomer gets wrong is harmless, and the error says what to do.

mod common;

use common::Folder;

const FILES: &str = "--proof proof --public public";

#[test]
fn no_output_replaces_a_secret() {
    let folder = Folder::new();
    folder.write("ages", "[30]");
    folder.write("keystore", "\u{feff}{\r\n  \"crypto\": {}}");
    let utf16 = "\u{feff}{\"crypto\": {}}".encode_utf16().flat_map(u16::to_le_bytes);
    folder.write("wide", Vec::from_iter(utf16));
    folder.write("hex", format!("0x{}\r\n", "07".repeat(32)));
    for line in [
        "shuffle keygen --secret-key shuffle --public-key key",
        "lattice keygen --secret-key lattice --public-key key",
        "export poseidon --secret ages --wtns witness",
        &format!("range prove --secret ages --bits 8 {FILES} --openings openings"),
    ] {
        folder.tacit(line).succeeds();
    }
    for name in ["shuffle", "lattice", "witness", "openings", "keystore", "wide", "hex"] {
        let before = folder.read(name);
        folder
            .tacit(&format!("prove sha256 --secret ages --proof proof --public {name}"))
            .fails(2, "a secret file is never overwritten");
        assert_eq!(folder.read(name), before);
    }
}

#[test]
fn a_wrong_file_is_named_with_its_remedy() {
    let (folder, key) = (Folder::new(), "07".repeat(32));
    folder.write("age", "34");
    folder.write("latin", b"yes\nn\xe9\n");
    folder.write("input.json", "{\"a\": 1}");
    folder.tacit(&format!("prove sha256 --secret age {FILES}")).succeeds();
    folder.tacit("shuffle keygen --secret-key secret --public-key key").succeeds();
    folder.tacit("export poseidon:2 --r1cs circuit").succeeds();
    for (line, message) in [
        ("verify sha256 --proof public --public proof", "the files are not swapped"),
        (&format!("prove . --secret age {FILES}"), "name a key inside it"),
        (&format!("prove circuit --system qesa --secret input.json {FILES}"), "wtns calculate"),
        (&format!("prove sha256 --secret hello {FILES}"), "a secret comes from a file"),
        (&format!("range prove --secret age --bits 8 {FILES}"), "[34]"),
        ("inspect input.json", "neither a verification key nor a proof"),
        ("inspect sha256:400000 --system honk-ipa", "the limit is 16777216"),
        ("shuffle encrypt --public-key key --messages latin --out list", "latin: line 2"),
        ("shuffle mix --public-key key --in age --out list --proof mix", "not a shuffle list"),
        ("ring build --validators latin --out ring", "a Beacon API response"),
        ("ring key", "--secret-key"),
    ] {
        folder.tacit(line).fails(2, message);
    }
    let typed = folder.tacit(&format!("ring key --secret-key {key}")).fails(2, "the key's file");
    assert!(!typed.stderr.contains(&key));
    let typed = folder.tacit("ring key --keystore age --password-file hunter2");
    assert!(!typed.fails(2, "the password's file").stderr.contains("hunter2"));
    assert!(folder.tacit("evm contract --help").succeeds().stdout.contains("<KEY>"));
}

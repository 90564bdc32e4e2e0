//! QESA, ranges and shuffles as users run them.

use crate::common::Folder;
use serde_json::json;

const FILES: &str = "--proof proof --public public";

#[test]
fn ranges_of_any_width_count_and_interval() {
    let folder = Folder::new();
    let widest = format!("\"0x{}\"", "f".repeat(63));
    for system in ["digits", "qesa", "qesa-short", "bulletproofs"] {
        for (range, other, values) in [
            ("--min 18 --max 65", "--min 18 --max 66", "[18, \"40\", 65]".to_owned()),
            ("--min -5 --max -5", "--min -4 --max -4", "[-5]".to_owned()),
            ("--bits 1", "--bits 2", "[0, 1]".to_owned()),
            ("--bits 252", "--bits 251", format!("[{widest}, 18446744073709551616]")),
        ] {
            folder.write("secret", values);
            folder
                .tacit(&format!("range prove --secret secret {range} {FILES} --system {system} --openings /dev/null"))
                .succeeds();
            assert_eq!(
                folder
                    .tacit(&format!("range verify {range} {FILES} {FILES} --json"))
                    .succeeds()
                    .json()["system"],
                system
            );
            folder.tacit(&format!("range verify {other} {FILES}")).fails(1, "proof: ");
        }
    }
    folder
        .tacit(&format!("range verify --bits 252 {FILES} --system digits"))
        .fails(1, "this is a bulletproofs proof");
    folder.write("public", json!({ "digest": "00".repeat(32) }).to_string());
    folder.tacit(&format!("verify sha256:3 {FILES}")).fails(1, "range proof");
    assert!(folder.tacit("inspect proof").succeeds().stdout.contains("a range proof"));
}

#[test]
fn openings_prove_their_commitments_again() {
    let folder = Folder::new();
    folder.write("secret", "[1, 2]");
    folder
        .tacit(&format!("range prove --secret secret --bits 64 {FILES} --openings openings"))
        .succeeds();
    folder.tacit("range prove --secret openings --bits 8 --proof second --public same").succeeds();
    assert_eq!(folder.read("public"), folder.read("same"));
    folder
        .tacit(&format!("range prove --secret secret --bits 64 {FILES} --openings openings"))
        .fails(2, "never overwritten");

    // The base point, by RFC 9496.
    folder.write("secret", r#"[{"value": 1, "blinding": "0"}]"#);
    folder.tacit(&format!("range prove --secret secret --bits 64 {FILES}")).succeeds();
    assert_eq!(
        folder.json("public")["commitments"][0],
        "e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76"
    );
    assert_eq!(folder.read("proof").len(), 7 + 640);
    folder.write("public", json!({ "commitments": ["ff".repeat(32)] }).to_string());
    folder
        .tacit(&format!("range verify --bits 64 {FILES}"))
        .fails(1, "commitment 0 is not in the group");
}

#[test]
fn bad_ranges_and_values_name_their_cause() {
    let folder = Folder::new();
    let order = "7237005577332262213973186563042994240857116359379907606001950938285454250989";
    for (range, values, cause) in [
        (
            "--min 18 --max 65",
            "[18, 66]".to_owned(),
            "secret: the value at index 1 is outside [18, 65]",
        ),
        ("--min 18 --max 65", "[17]".to_owned(), "index 0 is outside"),
        ("--bits 252", format!("[-{order}]"), "index 0 is outside"),
        ("--bits 8", "[1.5]".to_owned(), "secret:1:2: value 0 is not an integer"),
        ("--bits 8", format!("[{order}0]"), "is too large"),
        (
            "--bits 8",
            format!("[{{\"value\": 1, \"blinding\": {order}}}]"),
            "blinding 0 is negative, or not below",
        ),
        ("--bits 8", "[]".to_owned(), "from 1 to 131072 values"),
        ("--bits 253", "[1]".to_owned(), "from 1 to 252 bits"),
        ("--min 2 --max 1", "[1]".to_owned(), "is above the maximum"),
        ("--min 2", "[1]".to_owned(), "either --bits"),
    ] {
        folder.write("secret", values);
        folder
            .tacit(&format!("range prove --secret secret {range} {FILES} --openings o"))
            .fails(2, cause);
    }
    assert_eq!(folder.names(), ["secret"]);
}

#[test]
fn ballots_survive_a_chain_of_mixers() {
    let folder = Folder::new();
    folder.tacit("shuffle keygen --secret-key secret --public-key key").succeeds();
    folder
        .tacit("shuffle keygen --secret-key secret --public-key key")
        .fails(2, "never overwritten");
    let many = Vec::from_iter((0..150).map(|index| (index % 7).to_string()));
    let long = "é".repeat(30);
    for ballots in [
        &["only"][..],
        &["yes", "", "yes", " 賛成 ", &long, "\t"],
        &Vec::from_iter(many.iter().map(String::as_str)),
    ] {
        folder.write("ballots", format!("\u{feff}{}", ballots.join("\r\n")));
        folder.tacit("shuffle encrypt --public-key key --messages ballots --out 0").succeeds();
        for step in ["--in 0 --out 1 --proof first", "--in 1 --out 2 --proof second"] {
            folder.tacit(&format!("shuffle mix --public-key key {step}")).succeeds();
            folder.tacit(&format!("shuffle verify --public-key key {step}")).succeeds();
        }
        folder
            .tacit("shuffle verify --public-key key --in 0 --out 2 --proof second")
            .fails(1, "second: the proof does not hold");
        folder.tacit("shuffle decrypt --secret-key secret --in 2 --out result --force").succeeds();
        let result = String::from_utf8(folder.read("result")).unwrap();
        let mut found = Vec::from_iter(result.split_terminator('\n'));
        let mut expected = ballots.to_vec();
        assert!(ballots.len() < 100 || found != expected);
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected);
    }

    let verify = |input: &str, output: &str| {
        folder.tacit(&format!(
            "shuffle verify --public-key key --in {input} --out {output} --proof first"
        ))
    };
    let mut dropped = folder.read("1");
    dropped[38] = 149;
    dropped.truncate(dropped.len() - 64);
    folder.write("dropped", dropped);
    verify("0", "dropped").fails(1, "the input has 150 rows of 1 ciphertexts, and the output 149");
    let mut invalid = folder.read("1");
    invalid[46 + 2 * 64 + 32..][..32].fill(0xff);
    folder.write("invalid", invalid);
    verify("0", "invalid").fails(1, "invalid: row 3, at byte 206");
    verify("invalid", "1").fails(2, "invalid: row 3");
    folder
        .tacit("shuffle verify --public-key key --in 0 --out 1 --proof first --context 01")
        .fails(1, "does not hold");

    folder.tacit("shuffle keygen --secret-key other-secret --public-key other").succeeds();
    folder
        .tacit("shuffle mix --public-key other --in 0 --out 3 --proof third")
        .fails(2, "0: the list is encrypted under another key");
    folder
        .tacit("shuffle decrypt --secret-key other-secret --in 0 --out 3")
        .fails(2, "under another key");
    folder
        .tacit("shuffle encrypt --public-key secret --messages ballots --out 3")
        .fails(2, "this is a shuffle secret key");
    folder.write("ballots", "");
    folder
        .tacit("shuffle encrypt --public-key key --messages ballots --out 3")
        .fails(2, "not 0 rows");
}

#[test]
fn voters_padded_lists_show_no_length_and_join_in_a_mix() {
    let (folder, long) = (Folder::new(), "n".repeat(61));
    folder.tacit("shuffle keygen --secret-key secret --public-key key").succeeds();
    folder.tacit("shuffle keygen --secret-key other-secret --public-key other").succeeds();
    let cast = |name: &str, options: &str, ballots: &str| {
        folder.write("ballots", ballots);
        folder.tacit(&format!("shuffle encrypt {options} --messages ballots --out {name}"))
    };
    let padded = "--public-key key --max-bytes 61";
    assert!(cast("a", padded, "yes\n\n").succeeds().stderr.contains("blank lines: 1"));
    assert!(!cast("b", padded, &long).succeeds().stderr.contains("blank lines"));
    cast("short", padded, "no").succeeds();
    assert_eq!(folder.read("short").len(), folder.read("b").len());
    let foreign = cast("foreign", "--public-key other --max-bytes 61", "no").succeeds();
    assert!(!foreign.stderr.contains("blank lines"));
    cast("narrow", "--public-key key", "no").succeeds();
    cast("long", padded, &format!("no\n{long}n")).fails(2, "ballots: line 2");
    cast("widest", "--public-key key --max-bytes 65536", "no").succeeds();
    cast("wider", "--public-key key --max-bytes 65537", "no").fails(2, "65536");

    let step = |verb: &str, inputs: &str| {
        folder.tacit(&format!("shuffle {verb} --public-key key {inputs} --out mixed --proof proof"))
    };
    step("verify", "--in a --in foreign --in b").fails(2, "foreign: list 2 is under another key");
    step("verify", "--in a --in b --in narrow")
        .fails(2, "narrow: list 3 is 1 wide, and the first 3");
    step("verify", "--in a --in widest").fails(2, "widest: list 2 is 2185 wide");
    step("verify", "--in a --in b --in a").fails(2, "a: list 3 repeats an earlier one");
    step("mix", "--in a --in b").fails(2, "use `tacit election`");
    let lists =
        ["a", "b"].map(|name| tacit::shuffle::Ciphertexts::from_bytes(folder.read(name)).unwrap());
    folder.write("joined", tacit::shuffle::Ciphertexts::join(&lists).unwrap().as_bytes());
    step("mix", "--in joined").succeeds();
    step("verify", "--in a --in b").succeeds();
    step("verify", "--in b --in a").fails(1, "does not hold");
    folder.tacit("shuffle decrypt --secret-key secret --in mixed --out result").succeeds();
    let result = String::from_utf8(folder.read("result")).unwrap();
    let mut found = Vec::from_iter(result.lines());
    found.sort_unstable();
    assert_eq!(found, ["", &long, "yes"]);
}

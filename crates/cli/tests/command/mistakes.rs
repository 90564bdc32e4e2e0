//! What a newcomer gets wrong is harmless, and the error says what to do.

use crate::common::Folder;

const FILES: &str = "--proof proof --public public";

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
        (&format!("prove circuit --system qesa --secret input.json {FILES}"), "as --program"),
        (&format!("prove sha256 --secret hello {FILES}"), "a secret comes from a file"),
        (&format!("range prove --secret age --bits 8 {FILES}"), "[34]"),
        (&format!("prove sha256 --secret age {FILES} --context="), "the context is empty"),
        (&format!("range verify --bits 8 {FILES} --context 0x"), "the context is empty"),
        (&format!("prove sha256 --secret - {FILES}"), "standard input: the secret is empty"),
        (&format!("prove sha256 --secret /dev/stdin {FILES}"), "the secret is empty"),
        ("inspect input.json", "neither a verification key nor a proof"),
        ("inspect sha256:400000 --system honk-ipa", "the limit is 16777216"),
        ("shuffle encrypt --public-key key --messages latin --out list", "latin: line 2"),
        ("shuffle mix --public-key key --in age --out list --proof mix", "not a shuffle list"),
        ("ring build --validators latin --out ring", "a Beacon API response"),
        ("ring key", "--secret-key"),
    ] {
        folder.tacit(line).fails(2, message);
    }
    folder.tacit(&format!("prove sha256:0 --secret - {FILES}")).succeeds();
    let typed = folder.tacit(&format!("ring key --secret-key {key}")).fails(2, "the key's file");
    assert!(!typed.stderr.contains(&key));
    let typed = folder.tacit("ring key --keystore age --password-file hunter2");
    assert!(!typed.fails(2, "the password's file").stderr.contains("hunter2"));
    assert!(folder.tacit("evm contract --help").succeeds().stdout.contains("<KEY>"));
}

#[test]
fn a_file_of_another_kind_is_called_what_it_is() {
    let folder = Folder::new();
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../tacit/tests/samples");
    for name in ["bls12-381", "bn254", "honk-ipa", "honk-kzg"] {
        folder.copy_in(&samples.join(format!("ring-1-{name}.signature")), "signature");
        assert_eq!(
            folder.tacit("inspect signature --json").succeeds().json()["kind"],
            "ring signature"
        );
    }
    folder.copy_in(&samples.join("ring-1-bn254.ring"), "ring");
    folder.write("secret", "abc");
    folder.tacit(&format!("prove sha256 --secret secret {FILES}")).succeeds();
    folder.tacit("export poseidon:3 --r1cs circuit").succeeds();
    folder.write("pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n");
    folder.write("page", "\n<!DOCTYPE html><title>404</title>");
    folder.write("packed", b"\x1f\x8b\x08\0\0\0\0\0");
    folder.write("wallet", r#"{"crypto": {}, "uuid": "", "version": 4, "name": "keystore"}"#);
    folder.write("digest", folder.read("public"));
    let kinds = [
        ("pointer", "Git LFS pointer"),
        ("page", "web page"),
        ("packed", "gzip"),
        ("wallet", "Prysm wallet"),
        ("signature", "ring signature"),
        ("digest", "public file"),
    ];
    let verify_ring = format!("ring verify --slot 1 {} --message secret", crate::common::RANDAO);
    for command in [
        "prove {} --secret secret --proof p --public q",
        "prove circuit --system qesa --secret {} --proof p --public q",
        "prove and:9 --secret {} --proof p --public q",
        "verify sha256 --proof {} --public public",
        "verify sha256 --proof proof --public {}",
        "setup poseidon:3 --zkey {} --out keys",
        "setup poseidon:3 --system honk-kzg --ptau {} --out keys",
        "range prove --secret {} --bits 8 --proof p --public q",
        "shuffle encrypt --public-key {} --messages secret --out list",
        "lattice decrypt --secret-key {} --in secret --unproven --out plain",
        "ring build --validators {} --out new",
        "ring key --secret-key {}",
        "ring key --keystore {} --password-file secret",
        &format!("{verify_ring} --ring {{}} --signature signature"),
        &format!("{verify_ring} --ring ring --signature {{}}"),
    ] {
        for (name, kind) in kinds {
            if ![("digest", "--public {}"), ("signature", "--signature {}")]
                .iter()
                .any(|(own, place)| *own == name && command.contains(place))
            {
                let run = folder.tacit(&command.replace("{}", name));
                assert!(
                    run.status != 0 && run.stderr.contains(kind),
                    "{command}, {name}: {}",
                    run.stderr
                );
            }
        }
    }
}

#[test]
#[cfg(unix)]
fn no_message_steers_a_terminal_or_runs_on() {
    let (folder, name) = (Folder::new(), "a\x1b[2Jb");
    folder.write("secret", "abc");
    folder.write("long", format!("{{\"data\": \"{}\"}}", "x".repeat(900_000)));
    folder.write("longer", format!("[\"{}\"]", "x".repeat(3_000_000)));
    for line in [
        format!("prove sha256 --secret secret --proof {name} --public public"),
        format!("inspect {name}"),
        format!("verify sha256:2 --proof {name} --public public"),
        format!("verify sha256 --proof {name}.missing --public public"),
        format!("inspect sha256 --system {name}"),
        format!("inspect {}", "x".repeat(100_000)),
        "ring build --validators long --out ring".to_owned(),
        "ring build --validators longer --out ring".to_owned(),
    ] {
        let run = folder.tacit(&line);
        let said = run.stdout + &run.stderr;
        assert!((20..2000).contains(&said.len()) && !said.contains('\x1b'), "{said:.200}");
    }
}

#[test]
fn a_programs_source_is_sent_to_its_compiler() {
    let folder = Folder::new();
    for name in ["main.nr", "Nargo.toml", "main.circom"] {
        folder.write(name, "text");
    }
    for (name, compiler) in [("main.nr", "nargo"), (".", "nargo"), ("main.circom", "circom")] {
        folder.tacit(&format!("inspect {name}")).fails(2, &format!("run `{compiler} "));
    }
}

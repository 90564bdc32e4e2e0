//! A stranger does not choose what a command costs, and a small machine gets an error with its cause.

#![cfg(target_os = "linux")]

use crate::common::{Folder, RANDAO, Run};
use serde_json::json;

const FILES: &str = "--proof proof --public public";

/// Runs a command in an address space of so many megabytes, which also bounds its time.
fn within(folder: &Folder, megabytes: usize, line: &str) -> Run {
    folder.shell(&format!(
        "export MALLOC_ARENA_MAX=1 RAYON_NUM_THREADS=2; ulimit -v {megabytes}000; {line}"
    ))
}

#[test]
fn a_file_past_its_limit_is_not_read() {
    let folder = Folder::new();
    folder.write("secret", "abc");
    folder.write("values", "[1]");
    folder.tacit("setup poseidon:3 --out keys").succeeds();
    folder.tacit(&format!("prove keys/proving.key --secret secret {FILES}")).succeeds();
    folder.tacit("prove sha256 --secret secret --proof vole --public vole.json").succeeds();
    folder.tacit("shuffle keygen --secret-key s --public-key k").succeeds();
    folder.write("zeros", format!("[{}0]", "0,".repeat(400_000)));
    folder.shell("for name in proof vole; do cp $name long.$name; truncate -s 2G long.$name; done; truncate -s 2G junk").succeeds();
    let endless = "<(echo [; yes 0,)";
    for (line, status, cause) in [
        (
            format!("verify keys/verification_key.json --proof proof --public {endless}"),
            2,
            "over the limit",
        ),
        (
            "verify keys/verification_key.json --proof proof --public zeros".to_owned(),
            2,
            "too many values",
        ),
        (
            "verify keys/verifying.key --proof long.proof --public public".to_owned(),
            1,
            "over the limit",
        ),
        (
            "verify keys/verifying.key --proof long.vole --public public".to_owned(),
            1,
            "over the limit",
        ),
        ("verify sha256 --proof long.vole --public vole.json".to_owned(), 1, "over the limit"),
        (
            "verify sha256 --proof <(cat long.vole) --public vole.json".to_owned(),
            1,
            "over the limit",
        ),
        (format!("verify junk {FILES}"), 2, "junk: "),
        ("prove sha256:3 --secret junk --proof p --public q".to_owned(), 2, "over the limit"),
        (format!("range verify --bits 64 --proof proof --public {endless}"), 2, "over the limit"),
        (
            "range prove --bits 64 --secret zeros --proof p --public q".to_owned(),
            2,
            "the most is 16384",
        ),
        (
            "shuffle encrypt --public-key k --messages <(yes) --out list".to_owned(),
            2,
            "over the limit",
        ),
        (
            "shuffle encrypt --public-key k --messages <(yes | tr -d '\\n') --out list".to_owned(),
            2,
            "line 1",
        ),
        (
            "shuffle mix --public-key k --in junk --out list --proof p".to_owned(),
            2,
            "not a shuffle list",
        ),
    ] {
        within(&folder, 100, &format!("$TACIT {line}")).fails(status, cause);
    }
}

#[test]
fn the_public_file_cannot_name_a_costly_length() {
    let folder = Folder::new();
    folder.write("secret", "abc");
    for system in ["honk-ipa", "qesa", "wrap", "whir"] {
        folder
            .tacit(&format!("prove poseidon --system {system} --secret secret {FILES}"))
            .succeeds();
        let verify = |statement: &str, length: usize| {
            folder.write(
                "public",
                json!({ "digest": "00".repeat(32), "length": length }).to_string(),
            );
            within(&folder, 150, &format!("$TACIT verify {statement} {FILES} --json"))
        };
        verify("sha256", 100_000).fails(1, "proof of sha256:100000 has over");
        verify("sha256:100000", 100_000).fails(1, "proof of sha256:100000 has over");
        verify("keccak256", 257).fails(2, "name it yourself, as in keccak256:257");
        folder.write("proof", [folder.read("proof"), vec![0; 400_000]].concat());
        verify("sha256", 10_000).fails(2, "they may name up to 512");
    }
}

#[test]
fn too_little_memory_and_no_threads_are_errors() {
    let folder = Folder::new();
    let key = |index: usize| format!("80{index:094x}\n");
    folder.write("keys", String::from_iter((1..200_000).map(key)));
    folder.write("few", key(1));
    folder.write("secret", "abc");
    folder.write("values", "[1]");
    folder.write("ballots", "yes\n".repeat(6000));
    let commands = [
        "ring build --validators keys --out ring",
        "ring update --ring ring --validators keys",
        "setup sha256:3 --out pair",
        "prove pair/proving.key --secret secret --proof proof --public public",
        "shuffle encrypt --public-key k --messages ballots --out list",
        "shuffle mix --public-key k --in list --out mixed --proof mix",
    ];
    folder.tacit("shuffle keygen --secret-key s --public-key k").succeeds();
    let starts = |megabytes: &usize| {
        within(&folder, *megabytes, "$TACIT ring build --validators few --out small").status == 0
    };
    let least = (20..200).step_by(4).find(starts).unwrap();
    for line in commands {
        folder.tacit(line).succeeds();
        if !line.contains("encrypt") {
            within(&folder, least + 2, &format!("$TACIT {line} --force")).fails(2, "memory");
        }
    }

    let others = [
        "inspect pair/proving.key",
        "inspect ring",
        "inspect sha256:3 --system groth16",
        "range prove --secret values --bits 8 --proof p --public q --openings o",
        "prove sha256 --secret ballots --proof p --public q",
        "prove sha256 --system qesa --secret secret --proof p --public q",
        "export sha256 --secret secret --wtns w",
        "shuffle decrypt --secret-key s --in list --out result",
        &format!("ring verify --ring ring --slot 1 {RANDAO} --message secret --signature secret"),
    ];
    for line in commands.iter().chain(&others) {
        // No thread can have such a stack.
        let run = Run::of(
            folder
                .command(&format!("{line} --force"))
                .env("RUST_MIN_STACK", (1u64 << 60).to_string()),
        );
        run.fails(2, "cannot start threads");
    }
}

#[test]
fn a_key_that_shrinks_in_use_is_named() {
    let folder = Folder::new();
    folder.tacit("setup poseidon:3 --out keys").succeeds();
    // The key is loaded before the secret's pipe is opened.
    let script = "mkfifo pipe; (exec 3> pipe; truncate -s 0 keys/proving.key; printf abc >&3) &";
    let run = folder
        .shell(&format!("{script} $TACIT prove keys/proving.key --secret pipe {FILES} --json"));
    assert!(run.fails(2, "keys/proving.key: the file was truncated").json()["error"].is_string());
}

#[test]
fn an_unwritable_cache_fails_nothing() {
    let folder = Folder::new();
    folder.write("values", format!("{:?}", [7; 32]));
    let prove =
        format!("$TACIT range prove --secret values --bits 64 {FILES} --openings /dev/null");
    for start in
        ["TACIT_CACHE=values/cache", "TACIT_CACHE=/proc", "TACIT_CACHE=cache prlimit --fsize=10000"]
    {
        folder.shell(&format!("{start} {prove}")).succeeds();
    }
}

//! An output replaces only its own kind, and a command's outputs are one set: no full disk, signal or
//! race harms a file or leaves one behind.

#![cfg(target_os = "linux")]

use crate::common::{Folder, RANDAO};

const PROVE: &str = "prove sha256 --secret message --proof proof --public public";

/// Each command that writes, in an order that makes the inputs of the next. `{}` is an output.
const COMMANDS: &[(&str, &str)] = &[
    ("prove sha256:3 --secret message --proof {} --public public", "proof"),
    ("export poseidon:3 --r1cs {} --secret message --wtns witness", "rows"),
    ("setup poseidon:3 --system groth16 --out {}", "keys"),
    ("evm contract keys/verifying.key --out {}", "contract"),
    ("inspect poseidon:3 --html {}", "page"),
    (
        "range prove --secret values --bits 8 --proof range --public {} --openings openings",
        "commitments",
    ),
    ("shuffle keygen --secret-key mix.secret --public-key {}", "mix.public"),
    ("shuffle encrypt --public-key mix.public --messages ballots --out {}", "list"),
    ("shuffle mix --public-key mix.public --in list --out {} --proof mix", "mixed"),
    ("shuffle decrypt --secret-key mix.secret --in mixed --out {}", "result"),
    ("lattice keygen --secret-key lattice.secret --public-key {}", "lattice.public"),
    (
        "lattice encrypt --public-key lattice.public --message message --out {} --proof lattice",
        "ciphertext",
    ),
    (
        "lattice decrypt --secret-key lattice.secret --in ciphertext --proof lattice --out {}",
        "plain",
    ),
    ("ring build --validators validators --out {}", "ring"),
    ("ring update --ring {} --validators more", "ring"),
    (
        "ring sign --ring ring --secret-key key --slot 1 RANDAO --message message --out {}",
        "signature",
    ),
];

fn with_inputs() -> Folder {
    let folder = Folder::new();
    for (name, text) in [("message", "abc"), ("values", "[1, 2]"), ("ballots", "yes\nno\n")] {
        folder.write(name, text);
    }
    folder.write("key", "07".repeat(32));
    folder
        .shell("$TACIT ring key --secret-key key > validators; cat validators validators > more")
        .succeeds();
    folder
}

fn line(command: &str, output: &str) -> String {
    command.replace("{}", output).replace("RANDAO", RANDAO)
}

#[test]
fn every_command_that_cannot_finish_writing_changes_nothing() {
    let folder = with_inputs();
    for (command, output) in COMMANDS {
        let command = line(command, output);
        for force in ["", "--force"] {
            let before = folder.contents();
            folder
                .shell(&format!("prlimit --fsize=2 $TACIT {command} {force}"))
                .fails(2, "cannot write");
            assert_eq!(folder.contents(), before, "{command}");
            folder.tacit(&format!("{command} {force}")).succeeds();
            assert!(folder.contents() != before || !force.is_empty(), "{command}");
        }
        // Keys, secrets and plain text are not replaced, and all else is by its own kind.
        if ["--wtns", "--openings", "keygen", "setup", "decrypt"]
            .iter()
            .any(|word| command.contains(word))
        {
            let before = folder.contents();
            folder.tacit(&command).fails(2, "pass --force");
            assert_eq!(folder.contents(), before, "{command}");
        } else {
            folder.tacit(&command).succeeds();
        }
    }
    for name in
        ["witness", "openings", "mix.secret", "result", "lattice.secret", "plain", "key.history"]
    {
        assert_eq!(folder.mode(name), 0o600, "{name}");
    }
}

#[test]
fn an_output_replaces_only_an_empty_file_or_its_own_kind() {
    let folder = with_inputs();
    folder.write("password", "hunter2\n");
    for (command, output) in COMMANDS {
        if !["keys", "ring"].contains(output) {
            folder.tacit(&line(command, "password")).fails(2, "password: the file exists");
            folder.write(output, "");
        }
        folder.tacit(&line(command, output)).succeeds();
    }
    assert_eq!(folder.read("password"), b"hunter2\n");

    folder.write("inputs", r#"["1", "1"]"#);
    folder.write("zkey", b"zkey\x01\0\0\0");
    folder
        .tacit("prove keys/proving.key --secret message --proof proof.json --public x")
        .succeeds();
    folder.tacit("export poseidon:3 --secret message --public elements").succeeds();
    let mut names = folder.names();
    names.retain(|name| name != "keys" && name != "ballots");
    names.extend(
        ["proving.key", "verifying.key", "verification_key.json"]
            .map(|name| format!("keys/{name}")),
    );
    let replaced = |outputs: &str| {
        let is_replaced = |name: &&String| {
            let before = folder.read(name);
            let run = folder
                .tacit(&format!("prove sha256 --secret ballots {}", outputs.replace("{}", name)));
            assert_eq!(run.status == 0, folder.read(name) != before, "{name}: {}", run.stderr);
            folder.write(name, before);
            run.status == 0
        };
        Vec::from_iter(names.iter().filter(is_replaced).map(String::as_str))
    };
    assert_eq!(
        replaced("--proof {} --public /dev/null"),
        ["lattice", "mix", "proof", "proof.json", "range"]
    );
    assert_eq!(
        replaced("--proof /dev/null --public {}"),
        ["commitments", "elements", "public", "x"]
    );

    folder
        .tacit("prove sha256 --secret message --proof password --public public --force")
        .succeeds();
    for secret in ["message", "- < message", "/dev/stdin < message"] {
        let line = format!(
            "$TACIT prove sha256 --proof message --public public --force --secret {secret}"
        );
        folder.shell(&line).fails(2, "would overwrite the secret");
    }
}

#[test]
fn a_new_setup_leaves_no_key_of_the_last() {
    let folder = with_inputs();
    folder.tacit("setup poseidon:3 --out keys").succeeds();
    let old =
        ["verifying.key", "verification_key.json"].map(|name| folder.read(&format!("keys/{name}")));
    folder.tacit("setup poseidon:3 --out keys --force").succeeds();
    let files = "--proof proof --public public";
    folder.tacit(&format!("prove keys/proving.key --secret message {files}")).succeeds();
    folder.tacit("export poseidon:3 --secret message --public elements").succeeds();

    folder.write("keys/verifying.key", &old[0]);
    folder.write("keys/verification_key.json", &old[1]);
    for line in [
        &format!("prove keys/proving.key --secret message {files}"),
        &format!("verify keys/verifying.key {files}"),
        "verify keys/verification_key.json --proof proof --public elements",
        "evm contract keys/verifying.key --out contract",
    ] {
        folder.tacit(line).fails(2, "different setups");
    }
    folder.tacit("setup poseidon:3 --system honk-kzg --out keys --force").succeeds();
    assert_eq!(folder.shell("ls -A keys").stdout, "proving.key\nverifying.key\n");
}

#[test]
fn racing_and_interrupted_commands_leave_one_whole_set() {
    let folder = with_inputs();
    let verify = "$TACIT verify sha256 --proof proof --public public";
    let other = PROVE.replace("message", "ballots");
    let race = format!("$TACIT {PROVE} & $TACIT {other}; wait $!; {verify}");
    folder.shell(&format!("set -e; for try in $(seq 60); do {race}; done")).succeeds();
    let stop = format!("timeout -s $signal 0.$(printf %04d $try) $TACIT {other} || true");
    let tries = format!("for try in $(seq 10 3 130); do $TACIT {PROVE}; {stop}; {verify}; done");
    folder.shell(&format!("set -e; for signal in INT TERM; do {tries}; done")).succeeds();
    assert!(folder.names().iter().all(|name| !name.starts_with('.')), "{:?}", folder.names());

    let keygen = "$TACIT shuffle keygen --secret-key s$try --public-key p$try";
    let race = format!("{keygen} & {keygen}; a=$?; wait $!; [ $((a + $?)) = 2 ] || exit 1");
    folder.shell(&format!("for try in $(seq 20); do {race}; done")).succeeds();
}

#[test]
fn outputs_are_checked_before_the_work() {
    let folder = with_inputs();
    for outputs in
        ["--proof missing/proof", "--proof message/proof", "--proof new/", "--proof /proc/proof"]
    {
        let line = format!("prove sha256 --secret absent {outputs} --public public");
        folder.tacit(&line).fails(2, "cannot write");
    }
    folder.tacit("setup absent.r1cs --out message/keys").fails(2, "cannot create the folder");
    folder
        .tacit("range prove --secret values --bits 8 --proof p --public q")
        .fails(2, "--openings is required");
    assert_eq!(folder.names(), with_inputs().names());
}

#[test]
fn a_stream_gets_its_output_and_nothing_else() {
    let folder = with_inputs();
    let prove = "$TACIT prove sha256 --secret message";
    for redirection in ["> proof", "| cat > proof", "--json > proof"] {
        let run =
            folder.shell(&format!("{prove} --proof /dev/stdout --public public {redirection}"));
        assert!(run.succeeds().stderr.contains("sha256:3"));
        folder.tacit("verify sha256 --proof proof --public public").succeeds();
    }
    for (path, redirection) in
        [("/dev/stdout", ">>"), ("/dev/stderr", "2>>"), ("/dev/fd/3", "3>>"), ("log", ">>")]
    {
        folder.write("log", "earlier\n");
        folder
            .shell(&format!("{prove} --proof proof --public {path} {redirection} log"))
            .succeeds();
        assert_eq!(
            folder.read("log"),
            [&b"earlier\n"[..], &folder.read("public")].concat(),
            "{path}"
        );
    }
    folder
        .shell(&format!("{prove} --proof /dev/stdout --public /dev/stdout"))
        .fails(2, "would overwrite");
}

//! A full disk, or a kill in the middle of a write, harms no file and leaves no new one.

#![cfg(target_os = "linux")]

mod common;

use common::Folder;

/// Each command that writes, in an order that makes the inputs of the next.
const COMMANDS: &[&str] = &[
    "prove sha256:3 --secret message --proof proof --public public",
    "export poseidon:3 --r1cs rows --secret message --wtns witness",
    "setup poseidon:3 --system groth16 --out keys",
    "evm contract keys/verifying.key --out contract",
    "inspect poseidon:3 --html page",
    "range prove --secret values --bits 8 --proof range --public commitments --openings openings",
    "shuffle keygen --secret-key mix.secret --public-key mix.public",
    "shuffle encrypt --public-key mix.public --messages ballots --out list",
    "shuffle mix --public-key mix.public --in list --out mixed --proof mix",
    "shuffle decrypt --secret-key mix.secret --in mixed --out result",
    "lattice keygen --secret-key lattice.secret --public-key lattice.public",
    "lattice encrypt --public-key lattice.public --message message --out ciphertext --proof lattice",
    "lattice decrypt --secret-key lattice.secret --in ciphertext --out plain",
    "ring build --validators validators --out ring",
    "ring update --ring ring --validators more",
    "ring sign --ring ring --secret-key key --slot 1 --message message --out signature",
];

#[test]
fn every_command_that_cannot_finish_writing_changes_nothing() {
    let folder = Folder::new();
    for (name, text) in [("message", "abc"), ("values", "[1, 2]"), ("ballots", "yes\nno\n")] {
        folder.write(name, text);
    }
    folder.write("key", "07".repeat(32));
    folder
        .shell("$TACIT ring key --secret-key key > validators; cat validators validators > more")
        .succeeds();
    let contents = || folder.shell("find . -type f -exec cksum {} + | sort").stdout;
    for command in COMMANDS {
        // With no outputs yet, and then with old ones. A write past the limit kills the process, or
        // fails like one to a full disk if the signal is ignored.
        for is_first in [true, false] {
            let (before, limited) =
                (contents(), format!("ulimit -c 0; prlimit --fsize=2 $TACIT {command}; exit $?"));
            let makes_a_secret =
                ["--wtns", "--openings", "keygen"].map(|word| command.contains(word));
            if !is_first && makes_a_secret.contains(&true) {
                folder.shell(&limited).fails(2, "never overwritten");
            } else {
                assert_eq!(folder.shell(&limited).status, 128 + 25, "{command}");
                folder.shell(&format!("trap '' XFSZ; {limited}")).fails(2, "cannot write");
            }
            assert_eq!(contents(), before, "{command}");
            if is_first {
                folder.tacit(command).succeeds();
                assert_ne!(contents(), before, "{command}");
            }
        }
    }
}

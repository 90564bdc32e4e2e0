//! WHIR, as users call it.

use crate::common::Folder;

const FILES: &str = "--proof proof --public public";

#[test]
fn it_is_the_default_for_all_that_is_not_on_bits() {
    let folder = Folder::new();
    folder.write("secret", "abc");
    folder.tacit("export mimc:3 --r1cs rows --secret secret --wtns wires").succeeds();
    for (statement, secret, system) in [
        ("rows", "wires", "whir"),
        ("poseidon", "secret", "whir"),
        ("poseidon2:3", "secret", "whir"),
        ("mimc:3", "secret", "whir"),
        ("sha256:3", "secret", "vole"),
    ] {
        let made = folder
            .tacit(&format!("prove {statement} --secret {secret} {FILES} --context 07 --json"));
        let checked = folder.tacit(&format!("verify {statement} {FILES} --context 07 --json"));
        for report in [made, checked].map(|run| run.succeeds().json()) {
            assert!(
                report["system"] == system && report["proof_bytes"] == folder.read("proof").len()
            );
            assert!(report["post_quantum"] == true && report["trusted_setup"] == false);
        }
    }
    assert!(folder.tacit("inspect rows").succeeds().stdout.contains("proof           at most 5"));
}

#[test]
fn a_rejection_names_its_check_and_a_false_witness_its_row() {
    let folder = Folder::new();
    folder.write("secret", "abc");
    folder.tacit("export mimc:3 --r1cs rows --secret secret --wtns wires").succeeds();
    folder.tacit(&format!("prove rows --secret wires {FILES}")).succeeds();
    folder
        .tacit(&format!("verify rows {FILES} --context 07"))
        .fails(1, "proof of work at level 0 fails");
    let proof = folder.read("proof");
    let (body, last) = proof.split_at(proof.len() - 1);
    for (changed, cause) in [
        (body.to_vec(), "the proof ends inside its paths"),
        ([body, &[!last[0]]].concat(), "not those under the root"),
        ([&proof[..], &[0; 9000]].concat(), "one of this statement has at most"),
    ] {
        folder.write("proof", changed);
        folder.tacit(&format!("verify rows {FILES}")).fails(1, cause);
    }

    let mut wires = folder.read("wires");
    let last_wire = wires.len() - 32;
    wires[last_wire] ^= 1;
    folder.write("wires", wires);
    folder
        .tacit(&format!("prove rows --secret wires {FILES}"))
        .fails(2, "wires: the witness does not satisfy row");
}

//! Ceremonies in which snarkjs takes some of the steps.

use tacit_ptau::Layout;

use crate::common::{Folder, data};
use crate::conformance_circom::snarkjs;

/// Makes the first key with both tools. Ours takes `own`, which may not be prepared.
fn start_alike(folder: &Folder, statement: &str, own: &str, prepared: &str) {
    folder.tacit(&format!("export {statement} --r1cs rows")).succeeds();
    folder.tacit(&format!("ceremony new {statement} --ptau {own} --out 0 --force")).succeeds();
    snarkjs(folder, &format!("groth16 setup rows {prepared} theirs")).succeeds();
    assert!(folder.read("0") == folder.read("theirs"), "{statement} from {own}");
}

#[test]
#[ignore = "conformance: needs TACIT_DATA and Node"]
fn the_first_key_has_snarkjss_bytes_from_any_file() {
    let folder = Folder::new();
    folder.copy_in(&data("circom/pot10.ptau"), "pot.ptau");
    folder.copy_in(&data("circom/preimage/circuit.r1cs"), "circuit");
    folder.tacit("ceremony new circuit --ptau pot.ptau --out 0").succeeds();
    snarkjs(&folder, "groth16 setup circuit pot.ptau theirs").succeeds();
    assert!(folder.read("0") == folder.read("theirs"));
    snarkjs(&folder, "powersoftau truncate pot.ptau").succeeds();
    start_alike(&folder, "poseidon:1", "pot_08.ptau", "pot_08.ptau");

    folder.add_ptau("plain", 8, Layout::Unprepared);
    snarkjs(&folder, "powersoftau prepare phase2 plain prepared").succeeds();
    start_alike(&folder, "poseidon:1", "plain", "prepared");
    start_alike(&folder, "and:9", "plain", "prepared");
}

#[test]
#[ignore = "conformance: needs Node"]
fn the_first_key_has_snarkjss_bytes_where_it_hashes_a_point_too_many() {
    let folder = Folder::new();
    for power in [15, 16] {
        folder.add_ptau("pot", power, Layout::Prepared);
        start_alike(&folder, "and:16400", "pot", "pot");
    }
}

#[test]
#[ignore = "conformance: needs TACIT_DATA and Node"]
fn each_tool_verifies_a_chain_that_both_have_added_to() {
    let (folder, on) = (Folder::new(), "poseidon:3 --ptau pot");
    folder.copy_in(&data("circom/pot10.ptau"), "pot");
    start_alike(&folder, "poseidon:3", "pot", "pot");
    let printed = |line, heading| {
        let text = snarkjs(&folder, line).succeeds().stdout;
        let words = text.split_once(heading).unwrap().1.split_whitespace();
        String::from_iter(
            words.filter(|word| word.len() == 8 && hex::decode(word).is_ok()).take(16),
        )
    };
    let powers = printed("powersoftau verify pot", "Response Hash");
    let hash = printed("zkey contribute 0 1 --name=Ann -e=test", "Contribution Hash");
    folder.tacit(&format!("ceremony contribute {on} --in 1 --out 2 --name Bob")).succeeds();
    snarkjs(&folder, "zkey contribute 2 3 -e=test").succeeds();
    folder
        .tacit(&format!(
            "ceremony beacon {on} --in 3 --out 4 --value 0102ff --exponent 11 --name End"
        ))
        .succeeds();
    snarkjs(&folder, "zkey beacon 3 theirs 0102ff 11 --name=End").succeeds();
    assert!(folder.read("4") == folder.read("theirs"));
    assert!(snarkjs(&folder, "zkey verify rows pot 4").succeeds().stdout.contains("ZKey Ok!"));
    folder.tacit(&format!("ceremony verify {on} --in 4 --expect {hash} {powers}")).succeeds();

    // A key that has been through Bellman's form has lost one point of its quotient.
    snarkjs(&folder, "zkey export bellman 4 challenge").succeeds();
    snarkjs(&folder, "zkey bellman contribute bn128 challenge response -e=test").succeeds();
    snarkjs(&folder, "zkey import bellman 4 response 5").succeeds();
    folder.tacit(&format!("setup {on} --zkey 5 --out keys")).succeeds();

    folder.write("secret", "abc");
    for context in ["", "--context 07"] {
        folder
            .tacit(&format!(
                "prove keys/proving.key --secret secret --proof ours.json --public public {context}"
            ))
            .succeeds();
        folder
            .tacit(&format!("export poseidon:3 --values public --public elements.json {context}"))
            .succeeds();
        snarkjs(&folder, "groth16 verify keys/verification_key.json elements.json ours.json")
            .succeeds();

        folder
            .tacit(&format!("export poseidon:3 --secret secret --wtns wtns --force {context}"))
            .succeeds();
        snarkjs(&folder, "groth16 prove 5 wtns proof.json public.json").succeeds();
        folder
            .tacit(&format!(
                "verify keys/verifying.key --proof proof.json --public public {context}"
            ))
            .succeeds();
        folder
            .tacit(&format!("verify keys/verification_key.json --proof proof.json --public public.json {context}"))
            .succeeds();
    }
    folder
        .tacit("export poseidon:3 --values public --public elements.json --context 08")
        .succeeds();
    snarkjs(&folder, "groth16 verify keys/verification_key.json elements.json ours.json")
        .fails(1, "");
}

#[test]
#[ignore = "conformance: needs Node"]
fn snarkjs_checks_a_wrapped_proof() {
    let folder = Folder::new();
    folder.write("secret", "a");
    folder.tacit("setup poseidon:1 --system wrap --out keys").succeeds();
    folder.tacit("prove keys/proving.key --secret secret --proof proof.json --public public --context 07").succeeds();
    for (context, status) in [("07", 0), ("08", 1)] {
        folder.tacit(&format!("export poseidon:1 --system wrap --secret secret --public elements.json --context {context}")).succeeds();
        snarkjs(&folder, "groth16 verify keys/verification_key.json elements.json proof.json")
            .fails(status, "");
    }
}

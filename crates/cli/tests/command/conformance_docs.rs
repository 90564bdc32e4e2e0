//! The manual's commands, run as they are printed, a page to a folder.

use std::path::Path;

use crate::common::{Folder, data};

/// A block with one of these is run by another test, or by a step of CI.
const RUN_ELSEWHERE: [&str; 4] = ["tacit bench", "crates/wasm/build", "cast ", "postgres://"];

fn script(page: &str) -> String {
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let lines = blocks
        .filter(|block| !RUN_ELSEWHERE.iter().any(|command| block.contains(command)))
        .flat_map(str::lines);
    lines.filter(|line| !line.starts_with("cargo ")).map(|line| format!("{line}\n")).collect()
}

/// With the files that the pages take their reader to have.
fn readers_folder() -> Folder {
    let folder = Folder::new();
    crate::programs::add_noir(&folder);
    std::fs::create_dir(folder.path("main_js")).unwrap();
    for (source, name) in [
        ("circom/programs/checks/circuit.zkey", "main.zkey"),
        ("circom/programs/checks/circuit.r1cs", "main.r1cs"),
        ("circom/programs/checks/circuit.wasm", "main_js/main.wasm"),
        ("circom/programs/checks/input.json", "input.json"),
        ("circom/preimage/circuit.zkey", "circuit.zkey"),
        ("circom/preimage/witness.wtns", "witness.wtns"),
        ("ethereum/eip2335-pbkdf2.json", "keystore.json"),
        ("ethereum/eip2335-expected.json", "list"),
    ] {
        folder.copy_in(&data(source), name);
    }
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tacit/tests/samples");
    folder.copy_in(&samples.join("bfv-1.parameters"), "parameters.seal");
    folder.copy_in(&samples.join("bfv-1.key"), "public.seal");
    let validator = folder.json("list");
    folder.write("password.txt", validator["password"].as_str().unwrap());
    folder.write("validators.json", format!("[{}]", validator["pubkey"]));
    folder
}

#[test]
#[ignore = "conformance: needs TACIT_DATA and jq"]
fn every_page_works_as_printed() {
    let mut commands = 0;
    for page in crate::manual::pages() {
        let script = script(&std::fs::read_to_string(&page).unwrap());
        if script.is_empty() {
            continue;
        }
        let setting = format!(
            "set -euo pipefail; trap 'kill $(jobs -p) 2> /dev/null || true' EXIT; PATH=$(dirname \"$TACIT\"):$PATH; MIX={}; BLOCK_HASH=$MIX; CONTEXT=$MIX",
            "07".repeat(32)
        );
        let folder = readers_folder();
        if script.contains("final.ptau") {
            folder.add_ptau("final.ptau", 15, tacit_ptau::Layout::Prepared);
        }
        let run = folder.shell(&format!("{setting}\n{script}"));
        assert_eq!(run.status, 0, "{}: {}", page.display(), run.stderr);
        commands += script.matches("tacit ").count();
    }
    assert!(commands > 40, "only {commands} commands were found");
}

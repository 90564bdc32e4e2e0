//! Comparing and benchmarking.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{Folder, Run};
use serde_json::{Value, json};

const AND: &str = "1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n";

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

fn row<'a>(results: &'a Value, name: &str) -> &'a Value {
    let rows = results["suites"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|suite| suite["rows"].as_array().unwrap());
    rows.into_iter().find(|row| row["name"] == name).unwrap()
}

#[test]
fn every_system_is_measured_or_skipped_with_an_estimate() {
    let folder = Folder::new();
    let report = Run::of(
        folder.command("compare poseidon2 --secret - --memory-limit 100 --json").write_stdin("abc"),
    )
    .succeeds()
    .json();
    let rows = report["rows"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row["system"].as_str().unwrap())),
        ["vole", "groth16", "wrap", "qesa", "honk-kzg", "honk-ipa", "whir"]
    );
    assert!(
        report["statement"] == "poseidon2:3"
            && rows[0]["skipped"].as_str().unwrap().contains("Boolean")
    );
    assert!(rows[1..].iter().all(|row| row["accepted"] == true
        && row["peak_rss_bytes"].as_u64() > Some(0)
        && row["post_quantum"] == (row["system"] == "whir")));
    assert!(
        rows[2]["relayer"]["estimate"]["prove_ms"].is_number()
            && rows[2]["relayer"]["prove_ms"].is_null()
    );
    assert_eq!(
        [&report["best"]["chain"], &report["best"]["size"], &report["best"]["no_trusted_setup"]],
        ["groth16", "groth16", "qesa"]
    );

    folder.write("secret", "abc");
    folder.tacit("compare sha256:4 --secret secret").fails(2, "secret: ");
    assert!(
        folder
            .tacit("compare sha256 --secret secret --memory-limit 1")
            .fails(2, "no system gave a proof")
            .stdout
            .contains("~ marks an estimate")
    );
}

#[test]
fn a_files_name_stays_text() {
    let folder = Folder::new();
    folder.write("secret", r#"["1", "1"]"#);
    std::fs::create_dir(folder.path("<script>alert(1)<")).unwrap();
    for name in ["<script>alert(1)</script>", "=1+1"] {
        folder.write(name, AND);
        folder
            .tacit(&format!(
                "compare {name} --secret secret --html page --csv table --memory-limit 100"
            ))
            .succeeds();
        folder.tacit(&format!("inspect {name} --html flame")).succeeds();
        for page in ["page", "flame"].map(|file| text(&folder, file)) {
            assert!(
                !page.contains("<script")
                    && page.contains(&name.replace('<', "&lt;").replace('>', "&gt;"))
            );
        }
    }
    assert!(text(&folder, "table").lines().skip(1).all(|line| line.starts_with("'=1+1,")));
}

#[test]
fn a_failed_case_stops_no_other_and_a_baseline_shows_what_got_worse() {
    let (folder, bench) = (Folder::new(), "bench vole --quick --runs 1");
    folder
        .tacit(&format!("{bench} --out old --bristol-sha256 =missing"))
        .fails(2, "2 cases failed");
    let mut results = folder.json("old/results.json");
    assert!(row(&results, "Bristol SHA-256, fast")["error"].as_str().unwrap().contains("=missing"));
    assert!(
        row(&results, "sha256:55, whole command")["figures"]["prove_ms"]["median"].as_f64()
            > Some(0.0)
    );
    assert!(
        text(&folder, "old/results.csv").contains(",'=missing")
            && text(&folder, "old/report.html").contains("(paper, other hardware)")
    );

    let smaller = json!({ "median": 9, "min": 9, "max": 9, "spread": 0, "runs": 1 });
    let rows = results["suites"][0]["rows"].as_array_mut().unwrap();
    rows.iter_mut().find(|row| row["name"] == "keccak-f, small").unwrap()["figures"]["proof_bytes"] =
        smaller;
    folder.write("baseline", results.to_string());
    let report =
        folder.tacit(&format!("{bench} --out new --baseline baseline --json")).succeeds().json();
    let sizes = Vec::from_iter(
        report["regressions"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|found| found["figure"] == "proof_bytes"),
    );
    assert!(sizes.len() == 1 && sizes[0]["case"] == "keccak-f, small");
    folder
        .tacit(&format!("{bench} --baseline old/results.csv"))
        .fails(2, "old/results.csv: this is not the results.json");
}

/// The sample is never regenerated.
#[test]
fn stored_results_are_still_a_baseline() {
    let folder = Folder::new();
    folder.write("baseline", include_bytes!("../../../tacit/tests/samples/bench-1/results.json"));
    let run = folder.tacit("bench vole --quick --runs 1 --out new --baseline baseline").succeeds();
    let compared = run.stdout.split_once("regressions beyond the noise, in ").unwrap().1;
    assert!(!compared.starts_with("0 cases"), "{}", run.stdout);
}

#[test]
fn an_interrupted_run_resumes_after_its_last_case() {
    let (folder, line) = (Folder::new(), "bench ring --quick --runs 1 --out out");
    let mut command = Command::new(env!("CARGO_BIN_EXE_tacit"));
    let mut child = command
        .current_dir(folder.path(""))
        .args(line.split(' '))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The third case needs the ring that the first one made.
    assert!(
        BufReader::new(child.stderr.take().unwrap())
            .lines()
            .nth(2)
            .unwrap()
            .unwrap()
            .starts_with("[3]")
    );
    child.kill().and(child.wait()).unwrap();
    let partial = folder.json("out/results.json");
    assert!(!folder.tacit(line).succeeds().stderr.contains("build"));
    let (whole, build) = (folder.json("out/results.json"), "qesa, bls12-381, 2^16, build");
    assert!(
        partial["complete"] == false
            && whole["complete"] == true
            && !folder.path("out/.unfinished").exists()
    );
    let [before, after] = [&partial, &whole]
        .map(|results| row(results, build)["figures"]["setup_ms"]["median"].as_f64().unwrap());
    assert!((before - after).abs() < 1e-9);
}

#[test]
#[cfg(target_os = "linux")]
fn a_case_that_runs_out_of_memory_shows_as_such() {
    let run = Folder::new().shell("ulimit -v 200000; MALLOC_ARENA_MAX=1 $TACIT bench wrap --quick --runs 1 --threads 1 --out out --json");
    let results = run.fails(2, "cases failed").json();
    assert!(
        row(&results, "xor:100, setup")["error"].as_str().unwrap().contains("memory")
            && row(&results, "and:100, client")["error"].is_null()
    );
}

#[test]
#[ignore = "conformance: slow"]
fn every_suite_runs() {
    let results = Folder::new().tacit("bench --quick --runs 1 --out out --json").succeeds().json();
    assert!(
        results["suites"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|suite| suite["name"] != "browser" && suite["name"] != "programs")
            .all(|suite| suite["rows"][0].is_object())
    );
}

#[test]
fn a_study_has_its_tables_with_our_figures_beside_its_own() {
    let folder = Folder::new();
    folder.tacit("bench --study lattice --quick --runs 1 --out out").succeeds();
    let table = text(&folder, "out/lattice-curve25519-totals.csv");
    let line =
        table.lines().nth(1).unwrap().strip_prefix("\"Curve25519, 1 thread\",prove_ms,34600,");
    let (ours, rest) = line.unwrap().split_once(',').unwrap();
    assert!(ours.parse::<f64>().unwrap() > 0.0 && rest.starts_with("\"fast, ristretto\",1,"));
    assert!(text(&folder, "out/lattice-secp256k1-totals.svg").contains("70,000"));
    assert!(text(&folder, "out/lattice-secp256k1-steps.csv").contains("prove: commitments,702,"));
    assert!(
        text(&folder, "out/lattice-secp256k1-transfers.csv").contains("proof_bytes,6130000,1185,")
    );
    folder.tacit("bench --study plonk --out out").fails(2, "the studies are: vole, hashes");
}

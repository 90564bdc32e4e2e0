//! `--batch`, in every system.

use serde_json::{Value, json};
use tacit::System;

use crate::common::Folder;

fn lines(jobs: &[Value]) -> String {
    jobs.iter().map(|job| format!("{job}\n")).collect()
}

/// Job `index` has a secret of its own and, if it `is_bound`, a context.
fn job(folder: &Folder, index: usize, is_bound: bool) -> Value {
    folder.write(&format!("s{index}"), format!("{:03}", index % 1000));
    let context = is_bound.then(|| format!("{index:06x}"));
    json!({ "secret": format!("s{index}"), "proof": format!("p{index}"), "public": format!("q{index}"), "context": context })
}

#[test]
fn a_bad_job_stops_no_other_in_any_system() {
    for &system in System::ALL {
        let folder = Folder::new();
        let [prover, verifier] = if system.without_key().is_some() {
            [format!("blake2s --system {system}"), "blake2s".to_owned()]
        } else {
            folder.tacit(&format!("setup poseidon2:3 --system {system} --out keys")).succeeds();
            ["keys/proving.key", "keys/verifying.key"].map(String::from)
        };
        let mut jobs = Vec::from_iter((0..4).map(|index| job(&folder, index, true)));
        jobs[1]["secret"] = json!("missing");
        folder.write("jobs", lines(&jobs));
        let report = folder
            .tacit(&format!("prove {prover} --batch jobs --json"))
            .fails(2, "jobs: line 2: error: missing")
            .json();
        assert_eq!(report["verdicts"], json!([true, false, true, true]), "{system}");

        jobs[3]["public"] = json!("q0");
        folder.write("jobs", lines(&jobs));
        let report = folder
            .tacit(&format!("verify {verifier} --batch jobs --json"))
            .fails(1, "line 4: rejected: p3: ")
            .json();
        assert_eq!(report["verdicts"], json!([true, false, true, false]), "{system}");
        assert_eq!(
            [&report["failures"][1]["line"], &report["claims"][1]["public"]],
            [&json!(4), &folder.json("q2")]
        );

        let alone = format!("verify {verifier} --proof p2 --public q2 --json");
        let report = folder.tacit(&(alone + " --context 000002")).succeeds().json();
        assert_eq!(
            [&report["post_quantum"], &report["proof_bytes"]],
            [&json!(system.is_post_quantum()), &json!(folder.read("p2").len())]
        );
    }
}

#[test]
fn a_line_cannot_lose_a_file_or_a_context() {
    let folder = Folder::new();
    let mut jobs = Vec::from_iter((0..250).map(|index| job(&folder, index, false)));
    for (line, key, value) in [
        (1, "proof", "p0"),
        (2, "proof", "s3"),
        (4, "contxt", "01"),
        (5, "context", ""),
        (6, "context", "02"),
        (7, "secret", "-"),
        (249, "public", "./q8"),
    ] {
        jobs[line][key] = json!(value);
    }
    folder.write("jobs", lines(&jobs) + "{\"secret\": \n");
    let report = folder
        .tacit("prove sha256 --batch jobs --context 01 --force --json")
        .fails(2, "8 of 251 jobs failed")
        .json();
    let causes = [
        "an earlier line",
        "the file exists",
        "unknown field",
        "is empty",
        "not that of --context",
        "must name a file",
        "an earlier line",
        "not valid JSON",
    ];
    for (failure, cause) in report["failures"].as_array().unwrap().iter().zip(causes) {
        assert!(failure["error"].as_str().unwrap().contains(cause), "{failure}");
    }
    assert!(
        folder.read("s3") == b"003" && !folder.path("q1").exists() && !folder.path("p249").exists()
    );
    assert!(!folder.names().iter().any(|name| name.starts_with('.')));

    // As Windows saves it, and over the files of the first run.
    let text = format!("\u{feff}{}\r\n\r\n{}", jobs[0], jobs[8]);
    folder.write("jobs", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    let accepted = folder.tacit("verify sha256 --batch jobs --context 01").succeeds().stdout;
    assert!(
        accepted.contains("line 3: p8: digest ") && accepted.contains("length 3, context 01"),
        "{accepted}"
    );
    folder.tacit("prove sha256 --batch jobs").succeeds();
    folder.tacit("verify sha256 --batch jobs --context 01").fails(1, "2 of 2 jobs failed");
    folder.write("jobs", lines(&jobs[..1]) + &"x".repeat(2 << 20));
    let report =
        folder.tacit("verify sha256 --batch jobs --json").fails(2, "line 2: the line is over");
    assert_eq!(report.json()["verdicts"], json!([true]));
    for (file, cause) in [("\n", "has no jobs"), ("[\n{}\n]", "no list around them")] {
        folder.write("jobs", file);
        folder.tacit("verify sha256 --batch jobs").fails(2, cause);
    }
}

#[test]
fn a_relayer_and_a_contract_take_a_context_for_each_line() {
    let folder = Folder::new();
    folder.tacit("setup and:1 --system wrap --out keys").succeeds();
    let mut jobs = Vec::from_iter((0..3).map(|index| job(&folder, index, true)));
    for (index, job) in jobs.iter_mut().enumerate() {
        folder.write(&format!("s{index}"), "[1]");
        job["out"] = json!(format!("w{index}"));
    }
    folder.write("jobs", lines(&jobs));
    folder.tacit("prove and:1 --system wrap --batch jobs").succeeds();
    jobs[1]["context"] = json!("ff");
    folder.write("jobs", lines(&jobs));
    folder.tacit("wrap keys/proving.key --batch jobs").fails(1, "line 2: rejected: p1: ");
    folder.write("jobs", lines(&[json!({ "proof": "p0", "public": "q0", "out": "p2" })]));
    folder.tacit("wrap keys/proving.key --batch jobs").fails(2, "p2: the file exists");

    [0, 0, 2]
        .into_iter()
        .zip(&mut jobs)
        .for_each(|(index, job)| job["proof"] = json!(format!("w{index}")));
    folder.write("jobs", lines(&jobs));
    let [sent, call] = ["verify", "calldata"].map(|command| {
        folder
            .tacit(&format!("evm {command} keys/verifying.key --batch jobs --json"))
            .fails(1, "line 2")
            .json()
    });
    assert!(
        sent["verdicts"] == json!([true, false, true])
            && sent["transactions"] == 1
            && sent["gas"].as_u64() > Some(250_000)
    );
    jobs.remove(1);
    folder.write("jobs", lines(&jobs));
    assert_eq!(
        folder.tacit("evm calldata keys/verifying.key --batch jobs").succeeds().stdout.trim(),
        call["calldata"]
    );
}

#[test]
fn false_ranges_are_found_by_halving() {
    let folder = Folder::new();
    folder.write("values", "[5]");
    folder
        .tacit(
            "range prove --bits 8 --secret values --proof p --public q --openings o --context 01",
        )
        .succeeds();
    let contexts = ["01", "01", "02", "01", "01", "03", "01"];
    folder.write(
        "jobs",
        lines(&contexts.map(|context| json!({ "proof": "p", "public": "q", "context": context }))),
    );
    let report =
        folder.tacit("range verify --bits 8 --batch jobs --json").fails(1, "2 of 7").json();
    assert_eq!(report["verdicts"], json!(contexts.map(|context| context == "01")));
}

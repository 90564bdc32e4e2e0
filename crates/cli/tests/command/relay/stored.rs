//! A database that an earlier version wrote. It is never regenerated.

use std::path::Path;

use base64::Engine;
use serde_json::json;

use super::stage::Stage;
use crate::common::Folder;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tacit/tests/samples");
/// In the first batch.
const BATCHED: &str = "69f03bc9534ca0b583ba41a70f0457d3885047d5aee75bd6d1ef8e71f50cd4e5";
/// It waits for a batch.
const READY: &str = "d1d9688c84020f041754fe5aae1da9b729dc3e8c0d83323f2512bc168ad10f00";
/// It waits for a worker, under a key that is not served here.
const QUEUED: &str = "7a658b111595096f0a981ca1d025ce637ed9e4debcfa12b1efe7c11209cc0595";

#[test]
fn a_store_of_version_1() {
    let (folder, samples) = (Folder::new(), Path::new(SAMPLES));
    std::fs::create_dir(folder.path("data")).unwrap();
    folder.copy_in(&samples.join("relay-1/relay.sqlite"), "data/relay.sqlite");
    folder.copy_in(&samples.join("groth16-2-ceremony-verifying.key"), "verifying.key");
    let stage = Stage { folder, postgres: None };
    // The stored batch is older than the week for which one is usually kept.
    let service = stage.start("verifying.key --batch 1 --keep 1000000000");

    let batches = service.batches_of(&[BATCHED, READY].map(String::from));
    assert!(batches.iter().map(|batch| &batch["claims"][0]["context"]).eq(["0x01", "0x02"]));
    let queued = service.get(&format!("/v1/jobs/{QUEUED}"));
    assert!(queued["state"] == "queued" && queued["ahead"] == 0, "{queued}");

    // The same claim still has the same id, and so ends in no second batch.
    let proof = std::fs::read(samples.join("groth16-2-ceremony.proof")).unwrap();
    let proof = base64::prelude::BASE64_STANDARD.encode(proof);
    let (key, public) = (&batches[0]["key"], &batches[0]["claims"][0]["public"]);
    let again = json!({ "key": key, "context": "01", "public": public, "proof": proof });
    let (_, job) = service.post(again.to_string().as_bytes());
    assert!(job["id"] == BATCHED && job["batch"] == 1 && job["proof"] == proof, "{job}");
}

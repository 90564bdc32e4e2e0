//! From a proof to its batch, when nothing goes wrong.

use base64::Engine;
use serde_json::{Value, json};
use tacit::{Claim, Options, Proof, Public, evm};

use super::stage::{Stage, direct_job, key, until, wrap_job};

on_both_stores!(
    a_job_that_many_send_at_once_ends_in_one_batch,
    two_workers_share_a_bounded_queue,
    batches_are_forgotten_and_their_numbers_are_not_reused,
    a_store_of_a_later_version_is_left_alone,
);

fn a_job_that_many_send_at_once_ends_in_one_batch(stage: Stage) {
    let start = || stage.start("direct/verifying.key --batch 3 --max-delay 1000");
    let services = std::thread::scope(|scope| {
        [scope.spawn(start), scope.spawn(start)].map(|thread| thread.join().unwrap())
    });
    // Each client has proofs of its own for the same claims.
    let sent = std::thread::scope(|scope| {
        let send = |client: usize| {
            Vec::from_iter((0..7).map(|number| services[client % 2].submit(&direct_job(number))))
        };
        Vec::from_iter((0..8).map(|client| scope.spawn(move || send(client))))
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect::<Vec<_>>()
    });
    assert!(sent.iter().all(|ids| *ids == sent[0]));
    let service = &services[0];
    until("six are batched", || {
        service.text("/metrics").contains("tacit_relay_batch_size_sum 6\n").then_some(())
    });
    assert!(service.text("/metrics").contains("tacit_relay_jobs{state=\"ready\"} 1\n"));

    let _impatient = stage.start("direct/verifying.key --max-delay 0");
    let batches = service.batches_of(&sent[0]);
    assert!(batches.iter().map(|batch| &batch["size"]).eq([3, 3, 1]));
    let id = &service.get("/v1/keys")["keys"][0]["id"];
    assert_eq!(
        service.get("/v1/batches?after=2"),
        json!({ "batches": [{ "id": 3, "key": id, "size": 1 }] })
    );
    expect_a_true_call(service, "direct", &batches[0]);
}

/// The calldata is what the contract accepts for the batch's claims.
fn expect_a_true_call(service: &super::stage::Service, name: &str, batch: &Value) {
    let key = key(name).verifying_key();
    let read = |claim: &Value| {
        let job = service.get(&format!("/v1/jobs/{}", claim["job"].as_str().unwrap()));
        (
            Public::read(key.statement(), claim["public"].to_string().as_bytes()).unwrap(),
            Proof::from_bytes(
                base64::prelude::BASE64_STANDARD.decode(job["proof"].as_str().unwrap()).unwrap(),
            )
            .unwrap(),
            hex::decode(&claim["context"].as_str().unwrap()[2..]).unwrap(),
        )
    };
    let parts = Vec::from_iter(batch["claims"].as_array().unwrap().iter().map(read));
    let claims = Vec::from_iter(
        parts.iter().map(|(public, proof, context)| Claim::new(public, proof).context(context)),
    );
    evm::verify_all(&key, &claims, &Options::new()).unwrap();
    assert_eq!(
        batch["calldata"],
        format!("0x{}", hex::encode(evm::calldata_of(&key, &claims, &Options::new()).unwrap()))
    );
}

fn two_workers_share_a_bounded_queue(stage: Stage) {
    let jobs = [1, 2, 3].map(wrap_job);
    let room = jobs[0].proof.get().len() * 3 / 4 * 5 / 2;
    let api = stage.start(&format!(
        "wrap/verifying.key --role api --batch 2 --max-delay 1000 --max-queued {room}"
    ));
    let ids = [&jobs[0], &jobs[1]].map(|job| api.submit(job));
    assert_eq!(
        api.post(&serde_json::to_vec(&jobs[2]).unwrap()),
        (503, json!({ "error": "the queue is full" }))
    );
    assert_eq!(api.submit(&jobs[0]), ids[0]);
    assert_eq!(api.job_once(&ids[1], "queued")["ahead"], 1);
    let mut stolen = wrap_job(1);
    stolen.context = Some("02".to_owned());
    assert_eq!(api.post(&serde_json::to_vec(&stolen).unwrap()).0, 422);

    let workers = [(); 2].map(|()| {
        stage.start("wrap/proving.key --role worker --threads 1 --batch 2 --max-delay 1000")
    });
    expect_a_true_call(&api, "wrap", &api.batches_of(&ids)[0]);
    assert_eq!(
        workers.iter().map(|worker| worker.log().matches(": wrapping").count()).sum::<usize>(),
        2
    );
    let metrics = api.text("/metrics");
    for line in ["wrap_seconds_count 2", "queued_bytes 0", "responses_total{status=\"422\"} 1"] {
        assert!(metrics.contains(&format!("tacit_relay_{line}\n")), "{metrics}");
    }
    api.submit(&jobs[2]);
}

fn batches_are_forgotten_and_their_numbers_are_not_reused(stage: Stage) {
    let service = stage.start("direct/verifying.key --batch 1 --keep 0.1");
    let id = service.submit(&direct_job(1));
    until("it is forgotten", || {
        (service.status(&format!("/v1/jobs/{id}"), "") == 404).then_some(())
    });
    assert_eq!(service.status("/v1/batches/1", ""), 404);
    service.submit(&direct_job(1));
    service.logs("batch 2: closed");
}

fn a_store_of_a_later_version_is_left_alone(stage: Stage) {
    drop(stage.start("direct/verifying.key"));
    let upgrade = "INSERT INTO relay_migrations VALUES (99)";
    match &stage.postgres {
        Some(server) => server.run(upgrade),
        None => rusqlite::Connection::open(stage.folder.path("data/relay.sqlite"))
            .unwrap()
            .execute_batch(upgrade)
            .unwrap(),
    }
    let run = stage
        .folder
        .tacit(&format!("relay direct/verifying.key --listen 127.0.0.1:0 {}", stage.store()));
    assert!(!run.fails(2, "the store has version 99").stderr.contains("a-password"));
}

#[test]
fn every_path_of_the_description_is_served_and_snarkjss_proofs_are_taken() {
    let stage = Stage::on_sqlite();
    let service = stage.start("direct/verification_key.json --batch 1");
    stage.folder.write("secret", "a");
    stage
        .folder
        .tacit("prove direct/proving.key --secret secret --proof proof.json --public public")
        .succeeds();
    stage.folder.tacit("export poseidon:1 --secret secret --public elements").succeeds();
    let job = json!({ "key": service.get("/v1/keys")["keys"][0]["id"], "public": stage.folder.json("elements"), "proof": stage.folder.json("proof.json") });
    let ids = [service.post(job.to_string().as_bytes()).1["id"].as_str().unwrap().to_owned()];
    service.batches_of(&ids);
    let description = service.get("/openapi.json");
    for (path, _) in description["paths"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, methods)| methods["get"].is_object())
    {
        service.text(&path.replace("jobs/{id}", &format!("jobs/{}", ids[0])).replace("{id}", "1"));
    }
    let [job, batch, keys] = [&format!("/v1/jobs/{}", ids[0]), "/v1/batches/1", "/v1/keys"]
        .map(|path| service.get(path));
    for (name, sample) in [("Job", &job), ("Batch", &batch), ("Key", &keys["keys"][0])] {
        assert_eq!(
            description["components"]["schemas"][name]["required"],
            json!(Vec::from_iter(sample.as_object().unwrap().keys()))
        );
    }
}

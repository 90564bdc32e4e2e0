//! Every job that got a 202 ends in one batch, whatever dies on the way.

use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::process::{Pid, Resource, Rlimit, Signal, prlimit};
use tacit_relay::Client;

use super::postgres::free_port;
use super::stage::{PATIENCE, Stage, direct_job, until, wrap_job};

on_both_stores!(
    the_api_and_the_store_are_killed_among_jobs,
    a_job_outlives_one_worker_and_not_two,
    a_worker_that_wakes_late_stores_nothing,
    a_full_disk_takes_no_job_and_loses_none,
);

const WORKER: &str = "wrap/proving.key --role worker --lease 0.5 --batch 1";

fn the_api_and_the_store_are_killed_among_jobs(mut stage: Stage) {
    let line = format!(
        "direct/verifying.key --batch 4 --max-delay 0.2 --listen 127.0.0.1:{}",
        free_port()
    );
    let (mut service, accepted) = (stage.start(&line), &AtomicUsize::new(0));
    let client = &Client::new(&format!("http://{}", service.address), None, PATIENCE).unwrap();
    let send = move |number| {
        let id = client.submit(&direct_job(number)).unwrap().id;
        accepted.fetch_add(1, Ordering::Relaxed);
        id
    };
    let (ids, service) = std::thread::scope(|scope| {
        let senders = [0, 1, 2].map(|sender| {
            scope.spawn(move || Vec::from_iter((30 * sender..30 * sender + 30).map(send)))
        });
        for (count, is_the_stores_turn) in [(10, false), (30, true), (50, false)] {
            until("more are accepted", || {
                (accepted.load(Ordering::Relaxed) >= count).then_some(())
            });
            if let Some(server) = stage.postgres.as_mut().filter(|_| is_the_stores_turn) {
                server.kill();
                assert_eq!(service.status("/health", ""), 503);
                server.start();
            } else {
                drop(service);
                service = stage.start(&line);
            }
        }
        (senders.map(|sender| sender.join().unwrap()).concat(), service)
    });
    service.batches_of(&ids);
}

fn a_job_outlives_one_worker_and_not_two(mut stage: Stage) {
    let (api, job) = (stage.start("wrap/verifying.key --role api --batch 1"), wrap_job(1));
    let id = api.submit(&job);
    // A worker that is asked to stop counts for nothing.
    for (signal, state) in
        [(Signal::TERM, "queued"), (Signal::KILL, "queued"), (Signal::KILL, "failed")]
    {
        let mut worker = stage.start(WORKER);
        worker.logs(": wrapping");
        worker.signal(signal);
        assert_eq!(worker.child.wait().unwrap().success(), signal == Signal::TERM);
        api.job_once(&id, state);
    }
    assert_eq!(api.job_once(&id, "failed")["cause"], "two workers died while wrapping it");

    assert_eq!(api.submit(&job), id);
    let worker = stage.start(WORKER);
    worker.logs(": wrapping");
    if let Some(server) = &mut stage.postgres {
        server.kill();
        server.start();
    }
    api.batches_of(&[id]);
}

fn a_worker_that_wakes_late_stores_nothing(stage: Stage) {
    let api = stage.start("wrap/verifying.key --role api --batch 1");
    let sleeper = stage.start(&WORKER.replace("0.5", "2"));
    let ids = [api.submit(&wrap_job(1))];
    sleeper.logs(": wrapping");
    sleeper.signal(Signal::STOP);
    api.job_once(&ids[0], "queued");

    // It wakes while another holds the job.
    let other = stage.start(&WORKER.replace("0.5", "1000"));
    other.logs(": wrapping");
    other.signal(Signal::STOP);
    sleeper.signal(Signal::CONT);
    sleeper.logs("its lease has gone");
    assert!(api.job_once(&ids[0], "proving")["proof"].is_null());
    other.signal(Signal::CONT);
    api.batches_of(&ids);
    assert!(api.text("/metrics").contains("tacit_relay_wrap_seconds_count 1\n"));
}

/// A limit on the size of files fails writes as a full disk does, and needs no privilege.
fn a_full_disk_takes_no_job_and_loses_none(mut stage: Stage) {
    let service = stage.start("direct/verifying.key --batch 2 --max-delay 1000");
    let first = service.submit(&direct_job(1));
    let limit = |current| {
        prlimit(
            Some(Pid::from_child(&service.child)),
            Resource::Fsize,
            Rlimit { current, maximum: None },
        )
        .map(drop)
        .unwrap()
    };
    match &stage.postgres {
        Some(server) => server.fail_writes(),
        None => limit(Some(0)),
    }
    assert_eq!(service.post(&serde_json::to_vec(&direct_job(2)).unwrap()).0, 503);
    assert_eq!(service.status("/health", ""), 503);

    match &mut stage.postgres {
        Some(server) => {
            server.kill();
            server.start();
        }
        None => limit(None),
    }
    until("it is well again", || (service.status("/health", "") == 200).then_some(()));
    service.batches_of(&[first, service.submit(&direct_job(3))]);
}

#[test]
fn a_worker_that_lacks_memory_leaves_its_job_to_another() {
    let stage = Stage::on_sqlite();
    let (api, cramped) =
        (stage.start("wrap/verifying.key --role api --batch 1"), stage.start(WORKER));
    let pages = std::fs::read_to_string(format!("/proc/{}/statm", cramped.child.id())).unwrap();
    let bytes = 4096 * pages.split(' ').next().unwrap().parse::<u64>().unwrap() + (30 << 20);
    prlimit(
        Some(Pid::from_child(&cramped.child)),
        Resource::As,
        Rlimit { current: Some(bytes), maximum: None },
    )
    .unwrap();
    let ids = [api.submit(&wrap_job(1))];
    cramped.logs("left for another worker");
    let _roomy = stage.start(WORKER);
    api.batches_of(&ids);
}

#[test]
#[ignore = "conformance: needs PostgreSQL"]
fn a_frozen_store_holds_up_neither_an_answer_nor_the_end() {
    let stage = Stage::on_postgres();
    let mut service = stage.start("wrap/proving.key");
    stage.postgres.as_ref().unwrap().signal(Signal::STOP);
    assert_eq!(service.status("/health", ""), 503);
    service.signal(Signal::TERM);
    assert!(until("it ends", || service.child.try_wait().unwrap()).success());
}

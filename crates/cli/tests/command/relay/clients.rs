//! `prove --relay`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use serde_json::json;

use super::postgres::free_port;
use super::stage::{Stage, direct_job};

const CLAIM: &str = "--proof proof --public public --context 07";

#[test]
fn a_client_gives_up_with_its_job_and_rides_out_a_restart() {
    let (stage, address) = (Stage::on_sqlite(), format!("127.0.0.1:{}", free_port()));
    let (folder, prove) = (
        &stage.folder,
        format!("prove poseidon:1 --secret secret {CLAIM} --relay http://{address}/"),
    );
    folder.write("secret", "a");
    let idle = stage
        .start(&format!("wrap/verifying.key direct/verifying.key --role api --listen {address}"));
    let refusal = folder
        .tacit(&format!("{prove} --relay-timeout 1"))
        .fails(2, "gave up after 1 s: the job is still queued")
        .stderr;
    folder
        .tacit(&prove.replace("poseidon:1", "mimc:1"))
        .fails(2, "there is no wrap key for mimc:1");
    folder
        .tacit(&format!("{prove} --relay-key direct/verifying.key"))
        .fails(2, "but only: poseidon:1 in groth16");
    folder.tacit(&format!("{prove} --system vole")).fails(2, "in wrap, not vole");
    assert!(!folder.path("proof").exists());

    let report = std::thread::scope(|scope| {
        let client =
            scope.spawn(|| folder.tacit(&format!("{prove} --relay-key wrap/verifying.key --json")));
        super::stage::until("it has sent again", || {
            idle.text("/metrics").contains("{status=\"202\"} 2").then_some(())
        });
        drop(idle);
        let _working = stage.start(&format!("wrap/proving.key --listen {address}"));
        client.join().unwrap().succeeds().json()
    });
    assert!(refusal.contains(report["job"].as_str().unwrap()));
    folder.tacit(&format!("evm verify wrap/verifying.key {CLAIM}")).succeeds();
}

#[test]
fn a_client_writes_no_proof_of_another_claim() {
    let (stage, liar) = (Stage::on_sqlite(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = liar.local_addr().unwrap();
    stage.folder.write("secret", "a");
    let answers = [
        (
            json!({ "id": "", "state": "done", "proof": direct_job(8).proof }),
            "the relayer's proof is false",
        ),
        (json!({ "id": "", "state": "done" }), "the relayer's proof is false"),
        (json!({ "id": "", "state": "failed", "cause": "\u{1b}[2J" }), "the job failed"),
        (json!("<html>"), "not a Tacit relayer's"),
    ];
    for (answer, cause) in answers {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let (mut stream, body) =
                    (BufReader::new(liar.accept().unwrap().0), answer.to_string());
                stream.by_ref().lines().map_while(Result::ok).find(String::is_empty);
                write!(
                    stream.get_mut(),
                    "HTTP/1.1 202 Accepted\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                )
                .unwrap();
                stream.read_to_end(&mut Vec::new()).ok();
            });
            let run = stage.folder.tacit(&format!(
                "prove direct/proving.key --secret secret {CLAIM} --relay http://{address}"
            ));
            assert!(
                !run.fails(2, cause).stderr.contains('\u{1b}')
                    && !stage.folder.path("proof").exists()
            );
        });
    }
    stage
        .folder
        .tacit(&format!("prove direct/proving.key --secret secret {CLAIM} --relay {address}"))
        .fails(2, "URL is malformed");
}

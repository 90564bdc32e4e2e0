//! Requests that the service must refuse, while it goes on with the others.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::stage::{Stage, answer, direct_job};

on_both_stores!(junk_is_refused_while_honest_jobs_go_on);

fn junk_is_refused_while_honest_jobs_go_on(stage: Stage) {
    let service = &stage.start("direct/verifying.key --batch 5");
    let honest = serde_json::to_value(direct_job(9)).unwrap();
    let with = |field: &str, value: Value| {
        let mut job = honest.clone();
        job[field] = value;
        job.to_string()
    };
    let text = "'; DROP TABLE relay_jobs; --\u{1b}[2J\n\0";
    let junk = &[
        (400, String::new()),
        (400, "[".repeat(60_000)),
        (400, with("key", json!(text))),
        (400, with("context", json!(text))),
        (400, with("context", json!(""))),
        (400, with("context", json!("00".repeat(1025)))),
        (400, with("contxet", json!("09"))),
        (400, with("public", json!({ text: text }))),
        (400, with("proof", json!(text))),
        (422, with("proof", json!("AAAA"))),
        (422, with("context", json!("08"))),
        (422, with("context", json!(null))),
        (413, " ".repeat(64_001)),
        (413, " ".repeat(3 << 20)),
    ];
    let ids = std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(move || {
                for (status, body) in junk.iter().cycle().take(5 * junk.len()) {
                    let (found, refusal) = service.post(body.as_bytes());
                    assert!(found == *status && refusal["error"].is_string(), "{found} {refusal}");
                }
            });
        }
        Vec::from_iter(
            (0..5)
                .map(|number| service.submit(&direct_job(number)))
                .inspect(|_| assert_eq!(service.status("/health", ""), 200)),
        )
    });
    for (path, status) in [
        ("/v1/jobs/'%20OR%201=1%00", 404),
        ("/v1/batches/1;", 404),
        ("/v1/batches?after=1%20OR%201", 400),
        ("/v1/jobs", 405),
        ("/%1b", 404),
    ] {
        assert_eq!(service.status(path, ""), status, "{path}");
    }
    service.batches_of(&ids);
    assert!(!service.log().contains("DROP"));
}

#[test]
fn slow_and_endless_senders_are_cut_off() {
    let stage = Stage::on_sqlite();
    let service = stage.start("direct/verifying.key --max-send-time 0.5");
    let mut in_the_head = TcpStream::connect(&service.address).unwrap();
    in_the_head.write_all(b"POST /v1/jobs HTTP/1.1\r\nHost:").unwrap();
    let in_the_body = service.open("POST /v1/jobs", "Content-Length: 100\r\n");
    let announced = service.open("POST /v1/jobs", "Content-Length: 99999999999\r\n");
    let mut chunked = service.open("POST /v1/jobs", "Transfer-Encoding: chunked\r\n");
    chunked.write_all(format!("1000\r\n{}\r\n", " ".repeat(0x1000)).repeat(20).as_bytes()).unwrap();
    let long_head = service.open("GET /health", &format!("X: {}\r\n", "x".repeat(20_000)));
    assert_eq!(
        [in_the_head, in_the_body, announced, chunked, long_head]
            .map(|mut stream| answer(&mut stream).0),
        [408, 408, 413, 413, 431]
    );
}

#[test]
fn idle_connections_give_way() {
    let stage = Stage::on_sqlite();
    let service = stage.start("direct/verifying.key --max-connections 8 --max-send-time 1000");
    let mut idle =
        Vec::from_iter((0..40).map(|_| service.open("POST /v1/jobs", "Content-Length: 100\r\n")));
    assert_eq!(service.status("/health", ""), 200);
    service.submit(&direct_job(1));
    assert!(idle[..32].iter_mut().all(|stream| stream.read(&mut [0]).unwrap_or(0) == 0));
}

#[test]
fn only_those_who_were_invited_are_answered() {
    let (stage, token) = (Stage::on_sqlite(), "0123456789abcdef");
    stage.folder.write("token", format!("\u{feff}{token}\r\n"));
    let service = stage.start("direct/verifying.key --token-file token --allow-origin https://app.example/ --behind-proxy relay.example");
    let shown = format!("Authorization: Bearer {token}\r\n");
    for (headers, status) in [
        (String::new(), 401),
        (shown.replace("f\r", "\r"), 401),
        (shown.replace("f\r", "f0\r"), 401),
        (shown.clone(), 200),
        (format!("{shown}Host: relay.example\r\n"), 200),
        (format!("{shown}Host: [::1]:80\r\n"), 200),
        (format!("{shown}Host: localhost.example\r\n"), 403),
        (format!("{shown}Origin: https://app.example\r\n"), 200),
        (format!("{shown}Origin: https://app.example.other\r\n"), 403),
    ] {
        assert_eq!(service.status("/v1/keys", &headers), status, "{headers}");
    }
    assert_eq!(["/health", "/metrics"].map(|path| service.status(path, "")), [200, 401]);
    for (origin, is_allowed) in [("https://app.example", true), ("https://other.example", false)] {
        let (_, head, _) = answer(&mut service.open(
            "OPTIONS /v1/jobs",
            &format!("Origin: {origin}\r\nAccess-Control-Request-Method: POST\r\n"),
        ));
        assert_eq!(head.contains("access-control-allow-origin"), is_allowed);
    }
    stage.folder.write("secret", "a");
    let prove = format!(
        "prove direct/proving.key --secret secret --proof proof --public public --relay http://{}",
        service.address
    );
    stage.folder.tacit(&prove).fails(2, "the token is missing or wrong");
    stage.folder.tacit(&format!("{prove} --relay-token-file token")).succeeds();
    assert!(!service.log().contains(token));
}

#[test]
fn each_address_has_its_own_rate() {
    let stage = Stage::on_sqlite();
    for (line, of_another) in [("", 429), ("--behind-proxy relay.example --open", 200)] {
        let service = stage.start(&format!("direct/verifying.key --max-rate 1 {line}"));
        let ask = |last: usize, forged: usize| {
            service.status(
                "/v1/keys",
                &format!("X-Forwarded-For: 192.0.2.{forged}, 192.0.2.{last}\r\n"),
            )
        };
        assert!((0..100).any(|forged| ask(1, forged) == 429));
        assert!(
            (2..100).any(|last| ask(last, 0) == of_another) && service.status("/health", "") == 200
        );
    }
}

#[test]
fn a_service_that_could_not_work_does_not_start() {
    let stage = Stage::on_sqlite();
    stage.folder.write("short", "password");
    let running = stage.start("direct/verifying.key");
    for (line, cause) in [
        ("direct/verifying.key --behind-proxy relay.example", "pass --token-file"),
        ("direct/verifying.key --token-file short", "short: a token is one word"),
        ("direct/verifying.key --role worker", "needs a wrap proving key"),
        ("direct/verifying.key --batch 1000", "a transaction holds at most"),
        ("direct/verifying.key --store postgres://relay:secret@[", "the store's URL is malformed"),
        (&format!("direct/verifying.key --listen {}", running.address), "cannot listen on"),
        ("wrap/verifying.key", "a verifying key cannot wrap"),
        ("sha256:9", "this is a statement, not a key"),
    ] {
        stage.folder.tacit(&format!("relay {line} --data unused")).fails(2, cause);
    }
    assert!(!stage.folder.path("unused").exists());
}

#[test]
fn a_body_in_single_bytes_takes_no_more_memory_than_its_length() {
    let stage = Stage::on_sqlite();
    let service = stage.start("direct/verifying.key --max-body 500000 --max-send-time 1000");
    let peak = || tacit_lab::usage::peak_rss_bytes_of(service.child.id()).unwrap();
    let (before, mut stream) =
        (peak(), service.open("POST /v1/jobs", "Transfer-Encoding: chunked\r\n"));
    stream.write_all(("1\r\n \r\n".repeat(300_000) + "0\r\n\r\n").as_bytes()).unwrap();
    assert_eq!(answer(&mut stream).0, 400);
    assert!(peak() < before + 8_000_000);
}

#[test]
fn behind_a_proxy_a_flood_pushes_out_only_its_own() {
    let stage = Stage::on_sqlite();
    let service = stage.start("direct/verifying.key --max-connections 4 --max-send-time 1000 --behind-proxy relay.example --open");
    let body = serde_json::to_vec(&direct_job(1)).unwrap();
    let open = |last: u8| {
        let mut stream = service.open(
            "POST /v1/jobs",
            &format!(
                "Content-Length: {}\r\nExpect: 100-continue\r\nX-Forwarded-For: 192.0.2.{last}\r\n",
                body.len()
            ),
        );
        stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
        stream
    };
    let (mut honest, _flood) = (open(1), [2; 20].map(open));
    honest.write_all(&body).unwrap();
    assert_eq!(answer(&mut honest).0, 202);
}

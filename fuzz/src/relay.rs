//! What the relayer and its client read. The library's tests cannot link them, so only libFuzzer runs these.

use std::net::IpAddr;
use std::sync::{Arc, LazyLock};

use axum::http::{HeaderMap, HeaderValue};
use serde_json::{Value, json};
use tacit::{Options, Proof, Result, Subject, VerifyingKey};
use tacit_core::Error;
use tacit_relay::wire::{self, Submission};
use tacit_relay::{Key, Request, Token};

use crate::seeds::sample;
use crate::targets::{ADDER, Target, target};

pub const TARGETS: &[Target] = &[
    target("relay-request", requests, request),
    target("relay-answer", answers, answer),
    target("relay-forwarded", forwarded_lists, forwarded),
    target("relay-token", tokens, |bytes| Token::read(bytes).map(drop)),
];

fn key() -> VerifyingKey {
    VerifyingKey::from_bytes(sample("groth16-2-ceremony-verifying.key"), &Options::new()).unwrap()
}

/// With our proof, and with snarkjs's.
fn submissions() -> [Value; 2] {
    let proof = Proof::from_bytes(sample("groth16-2-ceremony.proof")).unwrap();
    let ours = json!(Submission::new(&key(), b"\x01", &ADDER.1, &proof));
    let mut theirs = ours.clone();
    theirs["proof"] = serde_json::from_str(&proof.to_json().unwrap()).unwrap();
    [ours, theirs]
}

fn requests() -> Vec<Vec<u8>> {
    submissions().map(|body| body.to_string().into_bytes()).into()
}

fn request(bytes: &[u8]) -> Result<()> {
    static KEYS: LazyLock<[Arc<Key>; 1]> =
        LazyLock::new(|| [Arc::new(Key::new(&Subject::VerifyingKey(key())).unwrap())]);
    Request::read(&*KEYS, bytes).map(drop)
}

fn answers() -> Vec<Vec<u8>> {
    let ([sent, _], key) = (submissions(), wire::encode(&key().to_bytes()));
    [
        json!({ "keys": [{ "id": sent["key"], "statement": "adder", "system": "groth16", "verifying_key": key }] }),
        json!({ "id": "00", "state": "done", "proof": sent["proof"], "batch": 1, "place": 0 }),
        json!({ "id": "00", "state": "queued", "ahead": 2, "cause": null }),
        json!({ "error": "the queue is full" }),
    ]
    .map(|body| body.to_string().into_bytes())
    .into()
}

/// A relayer's keys, job or refusal, with what a client takes out of it.
fn answer(bytes: &[u8]) -> Result<()> {
    if let Ok(wire::Keys { keys }) = serde_json::from_slice(bytes) {
        for key in keys {
            VerifyingKey::from_bytes(&wire::decode(&key.verifying_key, "a key")?, &Options::new())?;
        }
    } else if let Ok(wire::Job { proof, .. }) = serde_json::from_slice(bytes) {
        proof.map(|text| Proof::from_bytes(wire::decode(&text, "its proof")?)).transpose()?;
    } else {
        let wire::Refusal { error } = serde_json::from_slice(bytes).map_err(Error::input)?;
        assert!(!tacit_core::printable(error).contains(char::is_control));
    }
    Ok(())
}

fn forwarded_lists() -> Vec<Vec<u8>> {
    ["192.0.2.1", "unknown, 2001:db8::1", "192.0.2.1\n192.0.2.2,::ffff:192.0.2.3"]
        .map(Vec::from)
        .into()
}

/// One X-Forwarded-For on each line. What a client puts before the proxy's own word changes nothing.
fn forwarded(bytes: &[u8]) -> Result<()> {
    const NAME: &str = "x-forwarded-for";
    let mut headers = HeaderMap::new();
    for line in bytes.split(|&byte| byte == b'\n').take(100) {
        headers.append(NAME, HeaderValue::from_bytes(line).map_err(Error::input)?);
    }
    let sender = tacit_relay::forwarded(&headers);
    headers.append(NAME, HeaderValue::from_static("192.0.2.9"));
    assert_eq!(tacit_relay::forwarded(&headers), Some(IpAddr::from([192, 0, 2, 9])));
    Ok(sender.map(drop).ok_or_else(|| Error::input("it names no sender"))?)
}

fn tokens() -> Vec<Vec<u8>> {
    ["0123456789abcdef", "\u{feff}a-token-that-an-editor-saved\r\n"].map(Vec::from).into()
}

//! Valid files, for a fuzzer to start from.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::json;
use tacit::r1cs::{self, Element};
use tacit::ring::{Curve, SecretKey};
use tacit::{Options, Proof, Secret, Statement, VerifyingKey};

static SAMPLES: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
    let files = std::fs::read_dir(super::SAMPLES)
        .unwrap()
        .map(Result::unwrap)
        .filter(|file| file.path().is_file());
    files
        .map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()))
        .collect()
});

pub fn sample(name: &str) -> &'static [u8] {
    &SAMPLES[name]
}

pub fn samples(is_wanted: fn(&str) -> bool) -> Vec<Vec<u8>> {
    SAMPLES.iter().filter(|(name, _)| is_wanted(name)).map(|(_, bytes)| bytes.clone()).collect()
}

/// A sample in a folder, which `samples` passes over.
pub fn nested(folder: &str, name: &str) -> Vec<u8> {
    std::fs::read(Path::new(super::SAMPLES).join(folder).join(name)).unwrap()
}

pub fn data(path: &str) -> Vec<u8> {
    let folder =
        std::env::var_os("TACIT_DATA").expect("set TACIT_DATA to the folder of public test files");
    std::fs::read(Path::new(&folder).join(path)).unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn bristol() -> Vec<Vec<u8>> {
    let every_gate = "5 10\n2 2 2\n1 2\n\n4 2 0 1 2 3 4 5 MAND\n1 1 1 6 EQ\n1 1 4 7 INV\n1 1 5 8 EQW\n2 1 6 7 9 AND\n";
    let old_format = "2 4\r\n1 1 1\r\n\r\n2 1 0 1 2 AND\r\n1 1 2 3 NOT\r\n";
    vec![sample("full-adder.txt").into(), every_gate.into(), old_format.into(), utf16(old_format)]
}

/// A `.r1cs` and its `.wtns`.
pub fn circom() -> Vec<Vec<u8>> {
    let statement = Statement::from_bristol(sample("full-adder.txt"), &[1]).unwrap();
    let (witness, _) = statement.witness(&Secret::inputs([[2], [1]])).unwrap();
    vec![statement.to_r1cs(&Options::new()).unwrap(), witness.to_wtns().unwrap()]
}

pub fn values() -> Vec<Vec<u8>> {
    let mut seeds = samples(|name| {
        name.ends_with(".json") && !name.starts_with("keystore") && !name.starts_with("noir")
    });
    seeds.extend(
        [r#"["0x2", 1]"#, r#"["12"]"#, "[-1, 20]", "-0x1f", "sha3-256:55", "and:100"]
            .map(Vec::from),
    );
    seeds.push(utf16(r#"["\u0032", "1"]"#));
    seeds
}

pub fn verifying_keys() -> Vec<Vec<u8>> {
    let key = VerifyingKey::from_bytes(sample("groth16-1-verifying.key"), &Options::new()).unwrap();
    [samples(|name| name.ends_with("-verifying.key")), vec![key.to_json().unwrap().into()]].concat()
}

pub fn proofs() -> Vec<Vec<u8>> {
    let binary = samples(|name| {
        ["-adder.proof", "-kzg.proof", "-poseidon2.proof", "-wrapped.proof", "whir-1-memory.proof"]
            .iter()
            .any(|end| name.ends_with(end))
    });
    let groth16 = Proof::from_bytes(sample("groth16-1-adder.proof")).unwrap();
    [binary, vec![groth16.to_json().unwrap().into()]].concat()
}

/// The statement of the stored proofs with memory.
pub fn memory() -> Statement {
    let memory = r1cs::statement(|builder| {
        let (start, index) = (builder.secret_input(), builder.secret_input());
        let cells = Vec::from_iter((0..40u8).map(|cell| &start + Element::from(cell)));
        let (constant, mut written) = (builder.memory(&cells[..3]), builder.memory(&cells));
        let mut value = builder.read(&constant, &index);
        for step in 0..30u8 {
            builder.write(&mut written, &(&index + Element::from(step)), &value);
            value = builder.read(&written, &(&index + Element::from(step / 2))) + &start;
        }
        builder.require_bits(&value, 13);
        builder.output(&value);
    });
    memory.unwrap()
}

/// A statement in each language, and a key with each description that `proving_key` and `verifying_key` lack.
pub fn subjects() -> Vec<Vec<u8>> {
    let keys = [
        "groth16-rows-proving.key",
        "groth16-rows-verifying.key",
        "honk-hash-proving.key",
        "honk-hash-verifying.key",
        "honk-rows-proving.key",
        "honk-rows-verifying.key",
        "wrap-rows-verifying.key",
    ];
    let others = ["full-adder.txt", "noir-square.json", "noir-1-groth16.key", "noir-1-named.key"];
    let mut seeds = Vec::from(keys.map(|name| nested("descriptions-1", name)));
    seeds.extend(others.map(|name| sample(name).to_vec()));
    seeds.push(circom().swap_remove(0));
    seeds
}

pub fn symbols() -> Vec<Vec<u8>> {
    let lines = "1,1,0,main.c\n2,2,0,main.a[0]\n3,-1,1,main.b\n4,2,1,main.d\n";
    vec![lines.into(), lines.replace('\n', "\r").into(), utf16(&lines.replace('\n', "\r\n"))]
}

pub fn inputs() -> Vec<Vec<u8>> {
    let named = r#"{"root": 5, "offset": -3, "digits": [7, "8", "0x09"]}"#;
    vec![r#"["2", "1"]"#.into(), named.into(), utf16(named)]
}

pub fn ranges_and_shuffles() -> Vec<Vec<u8>> {
    samples(|name| {
        ["range", "quadratic", "shuffle"].iter().any(|start| name.starts_with(start))
            && !name.ends_with(".json")
    })
}

pub fn rings() -> Vec<Vec<u8>> {
    samples(|name| name.starts_with("ring") && !name.contains("kzg"))
}

/// A member of each sample ring.
pub fn validator_key() -> SecretKey {
    SecretKey::from_bytes(&[&[0; 31][..], &[2]].concat()).unwrap()
}

pub fn validators_and_keystores() -> Vec<Vec<u8>> {
    let [key, short_key] = [Curve::Bls12_381, Curve::Bn254]
        .map(|curve| hex::encode(validator_key().public_key(curve).unwrap()));
    let validator =
        |index, status| json!({ "index": index, "status": status, "validator": { "pubkey": key } });
    let response =
        json!({ "data": [validator("7", "active_ongoing"), validator("2", "pending_queued")] });
    let lists = [
        response.to_string(),
        json!([{ "pubkey": key }]).to_string(),
        format!("0x{key}\r\n\n{key}"),
        short_key,
    ];
    [samples(|name| name.starts_with("keystore")), vec![utf16(&key)], lists.map(Vec::from).into()]
        .concat()
}

pub fn ptau(power: u32) -> Vec<u8> {
    tacit_ptau::insecure_ptau(
        tacit_kernels::Kernels::fastest(),
        power,
        tacit_ptau::Layout::Unprepared,
    )
    .unwrap()
}

pub fn programs() -> Vec<Vec<u8>> {
    [
        "noir/fold/witness.gz",
        "circom/programs/inputs/circuit.wasm",
        "circom/programs/inputs/input.json",
    ]
    .map(data)
    .into()
}

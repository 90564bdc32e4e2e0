//! From sixteen clients to one transaction on a node.

#[allow(dead_code, reason = "the contract tests use the rest")]
#[path = "../../../../evm/tests/contracts/tools.rs"]
mod tools;

use serde_json::{Value, json};
use sha2::Digest;
use tools::{Node, compile, compile_named, optimised};

use super::stage::Stage;

fn word(number: u64) -> String {
    format!("{number:064x}")
}

fn padded(value: &Value) -> String {
    format!("{:0>64}", &value.as_str().unwrap()[2..])
}

#[test]
#[ignore = "conformance: needs Node and jq"]
fn sixteen_clients_are_paid_by_one_transaction() {
    let (stage, node) = (Stage::on_sqlite(), Node::start());
    let folder = &stage.folder;
    folder.tacit("setup sha256:32 --out keys").succeeds();
    folder.tacit("evm contract keys/verifying.key --out contract").succeeds();
    let deploy = |code: &[u8]| node.send(&Value::Null, code)["contractAddress"].clone();
    let verifier =
        deploy(&compile(&[String::from_utf8(folder.read("contract")).unwrap()], optimised())[0][0]);
    let code = &compile_named(
        "Vault",
        &[include_str!("../../../../../examples/Vault.sol").to_owned()],
        optimised(),
    )[0][0];
    let vault = deploy(&[&code[..], &hex::decode(padded(&verifier)).unwrap()].concat());
    let (recipient, relayer, chain) =
        (|client: u64| 0xa000 + client, 0xb000, padded(&node.ask("eth_chainId", json!([]))));

    // The clients share one address, and so its default rate.
    let service = stage.start("keys/verifying.key --max-delay 1000 --max-rate 10");
    std::thread::scope(|scope| {
        for client in 0..16 {
            let secret = [client as u8; 32];
            folder.write(&format!("secret{client}"), secret);
            let lock =
                [&sha3::Keccak256::digest("lock(bytes32)")[..4], &sha2::Sha256::digest(secret)]
                    .concat();
            assert_eq!(node.attempt(&vault, &lock, 1000)["status"], "0x1");
            let context = [
                chain.clone(),
                padded(&vault),
                word(client),
                word(recipient(client)),
                word(relayer),
                word(100),
            ]
            .concat();
            let files =
                format!("--secret secret{client} --proof proof{client} --public public{client}");
            let line = format!(
                "prove keys/proving.key {files} --context {context} --relay http://{}",
                service.address
            );
            scope.spawn(move || folder.tacit(&line).succeeds());
        }
    });
    service.logs("batch 1: closed with 16 proofs");
    super::stage::until("there is room", || (service.status("/v1/keys", "") == 200).then_some(()));
    std::thread::sleep(std::time::Duration::from_millis(200));
    folder.write("batch.json", service.text("/v1/batches/1"));
    let call = folder
        .shell(concat!(
            "jq -rf ",
            env!("CARGO_MANIFEST_DIR"),
            "/../../examples/withdraw-batch.jq batch.json"
        ))
        .succeeds()
        .stdout;
    node.send(&vault, &hex::decode(&call.trim()[2..]).unwrap());
    let balance =
        |address: u64| node.ask("eth_getBalance", json!([format!("0x{address:040x}"), "latest"]));
    assert!(
        (0..16).all(|client| balance(recipient(client)) == "0x384") && balance(relayer) == "0x640"
    );
}

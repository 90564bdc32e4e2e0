//! From a secret to a payment: the example contract and a wrapped proof, on a node.

#[allow(dead_code, reason = "the other contract tests use the rest")]
#[path = "../../../evm/tests/contracts/tools.rs"]
mod tools;

use ark_bn254::Fq;
use ark_ff::PrimeField;
use serde_json::{Value, json};
use sha3::{Digest, Keccak256};
use tacit::{Options, Secret, Statement, System, evm};
use tools::{Node, compile, compile_named, optimised};

/// Each value as a word of the ABI.
fn words(values: &[&Value]) -> Vec<u8> {
    let word =
        |value: &&Value| format!("{:0>64}", value.as_str().unwrap().trim_start_matches("0x"));
    hex::decode(String::from_iter(values.iter().map(word))).unwrap()
}

fn call(signature: &str, arguments: &[&[u8]]) -> Vec<u8> {
    [&Keccak256::digest(signature)[..4], &arguments.concat()].concat()
}

/// −A and −B: another proof of the same claim.
fn disguised(proof: &[u8]) -> Vec<u8> {
    let words = proof.chunks(32).map(Fq::from_be_bytes_mod_order).enumerate();
    words
        .flat_map(|(place, word)| {
            tacit_algebra::element::to_be_bytes(if matches!(place, 1 | 4 | 5) {
                -word
            } else {
                word
            })
        })
        .collect()
}

#[test]
#[ignore = "conformance: needs Node"]
fn a_relayer_can_neither_redirect_nor_replay_a_withdrawal() {
    let statement = Statement::built_in("sha256:55").unwrap();
    let secret = Secret::message(&[7; 55]);
    let key = tacit::setup(&statement, &Options::new().system(System::Wrap)).unwrap();
    let node = Node::start();
    let deploy = |code: &[u8]| node.send(&Value::Null, code)["contractAddress"].clone();
    let verifier =
        deploy(&compile(&[evm::contract(&key.verifying_key()).unwrap()], optimised())[0][0]);
    let vault_code = &compile_named(
        "Vault",
        &[include_str!("../../../../examples/Vault.sol").to_owned()],
        optimised(),
    )[0][0];
    let [vault, other_vault] =
        [(); 2].map(|()| deploy(&[&vault_code[..], &words(&[&verifier, &json!("0x37")])].concat()));

    let [recipient, relayer, thief] =
        ["a1", "b2", "c3"].map(|byte| json!(format!("0x{}", byte.repeat(20))));
    let order = [&json!("0x0"), &recipient, &relayer, &json!("0x64")];
    let context = [words(&[&node.ask("eth_chainId", json!([])), &vault]), words(&order)].concat();
    let options = Options::new().system(System::Wrap).context(&context);
    let (proof, public) = tacit::prove(&statement, &secret, &options).unwrap();
    let wrapped = key.wrap(&public, &proof, &options).unwrap();
    let calldata = evm::calldata(&key.verifying_key(), &[(&public, &wrapped)], &options).unwrap();
    let points = &calldata[4..4 + 256];

    for vault in [&vault, &vault, &other_vault] {
        assert_eq!(
            node.attempt(vault, &call("lock(bytes32)", &[public.digest().unwrap()]), 1000)["status"],
            "0x1"
        );
    }
    let withdraws = |vault: &Value, order: [&Value; 4], points: &[u8]| {
        let signature =
            "withdraw((uint256,address,address,uint256),uint256[2],uint256[2][2],uint256[2])";
        node.attempt(vault, &call(signature, &[&words(&order), points]), 0)["status"] == "0x1"
    };
    for (place, value) in [&json!("0x1"), &thief, &thief, &json!("0x65")].into_iter().enumerate() {
        let mut changed = order;
        changed[place] = value;
        assert!(!withdraws(&vault, changed, points), "field {place}");
    }
    assert!(!withdraws(&other_vault, order, points));
    assert!(withdraws(&vault, order, &disguised(points)));
    assert!(!withdraws(&vault, order, points) && !withdraws(&vault, order, &disguised(points)));
    let balance = |address: &Value| node.ask("eth_getBalance", json!([address, "latest"]));
    assert_eq!(
        [&recipient, &relayer, &thief, &vault].map(balance),
        ["0x384", "0x64", "0x0", "0x3e8"]
    );
}

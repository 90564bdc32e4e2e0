//! From a secret to a payment: the example contract, under a ceremony's key, on a node.

#[allow(dead_code, reason = "the other contract tests use the rest")]
#[path = "../../../evm/tests/contracts/tools.rs"]
mod tools;

use ark_bn254::Fq;
use ark_ff::PrimeField;
use serde_json::{Value, json};
use sha3::{Digest, Keccak256};
use tacit::ceremony::{self, Zkey};
use tacit::{Ceremony, Options, ProvingKey, Secret, Statement, evm};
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

const CLAIM: &str = "((uint256,address,address,uint256),uint256[2],uint256[2][2],uint256[2])";

fn ceremonys_key() -> ProvingKey {
    let statement = Statement::built_in("sha256:32").unwrap();
    let ptau = tacit_ptau::insecure_ptau(
        tacit_kernels::Kernels::fastest(),
        15,
        tacit_ptau::Layout::Prepared,
    );
    let options = Options::new().ceremony(&Ceremony::from_bytes(ptau.unwrap()).unwrap());
    let first = Zkey::from_bytes(ceremony::start(&statement, &options).unwrap().0).unwrap();
    let last = Zkey::from_bytes(first.contribute(&statement, "Ann", &options).unwrap().0).unwrap();
    last.import(&statement, None, &options).unwrap()
}

#[test]
#[ignore = "conformance: needs Node"]
fn a_thief_gets_nothing_and_a_bad_claim_holds_up_no_other() {
    let (key, node) = (ceremonys_key(), Node::start());
    let deploy = |code: &[u8]| node.send(&Value::Null, code)["contractAddress"].clone();
    let verifier =
        deploy(&compile(&[evm::contract(&key.verifying_key()).unwrap()], optimised())[0][0]);
    let source = include_str!("../../../../examples/Vault.sol").to_owned();
    let vault_code = &compile_named("Vault", &[source], optimised())[0][0];
    let [vault, other_vault] =
        [(); 2].map(|()| deploy(&[&vault_code[..], &words(&[&verifier])].concat()));
    let [recipient, relayer, thief] =
        ["a1", "b2", "c3"].map(|byte| json!(format!("0x{}", byte.repeat(20))));
    let balance = |address: &Value| {
        let wei = node.ask("eth_getBalance", json!([address, "latest"]));
        u64::from_str_radix(&wei.as_str().unwrap()[2..], 16).unwrap()
    };

    // An order for a deposit, with a fee of 100 wei, and then its proof.
    let claim = |vault: &Value, deposit: u8, recipient: &Value| {
        let order = words(&[&json!(format!("{deposit:#x}")), recipient, &relayer, &json!("0x64")]);
        let context =
            [words(&[&node.ask("eth_chainId", json!([])), vault]), order.clone()].concat();
        let options = Options::new().context(&context);
        let (proof, public) = key.prove(&Secret::message(&[deposit; 32]), &options).unwrap();
        [
            &order,
            &evm::calldata(&key.verifying_key(), &[(&public, &proof)], &options).unwrap()[4..260],
        ]
        .concat()
    };
    for (vault, deposit) in (0..7).map(|deposit| (&vault, deposit)).chain([(&other_vault, 0)]) {
        let lock = call("lock(bytes32)", &[&sha2::Sha256::digest([deposit; 32])]);
        assert_eq!(node.attempt(vault, &lock, 1000)["status"], "0x1");
    }
    let withdraws = |vault: &Value, claim: &[u8]| {
        node.attempt(vault, &call(&format!("withdraw({CLAIM})"), &[claim]), 0)["status"] == "0x1"
    };
    let with_word = |claim: &[u8], place: usize, value: &Value| {
        [&claim[..32 * place], &words(&[value]), &claim[32 * place + 32..]].concat()
    };

    // The thief sees a pending claim, and gets ahead of it.
    let pending = claim(&vault, 0, &recipient);
    for (place, value) in [&json!("0x1"), &thief, &thief, &json!("0x65")].into_iter().enumerate() {
        assert!(!withdraws(&vault, &with_word(&pending, place, value)), "field {place}");
    }
    assert!(!withdraws(&other_vault, &pending));
    let twin = [&pending[..128], &disguised(&pending[128..])].concat();
    assert!(withdraws(&vault, &twin) && !withdraws(&vault, &twin) && !withdraws(&vault, &pending));
    assert_eq!([&recipient, &relayer, &thief].map(balance), [900, 100, 0]);

    let batch = |claims: &[&[u8]]| {
        let head = words(&[&json!("0x20"), &json!(format!("{:#x}", claims.len()))]);
        call(&format!("withdrawBatch({CLAIM}[])"), &[&head, &claims.concat()])
    };
    let [first, second, third, fourth, fifth] =
        [1, 2, 3, 4, 5].map(|deposit| claim(&vault, deposit, &recipient));
    let gas =
        node.send(&vault, &batch(&[&first, &pending, &second, &first, &third]))["gasUsed"].clone();
    assert!(
        u64::from_str_radix(&gas.as_str().unwrap()[2..], 16).unwrap() < 700_000,
        "they were checked together: {gas}"
    );
    assert_eq!([&recipient, &relayer].map(balance), [4 * 900, 4 * 100]);

    // The verifier takes no ether.
    let (foreign, unpayable) = (claim(&other_vault, 4, &thief), claim(&vault, 6, &verifier));
    let (stolen, off_the_curve) =
        (with_word(&fifth, 1, &thief), with_word(&fifth, 4, &json!("0x5")));
    let mixed = batch(&[
        &foreign,
        &stolen,
        &off_the_curve,
        &with_word(&fifth, 0, &json!("0x63")),
        &unpayable,
        &fourth,
        &fifth,
    ]);
    let gas = node.ask(
        "eth_estimateGas",
        json!([{ "to": vault, "data": format!("0x{}", hex::encode(&mixed)) }]),
    );
    let from = node.ask("eth_accounts", json!([]))[0].clone();
    node.ask("eth_sendTransactionSync", json!([{ "from": from, "to": vault, "gas": gas, "data": format!("0x{}", hex::encode(mixed)) }]));
    assert_eq!([&recipient, &relayer, &thief, &vault].map(balance), [6 * 900, 7 * 100, 0, 900]);
    let owed = node.ask("eth_call", json!([{ "to": vault, "data": format!("0x{}", hex::encode(call("owed(address)", &[&words(&[&verifier])]))) }, "latest"]));
    assert_eq!(words(&[&owed]), words(&[&json!("0x384")]));
}

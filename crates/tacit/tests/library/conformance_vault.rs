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

const ORDER: &str = "(uint256,address,address,uint256)";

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

    // An order for a deposit, with a fee of 100 wei, and then its row.
    let claim_with = |vault: &Value, deposit: u8, recipient: &Value, secret: u8| {
        let order = words(&[&json!(format!("{deposit:#x}")), recipient, &relayer, &json!("0x64")]);
        let context =
            [words(&[&node.ask("eth_chainId", json!([])), vault]), order.clone()].concat();
        let options = Options::new().context(&context);
        let (proof, public) = key.prove(&Secret::message(&[secret; 32]), &options).unwrap();
        [&order, &evm::calldata(&key.verifying_key(), &[(&public, &proof)], &options).unwrap()[4..]]
            .concat()
    };
    let claim = |vault: &Value, deposit: u8, recipient: &Value| {
        claim_with(vault, deposit, recipient, deposit)
    };
    for (vault, deposit) in (0..7).map(|deposit| (&vault, deposit)).chain([(&other_vault, 0)]) {
        let lock = call("lock(bytes32)", &[&sha2::Sha256::digest([deposit; 32])]);
        assert_eq!(node.attempt(vault, &lock, 1000)["status"], "0x1");
    }
    let withdraws = |vault: &Value, claim: &[u8]| {
        node.attempt(
            vault,
            &call(
                &format!("withdraw({ORDER},uint256[2],uint256[2][2],uint256[2])"),
                &[&claim[..384]],
            ),
            0,
        )["status"]
            == "0x1"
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
    let twin = [&pending[..128], &disguised(&pending[128..384])].concat();
    assert!(withdraws(&vault, &twin) && !withdraws(&vault, &twin) && !withdraws(&vault, &pending));
    assert_eq!([&recipient, &relayer, &thief].map(balance), [900, 100, 0]);

    let batch = |claims: &[&[u8]]| {
        let [count, rows] =
            [claims.len(), 96 + 128 * claims.len()].map(|number| json!(format!("{number:#x}")));
        let part = |bytes: std::ops::Range<usize>| {
            Vec::from_iter(claims.iter().flat_map(|claim| claim[bytes.clone()].to_vec()))
        };
        let arguments = [
            words(&[&json!("0x40"), &rows, &count]),
            part(0..128),
            words(&[&count]),
            part(128..480),
        ];
        call(&format!("withdrawBatch({ORDER}[],uint256[11][])"), &[&arguments.concat()])
    };
    let pays = |claims: &[&[u8]]| node.attempt(&vault, &batch(claims), 0)["status"] == "0x1";
    let [first, second, third, fourth, fifth] =
        [1, 2, 3, 4, 5].map(|deposit| claim(&vault, deposit, &recipient));
    assert!(pays(&[&first, &pending, &second, &first, &third]));
    assert_eq!([&recipient, &relayer].map(balance), [4 * 900, 4 * 100]);

    // The thief knows one secret, and proves with it for another's deposit. The verifier takes no ether.
    let (foreign, unpayable) = (claim(&other_vault, 4, &thief), claim(&vault, 6, &verifier));
    let (stolen, unknown) = (with_word(&fifth, 1, &thief), with_word(&fifth, 0, &json!("0x63")));
    let own_secret = claim_with(&vault, 5, &thief, 9);
    assert!(!pays(&[
        &fourth,
        &[&own_secret[..384], &fifth[384..448], &own_secret[448..]].concat()
    ]));
    assert!(pays(&[&foreign, &stolen, &own_secret, &unknown, &unpayable, &fourth, &fifth]));
    assert_eq!([&recipient, &relayer, &thief, &vault].map(balance), [6 * 900, 6 * 100, 0, 1000]);
    assert_eq!(
        node.attempt(&vault, &call(&format!("settle({ORDER})"), &[&unpayable[..128]]), 0)["status"],
        "0x0"
    );

    // This receiver returns a megabyte, and so burns all the gas that it is given.
    let burner = deploy(&hex::decode("65621000005ff35f526006601af3").unwrap());
    let burning = claim(&vault, 6, &burner);
    let [honest, dear] = [&pending, &burning].map(|claim| {
        let gas = node.ask(
            "eth_estimateGas",
            json!([{ "to": vault, "data": format!("0x{}", hex::encode(batch(&[&claim[..]; 4]))) }]),
        );
        u64::from_str_radix(&gas.as_str().unwrap()[2..], 16).unwrap()
    });
    assert!(dear < honest + honest / 50, "an estimate of {honest} allows for {dear}");
    assert!(pays(&[&burning, &burning, &burning, &claim(&vault, 6, &recipient)]));
    assert_eq!([&recipient, &burner, &vault].map(balance), [7 * 900, 0, 0]);
    let on_no_verifier = [&vault_code[..], &words(&[&other_vault])].concat();
    assert_eq!(node.attempt(&Value::Null, &on_no_verifier, 0)["status"], "0x0");
}

//! The exported Solidity, compiled by solc, against the embedded verifier, snarkjs's and a node.

use std::path::Path;

use crate::common::{case, case_in};
use crate::tools::{Node, compile, optimised, tool};
use serde_json::{Value, json};
use tacit_evm::{Context, Contract, MAX_PUBLICS, abi, machine};
use tacit_groth16::{Proof, VerifyingKey};

#[test]
#[ignore = "conformance: needs Node"]
fn solc_gives_the_same_verdicts_and_nearly_the_same_gas() {
    let shapes = [
        (None, 0),
        (Some(true), 0),
        (Some(false), 1),
        (Some(true), 2),
        (None, 5),
        (Some(true), MAX_PUBLICS),
    ];
    let cases = shapes.map(|(context, publics)| case_in(context, publics, 2));
    let sources = cases.each_ref().map(|case| case.source());
    for settings in
        [optimised(), json!({}), json!({ "optimizer": { "enabled": true }, "viaIR": true })]
    {
        // The IR pipeline makes other code: the largest key does not fit, and its gas is its own.
        let is_default_pipeline = settings["viaIR"].is_null();
        let fitting = &sources[..sources.len() - usize::from(!is_default_pipeline)];
        for (case, [_, compiled]) in cases.iter().zip(compile(fitting, settings.clone())) {
            assert!(compiled.len() <= 24_576);
            let embedded = case.contract().bytecode();
            for (name, calldata, verdict) in case.calls() {
                let [ours, theirs] =
                    [&embedded, &compiled].map(|code| machine::call(code, &calldata).unwrap());
                let context = format!(
                    "{} values, {settings}, {name}: {ours:?} and {theirs:?}",
                    case.key.publics()
                );
                assert_eq!((ours.verdict, theirs.verdict), (verdict, verdict), "{context}");
                assert!(
                    !is_default_pipeline
                        || verdict != Some(true)
                        || 100 * ours.execution_gas.abs_diff(theirs.execution_gas)
                            <= theirs.execution_gas,
                    "{context}"
                );
            }
        }
    }
}

#[test]
#[ignore = "conformance: needs TACIT_DATA and Node"]
fn snarkjs_calls_work_and_cost_less_than_on_its_own_verifier() {
    let folder = tempfile::tempdir().unwrap();
    for circuit in ["preimage", "ordering"] {
        let files = Path::new(&std::env::var_os("TACIT_DATA").expect("set TACIT_DATA"))
            .join("circom")
            .join(circuit);
        let read = |name: &str| std::fs::read(files.join(name)).unwrap();
        let (key, _) = VerifyingKey::from_json(&read("verification_key.json")).unwrap();
        let proof = Proof::from_json(&read("proof.json")).unwrap();
        let publics: Vec<String> = serde_json::from_slice(&read("public.json")).unwrap();
        let calldata = abi::single(
            &Vec::from_iter(publics.iter().map(|value| value.parse().unwrap())),
            false,
            &proof,
        );
        let their_words = String::from_utf8(read("calldata.txt"))
            .unwrap()
            .replace("0x", "")
            .replace(|c: char| !c.is_ascii_hexdigit(), "");
        assert_eq!(hex::encode(&calldata[4..]), their_words);

        let theirs = folder.path().join("verifier.sol");
        let mut snarkjs = assert_cmd::Command::new(tool("peers/snarkjs/node_modules/.bin/snarkjs"));
        snarkjs
            .args(["zkey", "export", "solidityverifier"])
            .arg(files.join("circuit.zkey"))
            .arg(&theirs)
            .assert()
            .success();
        let sources = [
            Contract::new(&key, None, Context::None).unwrap().solidity(circuit, &[]),
            std::fs::read_to_string(theirs).unwrap(),
        ];
        let calls: Vec<_> = compile(&sources, optimised())
            .iter()
            .map(|[_, code]| machine::call(code, &calldata).unwrap())
            .collect();
        println!("{circuit}: ours {:?}, snarkjs's {:?}", calls[0], calls[1]);
        assert!(
            calls.iter().all(|call| call.verdict == Some(true))
                && calls[0].execution_gas < calls[1].execution_gas,
            "{calls:?}"
        );
    }
}

#[test]
#[ignore = "conformance: needs Node"]
fn a_node_deploys_the_contract_and_charges_the_same_gas() {
    let (case, node) = (case(2, 2), Node::start());
    let [creation, deployed] = compile(&[case.source()], optimised()).remove(0);
    let address = node.send(&Value::Null, &creation)["contractAddress"].clone();
    let gas = node.send(&address, &case.single())["gasUsed"].clone();
    assert_eq!(gas, format!("{:#x}", machine::call(&deployed, &case.single()).unwrap().gas));
    for (name, calldata, verdict) in
        case.calls().into_iter().filter(|(.., verdict)| verdict.is_some())
    {
        let returned = node.ask(
            "eth_call",
            json!([{ "to": address, "data": format!("0x{}", hex::encode(calldata)) }, "latest"]),
        );
        assert_eq!(Some(returned.as_str().unwrap().ends_with('1')), verdict, "{name}");
    }
}

#[test]
#[ignore = "conformance: needs Node"]
fn a_contract_that_inherits_the_verifier_keeps_its_memory_and_its_frame() {
    let case = case(1, 2);
    let heir = "contract Groth16Verifier is Base {
        function twice(uint256[9][] calldata rows) external view returns (bool) {
            bytes memory kept = abi.encode(rows);
            bytes32 before = keccak256(kept);
            assembly (\"memory-safe\") {
                for { let i := 0 } lt(i, 4096) { i := add(i, 32) } { mstore(add(mload(64), i), not(0)) }
            }
            bool verdict = verifyBatch(rows);
            require(verifyBatch(rows) == verdict && keccak256(kept) == before);
            return !verdict;
        }
    }";
    let source = case.source().replace("contract Groth16Verifier", "contract Base") + heir;
    let selector = &revm::primitives::keccak256("twice(uint256[9][])")[..4];
    for settings in [optimised(), json!({ "optimizer": { "enabled": true }, "viaIR": true })] {
        let [_, code] = compile(std::slice::from_ref(&source), settings).remove(0);
        let inverted = |calldata: Vec<u8>| {
            machine::call(&code, &[selector, &calldata[4..]].concat()).unwrap().verdict
        };
        assert_eq!(inverted(case.batch(&case.claims)), Some(false));
        assert_eq!(
            inverted(case.batch(&[(case.claims[0].0.clone(), case.claims[1].1)])),
            Some(true)
        );
    }
}

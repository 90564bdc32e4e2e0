//! The exported Solidity, compiled by solc, against the embedded verifier, snarkjs's and a node.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use common::case;
use serde_json::{Value, json};
use tacit_evm::{Contract, MAX_PUBLICS, abi, machine};
use tacit_groth16::{Proof, VerifyingKey};

fn tool(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    assert!(path.exists(), "{} is missing: run `npm ci` in its folder", path.display());
    path
}

/// The creation code and the deployed code of each source, which must give no warning.
fn compile(sources: &[String], settings: Value) -> Vec<[Vec<u8>; 2]> {
    let mut input = json!({ "language": "Solidity", "settings": settings });
    input["settings"]["outputSelection"] =
        json!({ "*": { "*": ["evm.bytecode.object", "evm.deployedBytecode.object"] } });
    sources.iter().enumerate().for_each(|(index, source)| {
        input["sources"][index.to_string()] = json!({ "content": source })
    });
    // Through pipes, solcjs loses the ends of long inputs and outputs.
    let [request, reply] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&request, input.to_string()).unwrap();
    let mut solc = Command::new(tool("conformance/node_modules/.bin/solcjs"));
    solc.arg("--standard-json").stdin(request.reopen().unwrap()).stdout(reply.reopen().unwrap());
    assert!(solc.status().unwrap().success());
    let text = std::fs::read_to_string(&reply).unwrap();
    let output: Value = serde_json::from_str(&text[text.find('{').unwrap()..]).unwrap();
    assert!(output["errors"].is_null(), "{:#}", output["errors"]);
    let code = |index: usize, kind: &str| {
        hex::decode(
            output["contracts"][index.to_string()]["Groth16Verifier"]["evm"][kind]["object"]
                .as_str()
                .unwrap(),
        )
        .unwrap()
    };
    (0..sources.len())
        .map(|index| [code(index, "bytecode"), code(index, "deployedBytecode")])
        .collect()
}

fn optimised() -> Value {
    json!({ "optimizer": { "enabled": true, "runs": 200 } })
}

#[test]
#[ignore = "conformance: needs Node"]
fn solc_gives_the_same_verdicts_and_nearly_the_same_gas() {
    let cases = [0, 1, 2, 5, MAX_PUBLICS].map(|publics| case(publics, 2));
    let sources = cases.each_ref().map(|case| case.contract().solidity("*/ a test\n"));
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
        let (key, proof) = (
            VerifyingKey::from_json(&read("verification_key.json")).unwrap(),
            Proof::from_json(&read("proof.json")).unwrap(),
        );
        let publics: Vec<String> = serde_json::from_slice(&read("public.json")).unwrap();
        let calldata = abi::single(
            &Vec::from_iter(publics.iter().map(|value| value.parse().unwrap())),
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
            Contract::new(&key, None).unwrap().solidity(circuit),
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

/// anvil on a loopback port of its own choice.
struct Node(Child, String);

impl Node {
    fn start() -> Self {
        // The package's own launcher would outlive being killed.
        let packages = std::fs::read_dir(tool("conformance/node_modules/@foundry-rs")).unwrap();
        let program = packages
            .map(|package| package.unwrap().path().join("bin/anvil"))
            .find(|path| path.exists())
            .unwrap();
        let mut node = Self(
            Command::new(program)
                .args(["--host", "127.0.0.1", "--port", "0"])
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
            String::new(),
        );
        let mut lines = BufReader::new(node.0.stdout.as_mut().unwrap()).lines();
        node.1 = lines
            .find_map(|line| Some(line.unwrap().strip_prefix("Listening on ")?.to_owned()))
            .unwrap();
        node
    }

    fn ask(&self, method: &str, parameters: Value) -> Value {
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": parameters })
            .to_string();
        let (mut stream, mut response) = (TcpStream::connect(&self.1).unwrap(), String::new());
        write!(
            stream,
            "POST / HTTP/1.0\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        stream.read_to_string(&mut response).unwrap();
        let reply: Value =
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].clone()
    }

    /// The receipt of a transaction that succeeds.
    fn send(&self, to: &Value, data: &[u8]) -> Value {
        let from = self.ask("eth_accounts", json!([]))[0].clone();
        let receipt = self.ask("eth_sendTransactionSync", json!([{ "from": from, "to": to, "data": format!("0x{}", hex::encode(data)), "gas": "0x400000" }]));
        assert_eq!(receipt["status"], "0x1");
        receipt
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
#[ignore = "conformance: needs Node"]
fn a_node_deploys_the_contract_and_charges_the_same_gas() {
    let (case, node) = (case(2, 2), Node::start());
    let [creation, deployed] =
        compile(&[case.contract().solidity("a test")], optimised()).remove(0);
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
    let source =
        case.contract().solidity("a test").replace("contract Groth16Verifier", "contract Base")
            + heir;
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

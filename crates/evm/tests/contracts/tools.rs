//! solc and anvil, from npm.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub fn tool(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    assert!(path.exists(), "{} is missing: run `npm ci` in its folder", path.display());
    path
}

/// The creation code and the deployed code of each source, which must give no warning.
pub fn compile(sources: &[String], settings: Value) -> Vec<[Vec<u8>; 2]> {
    compile_named("Groth16Verifier", sources, settings)
}

/// Compiles the contract called `name`.
pub fn compile_named(name: &str, sources: &[String], settings: Value) -> Vec<[Vec<u8>; 2]> {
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
            output["contracts"][index.to_string()][name]["evm"][kind]["object"].as_str().unwrap(),
        )
        .unwrap()
    };
    (0..sources.len())
        .map(|index| [code(index, "bytecode"), code(index, "deployedBytecode")])
        .collect()
}

pub fn optimised() -> Value {
    json!({ "optimizer": { "enabled": true, "runs": 200 } })
}

/// anvil on a loopback port of its own choice.
pub struct Node(Child, String);

impl Node {
    pub fn start() -> Self {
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

    pub fn ask(&self, method: &str, parameters: Value) -> Value {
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
    pub fn send(&self, to: &Value, data: &[u8]) -> Value {
        let receipt = self.attempt(to, data, 0);
        assert_eq!(receipt["status"], "0x1");
        receipt
    }

    /// The receipt of a transaction that carries `wei`.
    pub fn attempt(&self, to: &Value, data: &[u8], wei: u64) -> Value {
        let from = self.ask("eth_accounts", json!([]))[0].clone();
        let data = format!("0x{}", hex::encode(data));
        let transaction = json!({ "from": from, "to": to, "data": data, "gas": "0x800000", "value": format!("{wei:#x}") });
        self.ask("eth_sendTransactionSync", json!([transaction]))
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

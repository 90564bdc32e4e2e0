//! Programs from Noir's and circom's own compilers, with the witnesses that their own tools find.

use std::path::PathBuf;

use tacit::program::Calculator;
use tacit::r1cs::{Element, ElementHash};
use tacit::{Options, Public, Run, Secret, Statement, Subject, System};

use crate::noir::subjects;

const NOIR: [&str; 19] = [
    "aes128",
    "basics",
    "bits",
    "blake2s",
    "blake3",
    "curve",
    "ecdsa_k1",
    "ecdsa_p256",
    "ecdsa_verdict",
    "fold",
    "hints",
    "keccak",
    "loose",
    "memory",
    "merkle",
    "passport",
    "pedersen",
    "poseidon2",
    "sha256",
];

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TACIT_DATA").expect("set TACIT_DATA")).join(name)
}

/// A file, or else what it is packed into.
fn read(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap_or_else(|_| {
        let unpacked = std::process::Command::new("gzip")
            .arg("-dc")
            .arg(path(&format!("{name}.gz")))
            .output()
            .unwrap();
        assert!(unpacked.status.success(), "{name}");
        unpacked.stdout
    })
}

fn noir(name: &str) -> tacit::Result<Statement> {
    Statement::from_noir(&read(&format!("noir/{name}/program.json")))
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn every_noir_program_proves_its_public_values_and_no_others() {
    for name in NOIR {
        let (statement, file) =
            (noir(name).unwrap(), |file: &str| read(&format!("noir/{name}/{file}")));
        let secret = Secret::read(&statement, &file("Prover.toml")).unwrap();
        let expected = Public::read(&statement, &file("public.json")).unwrap();
        let mut changed = expected.to_elements(&statement).unwrap();
        changed[0] = changed[0] + Element::ONE;

        // Setups and the slow provers take the programs that they finish in a second or two.
        let rows = statement.cost(&Options::new().system(System::Groth16)).unwrap().constraints;
        assert_eq!(statement.witness(&secret).unwrap().1, expected, "{name}");
        let systems = [
            (System::Whir, usize::MAX),
            (System::HonkKzg, 700_000),
            (System::Groth16, 50_000),
            (System::HonkIpa, 50_000),
            (System::Qesa, 5_000),
        ];
        for (system, _) in systems.into_iter().filter(|&(_, most)| rows <= most) {
            let ([prover, verifier], options) =
                (subjects(&statement, system), Options::new().system(system));
            let (proof, public) = prover.prover(&options).unwrap().prove(&secret).unwrap();
            let verifier = verifier.verifier(&options).unwrap();
            assert!(
                public == expected && verifier.verify(&public, &proof).is_ok(),
                "{name} in {system}"
            );
            assert!(
                verifier.verify(&Public::from_elements(&changed), &proof).is_err(),
                "{name} in {system}"
            );
        }
    }
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn every_input_of_a_noir_program_gives_nargos_outcome() {
    let mut counts = [0; 2];
    for name in NOIR {
        let (statement, file) =
            (noir(name).unwrap(), |file: String| read(&format!("noir/{name}/{file}")));
        let prover = tacit::Prover::new(&statement, &Options::new()).unwrap();
        for entry in std::fs::read_dir(path(&format!("noir/{name}"))).unwrap() {
            let inputs = entry.unwrap().file_name().into_string().unwrap();
            let Some(case) =
                inputs.strip_prefix("Prover").and_then(|rest| rest.strip_suffix(".toml"))
            else {
                continue;
            };
            let secret = Secret::read(&statement, &file(inputs.clone()));
            counts[usize::from(secret.is_ok())] += 1;
            assert_eq!(secret.is_err(), case.starts_with("-bad"), "{name}/{inputs}: {secret:?}");
            if let Ok(secret) = secret {
                let expected =
                    Public::read(&statement, &file(format!("public{case}.json"))).unwrap();
                let nargos = Secret::read(&statement, &file(format!("witness{case}.gz"))).unwrap();
                let secret = if case.is_empty() { nargos } else { secret };
                assert_eq!(prover.prove(&secret).unwrap().1, expected, "{name}/{inputs}");
            }
        }
    }
    assert_eq!(counts, [21, 31]);
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn noir_errors_use_the_programs_own_words() {
    for (name, inputs, words) in [
        ("basics", "Prover-bad", "\"over the limit\", at opcode"),
        ("hints", "Prover-bad", "\"{wanted} is not in the list\""),
        ("fold", "Prover-bad", "\"the walk starts at zero\", at opcode 1 of walk"),
        ("memory", "Prover-bad", "out of bounds"),
        ("curve", "Prover-bad", "a point off the curve"),
        ("passport", "Prover-bad-signature", "\"bad signature\""),
        ("refused/oracle", "Prover", "calls the oracle"),
        ("refused/recursion", "Prover", "RecursiveAggregation"),
        ("refused/databus", "Prover", "the data bus"),
        ("refused/bincode", "Prover", "from Noir 1.0.0-beta.15"),
    ] {
        let secret = noir(name).and_then(|statement| {
            Secret::read(&statement, &read(&format!("noir/{name}/{inputs}.toml")))
        });
        let error = secret.unwrap_err().to_string();
        assert!(error.contains(words), "{name}: {error}");
    }
    let (loose, foreign) = (noir("loose").unwrap(), read("noir/fold/witness.gz"));
    assert!(Secret::read(&loose, &foreign).unwrap_err().to_string().contains("another program"));
    let wires =
        loose.loose_wires(&Secret::read(&loose, &read("noir/loose/Prover.toml")).unwrap()).unwrap();
    assert_eq!(Vec::from_iter(wires.iter().map(|wire| &wire.scope)), ["return", "main/arithmetic"]);
}

fn calculator(name: &str) -> Calculator {
    let rows =
        Statement::from_r1cs(&read(&format!("circom/programs/{name}/circuit.r1cs"))).unwrap();
    Calculator::new(
        &read(&format!("circom/programs/{name}/circuit.wasm")),
        &Subject::Statement(rows),
        &Run::new(),
    )
    .unwrap()
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn circom_modules_give_nodes_witness() {
    for (name, inputs) in [
        ("inputs", "-flat"),
        ("inputs", "-dotted"),
        ("inputs", ""),
        ("checks", ""),
        ("membership", ""),
        ("sha256", ""),
    ] {
        let witness = calculator(name)
            .witness(&read(&format!("circom/programs/{name}/input{inputs}.json")))
            .unwrap();
        assert!(
            witness.to_wtns().unwrap() == read(&format!("circom/programs/{name}/witness.wtns")),
            "{name}{inputs}"
        );
    }
    for (name, inputs, words) in [
        ("inputs", "missing", "17 values, and the circuit takes 19"),
        ("inputs", "short", "matrix has"),
        ("inputs", "unknown", "no input scael"),
        ("inputs", "twice", "origin.x is given twice"),
        ("checks", "assert", "line: 26"),
        ("checks", "constraint", "line: 38; Error in template Divide"),
        ("checks", "division", "divides an integer by zero"),
    ] {
        let error = calculator(name)
            .witness(&read(&format!("circom/programs/{name}/bad-{inputs}.json")))
            .unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn eddsa_is_circomlibs() {
    let file: serde_json::Value =
        serde_json::from_slice(&read("circom/programs/membership/input.json")).unwrap();
    let [x, y, nonce_x, nonce_y, response, scope, message] =
        ["/key/0", "/key/1", "/nonce/0", "/nonce/1", "/response", "/scope", "/message"]
            .map(|name| file.pointer(name).unwrap().to_string().trim_matches('"').parse().unwrap());
    let signed = ElementHash::Poseidon.digest(&[scope, message]).unwrap();
    let check = |message| {
        crate::gadgets::eddsa()
            .witness(&Secret::elements(&[x, y, nonce_x, nonce_y, response, message]))
    };
    assert!(check(signed).is_ok() && check(message).is_err());
}

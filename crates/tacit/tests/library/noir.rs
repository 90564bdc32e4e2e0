//! A Noir program, whose source is in its artifact.

use std::sync::{Arc, Mutex};

use tacit::r1cs::Element;
use tacit::{
    Options, Proof, ProvingKey, Public, Run, Secret, Statement, Subject, System, VerifyingKey,
};

const ARTIFACT: &str = include_str!("../samples/noir-square.json");
const INPUTS: &str = include_str!("../samples/noir-square.toml");

fn square() -> Statement {
    Statement::from_noir(ARTIFACT.as_bytes()).unwrap()
}

fn expected() -> Public {
    Public::from_elements(&[253, 25, 9].map(Element::from))
}

/// A prover's subject and a verifier's, through the bytes of their keys if the system has any.
pub fn subjects(statement: &Statement, system: System) -> [Subject; 2] {
    let options = Options::new().system(system);
    if system.without_key().is_some() {
        return [(); 2].map(|()| Subject::Statement(statement.clone()));
    }
    let key = tacit::setup(statement, &options).unwrap();
    [key.as_bytes(), &key.verifying_key().to_bytes()]
        .map(|file| Subject::from_bytes(file, &[], &options).unwrap())
}

#[test]
fn every_system_proves_it_and_no_other_result() {
    for system in [
        System::Whir,
        System::Groth16,
        System::Qesa,
        System::HonkIpa,
        System::HonkKzg,
        System::Wrap,
    ] {
        let ([prover, verifier], options) =
            (subjects(&square(), system), Options::new().system(system));
        let secret = Secret::read(prover.statement(), INPUTS.as_bytes()).unwrap();
        let (proof, public) = prover.prover(&options).unwrap().prove(&secret).unwrap();
        assert_eq!(public, expected());
        assert_eq!(verifier.statement().public_names(), ["offset", "return.0", "return.1"]);
        let verifier = verifier.verifier(&options).unwrap();
        verifier.verify(&public, &proof).unwrap();
        // No opcode reads the first value.
        for other in [[252, 25, 9], [253, 25, 8]] {
            assert!(
                verifier.verify(&Public::from_elements(&other.map(Element::from)), &proof).is_err()
            );
        }
    }
}

#[test]
fn its_rows_and_witness_serve_as_a_circom_circuit() {
    let (statement, options) = (square(), Options::new());
    let inputs = [
        ("digits", &[7, 8, 9].map(Element::from)[..]),
        ("root", &[5.into()]),
        ("offset", &[253.into()]),
    ];
    let (witness, public) =
        statement.witness(&Secret::named(&statement, &inputs).unwrap()).unwrap();
    let rows = Statement::from_r1cs(&statement.to_r1cs(&options).unwrap()).unwrap();
    let witness = Secret::read(&rows, &witness.to_wtns_for_r1cs().unwrap()).unwrap();
    assert_eq!([public, rows.witness(&witness).unwrap().1], [expected(), expected()]);
    let scopes = statement.cost(&options).unwrap().scopes;
    assert!(
        scopes.iter().any(|scope| scope.name == "main (main.nr:17)/square (main.nr:8)"),
        "{scopes:?}"
    );
}

#[test]
fn errors_name_the_place_and_quote_no_secret() {
    let statement = square();
    for (from, to, message) in [
        ("root = 5", "root = 4321", "an assertion fails: \"too large\", at src/main.nr:7"),
        (
            "root = 5",
            "root = 13",
            "an unconstrained function fails: \"{x} is unlucky\", at src/main.nr:2",
        ),
        ("root = 5", "root = 7", "an index is out of bounds, at src/main.nr:17"),
        ("root = 5", "", "root is missing; expected a u32"),
        (
            "root = 5",
            "rot = 5",
            "line 1, column 1: the program has no input rot; expected root, offset, digits",
        ),
        ("root = 5", "root = \"\"", "line 1, column 8: root is empty; expected a u32"),
        ("root = 5", "root = -5", "line 1, column 8: root is out of range; expected a u32"),
        ("root = 5", "root = 5.0", "line 1, column 8: root is not a whole number; expected a u32"),
        ("-3", "128", "line 2, column 10: offset is out of range; expected an i8"),
        ("7, ", "", "line 3, column 10: digits has 2 values; expected an array of 3"),
        ("0x09", "0x109", "line 3, column 17: digits[2] is out of range; expected a u8"),
        ("root = 5", "root = 5\nreturn = [25, 8]", "return.1 is not what the program returns"),
    ] {
        let error = Secret::read(&statement, INPUTS.replace(from, to).as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), message);
    }
    let error = Secret::read(&statement, b"root = hunter2").unwrap_err().to_string();
    assert!(
        error.starts_with("line 1, column 8: not valid TOML") && !error.contains("hunter2"),
        "{error}"
    );
    for (from, to, cause) in [
        ("beta.26", "beta.18", "from Noir 1.0.0-beta.18"),
        ("\"bytecode\"", "\"functions\"", "a Noir contract"),
        ("\"private\"", "\"public\"", "ABI does not describe"),
        ("\"length\":3", "\"length\":99999999999", "ABI does not describe"),
    ] {
        let error = Statement::from_bytes(ARTIFACT.replace(from, to).as_bytes(), &[]).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn inputs_as_people_save_them_give_the_same_logs() {
    let utf16 =
        Vec::from_iter(format!("\u{feff}{INPUTS}").encode_utf16().flat_map(u16::to_le_bytes));
    let typed = "# mine\nreturn = [\"25\", 9]\ndigits = [\n  0b111,\n  ' 8',\n  9,\n]\n'root' = +5\noffset = \"-3\"";
    let texts = [
        format!("\u{feff}{INPUTS}"),
        INPUTS.replace('\n', "\r\n"),
        INPUTS.replace('\n', "\r"),
        typed.to_owned(),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let lines = Arc::new(Mutex::new(Vec::new()));
        let log = lines.clone();
        Secret::read_with(
            &square(),
            &file,
            &Run::new().logs(move |line| log.lock().unwrap().push(line.to_owned())),
        )
        .unwrap();
        assert_eq!(*lines.lock().unwrap(), ["half of 5 and -3", "[7, 8, 9]"]);
    }
}

/// These are never regenerated.
#[test]
fn stored_keys_and_proofs_of_the_first_rows() {
    let options = Options::new();
    let key =
        ProvingKey::from_bytes(&include_bytes!("../samples/noir-1-groth16.key")[..], &options)
            .unwrap();
    let (proof, public) =
        key.prove(&Secret::read(key.statement(), INPUTS.as_bytes()).unwrap(), &options).unwrap();
    let named =
        VerifyingKey::from_bytes(include_bytes!("../samples/noir-1-named.key"), &options).unwrap();
    named.verify(&public, &proof, &options).unwrap();
    assert_eq!(named.statement().public_names(), square().public_names());
    let proof = Proof::from_bytes(&include_bytes!("../samples/noir-1-honk.proof")[..]).unwrap();
    tacit::verify(&square(), &expected(), &proof, &options).unwrap();
}

#[test]
fn its_inputs_may_be_json() {
    let public = |inputs: &str| {
        Ok::<_, tacit::Error>(square().witness(&Secret::read(&square(), inputs.as_bytes())?)?.1)
    };
    let inputs = r#"{"root": 5, "offset": -3, "digits": [7, "8", "0x09"]}"#;
    assert_eq!(public(inputs).unwrap(), expected());
    for (from, to, cause) in [
        ("5", "5.5", "root"),
        ("5", "null", "an input is null"),
        ("5", "5, \"root\": 6", "twice"),
        ("5", &format!("{}5{}", "[".repeat(40), "]".repeat(40)), "nest over 32 deep"),
        ("]}", "]", "cut off"),
    ] {
        let error = public(&inputs.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains("line 1") && error.contains(cause), "{error}");
    }
}

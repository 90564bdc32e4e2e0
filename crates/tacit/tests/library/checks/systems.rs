//! Provers, verifiers, keys and rings.

use tacit::r1cs::{self, Element};
use tacit::{
    Cause, Claim, Options, Profile, Proof, ProvingKey, Public, Secret, Statement, System, Verifier,
    VerifyingKey, ring,
};
use tacit_core::file::{SEAL_BYTES, seal};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn edited(name: &str, edit: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = sample(name);
    edit(&mut bytes);
    seal(&mut bytes);
    bytes
}

fn adder() -> Statement {
    Statement::from_bristol(&sample("full-adder.txt"), &[1]).unwrap()
}

#[track_caller]
fn fails<T>(result: tacit::Result<T>, cause: &str) {
    let found = result.err().map(|error| error.to_string());
    assert!(found.as_ref().is_some_and(|found| found.contains(cause)), "{cause}: {found:?}");
}

#[test]
fn a_honk_key_has_its_traces_shape_and_nothing_after_its_end() {
    let options = Options::new();
    let [proving, verifying] = ["honk-1-proving.key", "honk-1-verifying.key"]
        .map(|name| edited(name, |bytes| bytes.push(0)));
    fails(ProvingKey::from_bytes(proving, &options), "bytes follow the key");
    fails(VerifyingKey::from_bytes(&verifying, &options), "bytes follow the key");

    // The statement comes first, and then the shape's rows and public values.
    let fewer_publics = edited("honk-1-proving.key", |bytes| {
        let statement = u32::from_le_bytes(bytes[SEAL_BYTES..].as_chunks().0[0]) as usize;
        bytes[SEAL_BYTES + 4 + statement + 4] -= 1;
    });
    fails(ProvingKey::from_bytes(fewer_publics, &options), "its trace does not fit");
}

#[test]
fn a_key_with_later_rows_of_a_noir_program_is_refused() {
    let key = edited("noir-1-groth16.key", |bytes| {
        let kind = bytes.windows(8).position(|window| window == [6, 0, 0, 0, 1, 0, 0, 0]).unwrap();
        bytes[kind + 4] = 200;
    });
    fails(ProvingKey::from_bytes(key, &Options::new()), "version 200 of a Noir program's rows");
}

#[test]
fn a_witness_shorter_than_the_public_values_is_an_error() {
    let [short, long] = [1, 4].map(|count| {
        r1cs::statement(move |builder| {
            let value = builder.secret_input();
            (0..count).for_each(|_| builder.output(&value));
        })
        .unwrap()
    });
    let (witness, _) = short.witness(&Secret::elements(&[Element::ONE])).unwrap();
    for system in [System::Qesa, System::HonkIpa, System::Wrap, System::Whir] {
        fails(tacit::prove(&long, &witness, &Options::new().system(system)), "the witness has");
    }
}

#[test]
fn values_must_be_as_many_as_the_statement_takes() {
    let noir = Statement::from_noir(&sample("noir-square.json")).unwrap();
    for count in [4, 6] {
        fails(noir.witness(&Secret::elements(&vec![Element::ONE; count])), "expected 5 inputs");
    }
    for count in [1, 3] {
        fails(Public::from_values(&adder(), vec![[1]; count]), "expected 2 public values");
    }
}

#[test]
fn a_public_file_has_a_limit_and_its_statements_length() {
    let statement = Statement::built_in("poseidon").unwrap();
    let mut file = sample("qesa-1-poseidon.json");
    file.resize(Public::max_file_bytes(&statement) as usize, b' ');
    let public = Public::read(&statement, &file).unwrap();
    file.push(b' ');
    fails(Public::read(&statement, &file), "is over the limit");
    fails(Statement::built_in("poseidon:4").unwrap().completed_by(&public), "are for 3 bytes");
}

#[test]
fn a_circuit_with_too_many_inputs_for_rows_is_refused_before_it_runs() {
    let text = b"1 40000001\n1 40000000\n1 1\n\n2 1 0 1 40000000 AND\n";
    let statement = Statement::from_bristol(text, &[]).unwrap();
    fails(statement.cost(&Options::new().system(System::Qesa)), "has 40000000 constraints or more");
}

#[test]
fn a_verifier_refuses_options_that_it_could_not_honour() {
    let options = Options::new;
    let key = VerifyingKey::from_bytes(&sample("groth16-1-verifying.key"), &options()).unwrap();
    fails(Verifier::with_key(&key, &options().system(System::HonkKzg)), "the key is for groth16");
    let refusal = Verifier::with_key(&key, &options().context(b"\x01")).unwrap_err();
    assert_eq!(refusal.cause(), Some(&Cause::ContextlessKey));
    fails(Verifier::new(&adder(), &options().context(b"")), "the context is empty");

    let verifier =
        Verifier::new(&adder(), &options().context(b"\x01").profile(Profile::Small)).unwrap();
    let public = Public::read(&adder(), &sample("vole-1-adder.json")).unwrap();
    let proof = verifier.read_proof(sample("qesa-1-adder.proof")).unwrap();
    fails(verifier.verify(&public, &proof), "qesa has no profiles");
}

#[test]
fn a_verifier_without_a_key_asks_for_one_to_read_a_groth16_proof() {
    let verifier = Verifier::new(&adder(), &Options::new()).unwrap();
    let ours = sample("groth16-1-adder.proof");
    let snarkjs = Proof::from_bytes(ours.clone()).unwrap().to_json().unwrap();
    for file in [ours, snarkjs.into_bytes()] {
        assert_eq!(verifier.read_proof(file).unwrap_err().cause(), Some(&Cause::NeedsVerifyingKey));
    }
}

#[test]
fn a_claim_in_a_batch_is_checked_at_its_own_length() {
    let statement = Statement::built_in("poseidon").unwrap();
    let file = String::from_utf8(sample("qesa-1-poseidon.json")).unwrap();
    let publics = [file.clone(), file.replace("\"length\": 3", "\"length\": 4")]
        .map(|file| Public::read(&statement, file.as_bytes()).unwrap());
    let proof = Proof::from_bytes(sample("qesa-1-poseidon.proof")).unwrap();
    let verifier = Verifier::new(&statement, &Options::new().context(b"\x01")).unwrap();
    let verdicts =
        verifier.verify_each(&publics.each_ref().map(|public| Claim::new(public, &proof)));
    assert!(verdicts[0].is_ok() && verdicts[1].is_err());
}

#[test]
fn a_ring_with_no_key_takes_no_ceremony() {
    let kernels = tacit_kernels::Kernels::fastest();
    let ptau = tacit_ptau::insecure_ptau(kernels, 2, tacit_ptau::Layout::Unprepared).unwrap();
    let options = ring::Options::new().ceremony(&tacit::Ceremony::from_bytes(ptau).unwrap());
    let (curve, key) = (ring::Curve::Bn254, ring::SecretKey::from_bytes(&[7; 32]).unwrap());
    let mut validators = ring::Validators::new(curve);
    validators.push(&key.public_key(curve).unwrap()).unwrap();
    fails(ring::Ring::build(&validators, &options), "only honk-kzg takes a ceremony");
}

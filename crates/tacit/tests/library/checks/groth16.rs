//! Groth16's keys and ceremonies.

use ark_bn254::Fr;
use tacit::ceremony::{self, Zkey};
use tacit::{Ceremony, Options, ProvingKey, Public, Secret, Statement, System, VerifyingKey, r1cs};
use tacit_circuit::r1cs::circom::Container;
use tacit_core::bytes::Writer;
use tacit_kernels::{Curve, Kernels, Point, from_affine, to_affine};
use tacit_ptau::hashing::Hasher;
use tacit_ptau::record::{Knowledge, Label};
use tacit_ptau::{G1, G2, Layout, insecure_ptau};

#[track_caller]
fn is_refused<T>(result: tacit::Result<T>, cause: &str) {
    let error = result.err().expect("it was accepted").to_string();
    assert!(error.contains(cause), "{error}");
}

/// That its secret is a square root of its public value.
fn root() -> Statement {
    let statement = r1cs::statement(|builder| {
        let (square, root) = (builder.public_input(), builder.secret_input());
        builder.require_product(&root, &root, &square);
    });
    statement.unwrap()
}

fn powers(power: u32) -> Options {
    let file = insecure_ptau(Kernels::fastest(), power, Layout::Prepared).unwrap();
    Options::new().ceremony(&Ceremony::from_bytes(file).unwrap())
}

/// A ceremony's first key, after a contribution whose secret is −1.
fn times_minus_one(mut file: Vec<u8>, circuit_hash: &[u8]) -> Vec<u8> {
    fn negate<C: Curve>(bytes: &mut [u8]) {
        for point in bytemuck::cast_slice_mut::<_, Point<C>>(bytes) {
            *point = from_affine(&-to_affine::<C>(point).unwrap());
        }
    }
    let [header, private, quotient, records] = [2, 8, 9, 10].map(|id| {
        let section = Container::read(&file, "zkey", 1).unwrap().section(id, "").unwrap();
        section.offset()..section.offset() + section.remaining()
    });
    // The header ends with δ in G1 and in G2.
    let delta = header.end - 192..header.end - 128;
    let one = to_affine::<G1>(bytemuck::from_bytes(&file[delta.clone()])).unwrap();
    negate::<G2>(&mut file[delta.end..header.end]);
    for place in [delta, private, quotient] {
        negate::<G1>(&mut file[place]);
    }

    let earlier = Hasher::default().bytes(circuit_hash);
    let proof = Knowledge::new(&-Fr::from(1), one, earlier.clone());
    let mut body = circuit_hash.to_vec();
    body.put_count(1);
    body.put(&[-one, proof.s[0], proof.s[1]].each_ref().map(from_affine));
    body.put(&[from_affine(&proof.x_r)]);
    body.put(&proof.hash(earlier));
    Label::default().write(&mut body);
    [&file[..records.start - 8], &(body.len() as u64).to_le_bytes(), &body].concat()
}

#[test]
fn a_key_whose_delta_is_no_secret_is_refused_whatever_it_records() {
    let (statement, options) = (root(), powers(2));
    let (first, records) = ceremony::start(&statement, &options).unwrap();
    let zkey = Zkey::from_bytes(times_minus_one(first, &records.circuit_hash)).unwrap();
    zkey.verify_unfinished(&statement, &[], &options).unwrap();
    is_refused(zkey.verify(&statement, &[], &options), "γ equals delta δ");
    is_refused(zkey.import(&statement, None, &options), "γ equals delta δ");

    let key = zkey.import(&statement, None, &options.insecure_allow_uncontributed_keys()).unwrap();
    for file in [key.verifying_key().to_bytes(), key.verifying_key().to_json().unwrap().into()] {
        is_refused(VerifyingKey::from_bytes(&file, &Options::new()), "γ equals delta δ");
    }
}

#[test]
fn an_import_makes_its_trial_proof() {
    let (statement, options) = (root(), powers(2).insecure_allow_uncontributed_keys());
    let zkey = Zkey::from_bytes(ceremony::start(&statement, &options).unwrap().0).unwrap();
    let trial = Secret::elements(&[9u8.into(), 4u8.into()]);
    is_refused(zkey.import(&statement, Some(&trial), &options), "does not satisfy row 0");
}

#[test]
fn a_bad_name_and_too_few_powers_are_found_before_any_work() {
    let zkey = Zkey::from_bytes(ceremony::start(&root(), &powers(2)).unwrap().0).unwrap();
    is_refused(zkey.contribute(&root(), "two\nlines", &Options::new()), "a name is one line");
    let other = Statement::built_in("xor:1").unwrap();
    is_refused(zkey.verify(&other, &[], &powers(1)), "the ceremony has power 1");
}

#[test]
fn a_witness_too_short_to_take_a_context_is_refused() {
    let options = Options::new();
    let key = tacit::setup(&root(), &options).unwrap();
    let stored = ProvingKey::from_bytes(key.as_bytes(), &options).unwrap();
    let short = r1cs::statement(|_| ()).unwrap().witness(&Secret::elements(&[])).unwrap().0;
    is_refused(stored.prove(&short, &options), "has 1 values, and the circuit has 3 wires");
}

#[test]
fn foreign_rows_have_no_element_for_a_context() {
    let foreign = Statement::from_r1cs(&root().to_r1cs(&Options::new()).unwrap()).unwrap();
    let (public, options) = (Public::from_elements(&[9u8.into()]), Options::new().context(b"a"));
    is_refused(foreign.elements(&public, &options), "cannot bind a context");
}

#[test]
fn a_verifying_key_takes_no_other_length_or_system_and_no_spare_byte() {
    let options = Options::new();
    let key = tacit::setup(&Statement::built_in("poseidon:3").unwrap(), &options).unwrap();
    let (proof, public) = key.prove(&Secret::message(b"abc"), &options).unwrap();
    let (key, digest) = (key.verifying_key(), hex::encode(public.digest().unwrap()));

    let longer = format!(r#"{{"digest": "{digest}", "length": 4}}"#);
    let longer = Public::read(&Statement::built_in("poseidon:4").unwrap(), longer.as_bytes());
    is_refused(key.verify(&longer.unwrap(), &proof, &options), "are for 4 bytes");
    is_refused(key.elements(&public, &Options::new().system(System::HonkKzg)), "was asked for");

    let mut bytes = [key.to_bytes(), vec![0]].concat();
    tacit_core::file::seal(&mut bytes);
    is_refused(VerifyingKey::from_bytes(&bytes, &options), "bytes follow the key");
}

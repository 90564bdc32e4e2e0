//! What would lose, leak or wrongly accept something is refused unless it is asked for by name.

use tacit::r1cs::{self, Modulus};
use tacit::{
    Ceremony, ErrorKind, Options, ProvingKey, Secret, Statement, lattice, range, ring, shuffle,
};

#[track_caller]
fn is_refused<T: std::fmt::Debug>(result: tacit::Result<T>, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{error}");
}

#[test]
fn an_empty_context_is_refused() {
    let (byte, value) = (range::Interval::bits(8).unwrap(), range::Opening::new(1).unwrap());
    is_refused(range::prove(&byte, &[value], &range::Options::new().context(b"")), "is empty");
    let key = shuffle::SecretKey::generate().unwrap().public_key();
    is_refused(
        key.mix(&key.encrypt(&["a"]).unwrap(), &shuffle::Options::new().context(b"")),
        "is empty",
    );
    is_refused(key.encrypt(&["yes", "\u{feff}yes"]), "line 2");
}

#[test]
fn a_residue_has_one_set_of_limbs() {
    for (is_reduced, largest) in [(true, 96u8), (false, 127)] {
        let statement = r1cs::statement(move |builder| {
            let (modulus, limbs) = (Modulus::new(&[97]).unwrap(), [builder.public_input()]);
            if is_reduced {
                builder.residue(&modulus, &limbs)
            } else {
                builder.unreduced_residue(&modulus, &limbs)
            };
        });
        let statement = statement.unwrap();
        for limb in 0..=255u8 {
            assert_eq!(
                statement.witness(&Secret::elements(&[limb.into()])).is_ok(),
                limb <= largest,
                "{limb}"
            );
        }
    }
}

#[test]
fn a_lattice_key_is_strong_and_decrypts_only_what_is_proven() {
    use lattice::{Ciphertext, Options, Parameters, SecretKey};
    assert_eq!(Parameters::new(1024, 32779, 2).unwrap(), Parameters::default());
    is_refused(Parameters::new(1024, 8191, 4), "decrypt wrongly");
    is_refused(Parameters::new(256, (1 << 61) - 1, 4), "standard's table");
    let secret_key = SecretKey::generate(Parameters::insecure(64, 8191, 4).unwrap()).unwrap();
    let key = secret_key.public_key();
    is_refused(key.encrypt(&[b"a"], &Options::new()), "standard's table");

    let (own, proof) = key.encrypt(&[b"a"], &Options::new().insecure_parameters()).unwrap();
    assert_eq!(secret_key.decrypt(&own[0]).unwrap(), b"a");
    let sent = [Ciphertext::from_bytes(&own[0].to_bytes(), &key).unwrap()];
    assert!(key.verify(&sent, &proof, &Options::new().context(b"other")).is_err());
    is_refused(secret_key.decrypt(&sent[0]), "not been verified");
    assert_eq!(secret_key.decrypt_unproven(&sent[0]).unwrap(), b"a");
    key.verify(&sent.clone(), &proof, &Options::new()).unwrap();
    assert_eq!(secret_key.decrypt(&sent[0]).unwrap(), b"a");
}

#[test]
fn a_ring_keeps_its_keys_and_a_member_its_word() {
    use ring::{Curve, Options, Ring, SecretKey, Slot, Validators};
    let keystore = include_bytes!("../../../cli/tests/cases/keystore-accents/keystore.json");
    let key = SecretKey::from_keystore(keystore, "manana-2026").unwrap();
    let mut validators = Validators::new(Curve::Bls12_381);
    validators.push(&key.public_key(Curve::Bls12_381).unwrap()).unwrap();
    let alone = validators.clone();
    validators.push(&[0x81; 48]).unwrap();
    let honk = Ring::build(&validators, &Options::new().system(ring::System::HonkIpa)).unwrap();
    is_refused(honk.member(&key), "no keystore");

    let ring = Ring::build(&validators, &Options::new()).unwrap();
    is_refused(ring.updated(&alone), "over a tenth");
    assert_eq!(ring.updated_regardless(&alone).unwrap().key_count(), 1);
    let member = ring.member(&key).unwrap();
    let [first, second] = [0, 1].map(|mix| member.ticket(&Slot::new(1, [mix; 32])).unwrap());
    first.sign(b"a").unwrap();
    is_refused(second.sign(b"b"), "another list");
    second.sign(b"a").unwrap();
}

#[test]
fn an_open_key_outlives_its_file() {
    let (options, file) = (Options::new(), tempfile::NamedTempFile::new().unwrap());
    let made = tacit::setup(&Statement::built_in("poseidon:3").unwrap(), &options).unwrap();
    std::fs::write(&file, made.as_bytes()).unwrap();
    let key = ProvingKey::open(&file, &options).unwrap();
    is_refused(Ceremony::open(&file), "this is a groth16 proving key, not a .ptau file");
    file.as_file().set_len(0).unwrap();
    let (proof, public) = key.prove(&Secret::message(b"abc"), &options).unwrap();
    made.verifying_key().verify(&public, &proof, &options).unwrap();
}

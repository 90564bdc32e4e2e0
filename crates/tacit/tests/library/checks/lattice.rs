//! Ring-LWE and BFV.

use tacit::lattice::{
    Ciphertext, Matrix, Options, Parameters, Protocol, SecretKey, Statement, bfv,
};

/// It has degree 32, modulus 8,191 and bound 4.
const SECRET_KEY: &[u8] = include_bytes!("../../samples/lattice-1-secret.key");
const CIPHERTEXT: &[u8] = include_bytes!("../../samples/lattice-1-fast-ristretto.ciphertext");
const PROOF: &[u8] = include_bytes!("../../samples/lattice-1-fast-ristretto.proof");
const BFV_CIPHERTEXT: &[u8] = include_bytes!("../../samples/bfv-1.ciphertext");
const BFV_PROOF: &[u8] = include_bytes!("../../samples/bfv-1.proof");
/// The only prime of a small set of BFV parameters, of degree 1,024.
const PRIME: u64 = 132_120_577;

#[track_caller]
fn is_refused<T>(result: tacit::Result<T>, cause: &str) {
    let error = result.map(drop).expect_err(cause).to_string();
    assert!(error.contains(cause), "{error}");
}

fn changed(file: &[u8], place: usize, byte: u8) -> Vec<u8> {
    [&file[..place], &[byte], &file[place + 1..]].concat()
}

/// The key and the range of the stored BFV proof.
fn bfv_sample() -> (bfv::PublicKey, bfv::MessageRange) {
    let parameters = bfv::Parameters::from_seal(include_bytes!("../../samples/bfv-1.parameters"));
    let key =
        bfv::PublicKey::from_seal(&parameters.unwrap(), include_bytes!("../../samples/bfv-1.key"));
    (key.unwrap(), bfv::MessageRange::new(-3..=3).length(4))
}

#[test]
fn a_false_proof_early_in_a_long_batch_is_not_forgotten() {
    let (key, range) = bfv_sample();
    let ciphertexts = [key.ciphertext_from_seal(BFV_CIPHERTEXT).unwrap()];
    let [right, wrong] = [1, 2].map(|context| Options::new().context(&[context]));
    // A batch is worked out whenever it has 2^21 terms, and each of these has over 14,000.
    let mut batch = vec![(&ciphertexts[..], BFV_PROOF, &right); 150];
    key.verify_batch(&batch[..2], &range).unwrap();
    batch[0].2 = &wrong;
    is_refused(key.verify_batch(&batch, &range), "does not hold");
}

#[test]
fn a_proof_of_nothing_is_refused() {
    let options = Options::new().insecure_parameters();
    is_refused(Statement::verify_batch(&[], &options), "the batch has no proofs");

    let key = SecretKey::from_bytes(SECRET_KEY).unwrap().public_key();
    is_refused(key.encrypt(&[b""; 0], &options), "ciphertexts under this key, not 0");
    is_refused(key.verify(&[], PROOF, &options), "ciphertexts under this key, not 0");

    let (key, range) = bfv_sample();
    is_refused(key.encrypt(&[[0]; 0], &range, &options), "ciphertexts under this key, not 0");
    is_refused(key.verify(&[], BFV_PROOF, &range, &options), "ciphertexts under this key, not 0");
}

#[test]
fn matrices_bounds_and_secrets_must_fit_each_other() {
    type Maker = fn(u64, [usize; 2], &[u64]) -> tacit::Result<Matrix>;
    let makers: [Maker; 2] = [
        |modulus, shape, values| Matrix::new(4, modulus.into(), shape, values),
        |prime, shape, values| Matrix::with_primes(4, &[prime], shape, values),
    ];
    for make in makers {
        is_refused(make(97, [1, 2], &[1; 7]), "polynomials of degree 4 have 8");
        let (a, secret) = (make(97, [1, 2], &[1; 8]).unwrap(), [0, 0, 0, 0, 0, 0, 0, 2]);
        is_refused(a.times(&secret[1..]), "have 8 coefficients, not 7");
        let (t, bits) = (a.times(&secret).unwrap(), [0..=1, 0..=1]);
        for (t, bounds, cause) in [
            (make(113, [1, 1], &[1; 4]).unwrap(), &bits[..], "A and T differ"),
            (make(97, [2, 1], &[1; 8]).unwrap(), &bits, "A has 1 rows, and T has 2"),
            (t.clone(), &bits[1..], "S has 2 polynomials, and there are 1 bounds"),
        ] {
            is_refused(Statement::new(&a, &t, bounds), cause);
        }
        let statement = Statement::new(&a, &t, &bits).unwrap();
        is_refused(statement.prove(&secret[1..], &Options::new()), "S has 8 coefficients, not 7");
        is_refused(statement.prove(&secret, &Options::new()), "a coefficient outside [0, 1]");
    }
}

#[test]
fn small_factors_do_not_make_a_huge_product_or_proof() {
    let zeros = |rows, columns| {
        Matrix::new(4, 1 << 64, [rows, columns], &vec![0; 4 * rows * columns]).unwrap()
    };
    is_refused(zeros(1025, 1).times(&[0; 4 * 1024]), "the product has over");
    // S takes few slots, but the quotients take more than 64 for each coefficient of T.
    let statement = Statement::new(&zeros(512, 1), &zeros(512, 320), &vec![0..=1; 320]).unwrap();
    is_refused(statement.prove(&[], &Options::new().protocol(Protocol::Paper)), "the limit is");
}

#[test]
fn parameters_outside_the_limits_are_refused() {
    is_refused(Parameters::insecure(4, 8191, 4), "from 8 to 4096, not 4");
    is_refused(Parameters::insecure(8, 1, 4), "at least 3, not 1");
    is_refused(bfv::Parameters::new(1024, &[PRIME], &[], 1 << 62), "below 2^62");
}

#[test]
fn a_secret_key_ends_with_a_short_secret() {
    let read = |end: &[u8]| {
        let mut file = [&SECRET_KEY[..SECRET_KEY.len() - 8], end].concat();
        tacit_core::file::seal(&mut file);
        SecretKey::from_bytes(&file)
    };
    for (inside, outside) in [(-4_i64, -5_i64), (3, 4)] {
        read(&inside.to_le_bytes()).unwrap();
        is_refused(read(&outside.to_le_bytes()), "a coefficient outside its bound");
    }
    is_refused(read(&[0; 9]), "unexpected bytes follow the key");
}

#[test]
fn a_ciphertext_is_of_no_use_under_another_key() {
    let own = SecretKey::from_bytes(SECRET_KEY).unwrap().public_key();
    let ciphertexts = [Ciphertext::from_bytes(CIPHERTEXT, &own).unwrap()];
    for (degree, cause) in [(32, "under another key"), (64, "other parameters than the key")] {
        let other = SecretKey::generate(Parameters::insecure(degree, 8191, 4).unwrap()).unwrap();
        is_refused(Ciphertext::from_bytes(CIPHERTEXT, &other.public_key()), cause);
        is_refused(other.public_key().verify(&ciphertexts, PROOF, &Options::new()), cause);
        is_refused(other.decrypt(&ciphertexts[0]), cause);
        is_refused(other.decrypt_unproven(&ciphertexts[0]), cause);
    }

    let (key, range) = bfv_sample();
    let (small, residues) = (bfv::Parameters::new(1024, &[PRIME], &[], 2).unwrap(), [99; 2048]);
    let foreign = bfv::PublicKey::new(&small, &residues).unwrap().ciphertext(&residues).unwrap();
    is_refused(foreign.to_seal(&key), "other parameters than the key");
    let verdict = key.verify(&[foreign], BFV_PROOF, &range, &Options::new());
    is_refused(verdict, "other parameters than the key");
}

#[test]
fn a_message_is_neither_cut_nor_padded_out_of_its_range() {
    let options = Options::new().insecure_parameters();
    let key = SecretKey::from_bytes(SECRET_KEY).unwrap().public_key();
    is_refused(key.encrypt(&[b"12345"], &options), "it has 5 bytes, and this key takes at most 4");

    let (key, range) = (bfv_sample().0, bfv::MessageRange::new(1..=3).length(2));
    for (message, cause) in [
        (&[1, 2, 3][..], "has 3 values, and its length is 2"),
        (&[1], "zeros to pad it are outside the range"),
        (&[1, 4], "value 1 is outside the range"),
    ] {
        is_refused(key.encrypt(&[message], &range, &options), cause);
    }
    is_refused(key.parameters().read_message(&range, b"[1]"), "zeros to pad it are outside");
}

#[test]
fn every_field_of_seals_files_has_one_value() {
    let key = bfv_sample().0;
    for (place, cause) in [
        (6, "byte 0: this is not the header"),
        (96, "byte 89: this is not the header"),
        (97, "the inner header has a wrong length"),
        (105, "the count of residues is 8193, not 8192"),
    ] {
        let file = changed(BFV_CIPHERTEXT, place, BFV_CIPHERTEXT[place] ^ 1);
        is_refused(key.ciphertext_from_seal(&file), cause);
    }

    // With no special prime, a key's file is a ciphertext's but for one flag.
    let (primes, plain_modulus) = (key.parameters().primes(), key.parameters().plain_modulus());
    let parameters = bfv::Parameters::new(2048, &primes, &[], plain_modulus).unwrap();
    let as_key = |flag| bfv::PublicKey::from_seal(&parameters, &changed(BFV_CIPHERTEXT, 48, flag));
    as_key(1).unwrap();
    is_refused(as_key(2), "the flag of the NTT form is 2, not 1");

    let object = |body: &[u8]| {
        [&BFV_CIPHERTEXT[..8], &(16 + body.len() as u64).to_le_bytes(), body].concat()
    };
    let moduli = [PRIME, 2].map(|modulus| object(&modulus.to_le_bytes())).concat();
    let body = [&[1][..], &1024_u64.to_le_bytes(), &1_u64.to_le_bytes(), &moduli].concat();
    let read = |body: &[u8]| bfv::Parameters::from_seal(&object(body));
    read(&body).unwrap();
    is_refused(read(&changed(&body, 41, 0)), "byte 57: this is not the header");
    is_refused(read(&[&body[..], &[0]].concat()), "unexpected bytes follow the plaintext modulus");
}

//! The library as a user calls it.

use sha2::Digest;
use tacit::boolean::{Bit, Builder, Hash};
use tacit::{ErrorKind, Options, Profile, Proof, Public, Secret, Statement};

const ADDER: &[u8] = b"2 6\n2 2 2\n2 1 1\n2 1 0 2 4 XOR\n2 1 1 3 5 AND\n";

fn message(error: tacit::Error) -> String {
    assert_eq!(error.kind(), ErrorKind::Input, "{error}");
    error.to_string()
}

#[test]
fn every_hash_proves_the_standard_digest_at_the_cost_it_states() {
    let bytes = [0x5a; 137];
    for (name, digest) in [
        ("sha256", sha2::Sha256::digest(bytes).to_vec()),
        ("sha3-256", sha3::Sha3_256::digest(bytes).to_vec()),
        ("keccak256", sha3::Keccak256::digest(bytes).to_vec()),
        ("blake2s", blake2::Blake2s256::digest(bytes).to_vec()),
    ] {
        for profile in [Profile::Fast, Profile::Small] {
            let statement = Statement::built_in(&format!("{name}:137")).unwrap();
            let options = Options::new().profile(profile);
            let (proof, public) =
                tacit::prove(&statement, &Secret::message(&bytes), &options).unwrap();
            assert_eq!(public, Public::from_digest(&digest));
            tacit::verify(
                &statement,
                &public,
                &Proof::from_bytes(proof.as_bytes()).unwrap(),
                &Options::new(),
            )
            .unwrap();

            let cost = statement.cost(&options).unwrap();
            assert_eq!(cost.proof_bytes, proof.as_bytes().len());
            assert_eq!(
                cost.constraints,
                cost.scopes.iter().map(|scope| scope.constraints).sum::<usize>()
            );
        }
    }
}

#[test]
fn bad_names_and_sizes_say_why() {
    for (name, expected) in [
        ("sha257:3", "unknown statement"),
        ("sha256:", "not a whole number"),
        ("sha256:-1", "not a whole number"),
        ("sha256:99999999999999999999999", "beyond every limit"),
        ("sha256:134217729", "over the limit of 134217728"),
        ("keccak-f:199", "takes 200 bytes"),
        ("and", "needs its number of gates"),
        ("xor:1099511627776", "from 1 to 268435456 gates"),
    ] {
        let actual = message(Statement::built_in(name).unwrap_err());
        assert!(actual.contains(expected), "{name}: {actual}");
    }
    let cost = |name| Statement::built_in(name).unwrap().cost(&Options::new());
    assert!(cost("sha256:2900000").is_ok());
    assert!(message(cost("sha256:3000000").unwrap_err()).contains("the limit is 1073741824"));
}

#[test]
fn secrets_are_read_in_any_spelling_and_refused_with_what_was_expected() {
    let statement = Statement::from_bristol(b"0 16\n2 12 4\n1 16\n", &[]).unwrap();
    let output = |file: &[u8]| {
        Ok(tacit::prove(&statement, &Secret::read(&statement, file)?, &Options::new())?
            .1
            .output(0)
            .unwrap())
    };
    for file in [
        &br#"["0ab","7"]"#[..],
        br#"["0xAB", 7]"#,
        b"\xef\xbb\xbf[\r\n\t\"0X00aB\",\r\n\t\" 07\"\r\n]  \r\n\r\n",
    ] {
        assert_eq!(output(file).map_err(message), Ok(vec![0x70, 0xab]));
    }
    for (file, expected) in [
        (&br#"["ab"]"#[..], "line 1, column 1: expected 2 inputs"),
        (br#"["1fed", "7"]"#, "line 1, column 2: input 0 is too wide: expected at most 12 bits"),
        (br#"["fed", 10]"#, "line 1, column 9: input 1 is a bare number"),
        (br#"["fed", "fedz"]"#, "line 1, column 9: input 1 is not hex: digit 4"),
        (br#"["fed", null]"#, "line 1, column 9: input 1 must be a string, not null"),
        (br#"["fed", ""]"#, "line 1, column 9: input 1 has no hex digits"),
        (br#"["fed", "7"#, "line 1, column 10: not valid JSON: the file is cut off"),
        (br#""fed""#, "line 1, column 1: the secret must be an array"),
    ] {
        let actual = message(output(file).unwrap_err());
        assert!(actual.starts_with(expected) && !actual.contains("fed"), "{actual}");
    }
    let too_short = Secret::read(&Statement::built_in("sha256:4").unwrap(), b"abc").unwrap_err();
    assert_eq!(message(too_short), "sha256:4 expects a secret of 4 bytes, and this one has 3");
    assert_eq!(format!("{:?}", Secret::message(b"abc")), "Secret(…)");
}

#[test]
fn public_files_must_match_the_statement() {
    let statement = Statement::from_bristol(ADDER, &[1]).unwrap();
    let (_, public) =
        tacit::prove(&statement, &Secret::inputs([[3], [2]]), &Options::new()).unwrap();
    let read = |text: &str| Public::read(&statement, text.as_bytes()).map_err(message);
    assert_eq!(read(&public.to_json()), Ok(public.clone()));
    assert_eq!(read(r#"{"outputs": ["0x1", "01"], "inputs": [null, "2"]}"#), Ok(public.clone()));
    assert_eq!(Public::from_values(&statement, [[2], [1], [1]]).unwrap(), public);
    for (text, expected) in [
        (r#"{"outputs": ["1", "1"]}"#, "\"inputs\" is missing"),
        (r#"{"inputs": [null, null], "outputs": ["1", "1"]}"#, "input 1 is null, but public"),
        (r#"{"inputs": ["3", "2"], "outputs": ["1", "1"]}"#, "input 0 has a value, but is secret"),
        (r#"{"inputs": [null, "6"], "outputs": ["1", "1"]}"#, "input 1 is too wide"),
        (r#"{"inputs": [null, "2"], "outputs": ["1"]}"#, "expected 2 outputs"),
        (r#"{"inputs": [null, "2"], "outputs": ["1", "1"], "outputs": ["0", "0"]}"#, "given twice"),
    ] {
        assert!(read(text).unwrap_err().contains(expected), "{text}");
    }
    let short = Public::read(&Statement::built_in("sha256:1").unwrap(), br#"{"digest": "abcd"}"#);
    assert!(message(short.unwrap_err()).ends_with("the digest has 2 bytes, and sha256 gives 32"));
}

#[test]
fn values_of_another_statement_are_errors_and_not_panics() {
    let circuit = Statement::from_bristol(ADDER, &[]).unwrap();
    let hash = Statement::built_in("sha256:1").unwrap();
    let (proof, public) =
        tacit::prove(&circuit, &Secret::inputs([[1], [1]]), &Options::new()).unwrap();
    message(tacit::prove(&hash, &Secret::inputs([[1]]), &Options::new()).unwrap_err());
    message(tacit::prove(&circuit, &Secret::message(b"a"), &Options::new()).unwrap_err());
    message(tacit::verify(&hash, &public, &proof, &Options::new()).unwrap_err());
    message(
        tacit::verify(&hash, &Public::from_digest(&[0; 31]), &proof, &Options::new()).unwrap_err(),
    );
    message(
        tacit::verify(
            &Statement::from_bristol(ADDER, &[0]).unwrap(),
            &public,
            &proof,
            &Options::new(),
        )
        .unwrap_err(),
    );
    message(Statement::from_bristol(ADDER, &[2]).unwrap_err());
}

#[test]
fn the_builder_computes_what_its_methods_say() {
    let mut builder = Builder::new();
    let (a, b) = (builder.secret_input(3), builder.public_input(2));
    let (less, equal, either) =
        (builder.less_than(&a, &b), builder.equal(&a, &b), builder.or(a[0], b[0]));
    let outputs = [
        builder.add(&a, &b),
        builder.select(less, &b, &a),
        vec![less, equal, either],
        builder.add(&a, &Bit::constants(5, 3)),
    ];
    outputs.iter().for_each(|output| builder.output(output));
    let statement = builder.finish().unwrap();
    for (a, b) in (0..32u8).map(|n| (n / 4, n % 4)) {
        let (proof, public) =
            tacit::prove(&statement, &Secret::inputs([[a], [b]]), &Options::new()).unwrap();
        let flags = u8::from(a < b) | u8::from(a == b) << 1 | ((a | b) & 1) << 2;
        assert_eq!(
            public,
            Public::from_values(&statement, [[b], [a + b], [a.max(b)], [flags], [a + 5]]).unwrap()
        );
        tacit::verify(&statement, &public, &proof, &Options::new()).unwrap();
    }
}

#[test]
fn the_builder_hashes_bytes_in_the_order_written() {
    let mut builder = Builder::new();
    let (first, second) = (builder.secret_input(16), builder.public_input(8));
    let inner = builder.hash_bytes(Hash::Keccak256, &[&first, &second]);
    let outer = builder.hash_bytes(Hash::Sha256, &[&inner]);
    builder.output(&outer);
    let (_, public) =
        tacit::prove(&builder.finish().unwrap(), &Secret::inputs(["ab", "c"]), &Options::new())
            .unwrap();
    assert_eq!(
        public.output(0).unwrap(),
        sha2::Sha256::digest(sha3::Keccak256::digest(b"abc"))[..]
    );
}

#[test]
fn the_builder_reports_misuse_when_it_finishes() {
    let foreign = Builder::new().secret_input(9);
    type Misuse<'a> = &'a dyn Fn(&mut Builder);
    let misuses: [(Misuse<'_>, &str); 4] = [
        (&|builder| builder.output(&foreign), "another builder"),
        (
            &|builder| drop(builder.hash_bytes(Hash::Sha256, &[&Bit::constants(0, 9)])),
            "not whole bytes",
        ),
        (&|builder| drop(builder.secret_input(0)), "no bits"),
        (&|builder| drop(builder.secret_input(usize::MAX)), "more than 268435456"),
    ];
    for (misuse, expected) in misuses {
        let mut builder = Builder::new();
        misuse(&mut builder);
        assert!(message(builder.finish().unwrap_err()).contains(expected));
    }
}

#[test]
fn a_ticket_outlives_its_ring_and_moves_to_another_thread() {
    use tacit::ring::{self, Curve, Ring, SecretKey, Slot, Validators};
    let (key, slot) = (SecretKey::from_bytes(&[7; 32]).unwrap(), Slot::new(1, [0; 32]));
    let mut validators = Validators::new(Curve::Bn254);
    validators.push(&key.public_key(Curve::Bn254).unwrap()).unwrap();
    let ring = || Ring::build(&validators, &ring::Options::new()).unwrap();
    let ticket = ring().member(&key).unwrap().ticket(&slot).unwrap();
    let signature = std::thread::spawn(move || ticket.sign(b"list")).join().unwrap().unwrap();
    ring().verify(&slot, b"list", &signature).unwrap();
}

#[test]
fn a_claim_of_the_wrong_shape_is_rejected_by_name() {
    use tacit::range::{self, Interval, Opening};
    use tacit::{System, lattice, quadratic};
    let rejects = |verdict: tacit::Result<()>, cause: &str| {
        let error = verdict.unwrap_err();
        assert!(
            error.kind() == ErrorKind::Rejected && error.to_string().contains(cause),
            "{error}"
        );
    };

    let statement = Statement::built_in("and:1").unwrap();
    let pinned = Options::new().system(System::HonkIpa);
    let (proof, public) = tacit::prove(&statement, &Secret::inputs([[1]]), &pinned).unwrap();
    let mut relabelled = proof.as_bytes().to_vec();
    relabelled[4] = tacit_core::header::Kind::QesaProof as u8;
    let relabelled = Proof::from_bytes(relabelled).unwrap();
    rejects(tacit::verify(&statement, &public, &relabelled, &pinned), "honk-ipa was asked for");

    let (byte, openings) = (Interval::bits(8).unwrap(), [Opening::new(1).unwrap()]);
    let (proof, commitments) = range::prove(&byte, &openings, &range::Options::new()).unwrap();
    rejects(range::verify(&byte, &[], &proof, &range::Options::new()), "values, not 0");

    let (mut equations, options) = (quadratic::Equations::new(), quadratic::Options::new());
    let value = equations.committed();
    equations.require_in(&value, &byte);
    let (proof, _) = equations.prove(&openings, &[], &options).unwrap();
    rejects(
        equations.verify(&[commitments.clone(), commitments].concat(), &proof, &options),
        "commitment",
    );

    let key =
        lattice::SecretKey::generate(lattice::Parameters::insecure(64, 8191, 4).unwrap()).unwrap();
    let (key, options) = (key.public_key(), lattice::Options::new().insecure_parameters());
    let (ciphertexts, proof) = key.encrypt(&[b"abc"], &options).unwrap();
    rejects(
        key.verify(&ciphertexts, &proof[..proof.len() - 1], &options),
        "bytes after its header",
    );
}

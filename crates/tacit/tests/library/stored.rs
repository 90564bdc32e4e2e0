//! Files that earlier versions wrote. They are never regenerated: a failure here means that
//! users' stored files would stop working.

use sha2::Digest;
use tacit::{Options, Origin, Proof, ProvingKey, Public, Secret, Statement, VerifyingKey};

#[test]
fn vole_proofs_of_format_1() {
    let adder = Statement::from_bristol(include_bytes!("../samples/full-adder.txt"), &[1]).unwrap();
    let samples: [(Statement, &[u8], &[u8]); 2] = [
        (
            adder,
            include_bytes!("../samples/vole-1-adder.json"),
            include_bytes!("../samples/vole-1-adder.proof"),
        ),
        (
            Statement::built_in("sha256").unwrap(),
            include_bytes!("../samples/vole-1-sha256.json"),
            include_bytes!("../samples/vole-1-sha256.proof"),
        ),
    ];
    for (statement, public, proof) in samples {
        let public = Public::read(&statement, public).unwrap();
        let proof = Proof::from_bytes(proof).unwrap();
        tacit::verify(&statement, &public, &proof, &Options::new().context(b"\x01")).unwrap();
    }
}

#[test]
fn groth16_keys_and_proofs_of_format_1() {
    let options = Options::new();
    let proving_key =
        ProvingKey::from_bytes(&include_bytes!("../samples/groth16-1-proving.key")[..], &options)
            .unwrap();
    let verifying_key =
        VerifyingKey::from_bytes(include_bytes!("../samples/groth16-1-verifying.key"), &options)
            .unwrap();
    let public =
        Public::read(verifying_key.statement(), include_bytes!("../samples/vole-1-adder.json"))
            .unwrap();
    let stored =
        Proof::from_bytes(&include_bytes!("../samples/groth16-1-adder.proof")[..]).unwrap();
    let (fresh, _) = proving_key.prove(&Secret::inputs([[2], [1]]), &options).unwrap();
    verifying_key.verify_batch(&[(&public, &stored), (&public, &fresh)], &options).unwrap();

    assert!(proving_key.is_from_one_party() && proving_key.verifying_key() == verifying_key);
    assert_eq!((verifying_key.origin(), verifying_key.binds_context()), (&Origin::Unknown, false));
    let refusal = verifying_key.verify(&public, &stored, &options.context(b"\x01")).unwrap_err();
    assert_eq!(refusal.cause(), Some(&tacit::Cause::ContextlessKey));
}

/// The first has a domain of 192 points, and the second is from a ceremony.
#[test]
fn groth16_keys_and_proofs_of_format_2() {
    let options = Options::new().context(b"\x01");
    for (name, secret) in
        [("thirds", Secret::inputs([[1]])), ("ceremony", Secret::inputs([[2], [1]]))]
    {
        let key =
            ProvingKey::from_bytes(sample(&format!("groth16-2-{name}-proving.key")), &options)
                .unwrap();
        let verifying =
            VerifyingKey::from_bytes(&sample(&format!("groth16-2-{name}-verifying.key")), &options)
                .unwrap();
        let (fresh, public) = key.prove(&secret, &options).unwrap();
        let stored = Proof::from_bytes(sample(&format!("groth16-2-{name}.proof"))).unwrap();
        verifying.verify_batch(&[(&public, &stored), (&public, &fresh)], &options).unwrap();
        match verifying.origin() {
            Origin::Ceremony { key: steps, .. } => assert_eq!(
                (name, &*steps[0].name, steps[1].is_beacon),
                ("ceremony", "sample", true)
            ),
            origin => assert_eq!((name, origin), ("thirds", &Origin::OneParty)),
        }
    }
    let mut as_first_version = sample("groth16-2-thirds-proving.key");
    as_first_version[5] = 1;
    assert!(
        ProvingKey::from_bytes(as_first_version, &options)
            .unwrap_err()
            .to_string()
            .contains("do not fit a domain of 192")
    );
}

/// The client's proof also pins the relation's identifier, and so its program.
#[test]
fn wrap_proofs_and_keys_of_format_1() {
    let adder = Statement::from_bristol(include_bytes!("../samples/full-adder.txt"), &[1]).unwrap();
    let options = Options::new().context(b"\x01");
    let public = Public::read(&adder, include_bytes!("../samples/vole-1-adder.json")).unwrap();
    let [client, wrapped] = [
        &include_bytes!("../samples/wrap-1-adder.proof")[..],
        include_bytes!("../samples/wrap-1-wrapped.proof"),
    ]
    .map(|bytes| Proof::from_bytes(bytes).unwrap());
    tacit::verify(&adder, &public, &client, &options).unwrap();
    let key = VerifyingKey::from_bytes(include_bytes!("../samples/wrap-1-verifying.key"), &options)
        .unwrap();
    key.verify(&public, &wrapped, &options).unwrap();
}

/// The hash is `poseidon2:3`, and the rows are the adder's, from its `.r1cs`.
#[test]
fn keys_that_describe_a_hash_or_rows() {
    let file = |name: &str| sample(&format!("descriptions-1/{name}"));
    let (plain, bound) = (Options::new(), Options::new().context(b"\x01"));
    for (name, options, public, secret) in [
        ("honk-hash", &bound, "hash.json", Some(b"abc".to_vec())),
        ("honk-rows", &bound, "rows.json", Some(file("rows.wtns"))),
        ("groth16-rows", &plain, "rows.json", Some(file("rows.wtns"))),
        // A relayer's proving key is too large to store.
        ("wrap-rows", &bound, "rows.json", None),
    ] {
        let verifying =
            VerifyingKey::from_bytes(&file(&format!("{name}-verifying.key")), options).unwrap();
        let public = Public::read(verifying.statement(), &file(public)).unwrap();
        let stored = Proof::from_bytes(file(&format!("{name}.proof"))).unwrap();
        verifying.verify(&public, &stored, options).unwrap();

        let Some(secret) = secret else { continue };
        let key = ProvingKey::from_bytes(file(&format!("{name}-proving.key")), options).unwrap();
        let secret = Secret::read(key.statement(), &secret).unwrap();
        let (fresh, _) = key.prove(&secret, options).unwrap();
        verifying.verify(&public, &fresh, options).unwrap();
    }
}

/// A key stores its rows, but its witness comes from today's gadgets, which must still match them.
#[test]
fn the_rows_of_built_in_statements_never_change() {
    let mut hasher = sha2::Sha256::new();
    for name in [
        "sha256:65",
        "sha3-256:3",
        "keccak256:137",
        "blake2s:65",
        "poseidon:500",
        "poseidon2:94",
        "mimc:32",
        "keccak-f",
        "and:9",
        "xor:9",
    ] {
        hasher.update(Statement::built_in(name).unwrap().to_r1cs(&Options::new()).unwrap());
    }
    assert_eq!(
        hex::encode(hasher.finalize()),
        "2ef81cf4d3084920e14ee8e3b72c2767c0f40d5f72e5eea5b946413e15d181e6"
    );
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn qesa_proofs_of_format_1() {
    let adder = Statement::from_bristol(&sample("full-adder.txt"), &[1]).unwrap();
    for (statement, public, proof) in [
        (adder, "vole-1-adder.json", "qesa-1-adder.proof"),
        (Statement::built_in("poseidon").unwrap(), "qesa-1-poseidon.json", "qesa-1-poseidon.proof"),
    ] {
        let public = Public::read(&statement, &sample(public)).unwrap();
        let proof = Proof::from_bytes(sample(proof)).unwrap();
        tacit::verify(&statement, &public, &proof, &Options::new().context(b"\x01")).unwrap();
    }
}

#[test]
fn range_and_quadratic_proofs_of_format_1() {
    use tacit::range::{self, Commitment, Interval, Opening};
    let commitments = Commitment::read_all(&sample("range-1-commitments.json")).unwrap();
    let interval = Interval::new(-5, 1000).unwrap();
    let openings = Opening::read_all(&sample("range-1-openings.json")).unwrap();
    assert!(openings.iter().map(Opening::commitment).eq(commitments.iter().copied()));
    for system in ["digits", "qesa", "qesa-short", "bulletproofs"] {
        range::verify(
            &interval,
            &commitments,
            &sample(&format!("range-1-{system}.proof")),
            &range::Options::new().context(b"\x01"),
        )
        .unwrap();
    }

    let mut equations = tacit::quadratic::Equations::new();
    let [x, y, product] = [(); 3].map(|()| equations.committed());
    equations.require_in(&x, &interval);
    equations.require_products(&[(&x, &y)], &product);
    equations
        .verify(
            &commitments,
            &sample("quadratic-1.proof"),
            &tacit::quadratic::Options::new().context(b"\x01"),
        )
        .unwrap();
}

#[test]
fn shuffle_keys_lists_and_proofs_of_format_1() {
    use tacit::shuffle::{Ciphertexts, PublicKey, SecretKey};
    let [input, output] = ["shuffle-1-input.list", "shuffle-1-output.list"]
        .map(|name| Ciphertexts::from_bytes(sample(name)).unwrap());
    PublicKey::from_bytes(&sample("shuffle-1-public.key"))
        .unwrap()
        .verify(
            &input,
            &output,
            &sample("shuffle-1.proof"),
            &tacit::shuffle::Options::new().context(b"\x01"),
        )
        .unwrap();
    let ballots =
        SecretKey::from_bytes(&sample("shuffle-1-secret.key")).unwrap().decrypt(&input).unwrap();
    assert!(ballots.iter().flatten().eq(["yes", "", "a ballot that is longer than one point"]));
}

#[test]
fn lattice_keys_ciphertexts_and_proofs_of_format_1() {
    use tacit::lattice::{self, Ciphertext, PublicKey, SecretKey};
    let secret = SecretKey::from_bytes(&sample("lattice-1-secret.key")).unwrap();
    let public = PublicKey::from_bytes(&sample("lattice-1-public.key")).unwrap();
    for method in ["fast-ristretto", "fast-secp256k1", "paper-ristretto", "paper-secp256k1"] {
        let ciphertext =
            Ciphertext::from_bytes(&sample(&format!("lattice-1-{method}.ciphertext")), &public)
                .unwrap();
        assert!(secret.decrypt(&ciphertext).is_err());
        public
            .verify(
                std::slice::from_ref(&ciphertext),
                &sample(&format!("lattice-1-{method}.proof")),
                &lattice::Options::new().context(b"\x01"),
            )
            .unwrap();
        assert_eq!(secret.decrypt(&ciphertext).unwrap(), b"abc");
    }
}

#[test]
fn a_lattice_proof_of_two_ciphertexts_of_format_1() {
    use tacit::lattice::{self, Ciphertext, SecretKey};
    let secret = SecretKey::from_bytes(&sample("lattice-1-secret.key")).unwrap();
    let (public, options) = (secret.public_key(), lattice::Options::new().context(b"\x01"));
    let mut ciphertexts = ["second", "first"].map(|name| {
        Ciphertext::from_bytes(&sample(&format!("lattice-1-two/{name}.ciphertext")), &public)
            .unwrap()
    });
    let proof = sample("lattice-1-two/both.proof");
    assert!(public.verify(&ciphertexts, &proof, &options).is_err());
    ciphertexts.reverse();
    public.verify(&ciphertexts, &proof, &options).unwrap();
    assert_eq!(ciphertexts.map(|own| secret.decrypt(&own).unwrap()), [b"one", b"two"]);
}

/// These are also the test vectors of the specification.
#[test]
fn rings_and_signatures_of_format_1() {
    use tacit::ring::{self, Ring, SecretKey, Slot, Validators};
    for name in ["bls12-381", "bn254", "honk-ipa"] {
        let stored = Ring::from_bytes(sample(&format!("ring-1-{name}.ring"))).unwrap();
        let slot = Slot::new(7, [0x11; 32]);
        let keys = [1, 2, 3]
            .map(|secret| SecretKey::from_bytes(&[&[0; 31][..], &[secret]].concat()).unwrap());
        let mut validators = Validators::new(stored.curve());
        keys.iter()
            .for_each(|key| validators.push(&key.public_key(stored.curve()).unwrap()).unwrap());
        assert_eq!(
            Ring::build(&validators, &ring::Options::new().system(stored.system()))
                .unwrap()
                .digest(),
            stored.digest()
        );
        let verified =
            stored.verify(&slot, b"abc", &sample(&format!("ring-1-{name}.signature"))).unwrap();
        assert_eq!(
            verified.key_image(),
            stored.member(&keys[1]).unwrap().ticket(&slot).unwrap().key_image()
        );
    }
}

/// The sample ends before the powers of τ, which are long and which a verifier does not read.
#[test]
fn a_honk_kzg_ring_and_signature_of_format_1() {
    let mut bytes = sample("ring-1-honk-kzg.head");
    bytes.resize(u64::from_le_bytes(bytes.as_chunks().0[1]) as usize, 0);
    tacit_core::file::seal(&mut bytes);
    let ring = tacit::ring::Ring::from_bytes(bytes).unwrap();
    let slot = tacit::ring::Slot::new(7, [0x11; 32]);
    ring.verify(&slot, b"abc", &sample("ring-1-honk-kzg.signature")).unwrap();
}

/// A proof with no key also pins its statement's trace.
#[test]
fn honk_keys_and_proofs_of_format_1() {
    let options = Options::new().context(b"\x01");
    let proof = |name: &str| Proof::from_bytes(sample(name)).unwrap();
    let proving_key = ProvingKey::from_bytes(sample("honk-1-proving.key"), &options).unwrap();
    let verifying_key =
        VerifyingKey::from_bytes(&sample("honk-1-verifying.key"), &options).unwrap();
    let (fresh, public) = proving_key.prove(&Secret::inputs([[2], [1]]), &options).unwrap();
    proving_key.check().unwrap();
    verifying_key
        .verify_batch(&[(&public, &fresh), (&public, &proof("honk-1-kzg.proof"))], &options)
        .unwrap();
    for hash in ["sha256", "keccak256", "blake2s", "poseidon", "poseidon2", "mimc"] {
        let statement = Statement::built_in(hash).unwrap();
        let (_, public) = statement.witness(&Secret::message(b"abc")).unwrap();
        tacit::verify(&statement, &public, &proof(&format!("honk-1-ipa-{hash}.proof")), &options)
            .unwrap();
    }
}

#[test]
fn a_signing_history_of_format_1() {
    use tacit::ring::{Ring, SecretKey, Slot};
    let history = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&history, sample("signing-1.history")).unwrap();
    let key = SecretKey::from_bytes(&[&[0; 31][..], &[2]].concat()).unwrap();
    let member = Ring::from_bytes(sample("ring-1-bls12-381.ring")).unwrap().member(&key).unwrap();
    let ticket = member.with_history(&history).ticket(&Slot::new(7, [0x11; 32])).unwrap();
    assert!(ticket.sign(b"abd").unwrap_err().to_string().contains("another list"));
    ticket.sign(b"abc").unwrap();
}

/// A proof with no key pins its statement's rows, and a key's witness needs the same lowering as its rows had.
#[test]
fn whir_proofs_and_memory_of_format_1() {
    let memory = crate::fuzzing::seeds::memory();
    let adder = Statement::from_bristol(&sample("full-adder.txt"), &[1]).unwrap();
    let rows = Statement::built_in("sha256:3").unwrap().to_r1cs(&Options::new()).unwrap();
    for (statement, public, proof) in [
        (&adder, "vole-1-adder.json", "whir-1-adder.proof"),
        (&Statement::from_r1cs(&rows).unwrap(), "whir-1-sha256.json", "whir-1-sha256.proof"),
        (&memory, "whir-1-memory.json", "whir-1-memory.proof"),
        (&memory, "whir-1-memory.json", "honk-1-ipa-memory.proof"),
    ] {
        let public = Public::read(statement, &sample(public)).unwrap();
        let proof = Proof::from_bytes(sample(proof)).unwrap();
        tacit::verify(statement, &public, &proof, &Options::new().context(b"\x01")).unwrap();
    }
    assert_eq!(
        hex::encode(sha2::Sha256::digest(memory.to_r1cs(&Options::new()).unwrap())),
        "1f72c4ccaae12dcd015e7afe16f5abf5037c258fd1d97ab7dfd747b30f61d5bf"
    );
}

#[test]
fn an_election_of_format_1() {
    use tacit::election::{Election, receipt};
    let election =
        Election::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/election-1")).unwrap();
    let votes = [("yes".to_owned(), 2), ("no".to_owned(), 1)];
    assert!(election.faults().is_empty() && election.tally().unwrap().votes == votes);
    assert!(election.receipts().contains(&receipt(&sample("election-1.ballot"))));

    // The stored key still gives the stored join and deal, and the complaint is a true proof of an unjust one.
    let home = tempfile::tempdir().unwrap();
    let (folder, secret) = (home.path().join("public"), home.path().join("secret"));
    std::fs::create_dir(&folder)
        .and(std::fs::write(&secret, sample("election-1-trustee.key")))
        .unwrap();
    for name in ["manifest", "join.2", "join.3", "deal.2", "deal.3", "complaint.2"] {
        std::fs::write(folder.join(name), sample(&format!("election-1/{name}"))).unwrap();
    }
    let mut again = Election::open(&folder).unwrap();
    again.join("Ann", &secret).and_then(|()| again.deal(&secret)).unwrap();
    assert!(
        again.digest() == election.digest()
            && again.next().to_string().ends_with("Bob (complaint.2)")
    );
}

/// A record whose name was no longer looked for would bind nothing, and nobody would notice.
#[test]
fn a_trustees_records_of_format_1() {
    let home = tempfile::tempdir().unwrap();
    let (folder, key) = (home.path().join("public"), "election-1-trustee.key");
    std::fs::create_dir(&folder).unwrap();
    for file in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/election-1")).unwrap()
    {
        let file = file.unwrap();
        std::fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    let put = |name: &str, bytes: &[u8]| std::fs::write(home.path().join(name), bytes).unwrap();
    let records =
        ["roster", "election", "box"].map(|what| (what, format!("{key}.10c343f0.{what}")));
    put(key, &sample(key));
    records.iter().for_each(|(_, name)| put(name, &sample(name)));

    let mut election = tacit::election::Election::open(&folder).unwrap();
    let closed = election.box_digest().unwrap();
    election.mix(home.path().join(key), &closed).unwrap();
    for (what, name) in &records {
        let mut another = sample(name);
        another[..8].fill(b'0');
        put(name, &another);
        let refusal = election.mix(home.path().join(key), &closed).unwrap_err().to_string();
        assert!(refusal.contains(&format!("has worked on another {what}")), "{refusal}");
        put(name, &sample(name));
    }
}

#[test]
fn a_bfv_ciphertext_and_proof_of_format_1() {
    use tacit::lattice::{self, bfv};
    let parameters = bfv::Parameters::from_seal(&sample("bfv-1.parameters")).unwrap();
    let key = bfv::PublicKey::from_seal(&parameters, &sample("bfv-1.key")).unwrap();
    let ciphertext = key.ciphertext_from_seal(&sample("bfv-1.ciphertext")).unwrap();
    assert!(ciphertext.to_seal(&key).unwrap() == sample("bfv-1.ciphertext"));
    let (range, options) =
        (bfv::MessageRange::new(-3..=3).length(4), lattice::Options::new().context(b"\x01"));
    key.verify(&[ciphertext], &sample("bfv-1.proof"), &range, &options).unwrap();
}

#[test]
fn a_balance_of_format_1() {
    use tacit::balance::{Balance, Options};
    let coins = [(120, 1), (100, 2), (17, 3)].map(|(value, blinding)| {
        let blinding = std::array::from_fn(|place| if place == 0 { blinding } else { 0 });
        tacit::range::Opening::with_blinding(value, &blinding).unwrap().commitment()
    });
    let (proof, options) = (sample("balance-1.proof"), Options::new().context(b"\x01"));
    Balance::new().fee(3).verify(&coins[..1], &coins[1..], &proof, &options).unwrap();
}

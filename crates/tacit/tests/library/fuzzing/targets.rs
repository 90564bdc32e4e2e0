//! Every parser, with seeds and with the work that follows a parse. A target may return anything, but
//! may not panic, hang, take much memory or accept a changed proof. `fuzz/` runs the same ones.

use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

use tacit::balance::{self, Balance};
use tacit::ceremony::{self, Zkey};
use tacit::election::{Polling, Step};
use tacit::program::Calculator;
use tacit::range::{self, Commitment, Interval, Opening};
use tacit::ring::{self, Ring, Slot, Validators};
use tacit::{
    Ceremony, Options, Proof, ProvingKey, Public, Result, Run, Secret, Statement, Subject, System,
    VerifyingKey, lattice, shuffle,
};
use tacit_core::Error;
use tacit_dlog::election::{State, Trustee};

use super::seeds::{self, data, nested, sample, samples};

const CONTEXT: &[u8] = b"\x01";
/// A statement or key may rightly ask for long work, which is not done beyond this size.
const SMALL: usize = 1 << 10;

pub struct Target {
    pub name: &'static str,
    /// Whether its seeds come from the folder `TACIT_DATA`.
    pub needs_data: bool,
    /// Each of these runs without an error.
    pub seeds: fn() -> Vec<Vec<u8>>,
    pub run: fn(&[u8]) -> Result<()>,
}

pub const fn target(
    name: &'static str,
    seeds: fn() -> Vec<Vec<u8>>,
    run: fn(&[u8]) -> Result<()>,
) -> Target {
    Target { name, needs_data: false, seeds, run }
}

pub const TARGETS: &[Target] = &[
    target("bristol", seeds::bristol, bristol),
    target("circom", seeds::circom, circom),
    target("values", seeds::values, values),
    target("proving-key", || samples(|name| name.ends_with("-proving.key")), proving_key),
    target("verifying-key", seeds::verifying_keys, verifying_key),
    target("subject", seeds::subjects, subject),
    target("inputs", seeds::inputs, inputs),
    target("symbols", seeds::symbols, symbols),
    target("proof", seeds::proofs, proof),
    target("range-and-shuffle", seeds::ranges_and_shuffles, range_or_shuffle),
    target("balance", || vec![sample("balance-1.proof").into()], balance),
    target("election", election_files, election),
    target("polling", || election_files()[..BEFORE_THE_BOX].into(), polling),
    target("ballot", || vec![sample("election-1.ballot").into()], ballot),
    target("complaint", || vec![nested("election-1", COMPLAINT)], complaint),
    target("trustee", || vec![sample("election-1-trustee.key").into()], trustee),
    target("lattice-statement", lattice_proofs, lattice_statement),
    target("lattice", || samples(|name| name.starts_with("lattice")), lattice),
    target("seal", || samples(|name| name.starts_with("bfv")), seal),
    target("ring", seeds::rings, ring),
    target("kzg-ring", || samples(|name| name.starts_with("ring-1-honk-kzg")), kzg_ring),
    target("history", || vec![sample("signing-1.history").into()], history),
    target("validators-and-keystore", seeds::validators_and_keystores, validators_or_keystore),
    Target {
        needs_data: true,
        ..target("zkey", || vec![data("circom/ordering/circuit.zkey")], zkey)
    },
    target("noir", || samples(|name| name.starts_with("noir-square")), noir),
    Target { needs_data: true, ..target("programs", seeds::programs, witness_or_module) },
    target("ptau", || vec![seeds::ptau(6)], ptau),
    target("ceremony", || vec![CEREMONY.1.clone()], ceremony_key),
];

pub static ADDER: LazyLock<(Statement, Public)> = LazyLock::new(|| {
    let statement = Statement::from_bristol(sample("full-adder.txt"), &[1]).unwrap();
    let public = Public::read(&statement, sample("vole-1-adder.json")).unwrap();
    (statement, public)
});

fn options(system: System) -> Options {
    if system == System::Groth16 { Options::new() } else { Options::new().context(CONTEXT) }
}

/// With a right length and checksum, so that a change reaches the parser behind them.
fn resealed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if bytes.len() >= 20 && tacit_core::header::is_ours(&bytes) && bytes[6..8] == [0, 0] {
        tacit_core::file::seal(&mut bytes);
    }
    bytes
}

fn is_sample(bytes: &[u8]) {
    assert!(samples(|_| true).iter().any(|sample| sample == bytes), "a changed proof was accepted");
}

fn bristol(bytes: &[u8]) -> Result<()> {
    let statement = Statement::from_bristol(bytes, &[])?;
    let widths = statement.input_bits();
    if widths.iter().chain(&statement.output_bits()).sum::<usize>() < SMALL {
        let secret = Secret::inputs(widths.iter().map(|_| [1]));
        let (proof, public) = tacit::prove(&statement, &secret, &Options::new())?;
        assert!(statement.witness(&secret).unwrap().1 == public);
        tacit::verify(&statement, &public, &proof, &Options::new()).unwrap();
    }
    Ok(())
}

fn circom(bytes: &[u8]) -> Result<()> {
    static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(seeds::circom);
    let (rows, witness) =
        if bytes.starts_with(b"wtns") { (&*FILES[0], bytes) } else { (bytes, &*FILES[1]) };
    let statement = Statement::from_r1cs(rows)?;
    let secret = Secret::read(&statement, witness)?;
    statement.loose_wires(&secret)?;
    Statement::from_r1cs(&statement.to_r1cs(&Options::new())?).unwrap();
    let options = Options::new().system(System::Qesa);
    let (proof, public) = tacit::prove(&statement, &secret, &options)?;
    tacit::verify(&statement, &public, &proof, &options).unwrap();
    Ok(())
}

/// An artifact or its inputs.
fn noir(bytes: &[u8]) -> Result<()> {
    let (artifact, inputs) = match bytes {
        [b'{', ..] => (bytes, sample("noir-square.toml")),
        _ => (sample("noir-square.json"), bytes),
    };
    let statement = Statement::from_noir(artifact)?;
    statement.witness(&Secret::read(&statement, inputs)?).map(drop)
}

/// nargo's witness, circom's module, or its inputs.
fn witness_or_module(bytes: &[u8]) -> Result<()> {
    static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(seeds::programs);
    if bytes.starts_with(b"\x1f") {
        let statement = Statement::from_noir(&data("noir/fold/program.json"))?;
        return statement.witness(&Secret::read(&statement, bytes)?).map(drop);
    }
    let statement = Statement::from_r1cs(&data("circom/programs/inputs/circuit.r1cs"))?;
    let (module, inputs) =
        if bytes.starts_with(b"\0") { (bytes, &*FILES[2]) } else { (&*FILES[1], bytes) };
    let calculator = Calculator::new(module, &Subject::Statement(statement.clone()), &Run::new())?;
    statement.witness(&calculator.witness(inputs)?).map(drop)
}

/// Secret and public files of each shape, names of statements, and numbers.
fn values(bytes: &[u8]) -> Result<()> {
    static STATEMENTS: LazyLock<[Statement; 4]> = LazyLock::new(|| {
        let [sha256, poseidon] =
            ["sha256", "poseidon:3"].map(|name| Statement::built_in(name).unwrap());
        [ADDER.0.clone(), sha256, poseidon, Statement::from_r1cs(&seeds::circom()[0]).unwrap()]
    });
    let text = String::from_utf8_lossy(bytes);
    let mut results = vec![
        Secret::read(&ADDER.0, bytes).map(drop),
        Commitment::read_all(bytes).map(drop),
        Opening::read_all(bytes).map(drop),
        text.parse::<range::Integer>().map(drop),
        text.parse::<tacit::r1cs::Element>().map(drop),
    ];
    let size = text.split_once(':').and_then(|(_, size)| size.trim().parse().ok());
    // The limit is 2^28, and a chain within it is built.
    if !size.is_some_and(|size| (SMALL..=1 << 28).contains(&size)) {
        results.push(Statement::built_in(&text).map(drop));
    }
    results.extend(STATEMENTS.iter().map(|statement| {
        let public = Public::read(statement, bytes)?;
        assert!(Public::read(statement, public.to_json().as_bytes()).unwrap() == public);
        Ok(())
    }));
    any(results)
}

fn any(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    results.into_iter().reduce(Result::or).unwrap()
}

fn use_key(key: &ProvingKey, secret: impl FnOnce(&Statement) -> Result<Secret>) -> Result<()> {
    key.cost();
    let (options, checked) = (options(key.system()), key.check());
    let (proof, public) = key.prove(&secret(key.statement())?, &options)?;
    key.verifying_key().verify(&public, &proof, &options).and(checked)
}

fn proving_key(bytes: &[u8]) -> Result<()> {
    let key = ProvingKey::from_bytes(resealed(bytes), &Options::new())?;
    use_key(&key, |statement| {
        Ok(match statement.input_bits().len() {
            0 => Secret::message(b"abc"),
            1 => Secret::inputs([[1]]),
            _ => Secret::inputs([[2], [1]]),
        })
    })
}

fn zkey(bytes: &[u8]) -> Result<()> {
    static WITNESS: LazyLock<Vec<u8>> = LazyLock::new(|| data("circom/ordering/witness.wtns"));
    use_key(&ProvingKey::from_bytes(bytes, &Options::new())?, |statement| {
        Secret::read(statement, &WITNESS)
    })
}

fn ptau(bytes: &[u8]) -> Result<()> {
    let options = Options::new().ceremony(&Ceremony::from_bytes(bytes)?);
    let key = tacit::setup(&ADDER.0, &options.clone().system(System::HonkKzg))?;
    use_key(&key, |_| Ok(Secret::inputs([[2], [1]]))).unwrap();
    ceremony::start(&ADDER.0, &options).map(drop)
}

/// Its options, and a key with one contribution.
static CEREMONY: LazyLock<(Options, Vec<u8>)> = LazyLock::new(|| {
    let options = Options::new().ceremony(&Ceremony::from_bytes(seeds::ptau(4)).unwrap());
    let first = Zkey::from_bytes(ceremony::start(&ADDER.0, &options).unwrap().0).unwrap();
    let (next, _) = first.contribute(&ADDER.0, "a name", &options).unwrap();
    (options, next)
});

fn ceremony_key(bytes: &[u8]) -> Result<()> {
    let key = Zkey::from_bytes(bytes)?;
    key.verify(&ADDER.0, &[], &CEREMONY.0)?;
    key.import(&ADDER.0, None, &CEREMONY.0).unwrap();
    Ok(())
}

fn verifying_key(bytes: &[u8]) -> Result<()> {
    let key = VerifyingKey::from_bytes(&resealed(bytes), &Options::new())?;
    VerifyingKey::from_bytes(&key.to_bytes(), &Options::new()).unwrap();
    tacit::evm::contract(&key).ok();
    if key.system() == System::Groth16 && key.binds_context() {
        let is_adder = key.statement().input_bits().len() == 2;
        let (name, public) = if is_adder {
            ("ceremony", ADDER.1.clone())
        } else {
            ("thirds", Statement::built_in("and:130")?.witness(&Secret::inputs([[1]]))?.1)
        };
        let proof = Proof::from_bytes(sample(&format!("groth16-2-{name}.proof")))?;
        return key.verify(&public, &proof, &Options::new().context(b"\x01"));
    }
    let proof = match key.system() {
        System::HonkKzg => "honk-1-kzg.proof",
        System::Wrap => "wrap-1-wrapped.proof",
        _ => "groth16-1-adder.proof",
    };
    let public = Public::read(key.statement(), sample("vole-1-adder.json")).or_else(|_| {
        Ok::<_, tacit::Error>(Public::from_elements(&ADDER.1.to_elements(&ADDER.0)?))
    })?;
    key.verify(&public, &Proof::from_bytes(sample(proof))?, &options(key.system()))
}

/// Any statement or key, which is told by its content.
fn subject(bytes: &[u8]) -> Result<()> {
    let file = |name: &str| nested("descriptions-1", name);
    match Subject::from_bytes(resealed(bytes), &[], &Options::new())? {
        Subject::Statement(_) => Ok(()),
        Subject::ProvingKey(key) => {
            let read = |secret: &[u8]| Secret::read(key.statement(), secret);
            let secret = read(b"abc")
                .or_else(|_| read(&file("rows.wtns")))
                .or_else(|_| read(sample("noir-square.toml")))?;
            let (proof, public) = key.prove(&secret, &Options::new())?;
            key.verifying_key().verify(&public, &proof, &Options::new())
        }
        Subject::VerifyingKey(key) => {
            let verify = |proof: &str, public: &str| {
                let public = Public::read(key.statement(), &file(public))?;
                key.verify(&public, &Proof::from_bytes(file(proof))?, &options(key.system()))
            };
            match key.system() {
                System::Wrap => verify("wrap-rows.proof", "rows.json"),
                System::HonkKzg => verify("honk-hash.proof", "hash.json")
                    .or_else(|_| verify("honk-rows.proof", "rows.json")),
                _ => verify("groth16-rows.proof", "rows.json")
                    .or_else(|_| verify("noir.proof", "noir.json")),
            }
        }
    }
}

/// The JSON of a circuit's inputs, which a hash never takes.
fn inputs(bytes: &[u8]) -> Result<()> {
    static STATEMENTS: LazyLock<[Statement; 2]> = LazyLock::new(|| {
        [Statement::built_in("sha256"), Statement::from_noir(sample("noir-square.json"))]
            .map(Result::unwrap)
    });
    let ([hash, program], run) = (&*STATEMENTS, Run::new());
    assert!(Secret::read_inputs(hash, bytes, &run).is_err());
    any([&ADDER.0, program].map(|statement| {
        statement.witness(&Secret::read_inputs(statement, bytes, &run)?).map(drop)
    }))
}

/// circom's `.sym`, which must name both of these wires.
fn symbols(bytes: &[u8]) -> Result<()> {
    let names = tacit_programs::circom::symbols::names(bytes, &[1, 2])?;
    assert!(names.len() <= 2);
    if names.len() == 2 { Ok(()) } else { Err(Error::input("a wire has no name").into()) }
}

fn proof(bytes: &[u8]) -> Result<()> {
    static MEMORY: LazyLock<(Statement, Public)> = LazyLock::new(|| {
        let statement = seeds::memory();
        let public = Public::read(&statement, sample("whir-1-memory.json")).unwrap();
        (statement, public)
    });
    static KEYS: LazyLock<[VerifyingKey; 3]> = LazyLock::new(|| {
        ["groth16-1-verifying.key", "honk-1-verifying.key", "wrap-1-verifying.key"]
            .map(|name| VerifyingKey::from_bytes(sample(name), &Options::new()).unwrap())
    });
    static HASH: LazyLock<(Statement, Public)> = LazyLock::new(|| {
        let statement = Statement::built_in("poseidon2").unwrap();
        let (_, public) = statement.witness(&Secret::message(b"abc")).unwrap();
        (statement, public)
    });
    let proof = Proof::from_bytes(bytes)?;
    let options = options(proof.system());
    match proof.system() {
        System::Groth16 => KEYS[0]
            .verify(&ADDER.1, &proof, &options)
            .or_else(|_| KEYS[2].verify(&ADDER.1, &proof, &Options::new().context(CONTEXT))),
        System::Whir => tacit::verify(&ADDER.0, &ADDER.1, &proof, &options)
            .or_else(|_| tacit::verify(&MEMORY.0, &MEMORY.1, &proof, &options)),
        System::HonkKzg => KEYS[1].verify(&ADDER.1, &proof, &options),
        System::HonkIpa => tacit::verify(&HASH.0, &HASH.1, &proof, &options),
        _ => tacit::verify(&ADDER.0, &ADDER.1, &proof, &options),
    }?;
    is_sample(proof.as_bytes());
    Ok(())
}

fn range_or_shuffle(bytes: &[u8]) -> Result<()> {
    use shuffle::{Ciphertexts, PublicKey, SecretKey};
    let commitments = Commitment::read_all(sample("range-1-commitments.json"))?;
    let interval = Interval::new(-5, 1000)?;
    let mut equations = tacit::quadratic::Equations::new();
    let [x, y, product] = [(); 3].map(|()| equations.committed());
    equations.require_in(&x, &interval);
    equations.require_products(&[(&x, &y)], &product);

    let secret_key = SecretKey::from_bytes(sample("shuffle-1-secret.key"))?;
    let [input, output] = ["shuffle-1-input.list", "shuffle-1-output.list"]
        .map(|name| Ciphertexts::from_bytes(sample(name)).unwrap());
    let (key, sealed) = (secret_key.public_key(), resealed(bytes));
    let options = shuffle::Options::new().context(CONTEXT);
    any([
        range::verify(&interval, &commitments, bytes, &range::Options::new().context(CONTEXT))
            .map(|()| is_sample(bytes)),
        equations
            .verify(&commitments, bytes, &tacit::quadratic::Options::new().context(CONTEXT))
            .map(|()| is_sample(bytes)),
        key.verify(&input, &output, bytes, &options).map(|()| is_sample(bytes)),
        SecretKey::from_bytes(&sealed).and_then(|key| key.decrypt(&input)).map(drop),
        PublicKey::from_bytes(&sealed).and_then(|key| key.encrypt(&["yes"])).map(drop),
        Ciphertexts::from_bytes(&*sealed).and_then(|list| {
            secret_key.decrypt(&list)?;
            key.verify(&input, &list, sample("shuffle-1.proof"), &options)
                .map(|()| is_sample(&sealed))
                .ok();
            Ok(())
        }),
    ])
}

fn balance(bytes: &[u8]) -> Result<()> {
    static COINS: LazyLock<[Commitment; 3]> = LazyLock::new(|| {
        [(120, 1), (100, 2), (17, 3)].map(|(value, blinding)| {
            let blinding = std::array::from_fn(|place| if place == 0 { blinding } else { 0 });
            Opening::with_blinding(value, &blinding).unwrap().commitment()
        })
    });
    let options = balance::Options::new().context(CONTEXT);
    Balance::new().fee(3).verify(&COINS[..1], &COINS[1..], bytes, &options)?;
    is_sample(bytes);
    Ok(())
}

fn seal(bytes: &[u8]) -> Result<()> {
    use lattice::bfv::{MessageRange, Parameters, PublicKey};
    static KEY: LazyLock<PublicKey> = LazyLock::new(|| {
        let parameters = Parameters::from_seal(sample("bfv-1.parameters")).unwrap();
        PublicKey::from_seal(&parameters, sample("bfv-1.key")).unwrap()
    });
    let (range, options) =
        (MessageRange::new(-3..=3).length(4), lattice::Options::new().context(CONTEXT));
    let verify = |ciphertext: &[u8], proof: &[u8]| {
        KEY.verify(&[KEY.ciphertext_from_seal(ciphertext)?], proof, &range, &options)
            .map(|()| is_sample(bytes))
    };
    any([
        verify(bytes, sample("bfv-1.proof")),
        verify(sample("bfv-1.ciphertext"), bytes),
        Parameters::from_seal(bytes).map(drop),
        PublicKey::from_seal(&KEY.parameters(), bytes).map(drop),
        KEY.parameters().read_message(&range, bytes).map(drop),
    ])
}

fn lattice(bytes: &[u8]) -> Result<()> {
    use lattice::{Ciphertext, Curve, Protocol, PublicKey, SecretKey};
    let secret_key = SecretKey::from_bytes(sample("lattice-1-secret.key"))?;
    let options = lattice::Options::new().context(CONTEXT).insecure_parameters();
    let (key, sealed) = (secret_key.public_key(), resealed(bytes));
    let round_trip = |key: &PublicKey| {
        let (ciphertexts, proof) = key.encrypt(&[b""], &options)?;
        key.verify(&ciphertexts, &proof, &options).unwrap();
        Ok(ciphertexts)
    };
    let verify = || {
        let name = format!("lattice-1-{}-{}.ciphertext", Protocol::of(bytes)?, Curve::of(bytes)?);
        key.verify(&[Ciphertext::from_bytes(sample(&name), &key)?], bytes, &options)
            .map(|()| is_sample(bytes))
    };
    any([
        verify(),
        PublicKey::from_bytes(&sealed).and_then(|key| round_trip(&key)).map(drop),
        SecretKey::from_bytes(&sealed)
            .and_then(|key| key.decrypt(&round_trip(&key.public_key())?[0]))
            .map(drop),
        Ciphertext::from_bytes(&sealed, &key)
            .and_then(|ciphertext| secret_key.decrypt_unproven(&ciphertext))
            .map(drop),
    ])
}

const LATTICE_SECRET: [i64; 8] = [1, 0, 1, 1, -2, 2, 0, -1];

/// One with a modulus, and one with primes.
static LATTICE_STATEMENTS: LazyLock<[lattice::Statement; 2]> = LazyLock::new(|| {
    let residues = [17, 60, 3, 88, 5, 110, 41, 9, 1, 0, 0, 0, 1, 0, 0, 0];
    [
        lattice::Matrix::new(4, 97, [1, 2], &[17, 60, 3, 88, 1, 0, 0, 0]).unwrap(),
        lattice::Matrix::with_primes(4, &[97, 68_719_403_009], [1, 2], &residues).unwrap(),
    ]
    .map(|a| {
        lattice::Statement::new(&a, &a.times(&LATTICE_SECRET).unwrap(), &[0..=1, -2..=2]).unwrap()
    })
});

fn lattice_proofs() -> Vec<Vec<u8>> {
    let options = lattice::Options::new();
    LATTICE_STATEMENTS.iter().map(|own| own.prove(&LATTICE_SECRET, &options).unwrap()).collect()
}

fn lattice_statement(bytes: &[u8]) -> Result<()> {
    any(LATTICE_STATEMENTS.iter().map(|own| own.verify(bytes, &lattice::Options::new())))
}

fn ring(bytes: &[u8]) -> Result<()> {
    static RINGS: LazyLock<[(Ring, &[u8]); 3]> = LazyLock::new(|| {
        ["bls12-381", "bn254", "honk-ipa"].map(|name| {
            (
                Ring::from_bytes(sample(&format!("ring-1-{name}.ring"))).unwrap(),
                sample(&format!("ring-1-{name}.signature")),
            )
        })
    });
    let slot = Slot::new(7, [0x11; 32]);
    if !tacit_core::header::is_ours(bytes) {
        return any(RINGS
            .iter()
            .map(|(ring, _)| ring.verify(&slot, b"abc", bytes).map(|_| is_sample(bytes))));
    }
    let ring = Ring::from_bytes(resealed(bytes))?;
    let verified =
        any(RINGS.iter().map(|(_, signature)| ring.verify(&slot, b"abc", signature).map(drop)));
    let mut validators = Validators::new(ring.curve());
    validators.push(&seeds::validator_key().public_key(ring.curve())?)?;
    if ring.system() == ring::System::Qesa {
        ring.updated_regardless(&validators)?;
    }
    ring.member(&seeds::validator_key())?.wins(&slot);
    verified
}

/// A signature, or a ring's head. Zeros stand for the powers of τ, which a verifier does not read.
fn kzg_ring(bytes: &[u8]) -> Result<()> {
    fn whole(head: &[u8]) -> Result<Ring> {
        let length = u64::from_le_bytes(sample("ring-1-honk-kzg.head").as_chunks().0[1]);
        let mut file = vec![0; head.len().max(length as usize)];
        file[..head.len()].copy_from_slice(head);
        tacit_core::file::seal(&mut file);
        Ring::from_bytes(file)
    }
    static RING: LazyLock<Ring> = LazyLock::new(|| whole(sample("ring-1-honk-kzg.head")).unwrap());
    let slot = Slot::new(7, [0x11; 32]);
    if tacit_core::header::is_ours(bytes) {
        return whole(bytes)?.verify(&slot, b"abc", sample("ring-1-honk-kzg.signature")).map(drop);
    }
    RING.verify(&slot, b"abc", bytes).map(|_| is_sample(bytes))
}

/// Whatever a signing history holds, it lets through at most one list for a slot.
fn history(bytes: &[u8]) -> Result<()> {
    static SIGNER: LazyLock<(ring::Ticket, PathBuf)> = LazyLock::new(|| {
        // Only the name is kept, since nothing would remove a static's file.
        let path = tempfile::NamedTempFile::new().unwrap().path().to_owned();
        let ring = Ring::from_bytes(sample("ring-1-bls12-381.ring")).unwrap();
        let member = ring.member(&seeds::validator_key()).unwrap().with_history(&path);
        (member.ticket(&Slot::new(7, [0x11; 32])).unwrap(), path)
    });
    let (ticket, path) = &*SIGNER;
    std::fs::File::create_new(path).and_then(|mut file| file.write_all(bytes)).unwrap();
    let [first, second] = [b"abc", b"abd"].map(|list| ticket.sign(list));
    std::fs::remove_file(path).unwrap();
    assert!(first.is_err() || second.is_err(), "two lists were signed for one slot");
    first.map(drop)
}

fn validators_or_keystore(bytes: &[u8]) -> Result<()> {
    let lists = [ring::Curve::Bls12_381, ring::Curve::Bn254]
        .map(|curve| Validators::new(curve).extend_from_reader(bytes));
    let keystore = serde_json::from_slice::<serde_json::Value>(bytes).unwrap_or_default();
    let factor = |name: &str| {
        keystore["crypto"]["kdf"]["params"][name]
            .to_string()
            .trim_matches('"')
            .parse()
            .unwrap_or(1.0)
    };
    let work: f64 = ["n", "r", "p", "c"].map(factor).iter().product();
    if (SMALL as f64..=f64::from(1 << 27)).contains(&work) {
        return any(lists);
    }
    any(lists).or(ring::SecretKey::from_keystore(bytes, "password").map(drop))
}

const ELECTION: [&str; 7] = ["manifest", "join.1", "deal.1", "confirm.1", "box", "mix.1", "part.2"];
/// So many of those make the election's key.
const BEFORE_THE_BOX: usize = 4;
const COMPLAINT: &str = "complaint.2";

fn of_the_election(name: &str) -> Option<Vec<u8>> {
    std::fs::read(format!("{}/election-1/{name}", super::SAMPLES)).ok()
}

fn election_files() -> Vec<Vec<u8>> {
    ELECTION.iter().filter_map(|name| of_the_election(name)).collect()
}

/// The stored election, with `bytes` in place of the file of their kind.
fn election(bytes: &[u8]) -> Result<()> {
    let own = name_of_kind(bytes, &ELECTION);
    let state =
        checked(&|name| if name == own { Some(bytes.into()) } else { of_the_election(name) })?;
    Ok(state.tally().map(drop)?)
}

/// That of these `names` whose file is of the same kind as `bytes`, or else the first.
fn name_of_kind(bytes: &[u8], names: &[&'static str]) -> &'static str {
    let is_alike = |name: &&str| nested("election-1", name).get(4) == bytes.get(4);
    names.iter().copied().find(is_alike).unwrap_or(names[0])
}

fn checked(file: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<State> {
    let board = |slot: tacit_dlog::election::Slot, _| Ok(file(&slot.to_string()));
    let mut state = State::new(tacit_kernels::Kernels::fastest(), &board)?.unwrap();
    state.update(&board)?;
    Ok(state)
}

/// The stored election before its box was closed.
static OPEN: LazyLock<State> =
    LazyLock::new(|| checked(&|name| of_the_election(name).filter(|_| name != "box")).unwrap());

/// What a voter reads, with `bytes` in place of the file of their kind.
fn polling(bytes: &[u8]) -> Result<()> {
    let own = name_of_kind(bytes, &ELECTION[..BEFORE_THE_BOX]);
    let polling =
        Polling::new(|name| if name == own { Some(bytes.into()) } else { of_the_election(name) })?;
    polling.file_names();
    polling.vote(&OPEN.digests()[1].unwrap(), "Vi", "yes")?;
    assert!(bytes == nested("election-1", own), "a changed {own} was accepted");
    Ok(())
}

fn ballot(bytes: &[u8]) -> Result<()> {
    OPEN.close(&[bytes], &|_| true).0?;
    is_sample(bytes);
    Ok(())
}

/// A complaint is read only while a confirmation is missing.
fn complaint(bytes: &[u8]) -> Result<()> {
    let state = checked(&|name| match name {
        COMPLAINT => Some(bytes.into()),
        _ if name.starts_with("confirm") => None,
        _ => of_the_election(name),
    })?;
    if state.next().step != Step::Restart {
        return Err(Error::input(&state.faults()[0]).into());
    }
    assert!(bytes == nested("election-1", COMPLAINT), "a changed complaint was accepted");
    Ok(())
}

/// A trustee's secret key.
fn trustee(bytes: &[u8]) -> Result<()> {
    let sealed = resealed(bytes);
    let trustee = Trustee::from_bytes(&sealed)?;
    assert!(*trustee.to_bytes() == sealed);
    OPEN.confirm(&trustee)?;
    is_sample(&sealed);
    Ok(())
}

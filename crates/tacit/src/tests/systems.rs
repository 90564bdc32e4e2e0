//! One suite for every row of the table.

use std::sync::LazyLock;

use tacit_kernels::Kernels;

use super::tampering::{check_proof, sample};
use crate::r1cs::{self, Element, ElementHash, Modulus, Table};
use crate::{
    Claim, ErrorKind, Job, Options, Profile, Proof, Prover, ProvingKey, Public, Secret, Statement,
    Subject, System, Verifier, VerifyingKey,
};

/// A system, with a profile and with or without its key.
#[derive(Clone, Copy, Debug)]
struct Way {
    system: System,
    profile: Option<Profile>,
    has_key: bool,
}

/// Each way, with what it proves a full adder from.
static ADDERS: LazyLock<Vec<(Way, Subject)>> =
    LazyLock::new(|| Way::all().map(|way| (way, way.subject(&adder("2 1 5 2 7 XOR")))).collect());

impl Way {
    fn all() -> impl Iterator<Item = Self> {
        System::ALL.iter().flat_map(|&system| {
            let profiles = system.profiles().iter().copied().map(Some);
            let profiles = profiles.chain(system.profiles().is_empty().then_some(None));
            let keys = [system.without_key().and(Some(false)), system.with_key().and(Some(true))];
            profiles.flat_map(move |profile| {
                keys.into_iter().flatten().map(move |has_key| Self { system, profile, has_key })
            })
        })
    }

    /// A relayer takes seconds for a proof, which is then Groth16's.
    fn is_quick(&self) -> bool {
        !(self.has_key && self.system.wraps())
    }

    fn options(self, context: &[u8]) -> Options {
        let options =
            Options { system: Some(self.system), profile: self.profile, ..Options::new() };
        if context.is_empty() { options } else { options.context(context) }
    }

    /// The statement, or a key that has been through its file.
    fn subject(self, statement: &Statement) -> Subject {
        if !self.has_key {
            return Subject::Statement(statement.clone());
        }
        let key = crate::setup(statement, &self.options(b"1")).unwrap();
        Subject::from_bytes(key.as_bytes(), &[], &Options::new()).unwrap()
    }

    /// It takes any system and profile, and its key has been through its file.
    fn verifier(self, subject: &Subject, context: &[u8]) -> Verifier {
        let options = Options { system: None, profile: None, ..self.options(context) };
        let stored =
            |key: &ProvingKey| VerifyingKey::from_bytes(&key.verifying_key().to_bytes(), &options);
        match subject {
            Subject::ProvingKey(key) => {
                Verifier::with_key(&stored(key).unwrap(), &options).unwrap()
            }
            _ => subject.verifier(&options).unwrap(),
        }
    }

    fn prover(self, subject: &Subject, context: &[u8]) -> Prover {
        subject.prover(&self.options(context)).unwrap()
    }
}

fn adder(last_gate: &str) -> Statement {
    let text = String::from_utf8(sample("full-adder.txt")).unwrap();
    Statement::from_bristol(text.replace("2 1 5 2 7 XOR", last_gate).as_bytes(), &[1]).unwrap()
}

fn quick_adders() -> impl Iterator<Item = (Way, &'static Subject)> {
    ADDERS.iter().map(|(way, subject)| (*way, subject)).filter(|(way, _)| way.is_quick())
}

fn summands(secret: u8) -> Secret {
    Secret::inputs([[secret], [1]])
}

/// It has a range, a table, a product of limbs and Poseidon2's rounds, and shows all that they give.
fn with_gates() -> Statement {
    let squares = Table::new((0..5u8).map(|root| [root, root * root].map(Element::from))).unwrap();
    let modulus = Modulus::new(&[0xff; 12]).unwrap();
    let statement = r1cs::statement(move |builder| {
        builder.prefer_gates();
        let (root, small) = (builder.secret_input(), builder.secret_input());
        builder.require_bits(&small, 3);
        let [square] = &builder.look_up(&squares, &root)[..] else { panic!("it has two columns") };
        let residue = builder.residue(&modulus, &[square.clone(), small]);
        let product = builder.mul_residues(&residue, &residue);
        let limbs = builder.to_limbs(&product);
        let digest = builder.hash(ElementHash::Poseidon2, &[&limbs[0], &limbs[1]]);
        builder.output(&digest);
    });
    statement.unwrap()
}

/// It writes at its first input, below 5, and reads at its second, below 8. That is often enough for `whir` to
/// use challenges, and for the others to sort.
fn with_memory() -> Statement {
    let statement = r1cs::statement(|builder| {
        let (target, source) = (builder.secret_input(), builder.secret_input());
        let cells = Vec::from_iter((0..60u8).map(|cell| &target * Element::from(cell)));
        let (mut few, constant) = (builder.memory(&cells[..5]), builder.memory(&cells));
        for offset in 0..53u8 {
            let value = builder.read(&constant, &(&source + Element::from(offset)));
            builder.write(&mut few, &target, &value);
        }
        let last = builder.read(&few, &Element::from(3).into());
        builder.output(&last);
    });
    statement.unwrap()
}

#[test]
fn every_kind_of_statement_proves_at_the_cost_that_it_states() {
    let built_in = |name| Statement::built_in(name).unwrap();
    let message = || Secret::message(b"abc");
    let rows = Statement::from_r1cs(&built_in("mimc:3").to_r1cs(&Options::new()).unwrap()).unwrap();
    let imported = rows.name.clone();
    let hashes = ["sha256:3", "blake2s:3", "poseidon:3", "poseidon2:3"]
        .map(|name| (built_in(name), message()));
    let others = [
        (built_in("sha256:0"), Secret::message(b"")),
        (built_in("xor:50"), Secret::inputs([[7]])),
        (rows, built_in("mimc:3").witness(&message()).unwrap().0),
        (with_gates(), with_gates().witness(&Secret::elements(&[3.into(), 7.into()])).unwrap().0),
        (with_memory(), with_memory().witness(&Secret::elements(&[3.into(), 7.into()])).unwrap().0),
    ];
    for (statement, secret) in hashes.iter().chain(&others) {
        let (_, expected) = statement.witness(secret).unwrap();
        for way in Way::all().filter(Way::is_quick) {
            let Ok(cost) = statement.cost(&way.options(b"1")) else {
                assert!(
                    way.system == System::Vole && statement.instance().unwrap().bits().is_none(),
                    "{way:?}"
                );
                continue;
            };
            let subject = way.subject(statement);
            let binds_none = way.system == System::Groth16 && statement.name == imported;
            let context = if binds_none { &b""[..] } else { b"1" };
            let (proof, public) = way.prover(&subject, context).prove(secret).unwrap();
            let slack = if way.system.has_fixed_length() { 0 } else { cost.proof_bytes / 4 };
            let lengths = cost.proof_bytes - slack..=cost.proof_bytes;
            assert!(
                public == expected && lengths.contains(&proof.as_bytes().len()),
                "{way:?}, {statement}"
            );
            let verifier = way.verifier(&subject, context);
            let public = Public::read(verifier.statement(), public.to_json().as_bytes()).unwrap();
            let stored = proof.to_json().map_or(proof.as_bytes().to_vec(), String::into_bytes);
            verifier.verify(&public, &verifier.read_proof(stored).unwrap()).unwrap();
        }
    }
}

#[test]
fn no_system_proves_a_false_gate() {
    [with_gates(), with_memory()].into_iter().for_each(holds_just_below_5_and_8);
}

fn holds_just_below_5_and_8(statement: Statement) {
    let exported = Statement::from_r1cs(&statement.to_r1cs(&Options::new()).unwrap()).unwrap();
    let (witness, _) = statement.witness(&Secret::elements(&[4.into(), 7.into()])).unwrap();
    let reread = |file: Vec<u8>| exported.witness(&Secret::read(&exported, &file)?).map(drop);
    assert!(
        exported.witness(&witness).is_ok() && reread(witness.to_wtns_for_r1cs().unwrap()).is_ok()
    );
    let for_honk = Secret::read(&statement, &witness.to_wtns().unwrap()).unwrap();
    assert_eq!(statement.witness(&for_honk).unwrap().1, statement.witness(&witness).unwrap().1);
    for way in Way::all().filter(|way| way.is_quick() && way.system != System::Vole) {
        let prover = match way.has_key {
            true => Prover::with_key(
                &crate::setup(&statement, &way.options(b"1")).unwrap(),
                &way.options(b"1"),
            ),
            false => Prover::new(&statement, &way.options(b"1")),
        };
        let prover = prover.unwrap();
        let outcome = |inputs: [u8; 2]| {
            prover
                .prove(&Secret::elements(&inputs.map(Element::from)))
                .map(drop)
                .map_err(|error| error.kind())
        };
        let unsatisfied = Err(ErrorKind::Unsatisfied);
        assert_eq!(
            [[4, 7], [5, 7], [4, 8]].map(outcome),
            [Ok(()), unsatisfied, unsatisfied],
            "{way:?}"
        );
    }
}

#[test]
fn a_changed_cut_or_extended_proof_is_rejected_and_so_is_any_other_claim() {
    for (way, subject) in ADDERS.iter() {
        let (proof, public) = way.prover(subject, b"1").prove(&summands(1)).unwrap();
        let values = |input: u8, output: u8| {
            Public::from_values(subject.statement(), [[input], [output]]).unwrap()
        };
        assert_eq!(public, values(1, 2));
        let against = |subject, public: Public, context| {
            let verifier = way.verifier(subject, context);
            move |proof: &[u8]| verifier.verify(&public, &Proof::from_bytes(proof)?)
        };
        let other = way.is_quick().then(|| way.subject(&adder("2 1 5 0 7 XOR")));
        let mut neighbours =
            vec![against(subject, values(0, 2), b"1"), against(subject, values(1, 3), b"1")];
        neighbours.extend(other.as_ref().map(|other| against(other, values(1, 2), b"1")));
        neighbours.push(against(subject, values(1, 2), b"1\0"));
        let neighbours = Vec::from_iter(neighbours.iter().map(|neighbour| neighbour as _));
        // A longer proof is made of elements of 32 bytes, and each of those is changed.
        let stride = if proof.as_bytes().len() > 8000 { 31 } else { 1 };
        check_proof(
            &format!("{way:?}"),
            proof.as_bytes(),
            stride,
            &against(subject, public, b"1"),
            &neighbours,
        );
    }
}

#[test]
fn a_proof_of_a_hash_is_for_one_function_length_system_and_context() {
    let built_in = |name| Statement::built_in(name).unwrap();
    for way in Way::all().filter(|way| !way.has_key) {
        let options = way.options(b"1");
        let (proof, public) =
            crate::prove(&built_in("sha256"), &Secret::message(&[1; 9]), &options).unwrap();
        let digest = Public::from_digest(public.digest().unwrap());
        let verdict = |name, public, options: &Options| {
            crate::verify(&built_in(name), public, &proof, options).map_err(|error| error.kind())
        };
        assert_eq!(
            [verdict("sha256", &public, &options), verdict("sha256:9", &digest, &options)],
            [Ok(()); 2]
        );
        let other_system = if way.system == System::Vole { System::Qesa } else { System::Vole };
        for rejected in [
            verdict("sha256:8", &public, &options),
            verdict("sha256:8", &digest, &options),
            verdict("sha256:100000000", &digest, &options),
            verdict("blake2s:9", &digest, &options),
            verdict("sha256:9", &digest, &Options::new()),
            verdict("sha256:9", &digest, &options.clone().system(other_system)),
        ] {
            assert_eq!(rejected, Err(ErrorKind::Rejected), "{way:?}");
        }
        assert_eq!(verdict("sha256", &digest, &options), Err(ErrorKind::Input));
        assert_eq!(verdict("sha256:9", &digest, &options.context(b"")), Err(ErrorKind::Input));
    }
}

#[test]
fn a_batch_names_just_its_bad_jobs() {
    for (way, subject) in quick_adders() {
        let contexts = [b"a", b"b", b"c", b"d", b"e", b"f"];
        let secrets = [0, 1, 2, 3, 1, 255].map(summands);
        let jobs =
            Vec::from_iter((0..6).map(|place| Job::new(&secrets[place]).context(contexts[place])));
        let mut made = way.prover(subject, b"1").prove_each(&jobs);
        assert_eq!(made.pop().unwrap().unwrap_err().kind(), ErrorKind::Input);
        let made = Vec::from_iter(made.into_iter().map(Result::unwrap));
        let claim = |[public, proof, bound]: [usize; 3]| {
            Claim::new(&made[public].1, &made[proof].0).context(contexts[bound])
        };
        let claims = [[0, 0, 0], [0, 1, 1], [2, 2, 2], [3, 3, 3], [1, 1, 4], [4, 4, 4]].map(claim);
        let accepted = |pinned| {
            let verdicts = way.verifier(subject, pinned).verify_each(&claims);
            Vec::from_iter(verdicts.iter().map(Result::is_ok))
        };
        assert_eq!(accepted(b""), [true, false, true, true, false, true], "{way:?}");
        assert_eq!(accepted(b"c"), [false, false, true, false, false, false], "{way:?}");

        let refusal = |context: &[u8]| {
            way.prover(subject, b"1").prove_each(&[Job::new(&secrets[0]).context(context)])[0]
                .is_err()
        };
        assert_eq!([refusal(b""), refusal(b"2")], [true, false]);
    }
}

#[test]
fn a_proof_from_any_kernel_verifies_on_the_next() {
    let all = Kernels::available();
    for (way, subject) in quick_adders() {
        let on = |kernels: Kernels| Options { kernels: Some(kernels), ..way.options(b"1") };
        for (&first, &second) in all.iter().zip(all.iter().cycle().skip(1)) {
            let (proof, public) = subject.prover(&on(first)).unwrap().prove(&summands(1)).unwrap();
            subject.verifier(&on(second)).unwrap().verify(&public, &proof).unwrap();
        }
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn stuck_randomness_is_not_shared_between_secrets_or_contexts() {
    for (way, subject) in quick_adders() {
        let prove = |secret, context| {
            way.prover(subject, &[context]).prove(&summands(secret)).unwrap().0.as_bytes().to_vec()
        };
        super::stuck_randomness::check(|choice| prove(1 + choice, 0));
        super::stuck_randomness::check(|choice| prove(1, choice));
    }
}

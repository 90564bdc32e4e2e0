//! Keys and constraint systems as a user calls them.

use std::sync::Mutex;

use sha2::Digest;
use tacit::boolean::Hash;
use tacit::r1cs::{self, Bit, Builder, Element, ElementHash};
use tacit::{ErrorKind, Options, Proof, ProvingKey, Public, Secret, Statement};

fn elements(values: &[u64]) -> Vec<Element> {
    values.iter().map(|&value| value.into()).collect()
}

#[test]
fn the_builder_computes_what_its_methods_say() {
    const HASHES: [ElementHash; 4] = [
        ElementHash::Poseidon,
        ElementHash::Poseidon2,
        ElementHash::Mimc7,
        ElementHash::MimcSponge,
    ];
    let statement = r1cs::statement(|builder| {
        let (a, b) = (builder.secret_input(), builder.public_input());
        let (x, y) = (builder.to_bits(&a, 8), builder.to_bits(&b, 8));
        let (less, same) = (builder.less_than(&x, &y), builder.equal(&a, &b));
        let flags =
            [less, same, builder.and(x[0], y[0]), builder.or(x[0], y[0]), builder.xor(x[0], y[0])];
        let quotient = builder.hint([&a, &b], |[a, b]| a * b.inverse().unwrap_or_default());
        builder.require_product(&quotient, &b, &a);
        let sum = builder.add_words(&[&x, &y, &y]);
        let digest = builder.hash_bytes(Hash::Sha256, &[&x, &y]);
        let mut outputs = vec![
            builder.select(less, &b, &a),
            -(&a * Element::from(2) - &b) + Element::from(600),
            quotient,
        ];
        outputs.extend([&flags[..], &sum, &digest[..64]].map(|bits| builder.from_bits(bits)));
        outputs.extend(HASHES.map(|hash| builder.hash(hash, &[&a, &b])));
        outputs.iter().for_each(|output| builder.output(output));
    });
    let statement = statement.unwrap();
    for (a, b) in [(200u8, 100u8), (3, 3), (0, 255)] {
        let (inputs, digest) = (elements(&[a.into(), b.into()]), sha2::Sha256::digest([a, b]));
        let flags = [a < b, a == b, a & b & 1 == 1, (a | b) & 1 == 1, (a ^ b) & 1 == 1]
            .iter()
            .rfold(0, |flags, &flag| 2 * flags + u64::from(flag));
        let (a, b) = (u64::from(a), u64::from(b));
        let mut expected = elements(&[
            b,
            a.max(b),
            600 + b - 2 * a,
            a / b,
            flags,
            (a + 2 * b) % 256,
            u64::from_be_bytes(digest[24..].try_into().unwrap()),
        ]);
        expected.extend(HASHES.map(|hash| hash.digest(&inputs).unwrap()));
        assert_eq!(
            statement.witness(&Secret::elements(&inputs)).unwrap().1,
            Public::from_elements(&expected)
        );
        assert_eq!(statement.loose_wires(&Secret::elements(&inputs)).unwrap(), []);
    }
}

#[test]
fn a_careless_circuit_is_found_out() {
    let statement = r1cs::statement(|builder| {
        let square = builder.public_input();
        builder.scope("root", |builder| {
            let root = builder.secret_input();
            builder.require_product(&root, &root, &square);
        });
    });
    let (statement, options) = (statement.unwrap(), Options::new());
    let loose = statement.loose_wires(&Secret::elements(&elements(&[9, 3]))).unwrap();
    assert_eq!(
        Vec::from_iter(loose.iter().map(|loose| (loose.wire, &*loose.scope))),
        [(2, "root")]
    );

    let key = tacit::setup(&statement, &options).unwrap();
    let error = key.prove(&Secret::elements(&elements(&[9, 4])), &options).unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string()),
        (
            ErrorKind::Unsatisfied,
            "the witness does not satisfy row 0, in scope \"root\"".to_owned()
        )
    );
    assert!(
        key.prove(&Secret::elements(&elements(&[9])), &options)
            .unwrap_err()
            .to_string()
            .contains("expected 2 inputs")
    );

    let stored = ProvingKey::from_bytes(key.as_bytes(), &options).unwrap();
    let secret = Secret::elements(&elements(&[9, 3]));
    assert!(
        stored.prove(&secret, &options).unwrap_err().help().unwrap().contains("Statement::witness")
    );
    assert!(stored.prove(&statement.witness(&secret).unwrap().0, &options).is_ok());
}

#[test]
fn misuse_of_the_builder_is_an_error() {
    static KEPT: Mutex<Vec<Bit>> = Mutex::new(Vec::new());
    r1cs::statement(|builder| {
        let input = builder.secret_input();
        *KEPT.lock().unwrap() = builder.to_bits(&input, 1);
    })
    .unwrap();
    type Misuse = fn(&mut Builder);
    let misuses: [(Misuse, &str); 6] = [
        (|builder| builder.require(KEPT.lock().unwrap()[0]), "another circuit"),
        (|builder| drop(builder.to_bits(&Element::ONE.into(), 254)), "at most 253 bits"),
        (|builder| _ = builder.less_than(&[Bit::constant(true); 253], &[]), "at most 252 bits"),
        (|builder| drop(builder.add_words(&[])), "one width"),
        (|builder| drop(builder.hash(ElementHash::Poseidon, &[])), "at least one"),
        (
            |builder| {
                drop(builder.merkle_root(
                    ElementHash::Poseidon,
                    &Element::ONE.into(),
                    &[Bit::constant(true)],
                    &[],
                ))
            },
            "one bit of index",
        ),
    ];
    for (misuse, expected) in misuses {
        assert!(r1cs::statement(misuse).unwrap_err().to_string().contains(expected), "{expected}");
    }
}

#[test]
fn a_key_must_have_the_public_values_of_the_statement_that_it_names() {
    let statement = Statement::built_in("poseidon:3").unwrap();
    let honest = tacit::setup(&statement, &Options::new()).unwrap();
    let description =
        tacit_groth16::ProvingKey::read(tacit_core::file::Bytes::Owned(honest.as_bytes().to_vec()))
            .unwrap()
            .description()
            .to_vec();
    let mut system =
        tacit_circuit::r1cs::circom::read_r1cs(&statement.to_r1cs(&Options::new()).unwrap())
            .unwrap();
    // One of them passes for the context.
    system.publics += 2;
    let leaky =
        tacit_groth16::setup(tacit_kernels::Kernels::fastest(), &system, description).unwrap();
    let error = ProvingKey::from_bytes(leaky.as_bytes(), &Options::new()).unwrap_err();
    assert_eq!(error.to_string(), "the key has 2 public values, and its statement has 1");
}

#[test]
fn statements_over_the_limit_are_refused_before_any_work() {
    for name in ["sha256:134217728", "mimc:100000000"] {
        let error = tacit::setup(&Statement::built_in(name).unwrap(), &Options::new()).unwrap_err();
        assert!(error.to_string().contains("the limit is 33554432"), "{error}");
    }
    assert!(Statement::built_in("poseidon:0").unwrap_err().to_string().contains("at least 1 byte"));
}

/// Working out the place of every value, and not only of a faulty one, would take hours here.
#[test]
fn long_json_arrays_are_read_in_one_pass() {
    let (padding, zeros) = (" ".repeat(1 << 20), ["0"; 250_000].join(","));
    assert!(Proof::from_bytes(format!("{{{padding}\"pi_a\": [{zeros}]}}")).is_err());
    let inputs = |builder: &mut Builder| (0..250_000).for_each(|_| drop(builder.public_input()));
    let statement = r1cs::statement(inputs).unwrap();
    assert_eq!(
        Public::read(&statement, format!("{padding}[{zeros}]").as_bytes())
            .unwrap()
            .element(249_999),
        Some(Element::ZERO)
    );
}

#[test]
fn a_small_key_cannot_describe_a_huge_circuit() {
    let key = tacit::setup(&Statement::built_in("xor:1").unwrap(), &Options::new()).unwrap();
    let mut bytes = key.as_bytes().to_vec();
    // After the name come two marks, the statement's kind, the count of inputs and the first one's width.
    let width = bytes.windows(5).position(|name| name == b"xor:1").unwrap() + 5 + 4 * 4;
    bytes[width..width + 4].copy_from_slice(&(1u32 << 28).to_le_bytes());
    tacit_core::file::seal(&mut bytes);
    let error = ProvingKey::from_bytes(bytes, &Options::new()).unwrap_err();
    assert!(error.to_string().contains("more inputs than the key has wires"), "{error}");
}

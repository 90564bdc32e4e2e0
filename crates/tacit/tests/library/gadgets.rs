//! The builder's bytes, points, signatures and names.

use num_bigint::BigUint;
use sha2::Digest;
use tacit::r1cs::{self, BabyJubjubPoint, Bit, Builder, Element, ElementHash, GrumpkinPoint};
use tacit::{Options, Public, Secret, Statement, VerifyingKey};

/// From OpenSSL, for "signed message".
const RSA_MODULUS: &str = "dfdae993977e01e77aa335bb4bea77fab324fc6b96b24a58afa066fd8d424a8bd1b8ec54a8895c650c548508\
    d7d32261be06dc1b11faa2f2c5c8e4aa11229427b4a9cfa193980256e2f02b1b593c74d6852967f5eced424f\
    fbb48bc4a2770b35f2899622a00f21cd294fe6cac3d33bb46ea95b78123b26fa38346922934d031b05cbf0cb\
    f84721b1845f66011c1b1013b3eab49aa80ee4c4122c47cef63695db7636496e4f8e591764e6b05b956546ec\
    f8f3ae7e02c18282d82bcd1f9e4e794b108e249df250b222cbbaa4ad3da16619a3d43ef3708188360252789e\
    9d54f26f64ea2d8a44cfbb287750ffa22f9d710bbf9e39087a9665ac35f135df6032eb87";
const RSA_SIGNATURE: &str = "c3e5bedc81ba3ba645213fc60a73df28be9f3946c0a88080bc746edbaf47802d013aa00a6bb98c1c005082c6\
    2f44c31f9fc63f6c65f3a0eeff02097ea2821ce2cae09b71f3372ca9a07c066d9de0ceee9c7235813e58051d\
    e3e264e1f83e8b5be8c4de518cc72687da0d22ddbb06b90218eb3c29cfa9a432e45f684cff58694863684506\
    fa53750895e1b85fed04bac71e05b451fdfc0342375aa214ef7b87b380a3b7c832a2956113e6126489c48f5d\
    6e64d660654172a121e7640090aaa1ae13e1dd4640bf3784ddb1ecf819a03c09fb57e9dccd40c4ee0dc5583d\
    bb1659abf5ce9425ca4d05b0a957aebb7c9f2b226efc1379f1e8dd4d4c06cb66463cd804";
const SUBGROUP_ORDER: &str =
    "2736030358979909402780800718157159386076813972158567259200215660948447373041";

fn outputs(statement: &Statement, inputs: &[Element]) -> tacit::Result<Vec<Element>> {
    statement.witness(&Secret::elements(inputs))?.1.to_elements(statement)
}

fn output_bytes(builder: &mut Builder, bytes: &[Bit]) {
    builder.split_bytes(bytes).iter().for_each(|byte| builder.output(byte));
}

#[test]
fn sha256_of_every_length_around_a_block() {
    let message = Vec::from_iter((0..70u8).map(|byte| byte.wrapping_mul(37) | 1));
    for prefers_gates in [false, true] {
        let statement = r1cs::statement(move |builder| {
            prefers_gates.then(|| builder.prefer_gates());
            let (length, message) = (builder.secret_input(), builder.secret_bytes(70));
            let digest = builder.sha256_of_prefix(&message, &length);
            output_bytes(builder, &digest);
        });
        let statement = statement.unwrap();
        let inputs = |length: i32| [vec![length.into()], Element::each_byte(&message)].concat();
        for length in [0, 1, 55, 56, 63, 64, 70] {
            let expected = Element::each_byte(&sha2::Sha256::digest(&message[..length as usize]));
            assert_eq!(outputs(&statement, &inputs(length)).unwrap(), expected, "{length}");
        }
        for length in [71, -1] {
            assert!(
                outputs(&statement, &inputs(length)).unwrap_err().to_string().contains("length")
            );
        }
    }
}

#[test]
fn rsa_takes_one_signature_of_one_digest() {
    let statement = r1cs::statement(|builder| {
        let [modulus, signature, digest] = [256, 256, 32].map(|count| builder.secret_bytes(count));
        builder.require_rsa(&modulus, &signature, &digest);
    });
    let statement = statement.unwrap();
    let [modulus, signature] =
        [RSA_MODULUS, RSA_SIGNATURE].map(|digits| hex::decode(digits).unwrap());
    let inputs = |modulus: &[u8], signature: &[u8], message: &str| {
        Element::each_byte(&[modulus, signature, &sha2::Sha256::digest(message)].concat())
    };
    let good = inputs(&modulus, &signature, "signed message");
    let (proof, public) =
        tacit::prove(&statement, &Secret::elements(&good), &Options::new()).unwrap();
    tacit::verify(&statement, &public, &proof, &Options::new()).unwrap();
    for (bad, scope) in [
        (inputs(&modulus, &signature, "another message"), "power"),
        (inputs(&modulus, &[&signature[..255], &[5]].concat(), "signed message"), "power"),
        (inputs(&modulus, &modulus, "signed message"), "signature below the modulus"),
        (inputs(&[&[0x7f], &modulus[1..]].concat(), &[0; 256], "signed message"), "RSA/modulus"),
    ] {
        let error = outputs(&statement, &bad).unwrap_err().to_string();
        assert!(error.contains(scope), "{error}");
    }
}

/// Its inputs are the key, the nonce, the response and the message.
pub fn eddsa() -> Statement {
    let statement = r1cs::statement(|builder| {
        let [key, nonce] = [(); 2].map(|()| {
            let [x, y] = [(); 2].map(|()| builder.secret_input());
            builder.scope("point", |builder| builder.baby_jubjub_point(&x, &y))
        });
        let [response, message] = [(); 2].map(|()| builder.secret_input());
        builder.require_eddsa(&key, (&nonce, &response), &message);
    });
    statement.unwrap()
}

#[test]
fn eddsa_takes_one_response_and_no_weak_key() {
    let multiply = r1cs::statement(|builder| {
        let scalar = builder.secret_input();
        let bits = builder.to_bits(&scalar, 251);
        let multiple = builder.baby_jubjub_multiply(&BabyJubjubPoint::generator(), &bits);
        multiple.coordinates().iter().for_each(|coordinate| builder.output(coordinate));
    });
    let (multiply, order) = (multiply.unwrap(), SUBGROUP_ORDER.parse::<BigUint>().unwrap());
    assert!(outputs(&multiply, &[SUBGROUP_ORDER.parse().unwrap()]).is_err());
    let signed = |secret: u32, excess: u8| {
        let [key, nonce] = [secret, 5].map(|scalar| outputs(&multiply, &[scalar.into()]).unwrap());
        let challenge =
            ElementHash::Poseidon.digest(&[&nonce[..], &key, &[9.into()]].concat()).unwrap();
        let response = (BigUint::from_bytes_be(&challenge.to_be_bytes()) * 8u8 * secret + 5u8)
            % &order
            + &order * excess;
        [key, nonce, vec![Element::from_be_bytes(&response.to_bytes_be()).unwrap(), 9.into()]]
            .concat()
    };
    let statement = eddsa();
    assert_eq!(statement.loose_wires(&Secret::elements(&signed(7, 0))).unwrap(), []);
    let changed = |place: usize| {
        let mut inputs = signed(7, 0);
        inputs[place] = inputs[place] + Element::ONE;
        inputs
    };
    for (bad, scope) in [
        (signed(7, 1), "response"),
        (signed(0, 0), "key"),
        (changed(0), "point"),
        (changed(5), "equation"),
    ] {
        let error = outputs(&statement, &bad).unwrap_err().to_string();
        assert!(error.contains(scope), "{error}");
    }
}

#[test]
fn words_selections_and_points() {
    let statement = r1cs::statement(|builder| {
        let (word, index) = (builder.secret_bytes(2), builder.secret_input());
        let mask = Bit::of_bytes(&[0x0f, 0xf0]);
        let (both, either) = (builder.and_words(&word, &mask), builder.xor_words(&word, &mask));
        let chosen = builder.select_word(word[0], &both, &either);
        let bytes = builder.split_bytes(&chosen);
        let byte = builder.select_among(&index, &bytes);
        builder.output(&byte);

        let (generator, bits) = (GrumpkinPoint::generator(), builder.to_all_bits(&byte));
        let [x, y] = builder.grumpkin_multiply(&generator, &bits).coordinates();
        let point = builder.grumpkin_point(&x, &y);
        let by_point = builder.grumpkin_multiply(&point, &Bit::of_bytes(&[2]));
        let by_sum = builder.grumpkin_add(&point, &point);
        let [x, _] = builder.grumpkin_add(&by_point, &by_sum.negated()).coordinates();
        builder.output(&x);
    });
    let statement = statement.unwrap();
    let run = |inputs: [u16; 3]| outputs(&statement, &inputs.map(Element::from));
    assert_eq!(run([0xab, 0xcd, 0]).unwrap(), [0x0b.into(), Element::ZERO]);
    assert_eq!(run([0xab, 0xcc, 1]).unwrap(), [0x3c.into(), Element::ZERO]);
    assert!(run([0xab, 0xcd, 2]).is_err() && run([0, 256, 0]).is_err());
}

#[test]
fn names_reach_secrets_keys_errors_and_contracts() {
    let statement = r1cs::statement(|builder| {
        let factors = builder.named("factors", |builder| [(); 2].map(|()| builder.public_input()));
        let salt = builder.named("salt", Builder::secret_input);
        let product = builder.mul(&factors[0], &factors[1]);
        builder.output(&product);
        builder.named("sum\n*/ contract", |builder| builder.output(&(product + &salt)));
    });
    let (statement, options) = (statement.unwrap(), Options::new());
    let (factors, salt) = (("factors", &[3.into(), 5.into()][..]), ("salt", &[1.into()][..]));
    let key = tacit::setup(&statement, &options).unwrap();
    let (_, public) =
        key.prove(&Secret::named(&statement, &[salt, factors]).unwrap(), &options).unwrap();
    assert_eq!(public, Public::from_elements(&[3, 5, 15, 16].map(Element::from)));
    for (inputs, cause) in [
        (&[factors][..], "salt is missing"),
        (&[factors, salt, salt], "salt is given twice"),
        (&[("factors", salt.1), salt], "factors has 1 values; expected 2"),
        (&[factors, ("pepper", salt.1)], "constraint system has no input called pepper"),
    ] {
        assert_eq!(Secret::named(&statement, inputs).unwrap_err().to_string(), cause);
    }

    let key = VerifyingKey::from_bytes(&key.verifying_key().to_bytes(), &options).unwrap();
    assert_eq!(key.statement().public_names()[..3], ["factors[0]", "factors[1]", ""]);
    let error = Public::read(key.statement(), br#"["3", "five", "15", "16"]"#).unwrap_err();
    assert!(error.to_string().contains("public value 1 (factors[1])"), "{error}");
    let contract = tacit::evm::contract(&key).unwrap();
    assert!(contract.contains(
        "/// publics[1] is factors[1].\n/// publics[3] is sumn contract.\ncontract Groth16Verifier"
    ));
    assert!(
        r1cs::statement(|builder| drop(
            builder.named("a", |inner| inner.named("b", Builder::secret_input))
        ))
        .is_err()
    );
}

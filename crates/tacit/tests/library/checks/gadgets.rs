//! Circuits that are built in Rust.

use tacit::r1cs::{
    self, Bit, Builder, EcdsaCurve, Element, ElementHash, MerkleTree, Modulus, Table, Value,
};
use tacit::{Secret, Statement};

#[track_caller]
fn assert_refused<T>(result: tacit::Result<T>, cause: &str) {
    let error = result.map(drop).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

fn of_two_inputs(gadget: fn(&mut Builder, [Value; 2])) -> tacit::Result<Statement> {
    r1cs::statement(move |builder| {
        let inputs = [(); 2].map(|()| builder.secret_input());
        gadget(builder, inputs);
    })
}

fn secret(inputs: [u8; 2]) -> Secret {
    Secret::elements(&Element::each_byte(&inputs))
}

#[test]
fn each_requirement_holds_for_true_inputs_only() {
    let equal = of_two_inputs(|builder, [a, b]| builder.require_equal(&a, &b));
    let in_table = of_two_inputs(|builder, [a, b]| {
        let table = Table::new([[1, 6], [2, 7]].map(|row| row.map(Element::from))).unwrap();
        builder.require_row(&table, &[&a, &b]);
    });
    let congruent = of_two_inputs(|builder, inputs| {
        let modulus = Modulus::new(&[5]).unwrap();
        let [a, b] = inputs.map(|input| builder.unreduced_residue(&modulus, &[input]));
        builder.require_congruent(&a, &b);
    });
    for (statement, good) in [(equal, [7, 7]), (in_table, [1, 6]), (congruent, [1, 6])] {
        let statement = statement.unwrap();
        statement.witness(&secret(good)).unwrap();
        assert_refused(statement.witness(&secret([1, 7])), "does not satisfy");
    }
}

#[test]
fn the_limbs_of_a_residue_are_never_those_of_a_larger_integer() {
    let statement = of_two_inputs(|builder, [input, _]| {
        let residue = builder.unreduced_residue(&Modulus::new(&[5]).unwrap(), &[input]);
        let limbs = builder.scope("limbs", |builder| builder.to_limbs(&residue));
        builder.output(&limbs[0]);
    });
    let statement = statement.unwrap();
    let honest = statement.witness(&secret([1, 0])).unwrap().0.to_wtns().unwrap();
    // The output, the input and the limb all become `value`, so the quotient between them stays true.
    let claiming = |value: u8| {
        let mut file = honest.clone();
        [1, 2, 4].into_iter().for_each(|wire| file[76 + 32 * wire] = value);
        statement.witness(&Secret::read(&statement, &file).unwrap())
    };
    claiming(1).unwrap();
    assert_refused(claiming(6), r#"in scope "limbs""#);
}

#[test]
fn ecdsa_takes_a_signature_of_its_own_digest_only() {
    let statement = r1cs::statement(|builder| {
        let [x, y, digest] = [(); 3].map(|()| builder.secret_bytes(32));
        // With r = s = x and a digest of zero, the nonce is the key.
        builder.require_ecdsa(EcdsaCurve::Secp256k1, [&x, &y], [&x, &x], &digest);
    });
    let generator = "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798\
        483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8";
    let (statement, key) = (statement.unwrap(), hex::decode(generator).unwrap());
    let signing = |digest: [u8; 32]| {
        statement.witness(&Secret::elements(&Element::each_byte(&[&key[..], &digest].concat())))
    };
    signing([0; 32]).unwrap();
    assert_refused(signing([1; 32]), r#"in scope "ECDSA""#);
}

#[test]
fn uneven_words_shapes_that_vary_and_overfull_trees_are_refused() {
    let uneven = of_two_inputs(|builder, _| {
        builder.add_words(&[&Bit::of_bytes(&[1]), &Bit::of_bytes(&[1, 1])]);
    });
    assert_refused(uneven, "must have one width");

    let varying = of_two_inputs(|builder, [a, b]| {
        let mut seen = Element::ZERO;
        builder.hint([&a], |[value]| {
            seen = value;
            value
        });
        if seen != Element::ZERO {
            builder.require_equal(&a, &b);
        }
    });
    assert_refused(varying.unwrap().witness(&secret([1, 2])), "another shape");

    let tree =
        |depth, leaves| MerkleTree::new(ElementHash::Poseidon2, depth, &vec![Element::ONE; leaves]);
    assert!(tree(1, 2).is_ok() && tree(64, 1).is_ok());
    assert_refused(tree(1, 3), "no tree of depth 1");
    assert_refused(tree(65, 1), "no tree of depth 65");
}

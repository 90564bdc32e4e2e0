use ark_bls12_381::Fq;
use tacit_algebra::group::Curve381;
use tacit_kernels::ConstantTime;

use super::*;
use crate::integer::{difference, sum};
use crate::qesa::relation::Gadgets;

#[test]
fn the_hash_and_the_key_image_match_their_vectors() {
    let (gadgets, number) = (Gadgets::<Fq>::new::<Curve381>(), ConstantTime::from_u64);
    assert_eq!(
        hex::encode(gadgets.hash.of([0, 1, 2, 3].map(number)).to_integer().to_bytes_be()),
        "0346c0fa11592eebd976dde366f151b2235023a0a63764454630d598ee9de838ac0384f8304f9a6d056b98025fa680d2"
    );
    let v = crate::integer::resize(&key(2u8).odd(KeyCurve::Bls12_381).unwrap().0);
    assert_eq!(
        hex::encode(
            &gadgets.image_multiplier(ConstantTime::from_integer(&v), number(7)).to_bytes_be()
                [16..]
        ),
        "2283b16f313cd150df60959ea7fd637c51bbc5a3ac4d652fcc9f472709d88069"
    );
}

#[test]
fn the_variables_are_within_their_budget() {
    let ring = build(&validators(KeyCurve::Bls12_381, &[key(1u8)]));
    assert_eq!(
        Vec::from_iter(ring.parts().iter().map(|part| part.variables)),
        [1, 423, 264, 127, 423, 267, 267, 148]
    );
}

#[test]
fn keys_at_the_edges_sign_and_a_key_has_one_image() {
    for (curve, edges) in [(KeyCurve::Bls12_381, &[2u8, 6][..]), (KeyCurve::Bn254, &[2])] {
        let (one, order) = (BigInt::one(), curve.order());
        let edges = edges
            .iter()
            .map(|&multiple| BigInt::from(multiple) << 252)
            .flat_map(|edge| [difference(edge, &one), sum(edge, &one)]);
        let secrets = [one, difference(order, &one), one << 1, difference(order, &(one << 1)), one];
        let keys = Vec::from_iter(secrets.into_iter().chain(edges).map(key));
        let ring = build(&validators(curve, &keys));
        let signatures = Vec::from_iter(keys.iter().map(|key| sign(&ring, key, b"list")));
        assert_eq!(causes(&ring, &signatures).concat(), "");

        let size = curve.point_bytes();
        let image = |index: usize| &signatures[index][..curve.point_bytes()];
        assert!(
            image(0) == image(1)
                && image(0) == image(4)
                && image(2) == image(3)
                && image(0) != image(2)
        );
        let proof = |index: usize| signatures[index][size..][..27 * size].chunks(size);
        assert!(proof(0).all(|element| proof(4).all(|other| other != element)));
    }
}

#[test]
fn the_last_entry_of_a_full_cap_opens() {
    let (curve, signer) = (KeyCurve::Bls12_381, key(5u8));
    let mut validators = validators(curve, [&signer]);
    let filler = Vec::from_iter(
        (1..1 << 20)
            .flat_map(|x: u64| <[u8; 48]>::try_from(BigInt::<6>::from(x).to_bytes_be()).unwrap()),
    );
    validators.listed.splice(..0, filler);
    let ring = build(&validators);
    let member = ring.member(&signer).unwrap();
    let signature = member.ticket_regardless(&SLOT).unwrap().sign(b"list").unwrap();
    let image = curve.image(kernels(), &signature[..48]).unwrap();
    assert!(
        *member.position == (1 << 20) - 1
            && ring.membership.verify_each(&SLOT, &[(&image, &signature[48..1344])], &[1])[0]
                .is_ok()
    );
    assert_eq!(causes(&ring, &[signature]), ["the key image did not win the lottery"]);
}

#[test]
fn a_table_that_does_not_match_its_keys_gives_no_signature() {
    let keys = [key(1u8), key(2u8)];
    let mut bytes = build(&validators(KeyCurve::Bls12_381, &keys)).as_bytes().to_vec();
    *bytes.last_mut().unwrap() ^= 1;
    tacit_core::file::seal(&mut bytes);
    let read = Ring::read(kernels(), tacit_core::file::Bytes::Owned(bytes));
    assert!(read.is_err_and(|error| error.to_string().contains("do not match its keys")));
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn lists_are_signed_as_ethereum_signs() {
    let path = std::path::Path::new(&std::env::var_os("TACIT_DATA").unwrap())
        .join("ethereum/bls-sign-vectors.json");
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    for vector in file["vectors"].as_array().unwrap() {
        let [secret, public, message, signature] = ["secret", "pubkey", "message", "signature"]
            .map(|name| hex::decode(vector[name].as_str().unwrap()).unwrap());
        let curve = KeyCurve::Bls12_381;
        let multiplier = zeroize::Zeroizing::new(crate::integer::from_be_bytes(&secret));
        assert_eq!(
            (
                curve.multiply(kernels(), &multiplier),
                curve.sign(kernels(), &multiplier, &[], &message).unwrap()
            ),
            (public, signature)
        );
    }
}

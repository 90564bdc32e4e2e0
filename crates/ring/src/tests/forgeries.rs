//! Signatures that are changed after they are made.

use ark_bls12_381::{Fq, Fq2, Fr, G1Affine, G2Affine, g2};
use ark_ec::{AffineRepr, CurveConfig, CurveGroup};
use ark_ff::PrimeField;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};

use super::*;

const CURVE: KeyCurve = KeyCurve::Bls12_381;
const LIST_SIGNATURE: usize = 1344;
const FALSE_PROOF: &str = "the proof does not hold for this ring, slot and key image";
const FALSE_SIGNATURE: &str = "the signature is not of this list, chain, slot, RANDAO mix and ring";

fn signed(count: u64) -> (std::sync::Arc<Ring>, Vec<Vec<u8>>) {
    let keys = Vec::from_iter((1..=count).map(key));
    let ring = build(&validators(CURVE, &keys));
    let signatures = keys.iter().map(|key| sign(&ring, key, b"list")).collect();
    (ring, signatures)
}

fn with(signature: &[u8], start: usize, part: &[u8]) -> Vec<u8> {
    [&signature[..start], part, &signature[start + part.len()..]].concat()
}

fn encoded(point: impl CanonicalSerialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    point.serialize_compressed(&mut bytes).unwrap();
    bytes
}

#[test]
fn every_encoding_is_the_only_one() {
    let (ring, signatures) = signed(12);
    let plus_modulus = |bytes: &[u8], flags: u8| {
        let value = crate::integer::sum(
            crate::integer::from_be_bytes(&with(bytes, 0, &[bytes[0] & !flags])),
            &Fq::MODULUS,
        )
        .to_bytes_be();
        (value[0] & flags == 0).then(|| with(&value, 0, &[value[0] | bytes[0] & flags]))
    };
    let (good, image) = signatures
        .iter()
        .find_map(|signature| Some((signature, plus_modulus(&signature[..48], 0xe0)?)))
        .unwrap();
    let outside =
        (1u8..).find_map(|x| G1Affine::get_point_from_x_unchecked(x.into(), true)).unwrap();
    let identity = with(&[0; 48], 0, &[0xc0]);
    for (bad, cause) in [
        (with(good, 0, &image), "the key image is badly encoded"),
        (with(good, 0, &identity), "the key image is badly encoded"),
        (with(good, 0, &encoded(outside)), "the key image is badly encoded"),
        (with(good, 0, &[good[0] ^ 0x20]), FALSE_SIGNATURE),
        (with(good, 48, &identity), "has a point that is not in the group"),
        (with(good, 48, &[good[48] & 0x7f]), "has a point that is not in the group"),
        (with(good, 48, &[good[48] ^ 0x20]), FALSE_PROOF),
        (with(good, 96, &good[48..96]), FALSE_PROOF),
        (
            with(good, 1296, &plus_modulus(&good[1296..1344], 0).unwrap()),
            "is not below the group's order",
        ),
        (with(good, LIST_SIGNATURE, &with(&[0; 96], 0, &[0xc0])), FALSE_SIGNATURE),
        ([good, &[0][..]].concat(), "has 1440 bytes, not 1441"),
        (Vec::new(), "has 1440 bytes, not 0"),
    ] {
        // Sent first, it must not shadow the real one.
        let found = causes(&ring, &[bad, good.clone()]);
        assert!(found[0].contains(cause) && found[1].is_empty(), "{cause}: {found:?}");
    }
}

#[test]
fn a_batch_names_just_the_bad_ones() {
    let (ring, good) = signed(16);
    for bad in (0..16).map(|place| vec![place]).chain([vec![2, 3, 12], Vec::from_iter(0..16)]) {
        let mut signatures = good.clone();
        bad.iter().for_each(|&place| signatures[place][LIST_SIGNATURE - 1] ^= 1);
        assert_eq!(
            causes(&ring, &signatures),
            Vec::from_iter((0..16).map(|place| if bad.contains(&place) {
                FALSE_PROOF
            } else {
                ""
            }))
        );
    }
}

#[test]
fn errors_cannot_cancel() {
    let (ring, good) = signed(4);
    // No challenge follows the last scalars, and the check is linear in each.
    let shifted = [Fq::from(1), Fq::from(-1)].map(|step| {
        with(
            &good[0],
            1296,
            &(Fq::from_be_bytes_mod_order(&good[0][1296..1344]) + step).into_bigint().to_bytes_be(),
        )
    });
    let image = CURVE.image(kernels(), &good[0][..48]).unwrap();
    let proofs = shifted.each_ref().map(|signature| (&image, &signature[48..LIST_SIGNATURE]));
    assert!(ring.membership.verify_each(&SLOT, &proofs, &[1, 1]).iter().all(Result::is_ok));
    assert_eq!(causes(&ring, &shifted), [FALSE_PROOF; 2]);

    let moved = |place: usize, step: G2Affine| {
        let point = G2Affine::deserialize_compressed(&good[place][LIST_SIGNATURE..]).unwrap();
        with(&good[place], LIST_SIGNATURE, &encoded((point + step).into_affine()))
    };
    let step = G2Affine::generator();
    assert_eq!(
        causes(&ring, &[moved(0, step), moved(1, -step), good[2].clone(), good[3].clone()]),
        [FALSE_SIGNATURE, FALSE_SIGNATURE, "", ""]
    );

    // The cofactor has 13 twice. One weight in 13 would hide such a point from a check on the sum.
    let (mut quotient, mut rest) = (g2::Config::COFACTOR.to_vec(), 0);
    for limb in quotient.iter_mut().rev() {
        let dividend = rest << 64 | u128::from(*limb);
        (*limb, rest) = ((dividend / 169) as u64, dividend % 169);
    }
    let point =
        (1u8..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), true)).unwrap();
    let times = |point: G2Affine, factor: &[u64]| {
        ark_ec::scalar_mul::double_and_add_affine(&point, factor).into_affine()
    };
    let small = times(times(point, &quotient), &Fr::MODULUS.0);
    assert!(rest == 0 && !small.is_zero() && times(small, &[13]).is_zero());
    for _ in 0..30 {
        assert_eq!(
            causes(&ring, &[moved(0, small), good[1].clone(), good[2].clone()])[0],
            FALSE_SIGNATURE
        );
    }
}

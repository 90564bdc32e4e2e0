//! Encodings against other libraries, and the folding engine against its definition.

use ark_ec::short_weierstrass::Projective;
use ark_ec::{AffineRepr, PrimeGroup};
use ark_ff::{Field, PrimeField, UniformRand};
use ark_std::rand::RngCore;
use curve25519_dalek::constants::{RISTRETTO_BASEPOINT_COMPRESSED, RISTRETTO_BASEPOINT_POINT};
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use sha3::Digest;
use tacit_algebra::argument::{Basis, folded_coefficients};
use tacit_algebra::generators::{Generators, Side, Sum};
use tacit_algebra::group::{Bn254, Group, Grumpkin, Ristretto, Scalar, Secp256k1};
use tacit_algebra::scalars;
use tacit_kernels::{ConstantTime, Kernels, normalize, to_affine};

fn random<G: Group>(count: usize) -> Vec<Scalar<G>> {
    let mut rng = ark_std::test_rng();
    (0..count).map(|_| ConstantTime(G::ScalarField::rand(&mut rng))).collect()
}

#[test]
fn ristretto_is_daleks() {
    let (kernels, mut rng) = (Kernels::fastest(), ark_std::test_rng());
    let mut strings = vec![[0; 32]; 600];
    strings[4..].iter_mut().for_each(|string| rng.fill_bytes(string));
    // p − 1 gives y = 0, and p + 1 is 1 spelt wrongly.
    for (string, low) in strings[1..].iter_mut().zip([0xec, 0xed, 0xee]) {
        (*string, string[0], string[31]) = ([0xff; 32], low, 0x7f);
    }
    strings[100..].iter_mut().for_each(|string| Ristretto::shape_candidate(string));

    let factors = random::<Ristretto>(strings.len());
    for ((string, ours), factor) in
        strings.iter().zip(Ristretto::decode_each(kernels, strings.as_flattened())).zip(factors)
    {
        let theirs = CompressedRistretto(*string).decompress();
        assert_eq!(ours.is_some(), theirs.is_some(), "{string:?}");
        let Some((ours, theirs)) = ours.zip(theirs) else { continue };
        let ours = to_affine::<Ristretto>(&ours).unwrap();
        let their_factor = curve25519_dalek::Scalar::from_bytes_mod_order(
            scalars::to_bytes(&[factor])[..].try_into().unwrap(),
        );
        let torsion = ours.mul_bigint(ark_curve25519::Fr::MODULUS);
        assert!(ours.is_on_curve() && Ristretto::is_identity(&torsion));
        assert_eq!(
            Ristretto::encode(
                kernels,
                &normalize(&[ours.into(), ours * factor.0 + Projective::generator(), torsion])
            ),
            [*string, (theirs * their_factor + RISTRETTO_BASEPOINT_POINT).compress().0, [0; 32]]
                .concat()
        );
    }
    let blinding_base = RistrettoPoint::from_uniform_bytes(
        &sha3::Sha3_512::digest(RISTRETTO_BASEPOINT_COMPRESSED.0).into(),
    );
    assert_eq!(
        Ristretto::encode(kernels, &Ristretto::standard_bases(kernels).unwrap()),
        [RISTRETTO_BASEPOINT_COMPRESSED.0, blinding_base.compress().0].concat()
    );
}

#[test]
fn a_point_of_a_prime_curve_has_one_encoding() {
    fn check<G: Group<BaseField: PrimeField>>() {
        let kernels = Kernels::fastest();
        let multiples = random::<G>(20)
            .into_iter()
            .chain([ConstantTime::ZERO])
            .map(|factor| Projective::<G>::generator() * factor.0);
        let points = normalize(&Vec::from_iter(multiples));
        assert!(G::decode(kernels, &G::encode(kernels, &points)) == Ok(points));
        assert!(G::COEFF_B.sqrt().is_none());

        for first in 0..=255 {
            for rest in [0, 1, 0xff] {
                let string = [&[first][..], &vec![rest; G::POINT_BYTES - 1]].concat();
                assert!(
                    G::decode(kernels, &string)
                        .map_or(true, |point| to_affine::<G>(&point[0]).unwrap().is_on_curve()
                            && G::encode(kernels, &point) == string)
                );
            }
        }
    }
    check::<Secp256k1>();
    check::<Bn254>();
    check::<Grumpkin>();
    let generator = normalize(&[Projective::<Secp256k1>::generator()]);
    assert_eq!(
        Secp256k1::encode(Kernels::PORTABLE, &generator)[..5],
        [0x02, 0x79, 0xbe, 0x66, 0x7e]
    );
}

#[test]
fn delayed_folding_gives_the_points_of_folding_at_once() {
    const LENGTH: usize = 3 << 8;
    let values = random::<Ristretto>(LENGTH + 19);
    let (weights, (rounds, last)) = (&values[..LENGTH], values[LENGTH..].as_chunks::<2>());
    let (rounds, last) = (&rounds[..8], [last[0], rounds[8][0], rounds[8][1]]);
    // The second use has a table.
    for _ in 0..2 {
        let generators = Generators::<Ristretto>::get(Kernels::fastest(), LENGTH);
        let mut basis = Basis::scaled(&generators, Side::H, weights.to_vec());
        rounds.iter().for_each(|&factors| basis.fold(factors));
        let mut folded = Sum::default();
        basis.add_to(&mut folded, 0, &last[..1]);
        basis.add_to(&mut folded, 1, &last[1..]);

        let coefficients = folded_coefficients(rounds.iter().copied(), &last);
        let term = |index: usize| {
            to_affine::<Ristretto>(generators.point(Side::H, index)).unwrap()
                * (coefficients[index] * weights[index]).0
        };
        let by_definition = rounds.iter().fold(last[0], |product, [_, high]| product * high);
        assert_eq!(coefficients[LENGTH - 3], by_definition);
        assert!(Ristretto::is_identity(
            &(generators.evaluate_vartime(&[folded])[0]
                - (0..LENGTH).map(term).sum::<Projective<_>>())
        ));
    }
}

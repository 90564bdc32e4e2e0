//! The pairing on every packing, against arkworks.

use ark_bn254::{Bn254, Fq12, Fr, G1Affine, G2Affine};
use ark_ec::pairing::Pairing;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, Field, UniformRand};
use tacit_kernels::pairing::{Lines, final_exponentiation, miller_loop};

use crate::prime::packings;

#[test]
fn any_number_of_pairs_with_infinity_among_them() {
    let mut rng = ark_std::test_rng();
    let mut pairs =
        Vec::from_iter((0..35).map(|_| (G1Affine::rand(&mut rng), G2Affine::rand(&mut rng))));
    (pairs[2].0, pairs[5].1) = (G1Affine::zero(), G2Affine::zero());
    let each = Vec::from_iter(pairs.iter().map(|&(p, q)| Bn254::pairing(p, q).0));
    // On one thread, the lanes fill.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for count in [0, 1, 3, 9, 10, 17, 35] {
        let (pairs, expected) = (&pairs[..count], Some(each[..count].iter().product()));
        let lines = Vec::from_iter(pairs.iter().map(|(_, q)| Lines::new(q)));
        let prepared = Vec::from_iter(pairs.iter().map(|(p, _)| *p).zip(&lines));
        assert_eq!(final_exponentiation(miller_loop(&prepared)), expected, "{count}");
        for kernels in packings() {
            let found = final_exponentiation(pool.install(|| kernels.miller_loop(pairs)));
            assert_eq!(found, expected, "{count} on {kernels:?}");
        }
    }
    assert_eq!(final_exponentiation(Fq12::ZERO), None);
}

#[test]
fn pairings_cancel_only_at_equal_ratios() {
    let mut rng = ark_std::test_rng();
    let (p, q, x) = (G1Affine::rand(&mut rng), G2Affine::rand(&mut rng), Fr::rand(&mut rng));
    let pairs = |y: Fr| [((p * x).into_affine(), q), (-p, (q * y).into_affine())];
    for kernels in packings() {
        assert!(kernels.pairings_cancel(&pairs(x)));
        assert!(
            !kernels.pairings_cancel(&pairs(-x)) && !kernels.pairings_cancel(&pairs(x + Fr::ONE))
        );
    }
}

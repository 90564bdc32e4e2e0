//! The hash of a key before any contribution, with the quotient's points as Bellman has them.

use ark_bn254::{Fq, Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_ff::{BigInt, Field, PrimeField};
use bytemuck::Zeroable;
use num_bigint::BigUint;
use tacit_core::Result;
use tacit_kernels::{Curve, KernelField, Point};
use tacit_ptau::Powers;
use tacit_ptau::hashing::{Hash, Hasher};
use tracing::info_span;

use super::initial::{Ceremony, Lists};
use crate::points::{G1, G2};

/// snarkjs hashes whole pieces of this many points, which from two pieces on is one point too many.
const PIECE: usize = 1 << 14;

pub fn of(
    Ceremony { kernels, ptau, .. }: Ceremony<'_>,
    powers: &Powers,
    lists: Lists<'_>,
) -> Result<Hash> {
    let _phase = info_span!("circuit's hash").entered();
    let (size, tau) = (powers.alpha.len(), &powers.tau);
    let mut differences =
        vec![Point::<G1>::zeroed(); if size > PIECE { tau.len() - size } else { size - 1 }];
    let minus_one = (-Fr::ONE).into_bigint();
    kernels.sparse_sums_vartime::<G1>(&mut differences, &|place, terms| {
        terms.extend([(&tau[size + place], BigInt::one()), (&tau[place], minus_one)]);
    });
    if size > PIECE && differences.len() < size {
        differences.push(raw_difference(&ptau.bytes_after_powers()?, &tau[size - 1]));
    }

    let ([_, alpha, beta], [_, beta_g2]) = (powers.secrets.in_g1, powers.secrets.in_g2);
    let (g1, g2) = (G1Affine::generator(), G2Affine::generator());
    let header = Hasher::default()
        .point(&alpha)
        .point(&beta)
        .point(&beta_g2)
        .point(&g2)
        .point(&g1)
        .point(&g2);
    let hasher =
        counted(counted_list::<G1>(header, &lists.ic), size - 1).points::<G1>(&differences);
    let hasher = [lists.private, lists.a, lists.b_g1].into_iter().fold(hasher, counted_list::<G1>);
    Ok(counted_list::<G2>(hasher, lists.b_g2).finish())
}

fn counted(hasher: Hasher, count: usize) -> Hasher {
    hasher.bytes(&(count as u32).to_be_bytes())
}

fn counted_list<C: Curve>(hasher: Hasher, points: &[Point<C>]) -> Hasher {
    counted(hasher, points.len()).points::<C>(points)
}

/// What snarkjs makes of `bytes` − `point`, where the bytes are no point: mmadd-2007-bl on Montgomery words,
/// with each step correcting by q at most once and wrapping at 2^256.
fn raw_difference(bytes: &Point<G1>, point: &Point<G1>) -> Point<G1> {
    let (q, radix) = (&BigUint::from(Fq::MODULUS), &(BigUint::from(1u8) << 256u32));
    let minus_inverse = radix - q.modinv(radix).expect("q is odd");
    let corrected = |value: BigUint| (if value >= *q { value - q } else { value }) % radix;
    let add = |a: &BigUint, b: &BigUint| corrected(a + b);
    let sub = |a: &BigUint, b: &BigUint| if a >= b { a - b } else { (a + radix + q - b) % radix };
    let mul =
        |a: &BigUint, b: &BigUint| corrected((a * b + a * b * &minus_inverse % radix * q) / radix);
    let twice = |a: &BigUint| add(a, a);

    let [[x1, y1], [x2, y2]] =
        [bytes, point].map(|point| point.map(|raw| BigUint::from_bytes_le(raw.as_flattened())));
    let (h, r) = (sub(&x2, &x1), twice(&sub(&(q - y2), &y1)));
    let i = twice(&twice(&mul(&h, &h)));
    let (j, v) = (mul(&h, &i), mul(&x1, &i));
    let x = sub(&sub(&mul(&r, &r), &j), &twice(&v));
    let y = sub(&mul(&sub(&v, &x), &r), &twice(&mul(&y1, &j)));
    let [x, y, z] = [x, y, twice(&h)].map(|words| Fq::from(words) / Fq::radix());
    let inverse = z.invert_vartime();
    [x * inverse.square(), y * inverse.square() * inverse].map(|coordinate| coordinate.to_raw())
}

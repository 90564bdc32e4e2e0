//! Curves of prime order with a = 0. A point is x, big-endian, under a tag for the parity of y.
//!
//! The tag is SEC 1's first byte where x has no spare bit, and else x's top bit. Infinity is all
//! zeros: a point with x = 0 would have order 3.

use ark_ff::{BigInteger, Field, PrimeField};
use bytemuck::Zeroable;
use tacit_kernels::{Curve, KernelField, Kernels, Point, tasks};

use super::{Bn254, Group, Grumpkin, POINTS_PER_TASK, Secp256k1};
use crate::element;

const X_BYTES: usize = 32;

macro_rules! groups {
    ($($curve:ty: $name:literal in $bytes:literal),*) => {$(
        impl Group for $curve {
            const NAME: &'static str = $name;
            const POINT_BYTES: usize = $bytes;

            fn encode(_: Kernels, points: &[Point<Self>]) -> Vec<u8> {
                points.iter().flat_map(|point| encode::<Self>(point)).collect()
            }

            fn decode_each(kernels: Kernels, bytes: &[u8]) -> Vec<Option<Point<Self>>> {
                tasks::map(bytes.chunks(POINTS_PER_TASK * $bytes), |bytes| decode::<Self>(kernels, bytes)).concat()
            }

            fn shape_candidate(bytes: &mut [u8]) {
                bytes[0] = if $bytes > X_BYTES { bytes[0] & 1 | 2 } else { bytes[0] & 0xbf };
            }
        }
    )*};
}
groups!(Secp256k1: "secp256k1" in 33, Bn254: "bn254" in 32, Grumpkin: "grumpkin" in 32);

/// The identity is all zeros, as a point and as bytes. No branch looks for it, since a signer's own
/// public key is secret.
fn encode<G: Group>(point: &Point<G>) -> Vec<u8> {
    let [x, y] = point.each_ref().map(G::BaseField::from_reduced);
    let mut bytes = element::to_be_bytes(x);
    let is_odd = u8::from(y.into_bigint().is_odd());
    if G::POINT_BYTES > X_BYTES {
        let any = bytemuck::bytes_of(point).iter().fold(0, |any, byte| any | byte);
        bytes.insert(0, u8::from(any != 0) << 1 | is_odd);
    } else {
        bytes[0] |= is_odd << 7;
    }
    bytes
}

fn decode<G: Group>(kernels: Kernels, bytes: &[u8]) -> Vec<Option<Point<G>>> {
    let parse = |bytes: &[u8]| {
        let mut x = *bytes.last_chunk::<X_BYTES>()?;
        let is_odd = if G::POINT_BYTES > X_BYTES {
            bytes[0].checked_sub(2).filter(|&tag| tag < 2)?
        } else {
            std::mem::replace(&mut x[0], bytes[0] & 0x7f) >> 7
        };
        Some((element::from_be_bytes::<G::BaseField>(&x)?, is_odd == 1))
    };
    let parsed = Vec::from_iter(bytes.chunks(G::POINT_BYTES).map(parse));
    let roots = solve::<G>(kernels, parsed.iter().map(|parsed| parsed.unwrap_or_default().0));
    let points = bytes.chunks(G::POINT_BYTES).zip(parsed).zip(roots).map(|((bytes, parsed), y)| {
        if bytes.iter().all(|&byte| byte == 0) {
            return Some(Point::<G>::zeroed());
        }
        let (x, is_odd) = parsed?;
        let y = y?;
        Some([x.to_raw(), if y.into_bigint().is_odd() == is_odd { y } else { -y }.to_raw()])
    });
    points.collect()
}

/// A y for each x that is on the curve.
pub fn solve<C: Curve<BaseField: PrimeField>>(
    kernels: Kernels,
    xs: impl Iterator<Item = C::BaseField>,
) -> Vec<Option<C::BaseField>> {
    let squares = Vec::from_iter(xs.map(|x| (x.square() + C::COEFF_A) * x + C::COEFF_B));
    if C::BaseField::MODULUS.as_ref()[0] % 4 != 3 {
        return squares.iter().map(Field::sqrt).collect();
    }
    let (mut roots, mut exponent) = (squares.clone(), C::BaseField::MODULUS >> 2);
    exponent.add_with_carry(&1u8.into());
    kernels.power_each(&mut roots, exponent.as_ref());
    roots
        .into_iter()
        .zip(squares)
        .map(|(root, square)| (root.square() == square).then_some(root))
        .collect()
}

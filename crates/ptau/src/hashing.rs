//! BLAKE2b of points, as snarkjs hashes them: x then y, big-endian, imaginary part first, and zeros for infinity.

use ark_bn254::Fq;
use ark_ec::short_weierstrass::Affine;
use ark_ff::{BigInteger, PrimeField};
use blake2::{Blake2b512, Digest};
use tacit_kernels::{Curve, KernelField, Point, from_affine};

/// A digest.
pub type Hash = [u8; 64];

/// A hash in the making.
#[derive(Clone, Default)]
pub struct Hasher(Blake2b512);

impl Hasher {
    /// This hash, after `bytes`.
    pub fn bytes(self, bytes: &[u8]) -> Self {
        Self(self.0.chain_update(bytes))
    }

    /// This hash, after a point.
    pub fn point<C: Curve>(self, point: &Affine<C>) -> Self {
        self.points::<C>(&[from_affine(point)])
    }

    /// This hash, after points whose coordinates are below the modulus.
    pub fn points<C: Curve>(mut self, points: &[Point<C>]) -> Self {
        parts::<C>(points).for_each(|part| self.0.update(part));
        self
    }

    /// The digest.
    pub fn finish(self) -> Hash {
        self.0.finalize().into()
    }
}

/// The points' bytes, a field element at a time.
pub(crate) fn parts<C: Curve>(points: &[Point<C>]) -> impl Iterator<Item = Vec<u8>> {
    let coordinates = points
        .as_flattened()
        .iter()
        .map(|coordinate| bytemuck::cast_slice(std::slice::from_ref(coordinate)));
    coordinates
        .flat_map(|parts| parts.iter().rev())
        .map(|part| Fq::from_reduced(part).into_bigint().to_bytes_be())
}

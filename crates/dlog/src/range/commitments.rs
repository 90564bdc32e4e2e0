//! Pedersen commitments on Ristretto. Openings may be kept for years, so they are made in constant time.

use std::sync::{LazyLock, OnceLock};

use curve25519_dalek::constants::RISTRETTO_BASEPOINT_TABLE;
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoBasepointTable, RistrettoPoint};
use tacit_algebra::group::Ristretto;
use zeroize::Zeroizing;

use super::{Opening, Scalar};
use tacit_kernels::tasks;

/// A table for the blinding's base pays from about this many commitments on.
const MANY: usize = 32;

static BLINDING_BASE: LazyLock<RistrettoPoint> = LazyLock::new(|| {
    CompressedRistretto(Ristretto::standard_encodings()[1])
        .decompress()
        .expect("the base is in the group")
});
static BLINDING_TABLE: OnceLock<RistrettoBasepointTable> = OnceLock::new();

/// The commitment to each opening, encoded.
pub fn commit(openings: &[Opening]) -> Vec<u8> {
    if openings.len() >= MANY {
        BLINDING_TABLE.get_or_init(|| RistrettoBasepointTable::create(&BLINDING_BASE));
    }
    let commit = |opening: &Opening| {
        let [value, blinding] = opening.map(to_dalek);
        let blinded = BLINDING_TABLE
            .get()
            .map_or_else(|| *BLINDING_BASE * *blinding, |table| table * &*blinding);
        (RISTRETTO_BASEPOINT_TABLE * &*value + blinded).compress().0
    };
    tasks::map(openings.chunks(MANY), |openings| Vec::from_iter(openings.iter().flat_map(commit)))
        .concat()
}

/// The sum of multiples of commitments, or the place of one that is not in the group.
pub fn combine(terms: &[(Scalar, [u8; 32])]) -> Result<[u8; 32], usize> {
    let multiples = terms.iter().enumerate().map(|(place, &(factor, encoding))| {
        Ok(CompressedRistretto(encoding).decompress().ok_or(place)? * *to_dalek(factor))
    });
    multiples.sum::<Result<RistrettoPoint, usize>>().map(|sum| sum.compress().0)
}

fn to_dalek(scalar: Scalar) -> Zeroizing<curve25519_dalek::Scalar> {
    Zeroizing::new(curve25519_dalek::Scalar::from_bytes_mod_order(bytemuck::cast(
        scalar.to_integer().0,
    )))
}

//! The homomorphic encryption standard's table (Albrecht and others, 2018).

use num_bigint::BigUint;

/// For each degree, the bits of the largest modulus for 128 bits of security, with ternary secrets and noise
/// of deviation about 3.
const BITS: [(usize, u32); 6] =
    [(1024, 27), (2048, 54), (4096, 109), (8192, 218), (16_384, 438), (32_768, 881)];

/// The table's b for this degree.
pub fn bits_for(degree: usize) -> Option<u32> {
    BITS.into_iter().find(|&(row, _)| row == degree).map(|(_, bits)| bits)
}

/// Whether σ ≥ 1 and 3Q ≤ σ·2^b, given 12σ². Squared, the second is 108Q² ≤ 12σ²·4^b.
pub fn allows(degree: usize, modulus: &BigUint, twelve_variances: u128) -> bool {
    let fits = |bits| modulus.pow(2) * 108u8 <= BigUint::from(twelve_variances) << (2 * bits);
    twelve_variances >= 12 && bits_for(degree).is_some_and(fits)
}

//! Randomness from the operating system, hedged against a generator that repeats or leaks.

use zeroize::Zeroizing;

use crate::transcript::Transcript;
use crate::{Error, Result};

/// Fresh secret bytes that also depend on `statement` and `secret`, so that a broken generator
/// never gives two different proofs the same randomness.
pub fn hedged<const N: usize>(statement: &Transcript, secret: &[u8]) -> Result<Zeroizing<[u8; N]>> {
    let mut fresh = Zeroizing::new([0; 32]);
    getrandom::fill(fresh.as_mut()).map_err(|cause| {
        Error::resources(format!("the operating system gave no randomness: {cause}"))
    })?;
    Ok(hedge(&fresh, statement, secret))
}

fn hedge<const N: usize>(
    fresh: &[u8; 32],
    statement: &Transcript,
    secret: &[u8],
) -> Zeroizing<[u8; N]> {
    let mut hasher = Zeroizing::new(blake3::Hasher::new_keyed(fresh));
    hasher.update(&statement.clone().challenge::<32>("prover's randomness"));
    hasher.update(secret);
    let mut bytes = Zeroizing::new([0; N]);
    Zeroizing::new(hasher.finalize_xof()).fill(bytes.as_mut());
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ingredient_changes_the_result() {
        let (p, q) = (Transcript::new("p"), Transcript::new("q"));
        let base = hedge::<32>(&[0; 32], &p, b"secret");
        assert_ne!(base, hedge(&[1; 32], &p, b"secret"));
        assert_ne!(base, hedge(&[0; 32], &q, b"secret"));
        assert_ne!(base, hedge(&[0; 32], &p, b"secres"));
        assert_ne!(hedged::<32>(&p, b"secret").unwrap(), hedged(&p, b"secret").unwrap());
    }
}

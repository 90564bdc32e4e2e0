//! Randomness from the operating system, hedged against a generator that repeats or leaks.

use zeroize::Zeroizing;

use crate::transcript::Transcript;
use crate::{Error, Result};

/// Fresh secret bytes without end. They also depend on a statement and its secret, so that a
/// broken generator never gives two different proofs the same randomness.
pub struct Hedged(Zeroizing<blake3::OutputReader>);

impl Hedged {
    /// Starts the bytes for one proof.
    pub fn new(statement: &Transcript, secret: &[u8]) -> Result<Self> {
        let mut fresh = Zeroizing::new([0; 32]);
        getrandom::fill(fresh.as_mut()).map_err(|cause| {
            Error::resources(format!("the operating system gave no randomness: {cause}"))
        })?;
        Ok(Self::from_seed(&fresh, statement, secret))
    }

    /// For what must repeat: the same with `seed` in place of the system's bytes.
    pub fn from_seed(seed: &[u8; 32], statement: &Transcript, secret: &[u8]) -> Self {
        let mut hasher = Zeroizing::new(blake3::Hasher::new_keyed(seed));
        hasher.update(&statement.clone().challenge::<32>("prover's randomness"));
        hasher.update(secret);
        Self(Zeroizing::new(hasher.finalize_xof()))
    }

    /// Overwrites `bytes` with the next ones.
    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill(bytes);
    }

    fn take<const N: usize>(mut self) -> Zeroizing<[u8; N]> {
        let mut bytes = Zeroizing::new([0; N]);
        self.fill(bytes.as_mut());
        bytes
    }
}

/// The first `N` bytes of a new [`Hedged`].
pub fn hedged<const N: usize>(statement: &Transcript, secret: &[u8]) -> Result<Zeroizing<[u8; N]>> {
    Ok(Hedged::new(statement, secret)?.take())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ingredient_changes_the_result() {
        let (p, q) = (Transcript::new("p"), Transcript::new("q"));
        let hedge =
            |seed, statement, secret| Hedged::from_seed(seed, statement, secret).take::<32>();
        let base = hedge(&[0; 32], &p, b"secret");
        assert_ne!(base, hedge(&[1; 32], &p, b"secret"));
        assert_ne!(base, hedge(&[0; 32], &q, b"secret"));
        assert_ne!(base, hedge(&[0; 32], &p, b"secres"));
        assert_ne!(hedged::<32>(&p, b"secret").unwrap(), hedged(&p, b"secret").unwrap());
    }
}

use tacit_core::header::HeaderError;
use tacit_core::transcript::FramingError;

/// Why the verifier refused a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Rejection {
    #[error(transparent)]
    Header(#[from] HeaderError),
    #[error(transparent)]
    Framing(#[from] FramingError),
    #[error("byte 6 names profile {0}, which is neither fast nor small")]
    UnknownProfile(u8),
    #[error("this is a {found} proof, and a {expected} one was asked for")]
    Profile { found: &'static str, expected: &'static str },
    #[error("the proof has {found} bytes, and a {profile} proof of this statement has {expected}")]
    Length { found: usize, expected: usize, profile: &'static str },
    #[error("the challenge's top bits are not zero, so the prover skipped its grinding")]
    Grinding,
    #[error("the challenge is zero")]
    ZeroChallenge,
    #[error("the challenge needs more tree nodes than an opening may have")]
    TooManyNodes,
    #[error("the padding after the opening's tree nodes is not zero")]
    Padding,
    #[error("the proof does not hold for this statement, these public values and this context")]
    Challenge,
}

impl From<Rejection> for tacit_core::Error {
    fn from(rejection: Rejection) -> Self {
        Self::rejected(rejection)
    }
}

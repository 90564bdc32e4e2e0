use tacit_core::header::HeaderError;

/// Why a client's proof is not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Rejection {
    #[error(transparent)]
    Header(#[from] HeaderError),
    #[error("the proof has {found} bytes, and a wrap proof of this statement has {expected}")]
    Length { found: usize, expected: usize },
    #[error("the element at byte {0} is not below the modulus")]
    Element(usize),
    #[error("the spare bits after the proof's challenge are not zero")]
    SpareBits,
    #[error("there are {found} public values, and the statement has {expected}")]
    PublicCount { found: usize, expected: usize },
    #[error("a public value has more bits than the statement gives it")]
    PublicRange,
    #[error(
        "the proof does not hold for this statement, these public values and this context: its opened seeds do not give its challenge"
    )]
    Challenge,
    #[error("the proof does not hold: its witness does not satisfy the statement")]
    Relation,
}

impl From<Rejection> for tacit_core::Error {
    fn from(rejection: Rejection) -> Self {
        Self::rejected(rejection)
    }
}

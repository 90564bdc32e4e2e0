use tacit_core::header::HeaderError;
use tacit_core::transcript::FramingError;

/// Why a proof is not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Rejection {
    #[error(transparent)]
    Header(#[from] HeaderError),
    #[error("there are {found} public values, and the statement has {expected}")]
    PublicCount { found: usize, expected: usize },
    #[error("the proof has {found} bytes, and one of this statement has at most {most}")]
    Length { found: usize, most: usize },
    #[error("{0}; it may be for another statement")]
    Framing(#[from] FramingError),
    #[error("a scalar in the proof's {0} is not below the modulus")]
    Scalar(&'static str),
    #[error(
        "the proof of work at level {0} fails; the proof may be for another statement, public values or context"
    )]
    Work(usize),
    #[error("the leaves at level {level} are not those under the root of its tree {tree}")]
    Root { level: usize, tree: usize },
    #[error("the last polynomial does not have the values of its leaves")]
    LastValues,
    #[error("the last inner product is not what the sumchecks claim")]
    InnerProduct,
}

impl From<Rejection> for tacit_core::Error {
    fn from(rejection: Rejection) -> Self {
        Self::rejected(rejection)
    }
}

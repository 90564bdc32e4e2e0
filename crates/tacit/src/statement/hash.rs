use tacit_algebra::FieldHash;
use tacit_circuit::hashes::HashFunction;

/// The longest message that a hash statement may name. Each system has a lower limit of its own.
pub const MAX_MESSAGE_BYTES: usize = 1 << 27;

/// A built-in hash, on bytes or on field elements.
#[derive(Clone, Copy)]
pub enum Function {
    Bits(HashFunction),
    Field(FieldHash),
}

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        let all =
            HashFunction::ALL.map(Self::Bits).into_iter().chain(FieldHash::ALL.map(Self::Field));
        all.into_iter().find(|function| function.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bits(function) => function.name(),
            Self::Field(function) => function.name(),
        }
    }

    pub fn digest_bytes(self) -> usize {
        match self {
            Self::Bits(function) => function.digest_bytes(),
            Self::Field(_) => 32,
        }
    }
}

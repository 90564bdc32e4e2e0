use tacit_circuit::boolean::{GateKind, chain};
use tacit_core::Error;

use crate::Result;
use crate::statement::{Function, Statement};

const BUILT_IN: &str = "the built-in statements are sha256:N, sha3-256:N, keccak256:N, blake2s:N, poseidon:N, poseidon2:N, mimc:N, keccak-f, and:N and xor:N";

impl Statement {
    /// A statement by name.
    ///
    /// | Name | Claim |
    /// |---|---|
    /// | `sha256:N`, `sha3-256:N`, `keccak256:N`, `blake2s:N` | I know N bytes with this digest |
    /// | `poseidon:N`, `poseidon2:N`, `mimc:N` | The same, read as big-endian elements of 31 bytes |
    /// | `keccak-f` | I know 200 bytes with this image under Keccak-f, which anyone can invert |
    /// | `and:N`, `xor:N` | I know the 5-bit input of a chain of N gates with this output |
    ///
    /// A hash without `:N` takes its length from the secret, and [`Public`](crate::Public) records it.
    pub fn built_in(name: &str) -> Result<Self> {
        let lower_case = name.trim().to_ascii_lowercase();
        let (family, size) = lower_case
            .split_once(':')
            .map_or((&*lower_case, None), |(family, size)| (family, Some(size)));
        let size = || {
            size.map(|digits| match digits.parse::<usize>() {
                Ok(size) if !digits.starts_with('+') => Ok(size),
                _ if !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit()) => {
                    Err(Error::input(format!("the size in {name:?} is beyond every limit")))
                }
                _ => Err(Error::input(format!("the size in {name:?} is not a whole number"))),
            })
            .transpose()
        };

        if let Some(function) = Function::named(family) {
            return Self::hash(function, size()?);
        }
        let kind = match family {
            "and" => GateKind::And,
            "xor" => GateKind::Xor,
            _ => {
                return Err(Error::input(format!("unknown statement {name:?}"))
                    .with_help(BUILT_IN)
                    .into());
            }
        };
        let gates = size()?.ok_or_else(|| {
            Error::input(format!("{family} needs its number of gates, as in {family}:1000"))
        })?;
        Self::boolean(format!("{family}:{gates}"), chain(kind, gates)?)
    }
}

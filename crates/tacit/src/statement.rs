use std::fmt;
use std::sync::Arc;

use tacit_circuit::boolean::{Circuit, GateKind, bristol, chain};
use tacit_circuit::hashes::HashFunction;
use tacit_core::Error;
use tacit_vole::GateRelation;

use crate::{Cost, Options, Public, Result, System};

/// The longest message that a hash statement may name. Each system has a lower limit of its own.
pub(crate) const MAX_MESSAGE_BYTES: usize = 1 << 27;

const BUILT_IN: &str = "the built-in statements are sha256:N, sha3-256:N, keccak256:N, blake2s:N, keccak-f, and:N and xor:N";

/// A claim, without the secret that makes it true. Clones share their circuit.
#[derive(Clone)]
pub struct Statement {
    name: String,
    pub(crate) kind: Kind,
}

#[derive(Clone)]
pub(crate) enum Kind {
    /// With no length, the secret or the public values supply it.
    Hash {
        function: HashFunction,
        length: Option<usize>,
    },
    Gates(Arc<GateRelation>),
}

impl Statement {
    /// A statement by name.
    ///
    /// | Name | Claim |
    /// |---|---|
    /// | `sha256:N`, `sha3-256:N`, `keccak256:N`, `blake2s:N` | I know N bytes with this digest |
    /// | `keccak-f` | I know 200 bytes with this image under Keccak-f, which anyone can invert |
    /// | `and:N`, `xor:N` | I know the 5-bit input of a chain of N gates with this output |
    ///
    /// A hash without `:N` takes its length from the secret, and [`Public`] records it.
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

        if let Some(function) =
            HashFunction::ALL.into_iter().find(|function| function.name() == family)
        {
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
        Self::gates(format!("{family}:{gates}"), chain(kind, gates)?)
    }

    /// "I know inputs that give these outputs", for the text of a circuit in Bristol Fashion or
    /// the old Bristol format. The inputs at `public_inputs`, counted from 0, are not secret.
    ///
    /// ```
    /// use tacit::{Options, Secret, Statement};
    ///
    /// let and = Statement::from_bristol(b"1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n", &[1])?;
    /// let (_, public) = tacit::prove(&and, &Secret::inputs([[1], [1]]), &Options::new())?;
    /// assert_eq!((public.input(0), public.input(1)), (None, Some(vec![1])));
    /// assert_eq!(public.output(0), Some(vec![1]));
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn from_bristol(text: &[u8], public_inputs: &[usize]) -> Result<Self> {
        Self::gates(
            "Bristol circuit".to_owned(),
            bristol::read(text)?.with_public_inputs(public_inputs)?,
        )
    }

    /// This statement, with the length that `public` records if it was made without one.
    ///
    /// Fails as a rejection if both have a length and they differ.
    pub fn completed_by(&self, public: &Public) -> Result<Self> {
        match (&self.kind, public.length()) {
            (&Kind::Hash { function, length: None }, Some(length)) => {
                Self::hash(function, Some(length))
            }
            (&Kind::Hash { length: None, .. }, None) => Err(self.lacks_length().into()),
            (&Kind::Hash { length: Some(length), .. }, Some(recorded)) if length != recorded => {
                Err(Error::rejected(format!(
                    "the public values are for {recorded} bytes, and {self} is about {length}"
                ))
                .into())
            }
            _ => Ok(self.clone()),
        }
    }

    /// The width of each input: a circuit's, or a hash's message once its length is known.
    pub fn input_bits(&self) -> Vec<usize> {
        match &self.kind {
            Kind::Hash { length, .. } => length.iter().map(|length| 8 * length).collect(),
            Kind::Gates(gates) => gates.circuit().inputs().iter().map(|input| input.bits).collect(),
        }
    }

    /// The width of each output: a circuit's, or a hash's digest.
    pub fn output_bits(&self) -> Vec<usize> {
        match &self.kind {
            Kind::Hash { function, .. } => vec![8 * function.digest_bytes()],
            Kind::Gates(gates) => gates.circuit().output_widths().to_vec(),
        }
    }

    /// What a proof would take and give under `options`.
    ///
    /// ```
    /// let cost = tacit::Statement::built_in("keccak-f")?.cost(&tacit::Options::new())?;
    /// assert_eq!(cost.and_gates, Some(38_400));
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn cost(&self, options: &Options) -> Result<Cost> {
        match options.system.unwrap_or_default() {
            System::Vole => crate::vole::cost(self, options),
        }
    }

    pub(crate) fn hash(function: HashFunction, length: Option<usize>) -> Result<Self> {
        let (family, block) = (function.name(), function.block_bytes());
        let (name, length) = match length {
            None if function == HashFunction::KeccakF => (family.to_owned(), Some(block)),
            Some(length) if function == HashFunction::KeccakF && length != block => {
                return Err(
                    Error::input(format!("{family} takes {block} bytes, not {length}")).into()
                );
            }
            Some(_) if function == HashFunction::KeccakF => (family.to_owned(), length),
            Some(length) if length > MAX_MESSAGE_BYTES => {
                let cause =
                    format!("a message of {length} bytes is over the limit of {MAX_MESSAGE_BYTES}");
                return Err(Error::input(cause).into());
            }
            Some(length) => (format!("{family}:{length}"), Some(length)),
            None => (family.to_owned(), None),
        };
        Ok(Self { name, kind: Kind::Hash { function, length } })
    }

    pub(crate) fn gates(name: String, circuit: Circuit) -> Result<Self> {
        Ok(Self { name, kind: Kind::Gates(Arc::new(GateRelation::new(circuit)?)) })
    }

    pub(crate) fn lacks_length(&self) -> Error {
        Error::input(format!("the length of the message is missing from {self}"))
            .with_help(format!("name it in bytes, as in {self}:55"))
    }
}

/// A built-in statement's name, or else what kind of statement it is.
impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl fmt::Debug for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Statement({self})")
    }
}

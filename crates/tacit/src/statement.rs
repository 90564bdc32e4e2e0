use std::fmt;
use std::sync::Arc;

use tacit_algebra::FieldHash;
use tacit_circuit::boolean::{Circuit, GateKind, Interface, bristol, chain};
use tacit_circuit::hashes::HashFunction;
use tacit_circuit::r1cs::{ConstraintSystem, circom};
use tacit_core::Error;
use tacit_vole::GateRelation;

use crate::r1cs::Constraints;
use crate::{Cost, Options, Public, Result, Secret, System, honk, lowering, qesa, vole, wrap};

/// The longest message that a hash statement may name. Each system has a lower limit of its own.
pub(crate) const MAX_MESSAGE_BYTES: usize = 1 << 27;

const BUILT_IN: &str = "the built-in statements are sha256:N, sha3-256:N, keccak256:N, blake2s:N, poseidon:N, poseidon2:N, mimc:N, keccak-f, and:N and xor:N";

/// A claim, without the secret that makes it true. Clones share their circuit.
#[derive(Clone)]
pub struct Statement {
    pub(crate) name: String,
    pub(crate) kind: Kind,
}

#[derive(Clone)]
pub(crate) enum Kind {
    /// With no length, the secret or the public values supply it.
    Hash {
        function: Function,
        length: Option<usize>,
    },
    Gates(Arc<GateRelation>),
    Constraints(Arc<Constraints>),
    /// A Boolean circuit that is known only through its verifying key.
    KeyedGates(Interface),
    /// A constraint system that is known only through a key, and its number of public values.
    KeyedConstraints(usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Function {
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

/// What a statement's public values are.
pub(crate) enum Shape {
    Digest(Function),
    Values(Interface),
    /// With their number.
    Elements(usize),
}

/// A private wire that no row pins down.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LooseWire {
    /// Its number, as in [`Statement::to_r1cs`].
    pub wire: usize,
    /// The scope that made it, or an empty name.
    pub scope: String,
}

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

    /// "I know a satisfying witness", for the bytes of a circom `.r1cs` file over BN254.
    pub fn from_r1cs(file: &[u8]) -> Result<Self> {
        tacit_core::threads::start()?;
        Ok(Constraints::statement(circom::read_r1cs(file)?, Default::default(), None))
    }

    /// The statement's rows as a circom `.r1cs` file, for a ceremony or another prover. In
    /// [`System::Wrap`] they are the relayer's.
    ///
    /// ```
    /// use tacit::Statement;
    ///
    /// let options = tacit::Options::new();
    /// let exported = Statement::from_r1cs(&Statement::built_in("mimc:31")?.to_r1cs(&options)?)?;
    /// assert_eq!(exported.cost(&options)?.constraints, 909);
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn to_r1cs(&self, options: &Options) -> Result<Vec<u8>> {
        lowering::with_key_rows(
            self,
            options.key_system()?,
            |_, _| 0,
            |rows| Ok(circom::write_r1cs(rows)?),
        )
    }

    /// The value of every wire of [`Self::to_r1cs`], and the public values, for `secret`. A key
    /// that was read from a file takes this secret in place of a circuit's own inputs.
    ///
    /// Fails with the row and scope if a row does not hold.
    ///
    /// ```
    /// use tacit::{Secret, Statement};
    ///
    /// let (witness, _) = Statement::built_in("poseidon:3")?.witness(&Secret::message(b"abc"))?;
    /// assert!(witness.to_wtns()?.starts_with(b"wtns"));
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn witness(&self, secret: &Secret) -> Result<(Secret, Public)> {
        let (witness, public) = lowering::checked_witness(self, secret)?;
        Ok((Secret::from_witness(witness), public))
    }

    /// Each private wire that could take another value while all others keep theirs under
    /// `secret`. In a circuit of your own, that is usually a missing
    /// constraint. Changes to several wires at once are not found. See [`crate::r1cs::Builder::hint`].
    pub fn loose_wires(&self, secret: &Secret) -> Result<Vec<LooseWire>> {
        let (witness, public) = lowering::witness(self, secret, lowering::Form::Rows, None)?;
        let named = |system: &ConstraintSystem<'_, _>, wires: Vec<usize>| {
            let scope = |wire: usize| {
                system
                    .scopes
                    .of_private_wire(wire - 1 - system.publics)
                    .unwrap_or_default()
                    .to_owned()
            };
            Ok(wires.into_iter().map(|wire| LooseWire { wire, scope: scope(wire) }).collect())
        };
        if let Kind::Constraints(constraints) = &self.kind {
            return named(
                &constraints.system,
                constraints.gates.loose_wires(&constraints.system, &witness)?,
            );
        }
        let further_bytes = |rows, wires| 100 * (rows + wires) as u64;
        lowering::with_system(&self.completed_by(&public)?, further_bytes, |system| {
            named(system, system.loose_wires(&witness)?)
        })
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

    /// The width of each input: a Boolean circuit's, or a hash's message once its length is known.
    pub fn input_bits(&self) -> Vec<usize> {
        match (&self.kind, self.shape()) {
            (Kind::Hash { length, .. }, _) => length.iter().map(|length| 8 * length).collect(),
            (_, Shape::Values(interface)) => {
                interface.inputs.iter().map(|input| input.bits).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The inputs of a Boolean circuit that the verifier sees, counted from 0.
    pub fn public_inputs(&self) -> Vec<usize> {
        match self.shape() {
            Shape::Values(interface) => (0..)
                .zip(interface.inputs)
                .filter(|(_, input)| input.is_public)
                .map(|(index, _)| index)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The width of each output: a Boolean circuit's, or a hash's digest.
    pub fn output_bits(&self) -> Vec<usize> {
        match self.shape() {
            Shape::Digest(function) => vec![8 * function.digest_bytes()],
            Shape::Values(interface) => interface.outputs,
            Shape::Elements(_) => Vec::new(),
        }
    }

    /// What a proof would take and give under `options`, or else in the first system that suits it.
    ///
    /// ```
    /// let cost = tacit::Statement::built_in("keccak-f")?.cost(&tacit::Options::new())?;
    /// assert_eq!(cost.and_gates, Some(38_400));
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn cost(&self, options: &Options) -> Result<Cost> {
        match options.system.unwrap_or(if vole::suits(self) {
            System::Vole
        } else if lowering::has_gates(self) {
            System::HonkIpa
        } else {
            System::Groth16
        }) {
            System::Vole => vole::cost(self, options),
            System::Qesa => qesa::cost(self, options),
            system @ (System::HonkKzg | System::HonkIpa) => honk::cost(self, system, options),
            System::Wrap => wrap::cost(self, options),
            System::Groth16 => {
                options.check_for(System::Groth16)?;
                let (system, rows) = lowering::count(self)?;
                Ok(lowering::groth16_cost(self, &system, rows))
            }
        }
    }

    /// This statement, with the length of `secret` if it was made without one.
    pub(crate) fn sized_for(&self, secret: &Secret) -> Result<Self> {
        match self.kind {
            Kind::Hash { function, length } => {
                Self::hash(function, Some(secret.as_message(self, length)?.len()))
            }
            _ => Ok(self.clone()),
        }
    }

    pub(crate) fn shape(&self) -> Shape {
        match &self.kind {
            Kind::Hash { function, .. } => Shape::Digest(*function),
            Kind::Gates(gates) => Shape::Values(gates.circuit().interface()),
            Kind::KeyedGates(interface) => Shape::Values(interface.clone()),
            Kind::Constraints(constraints) => Shape::Elements(constraints.system.publics),
            &Kind::KeyedConstraints(count) => Shape::Elements(count),
        }
    }

    pub(crate) fn hash(function: Function, length: Option<usize>) -> Result<Self> {
        let family = function.name();
        let refuse = |cause: String| Err(Error::input(cause).into());
        let (name, length) = match (function, length) {
            (Function::Bits(permutation @ HashFunction::KeccakF), _) => {
                match permutation.block_bytes() {
                    block if length.is_none_or(|length| length == block) => {
                        (family.to_owned(), Some(block))
                    }
                    block => {
                        return refuse(format!("{family} takes {block} bytes and no other length"));
                    }
                }
            }
            (Function::Field(_), Some(0)) => {
                return refuse(format!("{family} takes at least 1 byte"));
            }
            (_, Some(length)) if length > MAX_MESSAGE_BYTES => {
                return refuse(format!(
                    "a message of {length} bytes is over the limit of {MAX_MESSAGE_BYTES}"
                ));
            }
            (_, Some(length)) => (format!("{family}:{length}"), Some(length)),
            (_, None) => (family.to_owned(), None),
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

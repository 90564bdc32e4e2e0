use std::fmt;
use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::boolean::{self, Interface};
use tacit_circuit::hashes::HashFunction;
use tacit_circuit::r1cs::gates::Target;
use tacit_circuit::r1cs::statements;
use tacit_core::Error;
use tacit_vole::GateRelation;

use super::hash::{Function, MAX_MESSAGE_BYTES};
use super::names::Names;
use super::plonkish::Plonkish;
use super::program::Program;
use super::secret::Solver;
use crate::Result;

/// A claim, without the secret that makes it true. Clones share their circuit.
#[derive(Clone)]
pub struct Statement {
    pub(crate) name: String,
    pub(super) circuit: Circuit,
    pub(super) names: Arc<Names>,
}

#[derive(Clone)]
pub(super) enum Circuit {
    /// With no length, the secret or the public values supply it.
    Hash {
        function: Function,
        length: Option<usize>,
    },
    Boolean(Arc<GateRelation>),
    /// With no solver, its secret is a whole witness.
    Arithmetic(Plonkish, Option<Arc<dyn Solver>>),
    #[cfg_attr(not(feature = "programs"), allow(dead_code, reason = "only that feature makes one"))]
    Program(Arc<dyn Program>),
    /// A Boolean circuit that is known only through its verifying key.
    BooleanInKey(Interface),
    /// A constraint system that is known only through a key, and its number of public values.
    ArithmeticInKey(usize),
}

/// What a statement's public values are.
pub enum PublicShape {
    Digest(Function),
    Values(Interface),
    /// With their number.
    Elements(usize),
}

impl Statement {
    /// The width of each input: a Boolean circuit's, or a hash's message once its length is known.
    pub fn input_bits(&self) -> Vec<usize> {
        match (&self.circuit, self.public_shape()) {
            (Circuit::Hash { length, .. }, _) => length.iter().map(|length| 8 * length).collect(),
            (_, PublicShape::Values(interface)) => {
                interface.inputs.iter().map(|input| input.bits).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The inputs of a Boolean circuit that the verifier sees, counted from 0.
    pub fn public_inputs(&self) -> Vec<usize> {
        match self.public_shape() {
            PublicShape::Values(interface) => (0..)
                .zip(interface.inputs)
                .filter(|(_, input)| input.is_public)
                .map(|(index, _)| index)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The width of each output: a Boolean circuit's, or a hash's digest.
    pub fn output_bits(&self) -> Vec<usize> {
        match self.public_shape() {
            PublicShape::Digest(function) => vec![8 * function.digest_bytes()],
            PublicShape::Values(interface) => interface.outputs,
            PublicShape::Elements(_) => Vec::new(),
        }
    }

    /// The name of each public value, if a Noir program or [`Builder::named`](crate::r1cs::Builder::named) gives
    /// any. One that has none has an empty one.
    pub fn public_names(&self) -> &[String] {
        &self.names.publics
    }

    pub(super) fn of(name: impl Into<String>, circuit: Circuit) -> Self {
        Self { name: name.into(), circuit, names: Arc::default() }
    }

    pub(crate) fn with_names(self, names: Names) -> Self {
        Self { names: names.into(), ..self }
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
        Ok(Self::of(name, Circuit::Hash { function, length }))
    }

    pub(crate) fn boolean(name: String, circuit: boolean::Circuit) -> Result<Self> {
        Ok(Self::of(name, Circuit::Boolean(Arc::new(GateRelation::new(circuit)?))))
    }

    pub(crate) fn arithmetic(circuit: Plonkish, solver: Option<Arc<dyn Solver>>) -> Self {
        Self::of("constraint system", Circuit::Arithmetic(circuit, solver))
    }

    pub(crate) fn public_shape(&self) -> PublicShape {
        match &self.circuit {
            Circuit::Hash { function, .. } => PublicShape::Digest(*function),
            Circuit::Boolean(gates) => PublicShape::Values(gates.circuit().interface()),
            Circuit::BooleanInKey(interface) => PublicShape::Values(interface.clone()),
            Circuit::Arithmetic(circuit, _) => PublicShape::Elements(circuit.rows.publics),
            Circuit::Program(program) => PublicShape::Elements(program.publics()),
            &Circuit::ArithmeticInKey(count) => PublicShape::Elements(count),
        }
    }

    /// The number of public values in its rows.
    pub(crate) fn element_count(&self) -> usize {
        match self.public_shape() {
            PublicShape::Digest(Function::Field(_)) => 1,
            PublicShape::Digest(function) => {
                statements::digest_elements::<Fr>(&vec![0; function.digest_bytes()]).len()
            }
            PublicShape::Values(interface) => {
                interface.public_bits().div_ceil(statements::bits_per_element::<Fr>())
            }
            PublicShape::Elements(count) => count,
        }
    }

    /// The length of a hash's message, if that is known.
    pub(crate) fn length(&self) -> Option<usize> {
        match self.circuit {
            Circuit::Hash { length, .. } => length,
            _ => None,
        }
    }

    /// Whether it is a hash whose length the secret or the public values must supply.
    pub(crate) fn is_open(&self) -> bool {
        matches!(self.circuit, Circuit::Hash { length: None, .. })
    }

    /// Whether its rows follow from what a key records of it.
    pub(crate) fn derives_rows(&self) -> bool {
        matches!(self.circuit, Circuit::Hash { .. } | Circuit::Boolean(_) | Circuit::Program(_))
    }

    /// Whether its rows came from a file, so that a key for it must have just those.
    pub(crate) fn has_foreign_rows(&self) -> bool {
        matches!(self.circuit, Circuit::Arithmetic(_, None) | Circuit::ArithmeticInKey(_))
    }

    /// Its rows and gates, if it is written in those.
    pub(super) fn own_rows(&self, target: Target) -> Result<Option<Plonkish>> {
        match &self.circuit {
            Circuit::Arithmetic(circuit, _) => Ok(Some(circuit.clone())),
            Circuit::Program(program) => program.circuit(target).map(Some),
            _ => Ok(None),
        }
    }

    /// Whether it is a Boolean circuit, or a hash on bits.
    pub(crate) fn is_on_bits(&self) -> bool {
        !matches!(
            self.public_shape(),
            PublicShape::Elements(_) | PublicShape::Digest(Function::Field(_))
        )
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

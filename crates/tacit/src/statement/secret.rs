use std::fmt;

use ark_bn254::Fr;
use tacit_circuit::Bits;
use tacit_circuit::boolean::Circuit;
use tacit_circuit::r1cs::gates::Target;
use tacit_circuit::r1cs::{Witness, circom};
use tacit_core::{Cause, Error};
use zeroize::Zeroizing;

use super::element::Element;
use super::hash::MAX_MESSAGE_BYTES;
use super::plonkish::Plonkish;
use super::values;
use crate::Result;

/// What the prover knows. It is wiped when dropped, and never printed.
#[derive(Clone)]
pub struct Secret(Held);

#[derive(Clone)]
enum Held {
    Message(Zeroizing<Vec<u8>>),
    Inputs(Vec<Zeroizing<Vec<u8>>>),
    Elements(Zeroizing<Vec<Fr>>),
    /// Every value of a program's run.
    #[cfg(feature = "programs")]
    Trace(Zeroizing<Vec<Fr>>),
    /// If the circuit has gates, with it, for the further wires of each lowering.
    Wires(Witness<Fr>, Option<Plonkish>),
}

/// A front end's way from a secret to the value of every wire.
pub trait Solver: Send + Sync {
    fn solve(&self, secret: &Secret) -> Result<Witness<Fr>>;
}

impl Secret {
    /// The secret of a hash statement.
    pub fn message(bytes: &[u8]) -> Self {
        Self(Held::Message(Zeroizing::new(bytes.to_vec())))
    }

    /// The secret of a circuit: a big-endian integer for each input, the public ones included.
    pub fn inputs(integers: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        Self(Held::Inputs(
            integers.into_iter().map(|integer| Zeroizing::new(integer.as_ref().to_vec())).collect(),
        ))
    }

    /// The secret of an [`r1cs::statement`](crate::r1cs::statement): a value for each input in the
    /// order that the circuit asks for them, the public ones included.
    pub fn elements(values: &[Element]) -> Self {
        Self::of_elements(Zeroizing::new(values.iter().map(|value| value.0).collect()))
    }

    pub(super) fn of_elements(values: Zeroizing<Vec<Fr>>) -> Self {
        Self(Held::Elements(values))
    }

    /// The `.wtns` file of a secret from [`Statement::witness`](crate::Statement::witness). Wipe it after use.
    pub fn to_wtns(&self) -> Result<Vec<u8>> {
        Ok(std::mem::take(&mut *circom::write_wtns(&self.wires_for(Target::Plonkish)?)?))
    }

    /// The `.wtns` file for [`Statement::to_r1cs`](crate::Statement::to_r1cs), and for a Groth16 key. It is
    /// longer than [`Self::to_wtns`] if the circuit has lookups or other gates. Wipe it after use.
    pub fn to_wtns_for_r1cs(&self) -> Result<Vec<u8>> {
        Ok(std::mem::take(&mut *circom::write_wtns(&self.wires_for(Target::R1cs)?)?))
    }

    #[cfg(feature = "programs")]
    pub(super) fn trace(values: Zeroizing<Vec<Fr>>) -> Self {
        Self(Held::Trace(values))
    }

    #[cfg(feature = "programs")]
    pub(super) fn as_trace(&self) -> Option<&[Fr]> {
        match &self.0 {
            Held::Trace(values) => Some(values),
            _ => None,
        }
    }

    pub(crate) fn wires(wires: Witness<Fr>, circuit: Option<Plonkish>) -> Self {
        Self(Held::Wires(wires, circuit))
    }

    pub(super) fn as_wires(&self) -> Option<&[Fr]> {
        match &self.0 {
            Held::Wires(wires, _) => Some(wires),
            _ => None,
        }
    }

    /// The wires that `target` takes, if the secret is a whole witness.
    pub(crate) fn wires_for(&self, target: Target) -> Result<Witness<Fr>> {
        match &self.0 {
            Held::Wires(own, Some(circuit)) => Ok(circuit.wires_for(target, own.clone())?),
            Held::Wires(wires, None) => Ok(wires.clone()),
            _ => Err(needs_witness().into()),
        }
    }

    pub(crate) fn as_elements(&self) -> Result<&[Fr]> {
        match &self.0 {
            Held::Elements(values) => Ok(values),
            _ => Err(needs_witness().into()),
        }
    }

    /// The message for the hash called `statement`, which may fix its `length`.
    pub(crate) fn as_message(&self, statement: &str, length: Option<usize>) -> Result<&[u8]> {
        let Held::Message(message) = &self.0 else {
            return Err(Error::input(format!("the secret of {statement} must be a message")).into());
        };
        check_length(statement, length, message)?;
        Ok(message)
    }

    pub(crate) fn as_inputs(&self, circuit: &Circuit) -> Result<Vec<Bits>> {
        let Held::Inputs(integers) = &self.0 else {
            return Err(
                Error::input("the secret of a Boolean circuit must be a list of inputs").into()
            );
        };
        values::check_count(integers.len(), circuit.inputs().len(), "input")?;
        let inputs = integers.iter().zip(circuit.inputs()).enumerate();
        inputs
            .map(|(index, (integer, input))| {
                Ok(values::fit(integer, input.bits, &format!("input {index}"))?)
            })
            .collect()
    }
}

pub(super) fn needs_witness() -> Error {
    Error::input("the secret must be a whole witness").because(Cause::NeedsWitness)
}

pub(super) fn check_length(statement: &str, expected: Option<usize>, message: &[u8]) -> Result<()> {
    let found = message.len();
    let error = match expected {
        Some(expected) if found != expected => {
            let error = Error::input(format!(
                "{statement} expects a secret of {expected} bytes, and this one has {found}"
            ));
            match message.get(expected..) {
                Some(b"\n" | b"\r\n") => {
                    error.with_help("the file is read as it is, so a final newline counts")
                }
                _ => error,
            }
        }
        None if found > MAX_MESSAGE_BYTES => {
            Error::input(format!("the secret is over the limit of {MAX_MESSAGE_BYTES} bytes"))
        }
        _ => return Ok(()),
    };
    Err(error.into())
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(…)")
    }
}

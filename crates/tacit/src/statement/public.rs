use ark_bn254::Fr;
use tacit_algebra::element;
use tacit_circuit::Bits;
use tacit_circuit::boolean::Circuit;
use tacit_circuit::r1cs::statements;
use tacit_core::Error;

use super::circuit::{PublicShape, Statement};
use super::element::Element;
use super::hash::Function;
use super::values;
use crate::Result;

/// The values that a proof is about: a digest, a Boolean circuit's public inputs and outputs, or a
/// constraint system's public elements.
///
/// A proof says only that some secret gives these values. Whether they are the ones that you
/// wanted is yours to check, so build them yourself or read them before you trust them.
#[derive(Clone, PartialEq, Eq)]
pub struct Public(pub(super) Shown);

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Shown {
    Digest { digest: Vec<u8>, length: Option<usize> },
    Values { inputs: Vec<Option<Bits>>, outputs: Vec<Bits> },
    Elements(Vec<Element>),
}

impl Public {
    /// The public value of a hash statement.
    pub fn from_digest(digest: &[u8]) -> Self {
        Self(Shown::Digest { digest: digest.to_vec(), length: None })
    }

    /// The public values of a circuit, as big-endian integers: its public inputs in order,
    /// leaving out the secret ones, and then its outputs.
    ///
    /// ```
    /// let chain = tacit::Statement::built_in("and:100")?;
    /// assert_eq!(tacit::Public::from_values(&chain, [[1]])?.output(0), Some(vec![1]));
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn from_values(
        statement: &Statement,
        integers: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Self> {
        let PublicShape::Values(circuit) = statement.public_shape() else {
            return Err(Error::input(format!("{statement} is not a Boolean circuit")).into());
        };
        let integers = Vec::from_iter(integers);
        let shown = circuit.inputs.iter().filter(|input| input.is_public).map(|input| input.bits);
        let widths: Vec<_> = shown.chain(circuit.outputs.iter().copied()).collect();
        values::check_count(integers.len(), widths.len(), "public value")?;
        let fitted = integers.iter().zip(widths).enumerate();
        let fitted = fitted.map(|(index, (integer, bits))| {
            values::fit(integer.as_ref(), bits, &format!("public value {index}"))
        });
        let mut fitted = fitted.collect::<tacit_core::Result<Vec<_>>>()?.into_iter();
        let inputs = circuit
            .inputs
            .iter()
            .map(|input| input.is_public.then(|| fitted.next()).flatten())
            .collect();
        Ok(Self(Shown::Values { inputs, outputs: fitted.collect() }))
    }

    /// The public values of a constraint system, in the order that it declares them.
    pub fn from_elements(values: &[Element]) -> Self {
        Self(Shown::Elements(values.to_vec()))
    }

    /// These values as the rows of `statement` see them, which is what snarkjs takes.
    pub fn to_elements(&self, statement: &Statement) -> Result<Vec<Element>> {
        let elements: Vec<Fr> = match (&self.0, statement.public_shape()) {
            (Shown::Elements(values), PublicShape::Elements(_)) => return Ok(values.clone()),
            (Shown::Digest { digest, .. }, PublicShape::Digest(Function::Field(_)))
                if digest.len() == 32 =>
            {
                vec![
                    element::from_be_bytes(digest)
                        .ok_or_else(|| too_large("the digest", Error::input))?,
                ]
            }
            (_, PublicShape::Digest(_)) => {
                statements::digest_elements(self.bits(statement)?.as_bytes())
            }
            _ => statements::bit_elements(&self.bits(statement)?),
        };
        Ok(elements.into_iter().map(Element).collect())
    }

    /// The digest, for a hash statement.
    pub fn digest(&self) -> Option<&[u8]> {
        match &self.0 {
            Shown::Digest { digest, .. } => Some(digest),
            _ => None,
        }
    }

    /// The length of the message, if the statement left it open.
    pub fn length(&self) -> Option<usize> {
        match self.0 {
            Shown::Digest { length, .. } => length,
            _ => None,
        }
    }

    /// Input `index` of a circuit as a big-endian integer, unless it is secret.
    pub fn input(&self, index: usize) -> Option<Vec<u8>> {
        match &self.0 {
            Shown::Values { inputs, .. } => inputs.get(index)?.as_ref().map(Bits::to_integer),
            _ => None,
        }
    }

    /// Output `index` of a circuit as a big-endian integer.
    pub fn output(&self, index: usize) -> Option<Vec<u8>> {
        match &self.0 {
            Shown::Values { outputs, .. } => outputs.get(index).map(Bits::to_integer),
            _ => None,
        }
    }

    /// Public value `index` of a constraint system.
    pub fn element(&self, index: usize) -> Option<Element> {
        match &self.0 {
            Shown::Elements(values) => values.get(index).copied(),
            _ => None,
        }
    }

    /// These values, with the `length` of a message that the statement left open.
    pub(crate) fn with_length(self, length: Option<usize>) -> Self {
        match self.0 {
            Shown::Digest { digest, .. } => Self(Shown::Digest { digest, length }),
            _ => self,
        }
    }

    /// The public wires of the rows of `statement`. Too many or too few are a rejection.
    pub(crate) fn wires(&self, statement: &Statement) -> Result<Vec<Fr>> {
        let elements = self.to_elements(statement)?;
        let expected = statement.element_count();
        if elements.len() != expected {
            let found = elements.len();
            let cause = format!(
                "there are {found} public values, and the statement takes exactly {expected}"
            );
            return Err(Error::rejected(cause).into());
        }
        Ok(elements.into_iter().map(|element| element.0).collect())
    }

    /// From all of a circuit's inputs, and its outputs end to end.
    pub(crate) fn circuit(circuit: &Circuit, inputs: &[Bits], outputs: &Bits) -> Self {
        let inputs = inputs
            .iter()
            .zip(circuit.inputs())
            .map(|(value, input)| input.is_public.then(|| value.clone()));
        let outputs = circuit.output_widths().iter().scan(0, |start, &bits| {
            *start += bits;
            Some(outputs.slice(*start - bits, bits))
        });
        Self(Shown::Values { inputs: inputs.collect(), outputs: outputs.collect() })
    }

    /// All the values end to end, if they have the shape that `statement` gives them.
    pub(crate) fn bits(&self, statement: &Statement) -> Result<Bits> {
        match (&self.0, statement.public_shape()) {
            (Shown::Digest { digest, .. }, PublicShape::Digest(function))
                if digest.len() == function.digest_bytes() =>
            {
                return Ok(Bits::from_bytes(digest));
            }
            (Shown::Values { inputs, outputs }, PublicShape::Values(interface)) => {
                let shown =
                    interface.inputs.iter().map(|input| input.is_public.then_some(input.bits));
                if inputs.iter().map(|input| input.as_ref().map(Bits::len)).eq(shown)
                    && outputs.iter().map(Bits::len).eq(interface.outputs)
                {
                    return Ok(Bits::concat(inputs.iter().flatten().chain(outputs)));
                }
            }
            _ => {}
        }
        Err(Error::input(format!(
            "the public values do not have the shape that {statement} gives them"
        ))
        .into())
    }
}

pub(super) fn too_large(name: &str, error: impl Fn(String) -> Error) -> Error {
    error(format!("{name} is not below the modulus of BN254's scalar field")).into_rejection()
}

use std::fmt;

use serde_json::json;
use tacit_circuit::Bits;
use tacit_circuit::boolean::Circuit;
use tacit_circuit::hashes::HashFunction;
use tacit_core::json::{Json, Object};
use tacit_core::text::Text;
use tacit_core::{Error, hex};

use crate::statement::Kind;
use crate::{Result, Statement, values};

/// The values that a proof is about: a digest, or a circuit's public inputs and outputs.
///
/// A proof says only that some secret gives these values. Whether they are the ones that you
/// wanted is yours to check, so build them yourself or read them before you trust them.
#[derive(Clone, PartialEq, Eq)]
pub struct Public(Form);

#[derive(Clone, PartialEq, Eq)]
enum Form {
    Digest { digest: Vec<u8>, length: Option<usize> },
    Values { inputs: Vec<Option<Bits>>, outputs: Vec<Bits> },
}

impl Public {
    /// The public value of a hash statement.
    pub fn from_digest(digest: &[u8]) -> Self {
        Self::hash(digest.to_vec(), None)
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
        let Kind::Gates(gates) = &statement.kind else {
            return Err(Error::input(format!("the public value of {statement} is a digest")).into());
        };
        let (circuit, integers) = (gates.circuit(), Vec::from_iter(integers));
        let shown = circuit.inputs().iter().filter(|input| input.is_public).map(|input| input.bits);
        let widths: Vec<_> = shown.chain(circuit.output_widths().iter().copied()).collect();
        values::check_count(integers.len(), widths.len(), "public value")?;
        let fitted = integers.iter().zip(widths).enumerate();
        let fitted = fitted.map(|(index, (integer, bits))| {
            values::fit(integer.as_ref(), bits, &format!("public value {index}"))
        });
        let mut fitted = fitted.collect::<tacit_core::Result<Vec<_>>>()?.into_iter();
        let inputs = circuit
            .inputs()
            .iter()
            .map(|input| input.is_public.then(|| fitted.next()).flatten())
            .collect();
        Ok(Self(Form::Values { inputs, outputs: fitted.collect() }))
    }

    /// Reads a public file for `statement`, as [`Self::to_json`] writes it.
    pub fn read(statement: &Statement, file: &[u8]) -> Result<Self> {
        let text = Text::decode(file)?;
        let object = Json::parse(&text)?.object("the public file")?;
        Ok(match &statement.kind {
            Kind::Hash { function, .. } => read_digest(*function, &object)?,
            Kind::Gates(gates) => read_values(gates.circuit(), &object)?,
        })
    }

    /// The public file: `{"digest": "hex"}`, with `"length"` if the statement left it open, or
    /// `{"inputs": [null, "hex"], "outputs": ["hex"]}`.
    pub fn to_json(&self) -> String {
        let document = match &self.0 {
            Form::Digest { digest, length: None } => json!({ "digest": ::hex::encode(digest) }),
            Form::Digest { digest, length } => {
                json!({ "digest": ::hex::encode(digest), "length": length })
            }
            Form::Values { inputs, outputs } => json!({
                "inputs": Vec::from_iter(inputs.iter().map(|input| input.as_ref().map(values::write))),
                "outputs": Vec::from_iter(outputs.iter().map(values::write)),
            }),
        };
        format!("{document:#}\n")
    }

    /// The digest, for a hash statement.
    pub fn digest(&self) -> Option<&[u8]> {
        match &self.0 {
            Form::Digest { digest, .. } => Some(digest),
            _ => None,
        }
    }

    /// The length of the message, if the statement left it open.
    pub fn length(&self) -> Option<usize> {
        match self.0 {
            Form::Digest { length, .. } => length,
            _ => None,
        }
    }

    /// Input `index` of a circuit as a big-endian integer, unless it is secret.
    pub fn input(&self, index: usize) -> Option<Vec<u8>> {
        match &self.0 {
            Form::Values { inputs, .. } => inputs.get(index)?.as_ref().map(Bits::to_integer),
            _ => None,
        }
    }

    /// Output `index` of a circuit as a big-endian integer.
    pub fn output(&self, index: usize) -> Option<Vec<u8>> {
        match &self.0 {
            Form::Values { outputs, .. } => outputs.get(index).map(Bits::to_integer),
            _ => None,
        }
    }

    pub(crate) fn hash(digest: Vec<u8>, length: Option<usize>) -> Self {
        Self(Form::Digest { digest, length })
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
        Self(Form::Values { inputs: inputs.collect(), outputs: outputs.collect() })
    }

    /// All the values end to end, if they have the shape that `statement` gives them.
    pub(crate) fn bits(&self, statement: &Statement) -> Result<Bits> {
        match (&self.0, &statement.kind) {
            (Form::Digest { digest, .. }, Kind::Hash { function, .. })
                if digest.len() == function.digest_bytes() =>
            {
                return Ok(Bits::from_bytes(digest));
            }
            (Form::Values { inputs, outputs }, Kind::Gates(gates)) => {
                let shown = gates
                    .circuit()
                    .inputs()
                    .iter()
                    .map(|input| input.is_public.then_some(input.bits));
                if inputs.iter().map(|input| input.as_ref().map(Bits::len)).eq(shown)
                    && outputs.iter().map(Bits::len).eq(gates
                        .circuit()
                        .output_widths()
                        .iter()
                        .copied())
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

fn read_digest(function: HashFunction, object: &Object<'_>) -> tacit_core::Result<Public> {
    let field = object.required("digest")?;
    let digest = hex::bytes(&field.string("the digest")?)
        .map_err(|fault| field.error(format!("the digest {fault}")))?;
    if digest.len() != function.digest_bytes() {
        let (name, expected) = (function.name(), function.digest_bytes());
        return Err(field
            .error(format!("the digest has {} bytes, and {name} gives {expected}", digest.len())));
    }
    let length = object.optional("length")?.map(|length| length.count("the length")).transpose()?;
    Ok(Public::hash(digest.to_vec(), length))
}

fn read_values(circuit: &Circuit, object: &Object<'_>) -> tacit_core::Result<Public> {
    let mut inputs = vec![None; circuit.inputs().len()];
    if object.optional("inputs")?.is_some() || circuit.inputs().iter().any(|input| input.is_public)
    {
        let list =
            values::read_list(object.required("inputs")?, "\"inputs\"", inputs.len(), "input")?;
        for (index, (value, input)) in list.into_iter().zip(circuit.inputs()).enumerate() {
            if input.is_public == value.is_null() {
                let fault = if input.is_public {
                    "is null, but public"
                } else {
                    "has a value, but is secret"
                };
                let error = value.error(format!("input {index} {fault} in the statement"));
                return Err(error.with_help("name the same public inputs as when proving"));
            }
            inputs[index] = input
                .is_public
                .then(|| values::read(value, input.bits, &format!("input {index}")))
                .transpose()?;
        }
    }
    let widths = circuit.output_widths();
    let list =
        values::read_list(object.required("outputs")?, "\"outputs\"", widths.len(), "output")?;
    let outputs = list.into_iter().zip(widths).enumerate();
    let outputs = outputs
        .map(|(index, (value, &bits))| values::read(value, bits, &format!("output {index}")));
    Ok(Public(Form::Values { inputs, outputs: outputs.collect::<tacit_core::Result<_>>()? }))
}

impl fmt::Debug for Public {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_json().trim_end())
    }
}

use std::fmt;

use ark_bn254::Fr;
use serde_json::json;
use tacit_algebra::element;
use tacit_circuit::Bits;
use tacit_circuit::boolean::{Circuit, Interface};
use tacit_circuit::r1cs::statements;
use tacit_core::format::Format;
use tacit_core::json::{Json, Object};
use tacit_core::text::Text;
use tacit_core::{Error, hex};

use crate::r1cs::Element;
use crate::statement::{Function, Shape};
use crate::{Result, Statement, values};

/// The decimal digits of the largest element.
const ELEMENT_DIGITS: usize = 77;

/// The values that a proof is about: a digest, a Boolean circuit's public inputs and outputs, or a
/// constraint system's public elements.
///
/// A proof says only that some secret gives these values. Whether they are the ones that you
/// wanted is yours to check, so build them yourself or read them before you trust them.
#[derive(Clone, PartialEq, Eq)]
pub struct Public(Form);

#[derive(Clone, PartialEq, Eq)]
enum Form {
    Digest { digest: Vec<u8>, length: Option<usize> },
    Values { inputs: Vec<Option<Bits>>, outputs: Vec<Bits> },
    Elements(Vec<Element>),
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
        let Shape::Values(circuit) = statement.shape() else {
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
        Ok(Self(Form::Values { inputs, outputs: fitted.collect() }))
    }

    /// The public values of a constraint system, in the order that it declares them.
    pub fn from_elements(values: &[Element]) -> Self {
        Self(Form::Elements(values.to_vec()))
    }

    /// Reads a public file for `statement`, as [`Self::to_json`] writes it. An element that is not
    /// below the modulus is a rejection, since no proof can be about it.
    pub fn read(statement: &Statement, file: &[u8]) -> Result<Self> {
        let accepted = [Format::Public, Format::ProofBundle];
        Self::parse(statement, file)
            .map_err(|error| error.explained(file, "a public file", &accepted))
    }

    /// The length of the longest public file for `statement`. There is no use in reading more of one.
    pub fn max_file_bytes(statement: &Statement) -> u64 {
        match statement.shape() {
            Shape::Digest(_) => values::SPARE_BYTES,
            Shape::Values(interface) => values::max_file_bytes(
                interface.inputs.len() + interface.outputs.len(),
                interface.public_bits() / 4,
            ),
            Shape::Elements(count) => values::max_file_bytes(count, ELEMENT_DIGITS * count),
        }
    }

    fn parse(statement: &Statement, file: &[u8]) -> Result<Self> {
        let (limit, name) = (Self::max_file_bytes(statement), "the public file");
        if file.len() as u64 > limit {
            let cause = format!("{name} is over the limit of {limit} bytes for {statement}");
            return Err(Error::input(cause).into());
        }
        let text = Text::decode(file)?;
        let document = Json::parse(&text)?;
        Ok(match statement.shape() {
            Shape::Digest(function) => read_digest(function, &document.object(name)?)?,
            Shape::Values(interface) => read_values(&interface, &document.object(name)?)?,
            Shape::Elements(count) => read_elements(&element_list(document, count)?)?,
        })
    }

    /// These values as the rows of `statement` see them, which is what snarkjs takes.
    pub fn to_elements(&self, statement: &Statement) -> Result<Vec<Element>> {
        let elements: Vec<Fr> = match (&self.0, statement.shape()) {
            (Form::Elements(values), Shape::Elements(_)) => return Ok(values.clone()),
            (Form::Digest { digest, .. }, Shape::Digest(Function::Field(_)))
                if digest.len() == 32 =>
            {
                vec![
                    element::from_be_bytes(digest)
                        .ok_or_else(|| too_large("the digest", Error::input))?,
                ]
            }
            (_, Shape::Digest(_)) => statements::digest_elements(self.bits(statement)?.as_bytes()),
            _ => statements::bit_elements(&self.bits(statement)?),
        };
        Ok(elements.into_iter().map(Element).collect())
    }

    /// The public file: `{"digest": "hex"}`, with `"length"` if the statement left it open;
    /// `{"inputs": [null, "hex"], "outputs": ["hex"]}`; or snarkjs's array of decimal strings.
    pub fn to_json(&self) -> String {
        let document = match &self.0 {
            Form::Digest { digest, length: None } => json!({ "digest": ::hex::encode(digest) }),
            Form::Digest { digest, length } => {
                json!({ "digest": ::hex::encode(digest), "length": length })
            }
            Form::Elements(values) => json!(Vec::from_iter(values.iter().map(Element::to_string))),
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

    /// Public value `index` of a constraint system.
    pub fn element(&self, index: usize) -> Option<Element> {
        match &self.0 {
            Form::Elements(values) => values.get(index).copied(),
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
        match (&self.0, statement.shape()) {
            (Form::Digest { digest, .. }, Shape::Digest(function))
                if digest.len() == function.digest_bytes() =>
            {
                return Ok(Bits::from_bytes(digest));
            }
            (Form::Values { inputs, outputs }, Shape::Values(interface)) => {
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

fn too_large(name: &str, error: impl Fn(String) -> Error) -> Error {
    error(format!("{name} is not below the modulus of BN254's scalar field")).into_rejection()
}

/// snarkjs's array, rapidsnark's `null` for none, or the array in what snarkjs's `fullProve` returns.
fn element_list(document: Json<'_>, count: usize) -> tacit_core::Result<Vec<Json<'_>>> {
    let (name, mut list) = ("the public file", document);
    if document.is_object() {
        list = document.object(name)?.any_of(&["publicSignals", "pub_signals"]).unwrap_or(document);
    }
    if list.is_null() {
        return Ok(Vec::new());
    }
    list.array(name, count + values::SPARE_VALUES)
}

fn read_elements(values: &[Json<'_>]) -> tacit_core::Result<Public> {
    let elements = values.iter().enumerate().map(|(index, &value)| {
        let name = format!("public value {index}");
        element::from_json(value, &name)?
            .map(Element)
            .ok_or_else(|| too_large(&name, |cause| value.error(cause)))
    });
    Ok(Public(Form::Elements(elements.collect::<tacit_core::Result<_>>()?)))
}

fn read_digest(function: Function, object: &Object<'_>) -> tacit_core::Result<Public> {
    let field = object.required("digest")?;
    let digest = match function {
        Function::Field(_) => read_element_digest(field)?,
        Function::Bits(_) => read_hex_digest(field)?,
    };
    if digest.len() != function.digest_bytes() {
        let (name, expected) = (function.name(), function.digest_bytes());
        return Err(field
            .error(format!("the digest has {} bytes, and {name} gives {expected}", digest.len())));
    }
    let length = object.optional("length")?.map(|length| length.count("the length")).transpose()?;
    Ok(Public::hash(digest, length))
}

fn read_hex_digest(field: Json<'_>) -> tacit_core::Result<Vec<u8>> {
    let digest = hex::bytes(&field.string("the digest")?);
    Ok(digest.map_err(|fault| field.error(format!("the digest {fault}")))?.to_vec())
}

/// We write 64 hex digits. circom's tools write a number: in decimal, or with no leading zeros after 0x.
fn read_element_digest(field: Json<'_>) -> tacit_core::Result<Vec<u8>> {
    let is_number = field.string("").map_or(true, |text| {
        let text = text.trim();
        let is_decimal = text.bytes().all(|digit| digit.is_ascii_digit());
        text.len() != 64 && is_decimal || text.to_ascii_lowercase().starts_with("0x")
    });
    if !is_number {
        return read_hex_digest(field);
    }
    let digest = element::from_json::<Fr>(field, "the digest")?;
    digest
        .map(element::to_be_bytes)
        .ok_or_else(|| too_large("the digest", |cause| field.error(cause)))
}

fn read_values(circuit: &Interface, object: &Object<'_>) -> tacit_core::Result<Public> {
    let mut inputs = vec![None; circuit.inputs.len()];
    if object.optional("inputs")?.is_some() || circuit.inputs.iter().any(|input| input.is_public) {
        let list =
            values::read_list(object.required("inputs")?, "\"inputs\"", inputs.len(), "input")?;
        for (index, (value, input)) in list.into_iter().zip(&circuit.inputs).enumerate() {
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
    let widths = &circuit.outputs;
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

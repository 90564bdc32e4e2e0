use std::fmt;

use ark_bn254::Fr;
use serde_json::json;
use tacit_algebra::element;
use tacit_circuit::boolean::Interface;
use tacit_core::format::Format;
use tacit_core::json::{Json, Object};
use tacit_core::text::Text;
use tacit_core::{Error, hex};

use super::circuit::{PublicShape, Statement};
use super::element::Element;
use super::hash::Function;
use super::names::Names;
use super::public::{Public, Shown, too_large};
use super::values;
use crate::Result;

/// The decimal digits of the largest element.
const ELEMENT_DIGITS: usize = 77;

impl Public {
    /// The public file: `{"digest": "hex"}`, with `"length"` if the statement left it open;
    /// `{"inputs": [null, "hex"], "outputs": ["hex"]}`; or snarkjs's array of decimal strings.
    pub fn to_json(&self) -> String {
        let document = match &self.0 {
            Shown::Digest { digest, length: None } => json!({ "digest": ::hex::encode(digest) }),
            Shown::Digest { digest, length } => {
                json!({ "digest": ::hex::encode(digest), "length": length })
            }
            Shown::Elements(values) => json!(Vec::from_iter(values.iter().map(Element::to_string))),
            Shown::Values { inputs, outputs } => json!({
                "inputs": Vec::from_iter(inputs.iter().map(|input| input.as_ref().map(values::write))),
                "outputs": Vec::from_iter(outputs.iter().map(values::write)),
            }),
        };
        format!("{document:#}\n")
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
        match statement.public_shape() {
            PublicShape::Digest(_) => values::SPARE_BYTES,
            PublicShape::Values(interface) => values::max_file_bytes(
                interface.inputs.len() + interface.outputs.len(),
                interface.public_bits() / 4,
            ),
            PublicShape::Elements(count) => values::max_file_bytes(count, ELEMENT_DIGITS * count),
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
        Ok(match statement.public_shape() {
            PublicShape::Digest(function) => read_digest(function, &document.object(name)?)?,
            PublicShape::Values(interface) => read_values(&interface, &document.object(name)?)?,
            PublicShape::Elements(count) => {
                read_elements(&statement.names, &element_list(document, count)?)?
            }
        })
    }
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

fn read_elements(names: &Names, values: &[Json<'_>]) -> tacit_core::Result<Public> {
    let elements = values.iter().enumerate().map(|(index, &value)| {
        let name = names.public(index);
        element::from_json(value, &name)?
            .map(Element)
            .ok_or_else(|| too_large(&name, |cause| value.error(cause)))
    });
    Ok(Public(Shown::Elements(elements.collect::<tacit_core::Result<_>>()?)))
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
    Ok(Public(Shown::Digest { digest, length }))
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
    Ok(Public(Shown::Values { inputs, outputs: outputs.collect::<tacit_core::Result<_>>()? }))
}

impl fmt::Debug for Public {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_json().trim_end())
    }
}

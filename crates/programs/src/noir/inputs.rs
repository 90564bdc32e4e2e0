//! `Prover.toml`, or the same in JSON: a value for each parameter of `main`, and perhaps its result.

use ark_bn254::Fr;
use ark_ff::PrimeField;
use num_bigint::{BigInt, BigUint};
use tacit_core::json::Json;
use tacit_core::text::{self, Text};
use tacit_core::{Error, Result};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use zeroize::Zeroizing;

use super::abi::{Abi, Parameter, Sign, Type};
use crate::number;

const RETURN: &str = "return";
const MAX_DEPTH: usize = 32;

type Value<'a> = Spanned<DeValue<'a>>;

/// The values, as witnesses.
pub struct Inputs {
    pub parameters: Zeroizing<Vec<Fr>>,
    pub result: Option<Vec<Fr>>,
}

struct Reader<'a> {
    text: &'a str,
    values: Zeroizing<Vec<Fr>>,
}

pub fn read(abi: &Abi, file: &[u8]) -> Result<Inputs> {
    let text = Text::decode(file)?;
    let text = Zeroizing::new(if text.contains('\n') {
        text.to_string()
    } else {
        text.replace('\r', "\n")
    });
    let size = abi.parameters.iter().map(|parameter| parameter.kind.size()).sum();
    let mut reader = Reader { text: &text, values: Vec::with_capacity(size).into() };
    let table = &if text.trim_start().starts_with('{') {
        table_of(Json::parse(&text)?, 0)?
    } else {
        let document = DeTable::parse(&text).map_err(|fault| {
            let offset = fault.span().map_or(0, |span| span.start);
            reader.error(offset, format!("not valid TOML: {}", fault.message()))
        });
        document?.into_inner()
    };
    reader.fields(&abi.parameters, table, None, abi.return_type.is_some())?;
    let parameters = std::mem::take(&mut reader.values);
    let result = abi.return_type.as_ref().zip(table.get(RETURN)).map(|(returned, value)| {
        reader.value(&returned.abi_type, value, RETURN).map(|()| reader.values.to_vec())
    });
    Ok(Inputs { parameters, result: result.transpose()? })
}

fn table_of(object: Json<'_>, depth: usize) -> Result<DeTable<'_>> {
    let mut table = DeTable::new();
    for (name, value) in object.object("the inputs")?.fields() {
        let key = Spanned::new(value.offset()..value.offset(), name.to_owned().into());
        if table.insert(key, value_of(value, depth + 1)?).is_some() {
            return Err(value.error(format!("{name} is given twice")));
        }
    }
    Ok(table)
}

fn value_of(json: Json<'_>, depth: usize) -> Result<Value<'_>> {
    let value = match json.source().as_bytes()[0] {
        _ if depth > MAX_DEPTH => {
            return Err(json.error(format!("the inputs nest over {MAX_DEPTH} deep")));
        }
        b'{' => DeValue::Table(table_of(json, depth)?),
        b'[' => {
            let items = json.array("an input", usize::MAX)?.into_iter();
            DeValue::Array(items.map(|item| value_of(item, depth + 1)).collect::<Result<_>>()?)
        }
        b'"' => DeValue::String(json.string("an input")?.to_string().into()),
        b'n' => return Err(json.error("an input is null")),
        first @ (b't' | b'f') => DeValue::Boolean(first == b't'),
        // A number of any length is read exactly, as a string is.
        _ => DeValue::String(json.source().into()),
    };
    Ok(Spanned::new(json.offset()..json.offset(), value))
}

impl Reader<'_> {
    fn error(&self, offset: usize, cause: String) -> Error {
        let (line, column) = text::position(self.text, offset);
        Error::input(cause).at(line, column)
    }

    /// `owner` is the path and the offset of the struct, unless these are the parameters.
    fn fields(
        &mut self,
        fields: &[Parameter],
        table: &DeTable<'_>,
        owner: Option<(&str, usize)>,
        may_return: bool,
    ) -> Result<()> {
        let path =
            |name: &str| owner.map_or(name.to_owned(), |(owner, _)| format!("{owner}.{name}"));
        let is_known =
            |key: &str| may_return && key == RETURN || fields.iter().any(|field| field.name == key);
        if let Some(key) = table.keys().find(|key| !is_known(key.get_ref())) {
            let names = Vec::from_iter(fields.iter().map(|field| &*field.name)).join(", ");
            let cause =
                format!("the program has no input {}; expected {names}", path(key.get_ref()));
            return Err(self.error(key.span().start, cause));
        }
        for Parameter { name, kind, .. } in fields {
            let Some(value) = table.get(name.as_str()) else {
                let cause = format!("{} is missing; expected {}", path(name), described(kind));
                return Err(owner.map_or(Error::input(&cause), |(_, offset)| {
                    self.error(offset, cause.clone())
                }));
            };
            self.value(kind, value, &path(name))?;
        }
        Ok(())
    }

    fn value(&mut self, kind: &Type, value: &Value<'_>, path: &str) -> Result<()> {
        let offset = value.span().start;
        let fault = match (kind, value.get_ref()) {
            (Type::Struct { fields }, DeValue::Table(table)) => {
                return self.fields(fields, table, Some((path, offset)), false);
            }
            (Type::Array { length, element }, DeValue::Array(items)) if items.len() == *length => {
                let mut items = items.iter().enumerate();
                return items.try_for_each(|(index, item)| {
                    self.value(element, item, &format!("{path}[{index}]"))
                });
            }
            (Type::Tuple { fields }, DeValue::Array(items)) if items.len() == fields.len() => {
                let mut items = fields.iter().zip(items.iter()).enumerate();
                return items.try_for_each(|(index, (kind, item))| {
                    self.value(kind, item, &format!("{path}.{index}"))
                });
            }
            (Type::Array { .. } | Type::Tuple { .. }, DeValue::Array(items)) => {
                format!("has {} values", items.len())
            }
            (Type::String { length }, DeValue::String(text)) if text.len() == *length => {
                self.values.extend(text.bytes().map(Fr::from));
                return Ok(());
            }
            (Type::String { .. }, DeValue::String(text)) => format!("has {} bytes", text.len()),
            (Type::Field | Type::Boolean | Type::Integer { .. }, value) => {
                match scalar(kind, value) {
                    Ok(element) => {
                        self.values.push(element);
                        return Ok(());
                    }
                    Err(fault) => fault.to_owned(),
                }
            }
            _ => "has the wrong type".to_owned(),
        };
        Err(self.error(offset, format!("{path} {fault}; expected {}", described(kind))))
    }
}

fn scalar(kind: &Type, value: &DeValue<'_>) -> std::result::Result<Fr, &'static str> {
    let integer = match (value, kind) {
        (&DeValue::Boolean(value), _) => value.into(),
        (DeValue::String(text), Type::Boolean) if text == "true" || text == "false" => {
            (text == "true").into()
        }
        (DeValue::String(text), _) => number::parse(text)?,
        (DeValue::Integer(integer), _) if integer.as_str().len() > 256 => {
            return Err("is out of range");
        }
        (DeValue::Integer(integer), _) => {
            BigInt::parse_bytes(integer.as_str().as_bytes(), integer.radix())
                .ok_or("has no digits")?
        }
        (DeValue::Float(_), _) => return Err("is not a whole number"),
        _ => return Err("has the wrong type"),
    };
    let power = |bits: u32| BigInt::from(1) << bits;
    let prime = BigInt::from(BigUint::from(Fr::MODULUS));
    // A negative number stands for itself plus the modulus.
    let (range, modulus) = match *kind {
        Type::Integer { sign: Sign::Signed, width } => {
            (-power(width - 1)..power(width - 1), power(width))
        }
        Type::Integer { width, .. } => (BigInt::ZERO..power(width), power(width)),
        Type::Boolean => (BigInt::ZERO..power(1), power(1)),
        _ => (1 - &prime..prime.clone(), prime),
    };
    range
        .contains(&integer)
        .then(|| number::reduce((integer + &modulus) % modulus))
        .ok_or("is out of range")
}

fn described(kind: &Type) -> String {
    match kind {
        Type::Field => "a Field, below BN254's scalar modulus".to_owned(),
        Type::Boolean => "true or false".to_owned(),
        Type::Integer { sign: Sign::Signed, width } => format!("an i{width}"),
        Type::Integer { width, .. } => format!("a u{width}"),
        Type::String { length } => format!("a string of {length} bytes"),
        Type::Array { length, .. } => format!("an array of {length}"),
        Type::Tuple { fields } => format!("a tuple, as an array of {}", fields.len()),
        Type::Struct { .. } => "a table".to_owned(),
    }
}

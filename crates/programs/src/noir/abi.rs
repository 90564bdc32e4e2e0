//! The types of the parameters and the result of `main`, and the words of its assertions.

use std::collections::BTreeMap;

use serde::Deserialize;
use tacit_core::{Error, Result, printable};

use super::opcodes::Function;

const MAX_WIDTH: u32 = 128;

#[derive(Default, Deserialize)]
pub struct Abi {
    pub parameters: Vec<Parameter>,
    pub return_type: Option<Returned>,
    #[serde(default)]
    pub error_types: BTreeMap<String, Complaint>,
}

#[derive(Deserialize)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Type,
    /// A field of a struct has none.
    visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub struct Returned {
    pub abi_type: Type,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Visibility {
    Public,
    Private,
    Databus,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Type {
    Field,
    Boolean,
    Integer {
        sign: Sign,
        width: u32,
    },
    String {
        length: usize,
    },
    Array {
        length: usize,
        #[serde(rename = "type")]
        element: Box<Type>,
    },
    Tuple {
        fields: Vec<Type>,
    },
    Struct {
        fields: Vec<Parameter>,
    },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sign {
    Signed,
    Unsigned,
}

/// What an assertion says when it fails.
#[derive(Deserialize)]
#[serde(tag = "error_kind", rename_all = "lowercase")]
pub enum Complaint {
    String {
        string: String,
    },
    /// Its data are a template of so many bytes, and then the values.
    Fmtstring {
        length: usize,
    },
    #[serde(other)]
    Custom,
}

impl Type {
    /// The number of witnesses that it fills.
    pub fn size(&self) -> usize {
        match self {
            Self::Field | Self::Boolean | Self::Integer { .. } => 1,
            &Self::String { length } => length,
            Self::Array { length, element } => length.saturating_mul(element.size()),
            Self::Tuple { fields } => fields.iter().map(Self::size).fold(0, usize::saturating_add),
            Self::Struct { fields } => {
                fields.iter().map(|field| field.kind.size()).fold(0, usize::saturating_add)
            }
        }
    }

    fn has_known_widths(&self) -> bool {
        match self {
            Self::Integer { width, .. } => (1..=MAX_WIDTH).contains(width),
            Self::Array { element, .. } => element.has_known_widths(),
            Self::Tuple { fields } => fields.iter().all(Self::has_known_widths),
            Self::Struct { fields } => fields.iter().all(|field| field.kind.has_known_widths()),
            _ => true,
        }
    }

    fn add_names(&self, path: String, names: &mut Vec<String>) {
        let path = printable(path);
        match self {
            _ if self.size() == 0 => (),
            Self::Field | Self::Boolean | Self::Integer { .. } => names.push(path),
            &Self::String { length } => {
                names.extend((0..length).map(|index| format!("{path}[{index}]")))
            }
            Self::Array { length, element } => {
                (0..*length).for_each(|index| element.add_names(format!("{path}[{index}]"), names))
            }
            Self::Tuple { fields } => (0..)
                .zip(fields)
                .for_each(|(index, field)| field.add_names(format!("{path}.{index}"), names)),
            Self::Struct { fields } => fields
                .iter()
                .for_each(|field| field.kind.add_names(format!("{path}.{}", field.name), names)),
        }
    }
}

impl Parameter {
    fn is_public(&self) -> bool {
        self.visibility == Some(Visibility::Public)
    }
}

impl Abi {
    /// Checks that it describes `main`. Otherwise a value that it calls private could be shown.
    pub fn check(&self, main: &Function) -> Result<()> {
        let result = self.return_type.as_ref().map(|returned| &returned.abi_type);
        let (shown, hidden) = (&main.public_parameters.0, &main.private_parameters);
        let size = self
            .parameters
            .iter()
            .map(|parameter| parameter.kind.size())
            .fold(0, usize::saturating_add);
        let sets = self.parameters.iter().flat_map(|parameter| {
            std::iter::repeat_n(
                if parameter.is_public() { shown } else { hidden },
                parameter.kind.size(),
            )
        });
        let agrees = size == shown.len() + hidden.len()
            && (0..)
                .zip(sets)
                .all(|(witness, set)| set.contains(&acir::native_types::Witness::new(witness)))
            && result.map_or(0, Type::size) == main.return_values.0.len()
            && self
                .parameters
                .iter()
                .map(|parameter| &parameter.kind)
                .chain(result)
                .all(Type::has_known_widths);
        agrees
            .then_some(())
            .ok_or_else(|| Error::input("the program's ABI does not describe its bytecode"))
    }

    pub fn public_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for parameter in self.parameters.iter().filter(|parameter| parameter.is_public()) {
            parameter.kind.add_names(parameter.name.clone(), &mut names);
        }
        self.return_type
            .iter()
            .for_each(|returned| returned.abi_type.add_names("return".into(), &mut names));
        names
    }
}

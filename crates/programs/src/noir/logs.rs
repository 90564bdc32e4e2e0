//! What `print` and `println` show. Their call has a flag, the values, each value's type as JSON, and
//! whether there is a template, which then comes before the values with their count.

use acir::brillig::ForeignCallParam;
use acir::{AcirField, FieldElement};
use serde_json::Value;
use tacit_algebra::element;

type Parameter = ForeignCallParam<FieldElement>;
type Values = std::vec::IntoIter<FieldElement>;

pub fn line(call: &[Parameter]) -> String {
    let values = |parameters: &[Parameter]| {
        Vec::from_iter(parameters.iter().flat_map(Parameter::fields)).into_iter()
    };
    let kind = |parameter: &Parameter| {
        serde_json::from_str(&text(&parameter.fields())).unwrap_or(Value::Null)
    };
    match call {
        [_, template, Parameter::Single(count), rest @ .., Parameter::Single(is_formatted)]
            if is_formatted.is_one() =>
        {
            let (shown, kinds) = rest.split_at(rest.len().saturating_sub(count.to_u128() as usize));
            let (mut values, mut kinds) = (values(shown), kinds.iter().map(kind));
            let fill = |piece: &str| match piece.rsplit_once('{') {
                Some((before, _)) => {
                    before.to_owned() + &show(&kinds.next().unwrap_or_default(), &mut values)
                }
                None => piece.to_owned(),
            };
            text(&template.fields()).split_inclusive('}').map(fill).collect()
        }
        [_, shown @ .., only, _] => show(&kind(only), &mut values(shown)),
        _ => String::new(),
    }
}

/// The text whose bytes these are.
pub fn text(bytes: &[FieldElement]) -> String {
    let bytes =
        bytes.iter().map(|byte| byte.try_into_u128().and_then(|byte| u8::try_from(byte).ok()));
    String::from_utf8_lossy(&Vec::from_iter(bytes.map(|byte| byte.unwrap_or(b'?')))).into_owned()
}

/// A value of any other type is shown as the list of all that is left.
fn show(kind: &Value, values: &mut Values) -> String {
    let length = kind["length"].as_u64().unwrap_or(0).min(values.len() as u64) as usize;
    let list = |key: &str| kind[key].as_array().into_iter().flatten();
    let decimal = |value: FieldElement| element::to_decimal(value.into_repr());
    let joined = |parts: Vec<String>| parts.join(", ");
    match kind["kind"].as_str().unwrap_or_default() {
        "field" | "unsignedinteger" => values.next().map(decimal).unwrap_or_default(),
        "boolean" => values.next().is_some_and(|value| value.is_one()).to_string(),
        "signedinteger" => {
            let unused = 128 - kind["width"].as_u64().unwrap_or(0).clamp(1, 128);
            let bits = values.next().and_then(|value| value.try_into_u128()).unwrap_or(0);
            ((bits << unused).cast_signed() >> unused).to_string()
        }
        "string" => text(&Vec::from_iter(values.take(length))),
        "array" => {
            // Elements that hold nothing end the list, or nesting could make it endless.
            let mut left = usize::MAX;
            let element = |_| {
                (std::mem::replace(&mut left, values.len()) > left)
                    .then(|| show(&kind["type"], values))
            };
            format!("[{}]", joined((0..length).map_while(element).collect()))
        }
        "tuple" => format!("({})", joined(list("types").map(|kind| show(kind, values)).collect())),
        "struct" => {
            let field = |field: &Value| {
                format!("{}: {}", field[0].as_str().unwrap_or_default(), show(&field[1], values))
            };
            format!(
                "{} {{ {} }}",
                kind["name"].as_str().unwrap_or_default(),
                joined(list("fields").map(field).collect())
            )
        }
        _ => format!("[{}]", joined(values.map(decimal).collect())),
    }
}

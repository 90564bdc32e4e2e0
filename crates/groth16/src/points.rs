//! Points in keys and in snarkjs's JSON. Each reader accepts only a point of the prime-order group.

use ark_bn254::{Fq, g1, g2};
use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::Affine;
use ark_ff::{AdditiveGroup, Field};
use serde_json::{Value, json};
use tacit_algebra::element;
pub use tacit_algebra::points::{Fault, check, read};
use tacit_core::Result;
use tacit_core::bytes::Reader;
use tacit_core::json::Json;
use tacit_kernels::Curve;

pub type G1 = g1::Config;
pub type G2 = g2::Config;

/// Reads δ in G1. It is what blinds A, so at infinity it would leave the witness open to guesses.
pub fn read_blinding_base(reader: &mut Reader<'_>) -> Result<Affine<G1>> {
    let start = reader.clone();
    let point = read(reader, "δ in G1")?;
    if point.is_zero() {
        Err(start.error("δ in G1 is the point at infinity, so proofs would not hide the secret"))
    } else {
        Ok(point)
    }
}

/// Reads snarkjs's `[x, y, 1]`, or `[0, 1, 0]` for infinity. In G2 each is a pair.
pub fn from_json<C: Curve<BaseField: Field<BasePrimeField = Fq>>>(
    value: Json<'_>,
    name: &str,
) -> Result<Affine<C>> {
    let fault = |fault: Fault| value.error(format!("{name} {fault}"));
    let coordinate = |value: Json<'_>| {
        let parts = if C::BaseField::extension_degree() == 1 {
            vec![value]
        } else {
            value.array(&format!("a coordinate of {name}"), 2)?
        };
        let parts = parts.into_iter().map(|part| {
            element::from_json(part, &format!("a coordinate of {name}"))?
                .ok_or_else(|| fault(Fault::Coordinate))
        });
        C::BaseField::from_base_prime_field_elems(parts.collect::<Result<Vec<_>>>()?)
            .ok_or_else(|| value.error(format!("a coordinate of {name} must have two parts")))
    };
    let (zero, one) = (C::BaseField::ZERO, C::BaseField::ONE);
    match value.array(name, 3)?.into_iter().map(coordinate).collect::<Result<Vec<_>>>()?[..] {
        // arkworks would take (0, 0) for infinity.
        [x, y, z] if [x, y, z] == [zero, zero, one] => Err(fault(Fault::OffCurve)),
        [x, y, z] if z == one => check(Affine::new_unchecked(x, y)).map_err(fault),
        [x, y, z] if [x, y, z] == [zero, one, zero] => Ok(Affine::identity()),
        _ => Err(value.error(format!("{name} must be [x, y, 1], or [0, 1, 0] for infinity"))),
    }
}

pub fn to_json<C: Curve<BaseField: Field<BasePrimeField = Fq>>>(point: &Affine<C>) -> Value {
    let (zero, one) = (C::BaseField::ZERO, C::BaseField::ONE);
    json!(point.xy().map_or([zero, one, zero], |(x, y)| [x, y, one]).map(coordinate_to_json))
}

pub fn coordinate_to_json(coordinate: impl Field<BasePrimeField = Fq>) -> Value {
    match Vec::from_iter(coordinate.to_base_prime_field_elements().map(|part| part.to_string())) {
        parts if parts.len() == 1 => json!(parts[0]),
        parts => json!(parts),
    }
}

/// Checks the fields with which snarkjs names a file's system and curve, where they are present.
pub fn check_labels(object: &tacit_core::json::Object<'_>, what: &str) -> Result<()> {
    for (key, accepted) in
        [("protocol", &["groth16", "groth"][..]), ("curve", &["bn128", "bn254", "altbn128"])]
    {
        if let Some(field) = object.optional(key)? {
            let label = field.string(key)?;
            if !accepted.contains(&label.to_lowercase().replace(['_', '-'], "").as_str()) {
                let label: String = label.chars().take(20).collect();
                return Err(field.error(format!(
                    "this {what} is for the {key} {label:?}, and only {} is supported",
                    accepted[0]
                )));
            }
        }
    }
    Ok(())
}

use ark_bn254::{G1Affine, G2Affine};
use ark_ec::short_weierstrass::Affine;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use serde_json::json;
use tacit_core::header::{self, Kind};
use tacit_core::json::Json;
use tacit_core::text::Text;
use tacit_core::{Error, Result};
use tacit_kernels::Curve;

use crate::points;

/// Three points, each in its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the paper's names")]
pub struct Proof {
    pub a: G1Affine,
    pub b: G2Affine,
    pub c: G1Affine,
}

impl Proof {
    /// The length of our form: a header and three compressed points.
    pub const BYTES: usize = header::BYTES + 128;

    /// The proof with these points, if each is in its group.
    pub(crate) fn checked(
        a: G1Affine,
        b: G2Affine,
        c: G1Affine,
    ) -> std::result::Result<Self, points::Fault> {
        Ok(Self { a: points::check(a)?, b: points::check(b)?, c: points::check(c)? })
    }

    /// Our form.
    pub fn to_bytes(&self) -> Vec<u8> {
        [
            Kind::Groth16Proof.header().to_vec(),
            compress(&self.a),
            compress(&self.b),
            compress(&self.c),
        ]
        .concat()
    }

    /// Reads our form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let body = header::body(bytes, Kind::Groth16Proof).map_err(Error::rejected)?;
        if bytes.len() != Self::BYTES {
            return Err(Error::rejected(format!(
                "the proof has {} bytes, and a groth16 proof has {}",
                bytes.len(),
                Self::BYTES
            )));
        }
        Ok(Self {
            a: decompress(&body[..32], "A")?,
            b: decompress(&body[32..96], "B")?,
            c: decompress(&body[96..], "C")?,
        })
    }

    /// snarkjs's `proof.json`.
    pub fn to_json(&self) -> String {
        let (a, b, c) =
            (points::to_json(&self.a), points::to_json(&self.b), points::to_json(&self.c));
        format!(
            "{:#}\n",
            json!({ "pi_a": a, "pi_b": b, "pi_c": c, "protocol": "groth16", "curve": "bn128" })
        )
    }

    /// Reads snarkjs's `proof.json`, or an object that has one as its `proof`.
    pub fn from_json(file: &[u8]) -> Result<Self> {
        let read = || {
            let text = Text::decode(file)?;
            let mut object = Json::parse(&text)?.object("the proof")?;
            if let (None, Some(nested)) = (object.optional("pi_a")?, object.optional("proof")?) {
                object = nested.object("\"proof\"")?;
            }
            points::check_labels(&object, "proof")?;
            Ok(Self {
                a: points::from_json(object.required("pi_a")?, "pi_a")?,
                b: points::from_json(object.required("pi_b")?, "pi_b")?,
                c: points::from_json(object.required("pi_c")?, "pi_c")?,
            })
        };
        read().map_err(Error::into_rejection)
    }
}

fn compress<C: Curve>(point: &Affine<C>) -> Vec<u8> {
    let mut bytes = Vec::new();
    point.serialize_compressed(&mut bytes).expect("a vector takes any bytes");
    bytes
}

/// arkworks reads any x as infinity once that flag is set, so the encoding is made again.
fn decompress<C: Curve>(bytes: &[u8], name: &str) -> Result<Affine<C>> {
    let point = Affine::<C>::deserialize_compressed_unchecked(bytes)
        .ok()
        .filter(|point| compress(point) == bytes);
    let point = point.ok_or_else(|| {
        Error::rejected(format!(
            "{name} is not on the curve, or is not encoded in the one valid way"
        ))
    })?;
    points::check(point).map_err(|fault| Error::rejected(format!("{name} {fault}")))
}

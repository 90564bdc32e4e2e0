use std::fmt;

use ark_ff::PrimeField;
use serde_json::json;
use tacit_algebra::{element, scalars};
use tacit_core::format::Format;
use tacit_core::json::Json;
use tacit_core::text::Text;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, hex, random};
use tacit_dlog::RistrettoScalar as Scalar;
use zeroize::Zeroizing;

use super::integer::{self, Integer, MAX_TOTAL_BITS};
use crate::Result;

/// A Pedersen commitment on Ristretto, under the default generators of the `bulletproofs` crate.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Commitment([u8; 32]);

/// A value with the blinding that hides it. It is wiped when dropped, and never printed.
#[derive(Clone)]
pub struct Opening {
    value: Integer,
    is_fresh: bool,
    pub(crate) scalars: Zeroizing<[Scalar; 2]>,
}

impl Commitment {
    /// The commitment with this encoding. A verifier rejects one that is not in the group.
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// Its encoding.
    pub fn to_bytes(self) -> [u8; 32] {
        self.0
    }

    /// The commitment to the sum of the values, under the sum of the blindings.
    ///
    /// ```
    /// use tacit::range::Opening;
    ///
    /// let (balance, price) = (Opening::new(70)?, Opening::new(25)?);
    /// let left = balance.minus(&price.times(2)?)?;
    /// assert_eq!(left.value(), 20.into());
    /// assert_eq!(left.commitment(), balance.commitment().minus(price.commitment().times(2)?)?);
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn plus(self, other: Self) -> Result<Self> {
        Self::combine(&[(Scalar::ONE, self.0), (Scalar::ONE, other.0)])
    }

    /// The commitment to the difference. Values are modulo the group's order, so only a range proof shows that it
    /// is not negative.
    pub fn minus(self, other: Self) -> Result<Self> {
        Self::combine(&[(Scalar::ONE, self.0), (-Scalar::ONE, other.0)])
    }

    /// The commitment to a multiple.
    pub fn times(self, factor: impl Into<Integer>) -> Result<Self> {
        Self::combine(&[(factor.into().to_scalar(), self.0)])
    }

    fn combine(terms: &[(Scalar, [u8; 32])]) -> Result<Self> {
        let invalid = |_| Error::input("a commitment is not in the group");
        Ok(Self(tacit_dlog::range::combine(terms).map_err(invalid)?))
    }

    /// Reads `{"commitments": ["hex", …]}`.
    pub fn read_all(file: &[u8]) -> Result<Vec<Self>> {
        Self::read_at_most(file, MAX_TOTAL_BITS)
    }

    /// As [`Self::read_all`], but it stops with an error after `limit` commitments.
    pub fn read_at_most(file: &[u8], limit: usize) -> Result<Vec<Self>> {
        Self::parse(file, limit)
            .map_err(|error| error.explained(file, "a public file", &[Format::Public]))
    }

    fn parse(file: &[u8], limit: usize) -> Result<Vec<Self>> {
        let text = Text::decode(file)?;
        let list = Json::parse(&text)?
            .object("the public file")?
            .required("commitments")?
            .array("\"commitments\"", limit)?;
        let commitments =
            list.into_iter().enumerate().map(|(index, value)| {
                let name = format!("commitment {index}");
                let bytes = hex::bytes(&value.string(&name)?)
                    .map_err(|fault| value.error(format!("{name} {fault}")))?;
                Ok(Self(bytes[..].try_into().map_err(|_| {
                    value.error(format!("{name} has {} bytes, not 32", bytes.len()))
                })?))
            });
        commitments.collect()
    }

    /// What [`Self::read_all`] reads.
    pub fn all_to_json(commitments: &[Self]) -> String {
        format!(
            "{:#}\n",
            json!({ "commitments": Vec::from_iter(commitments.iter().map(|commitment| ::hex::encode(commitment.0))) })
        )
    }

    pub(crate) fn concat(commitments: &[Self]) -> Vec<u8> {
        commitments.iter().flat_map(|commitment| commitment.0).collect()
    }

    pub(crate) fn to_all(openings: &[Opening]) -> Vec<Self> {
        tacit_dlog::range::commit(&Opening::scalars(openings))
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(Self)
            .collect()
    }
}

impl Opening {
    /// `value` with a fresh blinding.
    pub fn new(value: impl Into<Integer>) -> Result<Self> {
        let value = value.into();
        let bytes = random::hedged::<64>(
            &Transcript::new("tacit blinding 1"),
            &scalars::to_bytes(&[value.to_scalar()]),
        )?;
        Ok(Self {
            value,
            is_fresh: true,
            scalars: Zeroizing::new([value.to_scalar(), scalars::reduce(&*bytes)]),
        })
    }

    /// The opening of a commitment that exists. The blinding is a little-endian scalar below the
    /// group's order, as `curve25519-dalek` writes it.
    pub fn with_blinding(value: impl Into<Integer>, blinding: &[u8; 32]) -> Result<Self> {
        let (value, blinding) = (value.into(), element::from_le_bytes(blinding));
        let blinding = blinding
            .map(tacit_kernels::ConstantTime)
            .ok_or_else(|| Error::input("the blinding is not below the group's order"))?;
        Ok(Self { value, is_fresh: false, scalars: Zeroizing::new([value.to_scalar(), blinding]) })
    }

    /// The value.
    pub fn value(&self) -> Integer {
        self.value
    }

    /// Whether Tacit drew the blinding, which then exists nowhere else.
    pub fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    /// The blinding, as [`Self::with_blinding`] takes it.
    pub fn blinding(&self) -> [u8; 32] {
        bytemuck::cast(self.scalars[1].to_integer().0)
    }

    /// The commitment that it opens.
    pub fn commitment(&self) -> Commitment {
        Commitment::to_all(std::slice::from_ref(self))[0]
    }

    /// The opening of [`Commitment::plus`].
    pub fn plus(&self, other: &Self) -> Result<Self> {
        Self::derived(self.value.plus(other.value), self.scalars[1] + other.scalars[1])
    }

    /// The opening of [`Commitment::minus`].
    pub fn minus(&self, other: &Self) -> Result<Self> {
        self.plus(&other.times(-1)?)
    }

    /// The opening of [`Commitment::times`].
    pub fn times(&self, factor: impl Into<Integer>) -> Result<Self> {
        let factor = factor.into();
        Self::derived(self.value.times(factor), self.scalars[1] * factor.to_scalar())
    }

    fn derived(value: Option<Integer>, blinding: Scalar) -> Result<Self> {
        let value = value.ok_or_else(|| Error::input("the value's magnitude would reach 2^253"))?;
        Ok(Self { value, is_fresh: false, scalars: Zeroizing::new([value.to_scalar(), blinding]) })
    }

    /// Reads a JSON array of integers, which get fresh blindings, or of `{"value", "blinding"}`.
    /// Each number may be a string: decimal, or hex after `0x`.
    pub fn read_all(file: &[u8]) -> Result<Vec<Self>> {
        Self::read_at_most(file, MAX_TOTAL_BITS)
    }

    /// As [`Self::read_all`], but it stops with an error after `limit` values.
    pub fn read_at_most(file: &[u8], limit: usize) -> Result<Vec<Self>> {
        Self::parse(file, limit)
            .map_err(|error| error.explained(file, "a list of values", &[Format::Openings]))
    }

    fn parse(file: &[u8], limit: usize) -> Result<Vec<Self>> {
        let text = Text::decode(file)?;
        let document = Json::parse(&text)?;
        let list = document.array("the secret", limit).map_err(|error| {
            if document.number().is_some() {
                error.with_help("write one value as [34]")
            } else {
                error
            }
        })?;
        let mut openings = Vec::with_capacity(list.len());
        for (index, entry) in list.into_iter().enumerate() {
            let name = format!("value {index}");
            if !entry.is_object() {
                openings.push(Self::new(read_integer(entry, &name)?)?);
                continue;
            }
            let object = entry.object(&name)?;
            let value = read_integer(object.required("value")?, &name)?;
            let field = object.required("blinding")?;
            let name = format!("blinding {index}");
            let blinding = read_integer(field, &name)?
                .natural()
                .filter(|blinding| *blinding < ark_curve25519::Fr::MODULUS);
            let blinding = blinding.ok_or_else(|| {
                field.error(format!("{name} is negative, or not below the group's order"))
            })?;
            openings.push(Self::with_blinding(value, &bytemuck::cast(blinding.0))?);
        }
        Ok(openings)
    }

    /// What [`Self::read_all`] reads, in decimal. Wipe it after use.
    pub fn all_to_json(openings: &[Self]) -> String {
        let mut text = String::with_capacity(200 * openings.len() + 8);
        for opening in openings {
            let before = if text.is_empty() { '[' } else { ',' };
            let blinding = Integer::from_magnitude(opening.scalars[1].to_integer());
            text += &Zeroizing::new(format!(
                "{before}\n  {{\"value\": \"{}\", \"blinding\": \"{blinding}\"}}",
                opening.value
            ));
        }
        text + if openings.is_empty() { "[]\n" } else { "\n]\n" }
    }

    pub(crate) fn scalars(openings: &[Self]) -> Zeroizing<Vec<[Scalar; 2]>> {
        Zeroizing::new(openings.iter().map(|opening| *opening.scalars).collect())
    }
}

fn read_integer(value: Json<'_>, name: &str) -> tacit_core::Result<Integer> {
    let text = value
        .number()
        .map(|digits| Zeroizing::new(digits.to_owned()))
        .or_else(|| value.string(name).ok());
    integer::parse(text.as_deref().map_or("", |text| text))
        .map_err(|fault| value.error(format!("{name} {fault}")))
}

impl Drop for Opening {
    fn drop(&mut self) {
        self.value = Integer::default();
        zeroize::optimization_barrier(&self.value);
    }
}

impl fmt::Debug for Commitment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Commitment({})", ::hex::encode(self.0))
    }
}

impl fmt::Debug for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Opening(…)")
    }
}

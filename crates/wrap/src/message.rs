//! The client's proof.

use ark_bn254::Fr;
use ark_ff::PrimeField;
use tacit_algebra::element;
use tacit_core::header::{self, Kind};

use crate::{Layout, Rejection, Scalar};

/// What the client sends, in this order. Matrices are stored row by row.
#[derive(Clone, Debug, Default)]
pub struct Message<V> {
    pub salt: V,
    /// A, over all columns.
    pub value_corrections: Vec<V>,
    /// B, over the parity columns.
    pub tag_corrections: Vec<V>,
    /// a, from X^1 to X^D.
    pub coefficients: Vec<V>,
    /// S, over the data columns.
    pub masked_witness: Vec<V>,
    /// b: which seed of each column is opened.
    pub choices: Vec<V>,
    pub seeds: Vec<V>,
    pub hidden_commitments: Vec<V>,
}

impl<V> Message<V> {
    /// The message whose parts `next` gives in order. It gets their lengths, and whether they are bits.
    pub fn build<E>(
        layout: &Layout,
        mut next: impl FnMut(usize, bool) -> Result<Vec<V>, E>,
    ) -> Result<Self, E> {
        Ok(Self {
            salt: next(1, false)?.swap_remove(0),
            value_corrections: next(layout.rows * layout.columns(), false)?,
            tag_corrections: next(layout.rows * layout.parity_columns, false)?,
            coefficients: next(layout.size.degree, false)?,
            masked_witness: next(layout.rows * layout.data_columns, false)?,
            choices: next(layout.columns(), true)?,
            seeds: next(layout.columns(), false)?,
            hidden_commitments: next(layout.columns(), false)?,
        })
    }

    /// The parts in order, each with whether it is bits.
    pub fn parts(&self) -> [(&[V], bool); 8] {
        [
            (std::slice::from_ref(&self.salt), false),
            (&self.value_corrections, false),
            (&self.tag_corrections, false),
            (&self.coefficients, false),
            (&self.masked_witness, false),
            (&self.choices, true),
            (&self.seeds, false),
            (&self.hidden_commitments, false),
        ]
    }
}

impl Message<Scalar> {
    /// The header, then elements as 32 little-endian bytes and bits packed low first.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Kind::WrapProof.header().to_vec();
        for (part, is_bits) in self.parts() {
            if is_bits {
                let byte = |bits: &[Scalar]| {
                    bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit == Scalar::ONE))
                };
                bytes.extend(part.chunks(8).map(byte));
            } else {
                part.iter().for_each(|value| {
                    bytes.extend_from_slice(bytemuck::bytes_of(&value.0.into_bigint().0))
                });
            }
        }
        bytes
    }

    pub fn from_bytes(layout: &Layout, proof: &[u8]) -> Result<Self, Rejection> {
        let mut unread = header::body(proof, Kind::WrapProof)?;
        if proof.len() != layout.proof_bytes() {
            return Err(Rejection::Length { found: proof.len(), expected: layout.proof_bytes() });
        }
        Self::build(layout, |count, is_bits| {
            let (start, bytes);
            start = proof.len() - unread.len();
            (bytes, unread) = unread.split_at(if is_bits { count.div_ceil(8) } else { 32 * count });
            if !is_bits {
                let elements = (start..).step_by(32).zip(bytes.chunks(32));
                let read = |(place, bytes)| {
                    element::from_le_bytes::<Fr>(bytes).ok_or(Rejection::Element(place))
                };
                return elements.map(|placed| read(placed).map(Scalar::from)).collect();
            }
            let bit = |place: usize| bytes[place / 8] >> (place % 8) & 1;
            if (count..8 * bytes.len()).any(|place| bit(place) == 1) {
                return Err(Rejection::SpareBits);
            }
            Ok((0..count).map(|place| Scalar::from_u64(bit(place).into())).collect())
        })
    }
}

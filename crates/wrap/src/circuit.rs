//! The verifier as a constraint system, whose private input is the client's proof.
//!
//! A relayer chooses every wire. Only the message and the bits of challenges and public values are
//! hints; each other wire is the product in a row of its own.

use std::convert::Infallible;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use tacit_algebra::poseidon2;
use tacit_circuit::r1cs::{Builder, Built, ConstraintSystem, Keep, Linear, Witness};
use tacit_core::{Result, memory};
use tacit_kernels::Kernels;
use tracing::info_span;

use crate::layout::FIELD_BITS;
use crate::machine::Machine;
use crate::message::Message;
use crate::{Claim, Rejection, Relation, Scalar, code, native, verifier};

type Value = Linear<Fr>;

/// The rows that hold just when the verifier of `relation` accepts.
pub fn constraints(relation: &Relation) -> Result<ConstraintSystem<'static, Fr>> {
    let layout = relation.layout();
    memory::require(
        layout.setup_bytes(),
        &format!("wrapping this statement, in {} rows,", layout.circuit_rows()),
    )?;
    let Ok(zeros) =
        Message::build(layout, |count, _| Ok::<_, Infallible>(vec![Scalar::ZERO; count]));
    let publics = vec![Fr::ZERO; layout.size.publics.elements()];
    Ok(build(Builder::new(Keep::Rows), &Claim { relation, publics: &publics }, &zeros)?.system)
}

/// The wires of [`constraints`] for a client's proof, which is checked natively first.
pub fn relayer_witness(kernels: Kernels, claim: &Claim<'_>, proof: &[u8]) -> Result<Witness<Fr>> {
    claim.relation.require_memory(size_of::<Value>())?;
    let message = info_span!("client's proof")
        .in_scope(|| native::accepted_message(kernels, claim, proof))?;
    let _phase = info_span!("witness").entered();
    let wires = claim.relation.layout().circuit_wires();
    memory::require(64 * wires as u64, "this witness")?;
    Ok(build(Builder::new(Keep::Witness(wires)), claim, &message)?.witness)
}

pub fn build(
    mut builder: Builder<Fr>,
    claim: &Claim<'_>,
    message: &Message<Scalar>,
) -> Result<Built<Fr>> {
    let publics = Vec::from_iter(claim.publics.iter().map(|&value| builder.public(value)));
    let Ok(message) = builder.scope("client's proof", |builder| {
        let mut parts = message.parts().into_iter().flat_map(|(part, _)| part);
        Message::build(claim.relation.layout(), |count, _| {
            Ok::<_, Infallible>(
                parts.by_ref().take(count).map(|value| builder.private(value.0)).collect(),
            )
        })
    });
    verifier::check(&mut builder, claim.relation, &publics, &message)?;
    builder.finish()
}

/// Extends `bits` with hints to the first `count` bits of `value`, and requires all to be bits
/// whose weighted sum it is.
fn decompose(
    builder: &mut Builder<Fr>,
    value: &Value,
    mut bits: Vec<Value>,
    count: usize,
) -> Vec<Value> {
    let integer = value.value().into_bigint();
    bits.extend((bits.len()..count).map(|place| builder.private(integer.get_bit(place).into())));
    let mut sum = Value::from(Fr::ZERO);
    let mut weight = Fr::ONE;
    for bit in &bits {
        builder.enforce(bit, bit, bit);
        sum = sum + &(bit.clone() * weight);
        weight.double_in_place();
    }
    builder.enforce_equal(&sum, value);
    bits
}

impl Machine for Builder<Fr> {
    fn permute(&mut self, states: &mut [[Value; 16]]) {
        for state in states {
            *state = poseidon2::WIDE.permute(self, state.clone());
        }
    }

    fn parity(&mut self, data: &[Value], columns: usize) -> Vec<Value> {
        code::parity_by_sums::<Self>(data, columns)
    }

    fn split(&mut self, value: &Value, count: usize) -> Result<Vec<Value>, Rejection> {
        Ok(decompose(self, value, Vec::new(), count))
    }

    /// The bits of the value plus p would have the same sum, and give a relayer a second challenge.
    /// So wherever p − 1 has a zero and the higher bits equal its own, the bit must be zero.
    fn require_low_bits(&mut self, value: &Value, bits: &[Value]) -> Result<(), Rejection> {
        let bits = decompose(self, value, bits.to_vec(), FIELD_BITS);
        let bound = (-Fr::ONE).into_bigint();
        let mut is_at_bound = bits[FIELD_BITS - 1].clone();
        for (place, bit) in bits[..FIELD_BITS - 1].iter().enumerate().rev() {
            if bound.get_bit(place) {
                is_at_bound = self.product(&is_at_bound, bit);
            } else {
                self.enforce(&is_at_bound, bit, &Fr::ZERO.into());
            }
        }
        Ok(())
    }

    fn require_relation(&mut self, left: &Value, right: &Value) -> Result<(), Rejection> {
        self.enforce_equal(left, right);
        Ok(())
    }

    fn gadget<T>(&mut self, name: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scope(name, work)
    }
}

//! The whole verifier, for plain elements and for circuits alike.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use crate::layout::BITS_PER_CHALLENGE;
use crate::machine::Machine;
use crate::message::Message;
use crate::oracle::{self, RATE, Round, Stream};
use crate::publics::{BITS_PER_PUBLIC, PublicShape};
use crate::{Layout, Rejection, Relation};

/// Checks `message`, whose lengths are the layout's, against as many `publics` as the relation has.
pub fn check<M: Machine>(
    machine: &mut M,
    relation: &Relation,
    publics: &[M::Value],
    message: &Message<M::Value>,
) -> Result<(), Rejection> {
    let layout = relation.layout();
    let values = machine.gadget("public bits", |machine| unpack(machine, layout, publics))?;
    let states = machine.gadget("streams", |machine| opened_states(machine, layout, message));
    let streams = Vec::from_iter(states.chunks(layout.stream_length().div_ceil(RATE)).map(Stream));
    let commitments = machine.gadget("columns", |machine| commitments(machine, &streams, message));

    let chi = first_challenge(machine, relation, publics, &commitments, message);
    let delta = machine.challenge(Round::Polynomial, &chi, &Vec::from_iter(&message.coefficients));
    let gamma =
        machine.challenge(Round::MaskedWitness, &delta, &Vec::from_iter(&message.masked_witness));
    let columns = machine
        .gadget("columns", |machine| columns(machine, layout, &streams, message, [&delta, &gamma]));
    let challenges = machine.challenges(
        Round::Columns,
        &gamma,
        &Vec::from_iter(&columns),
        layout.challenge_elements(),
    );

    machine.gadget("challenge bits", |machine| {
        let mut pairs = challenges.iter().zip(message.choices.chunks(BITS_PER_CHALLENGE));
        pairs.try_for_each(|(challenge, choices)| machine.require_low_bits(challenge, choices))
    })?;
    machine.gadget("relation", |machine| {
        let (witness, masks) = message.masked_witness.split_at(layout.committed());
        let batched = relation.batched(machine, &values, witness, &chi);
        // Σ (aᵢ − maskᵢ)·Δ^i, where X^D has no mask.
        let mut unmasked = message.coefficients.clone();
        unmasked
            .iter_mut()
            .zip(&masks[..layout.size.degree - 1])
            .for_each(|(a, mask)| *a = a.clone() - mask);
        let claimed = machine.horner(unmasked.iter().rev().chain([&Fr::ZERO.into()]), &delta);
        machine.require_relation(&batched, &claimed)
    })
}

/// χ, which follows from the statement, every commitment and the corrections.
pub fn first_challenge<M: Machine>(
    machine: &mut M,
    relation: &Relation,
    publics: &[M::Value],
    commitments: &[M::Value],
    message: &Message<M::Value>,
) -> M::Value {
    let statement = Vec::from_iter([&message.salt].into_iter().chain(publics));
    let statement = machine.challenge(Round::Statement, &relation.identifier().into(), &statement);
    let committed =
        commitments.iter().chain(&message.value_corrections).chain(&message.tag_corrections);
    machine.challenge(Round::Commitments, &statement, &Vec::from_iter(committed))
}

/// The public values as the relation reads them, which leaves out the context.
pub fn unpack<M: Machine>(
    machine: &mut M,
    layout: &Layout,
    publics: &[M::Value],
) -> Result<Vec<M::Value>, Rejection> {
    let PublicShape::Bits(count) = layout.size.publics else {
        return Ok(publics[1..].to_vec());
    };
    let mut bits = Vec::with_capacity(count);
    for packed in &publics[1..] {
        bits.extend(machine.split(packed, BITS_PER_PUBLIC.min(count - bits.len()))?);
    }
    Ok(bits)
}

fn opened_states<M: Machine>(
    machine: &mut M,
    layout: &Layout,
    message: &Message<M::Value>,
) -> Vec<[M::Value; 16]> {
    let opened = message.seeds.iter().zip(&message.choices).enumerate();
    let mut states = Vec::from_iter(opened.flat_map(|(column, (seed, choice))| {
        let index = choice.clone() + Fr::from(2 * column as u64);
        oracle::stream_states::<M>([seed, &message.salt], index, layout.stream_length())
    }));
    machine.permute(&mut states);
    states
}

/// Both commitments of each column, in the order of their seeds.
fn commitments<M: Machine>(
    machine: &mut M,
    streams: &[Stream<'_, M::Value>],
    message: &Message<M::Value>,
) -> Vec<M::Value> {
    let columns = streams.iter().zip(&message.hidden_commitments).zip(&message.choices);
    let both = columns.flat_map(|((stream, hidden), choice)| {
        let opened = stream.commitment();
        let first = machine.mul_add(choice, &(hidden.clone() - opened), opened);
        let second = hidden.clone() + opened - &first;
        [first, second]
    });
    both.collect()
}

/// Each column's t: R + Δ·T for its first seed, and R + A + Δ·(T + B) − Enc(S) for its second,
/// with the rows folded by γ. Both are the same where the column is honest.
fn columns<M: Machine>(
    machine: &mut M,
    layout: &Layout,
    streams: &[Stream<'_, M::Value>],
    message: &Message<M::Value>,
    [delta, gamma]: [&M::Value; 2],
) -> Vec<M::Value> {
    let rows = layout.rows;
    let fold_column = |machine: &mut M, matrix: &[M::Value], column: usize| {
        machine.horner(matrix[column..].iter().step_by(matrix.len() / rows), gamma)
    };
    let mut codeword = Vec::from_iter(
        (0..layout.data_columns)
            .map(|column| fold_column(machine, &message.masked_witness, column)),
    );
    codeword.extend(machine.parity(&codeword, layout.parity_columns));

    let columns = streams.iter().zip(&message.choices).zip(&codeword).enumerate();
    let folded = columns.map(|(column, ((stream, choice), encoded))| {
        let value = machine.horner((0..rows).map(|row| stream.value(row)), gamma);
        let correction = fold_column(machine, &message.value_corrections, column) - encoded;
        let value = machine.mul_add(choice, &correction, &value);
        let mut tag = machine.horner((0..rows).map(|row| stream.tag(row, rows)), gamma);
        if let Some(parity_column) = column.checked_sub(layout.data_columns) {
            let correction = fold_column(machine, &message.tag_corrections, parity_column);
            tag = machine.mul_add(choice, &correction, &tag);
        }
        machine.mul_add(delta, &tag, &value)
    });
    folded.collect()
}

//! Waksman's permutation network, for any size as in Beauquier and Darrot (2002), §2.
//!
//! A layer of switches sends one of each pair of inputs to each of two smaller networks, and another
//! layer pairs their outputs. The last output, and an input with no partner, belong to the lower one.

use ark_bn254::Fr;
use tacit_algebra::Arithmetic;

use crate::r1cs::{Builder, Linear};

pub type Record = [Linear<Fr>; 2];

/// The records in some order, at three rows for each of about n·log₂ n switches. An honest prover moves
/// record i to `destinations[i]`.
pub fn permute(
    builder: &mut Builder<Fr>,
    records: Vec<Record>,
    destinations: &[usize],
) -> Vec<Record> {
    let count = records.len();
    if count == 1 {
        return records;
    }
    let mut sources = vec![0; count];
    (0..count).for_each(|source| sources[destinations[source]] = source);
    let goes_low = colour(destinations, &sources);

    let mut halves = [(); 2].map(|()| (Vec::new(), Vec::new()));
    let mut records = records.into_iter();
    for source in (0..count).step_by(2) {
        let first = records.next().expect("there is one for each source");
        let mut send = |half: usize, record, source: usize| {
            halves[half].0.push(record);
            halves[half].1.push(destinations[source] / 2);
        };
        let Some(second) = records.next() else {
            send(1, first, source);
            break;
        };
        let crosses = goes_low[source];
        let [upper, lower] = switch(builder, crosses, first, second);
        send(0, upper, source + usize::from(crosses));
        send(1, lower, source + usize::from(!crosses));
    }

    let [upper, mut lower] =
        halves.map(|(records, destinations)| permute(builder, records, &destinations).into_iter());
    let mut outputs = Vec::with_capacity(count);
    for (upper, lower) in upper.zip(&mut lower) {
        if outputs.len() + 2 == count {
            outputs.extend([upper, lower]);
        } else {
            outputs.extend(switch(builder, goes_low[sources[outputs.len()]], upper, lower));
        }
    }
    outputs.extend(lower);
    outputs
}

/// Which inputs go through the lower network. Partners among the inputs, and among the outputs, part.
fn colour(destinations: &[usize], sources: &[usize]) -> Vec<bool> {
    let mut goes_low = vec![None; sources.len()];
    for &start in sources.iter().rev() {
        let mut next = Some(start);
        while let Some(source) = next.filter(|&source| goes_low[source].is_none()) {
            goes_low[source] = Some(true);
            let Some(partner) = goes_low.get_mut(source ^ 1) else { break };
            *partner = Some(false);
            next = sources.get(destinations[source ^ 1] ^ 1).copied();
        }
    }
    goes_low.into_iter().flatten().collect()
}

fn switch(builder: &mut Builder<Fr>, crosses: bool, a: Record, b: Record) -> [Record; 2] {
    let crosses = builder.private_bit(crosses);
    let crosses = builder.pack(&[crosses]);
    let choose = |builder: &mut Builder<Fr>, own: &Record, other: &Record| {
        [0, 1].map(|field| {
            builder.mul_add(&crosses, &(other[field].clone() - &own[field]), &own[field])
        })
    };
    let first = choose(builder, &a, &b);
    // The other output takes no rows as a sum, but sums grow with each layer, and Honk pays by the term.
    let second = match builder.prefers_gates {
        true => choose(builder, &b, &a),
        false => [0, 1].map(|field| a[field].clone() + &b[field] - &first[field]),
    };
    [first, second]
}

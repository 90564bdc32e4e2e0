//! Memory for the systems that have no challenge: a scan of the cells for each access or, where that
//! takes more rows, all accesses sorted by address and time (Ben-Sasson, Chiesa, Genkin and Tromer, 2013).

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, PrimeField};
use tacit_algebra::Arithmetic;

use super::memory::{Usage, bits_below, place};
use super::source::Source;
use super::waksman;
use crate::r1cs::{Bit, Builder, Linear};

/// At least the rows of [`lower`].
pub fn most_rows(usage: &Usage) -> usize {
    rows_of_scans(usage).min(rows_of_sorting(usage))
}

pub fn lower(builder: &mut Builder<Fr>, source: &Source<'_>, usage: &Usage) {
    if rows_of_scans(usage) <= rows_of_sorting(usage) {
        scan(builder, source, usage);
    } else {
        source.within(builder, usage.cells[0], |builder| sort(builder, source, usage));
    }
}

fn rows_of_scans(Usage { cells, accesses }: &Usage) -> usize {
    let length = cells.len();
    let rows = |&(_, writes): &_| {
        if writes { 2 * length + 1 } else { length + 2 * bits_below(length) + 1 }
    };
    accesses.iter().map(rows).fold(0, usize::saturating_add)
}

fn rows_of_sorting(Usage { cells, accesses }: &Usage) -> usize {
    let (records, time_bits) = (cells.len() + accesses.len(), bits_below(accesses.len() + 1));
    let each = 3 * bits_below(records) + time_bits + 6;
    records
        .saturating_mul(each)
        .saturating_add(accesses.len() * (bits_below(cells.len()) + 1) + time_bits)
}

pub(super) fn scan(builder: &mut Builder<Fr>, source: &Source<'_>, usage: &Usage) {
    let mut cells = Vec::from_iter(usage.cells.iter().map(|&gate| source.cell(gate, 1)));
    for &(gate, writes) in &usage.accesses {
        let [index, value] = [0, 1].map(|cell| source.cell(gate, cell));
        source.within(builder, gate, |builder| match writes {
            true => write(builder, &mut cells, &index, &value),
            false => read(builder, &cells, &index, &value),
        });
    }
}

/// The index's bits choose among the cells, a level of a tree each.
fn read(builder: &mut Builder<Fr>, cells: &[Linear<Fr>], index: &Linear<Fr>, value: &Linear<Fr>) {
    let bits = builder.to_bits(index, bits_below(cells.len()));
    if !cells.len().is_power_of_two() {
        builder.range_check(&(-index.clone() + Fr::from(cells.len() as u64 - 1)), bits.len());
    }
    let chosen = bits.into_iter().fold(cells.to_vec(), |level, bit| {
        let choose = |pair: &[Linear<Fr>]| match pair {
            [even, odd] => builder.select(bit, odd, even),
            _ => pair[0].clone(),
        };
        level.chunks(2).map(choose).collect()
    });
    builder.enforce_equal(&chosen[0], value);
}

/// A selector is zero unless the index is its own, and they add up to 1.
fn write(
    builder: &mut Builder<Fr>,
    cells: &mut [Linear<Fr>],
    index: &Linear<Fr>,
    value: &Linear<Fr>,
) {
    let (chosen, mut total) = (place(index.value, cells.len()), Linear::from(Fr::ZERO));
    let mut distance = index.clone();
    for (address, cell) in cells.iter_mut().enumerate() {
        let selector = builder.private([Fr::ZERO, Fr::ONE][usize::from(chosen == Some(address))]);
        builder.enforce(&selector, &distance, &Fr::ZERO.into());
        *cell = builder.mul_add(&selector, &(value.clone() - cell), cell);
        total = total + &selector;
        distance = distance + -Fr::ONE;
    }
    builder.enforce_equal(&total, &Fr::ONE.into());
}

/// A record's key has its address, its time and whether it writes, from the highest bits down. A cell is
/// a write at time 0. So in the order of the keys, each read follows the last record at its address.
pub(super) fn sort(builder: &mut Builder<Fr>, source: &Source<'_>, usage: &Usage) {
    let low_bits = bits_below(usage.accesses.len() + 1) + 1;
    let address_weight = Fr::from(1u64 << low_bits);
    let record = |gate: usize, time: u64, writes: bool| {
        let key = source.cell(gate, 0) * address_weight + Fr::from(2 * time + u64::from(writes));
        [key, source.cell(gate, 1)]
    };
    let mut records = Vec::from_iter(usage.cells.iter().map(|&gate| record(gate, 0, true)));
    for (time, &(gate, writes)) in (1..).zip(&usage.accesses) {
        // A fraction of an address would pass for another time.
        builder.to_bits(&source.cell(gate, 0), bits_below(usage.cells.len()));
        records.push(record(gate, time, writes));
    }

    let mut order = Vec::from_iter(0..records.len());
    order.sort_by_cached_key(|&record| records[record][0].value.into_bigint());
    let mut destinations = vec![0; order.len()];
    (0..order.len()).for_each(|place| destinations[order[place]] = place);
    let sorted = waksman::permute(builder, records, &destinations);

    builder.enforce_equal(&sorted[0][0], &Fr::ONE.into());
    let mut writes = Bit::constant(true);
    for ([key, value], [next_key, next_value]) in sorted.iter().zip(&sorted[1..]) {
        // Every address has a cell, so no step is longer than from one cell to the next.
        let step = builder.to_bits(&(next_key.clone() - key + -Fr::ONE), low_bits);
        writes = builder.xor_bits(writes, !step[0]);
        let reads = builder.pack(&[!writes]);
        builder.enforce(&reads, &(next_value.clone() - value), &Fr::ZERO.into());
    }
    let end = address_weight * Fr::from(usage.cells.len() as u64) - Fr::ONE;
    builder.range_check(&(-sorted[sorted.len() - 1][0].clone() + end), low_bits);
}

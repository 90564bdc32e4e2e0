//! A lookup as bits: the binary digits of a range, or one bit for each row of any other table, of which
//! exactly one is set.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};

use super::table::{CELLS, TableName};
use crate::r1cs::{Builder, Linear};

/// The bits of one lookup. It takes a row for each, and one for each column.
pub fn bits(table: &TableName<Fr>) -> usize {
    match table {
        &TableName::Range(bits) | &TableName::Spread(bits) => bits,
        TableName::Given(table) => table.rows.len(),
    }
}

/// Requires `cells` to be a sum of the table's generators, each taken once or not at all.
pub fn require_row(builder: &mut Builder<Fr>, table: &TableName<Fr>, cells: &[Linear<Fr>; CELLS]) {
    let values = cells.each_ref().map(Linear::value);
    let digits = values[0].into_bigint();
    let digit = |place: usize, spread: u64| {
        (
            [(1u64 << place).into(), (spread << (2 * place)).into(), Fr::ZERO, Fr::ZERO],
            digits.get_bit(place),
        )
    };
    let generators: Vec<([Fr; CELLS], bool)> = match table {
        &TableName::Range(bits) => (0..bits).map(|place| digit(place, 0)).collect(),
        &TableName::Spread(bits) => (0..bits).map(|place| digit(place, 1)).collect(),
        TableName::Given(table) => {
            let chosen = table.rows.iter().position(|row| *row == values);
            (0..).zip(&table.rows).map(|(place, &row)| (row, chosen == Some(place))).collect()
        }
    };
    let bits =
        Vec::from_iter(generators.iter().map(|&(_, is_taken)| builder.private(is_taken.into())));
    bits.iter().for_each(|bit| builder.enforce(bit, bit, bit));
    let weighted = |weight: &dyn Fn(&[Fr; CELLS]) -> Fr| {
        let terms = bits.iter().zip(&generators).map(|(bit, (row, _))| (bit, weight(row)));
        let terms = terms.filter(|&(_, weight)| weight != Fr::ZERO);
        terms.fold(Linear::from(Fr::ZERO), |sum, (bit, weight)| sum + &(bit.clone() * weight))
    };
    if matches!(table, TableName::Given(_)) {
        builder.enforce_equal(&weighted(&|_| Fr::ONE), &Fr::ONE.into());
    }
    for (column, cell) in cells.iter().enumerate() {
        let sum = weighted(&|row| row[column]);
        if !(sum.is_constant && cell.is_constant && cell.value == Fr::ZERO) {
            builder.enforce_equal(&sum, cell);
        }
    }
}

//! The table of errors in `docs/spec/whir.md`, from the parameters in use.

use tacit_circuit::r1cs::{MAX_ROWS, MAX_WIRES};

use crate::SECURITY_BITS;
use crate::shape::{Level, Parameters, Shape};

const FIELD_BITS: f64 = 253.59;
/// Agreement is this much over the Johnson bound.
const SLACK: f64 = 1.0 + 1.0 / 512.0;
const M: f64 = 512.5;

fn rate(level: Level) -> f64 {
    level.height as f64 / level.length as f64
}

fn list_size(level: Level) -> f64 {
    256.0 / rate(level)
}

/// The challenges that fail for one pair of words, by Ben-Sasson, Carmon, Haböck, Kopparty and Saraf.
fn bad_folds(level: Level) -> f64 {
    let (length, rho) = (level.length as f64, (level.height - 1) as f64 / level.length as f64);
    let delta = 1.0 - SLACK * rate(level).sqrt();
    assert!((rho.sqrt() / (1.0 - rho.sqrt() - delta)).ceil() + 0.5 <= M);
    (2.0 * M.powi(5) + 3.0 * M * delta * rho) * length / (3.0 * rho.powf(1.5)) + M / rho.sqrt()
}

/// The same by Haböck's weaker bound.
fn bad_folds_by_haboeck(level: Level) -> f64 {
    let rho = (level.height - 1) as f64 / level.length as f64;
    M.powi(7) * (level.length as f64).powi(2) / (3.0 * rho.powf(1.5))
}

/// Each row of the table in bits, and last their sum.
fn table(shape: Shape, bad_folds: fn(Level) -> f64) -> Vec<f64> {
    let levels = Vec::from_iter(shape.levels());
    let (n, k, first_list) =
        (shape.row_bits as f64, shape.column_bits() as f64, list_size(levels[0]));
    let later = || levels.iter().zip(&levels[1..]);
    let folded_pairs = |level: &Level| if level.number == 0 { 25.0 } else { 7.0 };
    let algebraic = [
        2.0 * MAX_ROWS as f64 * first_list,
        (3.0 * n + 2.0 + 2.0 * k + 3.0) * first_list,
        levels.iter().map(|level| folded_pairs(level) * bad_folds(*level)).sum(),
        later().map(|(level, &next)| list_size(next).powi(2) / 2.0 * level.height as f64).sum(),
        later().map(|(level, &next)| (level.queries + 7) as f64 * list_size(next)).sum(),
    ];
    let work = f64::from(shape.parameters.work_bits).exp2();
    let queries =
        levels.iter().map(|&level| (SLACK * rate(level).sqrt()).powi(level.queries as i32) / work);
    let mut errors = Vec::from_iter(algebraic.map(|count| count / FIELD_BITS.exp2()));
    errors.push(queries.sum());
    errors.push(errors.iter().sum());
    errors.into_iter().map(|error| -error.log2()).collect()
}

#[test]
fn every_height_has_its_bits_and_the_largest_has_the_documented_table() {
    let largest = Shape::new(MAX_ROWS, [MAX_WIRES / 2, MAX_WIRES / 2]);
    assert_eq!((largest.row_bits, largest.height), (26, 1 << 22));
    for height in (9..=22).map(|bits| 1 << bits) {
        let shape = Shape { height, columns: [10, 10], ..largest };
        for bound in [bad_folds, bad_folds_by_haboeck] {
            assert!(table(shape, bound)[6] > f64::from(SECURITY_BITS) + 0.4, "{height}");
        }
    }
    let bits = |bound| {
        Vec::from_iter(table(largest, bound).into_iter().map(|bits| (10.0 * bits).floor() / 10.0))
    };
    let whole = |bits: &[f64]| Vec::from_iter(bits.iter().map(|bits| bits.floor()));
    assert_eq!(whole(&bits(bad_folds)[..5]), [217.0, 237.0, 168.0, 203.0, 228.0]);
    assert_eq!(bits(bad_folds)[5..], [128.6; 2]);
    assert_eq!(
        [bits(bad_folds_by_haboeck)[2].floor(), bits(bad_folds_by_haboeck)[6]],
        [132.0, 128.4]
    );
}

#[test]
fn the_masks_cover_all_that_is_shown() {
    let Parameters { pad_slots, random_slots, queries, .. } = Parameters::STANDARD;
    let largest = Shape { columns: [20, 0], ..Shape::new(MAX_ROWS, [MAX_WIRES, 0]) };
    assert!(
        2 * (largest.row_bits + largest.column_bits()) <= pad_slots && queries[0] <= random_slots
    );
}

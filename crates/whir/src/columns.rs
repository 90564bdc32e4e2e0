//! The prover's sumcheck over the index of columns, for Σ ⟨weights_j, values_j⟩.
//!
//! A task takes the same few slots of every column, so that it folds them and sums them in cache.

use tacit_kernels::{Kernels, tasks};

use crate::Scalar;

const STRIP: usize = 512;
static ZEROS: [Scalar; STRIP] = [Scalar::ZERO; STRIP];

type Strip<'a> = Vec<&'a mut [Scalar]>;

/// Folds `count` columns of `values` into the first, and likewise `weights`, whose columns may lack some
/// last slots. `round` sends c₁ and c₂, and gives the round's point.
pub fn fold(
    kernels: Kernels,
    count: usize,
    values: &mut [Scalar],
    weights: &mut [Scalar],
    round: &mut dyn FnMut([Scalar; 2]) -> Scalar,
) {
    let columns = kernels.columns();
    let fold = |strip: &mut Strip<'_>, x: Scalar| {
        for pair in strip.chunks_mut(2) {
            let (low, high) = pair.split_first_mut().expect("a pair is not empty");
            columns.fold(low, x, high.first().map_or(&ZEROS[..low.len()], |high| high));
        }
        *strip = std::mem::take(strip).into_iter().step_by(2).collect();
    };
    let mut strips = Vec::from_iter(cut(values, count).into_iter().zip(cut(weights, count)));
    let mut last_point = None;
    while last_point.is_some() || strips[0].0.len() > 1 {
        let sums = tasks::map(&mut strips, |(values, weights)| {
            if let Some(x) = last_point {
                fold(values, x);
                fold(weights, x);
            }
            let pairs = values.chunks(2).zip(weights.chunks(2)).filter(|_| values.len() > 1);
            let sums = pairs.map(|(values, weights)| {
                columns
                    .dot_of_lines(line(values, weights[0].len()), line(weights, weights[0].len()))
            });
            sums.fold([Scalar::ZERO; 2], add)
        });
        let sums = zeroize::Zeroizing::new(sums);
        last_point = (strips[0].0.len() > 1)
            .then(|| round(sums.iter().copied().fold([Scalar::ZERO; 2], add)));
    }
}

fn cut(columns: &mut [Scalar], count: usize) -> Vec<Strip<'_>> {
    let height = columns.len() / count;
    let mut strips = Vec::from_iter((0..height.div_ceil(STRIP)).map(|_| Vec::new()));
    for column in columns.chunks_mut(height) {
        strips
            .iter_mut()
            .zip(column.chunks_mut(STRIP))
            .for_each(|(strip, piece)| strip.push(piece));
    }
    strips
}

/// An odd column out pairs with zeros.
fn line<'a>(pair: &'a [&mut [Scalar]], length: usize) -> [&'a [Scalar]; 2] {
    [&pair[0][..length], pair.get(1).map_or(&ZEROS[..length], |high| &high[..length])]
}

fn add(a: [Scalar; 2], b: [Scalar; 2]) -> [Scalar; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

//! The prover's sumcheck over the rows, with the equality polynomial left out as in Gruen (2024), §3.
//!
//! The sides lie in blocks that fit in cache. A round folds a block in place, and sums it at once.

use tacit_algebra::multilinear::equality_table;
use tacit_algebra::scalars::invert_vartime;
use tacit_core::progress;
use tacit_kernels::{Kernels, SecretBuffer, tasks};

use crate::Scalar;
use crate::products::Products;

const BLOCK_BITS: usize = 11;

/// Sends the c₁ and c₂ of a round with this coordinate of τ, and gives its point.
pub type Round<'a> = &'a mut dyn FnMut(Scalar, [Scalar; 2]) -> Scalar;

/// Runs a round for each coordinate of `test_point`, on so many `rows`. Gives a and b at the rounds' point,
/// and what the last claim has beyond ab − c. That is zero if the rows hold, and almost never otherwise.
pub fn prove(
    kernels: Kernels,
    products: &Products<'_>,
    rows: usize,
    test_point: &[Scalar],
    round: Round<'_>,
) -> [Scalar; 3] {
    let bits = BLOCK_BITS.min(test_point.len());
    let mut sumcheck = Sumcheck { kernels, claim: Scalar::ZERO, round };
    let mut blocks = SecretBuffer::zeroed(rows.div_ceil(1 << bits) * (3 << bits));
    progress::expect(bits);
    sumcheck
        .bind(&mut blocks, bits, test_point, &|block, sides| products.fill(block << bits, sides));

    // Each block has become one row.
    let left = 1 << (test_point.len() - bits);
    let mut last = SecretBuffer::zeroed(3 * left);
    for (row, block) in blocks.chunks(3 << bits).enumerate() {
        (0..3).for_each(|side| last[side * left + row] = block[side << bits]);
    }
    drop(blocks);
    progress::expect(test_point.len() - bits);
    sumcheck.bind(&mut last, test_point.len() - bits, &test_point[bits..], &|_, _| ());
    let [a, b, c] = [0, 1, 2].map(|side| last[side * left]);
    [a, b, sumcheck.claim - (a * b - c)]
}

struct Sumcheck<'a> {
    kernels: Kernels,
    claim: Scalar,
    round: Round<'a>,
}

impl Sumcheck<'_> {
    /// Binds the lowest `bits` of the rows, which `fill` writes into each block as it is first read.
    fn bind(
        &mut self,
        blocks: &mut [Scalar],
        bits: usize,
        test_point: &[Scalar],
        fill: &(dyn Fn(usize, &mut [Scalar]) + Sync),
    ) {
        let (columns, high) = (self.kernels.columns(), equality_table(&test_point[bits..]));
        let fold = |block: &mut [Scalar], length: usize, x: Scalar| {
            block.chunks_mut(1 << bits).for_each(|side| columns.fold_pairs(&mut side[..length], x));
        };
        let mut last_point = None;
        for (bit, &tau) in test_point[..bits].iter().enumerate() {
            let low = equality_table(&test_point[bit + 1..bits]);
            let sums = tasks::map(blocks.chunks_mut(3 << bits).enumerate(), |(index, block)| {
                match last_point {
                    Some(x) => fold(block, 4 * low.len(), x),
                    None => fill(index, block),
                }
                let sides = [0, 1, 2].map(|side| &block[side << bits..][..2 * low.len()]);
                columns.weigh_rows(sides, &low).map(|sum| sum * high[index])
            });
            let sums = zeroize::Zeroizing::new(sums.into_flattened());
            let [constant, square] =
                [0, 1].map(|which| sums[which..].iter().step_by(2).copied().sum::<Scalar>());
            // The claim is c₀ + τ·(c₁ + c₂).
            let linear = (self.claim - constant) * invert_vartime(tau) - square;
            let x = (self.round)(tau, [linear, square]);
            self.claim = constant + x * (linear + x * square);
            last_point = Some(x);
            progress::advance(1);
        }
        if let Some(x) = last_point {
            blocks.chunks_mut(3 << bits).for_each(|block| fold(block, 2, x));
        }
    }
}

//! LMPA: knowledge of a preimage under a matrix of points.
//!
//! Relation:  A·w = T, for two rows of points.
//! Messages:  A·r for a random r, then γ; w becomes γ·w + r. Each round sends A_hi·w_lo and A_lo·w_hi
//!            for each row, then draws ξ. The last four to seven scalars are sent.
//! Checks:    each row on its own. One row may be built from the other's generators, so their
//!            messages are never added; only the two final checks are, under a later weight.
//! Hiding:    perfect. The masked w could be sent whole.

use tacit_algebra::argument::{
    Basis, Coins, Prover, Rejection, Verifier, fold_scalars, folded_coefficients,
};
use tacit_algebra::generators::Sum;
use tacit_algebra::group::{Group, Scalar};
use tacit_algebra::scalars::{self, Secrets};
use tacit_kernels::{ConstantTime, tasks};
use tracing::info_span;

const SHORTEST: usize = 4;

/// The width of a matrix with room for `columns`.
pub fn width(columns: usize) -> usize {
    crate::padded_length(columns, if columns > 128 { &[4, 5, 6, 7] } else { &[SHORTEST] })
}

fn rounds(width: usize) -> u32 {
    (width / SHORTEST).ilog2()
}

pub fn prove<G: Group>(
    prover: &mut Prover<'_, G>,
    mut rows: [Basis<'_, G>; 2],
    preimage: &[Scalar<G>],
) {
    let _phase = info_span!("matrix").entered();
    let product = |row: &Basis<'_, G>, start, scalars: &[Scalar<G>]| {
        let mut sum = Sum::default();
        row.add_to(&mut sum, start, scalars);
        sum
    };
    let mut vector = prover.sample_many(preimage.len());
    prover.send_points("masked rows", &rows.each_ref().map(|row| product(row, 0, &vector)));
    let gamma = prover.draw("preimage's scale");
    scalars::update(&mut vector, |place, mask| mask + preimage[place] * gamma);

    for _ in 0..rounds(preimage.len()) {
        let (low, high) = vector.split_at(vector.len() / 2);
        let cross_terms =
            rows.each_ref().map(|row| [product(row, low.len(), low), product(row, 0, high)]);
        prover.send_points("rows' cross terms", cross_terms.as_flattened());
        let xi = prover.draw("fold");
        let [first, second] = &mut rows;
        tasks::join(
            || first.fold([ConstantTime::ONE, xi]),
            || second.fold([ConstantTime::ONE, xi]),
        );
        vector = fold_scalars(&vector, [xi, ConstantTime::ONE]);
    }
    prover.send_scalars("last preimage", &vector);
}

/// What the caller must add to the check: for each row, its weight times ⟨columns, A⟩ − target·T.
pub struct Remainder<G: Group> {
    pub columns: Secrets<G::ScalarField>,
    pub target: Scalar<G>,
    pub row_weights: [Scalar<G>; 2],
}

/// It must come last in a proof, since it draws the weights that merge checks.
pub fn verify<G: Group>(
    verifier: &mut Verifier<'_, G>,
    width: usize,
) -> Result<Remainder<G>, Rejection> {
    let masks = verifier.receive_points::<2>("masked rows")?;
    let gamma = verifier.draw("preimage's scale");
    let rounds = (0..rounds(width))
        .map(|_| Ok((verifier.receive_points::<4>("rows' cross terms")?, verifier.draw("fold"))));
    let rounds = rounds.collect::<Result<Vec<_>, Rejection>>()?;
    let last = verifier.receive_scalars("last preimage", width >> rounds.len())?;

    let row_weights =
        ["first row's weight", "second row's weight"].map(|label| verifier.draw(label));
    let scale = rounds.iter().rfold(ConstantTime::ONE, |later, &(cross_terms, xi)| {
        for (&[left, right], weight) in cross_terms.as_chunks().0.iter().zip(row_weights) {
            verifier.add(left, -weight * later * xi * xi);
            verifier.add(right, -weight * later);
        }
        later * xi
    });
    masks
        .into_iter()
        .zip(row_weights)
        .for_each(|(mask, weight)| verifier.add(mask, -weight * scale));
    let columns = folded_coefficients(rounds.iter().map(|&(_, xi)| [ConstantTime::ONE, xi]), &last);
    Ok(Remainder { columns, target: scale * gamma, row_weights })
}

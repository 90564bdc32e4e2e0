//! The verifier, up to the opening of one root. Whatever could be checked on the way is derived
//! instead, so every lie ends in that opening.
//!
//! Relation:  the Plonkish gates, the grand product of the copy constraints (Gabizon, Williamson and
//!            Ciobotaru, "PlonK", 2019, §5) and the logUp sum of the lookups (Haböck, 2022, §3) hold on every row.
//! Messages:  1. commitments to the wires; then the fingerprints;
//!            2. commitments to the running columns and to the mask; then the relations' weights;
//!            3. the [`sumcheck`], which leaves a point and a value;
//!            4. each committed column's value at that point.
//! Derived:   5. the other columns' values, and from the relations the value that the mask must have.
//! Checks:    6. [`opening`] shows that the commitments have all those values.

use rayon::prelude::*;
use tacit_algebra::argument::{Received, Rejection, Verifier};
use tacit_algebra::group::Bn254;
use tacit_algebra::{multilinear, scalars};
use tacit_kernels::Kernels;

use crate::opening::{self, Commitment};
use crate::relations::{self, Fingerprints};
use crate::{Circuit, Point, Scalar, Scheme, Shape, column, sumcheck};

/// Every column's value at one point.
type Row = [Scalar; column::COUNT];

/// How the verifier knows the fixed columns.
#[derive(Clone, Copy)]
pub enum Fixed<'a> {
    Committed(&'a [Point]),
    Plain(&'a Circuit),
}

/// What the sumcheck leaves to be opened.
pub struct Evaluated {
    pub point: Vec<Scalar>,
    /// The columns, and their shifts.
    pub claims: [Vec<(Commitment, Scalar)>; 2],
    pub mask: (Received, Scalar),
}

/// Steps 1 to 5.
pub fn evaluate(
    kernels: Kernels,
    verifier: &mut Verifier<'_, Bn254>,
    shape: &Shape,
    fixed: Fixed<'_>,
    publics: &[Scalar],
) -> Result<Evaluated, Rejection> {
    if publics.len() != shape.publics {
        return Err(Rejection::PublicCount { found: publics.len(), expected: shape.publics });
    }
    let (scheme, known) = match fixed {
        Fixed::Committed(points) => (Scheme::Kzg, points),
        Fixed::Plain(_) => (Scheme::Ipa, &[][..]),
    };
    let wire_count = shape.witness().partition_point(|&column| column < column::PRODUCT);

    let wires = verifier.receive_list("wires", wire_count)?;
    let fingerprints = Fingerprints::draw(verifier);

    let running = verifier.receive_list("running columns", shape.witness().len() - wire_count)?;
    let [mask] = verifier.receive_points("mask")?;
    let relations = relations::draw(verifier, shape, &fingerprints);

    let sumcheck::Reduced { point, value, mask_weight } =
        sumcheck::verify(verifier, shape.rounds())?;

    let mut row = receive_evaluations(verifier, shape, scheme)?;

    derive_evaluations(kernels, &mut row, shape, fixed, publics, &point);
    let relations: Scalar =
        relations.iter().map(|relation| relation.formula.at(&row) * relation.weight).sum();
    let mask_value = (value - relations) * scalars::invert_vartime(mask_weight);

    let sent = wires.into_iter().chain(running).map(Commitment::Sent);
    let commitments = sent.chain(known.iter().copied().map(Commitment::Known));
    let claims = claims(shape, shape.opened(scheme).into_iter().zip(commitments), &row);
    Ok(Evaluated { point, claims, mask: (mask, mask_value) })
}

/// The values of the opened columns, and then of the shifted ones.
fn receive_evaluations(
    verifier: &mut Verifier<'_, Bn254>,
    shape: &Shape,
    scheme: Scheme,
) -> Result<Row, Rejection> {
    let mut columns = shape.opened(scheme);
    columns.extend(shape.shifted().into_iter().map(column::next));
    let values = verifier.receive_scalars("evaluations", columns.len())?;
    let mut row = [Scalar::ZERO; column::COUNT];
    columns.into_iter().zip(values).for_each(|(column, value)| row[column] = value);
    Ok(row)
}

/// Fills in the columns that have no commitment.
fn derive_evaluations(
    kernels: Kernels,
    row: &mut Row,
    shape: &Shape,
    fixed: Fixed<'_>,
    publics: &[Scalar],
    point: &[Scalar],
) {
    let evaluate = |column: &[Scalar]| multilinear::evaluate(kernels, column, point);
    if let Fixed::Plain(circuit) = fixed {
        let values = row[column::FIXED].par_iter_mut().zip(column::FIXED);
        values.for_each(|(value, column)| *value = evaluate(circuit.fixed(column)));
    }
    row[column::ACTIVE..column::PUBLIC].copy_from_slice(&shape.computed_at(point));
    row[column::PUBLIC] = evaluate(&[&[Scalar::ZERO], publics].concat());
}

/// Pairs each column's commitment with its value, and then each shifted column's.
fn claims(
    shape: &Shape,
    opened: impl Iterator<Item = (usize, Commitment)>,
    row: &Row,
) -> [Vec<(Commitment, Scalar)>; 2] {
    let [mut plain, mut shifted] = [Vec::new(), Vec::new()];
    for (column, commitment) in opened {
        plain.push((commitment, row[column]));
        if shape.shifted().contains(&column) {
            shifted.push((commitment, row[column::next(column)]));
        }
    }
    [plain, shifted]
}

impl Evaluated {
    /// Step 6: see [`opening::verify`].
    pub fn open(&self, verifier: &mut Verifier<'_, Bn254>) -> Result<[Scalar; 2], Rejection> {
        opening::verify(verifier, [&self.claims[0], &self.claims[1]], self.mask, &self.point)
    }
}

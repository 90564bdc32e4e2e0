//! The verifier, up to the opening of one root. Whatever could be checked on the way is derived
//! instead, so every lie ends in that opening.

use rayon::prelude::*;
use tacit_algebra::argument::{Received, Rejection, Verifier};
use tacit_algebra::group::Bn254;
use tacit_algebra::scalars;
use tacit_kernels::Kernels;

use crate::opening::{self, Commitment};
use crate::polynomial::multilinear;
use crate::relations::{self, Fingerprints};
use crate::{Circuit, Point, Scalar, Scheme, Shape, column, sumcheck};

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

pub fn evaluate(
    kernels: Kernels,
    verifier: &mut Verifier<'_, Bn254>,
    shape: &Shape,
    fixed: Fixed<'_>,
    publics: &[Scalar],
) -> Result<Evaluated, Rejection> {
    let witness = shape.witness();
    if publics.len() != shape.publics {
        return Err(Rejection::PublicCount { found: publics.len(), expected: shape.publics });
    }
    let first = witness.partition_point(|&column| column < column::PRODUCT);
    let mut sent = verifier.receive_list("wires", first)?;
    let fingerprints = Fingerprints::draw(verifier);
    sent.extend(verifier.receive_list("running columns", witness.len() - first)?);
    let [mask] = verifier.receive_points("mask")?;
    let relations = relations::draw(verifier, shape, &fingerprints);
    let sumcheck::Reduced { point, value, mask_weight } =
        sumcheck::verify(verifier, shape.rounds())?;

    let (mut row, mut commitments) =
        ([Scalar::ZERO; column::COUNT], Vec::from_iter(sent.into_iter().map(Commitment::Sent)));
    let scheme = match fixed {
        Fixed::Committed(points) => {
            commitments.extend(points.iter().copied().map(Commitment::Known));
            Scheme::Kzg
        }
        Fixed::Plain(circuit) => {
            let values = row[column::FIXED].par_iter_mut().zip(column::FIXED);
            values.for_each(|(value, column)| {
                *value = multilinear(kernels, circuit.fixed(column), &point)
            });
            Scheme::Ipa
        }
    };
    let (opened, shifted) = (shape.opened(scheme), shape.shifted());
    let values = verifier.receive_scalars("evaluations", opened.len() + shifted.len())?;
    let places = opened.iter().copied().chain(shifted.iter().map(|&column| column::next(column)));
    places.zip(values).for_each(|(column, value)| row[column] = value);
    row[column::ACTIVE..column::PUBLIC].copy_from_slice(&shape.computed_at(&point));
    row[column::PUBLIC] = multilinear(kernels, &[&[Scalar::ZERO], publics].concat(), &point);

    let relations: Scalar =
        relations.iter().map(|relation| relation.formula.at(&row) * relation.weight).sum();
    let columns = || opened.iter().copied().zip(commitments.iter().copied());
    let claims = [
        columns().map(|(column, commitment)| (commitment, row[column])).collect(),
        columns()
            .filter(|(column, _)| shifted.contains(column))
            .map(|(column, commitment)| (commitment, row[column::next(column)]))
            .collect(),
    ];
    Ok(Evaluated {
        point,
        claims,
        mask: (mask, (value - relations) * scalars::invert_vartime(mask_weight)),
    })
}

impl Evaluated {
    /// See [`opening::verify`].
    pub fn open(&self, verifier: &mut Verifier<'_, Bn254>) -> Result<[Scalar; 2], Rejection> {
        opening::verify(verifier, [&self.claims[0], &self.claims[1]], self.mask, &self.point)
    }
}

//! The prover, up to the opening of one root.

use ark_bn254::Fr;
use rayon::prelude::*;
use tacit_algebra::scalars;
use tacit_core::Result;
use tacit_kernels::Formula;
use tracing::info_span;

use crate::opening::{self, Root};
use crate::polynomial::{Opening, Values, zeros};
use crate::relations::{self, Fingerprints};
use crate::session::{Committed, Session};
use crate::shape::RANDOM_ROWS;
use crate::{Circuit, Scalar, Scheme, column, mask, sumcheck};

impl Session<'_> {
    /// Sends all but the last opening.
    pub fn reduce(
        &mut self,
        circuit: &Circuit,
        scheme: Scheme,
        witness: &[Fr],
        publics: &[Scalar],
    ) -> Result<Root> {
        let shape = circuit.shape;
        let assignment = info_span!("witness").in_scope(|| circuit.assign(witness))?;
        if let Some(failure) = assignment.failure.filter(|_| self.conduct.is_honest()) {
            return Err(failure);
        }

        let phase = info_span!("commitments").entered();
        let wires = self.commit_columns("wires", assignment.columns);
        let fingerprints = Fingerprints::draw(&mut self.prover);
        let computed = computed_columns(shape.rows, publics);
        let mut columns: Vec<&[Scalar]> = vec![&[]; column::COUNT];
        shape.fixed().into_iter().for_each(|column| columns[column] = circuit.fixed(column));
        columns[column::ACTIVE..]
            .iter_mut()
            .zip(&computed)
            .for_each(|(column, values)| *column = values);
        for (column, wire) in wires.iter().enumerate() {
            (columns[column], columns[column::next(column)]) = (&wire.values, &wire.values[1..]);
        }
        let running = shape.witness().split_off(wires.len());
        let values = Vec::from_iter(
            running
                .iter()
                .map(|&column| self.running_column(&fingerprints, &columns, column, shape.rows)),
        );
        let committed = self.commit_columns("running columns", values);
        for (&column, committed) in running.iter().zip(&committed) {
            (columns[column], columns[column::next(column)]) =
                (&committed.values, &committed.values[1..]);
        }
        let mask = self.sample(mask::length(shape.rounds()));
        let mask = self.commit("mask", vec![mask]).remove(0);
        drop(phase);

        let phase = info_span!("sumcheck").entered();
        let opened = shape.opened(scheme);
        let shifted = shape.shifted();
        column::WITNESS
            .filter(|column| !shifted.contains(column))
            .for_each(|column| columns[column::next(column)] = &[]);
        let relations = relations::draw(&mut self.prover, &shape, &fingerprints);
        let [point, values] =
            sumcheck::prove(self, &relations, &columns, &mask.values, shape.rounds())?;
        let places =
            opened.iter().copied().chain(shifted.iter().map(|&column| column::next(column)));
        self.send_scalars("evaluations", places.map(|column| values[column]).collect());
        drop(phase);

        let _phase = info_span!("opening").entered();
        let mut openings =
            Vec::from_iter(columns.iter().map(|column| Opening(column, Scalar::ZERO)));
        shape
            .witness()
            .into_iter()
            .zip(wires.iter().chain(&committed))
            .for_each(|(column, committed)| openings[column] = committed.opening());
        let [plain, shifted] = [opened, shifted]
            .map(|places| Vec::from_iter(places.into_iter().map(|column| openings[column])));
        Ok(opening::prove(self, [&plain, &shifted], mask.opening(), &point, shape.length()))
    }

    fn commit_columns(&mut self, label: &'static str, mut columns: Vec<Values>) -> Vec<Committed> {
        for column in &mut columns {
            let start = column.len() - RANDOM_ROWS;
            column[start..].copy_from_slice(&self.sample(RANDOM_ROWS));
        }
        self.commit(label, columns)
    }

    /// The product or the sum of the steps of all earlier active rows.
    fn running_column(
        &self,
        fingerprints: &Fingerprints,
        columns: &[&[Scalar]],
        running: usize,
        rows: usize,
    ) -> Values {
        let [mut steps, mut inverses] = [0, 1].map(|part| {
            Formula::new(|all| fingerprints.step(all, running, part)).on_rows(
                self.basis.kernels,
                columns,
                rows + 1,
            )
        });
        scalars::invert_each_vartime(&mut inverses[1..]);
        scalars::update(&mut steps, |row, step| step * inverses[row]);
        let mut values = zeros(columns[0].len());
        let is_product = running == column::PRODUCT;
        values[1] = if is_product { Scalar::ONE } else { Scalar::ZERO };
        for row in 1..=rows {
            values[row + 1] =
                if is_product { values[row] * steps[row] } else { values[row] + steps[row] };
        }
        values
    }
}

/// Those from the active column on.
pub fn computed_columns(rows: usize, publics: &[Scalar]) -> [Vec<Scalar>; 4] {
    let (mut active, mut ends) = (vec![Scalar::ONE; rows + 1], vec![Scalar::ZERO; rows + 2]);
    (active[0], ends[1], ends[rows + 1]) = (Scalar::ZERO, Scalar::ONE, Scalar::ONE);
    let cells = (0..rows + 1)
        .into_par_iter()
        .with_min_len(scalars::SCALARS_PER_TASK)
        .map(|row| Scalar::from_u64(4 * row as u64));
    [active, ends, cells.collect(), [&[Scalar::ZERO], publics].concat()]
}

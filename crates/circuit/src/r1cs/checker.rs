//! Finds private values that the rows do not pin down.

use ark_ff::PrimeField;
use tacit_core::Result;

use super::ConstraintSystem;

/// The nonzero changes to one wire, alone, that keep every row so far true.
#[derive(Clone, Copy)]
enum Slack<F> {
    Any,
    /// Only this numerator over this denominator.
    Only(F, F),
    None,
}

impl<F: PrimeField> ConstraintSystem<'_, F> {
    /// The private wires that could each take another value in a satisfying `witness`, with all
    /// other wires as they are. It is exact for one wire at a time, and says nothing of changes to
    /// several at once.
    pub fn loose_wires(&self, witness: &[F]) -> Result<Vec<usize>> {
        Ok(self.slack(witness)?.into_iter().map(|(wire, _)| wire).collect())
    }

    /// Those wires, each with the change that it allows, if it allows only one.
    ///
    /// If a wire has coefficients α, β and γ in a row that reads a·b = c, adding δ to it keeps the
    /// row true when δ·(αβ·δ + α·b + β·a − γ) = 0.
    pub(super) fn slack(&self, witness: &[F]) -> Result<Vec<(usize, Option<F>)>> {
        let [a, b, _] = self.check(witness)?;
        let (mut slack, mut uses) = (vec![Slack::Any; self.wires], Vec::new());
        for row in 0..self.rows.len() {
            uses.clear();
            for (side, terms) in self.rows.row(row).into_iter().enumerate() {
                uses.extend(terms.iter().map(|term| (term.wire as usize, side, term)));
            }
            uses.retain(|&(wire, ..)| !matches!(slack[wire], Slack::None));
            uses.sort_unstable_by_key(|&(wire, ..)| wire);

            for same_wire in uses.chunk_by(|first, second| first.0 == second.0) {
                let mut coefficients = [F::ZERO; 3];
                same_wire
                    .iter()
                    .for_each(|&(_, side, term)| coefficients[side] += self.rows.coefficient(term));
                let [alpha, beta, gamma] = coefficients;
                let numerator = gamma - alpha * b[row] - beta * a[row];
                let denominator = alpha * beta;
                let slack = &mut slack[same_wire[0].0];
                *slack = match (*slack, numerator.is_zero(), denominator.is_zero()) {
                    (unchanged, true, true) => unchanged,
                    (Slack::Any, false, false) => Slack::Only(numerator, denominator),
                    (same @ Slack::Only(top, bottom), false, false)
                        if top * denominator == numerator * bottom =>
                    {
                        same
                    }
                    _ => Slack::None,
                };
            }
        }
        let loose = (1 + self.publics..self.wires).filter_map(|wire| match slack[wire] {
            Slack::Any => Some((wire, None)),
            Slack::Only(numerator, denominator) => Some((wire, Some(numerator / denominator))),
            Slack::None => None,
        });
        Ok(loose.collect())
    }
}

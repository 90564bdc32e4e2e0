//! Constraint systems as relations.

use ark_bn254::Fr;
use ark_ff::Zero;
use tacit_circuit::r1cs::{ConstraintSystem, MAX_ROWS, Term};
use tacit_core::{Result, memory};

use super::recorder::Recorder;
use super::{Node, ONE, Relation};
use crate::Layout;
use crate::layout::Size;
use crate::publics::PublicShape;

impl Relation {
    /// Refuses a constraint system with these counts if it is too large to wrap.
    pub fn check_rows(rows: usize, wires: usize, publics: usize) -> Result<()> {
        let committed = wires - 1 - publics;
        let publics = PublicShape::Elements(publics);
        let layout =
            Layout::new(Size { committed, degree: 2, products: rows, constraints: rows, publics });
        if layout.circuit_rows() > MAX_ROWS { Err(layout.over_the_limit()) } else { Ok(()) }
    }

    /// "I know a satisfying witness." The committed values are its private wires.
    pub fn rows(system: &ConstraintSystem<'_, Fr>) -> Result<Self> {
        Self::check_rows(system.rows.len(), system.wires, system.publics)?;
        let rows = system.rows.len() as u64;
        let terms = system.rows.terms.len() as u64;
        memory::require(200 * rows + 16 * terms, "wrapping these rows")?;
        let mut recorder = Recorder::new(PublicShape::Elements(system.publics));
        let mut nodes = vec![ONE];
        nodes.extend((1..system.wires).map(|wire| {
            if wire <= system.publics { recorder.public(None) } else { recorder.commit(None) }
        }));
        for row in 0..system.rows.len() {
            let [a, b, c] = system.rows.row(row).map(|side| canonical(system, &nodes, side));
            let (a, b) = (recorder.weighted_sum(a), recorder.weighted_sum(b));
            let minus_c = recorder
                .weighted_sum(c.into_iter().map(|(coefficient, node)| (-coefficient, node)));
            let difference = recorder.mul_add(a, b, minus_c);
            recorder.require_zero(difference);
        }
        recorder.finish()
    }
}

/// One term for each wire, in order, so that a relation does not depend on how a file spells it.
fn canonical(system: &ConstraintSystem<'_, Fr>, nodes: &[Node], side: &[Term]) -> Vec<(Fr, Node)> {
    let mut side = side.to_vec();
    side.sort_unstable_by_key(|term| term.wire);
    let merged = side.chunk_by(|a, b| a.wire == b.wire).map(|same| {
        (
            same.iter().map(|term| system.rows.coefficient(term)).sum::<Fr>(),
            nodes[same[0].wire as usize],
        )
    });
    merged.filter(|(coefficient, _)| !coefficient.is_zero()).collect()
}

//! Gates as rank-1 rows, for the systems that have nothing else.
//!
//! The circuit keeps its wires and their numbers, and each gate's empty row becomes rows that say what
//! the gate does, on further wires. A lookup becomes bits: the binary digits of a range, or one bit for
//! each row of any other table, of which exactly one is set.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use tacit_algebra::poseidon2;
use tacit_core::{Result, memory};

use super::list::{Gates, LIMBS, Rule, limb_pairs};
use super::table::{CELLS, TableName};
use crate::r1cs::{Builder, Built, ConstraintSystem, Keep, Linear, Term, Witness, check_limits};

/// No gate but a lookup takes more rows.
const MOST_ROWS_OF_A_GATE: usize = 16;

impl Gates<Fr> {
    /// Rows that hold just when `system` and these gates do.
    pub fn lower(
        &self,
        system: &ConstraintSystem<'_, Fr>,
    ) -> Result<ConstraintSystem<'static, Fr>> {
        self.check_size(system, 300)?;
        Ok(self.run(system, &vec![Fr::ZERO; system.wires], Builder::new(Keep::Rows))?.system)
    }

    /// The wires of [`Self::lower`] for a `witness` of `system`. It names the first false row or gate.
    pub fn lower_witness(
        &self,
        system: &ConstraintSystem<'_, Fr>,
        witness: &[Fr],
    ) -> Result<Witness<Fr>> {
        self.check(system, witness)?;
        let most_wires = self.check_size(system, 40)?;
        Ok(self.run(system, witness, Builder::new(Keep::Witness(most_wires)))?.witness)
    }

    /// A bound on the wires, if the rows are within the limit and fit in memory at `bytes` each.
    fn check_size(&self, system: &ConstraintSystem<'_, Fr>, bytes: u64) -> Result<usize> {
        let bits = self.list.iter().map(|gate| match gate.rule {
            Rule::Lookup { table, .. } => match &self.names[table] {
                &TableName::Range(bits) | &TableName::Spread(bits) => bits,
                TableName::Given(table) => table.rows.len(),
            },
            _ => 0,
        });
        let bits = bits.fold(0, usize::saturating_add);
        check_limits(bits, 0)?;
        let added = bits + MOST_ROWS_OF_A_GATE * self.list.len();
        let needed = bytes * (added + system.rows.len()) as u64 + 150 * system.wires as u64;
        memory::require(needed, "these gates as rank-1 rows").and(Ok(system.wires + added))
    }

    fn run(
        &self,
        system: &ConstraintSystem<'_, Fr>,
        witness: &[Fr],
        mut builder: Builder<Fr>,
    ) -> Result<Built<Fr>> {
        let (public, private) = witness[1..].split_at(system.publics);
        let mut wires = vec![Linear::from(Fr::ONE)];
        wires.extend(public.iter().map(|&value| builder.public(value)));
        for (wire, &value) in private.iter().enumerate() {
            let scope = system.scopes.of_private_wire(wire);
            wires.push(within(&mut builder, scope, |builder| builder.private(value)));
        }
        let sum = |terms: &[Term]| {
            let terms = terms
                .iter()
                .map(|term| wires[term.wire as usize].clone() * system.rows.coefficient(term));
            terms.fold(Linear::from(Fr::ZERO), |sum, term| sum + &term)
        };
        let mut gates = self.list.iter().enumerate().peekable();
        for row in 0..system.rows.len() {
            within(&mut builder, system.scopes.of_row(row), |builder| {
                let Some((gate, _)) = gates.next_if(|(_, gate)| gate.row == row) else {
                    let [a, b, c] = system.rows.row(row).map(sum);
                    return builder.enforce(&a, &b, &c);
                };
                self.lower_gate(builder, gate, &|gate| self.cells(gate).map(sum));
            });
        }
        wires.iter_mut().for_each(|wire| zeroize::Zeroize::zeroize(&mut wire.value));
        builder.finish()
    }

    fn lower_gate(
        &self,
        builder: &mut Builder<Fr>,
        gate: usize,
        cells: &dyn Fn(usize) -> [Linear<Fr>; CELLS],
    ) {
        let mut own = cells(gate);
        match self.list[gate].rule {
            Rule::Lookup { table, steps } => {
                for (cell, step) in
                    steps.into_iter().enumerate().filter(|&(_, step)| step != Fr::ZERO)
                {
                    own[cell] = own[cell].clone() - &(cells(gate + 1)[cell].clone() * step);
                }
                require_row(builder, &self.names[table], &own);
            }
            Rule::LimbProduct(column) => {
                let next = cells(gate + 1);
                let products = limb_pairs(column).map(|(i, j)| builder.product(&own[i], &next[j]));
                let sum = products.fold(Linear::from(Fr::ZERO), |sum, product| sum + &product);
                builder.enforce_equal(&sum, &own[LIMBS]);
            }
            Rule::Poseidon2(round) => {
                let state =
                    poseidon2::NARROW.round(builder, own, &poseidon2::NARROW.rounds()[round]);
                state
                    .iter()
                    .zip(&cells(gate + 1))
                    .for_each(|(state, next)| builder.enforce_equal(state, next));
            }
            Rule::Operand => (),
        }
    }
}

/// Requires `cells` to be a sum of the table's generators, each taken once or not at all.
fn require_row(builder: &mut Builder<Fr>, table: &TableName<Fr>, cells: &[Linear<Fr>; CELLS]) {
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

fn within<T>(
    builder: &mut Builder<Fr>,
    scope: Option<&str>,
    gadget: impl FnOnce(&mut Builder<Fr>) -> T,
) -> T {
    match scope {
        Some(scope) => builder.scope(scope, gadget),
        None => gadget(builder),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::Table;
    use super::*;
    use crate::hashes::HashFunction;
    use crate::r1cs::statements;

    fn built(gadget: &dyn Fn(&mut Builder<Fr>)) -> (Built<Fr>, Witness<Fr>) {
        let [rows, values] = [Keep::Rows, Keep::Witness(0)].map(|keep| {
            let mut builder = Builder::new(keep);
            builder.prefers_gates = true;
            gadget(&mut builder);
            builder.finish().unwrap()
        });
        (rows, values.witness)
    }

    #[test]
    fn no_choice_of_bits_passes_a_row_that_the_table_lacks() {
        let given = Table::new(
            [[1, 2, 0, 0], [2, 5, 0, 0], [3, 7, 0, 0]].map(|row| row.map(Fr::from)).into(),
        );
        for name in [TableName::Range(2), TableName::Spread(2), TableName::Given(Arc::new(given))] {
            let (Built { system, gates, .. }, _) = built(&|builder| {
                let cells = [(); 2].map(|()| builder.private(Fr::ZERO));
                builder.lookup(&name, &cells.each_ref(), [Fr::ZERO; 2]);
            });
            let lowered = gates.lower(&system).unwrap();
            for cells in (0..128).map(|pair| [1, pair / 16, pair % 16].map(Fr::from)) {
                // A cheat may also give a bit the value −1 or 2.
                let bits = |choice: i32| {
                    (0..lowered.wires - 3).map(move |bit| Fr::from((choice >> (2 * bit) & 3) - 1))
                };
                let passes = |choice| {
                    lowered.check(&Vec::from_iter(cells.into_iter().chain(bits(choice)))).is_ok()
                };
                assert_eq!((0..64).any(passes), gates.check(&system, &cells).is_ok());
            }
        }
    }

    #[test]
    fn the_rows_notice_every_lie_that_the_gates_do() {
        let algebra = |builder: &mut Builder<Fr>| {
            let limbs = [3, 5, 7].map(|limb| builder.private(limb.into()));
            let products = builder.limb_products(&limbs, &limbs[1..], 5);
            builder.poseidon2_by_gates(&products[..2]);
        };
        let hash = |builder: &mut Builder<Fr>| {
            drop(statements::hash(builder, HashFunction::Blake2s, b"abc"))
        };
        for (gadget, stride) in [(&algebra as &dyn Fn(&mut Builder<Fr>), 1), (&hash, 401)] {
            let (Built { system, gates, .. }, honest) = built(gadget);
            let lowered = gates.lower(&system).unwrap();
            lowered.check(&gates.lower_witness(&system, &honest).unwrap()).unwrap();
            assert_eq!(
                lowered.loose_wires(&gates.lower_witness(&system, &honest).unwrap()).unwrap(),
                [0; 0]
            );
            for wire in (1..system.wires).step_by(stride) {
                let mut lie = honest.clone();
                lie[wire] += Fr::ONE;
                let followed =
                    gates.run(&system, &lie, Builder::new(Keep::Witness(0))).unwrap().witness;
                assert!(
                    gates.check(&system, &lie).is_err() && lowered.check(&followed).is_err(),
                    "{wire}"
                );
            }
        }
    }
}

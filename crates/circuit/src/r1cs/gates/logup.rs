//! Lookups by logUp (Haböck, 2022, §3), and memory by offline checking (Blum et al., 1991, §4.1).
//!
//! Each table and each memory has one row, which says that its fractions n/(X − v) add up to zero. Here v
//! is a tuple, as v₀ + Σ Y_j·v_j. Every n and v_j is fixed before the challenges X and Y_j are drawn.
//!
//! A builder that keeps only a witness gets the first wires alone: [`ChallengedSystem::solve`] does the rest.

use std::sync::Arc;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use zeroize::Zeroizing;

use super::challenged::{ChallengedSystem, SecondWire};
use super::list::{Gates, Rule};
use super::memory::{Usage, bits_below, place};
use super::selection;
use super::source::Source;
use super::table::{CELLS, CHUNK_BITS, TableName};
use crate::r1cs::linear::Terms;
use crate::r1cs::{Builder, ConstraintSystem, Linear};

pub struct LogUp {
    /// The circuit's own, and then the ranges that only times need.
    tables: Vec<Table>,
    fractions: Fractions,
}

struct Table {
    name: TableName<Fr>,
    lookups: usize,
    multiplicities: Zeroizing<Vec<u64>>,
    sum: Sum,
}

/// The fractions of one table or memory so far.
type Sum = Terms<Fr>;

#[derive(Default)]
struct Fractions {
    /// X, Y₁, Y₂ and Y₃, once there is a fraction.
    challenges: Vec<Linear<Fr>>,
    /// Each second wire, with its number in the builder.
    second: Vec<(u32, SecondWire)>,
    /// The last v_j that took a row, and its product with Y_j.
    products: [Option<[Linear<Fr>; 2]>; CELLS],
}

impl Table {
    fn new(name: TableName<Fr>) -> Self {
        Self { name, lookups: 0, multiplicities: Vec::new().into(), sum: Sum::new() }
    }

    /// Whether its rows pay, against the bits of its lookups. Each has two wires.
    fn pays(&self) -> bool {
        self.lookups.saturating_mul(selection::bits(&self.name))
            > 2 * (self.lookups + self.name.rows())
    }
}

impl LogUp {
    pub fn plan(gates: &Gates<Fr>) -> Self {
        let tables = gates.names.iter().cloned().map(Table::new).collect();
        let mut logup = Self { tables, fractions: Fractions::default() };
        for gate in &gates.list {
            if let Rule::Lookup { table, .. } = gate.rule {
                logup.tables[table].lookups += 1;
            }
        }
        for usage in gates.usages().iter().filter(|usage| usage.is_writable()) {
            for width in widths_of_age(usage) {
                let table = logup.range(width);
                logup.tables[table].lookups += usage.accesses.len();
            }
        }
        logup
    }

    /// The rows of all tables and of one fraction for each lookup, or of the bits that stand in for them.
    pub fn table_rows(&self) -> usize {
        let rows = |table: &Table| match table.pays() {
            true => table.lookups + table.name.rows(),
            false => table.lookups * selection::bits(&table.name),
        };
        self.tables.iter().map(rows).sum()
    }

    pub fn look_up(
        &mut self,
        builder: &mut Builder<Fr>,
        table: usize,
        cells: &[Linear<Fr>; CELLS],
    ) {
        let table = &mut self.tables[table];
        if !table.pays() {
            return selection::require_row(builder, &table.name, cells);
        }
        let row = match &table.name {
            TableName::Given(given) => given.position(&cells.each_ref().map(Linear::value)),
            name => place(cells[0].value, name.rows()),
        };
        table.multiplicities.resize(table.name.rows(), 0);
        row.into_iter().for_each(|row| table.multiplicities[row] += 1);
        self.fractions.add(builder, &mut table.sum, &Fr::ONE.into(), &cells.each_ref());
    }

    pub fn close_tables(&mut self, builder: &mut Builder<Fr>) {
        for table in self.tables.iter_mut().filter(|table| table.pays()) {
            let rows = builder.writer.is_some().then(|| table.name.table());
            for (row, &multiplicity) in table.multiplicities.iter().enumerate() {
                let multiplicity = builder.private(multiplicity.into());
                if let Some(rows) = &rows {
                    let cells = rows.rows[row].map(Linear::from);
                    self.fractions.add(builder, &mut table.sum, &-multiplicity, &cells.each_ref());
                }
            }
            close(builder, std::mem::take(&mut table.sum));
        }
    }

    /// Tuples are (value, address, time), so that a cell's first takes no product.
    pub fn memory(&mut self, builder: &mut Builder<Fr>, source: &Source<'_>, usage: &Usage) {
        if usage.is_writable() {
            self.writable(builder, source, usage);
        } else {
            self.read_only(builder, source, usage);
        }
    }

    /// Moves the challenges and the second wires behind all others.
    pub fn number_last(self, mut system: ConstraintSystem<'static, Fr>) -> ChallengedSystem {
        let Fractions { challenges, second, .. } = self.fractions;
        let challenge_numbers = challenges.iter().map(|challenge| challenge.terms[0].0);
        let late = challenge_numbers.chain(second.iter().map(|&(number, _)| number));
        let first_late = system.wires - challenges.len() - second.len();
        let mut numbers = vec![None; system.wires];
        for (new, old) in (first_late as u32..).zip(late) {
            numbers[old as usize + system.publics] = Some(new);
        }
        let mut early = 0..;
        let numbers =
            Vec::from_iter(numbers.into_iter().filter_map(|late| late.or_else(|| early.next())));
        system
            .rows
            .terms
            .to_mut()
            .iter_mut()
            .for_each(|term| term.wire = numbers[term.wire as usize]);
        let second = second.into_iter().map(|(_, wire)| wire).collect();
        ChallengedSystem { system: Arc::new(system), challenges: challenges.len(), second }
    }

    fn read_only(&mut self, builder: &mut Builder<Fr>, source: &Source<'_>, usage: &Usage) {
        let (mut sum, mut reads) = (Sum::new(), Zeroizing::new(vec![0u64; usage.cells.len()]));
        for &(gate, _) in &usage.accesses {
            let [index, value] = [0, 1].map(|cell| source.cell(gate, cell));
            place(index.value, reads.len()).into_iter().for_each(|place| reads[place] += 1);
            source.within(builder, gate, |builder| {
                self.fractions.add(builder, &mut sum, &Fr::ONE.into(), &[&value, &index])
            });
        }
        for (&gate, &multiplicity) in usage.cells.iter().zip(reads.iter()) {
            let [index, value] = [0, 1].map(|cell| source.cell(gate, cell));
            source.within(builder, gate, |builder| {
                let multiplicity = builder.private(multiplicity.into());
                self.fractions.add(builder, &mut sum, &-multiplicity, &[&value, &index]);
            });
        }
        source.within(builder, usage.cells[0], |builder| close(builder, sum));
    }

    /// Access i takes an older tuple, and puts back one of time i. With a multiplicity in place of a
    /// numerator, a tuple could be taken twice, and a stale read would pass.
    fn writable(&mut self, builder: &mut Builder<Fr>, source: &Source<'_>, usage: &Usage) {
        let [put, taken] = [Fr::ONE, -Fr::ONE].map(Linear::from);
        let start = usage.cells.iter().map(|&gate| [source.cell(gate, 1).value, Fr::ZERO]);
        let (mut sum, mut held) = (Sum::new(), Zeroizing::new(Vec::from_iter(start)));
        let ranges = Vec::from_iter(widths_of_age(usage).map(|width| (width, self.range(width))));
        for (time, &(gate, writes)) in (1u64..).zip(&usage.accesses) {
            let [index, value] = [0, 1].map(|cell| source.cell(gate, cell));
            let cell = place(index.value, held.len()).map(|place| &mut held[place]);
            let [old_value, old_time] = cell
                .map(|cell| std::mem::replace(cell, [value.value, time.into()]))
                .unwrap_or_default();
            source.within(builder, gate, |builder| {
                let old_value = if writes { builder.private(old_value) } else { value.clone() };
                let old_time = self.earlier_time(builder, time, old_time, &ranges);
                self.fractions.add(builder, &mut sum, &taken, &[&old_value, &index, &old_time]);
                self.fractions.add(
                    builder,
                    &mut sum,
                    &put,
                    &[&value, &index, &Fr::from(time).into()],
                );
            });
        }
        for (&gate, last) in usage.cells.iter().zip(held.iter()) {
            let [index, value] = [0, 1].map(|cell| source.cell(gate, cell));
            source.within(builder, gate, |builder| {
                let [last_value, last_time] = last.map(|value| builder.private(value));
                self.fractions.add(builder, &mut sum, &put, &[&value, &index]);
                self.fractions.add(builder, &mut sum, &taken, &[&last_value, &index, &last_time]);
            });
        }
        source.within(builder, usage.cells[0], |builder| close(builder, sum));
    }

    /// `earlier`, as `time` − 1 less an age whose chunks are in these ranges.
    fn earlier_time(
        &mut self,
        builder: &mut Builder<Fr>,
        time: u64,
        earlier: Fr,
        ranges: &[(usize, usize)],
    ) -> Linear<Fr> {
        let mut age = place(Fr::from(time - 1) - earlier, usize::MAX).unwrap_or_default() as u64;
        let (mut result, mut weight) = (Linear::from(Fr::from(time - 1)), -Fr::ONE);
        for &(width, table) in ranges {
            let mut cells = [Fr::ZERO; CELLS].map(Linear::from);
            cells[0] = builder.private((age % (1 << width)).into());
            self.look_up(builder, table, &cells);
            result = result + &(cells[0].clone() * weight);
            weight *= Fr::from(1u64 << width);
            age >>= width;
        }
        result
    }

    /// The place of the table of this width.
    fn range(&mut self, width: usize) -> usize {
        let name = TableName::Range(width);
        self.tables.iter().position(|table| table.name == name).unwrap_or_else(|| {
            self.tables.push(Table::new(name));
            self.tables.len() - 1
        })
    }
}

impl Fractions {
    fn add(
        &mut self,
        builder: &mut Builder<Fr>,
        sum: &mut Sum,
        numerator: &Linear<Fr>,
        tuple: &[&Linear<Fr>],
    ) {
        if builder.writer.is_none() {
            return;
        }
        self.challenges.resize_with(CELLS, || builder.private(Fr::ZERO));
        let mut denominator = self.challenges[0].clone() - tuple[0];
        for (column, entry) in tuple.iter().enumerate().skip(1) {
            if !entry.is_constant || entry.constant != Fr::ZERO {
                denominator = denominator - &self.product(builder, column, entry);
            }
        }
        let fraction = self.second_wire(builder, SecondWire::Fraction);
        builder.enforce(&denominator, &fraction, numerator);
        sum.extend(fraction.terms);
    }

    /// Y_`column` times `entry`.
    fn product(
        &mut self,
        builder: &mut Builder<Fr>,
        column: usize,
        entry: &Linear<Fr>,
    ) -> Linear<Fr> {
        match &self.products[column] {
            _ if entry.is_constant => self.challenges[column].clone() * entry.constant,
            Some([last, product]) if last.all_terms().eq(entry.all_terms()) => product.clone(),
            _ => {
                let product = self.second_wire(builder, SecondWire::Product);
                builder.enforce(&self.challenges[column], entry, &product);
                self.products[column] = Some([entry.clone(), product.clone()]);
                product
            }
        }
    }

    /// A wire that the next row defines.
    fn second_wire(
        &mut self,
        builder: &mut Builder<Fr>,
        kind: fn(u32) -> SecondWire,
    ) -> Linear<Fr> {
        let wire = builder.private(Fr::ZERO);
        self.second.push((wire.terms[0].0, kind(builder.rows as u32)));
        wire
    }
}

/// Requires the fractions to add up to zero.
fn close(builder: &mut Builder<Fr>, terms: Sum) {
    let sum = Linear { terms, is_constant: false, ..Fr::ZERO.into() };
    builder.enforce_equal(&sum, &Fr::ZERO.into());
}

/// The chunks of the accesses that have passed since a cell's last.
fn widths_of_age(usage: &Usage) -> impl Iterator<Item = usize> + use<> {
    let bits = bits_below(usage.accesses.len());
    let chunks = bits.div_ceil(CHUNK_BITS);
    (0..chunks).map(move |chunk| (bits + chunk) / chunks)
}

//! A circuit as gates on variables: the wires of its constraint system, and then sums of them.

use ark_bn254::Fr;
use bytemuck::{Pod, Zeroable};
use tacit_circuit::r1cs::gates::CELLS;
use tacit_circuit::r1cs::{ScopeCost, Scopes};
use tacit_core::bytes::{Reader, Writer};
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_kernels::KernelField;

use crate::shape::MAX_ROWS;

/// The kinds of gate. The numbers are stored.
pub mod kind {
    pub const OPERAND: u32 = 0;
    pub const ARITHMETIC: u32 = 1;
    /// An arithmetic gate whose sum is not zero, but the next row's last wire.
    pub const CHAINED: u32 = 2;
    pub const LIMBS: u32 = 3;
    pub const FULL_ROUND: u32 = 4;
    pub const PARTIAL_ROUND: u32 = 5;
    /// A lookup in the first table. The other tables follow.
    pub const LOOKUP: u32 = 6;
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Gate {
    pub kind: u32,
    /// Variables. 0 stands for none: the cell is free, and its selectors are zero.
    pub cells: [u32; CELLS],
    /// Places among the coefficients.
    pub selectors: [u32; 6],
}

/// Gates and tables.
pub struct Trace {
    /// The wires of the constraint system, whose values a witness gives.
    pub wires: usize,
    /// Its public values.
    pub publics: usize,
    /// Each variable after the wires is the sum of the first gate that has it, with coefficient −1.
    pub variables: usize,
    pub(crate) gates: Vec<Gate>,
    pub(crate) coefficients: Vec<Fr>,
    pub(crate) tables: Vec<Vec<[Fr; CELLS]>>,
    /// The rows of the tables up to and including each.
    pub(crate) table_ends: Vec<usize>,
    /// For each gate after those of the public values, the row that it stands for.
    pub(crate) origins: Vec<u32>,
    pub(crate) scopes: Scopes,
}

impl Trace {
    /// The number of gates.
    pub fn gates(&self) -> usize {
        self.gates.len()
    }

    /// The rows of all tables.
    pub fn table_rows(&self) -> usize {
        self.table_ends.last().copied().unwrap_or(0)
    }

    /// The gates and the wires of each scope, and any rows that only the tables need.
    pub fn costs(&self) -> Vec<ScopeCost> {
        let mut costs = self.scopes.costs(0, self.wires - 1 - self.publics);
        let paths = std::iter::repeat_n("public values", self.publics)
            .chain(
                self.origins
                    .iter()
                    .map(|&row| self.scopes.of_row(row as usize).unwrap_or_default()),
            )
            .chain(std::iter::repeat_n(
                "rows with only tables",
                self.table_rows().saturating_sub(self.gates()),
            ));
        let mut places =
            foldhash::HashMap::from_iter(costs.iter().map(|cost| cost.path.clone()).zip(0..));
        for path in paths {
            let place = places.get(path).copied().unwrap_or_else(|| {
                places.insert(path.to_owned(), costs.len());
                costs.push(ScopeCost { path: path.to_owned(), rows: 0, wires: 0 });
                costs.len() - 1
            });
            costs[place].rows += 1;
        }
        costs
    }

    /// Appends the trace to a file.
    pub fn write(&self, file: &mut Vec<u8>) {
        self.write_meaning(file);
        file.put(&self.origins);
        self.scopes.write(file);
    }

    /// Reads what [`Self::write`] wrote, and checks every index.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let start = reader.clone();
        let [wires, publics, variables] =
            reader.value::<[u32; 3]>("the trace's sizes")?.map(|count| count as usize);
        let (gates, coefficients): (Vec<Gate>, _) =
            (reader.list("the gates")?, read_elements(reader)?);
        let tables =
            (0..reader.count("the tables")?).map(|_| match read_elements(reader)?.as_chunks() {
                (rows @ [_, ..], []) => Ok(rows.to_vec()),
                _ => Err(reader.error("a table is empty, or ends inside a row")),
            });
        let tables: Vec<_> = tables.collect::<Result<_>>()?;
        let origins =
            reader.items::<[u8; 4]>(gates.len().saturating_sub(publics), "the gates' rows")?;
        let origins = origins.iter().map(|&row| u32::from_le_bytes(row)).collect();
        let trace = Self {
            wires,
            publics,
            variables,
            gates,
            coefficients,
            table_ends: running_totals(tables.iter().map(Vec::len)),
            tables,
            origins,
            scopes: Scopes::read(reader)?,
        };

        let is_in_range = |gate: &Gate| {
            (gate.kind as usize) < kind::LOOKUP as usize + trace.tables.len()
                && gate.cells.iter().all(|&cell| (cell as usize) < variables)
                && gate
                    .selectors
                    .iter()
                    .all(|&selector| (selector as usize) < trace.coefficients.len())
        };
        if publics >= wires
            || publics > trace.gates()
            || !(wires..=wires + trace.gates()).contains(&variables)
            || !trace.gates.iter().all(is_in_range)
        {
            return Err(start.error("the trace has an index out of range"));
        }
        tacit_circuit::r1cs::check_limits(0, wires)?;
        check_limit(trace.gates().max(trace.table_rows())).and(Ok(trace))
    }

    /// Binds all that decides which claims hold.
    pub fn digest(&self) -> [u8; 32] {
        let mut transcript = Transcript::new("tacit honk trace 1");
        let mut bytes = Vec::new();
        self.write_meaning(&mut bytes);
        transcript.absorb("trace", &bytes);
        transcript.challenge("digest")
    }

    /// The error for a gate that does not hold.
    pub(crate) fn failure(&self, gate: usize, cause: &str) -> Error {
        let row = self.origins.get(gate.wrapping_sub(self.publics)).map_or(0, |&row| row as usize);
        self.scopes.failure(row, cause)
    }

    fn write_meaning(&self, file: &mut Vec<u8>) {
        let raw = |elements: &[Fr]| Vec::from_iter(elements.iter().map(Fr::to_raw));
        [self.wires, self.publics, self.variables]
            .into_iter()
            .for_each(|count| file.put_count(count));
        file.put_list(&self.gates);
        file.put_list(&raw(&self.coefficients));
        file.put_count(self.tables.len());
        self.tables.iter().for_each(|table| file.put_list(&raw(table.as_flattened())));
    }
}

pub fn running_totals(counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let totals = counts.scan(0, |total, count| {
        *total += count;
        Some(*total)
    });
    totals.collect()
}

fn read_elements(reader: &mut Reader<'_>) -> Result<Vec<Fr>> {
    let start = reader.clone();
    let raw = reader.list("the trace's constants")?;
    raw.iter()
        .map(Fr::from_raw)
        .collect::<Option<_>>()
        .ok_or_else(|| start.error("a constant is not below the field's modulus"))
}

/// Refuses a trace of too many rows.
pub fn check_limit(rows: usize) -> Result<()> {
    if rows > MAX_ROWS {
        return Err(Error::input(format!(
            "the statement has {rows} gates or table rows, or more; the limit is {MAX_ROWS}"
        )));
    }
    Ok(())
}

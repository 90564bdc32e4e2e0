//! Memory at secret indices. The builder only lists its accesses, and each system chooses their rows.

use ark_ff::{BigInteger, PrimeField};
use zeroize::Zeroizing;

use super::list::{Access, Gates, Rule};
use crate::r1cs::{Builder, Linear, Rows};

/// A memory, with what its cells now hold.
pub struct Memory<F: PrimeField> {
    number: usize,
    cells: Zeroizing<Vec<F>>,
}

impl<F: PrimeField> Builder<F> {
    /// A memory whose cells start with these values, of which there is at least one.
    pub fn memory(&mut self, cells: &[Linear<F>]) -> Memory<F> {
        assert!(!cells.is_empty());
        let number = self.gates.memories;
        self.gates.memories += 1;
        for (index, cell) in (0u64..).zip(cells) {
            self.gate(Rule::Memory(number, Access::Cell), &[&F::from(index).into(), cell]);
        }
        Memory { number, cells: Zeroizing::new(cells.iter().map(Linear::value).collect()) }
    }

    /// The value at `index`, which is required to be below the number of cells.
    pub fn read(&mut self, memory: &Memory<F>, index: &Linear<F>) -> Linear<F> {
        let held = place(index.value, memory.cells.len()).map(|place| memory.cells[place]);
        let value = self.private(held.unwrap_or_default());
        self.gate(Rule::Memory(memory.number, Access::Read), &[index, &value]);
        value
    }

    /// Puts `value` at `index`, which is required to be below the number of cells.
    pub fn write(&mut self, memory: &mut Memory<F>, index: &Linear<F>, value: &Linear<F>) {
        if let Some(place) = place(index.value, memory.cells.len()) {
            memory.cells[place] = value.value;
        }
        self.gate(Rule::Memory(memory.number, Access::Write), &[index, value]);
    }
}

/// The gates of one memory, by their places in the list.
#[derive(Clone, Default)]
pub(super) struct Usage {
    pub cells: Vec<usize>,
    /// Each with whether it writes.
    pub accesses: Vec<(usize, bool)>,
}

impl Usage {
    pub fn is_writable(&self) -> bool {
        self.accesses.iter().any(|&(_, writes)| writes)
    }
}

impl<F: PrimeField> Gates<F> {
    /// Each memory that is accessed at all.
    pub(super) fn usages(&self) -> Vec<Usage> {
        let mut usages = vec![Usage::default(); self.memories];
        for (place, gate) in self.list.iter().enumerate() {
            match gate.rule {
                Rule::Memory(memory, Access::Cell) => usages[memory].cells.push(place),
                Rule::Memory(memory, access) => {
                    usages[memory].accesses.push((place, access == Access::Write))
                }
                _ => (),
            }
        }
        usages.retain(|usage| !usage.accesses.is_empty());
        usages
    }

    /// The row of each access that is out of range, or that reads what the cell does not hold.
    pub(super) fn false_accesses(&self, rows: &Rows<'_, F>, witness: &[F]) -> Vec<usize> {
        let cell =
            |gate: usize, cell: usize| rows.sum(self.cells(gate)[cell], |wire| witness[wire]);
        let mut false_rows = Vec::new();
        for Usage { cells, accesses } in self.usages() {
            let mut held = Zeroizing::new(Vec::from_iter(cells.iter().map(|&gate| cell(gate, 1))));
            for (gate, writes) in accesses {
                match place(cell(gate, 0), held.len()) {
                    Some(place) if writes => held[place] = cell(gate, 1),
                    Some(place) if held[place] == cell(gate, 1) => (),
                    _ => false_rows.push(self.list[gate].row),
                }
            }
        }
        false_rows
    }
}

/// `index` as an integer, if it is below `length`.
pub(super) fn place<F: PrimeField>(index: F, length: usize) -> Option<usize> {
    let integer = index.into_bigint();
    let lowest = integer.as_ref()[0];
    (integer.num_bits() <= 64 && lowest < length as u64).then_some(lowest as usize)
}

/// The bits of the integers below `count`.
pub(super) fn bits_below(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}

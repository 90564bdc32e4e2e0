//! A block of memory. It takes no rows for as long as every index is a constant.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use foldhash::HashMap;
use tacit_circuit::r1cs::Bit;
use tacit_circuit::r1cs::gates::Memory;

use super::slots::{ANY, Slot, Slots};

pub struct Block {
    length: usize,
    /// The cells whose contents do not depend on a secret index.
    known: HashMap<usize, Slot>,
    /// There is one from the first secret index on.
    memory: Option<Memory<Fr>>,
    /// The widest value that any cell has held.
    width: usize,
}

enum Address {
    Constant(usize),
    Secret(Slot),
    OutOfBounds,
}

impl Block {
    pub fn new(slots: &Slots, cells: Vec<Slot>) -> Self {
        let width = cells.iter().map(|&cell| slots.width(cell)).max().unwrap_or(ANY);
        Self {
            length: cells.len(),
            known: cells.into_iter().enumerate().collect(),
            memory: None,
            width,
        }
    }

    pub fn read(&mut self, slots: &mut Slots, is_enabled: Bit, index: Slot) -> Slot {
        let (place, index) = match self.address(slots, is_enabled, index) {
            Address::OutOfBounds => return slots.constant(Fr::ZERO),
            Address::Constant(place) if self.known.contains_key(&place) => {
                return self.known[&place];
            }
            Address::Constant(place) => (Some(place), index),
            Address::Secret(index) => (None, index),
        };
        let index = slots.value(index).clone();
        let memory = self.memory(slots);
        let value = slots.builder.read(memory, &index);
        let value = slots.add(value, 1, self.width);
        self.known.extend(place.map(|place| (place, value)));
        value
    }

    /// A block belongs to one call, so it does no harm that a disabled call writes to it.
    pub fn write(&mut self, slots: &mut Slots, is_enabled: Bit, index: Slot, value: Slot) {
        let index = match self.address(slots, is_enabled, index) {
            Address::OutOfBounds => return,
            Address::Constant(place) => {
                self.known.insert(place, value);
                index
            }
            Address::Secret(index) => {
                self.memory(slots);
                self.known = HashMap::default();
                index
            }
        };
        self.width = self.width.max(slots.width(value));
        if let Some(memory) = &mut self.memory {
            let [index, value] = [index, value].map(|slot| slots.value(slot).clone());
            slots.builder.write(memory, &index, &value);
        }
    }

    fn address(&self, slots: &mut Slots, is_enabled: Bit, index: Slot) -> Address {
        match slots.value(index).as_constant().map(Fr::into_bigint) {
            None if self.length > 0 => Address::Secret(slots.gate(is_enabled, index)),
            Some(index) if index.num_bits() <= 64 && index.0[0] < self.length as u64 => {
                Address::Constant(index.0[0] as usize)
            }
            _ => {
                slots.require_zero(is_enabled, &Fr::ONE.into());
                Address::OutOfBounds
            }
        }
    }

    fn memory(&mut self, slots: &mut Slots) -> &mut Memory<Fr> {
        self.memory.get_or_insert_with(|| {
            let cells = Vec::from_iter(
                (0..self.length).map(|place| slots.value(self.known[&place]).clone()),
            );
            slots.builder.memory(&cells)
        })
    }
}

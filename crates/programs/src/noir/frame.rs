//! One call, inlined: the slot of each of its witnesses.

use acir::native_types::Witness;
use ark_bn254::Fr;
use foldhash::HashMap;
use tacit_circuit::r1cs::Bit;

use super::opcodes::Operand;
use super::slots::{ANY, Slot, Slots};

pub struct Frame<'a> {
    /// Where this is clear, the call requires nothing, and its values mean nothing.
    pub is_enabled: Bit,
    places: &'a HashMap<Witness, usize>,
    /// Empty unless the call ran.
    values: &'a [Fr],
    slots: Vec<Option<Slot>>,
}

impl<'a> Frame<'a> {
    pub fn new(is_enabled: Bit, places: &'a HashMap<Witness, usize>, values: &'a [Fr]) -> Self {
        Self { is_enabled, places, values, slots: vec![None; places.len()] }
    }

    /// What the trace says of a witness.
    pub fn traced(&self, witness: Witness) -> Fr {
        self.values.get(self.places[&witness]).copied().unwrap_or_default()
    }

    /// Its slot, if any opcode so far has read or set it.
    pub fn known(&self, witness: Witness) -> Option<Slot> {
        self.slots[self.places[&witness]]
    }

    /// The slot of a witness. One that nothing has set is an input or a hint, and gets a free wire.
    pub fn slot(&mut self, slots: &mut Slots, witness: Witness) -> Slot {
        let value = self.traced(witness);
        *self.slots[self.places[&witness]].get_or_insert_with(|| {
            let wire = slots.builder.private(value);
            slots.add(wire, 1, ANY)
        })
    }

    pub fn operand(&mut self, slots: &mut Slots, operand: Operand) -> Slot {
        match operand {
            Operand::Constant(value) => slots.constant(value.into_repr()),
            Operand::Witness(witness) => self.slot(slots, witness),
        }
    }

    /// Gives a witness this slot or, if it has one, requires them to be equal.
    pub fn set(&mut self, slots: &mut Slots, witness: Witness, slot: Slot) {
        let earlier = *self.slots[self.places[&witness]].get_or_insert(slot);
        if earlier != slot {
            slots
                .require_zero(self.is_enabled, &(slots.value(earlier).clone() - slots.value(slot)));
        }
    }

    /// Whether the call is enabled and `predicate` is 1. Where it is enabled, that is required to be a bit.
    pub fn narrowed(&self, slots: &mut Slots, predicate: Slot) -> Bit {
        let predicate = slots.within(self.is_enabled, predicate, 1);
        let bit = slots.bits(predicate, 1)[0];
        slots.builder.and_bits(self.is_enabled, bit)
    }
}

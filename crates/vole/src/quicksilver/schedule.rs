//! A circuit rearranged for evaluation on tags.
//!
//! The output of an AND is committed, so it waits for nothing. Each batch therefore loads its ANDs'
//! outputs, runs its XORs in one loop without a branch, and then gathers its ANDs' operands. Wires
//! share slots, so that the live ones stay in cache.

use tacit_circuit::boolean::{Bit, Circuit};

/// The ANDs of one batch.
pub const BATCH: usize = 256;

/// Slot 0 is the constant zero, and this one takes the values that nothing reads.
const DISCARD: u32 = 1;
const UNASSIGNED: u32 = u32::MAX;

/// Here a [`Bit`] names a slot, not a wire.
pub struct Schedule {
    pub slots: usize,
    /// The slot of each input wire.
    pub inputs: Vec<u32>,
    /// The slots of two operands and the result.
    pub xors: Vec<[u32; 3]>,
    /// The number of XORs in each batch. The last batch has fewer than [`BATCH`] ANDs.
    pub batch_xors: Vec<u32>,
    pub and_operands: Vec<[Bit; 2]>,
    pub and_outputs: Vec<u32>,
    pub outputs: Vec<Bit>,
}

impl Schedule {
    /// Works backward: a wire takes a slot at its last use, and gives it up where it is set.
    pub fn new(circuit: &Circuit) -> Self {
        let gates = circuit.gates();
        let first_gate = 1 + circuit.input_bits();
        let mut slots = Slots {
            of_wire: vec![UNASSIGNED; first_gate + gates.len()],
            free: Vec::new(),
            count: 2,
        };
        slots.of_wire[0] = 0;
        let outputs = circuit.outputs().iter().map(|&bit| slots.read(bit)).collect();

        let ands: Vec<u32> =
            (0..).zip(gates).filter(|(_, gate)| gate.is_and()).map(|(index, _)| index).collect();
        let mut xors = Vec::with_capacity(gates.len() - ands.len());
        let mut and_operands = vec![[Bit::ZERO; 2]; ands.len()];
        let mut and_outputs = vec![DISCARD; ands.len()];
        let mut batch_xors = vec![0; ands.len() / BATCH + 1];
        let mut end = gates.len();
        for (batch, xor_count) in batch_xors.iter_mut().enumerate().rev() {
            let members = batch * BATCH..ands.len().min((batch + 1) * BATCH);
            let start =
                members.start.checked_sub(1).map_or(0, |previous| ands[previous] as usize + 1);
            for and in members.clone() {
                and_operands[and] = gates[ands[and] as usize].operands().map(|bit| slots.read(bit));
            }
            for index in (start..end).rev().filter(|&index| !gates[index].is_and()) {
                if let Some(out) = slots.release(first_gate + index) {
                    let [a, b] = gates[index].operands().map(|bit| slots.read(bit).wire() as u32);
                    xors.push([a, b, out]);
                    *xor_count += 1;
                }
            }
            for and in members {
                and_outputs[and] =
                    slots.release(first_gate + ands[and] as usize).unwrap_or(DISCARD);
            }
            end = start;
        }
        xors.reverse();

        let inputs = (1..first_gate).map(|wire| slots.release(wire).unwrap_or(DISCARD)).collect();
        Self {
            slots: slots.count as usize,
            inputs,
            xors,
            batch_xors,
            and_operands,
            and_outputs,
            outputs,
        }
    }
}

struct Slots {
    of_wire: Vec<u32>,
    free: Vec<u32>,
    count: u32,
}

impl Slots {
    #[inline]
    fn read(&mut self, bit: Bit) -> Bit {
        let slot = &mut self.of_wire[bit.wire()];
        if *slot == UNASSIGNED {
            *slot = self.free.pop().unwrap_or_else(|| {
                self.count += 1;
                self.count - 1
            });
        }
        Bit::on_wire(*slot as usize).inverted_if(bit.is_inverted())
    }

    /// The wire's slot, unless nothing reads it.
    #[inline]
    fn release(&mut self, wire: usize) -> Option<u32> {
        let slot = Some(self.of_wire[wire]).filter(|&slot| slot != UNASSIGNED)?;
        self.free.push(slot);
        Some(slot)
    }
}

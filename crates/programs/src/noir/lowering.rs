//! A program as rows and gates, with every call inlined. One run gives either the rows or their wires.
//!
//! **Stored keys and proofs depend on these rows.** A change takes a new version, beside this one.

use acir::circuit::opcodes::MemOpKind;
use acir::native_types::Witness;
use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use foldhash::HashMap;
use tacit_circuit::r1cs::gates::Target;
use tacit_circuit::r1cs::{Bit, Builder, Built, check_limits};
use tacit_core::{Result, memory};

use super::black_box::{self, Points};
use super::equation;
use super::frame::Frame;
use super::memory::Block;
use super::opcodes::Opcode;
use super::program::Program;
use super::slots::{ANY, Origin, Slot, Slots};

/// The version of the rows that a program gets.
pub const LOWERING_VERSION: usize = 1;
const BYTES_PER_ROW: u64 = 200;
/// Deeper calls count towards the line that leads to them, which keeps a table of costs readable.
const CALLS_IN_A_SCOPE: usize = 3;

struct Lowering<'a> {
    program: &'a Program,
    slots: Slots,
    points: Points,
    /// The values of the calls that have not begun.
    trace: &'a [Fr],
}

impl Program {
    /// What `builder` keeps of the circuit for `target`. For rows alone, the `trace` may be empty.
    pub fn lower(&self, target: Target, builder: Builder<Fr>, trace: &[Fr]) -> Result<Built<Fr>> {
        memory::require(BYTES_PER_ROW * self.shapes[0].weight as u64, "this program")?;
        let slots = Slots::new(builder, target, self.shapes[0].logic_bits);
        let mut lowering = Lowering { program: self, slots, points: Points::default(), trace };
        let mut frame = lowering.enter(0, Bit::constant(true));
        let (main, slots) = (&self.bytecode.functions[0], &mut lowering.slots);
        for &witness in main.public_parameters.0.iter().chain(&main.return_values.0) {
            let wire = slots.builder.public(frame.traced(witness));
            let slot = slots.add(wire, 1, ANY);
            frame.set(slots, witness, slot);
        }
        lowering.body(0, &mut frame)?;
        lowering.slots.settle(|origin| self.scope(origin));
        lowering.slots.builder.finish()
    }

    /// The calls and lines that lead to an opcode or, with no debug symbols, its function and its kind.
    fn scope(&self, (function, opcode): Origin) -> String {
        let lines = self.source_map.of_opcode(function, opcode);
        if !lines.is_empty() {
            return Vec::from_iter(
                lines.iter().rev().take(CALLS_IN_A_SCOPE).map(|line| line.scope()),
            )
            .join("/");
        }
        let function = &self.bytecode.functions[function];
        let kind = match &function.opcodes[opcode] {
            Opcode::BlackBoxFuncCall(call) => call.name(),
            Opcode::MemoryInit { .. } | Opcode::MemoryOp { .. } => "memory",
            Opcode::Call { .. } => "calls",
            Opcode::AssertZero(_) | Opcode::BrilligCall { .. } => "arithmetic",
        };
        format!("{}/{kind}", function.function_name)
    }
}

impl<'a> Lowering<'a> {
    fn enter(&mut self, function: usize, is_enabled: Bit) -> Frame<'a> {
        let places = &self.program.shapes[function].places;
        let count = if is_enabled.value() { places.len().min(self.trace.len()) } else { 0 };
        Frame::new(is_enabled, places, self.trace.split_off(..count).unwrap_or_default())
    }

    fn body(&mut self, function: usize, frame: &mut Frame<'a>) -> Result<()> {
        let (program, mut blocks) = (self.program, HashMap::<u32, Block>::default());
        for (place, opcode) in program.bytecode.functions[function].opcodes.iter().enumerate() {
            let slots = &mut self.slots;
            slots.origin = (function, place);
            slots.builder.move_to_scope(|| program.scope((function, place)));
            match opcode {
                Opcode::AssertZero(expression) => equation::require_zero(slots, frame, expression),
                Opcode::BlackBoxFuncCall(call) => {
                    black_box::lower(slots, frame, &mut self.points, call)
                }
                Opcode::MemoryInit { block_id, init, .. } => {
                    let cells = init.iter().map(|&witness| frame.slot(slots, witness)).collect();
                    blocks.insert(block_id.as_u32(), Block::new(slots, cells));
                }
                Opcode::MemoryOp { block_id, op } => {
                    let block = blocks.get_mut(&block_id.as_u32()).expect("its shape was checked");
                    let index = frame.slot(slots, op.index);
                    if op.operation == MemOpKind::Write {
                        let value = frame.slot(slots, op.value);
                        block.write(slots, frame.is_enabled, index, value);
                    } else {
                        let value = block.read(slots, frame.is_enabled, index);
                        frame.set(slots, op.value, value);
                    }
                }
                // A hint is free until later opcodes bind it.
                Opcode::BrilligCall { .. } => (),
                Opcode::Call { id, inputs, outputs, predicate } => {
                    let predicate = equation::evaluate(slots, frame, predicate);
                    let is_enabled = frame.narrowed(slots, predicate);
                    let inputs =
                        Vec::from_iter(inputs.iter().map(|&witness| frame.slot(slots, witness)));
                    let results = self.call(id.as_usize(), is_enabled, &inputs)?;
                    self.slots.builder.move_to_scope(|| program.scope((function, place)));
                    for (&witness, result) in outputs.iter().zip(results) {
                        let result = self.slots.gate(is_enabled, result);
                        frame.set(&mut self.slots, witness, result);
                    }
                }
            }
            check_limits(self.slots.builder.row_count(), 0)?;
        }
        Ok(())
    }

    fn call(&mut self, function: usize, is_enabled: Bit, inputs: &[Slot]) -> Result<Vec<Slot>> {
        let returned = &self.program.bytecode.functions[function].return_values.0;
        if is_enabled.as_constant() == Some(false) {
            return Ok(vec![self.slots.constant(Fr::ZERO); returned.len()]);
        }
        let mut frame = self.enter(function, is_enabled);
        (0..)
            .zip(inputs)
            .for_each(|(index, &slot)| frame.set(&mut self.slots, Witness::new(index), slot));
        self.body(function, &mut frame)?;
        Ok(returned.iter().map(|&witness| frame.slot(&mut self.slots, witness)).collect())
    }
}

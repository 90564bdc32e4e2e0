//! Steps through a hint under a budget. Noir's machine has no limit on steps, and grows its memory to any
//! address, so each opcode is priced and its reach is checked before it runs.

use acir::FieldElement;
use acir::brillig::{
    BinaryFieldOp, BlackBoxOp, ForeignCallResult, HeapArray, HeapValueType, MemoryAddress,
    ValueOrArray,
};
use acvm::brillig_vm::MemoryValue;
use acvm::pwg::{BrilligSolver, BrilligSolverStatus, OpcodeResolutionError};
use bn254_blackbox_solver::Bn254BlackBoxSolver;
use tacit_core::Error;

use super::logs;
use crate::Run;
use crate::run::spent;

/// The limits at a budget of 1. A step is about as long as an addition.
const STEPS: u64 = 1 << 28;
const CELLS: u64 = 1 << 23;
/// The steps of an inversion, of a block or word of a hash, and of a multiple of a point.
const INVERSION: u64 = 200;
const HASHED_CELL: u64 = 4;
const PERMUTATION: u64 = 1000;
const MULTIPLE: u64 = 20_000;

type Code = acir::brillig::Opcode<FieldElement>;
type Hint<'a> = BrilligSolver<'a, FieldElement, Bn254BlackBoxSolver>;

pub enum Stop {
    Failed(OpcodeResolutionError<FieldElement>),
    Refused(Error),
}

/// What all the hints of a run may still take.
pub struct Meter<'a> {
    run: &'a Run,
    pub(super) most_steps: u64,
    most_cells: u64,
    steps: u64,
}

struct Cells<'a> {
    values: &'a [MemoryValue<FieldElement>],
    /// What relative addresses start from. The machine keeps its last integer from cell 0.
    stack: u64,
}

impl<'a> Meter<'a> {
    pub fn new(run: &'a Run) -> Self {
        let [most_steps, most_cells] = [STEPS, CELLS].map(|limit| limit.saturating_mul(run.budget));
        Self { run, most_steps, most_cells, steps: 0 }
    }

    /// Runs a hint to its end.
    pub fn run(&mut self, hint: &mut Hint<'_>, code: &[Code]) -> Result<(), Stop> {
        let (mut stack, mut depth) = (0, 0u64);
        loop {
            let values = hint.get_memory();
            if let Some(&MemoryValue::U32(pointer)) = values.first() {
                stack = pointer.into();
            }
            let opcode = &code[hint.program_counter()];
            let (reach, steps) = Cells { values, stack }.demands(opcode);
            match opcode {
                Code::Call { .. } => depth += 1,
                Code::Return => depth = depth.saturating_sub(1),
                Code::ForeignCall { function, .. } if function != "print" => {
                    return Err(oracle(function));
                }
                _ => (),
            }
            // Growing the memory takes time too, and every hint starts with none.
            self.steps = self
                .steps
                .saturating_add(steps)
                .saturating_add(reach.saturating_sub(values.len() as u64) / 2);
            if reach.max(depth) > self.most_cells {
                return Err(Stop::Refused(spent(self.most_cells, "cells of memory for a hint")));
            }
            if self.steps > self.most_steps {
                return Err(Stop::Refused(spent(self.most_steps, "steps for its hints")));
            }
            match hint.step().map_err(Stop::Failed)? {
                BrilligSolverStatus::Finished => return Ok(()),
                BrilligSolverStatus::InProgress => (),
                BrilligSolverStatus::ForeignCallWait(call) => {
                    self.run.log.iter().for_each(|log| log(&logs::line(&call.inputs)));
                    hint.resolve_pending_foreign_call(ForeignCallResult::default());
                }
            }
        }
    }
}

fn oracle(name: &str) -> Stop {
    let error =
        Error::input(format!("the program calls the oracle `{name}`, which Tacit cannot answer"));
    Stop::Refused(error.with_help("run `nargo execute`, and pass its witness (.gz) as the secret"))
}

impl Cells<'_> {
    fn address(&self, address: MemoryAddress) -> u64 {
        u64::from(address.to_u32()) + if address.is_relative() { self.stack } else { 0 }
    }

    /// A relative write to cell 0 would not move the machine's stack, which could then not be followed.
    fn written(&self, destination: MemoryAddress) -> u64 {
        match self.address(destination) {
            0 if destination.is_relative() => u64::MAX / 2,
            address => address,
        }
    }

    /// The machine stops at a pointer or a size of any other type.
    fn integer(&self, address: MemoryAddress) -> u64 {
        match self.values.get(self.address(address) as usize) {
            Some(&MemoryValue::U32(integer)) => integer.into(),
            _ => 0,
        }
    }

    /// About the most cells that the memory or a copy will have after `opcode`, and its steps.
    fn demands(&self, opcode: &Code) -> (u64, u64) {
        match *opcode {
            Code::BinaryFieldOp {
                destination,
                op: BinaryFieldOp::Div | BinaryFieldOp::IntegerDiv,
                ..
            } => (self.written(destination), INVERSION),
            Code::BinaryFieldOp { destination, .. }
            | Code::BinaryIntOp { destination, .. }
            | Code::Not { destination, .. }
            | Code::Cast { destination, .. }
            | Code::Const { destination, .. }
            | Code::Mov { destination, .. }
            | Code::ConditionalMov { destination, .. }
            | Code::Load { destination, .. } => (self.written(destination), 1),
            Code::IndirectConst { destination_pointer, .. }
            | Code::Store { destination_pointer, .. } => (self.integer(destination_pointer), 1),
            Code::CalldataCopy { destination_address, size_address, .. } => {
                let size = self.integer(size_address);
                (self.written(destination_address) + size, 1 + size)
            }
            Code::ForeignCall { ref inputs, ref input_value_types, .. } => {
                let sizes = inputs.iter().zip(input_value_types).map(|pair| match pair {
                    (ValueOrArray::HeapVector(vector), kind) => {
                        self.integer(vector.size).saturating_mul(cells_of(kind))
                    }
                    (_, kind) => cells_of(kind),
                });
                let size = sizes.fold(0, u64::saturating_add);
                (size, size.saturating_add(PERMUTATION))
            }
            Code::BlackBox(ref call) => self.demands_of_black_box(call),
            Code::Jump { .. }
            | Code::JumpIf { .. }
            | Code::Call { .. }
            | Code::Return
            | Code::Trap { .. }
            | Code::Stop { .. } => (0, 1),
        }
    }

    fn demands_of_black_box(&self, call: &BlackBoxOp) -> (u64, u64) {
        let size = |array: HeapArray| u64::from(array.size.0);
        match *call {
            BlackBoxOp::AES128Encrypt { inputs: input, outputs: output, .. }
            | BlackBoxOp::Blake2s { message: input, output }
            | BlackBoxOp::Blake3 { message: input, output }
            | BlackBoxOp::Keccakf1600 { input, output }
            | BlackBoxOp::Sha256Compression { input, output, .. } => {
                (self.integer(output.pointer) + size(input), HASHED_CELL * (16 + size(input)))
            }
            BlackBoxOp::Poseidon2Permutation { output, .. } => {
                (self.integer(output.pointer), PERMUTATION)
            }
            BlackBoxOp::EcdsaSecp256k1 { result, .. }
            | BlackBoxOp::EcdsaSecp256r1 { result, .. } => (self.written(result), 2 * MULTIPLE),
            BlackBoxOp::MultiScalarMul { points, outputs, .. } => {
                (self.integer(outputs.pointer), MULTIPLE * (1 + size(points) / 2))
            }
            BlackBoxOp::EmbeddedCurveAdd { result, .. } => {
                (self.integer(result.pointer), 2 * INVERSION)
            }
            BlackBoxOp::ToRadix { output_pointer, num_limbs, .. } => {
                let limbs = self.integer(num_limbs);
                (self.integer(output_pointer) + limbs, 8 * (1 + limbs))
            }
        }
    }
}

/// At least the cells that printing a value reads, or for a vector, one element of it.
fn cells_of(kind: &HeapValueType) -> u64 {
    let all = |kinds: &[HeapValueType]| kinds.iter().map(cells_of).fold(0, u64::saturating_add);
    match kind {
        HeapValueType::Simple(_) => 1,
        HeapValueType::Array { value_types, size } => {
            all(value_types).saturating_mul(size.0.into()).max(1)
        }
        HeapValueType::Vector { value_types } => all(value_types).max(1),
    }
}

//! What must hold of the bytecode before it is run or lowered: every opcode is well formed and supported,
//! and calls end, in a size that can be known beforehand.

use acir::circuit::ExpressionOrMemory;
use acir::circuit::brillig::{BrilligInputs, BrilligOutputs};
use acir::circuit::opcodes::BlockType;
use acir::native_types::Witness;
use foldhash::HashMap;
use tacit_circuit::r1cs::check_limits;
use tacit_core::{Error, Result};

use super::opcodes::{BlackBox, Bytecode, Expression, Function, Opcode};

/// The deepest nesting of `#[fold]` functions.
const MAX_DEPTH: usize = 64;
/// The solver copies all the inputs of a hint before its first step. So many take about as long as a row.
const COPIES_PER_ROW: usize = 32;
const MAX_COPIED: usize = 1 << 23;

pub struct Shape {
    /// The place of each witness that the rows may read, in order of first appearance.
    pub places: HashMap<Witness, usize>,
    /// About the rows that it takes in `whir`, with its callees.
    pub weight: usize,
    /// The widths of all its `AND` and `XOR`, with its callees'.
    pub logic_bits: usize,
    depth: usize,
}

/// The shape of each function.
pub fn check(bytecode: &Bytecode) -> Result<Vec<Shape>> {
    if bytecode.functions.is_empty() {
        return Err(Error::input("the program has no functions"));
    }
    let mut shapes = Vec::from_iter(bytecode.functions.iter().map(|_| None));
    for function in 0..shapes.len() {
        visit(bytecode, function, 0, &mut shapes)?;
    }
    let shapes = Vec::from_iter(shapes.into_iter().flatten());
    check_limits(shapes[0].weight, 0).and(Ok(shapes))
}

fn visit<'a>(
    bytecode: &Bytecode,
    index: usize,
    depth: usize,
    shapes: &'a mut [Option<Shape>],
) -> Result<&'a Shape> {
    if depth + shapes[index].as_ref().map_or(0, |shape| shape.depth) > MAX_DEPTH {
        return Err(Error::input(format!(
            "the program's calls form a cycle, or nest over {MAX_DEPTH} deep"
        )));
    }
    if shapes[index].is_none() {
        shapes[index] = Some(shape_of(bytecode, index, depth, shapes)?);
    }
    Ok(shapes[index].as_ref().expect("it was just set"))
}

fn shape_of(
    bytecode: &Bytecode,
    index: usize,
    depth: usize,
    shapes: &mut [Option<Shape>],
) -> Result<Shape> {
    let function = &bytecode.functions[index];
    let mut shape = Shape { places: HashMap::default(), weight: 1, logic_bits: 0, depth: 0 };
    shape.add(
        function
            .circuit_arguments()
            .into_iter()
            .chain(function.return_values.0.iter().copied())
            .collect(),
    );
    let mut blocks = HashMap::default();
    for (place, opcode) in function.opcodes.iter().enumerate() {
        check_supported(opcode)?;
        let is_well_formed = match opcode {
            Opcode::AssertZero(_) => true,
            Opcode::BlackBoxFuncCall(call) => has_fitting_lengths(call),
            Opcode::MemoryInit { block_id, init, .. } => {
                blocks.insert(block_id.as_u32(), init.len()).is_none()
            }
            Opcode::MemoryOp { block_id, .. } => blocks.contains_key(&block_id.as_u32()),
            Opcode::BrilligCall { id, inputs, predicate, .. } => {
                let cells = inputs.iter().map(|input| cells_of(input, &blocks));
                let cells = cells.fold(in_expression(predicate).count(), usize::saturating_add);
                shape.weight = shape.weight.saturating_add(cells / COPIES_PER_ROW);
                let hint = bytecode.unconstrained_functions.get(id.as_usize());
                cells <= MAX_COPIED && hint.is_some_and(|hint| !hint.bytecode.is_empty())
            }
            Opcode::Call { id, inputs, outputs, .. } => {
                bytecode
                    .functions
                    .get(id.as_usize())
                    .is_some_and(|callee| takes(callee, inputs, outputs))
                    && id.as_usize() != 0
            }
        };
        if !is_well_formed {
            let name = &function.function_name;
            return Err(Error::input(format!("opcode {place} of function {name} is malformed")));
        }
        if let Opcode::Call { id, .. } = opcode {
            let callee = visit(bytecode, id.as_usize(), depth + 1, shapes)?;
            shape.weight =
                shape.weight.saturating_add(callee.weight).saturating_add(callee.places.len() / 4);
            shape.logic_bits = shape.logic_bits.saturating_add(callee.logic_bits);
            shape.depth = shape.depth.max(callee.depth + 1);
        }
        if let Opcode::BlackBoxFuncCall(
            BlackBox::AND { num_bits, .. } | BlackBox::XOR { num_bits, .. },
        ) = opcode
        {
            shape.logic_bits = shape.logic_bits.saturating_add(*num_bits as usize);
        }
        let witnesses = witnesses_of(opcode);
        shape.weight = shape.weight.saturating_add(weight_of(opcode) + witnesses.len() / 4);
        shape.add(witnesses);
    }
    for (_, message) in &function.assert_messages {
        let copied = message.payload.iter().map(|part| match part {
            ExpressionOrMemory::Memory(block) => blocks.get(&block.as_u32()).copied().unwrap_or(0),
            ExpressionOrMemory::Expression(_) => 1,
        });
        if copied.fold(0, usize::saturating_add) > MAX_COPIED {
            return Err(Error::input(format!(
                "an assertion's message has over {MAX_COPIED} values"
            )));
        }
    }
    Ok(shape)
}

/// The values that the solver reads for an input of a hint, given the length of each block.
fn cells_of(input: &BrilligInputs<acir::FieldElement>, blocks: &HashMap<u32, usize>) -> usize {
    let of_expression = |expression| 1 + in_expression(expression).count();
    match input {
        BrilligInputs::Single(expression) => of_expression(expression),
        BrilligInputs::Array(expressions) => {
            1 + expressions.iter().map(of_expression).sum::<usize>()
        }
        BrilligInputs::MemoryArray(block) => 1 + blocks.get(&block.as_u32()).unwrap_or(&0),
    }
}

impl Shape {
    fn add(&mut self, witnesses: Vec<Witness>) {
        for witness in witnesses {
            let next = self.places.len();
            self.places.entry(witness).or_insert(next);
        }
    }
}

/// The solver passes these unchecked, so a proof that skipped them would show nothing.
fn check_supported(opcode: &Opcode) -> Result<()> {
    let cause = match opcode {
        Opcode::BlackBoxFuncCall(BlackBox::RecursiveAggregation { .. }) => {
            "the program uses recursion (`RecursiveAggregation`), and Tacit does not verify Barretenberg's proofs"
        }
        Opcode::MemoryInit {
            block_type: BlockType::CallData(_) | BlockType::ReturnData, ..
        } => {
            "the program uses the data bus (`call_data` or `return_data`), which no proof of Tacit binds"
        }
        _ => return Ok(()),
    };
    Err(Error::input(cause))
}

fn takes(callee: &Function, inputs: &[Witness], outputs: &[Witness]) -> bool {
    callee.circuit_arguments().into_iter().eq((0..inputs.len() as u32).map(Witness::new))
        && callee.return_values.0.len() == outputs.len()
}

fn has_fitting_lengths(call: &BlackBox) -> bool {
    match call {
        BlackBox::AES128Encrypt { inputs, outputs, .. } => {
            inputs.len().is_multiple_of(16) && outputs.len() == inputs.len()
        }
        BlackBox::MultiScalarMul { points, scalars, .. } => {
            points.len().is_multiple_of(2) && points.len() == scalars.len()
        }
        BlackBox::Poseidon2Permutation { inputs, outputs } => {
            inputs.len() == 4 && outputs.len() == 4
        }
        _ => true,
    }
}

fn weight_of(opcode: &Opcode) -> usize {
    match opcode {
        Opcode::BlackBoxFuncCall(call) => match call {
            BlackBox::AES128Encrypt { inputs, .. } => 1000 + 350 * inputs.len(),
            &BlackBox::AND { num_bits, .. } | &BlackBox::XOR { num_bits, .. } => {
                1 + num_bits.min(254) as usize
            }
            BlackBox::Blake2s { inputs, .. } | BlackBox::Blake3 { inputs, .. } => {
                15_000 * inputs.len().max(1).div_ceil(64)
            }
            BlackBox::EcdsaSecp256k1 { .. } | BlackBox::EcdsaSecp256r1 { .. } => 70_000,
            BlackBox::EmbeddedCurveAdd { .. } => 20,
            BlackBox::Keccakf1600 { .. } => 90_000,
            BlackBox::MultiScalarMul { points, .. } => 1 + 450 * points.len(),
            BlackBox::Poseidon2Permutation { .. } => 264,
            BlackBox::Sha256Compression { .. } => 17_000,
            BlackBox::RANGE { .. } | BlackBox::RecursiveAggregation { .. } => 1,
        },
        Opcode::MemoryInit { init, .. } => 1 + init.len(),
        _ => 1,
    }
}

fn witnesses_of(opcode: &Opcode) -> Vec<Witness> {
    match opcode {
        Opcode::AssertZero(expression) => in_expression(expression).collect(),
        Opcode::BlackBoxFuncCall(call) => {
            let operands = call.get_inputs_vec().into_iter();
            let witnesses = operands
                .filter(|operand| !operand.is_constant())
                .map(|operand| operand.to_witness());
            witnesses.chain(call.get_outputs_vec()).collect()
        }
        Opcode::MemoryInit { init, .. } => init.clone(),
        Opcode::MemoryOp { op, .. } => vec![op.index, op.value],
        Opcode::BrilligCall { outputs, .. } => {
            let listed = |output: &BrilligOutputs| match output {
                &BrilligOutputs::Simple(witness) => vec![witness],
                BrilligOutputs::Array(witnesses) => witnesses.clone(),
            };
            outputs.iter().flat_map(listed).collect()
        }
        Opcode::Call { inputs, outputs, predicate, .. } => {
            inputs.iter().chain(outputs).copied().chain(in_expression(predicate)).collect()
        }
    }
}

fn in_expression(expression: &Expression) -> impl Iterator<Item = Witness> {
    let factors = expression.mul_terms.iter().flat_map(|&(_, a, b)| [a, b]);
    factors.chain(expression.linear_combinations.iter().map(|&(_, witness)| witness))
}

//! Programs that are written as opcodes. A cheat hands the rows a false trace, past the solver.

mod black_boxes;
mod conformance;
mod hostile;
mod opcodes;
mod random;

use acir::FieldElement;
use acir::circuit::PublicInputs;
use acir::circuit::opcodes::{AcirFunctionId, BlockId, BlockType, MemOp};
use acir::native_types::Witness;
use ark_bn254::Fr;
use tacit_circuit::r1cs::gates::Target;
use tacit_circuit::r1cs::{Builder, Built, Keep};

use super::opcodes::{BlackBox, Bytecode, Expression, Function, Opcode, Operand};
use super::{Program, shape};
use crate::Run;

const TARGETS: [Target; 3] = [Target::R1cs, Target::Challenged, Target::Plonkish];

fn w(index: u32) -> Witness {
    Witness::new(index)
}

fn operand(index: u32) -> Operand {
    Operand::Witness(w(index))
}

fn constant(value: impl Into<Fr>) -> Operand {
    Operand::Constant(FieldElement::from_repr(value.into()))
}

fn expression(products: &[(i64, u32, u32)], terms: &[(i64, u32)], constant: i64) -> Expression {
    let field = |integer: i64| FieldElement::from_repr(integer.into());
    Expression {
        mul_terms: products.iter().map(|&(weight, a, b)| (field(weight), w(a), w(b))).collect(),
        linear_combinations: terms.iter().map(|&(weight, a)| (field(weight), w(a))).collect(),
        q_c: field(constant),
    }
}

fn zero(products: &[(i64, u32, u32)], terms: &[(i64, u32)], constant: i64) -> Opcode {
    Opcode::AssertZero(expression(products, terms, constant))
}

fn range(input: Operand, num_bits: u32) -> Opcode {
    Opcode::BlackBoxFuncCall(BlackBox::RANGE { input, num_bits })
}

fn block(id: u32, cells: &[u32]) -> Opcode {
    let init = cells.iter().copied().map(w).collect();
    Opcode::MemoryInit { block_id: BlockId::new(id), init, block_type: BlockType::Memory }
}

fn read(id: u32, index: u32, value: u32) -> Opcode {
    Opcode::MemoryOp {
        block_id: BlockId::new(id),
        op: MemOp::read_at_mem_index(w(index), w(value)),
    }
}

fn write(id: u32, index: u32, value: u32) -> Opcode {
    Opcode::MemoryOp {
        block_id: BlockId::new(id),
        op: MemOp::write_to_mem_index(w(index), w(value)),
    }
}

fn call(id: u32, inputs: &[u32], outputs: &[u32], predicate: Expression) -> Opcode {
    let [inputs, outputs] = [inputs, outputs].map(|list| list.iter().copied().map(w).collect());
    Opcode::Call { id: AcirFunctionId::new(id), inputs, outputs, predicate }
}

fn function(
    parameters: u32,
    opcodes: Vec<Opcode>,
    results: impl IntoIterator<Item = u32>,
) -> Function {
    Function {
        function_name: "f".to_owned(),
        opcodes,
        private_parameters: (0..parameters).map(w).collect(),
        return_values: PublicInputs(results.into_iter().map(w).collect()),
        ..Function::default()
    }
}

fn checked(bytecode: Bytecode) -> tacit_core::Result<Program> {
    let shapes = shape::check(&bytecode)?;
    Ok(Program {
        bytecode,
        shapes,
        abi: Default::default(),
        source_map: Default::default(),
        stripped: String::new(),
    })
}

fn program(functions: Vec<Function>) -> Program {
    checked(Bytecode { functions, unconstrained_functions: Vec::new() }).unwrap()
}

fn elements(values: &[i64]) -> Vec<Fr> {
    values.iter().map(|&value| value.into()).collect()
}

/// A program's rows for one target.
struct Rows<'a>(&'a Program, Target, Built<Fr>);

impl Program {
    fn rows(&self, target: Target) -> Rows<'_> {
        Rows(self, target, self.lower(target, Builder::new(Keep::Rows), &[]).unwrap())
    }

    /// The results that the solver finds, if it passes.
    fn results(&self, inputs: &[Fr]) -> Option<Vec<Fr>> {
        let trace = self.run(inputs, &Run::default()).ok()?;
        let results = &self.bytecode.functions[0].return_values.0;
        Some(results.iter().map(|witness| trace[self.shapes[0].places[witness]]).collect())
    }
}

impl Rows<'_> {
    /// Whether a prover can claim these results, with a trace that has nothing else but these inputs.
    fn accept(&self, inputs: &[Fr], results: &[Fr]) -> bool {
        let Self(program, target, Built { system, gates, .. }) = self;
        let (main, places) = (&program.bytecode.functions[0], &program.shapes[0].places);
        let mut trace = vec![Fr::from(0); places.len()];
        let given = main
            .private_parameters
            .iter()
            .zip(inputs)
            .chain(main.return_values.0.iter().zip(results));
        given.for_each(|(witness, &value)| trace[places[witness]] = value);
        let wires = program.lower(*target, Builder::new(Keep::Witness(0)), &trace).unwrap().witness;
        assert_eq!((wires.len(), &wires[1..=system.publics]), (system.wires, results));
        gates.false_rows(system, &wires).is_empty()
    }

    /// They accept the solver's results and not a changed one or, if the solver fails, not zeros.
    #[track_caller]
    fn agree_with_the_solver(&self, inputs: &[Fr]) -> Option<Vec<Fr>> {
        let Some(results) = self.0.results(inputs) else {
            assert!(!self.accept(inputs, &vec![Fr::from(0); self.2.system.publics]));
            return None;
        };
        assert!(self.accept(inputs, &results), "{:?}", self.1);
        if let Some((last, others)) = results.split_last() {
            assert!(
                !self.accept(inputs, &[others, &[Fr::from(1) - last]].concat()),
                "{:?}",
                self.1
            );
        }
        Some(results)
    }
}

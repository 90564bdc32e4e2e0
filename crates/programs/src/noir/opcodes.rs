//! Noir's types, over BN254.

use acir::FieldElement;

pub type Bytecode = acir::circuit::Program<FieldElement>;
pub type Function = acir::circuit::Circuit<FieldElement>;
pub type Opcode = acir::circuit::Opcode<FieldElement>;
pub type Expression = acir::native_types::Expression<FieldElement>;
pub type BlackBox = acir::circuit::opcodes::BlackBoxFuncCall<FieldElement>;
pub type Operand = acir::circuit::opcodes::FunctionInput<FieldElement>;

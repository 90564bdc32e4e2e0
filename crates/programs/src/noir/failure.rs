//! Why a run failed, in the program's own words. The solver's words quote secrets, so none is used.

use acir::FieldElement;
use acir::circuit::OpcodeLocation;
use acvm::pwg::{OpcodeResolutionError, ResolvedAssertionPayload};
use tacit_core::Error;

use super::abi::Complaint;
use super::logs;
use super::opcodes::{BlackBox, Opcode};
use super::program::Program;
use super::source_map::Line;

type Failure = OpcodeResolutionError<FieldElement>;

/// An opcode of a program.
pub struct Site<'a> {
    pub program: &'a Program,
    pub function: usize,
    pub opcode: usize,
}

impl Site<'_> {
    pub fn failed(&self, failure: &Failure) -> Error {
        let (general, payload) = match failure {
            Failure::UnsatisfiedConstrain { payload, .. } => ("an assertion fails", payload),
            Failure::IndexOutOfBounds { payload, .. } => ("an index is out of bounds", payload),
            Failure::BrilligFunctionFailed { payload, .. } => {
                ("an unconstrained function fails", payload)
            }
            Failure::InvalidInputBitSize { .. } | Failure::BlackBoxFunctionFailed(..) => {
                return self.refused_operands();
            }
            _ => {
                return Error::input(format!(
                    "the program cannot be solved, {}",
                    self.place(Vec::new())
                ));
            }
        };
        let mut lines = Vec::new();
        if let Failure::BrilligFunctionFailed { function_id, call_stack, .. } = failure {
            for location in call_stack.iter().rev().take(64) {
                if let &OpcodeLocation::Brillig { brillig_index, .. } = location {
                    lines.extend(self.program.source_map.of_hint(
                        self.function,
                        function_id.as_u32(),
                        brillig_index,
                    ));
                }
            }
        }
        let words = payload.as_ref().and_then(|payload| self.words(payload));
        let words = words.map_or(String::new(), |words| format!(": \"{words}\""));
        Error::unsatisfied(format!("{general}{words}, {}", self.place(lines)))
    }

    /// The error for an opcode that does not take the values that it was given.
    pub fn refused_operands(&self) -> Error {
        let cause = match &self.program.bytecode.functions[self.function].opcodes[self.opcode] {
            Opcode::BlackBoxFuncCall(
                call @ (BlackBox::MultiScalarMul { .. } | BlackBox::EmbeddedCurveAdd { .. }),
            ) => {
                format!(
                    "{} has a point off the curve, or a scalar that is not below its order",
                    call.name()
                )
            }
            Opcode::BlackBoxFuncCall(call) => {
                format!("{} has an operand that is too wide", call.name())
            }
            _ => "an unconstrained function fails".to_owned(),
        };
        Error::unsatisfied(format!("{cause}, {}", self.place(Vec::new())))
    }

    fn words(&self, payload: &ResolvedAssertionPayload<FieldElement>) -> Option<String> {
        let ResolvedAssertionPayload::Raw(raw) = payload else { return None };
        match self.program.abi.error_types.get(&raw.selector.as_u64().to_string())? {
            Complaint::String { string } => Some(string.clone()),
            &Complaint::Fmtstring { length } => raw.data.get(..length).map(logs::text),
            Complaint::Custom => None,
        }
    }

    /// The innermost line that is not the standard library's, among those of a hint and then the opcode's.
    fn place(&self, of_hint: Vec<Line<'_>>) -> String {
        let mut lines = of_hint
            .into_iter()
            .chain(self.program.source_map.of_opcode(self.function, self.opcode));
        match lines.find(|line| !line.path.starts_with("std/")) {
            Some(Line { path, number, .. }) => format!("at {path}:{number}"),
            None => {
                let name = &self.program.bytecode.functions[self.function].function_name;
                format!("at opcode {} of {name}", self.opcode)
            }
        }
    }
}

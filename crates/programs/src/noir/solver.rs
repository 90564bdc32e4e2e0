//! Runs a program on its inputs, an opcode at a time, in Noir's own solver.

use acir::FieldElement;
use acir::native_types::{Witness, WitnessMap};
use acvm::pwg::{ACVM, ACVMStatus, StepResult};
use ark_bn254::Fr;
use bn254_blackbox_solver::Bn254BlackBoxSolver;
use tacit_core::{Error, Result};

use super::brillig::{Meter, Stop};
use super::failure::Site;
use super::program::Program;
use super::trace::{self, Trace};
use super::{guard, inputs};
use crate::Run;

type Witnesses = WitnessMap<FieldElement>;

impl Program {
    /// Runs it on the inputs in a `Prover.toml`.
    pub fn run_on_file(&self, file: &[u8], run: &Run) -> Result<Trace> {
        let inputs = inputs::read(&self.abi, file)?;
        let (trace, result) = self.run_main(&inputs.parameters, Meter::new(run))?;
        let expected = inputs.result.unwrap_or_default();
        match expected
            .iter()
            .zip(&result)
            .position(|(expected, found)| *expected != found.into_repr())
        {
            None => Ok(trace),
            Some(place) => {
                let names = self.public_names();
                let name = &names[names.len() - result.len() + place];
                Err(Error::unsatisfied(format!("{name} is not what the program returns")))
            }
        }
    }

    /// Runs it on a value for each witness of its parameters.
    pub fn run(&self, parameters: &[Fr], run: &Run) -> Result<Trace> {
        Ok(self.run_main(parameters, Meter::new(run))?.0)
    }

    pub(super) fn run_main(
        &self,
        parameters: &[Fr],
        mut meter: Meter<'_>,
    ) -> Result<(Trace, Vec<FieldElement>)> {
        let mut witnesses = Witnesses::new();
        for (index, &value) in (0..).zip(parameters) {
            witnesses.insert(Witness::new(index), FieldElement::from_repr(value));
        }
        self.call(0, witnesses, &mut meter)
    }

    /// The trace and the result of a call.
    fn call(
        &self,
        index: usize,
        inputs: Witnesses,
        meter: &mut Meter<'_>,
    ) -> Result<(Trace, Vec<FieldElement>)> {
        let (function, hints) =
            (&self.bytecode.functions[index], &self.bytecode.unconstrained_functions);
        let mut solver = ACVM::new(
            &Bn254BlackBoxSolver,
            &function.opcodes,
            inputs,
            hints,
            &function.assert_messages,
        );
        let (mut status, mut callees) = (solver.get_status().clone(), Vec::new());
        while status != ACVMStatus::Solved {
            let site =
                Site { program: self, function: index, opcode: solver.instruction_pointer() };
            let step = guard::unless_panicking(|| match solver.step_into_brillig() {
                StepResult::Status(status) => Ok(status),
                StepResult::IntoBrillig(mut hint) => {
                    let code = &hints[hint.function_id.as_usize()].bytecode;
                    meter.run(&mut hint, code).map(|()| solver.finish_brillig_with_solver(hint))
                }
            });
            status = match step.ok_or_else(|| site.refused_operands())? {
                Ok(ACVMStatus::RequiresAcirCall(call)) => {
                    let (trace, result) =
                        self.call(call.id.as_usize(), call.initial_witness, meter)?;
                    callees.push(trace);
                    solver.resolve_pending_acir_call(result);
                    ACVMStatus::InProgress
                }
                Ok(ACVMStatus::Failure(failure)) | Err(Stop::Failed(failure)) => {
                    return Err(site.failed(&failure));
                }
                Err(Stop::Refused(error)) => return Err(error),
                Ok(status) => status,
            };
        }
        let witnesses = solver.finalize();
        let result = function.return_values.0.iter().map(|witness| witnesses.get(witness).copied());
        let result = result
            .collect::<Option<_>>()
            .ok_or_else(|| Error::input("the program does not set its result"))?;
        Ok((trace::of_call(&self.shapes[index], &witnesses, &callees), result))
    }
}

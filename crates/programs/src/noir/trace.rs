//! The values of one run: from the solver, or from the witness that `nargo execute` writes.

use acir::native_types::{WitnessMap, WitnessStack};
use acir::{AcirField, FieldElement};
use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use tacit_core::{Error, Result};
use zeroize::Zeroizing;

use super::guard;
use super::opcodes::Opcode;
use super::program::Program;
use super::shape::Shape;

/// The witnesses of each call that ran, by their places in its function's shape, with a caller before its callees.
/// Nothing trusts them: the rows decide.
pub type Trace = Zeroizing<Vec<Fr>>;

/// The trace of a call with these `witnesses`, and these traces of its callees.
pub fn of_call(shape: &Shape, witnesses: &WitnessMap<FieldElement>, callees: &[Trace]) -> Trace {
    let length = shape.places.len() + callees.iter().map(|callee| callee.len()).sum::<usize>();
    let mut trace = Trace::new(Vec::with_capacity(length));
    trace.resize(shape.places.len(), Fr::ZERO);
    for (witness, &place) in &shape.places {
        trace[place] = witnesses.get(witness).map_or(Fr::ZERO, |value| value.into_repr());
    }
    callees.iter().for_each(|callee| trace.extend_from_slice(callee));
    trace
}

impl Program {
    /// Reads nargo's witness, a gzip file.
    pub fn read_witness(&self, file: &[u8]) -> Result<Trace> {
        guard::check_message_pack(file, "the witness")?;
        let mut stack = guard::unless_panicking(|| WitnessStack::deserialize(file).ok())
            .flatten()
            .ok_or_else(|| Error::input("this gzip file is not a witness of Noir 1.0.0"))?;
        self.pop_call(0, &mut stack).filter(|_| stack.length() == 0).ok_or_else(|| {
            Error::input("the witness is for another program, or another version of this one")
                .with_help("run `nargo execute` again")
        })
    }

    /// The stack has a map for each call that ran, in the order that they ended.
    fn pop_call(&self, function: usize, stack: &mut WitnessStack<FieldElement>) -> Option<Trace> {
        let witnesses = stack.pop().filter(|item| item.index as usize == function)?.witness;
        let shape = &self.shapes[function];
        shape.places.keys().all(|witness| witnesses.contains_key(witness)).then_some(())?;
        let mut callees = Vec::new();
        for opcode in self.bytecode.functions[function].opcodes.iter().rev() {
            if let Opcode::Call { id, predicate, .. } = opcode
                && !acvm::pwg::get_value(predicate, &witnesses).ok()?.is_zero()
            {
                callees.push(self.pop_call(id.as_usize(), stack)?);
            }
        }
        callees.reverse();
        Some(of_call(shape, &witnesses, &callees))
    }
}

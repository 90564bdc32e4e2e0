//! Boolean circuits as relations.

use tacit_circuit::boolean::{self, Circuit};
use tacit_circuit::r1cs::MAX_ROWS;
use tacit_core::{Result, memory};

use super::Relation;
use super::bits::{Bit, BitRecorder};
use super::recorder::Recorder;
use crate::Layout;

/// A higher degree commits fewer wires, and costs the client one more pass for each.
const DEGREES: [u8; 3] = [2, 4, 8];

impl Relation {
    /// "I know inputs that give these outputs." The public bits are the public inputs, and then
    /// the outputs.
    pub fn circuit(circuit: &Circuit) -> Result<Self> {
        let parts = circuit.input_bits() + circuit.gates().len() + circuit.outputs().len();
        memory::require(160 * parts.min(MAX_ROWS) as u64, "wrapping this circuit")?;
        let rows = |lifted: &Result<Recorder, Layout>| {
            lifted
                .as_ref()
                .map_or_else(Layout::circuit_rows, |recorder| recorder.layout().circuit_rows())
        };
        let cheapest =
            DEGREES.into_iter().map(|degree| lift(circuit, degree, parts)).min_by_key(rows);
        cheapest.expect("there are degrees").map_err(|layout| layout.over_the_limit())?.finish()
    }
}

fn lift(circuit: &Circuit, degree: u8, parts: usize) -> Result<Recorder, Layout> {
    let public_bits = circuit.interface().public_bits();
    let mut bits = BitRecorder::new(public_bits, degree);
    let mut wires = vec![Bit::constant(false)];
    if public_bits > MAX_ROWS {
        return Err(bits.recorder.layout());
    }
    for input in circuit.inputs() {
        for _ in 0..input.bits {
            wires.push(bits.input(wires.len() - 1, input.is_public));
            bits.recorder.check_room(wires.len(), parts)?;
        }
    }
    let read = |wires: &[Bit], bit: boolean::Bit| wires[bit.wire()].inverted_if(bit.is_inverted());
    for gate in circuit.gates() {
        let [a, b] = gate.operands().map(|bit| read(&wires, bit));
        wires.push(if gate.is_and() { bits.and(a, b) } else { bits.xor(a, b) });
        bits.recorder.check_room(wires.len(), parts)?;
    }
    circuit.outputs().iter().for_each(|&bit| bits.output(read(&wires, bit)));
    Ok(bits.recorder)
}

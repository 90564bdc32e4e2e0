//! Circuits inside key files.

use tacit_core::Result;
use tacit_core::bytes::{Reader, Writer};

use super::gates::{Bit, Gate, GateList};
use super::{Circuit, Input, MAX_GATES};

/// What a verifier needs of a circuit: its inputs and outputs, without its gates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interface {
    /// The input values.
    pub inputs: Vec<Input>,
    /// The width of each output value.
    pub outputs: Vec<usize>,
}

impl Interface {
    /// The bits of the public inputs and the outputs.
    pub fn public_bits(&self) -> usize {
        let inputs = self.inputs.iter().filter(|input| input.is_public).map(|input| input.bits);
        inputs.chain(self.outputs.iter().copied()).sum()
    }

    /// Appends the interface to a file.
    pub fn write(&self, file: &mut Vec<u8>) {
        file.put_list(&Vec::from_iter(
            self.inputs.iter().map(|input| [input.bits as u32, input.is_public.into()]),
        ));
        file.put_list(&Vec::from_iter(self.outputs.iter().map(|&bits| bits as u32)));
    }

    /// Reads what [`Self::write`] wrote.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let inputs = reader.list::<[u32; 2]>("the circuit's inputs")?;
        let outputs = reader.list::<u32>("the circuit's outputs")?;
        let fits = |widths: &[u32]| {
            !widths.contains(&0)
                && widths.iter().map(|&bits| u64::from(bits)).sum::<u64>() <= MAX_GATES as u64
        };
        if !fits(&Vec::from_iter(inputs.iter().map(|[bits, _]| *bits))) || !fits(&outputs) {
            return Err(reader.error("the circuit's widths are out of range"));
        }
        Ok(Self {
            inputs: inputs
                .into_iter()
                .map(|[bits, is_public]| Input { bits: bits as usize, is_public: is_public != 0 })
                .collect(),
            outputs: outputs.into_iter().map(|bits| bits as usize).collect(),
        })
    }
}

impl Circuit {
    /// Its inputs and outputs.
    pub fn interface(&self) -> Interface {
        Interface { inputs: self.inputs().to_vec(), outputs: self.output_widths().to_vec() }
    }

    /// Appends all but the interface to a file.
    pub fn write_gates(&self, file: &mut Vec<u8>) {
        file.put_list(self.gates());
        file.put_list(self.outputs());
    }

    /// Reads what [`Self::write_gates`] wrote.
    pub fn read_gates(interface: Interface, reader: &mut Reader<'_>) -> Result<Self> {
        let first_wire = 1 + interface.inputs.iter().map(|input| input.bits).sum::<usize>();
        let gates = reader.list::<Gate>("the circuit's gates")?;
        let outputs = reader.list::<Bit>("the circuit's outputs")?;
        let is_sound = |(wire, gate): (usize, &Gate)| {
            gate.operands()
                .iter()
                .all(|bit| bit.wire() < wire && (gate.is_and() || !bit.is_inverted()))
        };
        if gates.len() > MAX_GATES
            || !(first_wire..).zip(&gates).all(is_sound)
            || outputs.len() != interface.outputs.iter().sum::<usize>()
            || outputs.iter().any(|bit| bit.wire() >= first_wire + gates.len())
        {
            return Err(reader.error("the circuit reads a wire that is not set"));
        }
        Ok(Self::new(interface.inputs, GateList { first_wire, gates }, interface.outputs, outputs))
    }
}

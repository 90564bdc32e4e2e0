use tacit_core::{Error, Result};
use zeroize::Zeroize;

use super::gates::{Bit, Gate, GateList};
use crate::Bits;

/// One input value of a circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    /// Its width.
    pub bits: usize,
    /// Whether the verifier sees it.
    pub is_public: bool,
}

/// Gates in an order where each reads only earlier wires.
#[derive(Clone, Debug)]
pub struct Circuit {
    inputs: Vec<Input>,
    gates: Vec<Gate>,
    and_gates: usize,
    output_widths: Vec<usize>,
    outputs: Vec<Bit>,
}

/// What a circuit computes from its inputs.
pub struct Evaluation {
    /// The output of each AND gate, in order.
    pub and_outputs: Bits,
    /// The output values, end to end.
    pub outputs: Bits,
}

impl Circuit {
    pub(super) fn new(
        inputs: Vec<Input>,
        list: GateList,
        output_widths: Vec<usize>,
        outputs: Vec<Bit>,
    ) -> Self {
        let and_gates = list.gates.iter().filter(|gate| gate.is_and()).count();
        Self { inputs, gates: list.gates, and_gates, output_widths, outputs }
    }

    /// Shows the verifier the inputs at `indices`, counted from 0.
    pub fn with_public_inputs(mut self, indices: &[usize]) -> Result<Self> {
        let count = self.inputs.len();
        for &index in indices {
            let input = self.inputs.get_mut(index).ok_or_else(|| {
                Error::input(format!("there is no input {index} to make public"))
                    .with_help(format!("inputs are counted from 0, and this circuit has {count}"))
            })?;
            input.is_public = true;
        }
        Ok(self)
    }

    /// The input values, in wire order.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The wires of all inputs.
    pub fn input_bits(&self) -> usize {
        self.inputs.iter().map(|input| input.bits).sum()
    }

    /// The wires of the secret inputs.
    pub fn secret_bits(&self) -> usize {
        self.inputs.iter().filter(|input| !input.is_public).map(|input| input.bits).sum()
    }

    /// The gates. Gate i sets wire 1 + [`Self::input_bits`] + i.
    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// The number of AND gates.
    pub fn and_gates(&self) -> usize {
        self.and_gates
    }

    /// The width of each output value.
    pub fn output_widths(&self) -> &[usize] {
        &self.output_widths
    }

    /// The output values' bits, end to end.
    pub fn outputs(&self) -> &[Bit] {
        &self.outputs
    }

    /// A hash of everything above. The spelling of a file and its wire numbers do not affect it.
    pub fn digest(&self) -> [u8; 32] {
        let inputs = self.inputs.iter().flat_map(|input| [input.bits, input.is_public.into()]);
        let counts = [self.inputs.len(), self.output_widths.len(), self.gates.len()];
        let shape = counts.into_iter().chain(inputs).chain(self.output_widths.iter().copied());
        let mut hasher = blake3::Hasher::new_derive_key("tacit Boolean circuit 1");
        hasher.update(bytemuck::cast_slice(&self.gates));
        let gates = hasher.finalize();
        hasher.reset();
        for number in shape {
            hasher.update(&(number as u64).to_le_bytes());
        }
        hasher.update(gates.as_bytes()).update(bytemuck::cast_slice(&self.outputs));
        hasher.finalize().into()
    }

    /// Runs the circuit on all its inputs, end to end, in time independent of them.
    pub fn evaluate(&self, inputs: &Bits) -> Evaluation {
        assert_eq!(inputs.len(), self.input_bits());
        let first_gate = 1 + inputs.len();
        let mut values = vec![0u8; first_gate + self.gates.len()];
        for (index, value) in values[1..first_gate].iter_mut().enumerate() {
            *value = inputs.get(index, 1) as u8;
        }
        let value_of = |values: &[u8], bit: Bit| values[bit.wire()] ^ u8::from(bit.is_inverted());

        // The kinds of gate alternate unpredictably, so one formula serves both.
        let (mut and_outputs, mut ands) = (vec![0u8; self.and_gates + 1], 0);
        for (wire, gate) in (first_gate..).zip(&self.gates) {
            let [a, b] = gate.operands().map(|bit| value_of(&values, bit));
            let value = a ^ b ^ ((a | b) & u8::from(gate.is_and()));
            values[wire] = value;
            and_outputs[ands] = value;
            ands += usize::from(gate.is_and());
        }

        let outputs: Vec<u8> = self.outputs.iter().map(|&bit| value_of(&values, bit)).collect();
        let evaluation = Evaluation {
            and_outputs: Bits::pack(&and_outputs[..ands]),
            outputs: Bits::pack(&outputs),
        };
        for secrets in [&mut values, &mut and_outputs] {
            let (head, words, tail) = bytemuck::pod_align_to_mut::<u8, u128>(secrets);
            head.zeroize();
            words.zeroize();
            tail.zeroize();
        }
        evaluation
    }
}

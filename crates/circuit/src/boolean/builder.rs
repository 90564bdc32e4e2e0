use tacit_core::{Error, Result};

use super::gates::{Bit, GateKind, GateList};
use super::{Circuit, Input, MAX_GATES};
use crate::words::Words;

/// Builds a circuit, folding constants and repeated operands as it goes and dropping unused gates
/// at the end. Integers are lists of bits, lowest first.
pub struct Builder {
    inputs: Vec<Input>,
    input_bits: usize,
    /// Inputs may come at any time, so gates start after every wire that an input could take.
    list: GateList,
    output_widths: Vec<usize>,
    outputs: Vec<Bit>,
    is_too_large: bool,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            inputs: Vec::new(),
            input_bits: 0,
            list: GateList::new(MAX_GATES, 0),
            output_widths: Vec::new(),
            outputs: Vec::new(),
            is_too_large: false,
        }
    }
}

impl Builder {
    /// Adds an input value.
    pub fn input(&mut self, input: Input) -> Vec<Bit> {
        if input.bits > MAX_GATES - self.input_bits {
            self.is_too_large = true;
            return Vec::new();
        }
        let first = 1 + self.input_bits;
        self.input_bits += input.bits;
        self.inputs.push(input);
        (first..first + input.bits).map(Bit::on_wire).collect()
    }

    /// Adds an output value.
    pub fn output(&mut self, bits: &[Bit]) {
        self.output_widths.push(bits.len());
        self.outputs.extend(bits);
        self.is_too_large |= self.outputs.len() > MAX_GATES;
    }

    /// a ⊕ b.
    pub fn xor_bits(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.wire(), b.wire()) {
            (0, _) => b.inverted_if(a.is_inverted()),
            (_, 0) => a.inverted_if(b.is_inverted()),
            (first, second) if first == second => Bit::constant(a != b),
            _ => self.gate(GateKind::Xor, a, b),
        }
    }

    /// a ∧ b.
    pub fn and_bits(&mut self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (Bit::ZERO, _) | (_, Bit::ZERO) => Bit::ZERO,
            (Bit::ONE, other) | (other, Bit::ONE) => other,
            _ if a == b => a,
            _ if a == !b => Bit::ZERO,
            _ => self.gate(GateKind::And, a, b),
        }
    }

    /// `if_set` or `if_clear`, by `condition`.
    pub fn choose_bit(&mut self, condition: Bit, if_set: Bit, if_clear: Bit) -> Bit {
        let difference = self.xor_bits(if_set, if_clear);
        let change = self.and_bits(condition, difference);
        self.xor_bits(if_clear, change)
    }

    /// The value that at least two of the three have.
    pub fn majority_bit(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        // With two constants the result needs no AND, provided that one of them is the pivot.
        let (pivot, x, y) = if c.wire() == 0 { (c, a, b) } else { (a, b, c) };
        let (x, y) = (self.xor_bits(pivot, x), self.xor_bits(pivot, y));
        let outvoted = self.and_bits(x, y);
        self.xor_bits(pivot, outvoted)
    }

    /// The sum of two integers of one width and a carry, and the carry out.
    pub fn add_with_carry(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> (Vec<Bit>, Bit) {
        let mut sum = Vec::with_capacity(a.len());
        for (&a, &b) in a.iter().zip(b) {
            let half = self.xor_bits(a, b);
            sum.push(self.xor_bits(half, carry));
            carry = self.majority_bit(a, b, carry);
        }
        (sum, carry)
    }

    /// The circuit, without the gates that no output needs.
    pub fn finish(self) -> Result<Circuit> {
        if self.is_too_large {
            return Err(Error::input(format!(
                "the circuit has more than {MAX_GATES} gates, input bits or output bits"
            )));
        }
        let gate_of = |bit: Bit| bit.wire().checked_sub(self.list.first_wire);
        let mut is_needed = vec![false; self.list.gates.len()];
        for gate in self.outputs.iter().filter_map(|&bit| gate_of(bit)) {
            is_needed[gate] = true;
        }
        for (index, gate) in self.list.gates.iter().enumerate().rev() {
            if is_needed[index] {
                gate.operands()
                    .into_iter()
                    .filter_map(gate_of)
                    .for_each(|operand| is_needed[operand] = true);
            }
        }

        let mut list = GateList::new(self.input_bits, 0);
        let mut renamed = Vec::with_capacity(is_needed.len());
        let rename = |renamed: &[Bit], bit: Bit| {
            gate_of(bit).map_or(bit, |gate| renamed[gate].inverted_if(bit.is_inverted()))
        };
        for (gate, is_needed) in self.list.gates.iter().zip(is_needed) {
            let [a, b] = gate.operands().map(|bit| rename(&renamed, bit));
            renamed.push(if is_needed { list.push(gate.kind(), a, b) } else { Bit::ZERO });
        }
        let outputs = self.outputs.iter().map(|&bit| rename(&renamed, bit)).collect();
        Ok(Circuit::new(self.inputs, list, self.output_widths, outputs))
    }

    fn gate(&mut self, kind: GateKind, a: Bit, b: Bit) -> Bit {
        self.is_too_large |= self.list.gates.len() == MAX_GATES;
        if self.is_too_large { Bit::ZERO } else { self.list.push(kind, a, b) }
    }
}

impl Words for Builder {
    type Word = Vec<Bit>;

    fn constant(&mut self, value: u64, bits: usize) -> Vec<Bit> {
        (0..bits).map(|place| Bit::constant(value >> place & 1 == 1)).collect()
    }

    fn xor(&mut self, a: &Vec<Bit>, b: &Vec<Bit>) -> Vec<Bit> {
        (0..a.len()).map(|i| self.xor_bits(a[i], b[i])).collect()
    }

    fn choose(&mut self, condition: &Vec<Bit>, if_set: &Vec<Bit>, if_clear: &Vec<Bit>) -> Vec<Bit> {
        (0..condition.len())
            .map(|i| self.choose_bit(condition[i], if_set[i], if_clear[i]))
            .collect()
    }

    fn majority(&mut self, a: &Vec<Bit>, b: &Vec<Bit>, c: &Vec<Bit>) -> Vec<Bit> {
        (0..a.len()).map(|i| self.majority_bit(a[i], b[i], c[i])).collect()
    }

    fn chi(&mut self, a: &Vec<Bit>, b: &Vec<Bit>, c: &Vec<Bit>) -> Vec<Bit> {
        let product = (0..a.len()).map(|i| self.and_bits(!b[i], c[i])).collect();
        self.xor(a, &product)
    }

    fn add(&mut self, operands: &[&Vec<Bit>]) -> Vec<Bit> {
        // Constants first, so that they fold into one.
        let mut operands = operands.to_vec();
        operands.sort_by_key(|word| word.iter().any(|bit| bit.wire() != 0));
        let add = |sum: Vec<Bit>, word: &&Vec<Bit>| self.add_with_carry(&sum, word, Bit::ZERO).0;
        operands[1..].iter().fold(operands[0].clone(), add)
    }

    fn rotate_right(&mut self, a: &Vec<Bit>, bits: usize) -> Vec<Bit> {
        [&a[bits..], &a[..bits]].concat()
    }

    fn shift_right(&mut self, a: &Vec<Bit>, bits: usize) -> Vec<Bit> {
        [&a[bits..], &vec![Bit::ZERO; bits]].concat()
    }
}

//! The constraints of a circuit: a·b + c for each AND, then wire + value for each output bit.
//! Each list is padded with zeros to a multiple of 64.

use tacit_circuit::Bits;
use tacit_circuit::boolean::{Bit, Circuit};
use tacit_core::{Result, memory, progress};
use tacit_kernels::{Block, SecretBuffer, TaggedBits};

use super::schedule::{BATCH, Schedule};
use super::{Side, View};
use crate::matrix::Rows;

const WIDTH: usize = 64;

/// Grinding leaves the top bits of every v_x zero, so the prover keeps a wire's value there, and
/// one XOR serves value and tag.
const VALUE_BIT: Block = Block::new(1 << 127);

/// A circuit, ready to prove and verify. The witness is its secret inputs, then its ANDs' outputs.
pub struct GateRelation {
    circuit: Circuit,
    digest: [u8; 32],
    schedule: Schedule,
}

impl GateRelation {
    /// Prepares `circuit`, unless that would not fit in memory.
    pub fn new(circuit: Circuit) -> Result<Self> {
        let gates = circuit.gates().len() as u64;
        let inputs = circuit.input_bits() as u64;
        memory::require(
            24 * gates + 16 * inputs + 4 * circuit.outputs().len() as u64,
            "preparing this circuit",
        )?;
        Ok(Self { digest: circuit.digest(), schedule: Schedule::new(&circuit), circuit })
    }

    /// The circuit.
    pub fn circuit(&self) -> &Circuit {
        &self.circuit
    }

    /// The witness and the outputs for a value of each input.
    pub fn witness(&self, inputs: &[Bits]) -> (Bits, Bits) {
        let evaluation = self.circuit.evaluate(&Bits::concat(inputs.iter()));
        let secrets =
            inputs.iter().zip(self.circuit.inputs()).filter(|(_, input)| !input.is_public);
        (
            Bits::concat(secrets.map(|(value, _)| value).chain([&evaluation.and_outputs])),
            evaluation.outputs,
        )
    }

    pub(crate) fn digest(&self) -> [u8; 32] {
        self.digest
    }

    pub(crate) fn witness_bits(&self) -> usize {
        self.circuit.secret_bits() + self.circuit.and_gates()
    }

    pub(crate) fn public_bits(&self) -> usize {
        self.circuit.input_bits() - self.circuit.secret_bits() + self.circuit.outputs().len()
    }

    pub(crate) fn constraints(&self) -> usize {
        self.circuit.and_gates() + self.circuit.outputs().len()
    }

    pub(crate) fn memory_bytes(&self) -> u64 {
        let wires = self.circuit.input_bits()
            + self.circuit.outputs().len()
            + 2 * self.circuit.gates().len();
        16 * self.schedule.slots as u64 + wires as u64
    }

    pub(super) fn weighted_sum(&self, view: View<'_>) -> SecretBuffer<Block> {
        let schedule = &self.schedule;
        let mut walk = Walk::new(view, schedule.slots);
        let mut sum = view.weights.sum_from(view.matrix.kernels(), view.planes(2), 0);
        let mut scratch = SecretBuffer::zeroed(BATCH + 4 * WIDTH);
        let (committed, scratch) = scratch.split_at_mut(BATCH);
        let (operands, constraints) = scratch.split_at_mut(2 * WIDTH);
        let constraints = &mut constraints[..view.planes(2) * WIDTH];

        let mut input_slots = &schedule.inputs[..];
        let mut public_bit = 0;
        for input in self.circuit.inputs() {
            for slots in input_slots[..input.bits].chunks(BATCH) {
                if input.is_public {
                    walk.load_public(slots, public_bit);
                    public_bit += slots.len();
                } else {
                    walk.load_committed(slots, committed);
                }
            }
            input_slots = &input_slots[input.bits..];
        }

        progress::expect(schedule.batch_xors.len());
        let mut xors = &schedule.xors[..];
        for (batch, &xor_count) in schedule.batch_xors.iter().enumerate() {
            let ands = batch * BATCH..schedule.and_outputs.len().min((batch + 1) * BATCH);
            walk.load_committed(&schedule.and_outputs[ands.clone()], committed);
            walk.run_xors(xors.split_off(..xor_count as usize).unwrap_or_default());
            for (ands, outputs) in
                schedule.and_operands[ands].chunks(WIDTH).zip(committed.chunks_mut(WIDTH))
            {
                walk.multiply(ands, operands, constraints);
                walk.separate_values(outputs);
                view.matrix.kernels().xor_assign(&mut constraints[..WIDTH], outputs);
                sum.add(constraints, WIDTH);
            }
            progress::advance(1);
        }

        for outputs in schedule.outputs.chunks(WIDTH) {
            let differences = &mut constraints[..WIDTH];
            differences.fill(Block::ZERO);
            for (difference, &output) in differences.iter_mut().zip(outputs) {
                *difference = read(
                    &walk.slots,
                    walk.one,
                    output.inverted_if(view.public.get(public_bit, 1) == 1),
                );
                public_bit += 1;
            }
            walk.separate_values(differences);
            sum.add(differences, WIDTH);
        }
        sum.finish()
    }
}

/// The wires of a circuit, part of the way through it.
struct Walk<'a> {
    view: View<'a>,
    /// What the constant 1 looks like in a slot.
    one: Block,
    slots: SecretBuffer<Block>,
    rows: Rows<'a>,
    next_row: usize,
}

impl<'a> Walk<'a> {
    fn new(view: View<'a>, slots: usize) -> Self {
        let one = match view.side {
            Side::Prover => VALUE_BIT,
            Side::Verifier { .. } => Block::ONE,
        };
        Self { view, one, slots: SecretBuffer::zeroed(slots), rows: view.rows(), next_row: 0 }
    }

    fn load_public(&mut self, slots: &[u32], first_bit: usize) {
        for (bit, &slot) in (first_bit..).zip(slots) {
            self.slots[slot as usize] = self.one.times_bit(self.view.public.get(bit, 1));
        }
    }

    /// Puts the next committed bits in `slots`, and in `committed`, followed there by zeros.
    fn load_committed(&mut self, slots: &[u32], committed: &mut [Block]) {
        let count = slots.len();
        let first_row = self.next_row;
        committed[..count].copy_from_slice(self.rows.get(first_row, count));
        committed[count..].fill(Block::ZERO);
        for (offset, plane) in (0..count).step_by(WIDTH).zip(committed.chunks_mut(WIDTH)) {
            let bits = self.view.bits.get(first_row + offset, WIDTH.min(count - offset));
            self.view.matrix.kernels().xor_bits(plane, bits, self.one);
        }
        let wires = &mut *self.slots;
        for (&slot, &wire) in slots.iter().zip(committed.iter()) {
            wires[slot as usize] = wire;
        }
        self.next_row += count;
    }

    fn run_xors(&mut self, xors: &[[u32; 3]]) {
        let wires = &mut *self.slots;
        for &[a, b, out] in xors {
            wires[out as usize] = wires[a as usize] ^ wires[b as usize];
        }
    }

    /// Sets `products` to a·b for up to 64 ANDs, followed by zeros.
    fn multiply(&self, ands: &[[Bit; 2]], operands: &mut [Block], products: &mut [Block]) {
        let wires = &*self.slots;
        let kernels = self.view.matrix.kernels();
        if ands.len() < WIDTH {
            operands.fill(Block::ZERO);
        }
        let (a, b) = operands.split_at_mut(WIDTH);
        for ((a, b), &[left, right]) in a.iter_mut().zip(b.iter_mut()).zip(ands) {
            (*a, *b) = (read(wires, self.one, left), read(wires, self.one, right));
        }
        match self.view.side {
            Side::Prover => {
                let (a_bits, b_bits) = (self.separate_values(a), self.separate_values(b));
                kernels.mul_tagged(
                    products,
                    TaggedBits { bits: a_bits, tags: a },
                    TaggedBits { bits: b_bits, tags: b },
                    WIDTH,
                );
            }
            Side::Verifier { .. } => kernels.mul_each(products, a, b),
        }
    }

    /// Takes the values out of the prover's wires, leaving their tags. The verifier has none.
    fn separate_values(&self, wires: &mut [Block]) -> u64 {
        let mut values = 0;
        if let Side::Prover = self.view.side {
            for wire in wires.iter_mut().rev() {
                values = values << 1 | wire.high() >> 63;
                *wire = Block::from_halves(wire.low(), wire.high() & !VALUE_BIT.high());
            }
        }
        values
    }
}

/// Whether a wire is inverted is public.
#[inline]
fn read(wires: &[Block], one: Block, bit: Bit) -> Block {
    wires[bit.wire()] ^ [Block::ZERO, one][usize::from(bit.is_inverted())]
}

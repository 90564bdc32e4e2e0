//! Hashes as polynomial constraints on words of committed bits.
//!
//! A hash is a run of steps, one for each block. A step reads the state that the one before it
//! committed, and nothing else of it, so steps can be checked in any order. Blocks of one shape
//! share one compiled [`Step`], so the relation stays small whatever the length.

mod graph;
mod keccak;
mod lowering;
mod step;

pub use graph::{Degree, rotate_right, shift};
use graph::{Graph, Id, Node};
pub use step::{Check, PlacedStep, PublicWord, Register, Step};
use zeroize::Zeroizing;

use crate::hashes::{Framing, constants};
use crate::{Bits, low_mask};

/// "I know a message of this length with this digest."
pub struct HashRelation {
    framing: Framing,
    form: Degree,
    stretches: Vec<Stretch>,
}

/// Consecutive blocks that share a step.
struct Stretch {
    step: Step,
    blocks: usize,
}

impl HashRelation {
    /// Compiles the at most four shapes of block that a message has.
    pub fn new(framing: Framing, form: Degree) -> Self {
        let count = framing.block_count();
        let middle = 1..(framing.length / framing.function.block_bytes()).min(count - 1);
        let (mut stretches, mut index) = (Vec::new(), 0);
        while index < count {
            let blocks = if middle.contains(&index) { middle.len() } else { 1 };
            stretches.push(Stretch { step: compile(&framing, form, index, blocks > 1), blocks });
            index += blocks;
        }
        Self { framing, form, stretches }
    }

    /// The hash and the message's length.
    pub fn framing(&self) -> &Framing {
        &self.framing
    }

    /// Names the relation. Its constraints follow from these values and the version in the name.
    pub fn digest(&self) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new_derive_key("tacit hash relation 1");
        let Framing { function, length, initial_state, padding } = &self.framing;
        let counts = [*length, self.form as usize, initial_state.len(), padding.len()]
            .map(|count| count as u64);
        hasher
            .update(bytemuck::cast_slice(&counts))
            .update(bytemuck::cast_slice(initial_state))
            .update(padding);
        hasher.update(function.name().as_bytes()).finalize().into()
    }

    /// The highest degree of any constraint.
    pub fn degree(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.step.degree).max().unwrap_or(0)
    }

    /// The number of committed bits.
    pub fn witness_bits(&self) -> usize {
        self.total(|step| step.rows)
    }

    /// The number of constraints, one for each bit of a checked word.
    pub fn constraints(&self) -> usize {
        self.total(|step| step.constraints)
    }

    /// The AND gates that the quadratic form stands for; zero in the other form.
    pub fn and_gates(&self) -> usize {
        self.total(|step| step.and_gates)
    }

    /// Each shape of block, with the number of blocks that have it.
    pub fn shapes(&self) -> impl Iterator<Item = (&Step, usize)> {
        self.stretches.iter().map(|stretch| (&stretch.step, stretch.blocks))
    }

    /// The step of block `index`.
    pub fn step(&self, index: usize) -> PlacedStep<'_> {
        let (mut first_row, mut first_constraint, mut remaining) = (0, 0, index);
        let mut state_rows = Vec::new();
        for Stretch { step, blocks } in &self.stretches {
            let passed = remaining.min(*blocks);
            if passed > 0 {
                let last_start = first_row + (passed - 1) * step.rows;
                state_rows = step.state_rows.iter().map(|row| last_start + row).collect();
            }
            first_row += passed * step.rows;
            first_constraint += passed * step.constraints;
            if passed < *blocks {
                return PlacedStep {
                    step,
                    first_row,
                    first_constraint,
                    state_rows,
                    block: self.framing.block(index),
                };
            }
            remaining -= passed;
        }
        unreachable!("block {index} is past the message's end")
    }

    /// The committed bits for `message`, and its digest, in time independent of the message.
    pub fn witness(&self, message: &[u8]) -> (Bits, Vec<u8>) {
        assert_eq!(message.len(), self.framing.length);
        let function = self.framing.function;
        let mut witness = Bits::zeros(self.witness_bits());
        let mut digest = vec![0; 8 * function.digest_bytes() / function.word_bits()];
        let longest =
            self.stretches.iter().map(|stretch| stretch.step.node_count()).max().unwrap_or(0);
        let mut values = Zeroizing::new(vec![0; longest]);
        for placed in (0..self.framing.block_count()).map(|index| self.step(index)) {
            let words = Zeroizing::new(function.to_words(&message[placed.block.message.clone()]));
            placed.fill_witness(&words, &mut values, &mut witness, &mut digest);
        }
        let places = (0..function.digest_bytes()).map(|index| function.byte_place(index));
        (witness, places.map(|(word, shift)| (digest[word] >> shift) as u8).collect())
    }

    fn total(&self, count: impl Fn(&Step) -> usize) -> usize {
        self.stretches.iter().fold(0, |total: usize, stretch| {
            total.saturating_add(count(&stretch.step).saturating_mul(stretch.blocks))
        })
    }
}

/// The step of block `index`. A step that `is_shared` reads its parameters at run time.
fn compile(framing: &Framing, form: Degree, index: usize, is_shared: bool) -> Step {
    let (function, block) = (framing.function, framing.block(index));
    let bits = function.word_bits();
    let mut graph = Graph::new(form, bits);

    let state: Vec<Id> = match index {
        0 => constants(&mut graph, &framing.initial_state, bits),
        _ => (0..framing.initial_state.len())
            .map(|word| graph.push(Node::State(word as u8)))
            .collect(),
    };
    let mut words = constants(&mut graph, &block.padding, bits);
    let secret_bits = function.to_words(&vec![0xff; block.message.len()]);
    for (index, (word, mask)) in words.iter_mut().zip(secret_bits).enumerate() {
        let message = graph.push(Node::Message(index as u8));
        let lanes = mask.trailing_zeros() as u8..(64 - mask.leading_zeros()) as u8;
        *word = graph.commit_lanes(message, lanes, (mask != low_mask(bits)).then_some(*word));
    }
    let parameters: Vec<Id> = match is_shared {
        true => (0..block.parameters.len())
            .map(|word| graph.push(Node::Parameter(word as u8)))
            .collect(),
        false => constants(&mut graph, &block.parameters, bits),
    };

    let result = function.compress(&mut graph, &state, &words, &parameters, block.is_last);
    let mut next_state = Vec::new();
    for (index, word) in result.into_iter().enumerate() {
        if block.is_last {
            graph.reveal(word, index as u8);
        } else {
            next_state.push(graph.commit_whole(word));
        }
    }
    Step::compile(&graph, &next_state)
}

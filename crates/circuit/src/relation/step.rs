//! Compiles a graph into two programs: one that computes the witness, and one that checks it.

use std::ops::Range;

use super::graph::{Graph, Id, Node, rotate_right, shift};
use crate::hashes::Block;
use crate::{Bits, low_mask};

/// Where a check keeps a word. A register holds words of one degree only.
pub type Register = u16;

/// A word that the verifier knows.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub enum PublicWord {
    Constant(u64),
    Parameter(u8),
    Digest(u8),
}

/// One operation of a step's constraints. Its output register is never one that it reads.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "`out` is the result, and `a` and `b` are operands")]
pub enum Check {
    Public {
        out: Register,
        word: PublicWord,
    },
    /// A word of the state that the step starts from.
    State {
        out: Register,
        word: u8,
    },
    /// The step's committed bits from `row` on in `lanes`, and those of `rest` elsewhere.
    Committed {
        out: Register,
        row: u32,
        lanes: Range<u8>,
        rest: Option<Register>,
    },
    Xor {
        out: Register,
        a: Register,
        b: Register,
    },
    And {
        out: Register,
        a: Register,
        b: Register,
    },
    RotateRight {
        out: Register,
        a: Register,
        by: u8,
    },
    /// Towards the high end if `by` is positive.
    Shift {
        out: Register,
        a: Register,
        by: i8,
    },
    /// The constraint that each bit of `a` is zero.
    Zero {
        a: Register,
    },
}

/// The constraints of one block, and how to satisfy them.
pub struct Step {
    /// The operations, in order.
    pub checks: Vec<Check>,
    /// The degree of each register.
    pub register_degrees: Vec<u8>,
    /// The width of a word.
    pub bits: usize,
    /// The number of bits that the step commits.
    pub rows: usize,
    /// The number of constraints.
    pub constraints: usize,
    pub(super) and_gates: usize,
    pub(super) degree: usize,
    /// The first committed bit of each word of the next state.
    pub(super) state_rows: Vec<usize>,
    /// The nodes that the witness needs.
    hints: Vec<(Id, Node)>,
}

impl Step {
    pub(super) fn compile(graph: &Graph, next_state: &[Id]) -> Self {
        let nodes = &graph.nodes;
        let mut degrees = Vec::with_capacity(nodes.len());
        let mut first_rows = Vec::with_capacity(nodes.len());
        let mut rows = 0;
        for node in nodes {
            degrees.push(node.degree(&degrees));
            first_rows.push(rows);
            if let Node::Commit { lanes, .. } = node {
                rows += lanes.len();
            }
        }

        // Going backward, a word gets a register at its last use and gives it up where it is made.
        let mut registers = Registers::new(&degrees);
        let mut checks = Vec::with_capacity(nodes.len());
        let (mut constraints, mut degree) = (0, 0);
        for (index, node) in nodes.iter().enumerate().rev() {
            if let Node::Zero(word) = *node {
                checks.push(Check::Zero { a: registers.of(word) });
                constraints += graph.bits;
                degree = degree.max(degrees[index].into());
            } else if let Some(out) = registers.assigned[index] {
                checks.push(registers.check(node, out, first_rows[index] as u32));
                registers.release(out);
            }
        }
        checks.reverse();

        Self {
            checks,
            register_degrees: registers.degrees,
            bits: graph.bits,
            rows,
            constraints,
            and_gates: graph.and_gates,
            degree,
            state_rows: next_state.iter().map(|word| first_rows[word.index()]).collect(),
            hints: needed_by_witness(nodes),
        }
    }

    pub(super) fn node_count(&self) -> usize {
        self.hints.last().map_or(0, |(id, _)| id.index() + 1)
    }
}

fn needed_by_witness(nodes: &[Node]) -> Vec<(Id, Node)> {
    let mut is_needed = vec![false; nodes.len()];
    let mut hints = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate().rev() {
        if is_needed[index] || matches!(node, Node::Commit { .. } | Node::Reveal { .. }) {
            for operand in node.computed_operands().into_iter().flatten() {
                is_needed[operand.index()] = true;
            }
            hints.push((Id(index as u32), node.clone()));
        }
    }
    hints.reverse();
    hints
}

struct Registers<'a> {
    node_degrees: &'a [u8],
    assigned: Vec<Option<Register>>,
    degrees: Vec<u8>,
    free_by_degree: Vec<Vec<Register>>,
}

impl<'a> Registers<'a> {
    fn new(node_degrees: &'a [u8]) -> Self {
        let assigned = vec![None; node_degrees.len()];
        Self { node_degrees, assigned, degrees: Vec::new(), free_by_degree: vec![Vec::new(); 256] }
    }

    #[inline(always)]
    fn of(&mut self, word: Id) -> Register {
        let degree = self.node_degrees[word.index()];
        *self.assigned[word.index()].get_or_insert_with(|| {
            self.free_by_degree[usize::from(degree)].pop().unwrap_or_else(|| {
                self.degrees.push(degree);
                Register::try_from(self.degrees.len() - 1).expect("a block has few live words")
            })
        })
    }

    fn release(&mut self, register: Register) {
        self.free_by_degree[usize::from(self.degrees[usize::from(register)])].push(register);
    }

    #[inline(always)]
    fn check(&mut self, node: &Node, out: Register, row: u32) -> Check {
        match *node {
            Node::Constant(value) => Check::Public { out, word: PublicWord::Constant(value) },
            Node::Parameter(word) => Check::Public { out, word: PublicWord::Parameter(word) },
            Node::Reveal { word, .. } => Check::Public { out, word: PublicWord::Digest(word) },
            Node::State(word) => Check::State { out, word },
            Node::Commit { ref lanes, rest, .. } => Check::Committed {
                out,
                row,
                lanes: lanes.clone(),
                rest: rest.map(|rest| self.of(rest)),
            },
            Node::Xor(a, b) => Check::Xor { out, a: self.of(a), b: self.of(b) },
            Node::And(a, b) => Check::And { out, a: self.of(a), b: self.of(b) },
            Node::RotateRight(a, by) => Check::RotateRight { out, a: self.of(a), by },
            Node::Shift(a, by) => Check::Shift { out, a: self.of(a), by },
            Node::Message(_) | Node::Add(..) | Node::Zero(_) => {
                unreachable!("no constraint reads a hint")
            }
        }
    }
}

/// A step as one block uses it.
pub struct PlacedStep<'a> {
    /// The step.
    pub step: &'a Step,
    /// Its first committed bit, among those of all steps.
    pub first_row: usize,
    /// Its first constraint, among those of all steps.
    pub first_constraint: usize,
    /// The first committed bit of each word of the state that it starts from.
    pub state_rows: Vec<usize>,
    /// The block.
    pub block: Block,
}

impl PlacedStep<'_> {
    /// The value of a public word, given the digest's words.
    #[inline]
    pub fn public_word(&self, word: PublicWord, digest: &[u64]) -> u64 {
        match word {
            PublicWord::Constant(value) => value,
            PublicWord::Parameter(index) => self.block.parameters[usize::from(index)],
            PublicWord::Digest(index) => digest[usize::from(index)],
        }
    }

    /// Writes this block's part of `witness`, whose earlier parts are done, and of `digest`.
    pub(super) fn fill_witness(
        &self,
        message: &[u64],
        values: &mut [u64],
        witness: &mut Bits,
        digest: &mut [u64],
    ) {
        let (bits, mut row) = (self.step.bits, self.first_row);
        for (id, node) in &self.step.hints {
            let value_of = |word: Id| values[word.index()];
            values[id.index()] = match *node {
                Node::Constant(value) => value,
                Node::Parameter(word) => self.block.parameters[usize::from(word)],
                Node::State(word) => witness.get(self.state_rows[usize::from(word)], bits),
                Node::Message(word) => message[usize::from(word)],
                Node::Add(a, b) => value_of(a).wrapping_add(value_of(b)) & low_mask(bits),
                Node::Xor(a, b) => value_of(a) ^ value_of(b),
                Node::And(a, b) => value_of(a) & value_of(b),
                Node::RotateRight(a, by) => rotate_right(value_of(a), by.into(), bits),
                Node::Shift(a, by) => shift(value_of(a), by, bits),
                Node::Commit { value, ref lanes, rest } => {
                    witness.xor_at(row, lanes.len(), value_of(value) >> lanes.start);
                    row += lanes.len();
                    let mask = low_mask(lanes.len()) << lanes.start;
                    value_of(value) & mask | rest.map_or(0, value_of) & !mask
                }
                Node::Reveal { value, word } => {
                    digest[usize::from(word)] = value_of(value);
                    value_of(value)
                }
                Node::Zero(_) => unreachable!("no word reads a constraint"),
            };
        }
    }
}

//! A step as a graph of word operations, with constants folded.

use std::ops::Range;

use crate::low_mask;

/// How much of a hash is committed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Degree {
    /// One bit for each AND gate of the hash's Boolean circuit, under constraints of degree 2.
    Quadratic,
    /// Only the results of additions, or Keccak's state every six rounds. The degree is 3 for
    /// BLAKE2s, 10 for SHA-256 and 16 for Keccak.
    High,
}

/// A node's place in its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id(pub u32);

impl Id {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A word. The `value` of a committed or revealed word is a hint: it tells the prover what to
/// put there, and only the constraints hold the prover to it.
#[derive(Clone, Debug)]
pub enum Node {
    Constant(u64),
    Parameter(u8),
    /// A word that the step before committed.
    State(u8),
    /// A word of the secret, usable only in hints.
    Message(u8),
    /// An integer sum, usable only in hints.
    Add(Id, Id),
    Xor(Id, Id),
    And(Id, Id),
    RotateRight(Id, u8),
    /// Towards the high end if positive.
    Shift(Id, i8),
    /// Fresh committed bits in `lanes`, and the bits of `rest` elsewhere.
    Commit {
        value: Id,
        lanes: Range<u8>,
        rest: Option<Id>,
    },
    /// A word of the public digest.
    Reveal {
        value: Id,
        word: u8,
    },
    /// The constraint that a word is zero.
    Zero(Id),
}

impl Node {
    /// The words that a constraint on this one reads.
    #[inline(always)]
    pub fn checked_operands(&self) -> [Option<Id>; 2] {
        match *self {
            Self::Add(a, b) | Self::Xor(a, b) | Self::And(a, b) => [Some(a), Some(b)],
            Self::RotateRight(a, _) | Self::Shift(a, _) | Self::Zero(a) => [Some(a), None],
            Self::Commit { rest, .. } => [rest, None],
            _ => [None, None],
        }
    }

    /// The words that the prover reads to compute this one.
    #[inline(always)]
    pub fn computed_operands(&self) -> [Option<Id>; 2] {
        match *self {
            Self::Commit { value, rest, .. } => [Some(value), rest],
            Self::Reveal { value, .. } => [Some(value), None],
            _ => self.checked_operands(),
        }
    }

    /// The formal degree in the committed bits. It saturates, since hints may have any.
    #[inline(always)]
    pub fn degree(&self, degrees: &[u8]) -> u8 {
        let [a, b] =
            self.checked_operands().map(|operand| operand.map_or(0, |id| degrees[id.index()]));
        match self {
            Self::Message(_) | Self::Add(..) => u8::MAX,
            Self::State(_) | Self::Commit { .. } => a.max(1),
            Self::And(..) => a.saturating_add(b),
            _ => a.max(b),
        }
    }
}

pub struct Graph {
    pub form: Degree,
    pub bits: usize,
    pub nodes: Vec<Node>,
    pub and_gates: usize,
    degrees: Vec<u8>,
}

impl Graph {
    pub fn new(form: Degree, bits: usize) -> Self {
        const TYPICAL_NODES: usize = 8192;
        let nodes = Vec::with_capacity(TYPICAL_NODES);
        let degrees = Vec::with_capacity(TYPICAL_NODES);
        Self { form, bits, nodes, and_gates: 0, degrees }
    }

    #[inline(always)]
    pub fn push(&mut self, node: Node) -> Id {
        self.degrees.push(node.degree(&self.degrees));
        self.nodes.push(node);
        Id(self.nodes.len() as u32 - 1)
    }

    pub fn degree(&self, word: Id) -> u8 {
        self.degrees[word.index()]
    }

    #[inline(always)]
    pub fn constant_value(&self, word: Id) -> Option<u64> {
        match self.nodes[word.index()] {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn fixed(&mut self, value: u64) -> Id {
        self.push(Node::Constant(value & low_mask(self.bits)))
    }

    pub fn sum(&mut self, a: Id, b: Id) -> Id {
        match (self.constant_value(a), self.constant_value(b)) {
            (Some(0), _) => b,
            (_, Some(0)) => a,
            (Some(a), Some(b)) => self.fixed(a ^ b),
            _ => self.push(Node::Xor(a, b)),
        }
    }

    pub fn product(&mut self, a: Id, b: Id) -> Id {
        match (self.constant_value(a), self.constant_value(b)) {
            (Some(0), _) => a,
            (_, Some(0)) => b,
            (Some(a), Some(b)) => self.fixed(a & b),
            _ => self.push(Node::And(a, b)),
        }
    }

    pub fn not(&mut self, a: Id) -> Id {
        let ones = self.fixed(u64::MAX);
        self.sum(a, ones)
    }

    pub fn rotate(&mut self, a: Id, by: usize) -> Id {
        match self.constant_value(a) {
            _ if by == 0 => a,
            Some(value) => self.fixed(rotate_right(value, by, self.bits)),
            None => self.push(Node::RotateRight(a, by as u8)),
        }
    }

    pub fn shift(&mut self, a: Id, by: i8) -> Id {
        match self.constant_value(a) {
            Some(value) => self.fixed(shift(value, by, self.bits)),
            None => self.push(Node::Shift(a, by)),
        }
    }

    pub fn constrain_equal(&mut self, a: Id, b: Id) {
        let difference = self.sum(a, b);
        self.push(Node::Zero(difference));
    }

    /// Commits the hint `value`. The caller must constrain the result.
    pub fn commit_hint(&mut self, value: Id) -> Id {
        self.commit_lanes(value, 0..self.bits as u8, None)
    }

    /// Commits some lanes of the hint `value`. The caller must constrain the result.
    pub fn commit_lanes(&mut self, value: Id, lanes: Range<u8>, rest: Option<Id>) -> Id {
        self.push(Node::Commit { value, lanes, rest })
    }

    /// A word equal to `word` whose every bit is committed.
    pub fn commit_whole(&mut self, word: Id) -> Id {
        // A computed word is constrained in all its lanes, so more of them can be committed.
        if self.is_computed_commitment(word)
            && let Node::Commit { lanes, rest, .. } = &mut self.nodes[word.index()]
        {
            (*lanes, *rest) = (0..self.bits as u8, None);
            return word;
        }
        let copy = self.commit_hint(word);
        self.constrain_equal(copy, word);
        copy
    }

    /// Constrains `word` to equal word `index` of the digest.
    pub fn reveal(&mut self, word: Id, index: u8) {
        // The digest takes a committed word's place in its constraints, and costs no rows.
        if self.is_computed_commitment(word)
            && let Node::Commit { value, .. } = self.nodes[word.index()]
        {
            self.nodes[word.index()] = Node::Reveal { value, word: index };
        } else {
            let public = self.push(Node::Reveal { value: word, word: index });
            self.constrain_equal(public, word);
        }
    }

    fn is_computed_commitment(&self, word: Id) -> bool {
        matches!(self.nodes[word.index()], Node::Commit { value, .. } if !matches!(self.nodes[value.index()], Node::Message(_)))
    }
}

/// Rotates a word of `bits` bits by less than its width.
#[inline]
pub fn rotate_right(word: u64, by: usize, bits: usize) -> u64 {
    (word >> by | word << ((bits - by) % 64)) & low_mask(bits)
}

/// Shifts a word of `bits` bits, towards its high end if `by` is positive.
#[inline]
pub fn shift(word: u64, by: i8, bits: usize) -> u64 {
    if by < 0 { word >> -by } else { word << by & low_mask(bits) }
}

//! Bits as polynomials. A gate multiplies its operands, so their degrees add; when that would pass
//! the limit, the operand of higher degree is committed.

use super::recorder::Recorder;
use super::{Hint, Node, ONE, ZERO};
use crate::publics::PublicShape;

/// A node that the constraints hold to 0 or 1, or its inverse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bit {
    pub node: Node,
    pub is_inverted: bool,
}

impl Bit {
    pub fn constant(value: bool) -> Self {
        Self { node: ZERO, is_inverted: value }
    }

    pub fn of(node: Node) -> Self {
        Self { node, is_inverted: false }
    }

    pub fn as_constant(self) -> Option<bool> {
        (self.node == ZERO).then_some(self.is_inverted)
    }

    pub fn inverted_if(self, invert: bool) -> Self {
        Self { is_inverted: self.is_inverted != invert, ..self }
    }
}

pub struct BitRecorder {
    pub recorder: Recorder,
    degree_limit: u8,
    /// For each node that has been committed, the value that stands for it from then on.
    stand_ins: Vec<Option<Node>>,
}

impl BitRecorder {
    pub fn new(public_bits: usize, degree_limit: u8) -> Self {
        Self {
            recorder: Recorder::new(PublicShape::Bits(public_bits)),
            degree_limit,
            stand_ins: Vec::new(),
        }
    }

    /// Bit `index` of the inputs. The verifier holds a public one to 0 or 1.
    pub fn input(&mut self, index: usize, is_public: bool) -> Bit {
        let hint = Some(Hint::Input { start: index as u32, bits: 1 });
        if is_public {
            return Bit::of(self.recorder.public(hint));
        }
        let node = self.recorder.commit(hint);
        self.require_below(node, 2);
        Bit::of(node)
    }

    /// Makes `bit` the next public bit.
    pub fn output(&mut self, bit: Bit) {
        let node = self.sum([(1, bit)]);
        let public = self.recorder.public(Some(Hint::PartOf { node, shift: 0, bits: 1 }));
        self.require_equal(node, public);
    }

    /// Requires `node` to be one of the integers below `bound`.
    pub fn require_below(&mut self, node: Node, bound: usize) {
        let product = (1..bound as i64).fold(node, |product, root| {
            let factor = self.recorder.sum([(1, node), (-root, ONE)]);
            self.recorder.mul_add(product, factor, ZERO)
        });
        self.recorder.require_zero(product);
    }

    /// The sum of multiples of bits.
    pub fn sum(&mut self, terms: impl IntoIterator<Item = (i64, Bit)>) -> Node {
        let (mut constant, mut nodes) = (0, Vec::new());
        for (weight, bit) in terms {
            constant += if bit.is_inverted { weight } else { 0 };
            if bit.node != ZERO {
                nodes
                    .push((if bit.is_inverted { -weight } else { weight }, self.current(bit).node));
            }
        }
        nodes.extend((constant != 0).then_some((constant, ONE)));
        match nodes[..] {
            [(1, node)] => node,
            _ => self.recorder.sum(nodes),
        }
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.as_constant(), b.as_constant()) {
            (Some(constant), _) => b.inverted_if(constant),
            (_, Some(constant)) => a.inverted_if(constant),
            _ => {
                let [a, b] = self.fit(a, b);
                Bit::of(self.recorder.xor(a.node, b.node))
                    .inverted_if(a.is_inverted != b.is_inverted)
            }
        }
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match b.as_constant() {
            Some(_) => self.choose(b, a, Bit::constant(false)),
            None => self.choose(a, b, Bit::constant(false)),
        }
    }

    /// condition·(if_set − if_clear) + if_clear.
    pub fn choose(&mut self, condition: Bit, if_set: Bit, if_clear: Bit) -> Bit {
        match (condition.as_constant(), if_set.as_constant(), if_clear.as_constant()) {
            (Some(is_set), ..) => {
                if is_set {
                    if_set
                } else {
                    if_clear
                }
            }
            (_, Some(set), Some(clear)) => {
                if set == clear {
                    if_set
                } else {
                    condition.inverted_if(clear)
                }
            }
            _ => {
                let [condition, if_set] = self.fit(condition, if_set);
                let [condition, if_clear] = self.fit(condition, if_clear);
                let condition = self.sum([(1, condition)]);
                let difference = self.sum([(1, if_set), (-1, if_clear)]);
                let if_clear =
                    if if_clear == Bit::constant(false) { ZERO } else { self.sum([(1, if_clear)]) };
                Bit::of(self.recorder.mul_add(condition, difference, if_clear))
            }
        }
    }

    fn current(&self, bit: Bit) -> Bit {
        Bit {
            node: self.stand_ins.get(bit.node as usize).copied().flatten().unwrap_or(bit.node),
            ..bit
        }
    }

    /// `a` and `b`, with degrees that add up to at most the limit.
    fn fit(&mut self, a: Bit, b: Bit) -> [Bit; 2] {
        loop {
            let [a, b] = [a, b].map(|bit| self.current(bit));
            let [first, second] = [a, b].map(|bit| self.recorder.degree(bit.node));
            if first + second <= self.degree_limit {
                return [a, b];
            }
            // It equals a function of bits whose values are bits, so it needs no check of its own.
            let node = if first >= second { a.node } else { b.node };
            let stand_in = self.recorder.commit(Some(Hint::PartOf { node, shift: 0, bits: 1 }));
            self.require_equal(node, stand_in);
            self.stand_ins.resize(self.stand_ins.len().max(node as usize + 1), None);
            self.stand_ins[node as usize] = Some(stand_in);
        }
    }

    fn require_equal(&mut self, a: Node, b: Node) {
        let difference = self.recorder.sum([(1, a), (-1, b)]);
        self.recorder.require_zero(difference);
    }
}

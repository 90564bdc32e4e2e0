//! What each word operation commits and constrains, in each form.

use super::Degree;
use super::graph::{Graph, Id, Node};
use crate::words::Words;

impl Words for Graph {
    type Word = Id;

    fn constant(&mut self, value: u64, bits: usize) -> Id {
        debug_assert_eq!(bits, self.bits);
        self.fixed(value)
    }

    fn xor(&mut self, a: &Id, b: &Id) -> Id {
        self.sum(*a, *b)
    }

    fn choose(&mut self, condition: &Id, if_set: &Id, if_clear: &Id) -> Id {
        let difference = self.sum(*if_set, *if_clear);
        self.sum_with_product(*if_clear, *condition, difference)
    }

    /// p + (p + q)(p + r), with p of the lowest degree, since it is in both factors.
    fn majority(&mut self, a: &Id, b: &Id, c: &Id) -> Id {
        let mut operands = [*a, *b, *c];
        operands.sort_by_key(|&word| self.degree(word));
        let [p, q, r] = operands;
        let (first, second) = (self.sum(p, q), self.sum(p, r));
        self.sum_with_product(p, first, second)
    }

    fn chi(&mut self, a: &Id, b: &Id, c: &Id) -> Id {
        let not_b = self.not(*b);
        self.sum_with_product(*a, not_b, *c)
    }

    fn add(&mut self, operands: &[&Id]) -> Id {
        self.add_with_carry(operands.iter().map(|&&word| word), false)
    }

    fn add_twice(&mut self, shared: &[&Id], first: &Id, second: &[&Id]) -> [Id; 2] {
        if self.form == Degree::Quadratic {
            let shared = self.add(shared);
            return [self.add(&[&shared, first]), self.add(&[&[&shared], second].concat())];
        }
        // The first sum is committed, so subtracting from it starts again from degree 1.
        let first_sum = self.add(&[shared, &[first]].concat());
        let operands =
            [first_sum, self.not(*first)].into_iter().chain(second.iter().map(|&&word| word));
        [first_sum, self.add_with_carry(operands, true)]
    }

    fn rotate_right(&mut self, a: &Id, bits: usize) -> Id {
        self.rotate(*a, bits)
    }

    fn shift_right(&mut self, a: &Id, bits: usize) -> Id {
        self.shift(*a, -(bits as i8))
    }

    fn keccak_f(&mut self, state: &[Id]) -> Option<Vec<Id>> {
        let is_constant = state.iter().all(|&lane| self.degree(lane) == 0);
        (self.form == Degree::High && !is_constant)
            .then(|| super::keccak::permute_in_segments(self, state.to_vec()).to_vec())
    }
}

impl Graph {
    /// a + b·c, which the quadratic form commits.
    fn sum_with_product(&mut self, a: Id, b: Id, c: Id) -> Id {
        let product = self.product(b, c);
        let result = self.sum(a, product);
        if self.form == Degree::High || self.degree(result) < 2 {
            return result;
        }
        self.and_gates += self.bits;
        self.commit_whole(result)
    }

    fn add_with_carry(&mut self, operands: impl Iterator<Item = Id>, carry: bool) -> Id {
        let (mut constant, mut words) = (0u64, Vec::new());
        for operand in operands {
            match self.constant_value(operand) {
                Some(value) => constant = constant.wrapping_add(value),
                None => words.push(operand),
            }
        }
        // A carry-save adder has room for the carry; otherwise the constant takes it.
        let carry_fits = self.form == Degree::High && constant == 0 && words.len() >= 3;
        let constant = self.fixed(constant.wrapping_add(u64::from(carry && !carry_fits)));
        if self.constant_value(constant) != Some(0) || words.is_empty() {
            words.push(constant);
        }

        if self.form == Degree::High {
            self.save_carries(&mut words, carry && carry_fits);
        }
        match words[..] {
            [word] if self.degree(word) > 1 => self.commit_whole(word),
            _ => words[1..].iter().fold(words[0], |sum, &word| self.add_two(sum, word)),
        }
    }

    /// Reduces a sum to two words, committing nothing. Each adder takes the three operands of the
    /// lowest degree.
    fn save_carries(&mut self, words: &mut Vec<Id>, mut carry_in: bool) {
        while words.len() > 2 {
            words.sort_by_key(|&word| self.degree(word));
            let [p, q, r] = [words[0], words[1], words[2]];
            let (first, second) = (self.sum(p, q), self.sum(p, r));
            let majority = self.sum_with_product(p, first, second);
            let carries = self.shift(majority, 1);
            let lowest = self.fixed(std::mem::take(&mut carry_in).into());
            let outputs = [self.sum(first, r), self.sum(carries, lowest)];
            words.splice(..3, outputs);
        }
    }

    /// Commits s = x + y. The carries are c = s ⊕ x ⊕ y, and must be the majority of x, y and c
    /// shifted up by one, which fixes s bit by bit from the lowest.
    fn add_two(&mut self, a: Id, b: Id) -> Id {
        let (x, y) = if self.degree(a) <= self.degree(b) { (a, b) } else { (b, a) };
        let hint = self.push(Node::Add(x, y));
        let half_sum = self.sum(x, y);
        let sum = if self.degree(half_sum) <= 1 {
            // No carry reaches the lowest bit, so it needs no commitment.
            self.commit_lanes(hint, 1..self.bits as u8, Some(half_sum))
        } else {
            self.commit_hint(hint)
        };
        if self.form == Degree::Quadratic {
            self.and_gates += self.bits - 1;
        }

        // y + (y + x)(y + c), where y + c = s + x keeps y's degree out of the second factor.
        let y_plus_carries = self.sum(sum, x);
        let outvoted = self.product(half_sum, y_plus_carries);
        let majority = self.sum(y, outvoted);
        let (expected, carries) = (self.shift(majority, 1), self.sum(sum, half_sum));
        self.constrain_equal(expected, carries);
        sum
    }
}

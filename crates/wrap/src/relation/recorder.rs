//! Writes a program, and keeps the degree of each node in the witness.

use ark_bn254::Fr;
use ark_ff::Field;
use foldhash::HashMap;
use tacit_circuit::r1cs::MAX_ROWS;
use tacit_core::Result;

use super::{Hint, Node, Program, Relation, Step};
use crate::Layout;
use crate::layout::Size;
use crate::publics::PublicShape;

/// A committed value costs at least this many rows: its share of a stream and of two hashes.
const LEAST_ROWS_PER_VALUE: usize = 148;

pub struct Recorder {
    program: Program,
    degrees: Vec<u8>,
    place_of: HashMap<Fr, u32>,
    place_of_integer: HashMap<i64, u32>,
    size: Size,
}

impl Recorder {
    pub fn new(publics: PublicShape) -> Self {
        let mut recorder = Self {
            program: Program::default(),
            degrees: vec![0; 2],
            place_of: HashMap::default(),
            place_of_integer: HashMap::default(),
            // A lower degree would leave no mask on the polynomial.
            size: Size { committed: 0, degree: 2, products: 0, constraints: 0, publics },
        };
        for coefficient in [Fr::ONE, -Fr::ONE] {
            recorder.place(coefficient);
        }
        recorder
    }

    pub fn degree(&self, node: Node) -> u8 {
        self.degrees[node as usize]
    }

    /// The next committed value. Nothing constrains it yet.
    pub fn commit(&mut self, hint: Option<Hint>) -> Node {
        self.program.hints.extend(hint);
        self.size.committed += 1;
        self.push(Step::Committed, 1)
    }

    /// The next public value.
    pub fn public(&mut self, hint: Option<Hint>) -> Node {
        self.program.hints.extend(hint);
        self.push(Step::Public, 0)
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = (i64, Node)>) -> Node {
        let start = self.program.terms.len();
        for (integer, node) in terms {
            let place = self.place_of_integer.get(&integer).copied().unwrap_or_else(|| {
                let place = self.place(integer.into());
                self.place_of_integer.insert(integer, place);
                place
            });
            self.program.terms.push([node, place]);
        }
        self.end_sum(start)
    }

    pub fn weighted_sum(&mut self, terms: impl IntoIterator<Item = (Fr, Node)>) -> Node {
        let start = self.program.terms.len();
        for (coefficient, node) in terms {
            let place = self.place(coefficient);
            self.program.terms.push([node, place]);
        }
        self.end_sum(start)
    }

    /// a·b + c.
    pub fn mul_add(&mut self, a: Node, b: Node, c: Node) -> Node {
        self.size.products += 1;
        self.push(Step::MulAdd([a, b, c]), self.degree(c).max(self.degree(a) + self.degree(b)))
    }

    pub fn xor(&mut self, a: Node, b: Node) -> Node {
        self.size.products += 1;
        self.push(Step::Xor([a, b]), self.degree(a) + self.degree(b))
    }

    pub fn require_zero(&mut self, node: Node) {
        self.size.constraints += 1;
        self.size.degree = self.size.degree.max(self.degree(node).into());
        self.program.constraints.push(node);
    }

    /// Once the circuit is sure to be over the limit, its layout: in proportion, if only `done` of
    /// the `total` parts are recorded.
    pub fn check_room(&self, done: usize, total: usize) -> Result<(), Layout> {
        let Size { committed, products, constraints, .. } = self.size;
        if LEAST_ROWS_PER_VALUE * committed + products + constraints <= MAX_ROWS {
            return Ok(());
        }
        let [committed, products, constraints] = [committed, products, constraints]
            .map(|count| (count as u64 * total as u64 / done.max(1) as u64) as usize);
        Err(Layout::new(Size { committed, products, constraints, ..self.size }))
    }

    pub fn layout(&self) -> Layout {
        Layout::new(self.size)
    }

    pub fn finish(self) -> Result<Relation> {
        let layout = self.layout();
        if layout.circuit_rows() > MAX_ROWS {
            return Err(layout.over_the_limit());
        }
        Ok(Relation::new(self.program, layout))
    }

    fn place(&mut self, coefficient: Fr) -> u32 {
        let coefficients = &mut self.program.coefficients;
        *self.place_of.entry(coefficient).or_insert_with(|| {
            coefficients.push(coefficient);
            coefficients.len() as u32 - 1
        })
    }

    fn end_sum(&mut self, start: usize) -> Node {
        let terms = &self.program.terms[start..];
        let degree = terms.iter().map(|&[node, _]| self.degree(node)).max().unwrap_or(0);
        self.push(Step::Sum(terms.len() as u32), degree)
    }

    fn push(&mut self, step: Step, degree: u8) -> Node {
        self.program.steps.push(step);
        self.degrees.push(degree);
        self.degrees.len() as Node - 1
    }
}

//! Relations: polynomials in committed and public values, as straight-line programs.

mod bits;
mod gates;
mod on_lanes;
mod recorder;
mod rows;
mod solver;
mod words;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, PrimeField};
use tacit_core::{Result, memory};
use tacit_kernels::KernelField;

use crate::Layout;
use crate::machine::Machine;
use crate::publics::PublicShape;

/// A value of the program: the constants 0 and 1, then the result of each step.
type Node = u32;
const ZERO: Node = 0;
const ONE: Node = 1;

/// The first two coefficients, which need no product.
const PLUS: u32 = 0;
const MINUS: u32 = 1;

#[derive(Clone, Copy)]
enum Step {
    /// The next value of the witness.
    Committed,
    /// The next public value.
    Public,
    /// The sum of the next so many terms.
    Sum(u32),
    /// a·b + c.
    MulAdd([Node; 3]),
    /// a + b − 2ab.
    Xor([Node; 2]),
}

/// Where the client finds a committed or public value that is a small integer.
#[derive(Clone, Copy)]
enum Hint {
    Input { start: u32, bits: u8 },
    PartOf { node: Node, shift: u8, bits: u8 },
}

#[derive(Default)]
struct Program {
    steps: Vec<Step>,
    /// Each term's node, and the place of its coefficient.
    terms: Vec<[u32; 2]>,
    coefficients: Vec<Fr>,
    /// The nodes that must be zero.
    constraints: Vec<Node>,
    /// One for each committed or public value, in the order of their steps. A constraint system's
    /// witness is given whole, so it has none.
    hints: Vec<Hint>,
}

/// What a client proves.
pub struct Relation {
    program: Program,
    layout: Layout,
    identifier: Fr,
}

impl Relation {
    fn new(program: Program, layout: Layout) -> Self {
        Self { identifier: program.identifier(&layout), program, layout }
    }

    /// The sizes of its proofs and of their verifier.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn identifier(&self) -> Fr {
        self.identifier
    }

    /// Refuses work that holds every node at once, at `bytes` each, if it would not fit in memory.
    pub fn require_memory(&self, bytes: usize) -> Result<()> {
        let nodes = bytes as u64 * self.program.steps.len() as u64;
        memory::require(nodes + 8 * self.layout.proof_bytes() as u64, "this relation")
    }

    /// The constraints' values, folded by `chi`.
    pub(crate) fn batched<M: Machine>(
        &self,
        machine: &mut M,
        publics: &[M::Value],
        witness: &[M::Value],
        chi: &M::Value,
    ) -> M::Value {
        let nodes = self.program.run_on(machine, publics, witness);
        machine.horner(self.program.constraints.iter().map(|&node| &nodes[node as usize]), chi)
    }

    /// This relation under a weak code.
    #[cfg(test)]
    pub(crate) fn with_layout(self, rows: usize, parity_columns: usize) -> Self {
        Self::new(self.program, Layout::with(self.layout.size, rows, parity_columns))
    }
}

impl Program {
    /// Every node.
    fn run_on<M: Machine>(
        &self,
        machine: &mut M,
        publics: &[M::Value],
        witness: &[M::Value],
    ) -> Vec<M::Value> {
        let (mut publics, mut witness) = (publics.iter(), witness.iter());
        let mut nodes = Vec::with_capacity(2 + self.steps.len());
        let mut terms = self.terms.iter();
        nodes.extend([Fr::ZERO, Fr::ONE].map(M::Value::from));
        for &step in &self.steps {
            let at = |node: Node| &nodes[node as usize];
            let value = match step {
                Step::Committed => witness.next().expect("the layout gives their number").clone(),
                Step::Public => publics.next().expect("the layout gives their number").clone(),
                Step::Sum(count) => terms.by_ref().take(count as usize).fold(
                    at(ZERO).clone(),
                    |sum, &[node, coefficient]| match coefficient {
                        PLUS => sum + at(node),
                        MINUS => sum - at(node),
                        _ if node == ONE => sum + self.coefficients[coefficient as usize],
                        _ => sum + &(at(node).clone() * self.coefficients[coefficient as usize]),
                    },
                ),
                Step::MulAdd([a, b, c]) => machine.mul_add(at(a), at(b), at(c)),
                Step::Xor([a, b]) => {
                    machine.mul_add(at(a), &(at(ONE).clone() - at(b) - at(b)), at(b))
                }
            };
            nodes.push(value);
        }
        nodes
    }

    /// The first 31 bytes of a hash of the program, its public values' shape and the layout.
    fn identifier(&self, layout: &Layout) -> Fr {
        let steps = Vec::from_iter(self.steps.iter().map(|step| match *step {
            Step::Committed => [0, 0, 0, 0],
            Step::Public => [1, 0, 0, 0],
            Step::Sum(count) => [2, count, 0, 0],
            Step::MulAdd([a, b, c]) => [3, a, b, c],
            Step::Xor([a, b]) => [4, a, b, 0],
        }));
        let [bits, elements] = match layout.size.publics {
            PublicShape::Bits(bits) => [bits, 0],
            PublicShape::Elements(elements) => [0, elements],
        };
        let sizes = [
            bits,
            elements,
            layout.committed(),
            layout.size.degree,
            layout.rows,
            layout.parity_columns,
        ]
        .map(|size| size as u64);
        let coefficients = Vec::from_iter(self.coefficients.iter().map(Fr::to_raw));
        let parts: [&[u8]; 5] = [
            bytemuck::cast_slice(&steps),
            bytemuck::cast_slice(&self.terms),
            bytemuck::cast_slice(&coefficients),
            bytemuck::cast_slice(&self.constraints),
            bytemuck::cast_slice(&sizes),
        ];
        let mut hasher = blake3::Hasher::new_derive_key("tacit wrap relation 1");
        for part in parts {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(blake3::hash(part).as_bytes());
        }
        Fr::from_le_bytes_mod_order(&hasher.finalize().as_bytes()[..31])
    }
}

/// A relation with its public values.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// The relation.
    pub relation: &'a Relation,
    /// What [`public_elements`](crate::public_elements) gives.
    pub publics: &'a [Fr],
}

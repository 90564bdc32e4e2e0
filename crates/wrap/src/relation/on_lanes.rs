//! Runs a program for the client. A node has a register only while it is needed, so that they all stay in cache.

use bytemuck::TransparentWrapper;
use tacit_kernels::{Instruction, Kernels, RegisterProgram, SecretBuffer};

use super::{MINUS, Node, ONE, PLUS, Program, Relation, Step, ZERO};
use crate::Scalar;

const PIECE: usize = 512;
const NO_REGISTER: u32 = u32::MAX;

impl Relation {
    /// The constraints' values on w + X·y at X = 0, 1, …, D, leaving nothing else of that `line` in memory.
    pub(crate) fn constraints_on_line(
        &self,
        kernels: Kernels,
        publics: &[Scalar],
        line: [&[Scalar]; 2],
    ) -> Vec<SecretBuffer<Scalar>> {
        let program = &self.program;
        let (register_of, registers) = program.allocate();
        let compiled = RegisterProgram {
            registers,
            outputs: program.constraints.len(),
            constants: &[Scalar::wrap_slice(&program.coefficients), publics].concat(),
            listing: &|run| program.list(&register_of, run),
        };
        compiled.on_line(kernels, line, self.layout.size.degree + 1)
    }
}

impl Program {
    /// Each node's register, which is none of its operands', and how many there are. Going backwards, a node takes
    /// one at its last use and gives it back where it is made.
    fn allocate(&self) -> (Vec<u32>, usize) {
        let mut register_of = vec![NO_REGISTER; 2 + self.steps.len()];
        register_of[..2].copy_from_slice(&[ZERO, ONE]);
        let (mut free, mut count, mut terms) = (Vec::new(), 2, self.terms.iter().rev());
        for (place, step) in self.steps.iter().enumerate().rev() {
            let mut need = |node: Node| {
                if register_of[node as usize] == NO_REGISTER {
                    register_of[node as usize] = free.pop().unwrap_or(count);
                    count = count.max(register_of[node as usize] + 1);
                }
            };
            need(2 + place as Node);
            match *step {
                Step::Committed | Step::Public => (),
                Step::Sum(length) => {
                    terms.by_ref().take(length as usize).for_each(|&[node, _]| need(node))
                }
                Step::MulAdd(operands) => operands.into_iter().for_each(need),
                Step::Xor(operands) => operands.into_iter().for_each(need),
            }
            free.push(register_of[2 + place]);
        }
        (register_of, count as usize)
    }

    /// The public values are the constants after the coefficients.
    fn list(&self, register_of: &[u32], run: &mut dyn FnMut(&[Instruction])) {
        let at = |node: Node| register_of[node as usize];
        let (mut piece, mut terms) = (Vec::with_capacity(2 * PIECE), self.terms.iter());
        let (mut inputs, mut publics) = (0.., self.coefficients.len() as u32..);
        let mut constraints = (0..).zip(&self.constraints).peekable();
        for (node, &step) in (2..).zip(&self.steps) {
            let to = at(node);
            match step {
                Step::Committed => {
                    piece.extend(inputs.next().map(|index| Instruction::Input([to, index])))
                }
                Step::Public => piece.extend(
                    publics.next().map(|index| Instruction::AddConstant([to, ZERO, index])),
                ),
                Step::Sum(length) => {
                    let mut sum = ZERO;
                    for &[node, coefficient] in terms.by_ref().take(length as usize) {
                        piece.push(match coefficient {
                            PLUS if sum == ZERO => {
                                sum = at(node);
                                continue;
                            }
                            PLUS => Instruction::Add([to, sum, at(node)]),
                            MINUS => Instruction::Sub([to, sum, at(node)]),
                            _ if node == ONE => Instruction::AddConstant([to, sum, coefficient]),
                            _ => Instruction::AddMultiple([to, sum, at(node), coefficient]),
                        });
                        sum = to;
                    }
                    piece.extend((sum != to).then_some(Instruction::Add([to, sum, ZERO])));
                }
                Step::MulAdd([a, b, c]) => {
                    piece.push(Instruction::MulAdd([to, at(a), at(b), at(c)]))
                }
                Step::Xor([a, b]) => piece.extend([
                    Instruction::Sub([to, ONE, at(b)]),
                    Instruction::Sub([to, to, at(b)]),
                    Instruction::MulAdd([to, at(a), to, at(b)]),
                ]),
            }
            while let Some((index, _)) =
                constraints.next_if(|&(_, &constrained)| constrained == node)
            {
                piece.push(Instruction::Output([index, to]));
            }
            if piece.len() >= PIECE {
                run(&piece);
                piece.clear();
            }
        }
        assert!(
            constraints.next().is_none(),
            "constraints are recorded in the order of their nodes"
        );
        run(&piece);
    }
}

//! The witness of a relation on bits. Its hinted nodes are small integers, and its coefficients are sixths of small
//! integers, so they can be worked out modulo a prime of one word.

use ark_bn254::Fr;
use ark_ff::PrimeField;
use tacit_circuit::Bits;
use tacit_circuit::r1cs::Witness;
use tacit_kernels::SecretBuffer;
use zeroize::Zeroizing;

use super::{Hint, Node, Relation, Step};
use crate::Scalar;

const BITS: u32 = 61;
const PRIME: u64 = (1 << BITS) - 1;
const SIXTH: u64 = PRIME - (PRIME - 1) / 6;

impl Relation {
    /// The witness and the public bits of a relation on bits, for all its inputs end to end, in
    /// time independent of them.
    pub fn solve(&self, inputs: &Bits) -> (Witness<Fr>, Bits) {
        let program = &self.program;
        let coefficients = Vec::from_iter(program.coefficients.iter().map(residue));
        let mut witness = Zeroizing::new(Vec::with_capacity(self.layout.committed()));
        let (mut hints, mut terms, mut public) =
            (program.hints.iter(), program.terms.iter(), Vec::new());
        let mut nodes = SecretBuffer::filled(2 + program.steps.len(), 0);
        nodes[1] = 1;
        for (node, &step) in (2..).zip(&program.steps) {
            let at = |node: Node| nodes[node as usize];
            nodes[node] = match step {
                Step::Committed | Step::Public => {
                    let integer = match *hints
                        .next()
                        .expect("a relation on bits has a hint for each value")
                    {
                        Hint::Input { start, bits } => inputs.get(start as usize, bits.into()),
                        Hint::PartOf { node, shift, bits } => at(node) >> shift & ((1 << bits) - 1),
                    };
                    match step {
                        Step::Public => public.push(integer as u8),
                        _ => witness.push(Scalar::from_u64(integer).0),
                    }
                    integer
                }
                Step::Sum(length) => {
                    let terms = terms.by_ref().take(length as usize);
                    terms.fold(0, |sum, &[node, place]| {
                        mul_add(at(node), coefficients[place as usize], sum)
                    })
                }
                Step::MulAdd([a, b, c]) => mul_add(at(a), at(b), at(c)),
                Step::Xor([a, b]) => at(a) ^ at(b),
            };
        }
        (witness, Bits::pack(&public))
    }
}

/// a·b + c, below the prime, with no branch.
fn mul_add(a: u64, b: u64, c: u64) -> u64 {
    let wide = u128::from(a).wrapping_mul(b.into()).wrapping_add(c.into());
    let folded = (wide as u64 & PRIME).wrapping_add((wide >> BITS) as u64);
    folded.wrapping_add(folded.wrapping_add(1) >> BITS) & PRIME
}

fn residue(coefficient: &Fr) -> u64 {
    let sixths = *coefficient * Fr::from(6);
    match [sixths, -sixths].map(|value| value.into_bigint().0) {
        [[sixths @ ..PRIME, 0, 0, 0], _] => mul_add(sixths, SIXTH, 0),
        [_, [sixths @ ..PRIME, 0, 0, 0]] => mul_add(PRIME - sixths, SIXTH, 0),
        _ => unreachable!("a relation on bits has no other coefficient"),
    }
}

//! Az, Bz and Cz, for the prover's wires or for the verifier's weights.

use tacit_circuit::r1cs::{Rows, Term};
use tacit_kernels::{SecretBuffer, tasks};

use crate::circuit::Circuit;
use crate::{Scalar, short};

/// Marks a wire that is neither 0 nor 1.
const NO_BIT: u8 = 2;
/// Sums of bits that are nearer to zero than this come from a table.
const TINY: i64 = 16;

pub struct Products<'a> {
    rows: &'a Rows<'a, ark_bn254::Fr>,
    short: &'a [i64],
    wires: &'a [Scalar],
    /// x₁ and x₂.
    blinders: [Scalar; 2],
    /// Each wire as a bit, if most are bits.
    bits: Option<SecretBuffer<u8>>,
    tiny: [Scalar; 2 * TINY as usize],
}

impl<'a> Products<'a> {
    pub fn new(circuit: &'a Circuit, wires: &'a [Scalar], blinders: [Scalar; 2]) -> Self {
        let tiny = std::array::from_fn(|place| ark_bn254::Fr::from(place as i64 - TINY).into());
        let bit = |wire: &Scalar| {
            u8::from(*wire == Scalar::ONE)
                + NO_BIT * u8::from(*wire != Scalar::ONE && *wire != Scalar::ZERO)
        };
        let sample = wires.iter().step_by(1 + wires.len() / 64);
        let bits = (2 * sample.clone().filter(|&wire| bit(wire) != NO_BIT).count() > sample.len())
            .then(|| {
                let mut bits = SecretBuffer::zeroed(wires.len());
                tasks::each(
                    bits.chunks_mut(1 << 13).zip(wires.chunks(1 << 13)),
                    |(bits, wires)| {
                        bits.iter_mut().zip(wires).for_each(|(out, wire)| *out = bit(wire));
                    },
                );
                bits
            });
        Self { rows: circuit.rows(), short: &circuit.short, wires, blinders, bits, tiny }
    }

    /// Writes the rows from `first` on to the three parts of `sides`, which start as zeros.
    pub fn fill(&self, first: usize, sides: &mut [Scalar]) {
        let (rows, length) = (self.rows, sides.len() / 3);
        for row in first..rows.len().min(first + length) {
            for (side, terms) in rows.row(row).into_iter().enumerate() {
                sides[side * length + row - first] =
                    self.sum_of_bits(terms).unwrap_or_else(|| self.sum(terms));
            }
        }
        // The rows x₁ × 0 = 0 and 0 × x₂ = 0.
        for (side, &blinder) in self.blinders.iter().enumerate() {
            if (first..first + length).contains(&(rows.len() + side)) {
                sides[side * length + rows.len() + side - first] = blinder;
            }
        }
    }

    #[inline(always)]
    fn sum_of_bits(&self, terms: &[Term]) -> Option<Scalar> {
        let bits = self.bits.as_deref().filter(|_| terms.len() <= 1 << 13)?;
        let (mut sum, mut faults) = (0, 0);
        for term in terms {
            let (factor, bit) = (self.short[term.coefficient as usize], bits[term.wire as usize]);
            sum += factor * i64::from(bit);
            faults |= bit & NO_BIT | u8::from(factor == 0);
        }
        let tiny = || self.tiny.get(usize::try_from(sum + TINY).ok()?).copied();
        (faults == 0).then(|| tiny().unwrap_or_else(|| ark_bn254::Fr::from(sum).into()))
    }

    #[inline(always)]
    fn sum(&self, terms: &[Term]) -> Scalar {
        match terms {
            [] => Scalar::ZERO,
            [term] if self.short[term.coefficient as usize] == 1 => self.wires[term.wire as usize],
            _ if terms.len() <= short::MOST_TERMS => self.short_sum(terms),
            _ => terms.chunks(short::MOST_TERMS).map(|terms| self.short_sum(terms)).sum(),
        }
    }

    #[inline(never)]
    fn short_sum(&self, terms: &[Term]) -> Scalar {
        let (mut sum, mut has_long) = (short::Sum::ZERO, false);
        for term in terms {
            let factor = self.short[term.coefficient as usize];
            sum.add(factor, &self.wires[term.wire as usize]);
            has_long |= factor == 0;
        }
        let sum = sum.finish();
        if !has_long {
            return sum;
        }
        let long = terms.iter().filter(|term| self.short[term.coefficient as usize] == 0);
        long.fold(sum, |sum, term| {
            sum + self.wires[term.wire as usize] * self.rows.coefficient(term)
        })
    }
}

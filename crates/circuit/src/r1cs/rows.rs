//! Sparse rows, at eight bytes a term: a circuit has few distinct coefficients.

use std::borrow::Cow;

use ark_ff::{BigInteger, PrimeField};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use zeroize::Zeroizing;

/// A value for every wire. It is wiped when dropped.
pub type Witness<F> = Zeroizing<Vec<F>>;

const ROWS_PER_TASK: usize = 1024;

/// A wire times a coefficient.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Term {
    /// The wire.
    pub wire: u32,
    /// An index among the coefficients.
    pub coefficient: u32,
}

/// The three sides of every row, end to end.
#[derive(Clone)]
pub struct Rows<'a, F: Clone> {
    /// Where the terms of each row's A, B and C end.
    pub ends: Cow<'a, [[u32; 3]]>,
    /// The terms.
    pub terms: Cow<'a, [Term]>,
    /// The distinct coefficients.
    pub coefficients: Cow<'a, [F]>,
}

impl<F: PrimeField> Rows<'_, F> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// These rows, borrowed.
    pub fn view(&self) -> Rows<'_, F> {
        Rows {
            ends: Cow::Borrowed(&self.ends),
            terms: Cow::Borrowed(&self.terms),
            coefficients: Cow::Borrowed(&self.coefficients),
        }
    }

    /// The terms of a row's A, B and C.
    #[inline]
    pub fn row(&self, row: usize) -> [&[Term]; 3] {
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous][2]);
        let [a, b, c] = self.ends[row];
        [(start, a), (a, b), (b, c)].map(|(start, end)| &self.terms[start as usize..end as usize])
    }

    /// A term's coefficient.
    #[inline]
    pub fn coefficient(&self, term: &Term) -> F {
        self.coefficients[term.coefficient as usize]
    }

    /// The value of `terms`, for these values of the wires.
    pub fn sum(&self, terms: &[Term], wire: impl Fn(usize) -> F) -> F {
        let term = |term: &Term| match (wire(term.wire as usize), self.coefficient(term)) {
            (value, coefficient) if coefficient == F::ONE => value,
            (value, coefficient) => value * coefficient,
        };
        terms.iter().map(term).sum()
    }

    /// Whether every index is in range. Rows from a file must pass before any other use.
    pub fn is_well_formed(&self, wires: usize) -> bool {
        let ends = self.ends.as_flattened();
        let largest = |terms: &[Term]| {
            terms.iter().fold([0, 0], |[wire, coefficient], term| {
                [term.wire.max(wire), term.coefficient.max(coefficient)]
            })
        };
        let in_range = |[wire, coefficient]: [u32; 2]| {
            (wire as usize) < wires && (coefficient as usize) < self.coefficients.len()
        };
        ends.is_sorted()
            && ends.last().map_or(0, |&end| end as usize) == self.terms.len()
            && self.terms.par_chunks(1 << 16).map(largest).all(in_range)
    }

    /// A·w, B·w and C·w. Small multiples of bits, which are all that a hash has, add as integers.
    pub fn evaluate(&self, witness: &[F]) -> [Witness<F>; 3] {
        const NOT_A_BIT: u8 = 2;
        let bit_of =
            |value: &F| if *value == F::ONE { 1 } else { NOT_A_BIT * u8::from(!value.is_zero()) };
        let bits = Zeroizing::new(Vec::from_par_iter(
            witness.par_iter().with_min_len(1 << 14).map(bit_of),
        ));
        let small: Vec<Option<i64>> = self
            .coefficients
            .par_iter()
            .with_min_len(1 << 10)
            .map(|&value| as_small(value))
            .collect();
        let tiny: Vec<F> = (-8..8).map(F::from).collect();

        let sum = |terms: &[Term]| {
            let (mut integer, mut element) = (0i128, None);
            for term in terms {
                let wire = term.wire as usize;
                match (small[term.coefficient as usize], bits[wire]) {
                    (Some(coefficient), bit @ ..NOT_A_BIT) => {
                        integer += i128::from(coefficient * i64::from(bit))
                    }
                    (Some(1), _) => *element.get_or_insert(F::ZERO) += witness[wire],
                    _ => *element.get_or_insert(F::ZERO) += witness[wire] * self.coefficient(term),
                }
            }
            let integer = usize::try_from(integer + 8)
                .ok()
                .and_then(|index| tiny.get(index).copied())
                .unwrap_or_else(|| integer.into());
            element.map_or(integer, |element| element + integer)
        };

        let zeros = || {
            Zeroizing::new(Vec::from_par_iter(
                rayon::iter::repeat_n(F::ZERO, self.len()).with_min_len(1 << 14),
            ))
        };
        let [mut a, mut b, mut c] = [(); 3].map(|()| zeros());
        (&mut a[..], &mut b[..], &mut c[..])
            .into_par_iter()
            .with_min_len(ROWS_PER_TASK)
            .enumerate()
            .for_each(|(row, (a, b, c))| {
                [*a, *b, *c] = self.row(row).map(sum);
            });
        [a, b, c]
    }
}

fn as_small<F: PrimeField>(value: F) -> Option<i64> {
    let fitting = |value: F| {
        Some(value.into_bigint())
            .filter(|integer| integer.num_bits() < 64)
            .map(|integer| integer.as_ref()[0] as i64)
    };
    fitting(value).or_else(|| fitting(-value).map(|magnitude| -magnitude))
}

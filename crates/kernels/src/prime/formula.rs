//! Polynomials in the columns of a table, worked out for a row or a pair of rows in each lane.
//!
//! A formula is a list of steps that one loop interprets. A step takes far longer than choosing it,
//! so one kernel serves every formula. A column counts as zero past its end.

use std::cell::RefCell;
use std::ops::{Add, Mul, Sub};

use ark_ff::PrimeField;
use bytemuck::{TransparentWrapper, Zeroable};

use super::ConstantTime;
use super::field::{KernelField, Lanes, MAX_LANES, Packed, Raw};
use crate::{Kernels, SecretBuffer, tasks};

const ROWS_PER_TASK: usize = 512;

#[derive(Clone, Copy, PartialEq)]
enum Step<F> {
    Column(usize),
    Constant(F),
    Add(usize, usize),
    Sub(usize, usize),
    Mul(usize, usize),
}

/// A polynomial with a variable for each column.
pub struct Formula<F> {
    /// The last is the result.
    steps: Vec<Step<F>>,
    degree: usize,
}

/// Where the expressions of one formula start.
pub struct Expressions<F>(RefCell<Vec<Step<F>>>);

/// A part of a formula.
#[derive(Clone, Copy)]
pub struct Expression<'a, F> {
    all: &'a Expressions<F>,
    step: usize,
    degree: usize,
}

impl<F: PrimeField> Expressions<F> {
    /// The entry of a column.
    pub fn column(&self, index: usize) -> Expression<'_, F> {
        self.push(Step::Column(index), 1)
    }

    /// A constant.
    pub fn constant(&self, value: ConstantTime<F>) -> Expression<'_, F> {
        self.push(Step::Constant(value.0), 0)
    }

    fn push(&self, step: Step<F>, degree: usize) -> Expression<'_, F> {
        let mut steps = self.0.borrow_mut();
        let place = steps.iter().position(|&earlier| earlier == step).unwrap_or_else(|| {
            steps.push(step);
            steps.len() - 1
        });
        Expression { all: self, step: place, degree }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $degree:ident),*) => {$(
        impl<F: PrimeField> $operator for Expression<'_, F> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.all.push(Step::$operator(self.step, other.step), self.degree.$degree(other.degree))
            }
        }

        impl<F: PrimeField> $operator<ConstantTime<F>> for Expression<'_, F> {
            type Output = Self;
            fn $method(self, constant: ConstantTime<F>) -> Self {
                self.$method(self.all.constant(constant))
            }
        }
    )*};
}
operators!(Add add max, Sub sub max, Mul mul add);

impl<F: KernelField + PrimeField> Formula<F> {
    /// The expression that `build` returns.
    pub fn new(build: impl FnOnce(&Expressions<F>) -> Expression<'_, F>) -> Self {
        let all = Expressions(RefCell::default());
        let Expression { step, degree, .. } = build(&all);
        let mut steps = all.0.take();
        steps.truncate(step + 1);
        Self { steps, degree }
    }

    /// Its total degree.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// Its value for one row.
    pub fn at(&self, row: &[ConstantTime<F>]) -> ConstantTime<F> {
        let mut values: Vec<ConstantTime<F>> = Vec::with_capacity(self.steps.len());
        for &step in &self.steps {
            values.push(match step {
                Step::Column(index) => row[index],
                Step::Constant(constant) => constant.into(),
                Step::Add(a, b) => values[a] + values[b],
                Step::Sub(a, b) => values[a] - values[b],
                Step::Mul(a, b) => values[a] * values[b],
            });
        }
        values[values.len() - 1]
    }

    /// Its value for each of the first `rows` rows.
    #[inline(never)]
    pub fn on_rows(
        &self,
        kernels: Kernels,
        columns: &[&[ConstantTime<F>]],
        rows: usize,
    ) -> SecretBuffer<ConstantTime<F>> {
        let mut values = SecretBuffer::filled(rows, ConstantTime::ZERO);
        tasks::each(values.chunks_mut(ROWS_PER_TASK).enumerate(), |(task, values)| {
            with_lanes!(kernels, F, |lanes| self.fill(
                &lanes,
                columns,
                task * ROWS_PER_TASK,
                values
            ))
        });
        values
    }

    /// For X from 0 to the degree, the sum over i of weight i times the formula on the line that has
    /// row 2i at X = 0 and row 2i + 1 at X = 1. The formula must be zero wherever the public column
    /// `guard` is, since those rows are skipped.
    #[inline(never)]
    pub fn on_lines(
        &self,
        kernels: Kernels,
        columns: &[&[ConstantTime<F>]],
        guard: usize,
        weights: &[ConstantTime<F>],
    ) -> Vec<ConstantTime<F>> {
        let (weights, size) = (&weights[..columns[guard].len().div_ceil(2)], ROWS_PER_TASK / 2);
        let sums = tasks::map(weights.chunks(size).enumerate(), |(task, weights)| {
            with_lanes!(kernels, F, |lanes| self.sum_lines(
                &lanes,
                columns,
                guard,
                task * size,
                weights
            ))
        });
        sums.into_iter().fold(vec![ConstantTime::ZERO; self.degree + 1], |a, b| {
            a.into_iter().zip(b).map(|(a, b)| a + b).collect()
        })
    }

    fn fill<P: Packed<Scalar = F>>(
        &self,
        lanes: &Lanes<P>,
        columns: &[&[ConstantTime<F>]],
        first: usize,
        values: &mut [ConstantTime<F>],
    ) {
        let (mut registers, mut stored) = (self.registers(lanes), [F::ZERO; MAX_LANES]);
        lanes.enter(
            #[inline(always)]
            || {
                for (row, values) in (first..).step_by(P::LANES).zip(values.chunks_mut(P::LANES)) {
                    for (register, step) in registers.iter_mut().zip(&self.steps) {
                        if let &Step::Column(index) = step {
                            *register = lanes.load(from(columns[index], row));
                        }
                    }
                    lanes.store(self.run(lanes, &mut registers), &mut stored);
                    values.copy_from_slice(ConstantTime::wrap_slice(&stored[..values.len()]));
                }
            },
        );
    }

    fn sum_lines<P: Packed<Scalar = F>>(
        &self,
        lanes: &Lanes<P>,
        columns: &[&[ConstantTime<F>]],
        guard: usize,
        first: usize,
        weights: &[ConstantTime<F>],
    ) -> Vec<ConstantTime<F>> {
        let inputs =
            Vec::from_iter(self.steps.iter().enumerate().filter_map(|(place, step)| match *step {
                Step::Column(index) => Some((place, columns[index])),
                _ => None,
            }));
        let [mut slopes, mut sums] =
            [inputs.len(), self.degree + 1].map(|count| SecretBuffer::filled(count, lanes.zero));
        let (mut registers, mut totals) = (self.registers(lanes), Vec::new());
        lanes.enter(
            #[inline(always)]
            || {
                for (row, weights) in
                    (2 * first..).step_by(2 * P::LANES).zip(weights.chunks(P::LANES))
                {
                    if from(columns[guard], row).iter().take(2 * P::LANES).all(F::is_zero) {
                        continue;
                    }
                    for (&(place, column), slope) in inputs.iter().zip(slopes.iter_mut()) {
                        let [low, high] = pair_bits(lanes, from(column, row));
                        (registers[place], *slope) = (low, high.sub(low));
                        if P::LANES > 1 {
                            (registers[place], *slope) = (lanes.import(low), lanes.import(*slope));
                        }
                    }
                    let weight = lanes.load(from(weights, 0));
                    for (point, sum) in sums.iter_mut().enumerate() {
                        if point > 0 {
                            for (&(place, _), &slope) in inputs.iter().zip(slopes.iter()) {
                                registers[place] = registers[place].add(slope);
                            }
                        }
                        *sum = sum.add(self.run(lanes, &mut registers).mul(weight));
                    }
                }
                for &sum in sums.iter() {
                    let mut stored = [F::ZERO; MAX_LANES];
                    lanes.store(sum, &mut stored);
                    totals.push(stored.into_iter().map(ConstantTime).sum());
                }
            },
        );
        totals
    }

    /// One for each step, with the constants in place.
    fn registers<P: Packed<Scalar = F>>(&self, lanes: &Lanes<P>) -> SecretBuffer<P> {
        let mut registers = SecretBuffer::filled(self.steps.len(), lanes.zero);
        for (register, step) in registers.iter_mut().zip(&self.steps) {
            if let &Step::Constant(constant) = step {
                *register = lanes.splat(constant);
            }
        }
        registers
    }

    fn run<P: Packed<Scalar = F>>(&self, lanes: &Lanes<P>, registers: &mut [P]) -> P {
        lanes.enter(
            #[inline(always)]
            || {
                for (place, step) in self.steps.iter().enumerate() {
                    registers[place] = match *step {
                        Step::Column(_) | Step::Constant(_) => continue,
                        Step::Add(a, b) => registers[a].add(registers[b]),
                        Step::Sub(a, b) => registers[a].sub(registers[b]),
                        Step::Mul(a, b) => registers[a].mul(registers[b]),
                    };
                }
                registers[registers.len() - 1]
            },
        )
    }
}

impl Kernels {
    /// The column whose row i is at `point` on the line through rows 2i and 2i + 1.
    #[inline(never)]
    pub fn fold_pairs<F: KernelField + PrimeField>(
        self,
        column: &[ConstantTime<F>],
        point: ConstantTime<F>,
    ) -> SecretBuffer<ConstantTime<F>> {
        let mut folded = SecretBuffer::filled(column.len().div_ceil(2), ConstantTime::ZERO);
        let parts = folded.chunks_mut(8 * ROWS_PER_TASK).zip(column.chunks(16 * ROWS_PER_TASK));
        tasks::each(parts, |(folded, column)| {
            with_lanes!(self, F, |lanes| fold(&lanes, folded, from(column, 0), point.0))
        });
        folded
    }
}

/// The map is linear, so the bits need no converting.
fn fold<P: Packed>(
    lanes: &Lanes<P>,
    folded: &mut [ConstantTime<P::Scalar>],
    column: &[P::Scalar],
    point: P::Scalar,
) {
    let (point, mut raw) = (lanes.splat(point), [[Raw::<P>::zeroed()]; MAX_LANES]);
    lanes.enter(
        #[inline(always)]
        || {
            for (folded, pairs) in folded.chunks_mut(P::LANES).zip(column.chunks(2 * P::LANES)) {
                let [low, high] = pair_bits(lanes, pairs);
                P::scatter([low.add(point.mul(high.sub_lazy(low)))], &mut raw);
                for (value, [raw]) in folded.iter_mut().zip(&raw) {
                    *value = ConstantTime(P::Scalar::from_reduced(raw));
                }
            }
        },
    );
}

#[inline(always)]
fn from<F>(column: &[ConstantTime<F>], row: usize) -> &[F] {
    ConstantTime::peel_slice(column.get(row..).unwrap_or_default())
}

/// The bits of the first `LANES` even entries, and of the odd ones.
#[inline(always)]
fn pair_bits<P: Packed>(lanes: &Lanes<P>, scalars: &[P::Scalar]) -> [P; 2] {
    let mut raw = [[Raw::<P>::zeroed(); 2]; MAX_LANES];
    for (raw, scalar) in raw.as_flattened_mut().iter_mut().zip(scalars).take(2 * P::LANES) {
        *raw = scalar.to_raw();
    }
    P::gather(lanes.isa, raw.each_ref())
}

#[cfg(test)]
mod tests {
    use ark_bn254::Fr;
    use ark_ff::Field;

    use super::*;

    type Scalar = ConstantTime<Fr>;

    #[test]
    fn every_packing_agrees_with_one_row_at_a_time() {
        let formula = Formula::new(|all| {
            let [guard, a, b] = [0, 1, 2].map(|index| all.column(index));
            guard * (a * a - b * -Scalar::ONE + a + Scalar::from_u64(7))
        });
        // Every third entry is just below the modulus, and the guard has a gap.
        let entry = |seed: usize| {
            ConstantTime(if seed.is_multiple_of(3) {
                -Fr::ONE
            } else {
                Fr::from(seed as u64 + 2).pow([97])
            })
        };
        for (kernels, rows) in Kernels::available()
            .into_iter()
            .flat_map(|kernels| (0..36).chain([511, 513, 9001]).map(move |rows| (kernels, rows)))
        {
            let guard = Vec::from_iter(
                (0..rows)
                    .map(|row| if (15..33).contains(&row) { Scalar::ZERO } else { entry(row) }),
            );
            let [a, b] =
                [rows, rows / 2].map(|length| Vec::from_iter((length..2 * length).map(entry)));
            let columns = [&guard[..], &a, &b];
            let row =
                |index: usize| columns.map(|column| column.get(index).copied().unwrap_or_default());
            let line = |pair: usize, x: Scalar| {
                [0, 1, 2].map(|c| row(2 * pair)[c] + x * (row(2 * pair + 1)[c] - row(2 * pair)[c]))
            };

            assert!(
                formula
                    .on_rows(kernels, &columns, rows)
                    .iter()
                    .copied()
                    .eq((0..rows).map(|index| formula.at(&row(index))))
            );
            assert!(
                kernels
                    .fold_pairs(&a, entry(1))
                    .iter()
                    .copied()
                    .eq((0..rows.div_ceil(2)).map(|pair| line(pair, entry(1))[1]))
            );
            let sum = |x| {
                (0..rows.div_ceil(2))
                    .map(|pair| a[pair] * formula.at(&line(pair, Scalar::from_u64(x))))
                    .sum::<Scalar>()
            };
            assert_eq!(formula.on_lines(kernels, &columns, 0, &a), [0, 1, 2, 3].map(sum));
        }
    }
}

//! Linear algebra on columns of scalars, on the caller's thread. Columns of one call are equally long.
//!
//! A step takes two vectors: the even entries of a group, and the odd ones. Their bits are not converted,
//! so they stand for the entries over [`Packed::radix_ratio`], and a sum of products is put right at its end.

#![allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]

use ark_ff::PrimeField;
use bytemuck::{Pod, Zeroable};

use super::ConstantTime;
use super::field::{KernelField, Lanes, MAX_LANES, Packed, Raw};
use crate::Kernels;

type Pairs<P> = [[Raw<P>; 2]; MAX_LANES];

impl Kernels {
    /// The kernels on columns of `F`.
    pub fn columns<F>(self) -> Columns<F> {
        Columns(self, std::marker::PhantomData)
    }
}

/// Kernels on columns. None has a branch or an address that depends on an entry.
#[derive(Clone, Copy)]
pub struct Columns<F>(Kernels, std::marker::PhantomData<F>);

impl<F: KernelField + PrimeField> Columns<F>
where
    ConstantTime<F>: Pod,
{
    /// Sets `out` to `factor` times `column`.
    pub fn scale(
        self,
        out: &mut [ConstantTime<F>],
        factor: ConstantTime<F>,
        column: &[ConstantTime<F>],
    ) {
        with_lanes!(self.0, F, |lanes| {
            let factor = lanes.splat(factor.0);
            update(
                &lanes,
                raw_mut(out),
                raw(column),
                #[inline(always)]
                |_, other| factor.mul(other),
            );
        });
    }

    /// Adds `factor` times `column` to `out`.
    pub fn add_multiple(
        self,
        out: &mut [ConstantTime<F>],
        factor: ConstantTime<F>,
        column: &[ConstantTime<F>],
    ) {
        with_lanes!(self.0, F, |lanes| {
            let factor = lanes.splat(factor.0);
            update(
                &lanes,
                raw_mut(out),
                raw(column),
                #[inline(always)]
                |own, other| own.add(factor.mul(other)),
            );
        });
    }

    /// Moves `low` to `point` on the line that has it at 0, and `high` at 1.
    pub fn fold(
        self,
        low: &mut [ConstantTime<F>],
        point: ConstantTime<F>,
        high: &[ConstantTime<F>],
    ) {
        with_lanes!(self.0, F, |lanes| {
            let point = lanes.splat(point.0);
            update(
                &lanes,
                raw_mut(low),
                raw(high),
                #[inline(always)]
                |low, high| low.add(point.mul(high.sub_lazy(low))),
            );
        });
    }

    /// Sets entry i of the first half to `point` on the line through entries 2i and 2i + 1.
    pub fn fold_pairs(self, column: &mut [ConstantTime<F>], point: ConstantTime<F>) {
        assert!(column.len().is_multiple_of(2));
        with_lanes!(self.0, F, |lanes| fold_pairs(&lanes, raw_mut(column), point.0));
    }

    /// The inner product.
    pub fn dot(self, a: &[ConstantTime<F>], b: &[ConstantTime<F>]) -> ConstantTime<F> {
        let [sum] = with_lanes!(self.0, F, |lanes| sum_products(
            &lanes,
            [raw(a), raw(b)],
            #[inline(always)]
            |[a, b]| [a.mul(b)]
        ));
        sum
    }

    /// The coefficients of X and X² in the inner product of two lines, each given at 0 and at 1.
    pub fn dot_of_lines(
        self,
        [a0, a1]: [&[ConstantTime<F>]; 2],
        [b0, b1]: [&[ConstantTime<F>]; 2],
    ) -> [ConstantTime<F>; 2] {
        let [at_zero, at_one, square] = with_lanes!(self.0, F, |lanes| sum_products(
            &lanes,
            [a0, a1, b0, b1].map(raw),
            #[inline(always)]
            |[a0, a1, b0, b1]| [a0.mul(b0), a1.mul(b1), a1.sub_lazy(a0).mul(b1.sub_lazy(b0))]
        ));
        [at_one - at_zero - square, square]
    }

    /// The coefficients of 1 and X² in Σ weight_i·(a·b − c), on the line that has entries 2i at 0 and
    /// 2i + 1 at 1. There are half as many weights as entries.
    pub fn weigh_rows(
        self,
        sides: [&[ConstantTime<F>]; 3],
        weights: &[ConstantTime<F>],
    ) -> [ConstantTime<F>; 2] {
        assert!(sides.iter().all(|side| side.len() == 2 * weights.len()));
        with_lanes!(self.0, F, |lanes| weigh_rows(&lanes, sides.map(raw), raw(weights)))
    }

    /// Adds s·(1, x, x², …) to `out`, for each pair (s, x).
    pub fn add_powers(self, out: &mut [ConstantTime<F>], pairs: &[[ConstantTime<F>; 2]]) {
        with_lanes!(self.0, F, |lanes| add_powers(&lanes, raw_mut(out), pairs));
    }

    /// The polynomial with these coefficients, lowest first, at each point.
    pub fn evaluate(
        self,
        coefficients: &[ConstantTime<F>],
        points: &[ConstantTime<F>],
    ) -> Vec<ConstantTime<F>> {
        let mut values = points.to_vec();
        with_lanes!(self.0, F, |lanes| evaluate(&lanes, raw(coefficients), raw_mut(&mut values)));
        values
    }
}

fn raw<F: KernelField>(column: &[ConstantTime<F>]) -> &[F::Raw]
where
    ConstantTime<F>: Pod,
{
    bytemuck::cast_slice(column)
}

fn raw_mut<F: KernelField>(column: &mut [ConstantTime<F>]) -> &mut [F::Raw]
where
    ConstantTime<F>: Pod,
{
    bytemuck::cast_slice_mut(column)
}

/// Entries K·i to K·i + K − 1 in lane i, counted from `place`, with zeros past the column's end.
#[inline(always)]
fn load<P: Packed, const K: usize>(lanes: &Lanes<P>, column: &[Raw<P>], place: usize) -> [P; K] {
    let mut padded;
    let runs: &[[Raw<P>; K]] = match column.get(place..place + K * P::LANES) {
        Some(group) => group.as_chunks().0,
        None => {
            padded = [[Raw::<P>::zeroed(); K]; MAX_LANES];
            padded.as_flattened_mut()[..column.len() - place].copy_from_slice(&column[place..]);
            &padded[..P::LANES]
        }
    };
    let mut places = [&runs[0]; MAX_LANES];
    for lane in 1..P::LANES {
        places[lane] = &runs[lane];
    }
    P::gather(lanes.isa, places)
}

/// Writes as much of a group as `column` has room for.
#[inline(always)]
fn store<P: Packed>(group: [P; 2], column: &mut [Raw<P>]) {
    let mut pairs = Pairs::<P>::zeroed();
    P::scatter(group, &mut pairs);
    match column.get_mut(..2 * P::LANES) {
        Some(whole) => whole.copy_from_slice(pairs[..P::LANES].as_flattened()),
        None => column.copy_from_slice(&pairs.as_flattened()[..column.len()]),
    }
}

/// The sum of all lanes, times the ratio for each of the `factors` whose bits were not converted.
fn total<P: Packed<Scalar: PrimeField>>(
    lanes: &Lanes<P>,
    sum: P,
    factors: usize,
) -> ConstantTime<P::Scalar> {
    let mut scalars = [P::Scalar::default(); MAX_LANES];
    lanes.enter(
        #[inline(always)]
        || lanes.store_bits(sum, &mut scalars),
    );
    let ratio = P::radix_ratio();
    (1..factors).fold(scalars.into_iter().map(ConstantTime).sum(), |sum, _| sum * ratio)
}

fn update<P: Packed>(
    lanes: &Lanes<P>,
    out: &mut [Raw<P>],
    column: &[Raw<P>],
    entry: impl Fn(P, P) -> P,
) {
    assert_eq!(out.len(), column.len());
    lanes.enter(
        #[inline(always)]
        || {
            for place in (0..out.len()).step_by(2 * P::LANES) {
                let own: [P; 2] = load(lanes, out, place);
                let other: [P; 2] = load(lanes, column, place);
                store([entry(own[0], other[0]), entry(own[1], other[1])], &mut out[place..]);
            }
        },
    );
}

/// The sums of `terms`, each of which is a product of two entries.
fn sum_products<P: Packed<Scalar: PrimeField>, const COLUMNS: usize, const SUMS: usize>(
    lanes: &Lanes<P>,
    columns: [&[Raw<P>]; COLUMNS],
    terms: impl Fn([P; COLUMNS]) -> [P; SUMS],
) -> [ConstantTime<P::Scalar>; SUMS] {
    assert!(columns.iter().all(|column| column.len() == columns[0].len()));
    let mut sums = [lanes.zero; SUMS];
    lanes.enter(
        #[inline(always)]
        || {
            let mut halves = [[lanes.zero; COLUMNS]; 2];
            for place in (0..columns[0].len()).step_by(2 * P::LANES) {
                for (index, column) in columns.iter().enumerate() {
                    [halves[0][index], halves[1][index]] = load(lanes, column, place);
                }
                for &half in &halves {
                    for (sum, term) in sums.iter_mut().zip(terms(half)) {
                        *sum = sum.add(term);
                    }
                }
            }
        },
    );
    sums.map(|sum| total(lanes, sum, 2))
}

fn fold_pairs<P: Packed>(lanes: &Lanes<P>, column: &mut [Raw<P>], point: P::Scalar) {
    let (point, half) = (lanes.splat(point), column.len() / 2);
    lanes.enter(
        #[inline(always)]
        || {
            for place in (0..half).step_by(2 * P::LANES) {
                let [a, b, c, d] = load(lanes, column, 2 * place);
                let folded = [a.add(point.mul(b.sub_lazy(a))), c.add(point.mul(d.sub_lazy(c)))];
                store(folded, &mut column[place..half]);
            }
        },
    );
}

fn weigh_rows<P: Packed<Scalar: PrimeField>>(
    lanes: &Lanes<P>,
    sides: [&[Raw<P>]; 3],
    weights: &[Raw<P>],
) -> [ConstantTime<P::Scalar>; 2] {
    let [mut products, mut results, mut squares] = [lanes.zero; 3];
    lanes.enter(
        #[inline(always)]
        || {
            let mut entries = [[lanes.zero; 4]; 3];
            for place in (0..weights.len()).step_by(2 * P::LANES) {
                for (entries, side) in entries.iter_mut().zip(sides) {
                    *entries = load(lanes, side, 2 * place);
                }
                let [a, b, c] = &entries;
                for (low, weight) in [0, 2].into_iter().zip(load::<P, 2>(lanes, weights, place)) {
                    let square = a[low + 1].sub_lazy(a[low]).mul(b[low + 1].sub_lazy(b[low]));
                    products = products.add(a[low].mul(b[low]).mul(weight));
                    results = results.add(c[low].mul(weight));
                    squares = squares.add(square.mul(weight));
                }
            }
        },
    );
    [total(lanes, products, 3) - total(lanes, results, 2), total(lanes, squares, 3)]
}

fn add_powers<P: Packed<Scalar: PrimeField>>(
    lanes: &Lanes<P>,
    out: &mut [Raw<P>],
    pairs: &[[ConstantTime<P::Scalar>; 2]],
) {
    let mut runs = Vec::from_iter(pairs.iter().map(|&[first, ratio]| {
        let mut start = Pairs::<P>::zeroed();
        start.as_flattened_mut()[..2 * P::LANES].iter_mut().fold(first, |power, raw| {
            *raw = power.0.to_raw();
            power * ratio
        });
        let step = (0..=P::LANES.ilog2()).fold(ratio, |power, _| power * power);
        (
            lanes.enter(
                #[inline(always)]
                || P::gather(lanes.isa, start.each_ref()),
            ),
            lanes.splat(step.0),
        )
    }));
    lanes.enter(
        #[inline(always)]
        || {
            for place in (0..out.len()).step_by(2 * P::LANES) {
                let mut sums = load(lanes, out, place);
                for (powers, step) in &mut runs {
                    sums = [sums[0].add(powers[0]), sums[1].add(powers[1])];
                    *powers = [step.mul(powers[0]), step.mul(powers[1])];
                }
                store(sums, &mut out[place..]);
            }
        },
    );
}

/// Replaces each point by the polynomial's value there.
fn evaluate<P: Packed>(lanes: &Lanes<P>, coefficients: &[Raw<P>], points: &mut [Raw<P>]) {
    lanes.enter(
        #[inline(always)]
        || {
            for place in (0..points.len()).step_by(2 * P::LANES) {
                let [even, odd] = load(lanes, points, place);
                let (even, odd) = (lanes.import(even), lanes.import(odd));
                let mut values = [lanes.zero; 2];
                for coefficient in coefficients.iter().rev() {
                    let bits = P::splat(lanes.isa, coefficient);
                    values = [even.mul(values[0]).add(bits), odd.mul(values[1]).add(bits)];
                }
                store(values, &mut points[place..]);
            }
        },
    );
}

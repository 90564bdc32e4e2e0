//! Number-theoretic transforms.

mod shared;
mod thirds;
mod walk;

use std::sync::{Mutex, PoisonError};

use ark_ff::PrimeField;
use bytemuck::Zeroable;

use self::walk::{Tabled, Twiddle, Walk};
use super::field::{KernelField, Lanes, MAX_LANES, Packed, Raw};
use crate::{ConstantTime, Kernels, SecretBuffer, tasks};

/// The recursion ends at this many elements: one square of eight lanes.
const LEAF: usize = 64;
/// The sums of more levels could outgrow a lazy value.
const MAX_SIZE: usize = 1 << 28;
/// Work on this many elements is worth a task of its own.
const TASK: usize = 1 << 13;

/// The powers of a root of unity, whose order is a power of two times 1, 3 or 9. Only
/// [`Self::product_difference_on_odd_coset`] takes the last two.
pub struct Domain<F: KernelField> {
    kernels: Kernels,
    size: usize,
    half_step: F,
    forward: Twiddles<F>,
    inverse: Twiddles<F>,
    /// z_(64·leaf) over the size.
    leaf_shifts: Vec<F::Raw>,
}

/// Raw values here are in the form of the kernels' packing.
struct Twiddles<F: KernelField> {
    /// z_k, for blocks of more than one vector.
    by_block: Vec<F::Raw>,
    /// z_(32·leaf), for the levels inside a vector.
    by_leaf: Vec<F::Raw>,
    /// z_0 to z_63, or as many as the size has.
    first: Vec<F>,
}

impl<F: KernelField + PrimeField> Domain<F> {
    /// The root of unity of order twice `size`, whose square generates the domain, if there is such a domain.
    pub fn half_step(size: usize) -> Option<F> {
        let power = Some(size)
            .filter(|size| (1..=MAX_SIZE).contains(size))
            .map(|size| 1 << size.trailing_zeros())?;
        let root = F::get_root_of_unity(2 * power as u64)?;
        match size / power {
            1 => Some(root),
            odd @ (3 | 9) if power >= LEAF => thirds::root_of(root, 2 * power, odd),
            _ => None,
        }
    }

    /// The size of the smallest domain with `points` points or more.
    pub fn least_size(points: usize) -> usize {
        let sizes = [3, 9].map(|odd| odd * points.div_ceil(odd).next_power_of_two());
        let smaller = sizes.into_iter().filter(|&size| Self::half_step(size).is_some());
        smaller.fold(points.next_power_of_two(), usize::min)
    }

    /// The domain of so many points, if it has a [`Self::half_step`].
    #[inline(never)]
    pub fn new(kernels: Kernels, whole_size: usize) -> Option<Self> {
        let whole_half_step = Self::half_step(whole_size)?;
        let size: usize = 1 << whole_size.trailing_zeros();
        let half_step = Self::half_step(size)?;
        let kernels = if size < LEAF { Kernels::PORTABLE } else { kernels };
        let (lanes, ratio) = with_named_lanes!(kernels, F, |lanes| shape(&lanes));
        let roots = |last: F| {
            let mut roots: Vec<F> = std::iter::successors(Some(last), |root| Some(root.square()))
                .take(size.ilog2() as usize)
                .collect();
            roots.reverse();
            roots
        };
        let leaves = size.div_ceil(LEAF);
        let raw = |values: Vec<F>| values.iter().map(F::to_raw).collect();
        let twiddles = |roots: &[F]| Twiddles {
            by_block: raw(products(ratio, roots, 0, size / lanes / 2)),
            by_leaf: raw(products(ratio, roots, 5, leaves)),
            first: products(F::ONE, roots, 0, LEAF.min(size)),
        };
        let forward_roots = roots(half_step);
        Some(Self {
            kernels,
            size: whole_size,
            half_step: whole_half_step,
            forward: twiddles(&forward_roots),
            inverse: twiddles(&roots(half_step.invert_vartime())),
            leaf_shifts: raw(products(
                ratio / F::from(whole_size as u64),
                &forward_roots,
                6,
                leaves,
            )),
        })
    }

    /// Replaces a polynomial's coefficients by its values, in bit-reversed order.
    #[inline(never)]
    pub fn evaluate(&self, values: &mut [F]) {
        assert!(values.len() == self.size && self.size.is_power_of_two());
        with_named_lanes!(self.kernels, F, |lanes| {
            let mut data = lanes.zeros(self.size / shape(&lanes).0);
            load(&lanes, &mut data, values, false);
            let walk = Walk::new(&lanes, self, false);
            walk.visit(&mut data, 0);
            unload(&lanes, &data, &walk.tabled(lanes.one), values, F::from_reduced);
        });
    }

    /// The Reed–Solomon codeword of each column of coefficients, end to end: its values at the first
    /// `length` points in bit-reversed order, as little-endian integers. The columns have one height, a
    /// power of two from 64 to `length`.
    #[inline(never)]
    pub fn encode(&self, columns: &[&[F]], length: usize) -> SecretBuffer<F::Raw> {
        let height = columns[0].len();
        assert!((LEAF..=length).contains(&height) && length.is_power_of_two());
        assert!(
            length <= self.size && self.size.is_power_of_two() && length.is_multiple_of(height)
        );
        if let Some(team) = shared::team_for(length).filter(|_| columns.len() > 1) {
            return shared::encode(team, columns, length);
        }
        let mut codewords = SecretBuffer::zeroed(columns.len() * length);
        let blocks = Mutex::new(codewords.chunks_mut(height).enumerate());
        let next = || blocks.lock().unwrap_or_else(PoisonError::into_inner).next();
        with_named_lanes!(self.kernels, F, |lanes| {
            let (walk, blocks_each) = (Walk::new(&lanes, self, false), length / height);
            let to_integer = walk.tabled(lanes.splat(F::radix().invert_vartime()));
            tasks::each(0..rayon::current_num_threads(), |_| {
                let mut data = None;
                // The levels above these blocks would only copy the column.
                while let Some((block, codeword)) = next() {
                    let vectors = height / shape(&lanes).0;
                    let data = data.get_or_insert_with(|| lanes.zeros(vectors));
                    load(&lanes, data, columns[block / blocks_each], false);
                    walk.visit(data, block % blocks_each);
                    unload(&lanes, data, &to_integer, codeword, |raw| *raw);
                }
            });
        });
        codewords
    }

    /// The inverse of [`Self::evaluate`].
    pub fn interpolate(&self, values: &mut [F]) {
        // Transforming twice gives the coefficients times the size, at the negated indices.
        bit_reverse(values);
        self.evaluate(values);
        bit_reverse(values);
        values[1..].reverse();
        let factor = F::from(self.size as u64).invert_vartime();
        values.iter_mut().for_each(|value| *value = (ConstantTime(*value) * factor).0);
    }

    /// Given three polynomials' values on the domain, zero where a slice ends early, the values of
    /// a·b − c halfway between its points, as integers.
    #[inline(never)]
    pub fn product_difference_on_odd_coset(&self, [a, b, c]: [&[F]; 3]) -> SecretBuffer<F::BigInt> {
        with_named_lanes!(self.kernels, F, |lanes| self.product_difference(&lanes, [a, b, c]))
    }

    /// One polynomial's values on the odd coset, as the bytes of the packing.
    fn packed_odd_coset(&self, values: &[F]) -> SecretBuffer<u8> {
        with_named_lanes!(self.kernels, F, |lanes| {
            let mut data = lanes.zeros(self.size / shape(&lanes).0);
            load(&lanes, &mut data, values, true);
            thirds::to_odd_coset(&lanes, &Walk::new(&lanes, self, true), &mut data, self.half_step);
            crate::helpers::result(lanes.bytes_of(&mut data))
        })
    }

    fn product_difference<P: Packed<Scalar = F>>(
        &self,
        lanes: &Lanes<P>,
        sides: [&[F]; 3],
    ) -> SecretBuffer<F::BigInt> {
        let walk = Walk::new(lanes, self, true);
        let zeros = || lanes.zeros(self.size / P::LANES);
        let mut from_helpers = shared::team_for(self.size).map(|_| {
            let mut cosets = [(); 3].map(|()| zeros());
            shared::odd_cosets(self.size, sides, &mut |side, bytes| {
                lanes.bytes_of(&mut cosets[side]).copy_from_slice(bytes)
            });
            cosets
        });
        let mut to_odd_coset = |data: &mut SecretBuffer<P>, side: usize| match &mut from_helpers {
            Some(cosets) => std::mem::swap(data, &mut cosets[side]),
            None => {
                load(lanes, data, sides[side], true);
                thirds::to_odd_coset(lanes, &walk, data, self.half_step);
            }
        };
        let [mut result, mut operand] = [(); 2].map(|()| zeros());
        to_odd_coset(&mut result, 0);
        for (side, is_factor) in [(1, true), (2, false)] {
            to_odd_coset(&mut operand, side);
            let parts = result.chunks_mut(TASK / P::LANES).zip(operand.chunks(TASK / P::LANES));
            tasks::each(parts, |(result, operand)| {
                lanes.enter(
                    #[inline(always)]
                    || {
                        for (result, &operand) in result.iter_mut().zip(operand) {
                            *result =
                                if is_factor { result.mul(operand) } else { result.sub(operand) };
                        }
                    },
                );
            });
        }
        drop(operand);

        // The bits 1 stand for the inverse of the Montgomery radix.
        let mut bits_one = F::Raw::zeroed();
        bytemuck::bytes_of_mut(&mut bits_one)[0] = 1;
        let bits_one = P::splat(lanes.isa, &bits_one);
        let mut integers = SecretBuffer::filled(self.size, F::BigInt::default());
        for_each_vector(
            lanes,
            &result,
            &mut integers,
            #[inline(always)]
            |vector, out| {
                let mut raw = [[F::Raw::zeroed()]; MAX_LANES];
                P::scatter([vector.mul(bits_one)], &mut raw);
                for (integer, raw) in out.iter_mut().zip(&raw) {
                    bytemuck::cast_slice_mut(integer.as_mut())
                        .copy_from_slice(bytemuck::bytes_of(raw));
                }
            },
        );
        integers
    }
}

/// Swaps each of a power of two of values with the one whose index has the same bits backward.
pub fn bit_reverse<T>(values: &mut [T]) {
    let shift = usize::BITS - values.len().ilog2();
    for index in 0..values.len() {
        let reversed = index.reverse_bits().unbounded_shr(shift);
        if index < reversed {
            values.swap(index, reversed);
        }
    }
}

fn shape<P: Packed>(_: &Lanes<P>) -> (usize, P::Scalar) {
    (P::LANES, P::radix_ratio())
}

/// `factor` times z_(k·2^skipped) for each k below `count`, a power of two or zero.
fn products<F: KernelField>(factor: F, roots: &[F], skipped: usize, count: usize) -> Vec<F> {
    let mut table = vec![factor; count];
    for bit in 0..count.max(1).ilog2() as usize {
        let (done, next) = table.split_at_mut(1 << bit);
        tasks::each(next.chunks_mut(TASK).zip(done.chunks(TASK)), |(next, done)| {
            next.iter_mut()
                .zip(done)
                .for_each(|(next, done)| *next = done.times(&roots[skipped + bit]));
        });
    }
    table
}

/// A transform alone is linear, and so needs no product to import its values.
fn load<P: Packed>(lanes: &Lanes<P>, data: &mut [P], values: &[P::Scalar], imports: bool) {
    assert!(values.len() <= data.len() * P::LANES);
    let (filled, rest) = data.split_at_mut(values.len().div_ceil(P::LANES));
    tasks::each(filled.chunks_mut(TASK / P::LANES).zip(values.chunks(TASK)), |(data, values)| {
        lanes.enter(
            #[inline(always)]
            || {
                for (vector, values) in data.iter_mut().zip(values.chunks(P::LANES)) {
                    *vector = if imports { lanes.load(values) } else { lanes.load_bits(values) };
                }
            },
        );
    });
    tasks::each(rest.chunks_mut(TASK), |rest| rest.fill(lanes.zero));
}

/// Writes `factor` times what a walk down has left, in whose leaves each lane is a run of values.
fn unload<P: Packed, T: Send>(
    lanes: &Lanes<P>,
    data: &[P],
    factor: &Tabled<P>,
    out: &mut [T],
    convert: impl Fn(&Raw<P>) -> T + Sync,
) {
    let run = LEAF / P::LANES;
    tasks::each(data.chunks(TASK / P::LANES).zip(out.chunks_mut(TASK)), |(data, out)| {
        lanes.enter(
            #[inline(always)]
            || {
                let mut raw = [[Raw::<P>::zeroed(); 2]; MAX_LANES];
                for (leaf, out) in data.chunks(run).zip(out.chunks_mut(LEAF)) {
                    for (place, pair) in (0..).step_by(2).zip(leaf.chunks(2)) {
                        P::scatter(
                            [factor.times(&pair[0]), factor.times(&pair[pair.len() - 1])],
                            &mut raw,
                        );
                        for (lane, raw) in raw.iter().enumerate().take(P::LANES) {
                            for (out, raw) in out[lane * run + place..].iter_mut().zip(raw) {
                                *out = convert(raw);
                            }
                        }
                    }
                }
            },
        );
    });
}

fn for_each_vector<P: Packed, T: Send>(
    lanes: &Lanes<P>,
    data: &[P],
    out: &mut [T],
    write: impl Fn(P, &mut [T]) + Sync,
) {
    tasks::each(data.chunks(TASK / P::LANES).zip(out.chunks_mut(TASK)), |(data, out)| {
        lanes.enter(
            #[inline(always)]
            || {
                for (&vector, out) in data.iter().zip(out.chunks_exact_mut(P::LANES)) {
                    write(vector, out);
                }
            },
        );
    });
}

//! Number-theoretic transforms.
//!
//! Going down, block k of a level is a polynomial modulo X^n − z_k², and splits into its
//! remainders modulo X^(n/2) ∓ z_k, which are blocks 2k and 2k + 1. The twiddle z_k is the product,
//! over the bits j of k, of the root of unity of order 2^(j+2); one serves a whole block. That
//! takes coefficients to values in bit-reversed order. The same steps transposed, going up, take
//! coefficients in bit-reversed order to values, so no data is ever reordered.
//!
//! The recursion is depth first, which keeps all but its top levels in cache. Where the packing has room,
//! the way down reduces no sum: a level adds at most twice the modulus, and a product follows the last.

use std::sync::{Mutex, PoisonError};

use ark_ff::{FftField, PrimeField};
use bytemuck::Zeroable;

use super::field::{KernelField, Lanes, MAX_LANES, Packed, Raw};
use crate::{ConstantTime, Kernels, SecretBuffer, tasks};

/// The recursion ends at this many elements: one square of eight lanes.
const LEAF: usize = 64;
/// The sums of more levels could outgrow a lazy value.
const MAX_SIZE: usize = 1 << 28;
/// Work on this many elements is worth a task of its own.
const TASK: usize = 1 << 13;

/// The powers of a root of unity whose order is a power of two.
pub struct Domain<F: KernelField> {
    kernels: Kernels,
    size: usize,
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
    /// The domain of `size` points, if the field has a root of twice that order.
    #[inline(never)]
    pub fn new(kernels: Kernels, size: usize) -> Option<Self> {
        let is_fit = size.is_power_of_two() && size <= MAX_SIZE;
        let half_step = F::get_root_of_unity(2 * size as u64).filter(|_| is_fit)?;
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
            size,
            forward: twiddles(&forward_roots),
            inverse: twiddles(&roots(half_step.invert_vartime())),
            leaf_shifts: raw(products(ratio / F::from(size as u64), &forward_roots, 6, leaves)),
        })
    }

    /// Replaces a polynomial's coefficients by its values, in bit-reversed order.
    #[inline(never)]
    pub fn evaluate(&self, values: &mut [F]) {
        assert_eq!(values.len(), self.size);
        with_named_lanes!(self.kernels, F, |lanes| {
            let mut data = SecretBuffer::filled(self.size / shape(&lanes).0, lanes.zero);
            load(&lanes, &mut data, values, false);
            Walk::new(&lanes, self, false).visit(&mut data, 0);
            unload(&lanes, &data, lanes.one, values, F::from_reduced);
        });
    }

    /// The Reed–Solomon codeword of each column of coefficients, end to end: its values at the first
    /// `length` points in bit-reversed order, as little-endian integers. The columns have one height, a
    /// power of two from 64 to `length`.
    #[inline(never)]
    pub fn encode(&self, columns: &[&[F]], length: usize) -> SecretBuffer<F::Raw> {
        let height = columns[0].len();
        assert!((LEAF..=length).contains(&height) && length.is_power_of_two());
        assert!(length <= self.size && length.is_multiple_of(height));
        let mut codewords = SecretBuffer::zeroed(columns.len() * length);
        let blocks = Mutex::new(codewords.chunks_mut(height).enumerate());
        let next = || blocks.lock().unwrap_or_else(PoisonError::into_inner).next();
        with_named_lanes!(self.kernels, F, |lanes| {
            let (walk, blocks_each) = (Walk::new(&lanes, self, false), length / height);
            let to_integer = lanes.splat(F::radix().invert_vartime());
            tasks::each(0..rayon::current_num_threads(), |_| {
                let mut data = None;
                // The levels above these blocks would only copy the column.
                while let Some((block, codeword)) = next() {
                    let vectors = height / shape(&lanes).0;
                    let data =
                        data.get_or_insert_with(|| SecretBuffer::filled(vectors, lanes.zero));
                    load(&lanes, data, columns[block / blocks_each], false);
                    walk.visit(data, block % blocks_each);
                    unload(&lanes, data, to_integer, codeword, |raw| *raw);
                }
            });
        });
        codewords
    }

    /// The inverse of [`Self::evaluate`].
    pub fn interpolate(&self, values: &mut [F]) {
        let reorder = |values: &mut [F]| {
            for index in 0..self.size {
                let reversed = index.reverse_bits().unbounded_shr(usize::BITS - self.size.ilog2());
                if index < reversed {
                    values.swap(index, reversed);
                }
            }
        };
        // Transforming twice gives the coefficients times the size, at the negated indices.
        reorder(values);
        self.evaluate(values);
        reorder(values);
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

    fn product_difference<P: Packed<Scalar = F>>(
        &self,
        lanes: &Lanes<P>,
        [a, b, c]: [&[F]; 3],
    ) -> SecretBuffer<F::BigInt> {
        let walk = Walk::new(lanes, self, true);
        let [mut result, mut operand] =
            [(); 2].map(|()| SecretBuffer::filled(self.size / P::LANES, lanes.zero));
        load(lanes, &mut result, a, true);
        walk.visit(&mut result, 0);
        for (values, is_factor) in [(b, true), (c, false)] {
            load(lanes, &mut operand, values, true);
            walk.visit(&mut operand, 0);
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

fn shape<P: Packed>(_: &Lanes<P>) -> (usize, P::Scalar) {
    (P::LANES, P::radix_ratio())
}

/// `factor` times z_(k·2^skipped) for each k below `count`, a power of two or zero.
fn products<F: FftField>(factor: F, roots: &[F], skipped: usize, count: usize) -> Vec<F> {
    let mut table = vec![factor; count];
    for bit in 0..count.max(1).ilog2() as usize {
        let (done, next) = table.split_at_mut(1 << bit);
        tasks::each(next.chunks_mut(TASK).zip(done.chunks(TASK)), |(next, done)| {
            next.iter_mut().zip(done).for_each(|(next, done)| *next = *done * roots[skipped + bit]);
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
    factor: P,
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
                            [pair[0].mul(factor), pair[pair.len() - 1].mul(factor)],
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

#[inline(always)]
fn butterfly<P: Packed, const IS_DOWN: bool>(x: P, y: P, twiddle: P) -> (P, P) {
    if IS_DOWN {
        let product = y.mul(twiddle);
        if P::IS_ROOMY {
            (x.add_lazy(product), x.sub_lazy(product))
        } else {
            (x.add(product), x.sub(product))
        }
    } else {
        (x.add(y), x.sub_lazy(y).mul(twiddle))
    }
}

/// One direction's twiddles, ready for a packing.
struct Pass<'a, P: Packed> {
    lanes: &'a Lanes<P>,
    tables: &'a Twiddles<P::Scalar>,
    /// z_(4·lane) in each lane, then z_1, z_2 and z_3 in all.
    constants: [P; 4],
}

impl<'a, P: Packed> Pass<'a, P> {
    fn new(lanes: &'a Lanes<P>, tables: &'a Twiddles<P::Scalar>) -> Self {
        let by_lane = lanes.load(&Vec::from_iter(tables.first.iter().copied().step_by(4)));
        let z = |k: usize| tables.first.get(k).map_or(lanes.one, |&z| lanes.splat(z));
        Self { lanes, tables, constants: [by_lane, z(1), z(2), z(3)] }
    }

    #[inline(always)]
    fn twiddle(&self, block: usize) -> P {
        P::splat(self.lanes.isa, &self.tables.by_block[block])
    }

    #[inline(always)]
    fn radix_2<const IS_DOWN: bool>(&self, low: &mut [P], high: &mut [P], twiddle: P) {
        for (x, y) in low.iter_mut().zip(high) {
            (*x, *y) = butterfly::<P, IS_DOWN>(*x, *y, twiddle);
        }
    }

    #[inline(always)]
    fn radix_4<const IS_DOWN: bool>(&self, [a, b, c, d]: [&mut [P]; 4], block: usize) {
        let outer = self.twiddle(block);
        let left = self.twiddle(2 * block);
        let right = self.twiddle(2 * block + 1);
        for (((a, b), c), d) in a.iter_mut().zip(b).zip(c).zip(d) {
            for is_outer in [IS_DOWN, !IS_DOWN] {
                if is_outer {
                    ((*a, *c), (*b, *d)) = (
                        butterfly::<P, IS_DOWN>(*a, *c, outer),
                        butterfly::<P, IS_DOWN>(*b, *d, outer),
                    );
                } else {
                    ((*a, *b), (*c, *d)) = (
                        butterfly::<P, IS_DOWN>(*a, *b, left),
                        butterfly::<P, IS_DOWN>(*c, *d, right),
                    );
                }
            }
        }
    }

    /// The one or two levels that cut a block into `radix` parts.
    fn split<const IS_DOWN: bool>(&self, data: &mut [P], block: usize, radix: usize) {
        let (low, high) = data.split_at_mut(data.len() / 2);
        if radix == 2 {
            return self.lanes.enter(
                #[inline(always)]
                || self.radix_2::<IS_DOWN>(low, high, self.twiddle(block)),
            );
        }
        let ((a, b), (c, d)) = (low.split_at_mut(low.len() / 2), high.split_at_mut(high.len() / 2));
        let run = |((a, b), (c, d))| {
            self.lanes.enter(
                #[inline(always)]
                || self.radix_4::<IS_DOWN>([a, b, c, d], block),
            )
        };
        match TASK / P::LANES / 4 {
            piece if a.len() > piece => {
                let [a, b, c, d] = [a, b, c, d].map(|quarter| quarter.chunks_mut(piece));
                tasks::each(a.zip(b).zip(c.zip(d)), run);
            }
            _ => run(((a, b), (c, d))),
        }
    }

    /// The levels of a leaf whose blocks are whole vectors.
    fn between_vectors<const IS_DOWN: bool>(&self, data: &mut [P], leaf: usize) {
        self.lanes.enter(
            #[inline(always)]
            || {
                let levels = data.len().ilog2();
                for step in 0..levels {
                    let level = if IS_DOWN { step } else { levels - 1 - step };
                    let size = data.len() >> level;
                    for (block, data) in (leaf << level..).zip(data.chunks_exact_mut(size)) {
                        let (low, high) = data.split_at_mut(size / 2);
                        self.radix_2::<IS_DOWN>(low, high, self.twiddle(block));
                    }
                }
            },
        );
    }

    /// The last three levels, on a transposed square, where each lane is a block of its own.
    fn within_vectors<const IS_DOWN: bool>(&self, square: &mut [P], leaf: usize) {
        self.lanes.enter(
            #[inline(always)]
            || {
                // z_k is z_2k squared, and twiddles multiply as their indices' bits add.
                let [by_lane, z1, z2, z3] = self.constants;
                let last = P::splat(self.lanes.isa, &self.tables.by_leaf[leaf]).mul(by_lane);
                let middle = last.square();
                let twiddles = [
                    middle.square(),
                    middle,
                    middle.mul(z1),
                    last,
                    last.mul(z1),
                    last.mul(z2),
                    last.mul(z3),
                ];
                for level in if IS_DOWN { [0, 1, 2] } else { [2, 1, 0] } {
                    for (data, &twiddle) in
                        square.chunks_exact_mut(8 >> level).zip(&twiddles[(1 << level) - 1..])
                    {
                        let (low, high) = data.split_at_mut(4 >> level);
                        self.radix_2::<IS_DOWN>(low, high, twiddle);
                    }
                }
            },
        );
    }
}

/// A transform down and, if it moves values to the odd coset, back up.
struct Walk<'a, P: Packed> {
    down: Pass<'a, P>,
    up: Option<Pass<'a, P>>,
    /// The coefficient at bit-reversed position p is multiplied by z_p over the size: these two.
    leaf_shifts: &'a [Raw<P>],
    shifts_in_leaf: Vec<P>,
}

impl<'a, P: Packed> Walk<'a, P> {
    fn new(lanes: &'a Lanes<P>, domain: &'a Domain<P::Scalar>, to_odd_coset: bool) -> Self {
        let mut shifts_in_leaf: Vec<P> =
            domain.forward.first.chunks(P::LANES).map(|shifts| lanes.load(shifts)).collect();
        P::transpose(&mut shifts_in_leaf);
        Self {
            down: Pass::new(lanes, if to_odd_coset { &domain.inverse } else { &domain.forward }),
            up: to_odd_coset.then(|| Pass::new(lanes, &domain.forward)),
            leaf_shifts: &domain.leaf_shifts,
            shifts_in_leaf,
        }
    }

    fn visit(&self, data: &mut [P], block: usize) {
        let elements = data.len() * P::LANES;
        if elements <= LEAF {
            return self.leaf(data, block);
        }
        let radix = if elements == 2 * LEAF { 2 } else { 4 };
        self.down.split::<true>(data, block, radix);
        let size = data.len() / radix;
        let visit = |(part, data)| self.visit(data, radix * block + part);
        if elements > TASK {
            tasks::each(data.chunks_mut(size).enumerate(), visit);
        } else {
            data.chunks_mut(size).enumerate().for_each(visit);
        }
        if let Some(up) = &self.up {
            up.split::<false>(data, block, radix);
        }
    }

    fn leaf(&self, data: &mut [P], leaf: usize) {
        let lanes = self.down.lanes;
        let transpose = |data: &mut [P]| {
            lanes.enter(
                #[inline(always)]
                || P::transpose(data),
            )
        };
        self.down.between_vectors::<true>(data, leaf);
        if P::LANES > 1 {
            transpose(data);
            self.down.within_vectors::<true>(data, leaf);
        }
        let Some(up) = &self.up else { return };
        lanes.enter(
            #[inline(always)]
            || {
                let shift = P::splat(lanes.isa, &self.leaf_shifts[leaf]);
                for (vector, &in_leaf) in data.iter_mut().zip(&self.shifts_in_leaf) {
                    *vector = vector.mul(in_leaf.mul(shift));
                }
            },
        );
        if P::LANES > 1 {
            up.within_vectors::<false>(data, leaf);
            transpose(data);
        }
        up.between_vectors::<false>(data, leaf);
    }
}

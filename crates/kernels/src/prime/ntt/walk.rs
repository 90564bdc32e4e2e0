//! The transform of a size that is a power of two.
//!
//! Going down, block k of a level is a polynomial modulo X^n − z_k², and splits into its
//! remainders modulo X^(n/2) ∓ z_k, which are blocks 2k and 2k + 1. The twiddle z_k is the product,
//! over the bits j of k, of the root of unity of order 2^(j+2); one serves a whole block. That
//! takes coefficients to values in bit-reversed order. The same steps transposed, going up, take
//! coefficients in bit-reversed order to values, so no data is ever reordered.
//!
//! The recursion is depth first, which keeps all but its top levels in cache. Where the packing has room,
//! the way down reduces no sum: a level adds at most twice the modulus, and a product follows the last.

use super::{Domain, LEAF, TASK, Twiddles};
use crate::prime::field::{Lanes, Packed, Raw};
use crate::tasks;

/// A twiddle, alone or with its table.
pub trait Twiddle<P: Packed>: Copy {
    fn times(&self, value: &P) -> P;
}

impl<P: Packed> Twiddle<P> for P {
    #[inline(always)]
    fn times(&self, value: &P) -> P {
        value.mul(*self)
    }
}

#[derive(Clone, Copy)]
pub struct Tabled<P>([P; 2]);

impl<P: Packed> Tabled<P> {
    /// A table takes one product to make, and saves about a third of each that uses it.
    #[inline(always)]
    fn new(factor: P, weights: &P) -> Self {
        Self([factor, if P::HAS_TABLES { factor.mul(*weights) } else { factor }])
    }
}

impl<P: Packed> Twiddle<P> for Tabled<P> {
    #[inline(always)]
    fn times(&self, value: &P) -> P {
        value.mul_by_table(&self.0[0], &self.0[1])
    }
}

#[inline(always)]
fn butterfly<P: Packed, const IS_DOWN: bool>(x: &mut P, y: &mut P, twiddle: &impl Twiddle<P>) {
    if !IS_DOWN {
        let difference = x.sub_lazy(*y);
        *x = x.add(*y);
        *y = twiddle.times(&difference);
    } else if P::IS_ROOMY {
        let product = twiddle.times(y);
        *y = x.sub_lazy(product);
        *x = x.add_lazy(product);
    } else {
        let product = twiddle.times(y);
        *y = x.sub(product);
        *x = x.add(product);
    }
}

/// One direction's twiddles, ready for a packing.
struct Pass<'a, P: Packed> {
    lanes: &'a Lanes<P>,
    tables: &'a Twiddles<P::Scalar>,
    /// z_(4·lane) in each lane.
    by_lane: P,
    /// z_1, z_2 and z_3.
    first: [Tabled<P>; 3],
    table_weights: P,
}

impl<'a, P: Packed> Pass<'a, P> {
    fn new(lanes: &'a Lanes<P>, tables: &'a Twiddles<P::Scalar>, table_weights: P) -> Self {
        let by_lane = lanes.load(&Vec::from_iter(tables.first.iter().copied().step_by(4)));
        let z = |k: usize| tables.first.get(k).map_or(lanes.one, |&z| lanes.splat(z));
        Self {
            lanes,
            tables,
            by_lane,
            first: [1, 2, 3].map(|k| Tabled::new(z(k), &table_weights)),
            table_weights,
        }
    }

    #[inline(always)]
    fn twiddle(&self, block: usize) -> P {
        P::splat(self.lanes.isa, &self.tables.by_block[block])
    }

    #[inline(always)]
    fn tabled(&self, block: usize) -> Tabled<P> {
        Tabled::new(self.twiddle(block), &self.table_weights)
    }

    #[inline(always)]
    fn radix_2<const IS_DOWN: bool>(
        &self,
        low: &mut [P],
        high: &mut [P],
        twiddle: impl Twiddle<P>,
    ) {
        for (x, y) in low.iter_mut().zip(high) {
            butterfly::<P, IS_DOWN>(x, y, &twiddle);
        }
    }

    #[inline(always)]
    fn radix_4<const IS_DOWN: bool>(&self, [a, b, c, d]: [&mut [P]; 4], block: usize) {
        let outer = self.tabled(block);
        let left = self.tabled(2 * block);
        let right = self.tabled(2 * block + 1);
        for (((a, b), c), d) in a.iter_mut().zip(b).zip(c).zip(d) {
            for is_outer in [IS_DOWN, !IS_DOWN] {
                if is_outer {
                    butterfly::<P, IS_DOWN>(a, c, &outer);
                    butterfly::<P, IS_DOWN>(b, d, &outer);
                } else {
                    butterfly::<P, IS_DOWN>(a, b, &left);
                    butterfly::<P, IS_DOWN>(c, d, &right);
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
                || self.radix_2::<IS_DOWN>(low, high, self.tabled(block)),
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
                let [z1, z2, z3] = &self.first;
                let last = P::splat(self.lanes.isa, &self.tables.by_leaf[leaf]).mul(self.by_lane);
                let middle = last.square();
                let twiddles = [
                    middle.square(),
                    middle,
                    z1.times(&middle),
                    last,
                    z1.times(&last),
                    z2.times(&last),
                    z3.times(&last),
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
pub struct Walk<'a, P: Packed> {
    down: Pass<'a, P>,
    up: Option<Pass<'a, P>>,
    /// The coefficient at bit-reversed position p is multiplied by z_p over the size: these two.
    leaf_shifts: &'a [Raw<P>],
    shifts_in_leaf: Vec<P>,
}

impl<'a, P: Packed> Walk<'a, P> {
    pub fn new(lanes: &'a Lanes<P>, domain: &'a Domain<P::Scalar>, to_odd_coset: bool) -> Self {
        let mut shifts_in_leaf: Vec<P> =
            domain.forward.first.chunks(P::LANES).map(|shifts| lanes.load(shifts)).collect();
        P::transpose(&mut shifts_in_leaf);
        let weights = lanes.load(&P::table_weights());
        Self {
            down: Pass::new(
                lanes,
                if to_odd_coset { &domain.inverse } else { &domain.forward },
                weights,
            ),
            up: to_odd_coset.then(|| Pass::new(lanes, &domain.forward, weights)),
            leaf_shifts: &domain.leaf_shifts,
            shifts_in_leaf,
        }
    }

    /// A factor that is the same in all lanes, for many products.
    pub fn tabled(&self, factor: P) -> Tabled<P> {
        Tabled::new(factor, &self.down.table_weights)
    }

    pub fn visit(&self, data: &mut [P], block: usize) {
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

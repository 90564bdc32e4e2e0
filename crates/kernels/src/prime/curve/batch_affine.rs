//! Adds a point to each of many affine sums, with one inversion for all: six products each.

use bytemuck::Zeroable;

use super::Entry;
use super::term::Term;
use crate::SecretBuffer;
use crate::prime::field::{Lanes, MAX_LANES, Mask, Packed};

/// How far ahead points are fetched, in lanes.
const PREFETCH: usize = 24;

/// `LANES` sums, and what the first pass of an addition leaves for the second.
#[derive(Clone, Copy)]
struct Sums<P> {
    x: P,
    y: P,
    slope: [P; 2],
    x_sum: P,
}

#[derive(Clone, Copy, Default)]
struct Masks {
    infinite: Mask,
    /// Lanes that the second pass leaves alone, and those among them that end at infinity.
    settled: Mask,
    cancelled: Mask,
}

pub struct BatchAffine<'a, P: Packed> {
    lanes: &'a Lanes<P>,
    curve_a: P,
    sums: SecretBuffer<Sums<P>>,
    masks: Vec<Masks>,
}

impl<'a, P: Packed> BatchAffine<'a, P> {
    /// Room for `capacity` sums.
    #[inline(never)]
    pub fn new(lanes: &'a Lanes<P>, curve_a: P::Scalar, capacity: usize) -> Self {
        let (zero, vectors) = (lanes.zero, capacity.div_ceil(P::LANES));
        let sums =
            SecretBuffer::filled(vectors, Sums { x: zero, y: zero, slope: [zero; 2], x_sum: zero });
        Self { lanes, curve_a: lanes.splat(curve_a), sums, masks: vec![Masks::default(); vectors] }
    }

    /// The most sums.
    pub fn capacity(&self) -> usize {
        self.sums.len() * P::LANES
    }

    /// Starts a sum at each term. No term, here or later, may be infinity.
    #[inline(never)]
    pub fn start(&mut self, table: &[Entry<P>], terms: &[Term]) {
        let lanes = self.lanes;
        self.masks.fill(Masks::default());
        lanes.enter(
            #[inline(always)]
            || {
                for (first, sums) in (0..terms.len()).step_by(P::LANES).zip(self.sums.iter_mut()) {
                    [sums.x, sums.y] = fetch(lanes, table, terms, first);
                }
            },
        );
    }

    /// Adds each term to its sum, which leaves the later sums as they are.
    #[inline(never)]
    pub fn add(&mut self, table: &[Entry<P>], terms: &[Term]) {
        // Equal x coordinates are rare, so they are looked for only once they have zeroed the product.
        let inverse = self.lanes.invert(self.slopes::<false>(table, terms));
        let inverse = inverse.or_else(|| self.lanes.invert(self.slopes::<true>(table, terms)));
        self.finish(inverse.expect("the careful pass leaves no zero"), terms.len());
    }

    /// Passes each of the first `count` sums to `take`, with its index.
    pub fn drain(&self, count: usize, mut take: impl FnMut(usize, &Entry<P>)) {
        self.lanes.enter(
            #[inline(always)]
            || {
                let mut points = [Entry::<P>::zeroed(); MAX_LANES];
                for (first, (sums, masks)) in
                    (0..count).step_by(P::LANES).zip(self.sums.iter().zip(&self.masks))
                {
                    let zero = self.lanes.zero;
                    P::scatter(
                        [sums.x.blend(masks.infinite, zero), sums.y.blend(masks.infinite, zero)],
                        &mut points,
                    );
                    for (index, point) in (first..count.min(first + P::LANES)).zip(&points) {
                        take(index, point);
                    }
                }
            },
        );
    }

    /// The first pass. Returns the product of all denominators.
    fn slopes<const IS_CAREFUL: bool>(&mut self, table: &[Entry<P>], terms: &[Term]) -> P {
        let lanes = self.lanes;
        lanes.enter(
            #[inline(always)]
            || {
                let mut product = lanes.one;
                for (first, (sums, masks)) in (0..terms.len())
                    .step_by(P::LANES)
                    .zip(self.sums.iter_mut().zip(&mut self.masks))
                {
                    let [x, y] = fetch(lanes, table, terms, first);
                    let idle =
                        (u16::MAX << (terms.len() - first).min(P::LANES)) as Mask & all::<P>();
                    let (mut numerator, mut denominator) = (y.sub_lazy(sums.y), x.sub_lazy(sums.x));
                    (masks.settled, masks.cancelled) =
                        (idle | masks.infinite, masks.infinite & idle);

                    if IS_CAREFUL {
                        let same_x = x.sub(sums.x).zero_lanes() & !masks.settled;
                        let (y_sum, square) = (y.add(sums.y), x.square());
                        let opposite = same_x & y_sum.zero_lanes();
                        numerator = numerator
                            .blend(same_x, square.add(square).add(square).add(self.curve_a));
                        denominator = denominator.blend(same_x, y_sum);
                        (masks.settled, masks.cancelled) =
                            (masks.settled | opposite, masks.cancelled | opposite);
                    }
                    if masks.settled != 0 {
                        denominator = denominator.blend(masks.settled, lanes.one);
                        (sums.x, sums.y) =
                            (sums.x.blend(masks.infinite, x), sums.y.blend(masks.infinite, y));
                    }
                    sums.x_sum = x.add(sums.x);
                    sums.slope = P::begin_division(numerator, denominator, &mut product);
                }
                product
            },
        )
    }

    /// The second pass, backward from the inverse of the product.
    fn finish(&mut self, mut inverse: P, count: usize) {
        let vectors = count.div_ceil(P::LANES);
        self.lanes.enter(
            #[inline(always)]
            || {
                // Each stage has a loop of its own, so that neighbours' products overlap in the processor.
                for (sums, masks) in
                    self.sums[..vectors].rchunks_mut(16).zip(self.masks[..vectors].rchunks_mut(16))
                {
                    for sums in sums.iter_mut().rev() {
                        sums.slope[0] = P::end_division(&sums.slope, &mut inverse);
                    }
                    for sums in sums.iter_mut() {
                        sums.x_sum = sums.slope[0].square().sub(sums.x_sum);
                    }
                    for (sums, masks) in sums.iter_mut().zip(masks) {
                        let (slope, mut x) = (sums.slope[0], sums.x_sum);
                        let mut y = slope.mul(sums.x.sub_lazy(x)).sub(sums.y);
                        if masks.settled != 0 {
                            (x, y) =
                                (x.blend(masks.settled, sums.x), y.blend(masks.settled, sums.y));
                        }
                        (sums.x, sums.y, masks.infinite) = (x, y, masks.cancelled);
                    }
                }
            },
        );
    }
}

fn all<P: Packed>() -> Mask {
    ((1u16 << P::LANES) - 1) as Mask
}

/// The points of the terms from `first` on, repeating the last to fill the lanes.
#[inline(always)]
fn fetch<P: Packed>(lanes: &Lanes<P>, table: &[Entry<P>], terms: &[Term], first: usize) -> [P; 2] {
    for term in terms.iter().skip(first + PREFETCH).take(P::LANES) {
        crate::simd::prefetch(table.as_ptr().wrapping_add(term.index()));
    }
    let (mut places, mut negated) = ([&table[terms[first].index()]; MAX_LANES], 0);
    for (lane, place) in places.iter_mut().enumerate().take(P::LANES) {
        let term = terms[(first + lane).min(terms.len() - 1)];
        *place = &table[term.index()];
        negated |= Mask::from(term.is_negated()) << lane;
    }
    let [x, y] = P::gather(lanes.isa, places);
    [x, y.blend(negated, y.negate())]
}

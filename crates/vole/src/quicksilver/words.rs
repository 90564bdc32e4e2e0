//! The constraints of a hash, a word at a time.
//!
//! A register holds planes, each with a block for every bit of the word. The prover has a plane
//! for each power of Y from the first to the word's degree, and the constant terms beside them as
//! plain bits. The verifier has one plane, of whole values, and no use for the bits.

use std::ops::Range;

use tacit_circuit::low_mask;
use tacit_circuit::relation::{
    Check, HashRelation, PlacedStep, Register, Step, rotate_right, shift,
};
use tacit_core::progress;
use tacit_kernels::{Block, Kernels, SecretBuffer, TaggedBits};

use super::weights::WeightedSum;
use super::{Side, View};
use crate::matrix::Rows;
use crate::threads;

pub(super) fn weighted_sum(relation: &HashRelation, view: View<'_>) -> SecretBuffer<Block> {
    let framing = relation.framing();
    let layout = view.matrix.layout();
    let digest = framing.function.to_words(view.public.as_bytes());
    let planes = view.planes(layout.degree);

    progress::expect(framing.block_count());
    let runs = threads::ranges(layout.is_threaded(), framing.block_count());
    let parts = threads::map(layout.is_threaded(), runs, |blocks| {
        let sum = view.weights.sum_from(
            view.matrix.kernels(),
            planes,
            relation.step(blocks.start).first_constraint,
        );
        let mut machine = Machine::new(relation, view, &digest, sum);
        for block in blocks {
            machine.run(&relation.step(block));
            progress::advance(1);
        }
        machine.sum.finish()
    });

    let mut total = SecretBuffer::<Block>::zeroed(planes);
    for part in parts {
        total.iter_mut().zip(part.iter()).for_each(|(total, &part)| *total ^= part);
    }
    total
}

struct Machine<'a> {
    view: View<'a>,
    digest: &'a [u64],
    rows: Rows<'a>,
    sum: WeightedSum<'a>,
    planes: SecretBuffer<Block>,
    values: SecretBuffer<u64>,
}

impl<'a> Machine<'a> {
    fn new(
        relation: &HashRelation,
        view: View<'a>,
        digest: &'a [u64],
        sum: WeightedSum<'a>,
    ) -> Self {
        let (mut blocks, mut registers) = (0, 0);
        for (step, _) in relation.shapes() {
            blocks = blocks.max(places(view, step).last().map_or(0, |place| place.end));
            registers = registers.max(step.register_degrees.len());
        }
        let (planes, values) = (SecretBuffer::zeroed(blocks), SecretBuffer::zeroed(registers));
        Self { view, digest, rows: view.rows(), sum, planes, values }
    }

    fn run(&mut self, placed: &PlacedStep<'_>) {
        let (view, width) = (self.view, placed.step.bits);
        let words = Words { kernels: view.matrix.kernels(), side: view.side, width };
        let places = places(view, placed.step);
        let planes = &mut *self.planes;
        let values = &mut *self.values;
        let place = |register: Register| places[usize::from(register)].clone();

        for check in &placed.step.checks {
            let out = match *check {
                Check::Zero { a } => {
                    self.sum.add(&planes[place(a)], width);
                    continue;
                }
                Check::Public { out, .. }
                | Check::State { out, .. }
                | Check::Committed { out, .. }
                | Check::Xor { out, .. }
                | Check::And { out, .. }
                | Check::RotateRight { out, .. }
                | Check::Shift { out, .. } => out,
            };
            let (result, others) = Operands::around(place(out), planes, &places, values);
            values[usize::from(out)] = match *check {
                Check::Public { word, .. } => {
                    words.public(result, placed.public_word(word, self.digest))
                }
                Check::State { word, .. } => {
                    let row = placed.state_rows[usize::from(word)];
                    words.committed(result, committed(view, &mut self.rows, row, width), 0, None)
                }
                Check::Committed { row, ref lanes, rest, .. } => {
                    let fresh = committed(
                        view,
                        &mut self.rows,
                        placed.first_row + row as usize,
                        lanes.len(),
                    );
                    words.committed(
                        result,
                        fresh,
                        lanes.start.into(),
                        rest.map(|rest| others.get(rest)),
                    )
                }
                Check::Xor { a, b, .. } => words.xor(result, others.get(a), others.get(b)),
                Check::And { a, b, .. } => words.and(result, others.get(a), others.get(b)),
                Check::RotateRight { a, by, .. } => {
                    words.rotate_right(result, others.get(a), by.into())
                }
                Check::Shift { a, by, .. } => words.shift(result, others.get(a), by),
                Check::Zero { .. } => unreachable!("handled above"),
            };
        }
    }
}

/// Every register but the one being written.
struct Operands<'a> {
    before: &'a [Block],
    after: &'a [Block],
    after_start: usize,
    places: &'a [Range<usize>],
    values: &'a [u64],
}

impl<'a> Operands<'a> {
    #[inline(always)]
    fn around(
        out: Range<usize>,
        planes: &'a mut [Block],
        places: &'a [Range<usize>],
        values: &'a [u64],
    ) -> (&'a mut [Block], Self) {
        let (before, rest) = planes.split_at_mut(out.start);
        let (result, after) = rest.split_at_mut(out.len());
        (result, Self { before, after, after_start: out.end, places, values })
    }

    #[inline(always)]
    fn get(&self, register: Register) -> TaggedBits<'a> {
        let Range { start, end } = self.places[usize::from(register)];
        let (side, offset) = if end <= self.before.len() {
            (self.before, 0)
        } else {
            (self.after, self.after_start)
        };
        TaggedBits {
            bits: self.values[usize::from(register)],
            tags: &side[start - offset..end - offset],
        }
    }
}

#[inline]
fn committed<'a>(
    view: View<'_>,
    rows: &'a mut Rows<'_>,
    row: usize,
    count: usize,
) -> TaggedBits<'a> {
    TaggedBits { bits: view.bits.get(row, count), tags: rows.get(row, count) }
}

/// Where each register's planes lie.
fn places(view: View<'_>, step: &Step) -> Vec<Range<usize>> {
    let sizes = step.register_degrees.iter().map(|&degree| view.planes(degree.into()) * step.bits);
    sizes.scan(0, |end, size| Some(std::mem::replace(end, *end + size)..*end)).collect()
}

/// The operations on words. Each writes the result's planes and returns its plain bits.
#[derive(Clone, Copy)]
struct Words {
    kernels: Kernels,
    side: Side,
    width: usize,
}

impl Words {
    #[inline]
    fn public(self, out: &mut [Block], value: u64) -> u64 {
        out.fill(Block::ZERO);
        self.include_bits(out, value);
        value
    }

    #[inline]
    fn committed(
        self,
        out: &mut [Block],
        fresh: TaggedBits<'_>,
        first_lane: usize,
        rest: Option<TaggedBits<'_>>,
    ) -> u64 {
        let lanes = first_lane..first_lane + fresh.tags.len();
        out[lanes.clone()].copy_from_slice(fresh.tags);
        for lane in (0..lanes.start).chain(lanes.end..self.width) {
            out[lane] = rest.and_then(|rest| rest.tags.get(lane).copied()).unwrap_or_default();
        }
        self.include_bits(out, fresh.bits << first_lane);
        fresh.bits << first_lane
            | rest.map_or(0, |rest| rest.bits) & !(low_mask(lanes.len()) << first_lane)
    }

    #[inline]
    fn xor(self, out: &mut [Block], a: TaggedBits<'_>, b: TaggedBits<'_>) -> u64 {
        let (short, long) =
            if a.tags.len() <= b.tags.len() { (a.tags, b.tags) } else { (b.tags, a.tags) };
        let (shared, upper) = out.split_at_mut(short.len());
        self.kernels.xor(shared, short, &long[..short.len()]);
        if !upper.is_empty() {
            upper.copy_from_slice(&long[short.len()..]);
        }
        a.bits ^ b.bits
    }

    #[inline]
    fn and(self, out: &mut [Block], a: TaggedBits<'_>, b: TaggedBits<'_>) -> u64 {
        match self.side {
            Side::Prover => self.kernels.mul_tagged(out, a, b, self.width),
            Side::Verifier { .. } => self.kernels.mul_each(out, a.tags, b.tags),
        }
        a.bits & b.bits
    }

    #[inline]
    fn rotate_right(self, out: &mut [Block], a: TaggedBits<'_>, by: usize) -> u64 {
        for (out, plane) in out.chunks_exact_mut(self.width).zip(a.tags.chunks_exact(self.width)) {
            let (low, high) = out.split_at_mut(self.width - by);
            low.copy_from_slice(&plane[by..]);
            high.copy_from_slice(&plane[..by]);
        }
        rotate_right(a.bits, by, self.width)
    }

    #[inline]
    fn shift(self, out: &mut [Block], a: TaggedBits<'_>, by: i8) -> u64 {
        let distance = usize::from(by.unsigned_abs());
        let kept = self.width - distance;
        let (from, to, cleared) = if by < 0 { (distance, 0, kept) } else { (0, distance, 0) };
        for (out, plane) in out.chunks_exact_mut(self.width).zip(a.tags.chunks_exact(self.width)) {
            out[to..to + kept].copy_from_slice(&plane[from..from + kept]);
            out[cleared..cleared + distance].fill(Block::ZERO);
        }
        shift(a.bits, by, self.width)
    }

    /// The verifier's plane holds whole values, so constant terms go into it.
    #[inline]
    fn include_bits(self, out: &mut [Block], bits: u64) {
        if let Side::Verifier { .. } = self.side {
            self.kernels.xor_bits(out, bits, Block::ONE);
        }
    }
}

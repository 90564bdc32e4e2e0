//! One power of many elements, which is what square roots cost.

use super::field::{KernelField, Lanes, MAX_LANES, Packed};
use crate::{Kernels, tasks};

const WIDTH: usize = 4;
/// This many vectors go together, so that their products overlap in the processor.
const TOGETHER: usize = 2;
const ELEMENTS_PER_TASK: usize = 256;

impl Kernels {
    /// Raises each element to `exponent`, whose limbs are public and come lowest first.
    #[inline(never)]
    pub fn power_each<F: KernelField>(self, elements: &mut [F], exponent: &[u64]) {
        tasks::each(elements.chunks_mut(ELEMENTS_PER_TASK), |elements| {
            with_lanes!(self, F, |lanes| raise(&lanes, elements, exponent));
        });
    }
}

fn raise<P: Packed>(lanes: &Lanes<P>, elements: &mut [P::Scalar], exponent: &[u64]) {
    let digits = exponent.iter().rev().flat_map(|limb| {
        (0..64).step_by(WIDTH).rev().map(move |shift| (limb >> shift) as usize % (1 << WIDTH))
    });
    let digits = Vec::from_iter(digits.skip_while(|&digit| digit == 0));
    for elements in elements.chunks_mut(TOGETHER * P::LANES) {
        lanes.enter(
            #[inline(always)]
            || {
                let mut tables = [[lanes.one; 1 << WIDTH]; TOGETHER];
                let mut powers = [lanes.one; TOGETHER];
                for (table, elements) in tables.iter_mut().zip(elements.chunks(P::LANES)) {
                    let base = lanes.load(elements);
                    for entry in 1..1 << WIDTH {
                        table[entry] = table[entry - 1].mul(base);
                    }
                }
                let powers = &mut powers[..elements.len().div_ceil(P::LANES)];
                for &digit in &digits {
                    for step in 0..WIDTH + usize::from(digit != 0) {
                        for (power, table) in powers.iter_mut().zip(&tables) {
                            *power = power.mul(if step < WIDTH { *power } else { table[digit] });
                        }
                    }
                }
                let mut stored = [elements[0]; MAX_LANES];
                for (elements, &power) in elements.chunks_mut(P::LANES).zip(&*powers) {
                    lanes.store(power, &mut stored);
                    elements.copy_from_slice(&stored[..elements.len()]);
                }
            },
        );
    }
}

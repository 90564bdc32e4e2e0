//! Sums of products of integers, reduced once at the end. That is half the work of field products.

use tacit_kernels::ConstantTime;

use crate::group::ScalarField;
use crate::scalars;

const MOST_LIMBS: usize = 6;

/// A sum of up to 2^64 products. No branch or address depends on them, not even a check for overflow.
#[derive(Clone, Copy, Default)]
pub struct Unreduced {
    limbs: [u64; 2 * MOST_LIMBS],
    /// What has been carried into each limb, and not yet added.
    carries: [u128; 2 * MOST_LIMBS],
}

impl Unreduced {
    /// Adds the product of two integers of up to six limbs.
    #[inline(always)]
    pub fn add_product(&mut self, a: &[u64], b: &[u64]) {
        for (shift, &factor) in b.iter().enumerate() {
            let mut carry = 0;
            for (limb, word) in self.limbs[shift..].iter_mut().zip(a) {
                (*limb, carry) = word.carrying_mul_add(factor, *limb, carry);
            }
            let carries = &mut self.carries[shift + a.len()];
            *carries = carries.wrapping_add(carry.into());
        }
    }

    /// The sum, as an element.
    pub fn reduce<F: ScalarField>(&self) -> ConstantTime<F> {
        let (mut words, mut carry) = ([0; 2 * MOST_LIMBS + 1], 0u128);
        for (word, (&limb, carried)) in words.iter_mut().zip(self.limbs.iter().zip(self.carries)) {
            carry = carry.wrapping_add(limb.into()).wrapping_add(carried);
            (*word, carry) = (carry as u64, carry >> 64);
        }
        words[2 * MOST_LIMBS] = carry as u64;
        scalars::reduce(&bytemuck::cast_slice(&words)[..2 * scalars::byte_length::<F>() + 8])
    }
}

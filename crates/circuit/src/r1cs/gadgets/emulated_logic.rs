//! Emulated integers made from bits and bytes, chosen between and compared.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use num_bigint::BigUint;
use tacit_algebra::Arithmetic;

use super::emulated::limb_of;
use super::{Bit, Emulated, LIMB_BITS, Modulus};
use crate::r1cs::{Builder, Linear};

impl Builder<Fr> {
    /// The integer with these bits, at no cost.
    pub fn emulated_from_bits(&self, bits: &[Bit]) -> Emulated<Fr> {
        let limbs = bits.chunks(LIMB_BITS).map(|limb| self.pack(limb));
        Emulated::from_checked_limbs(limbs.collect(), bits.len())
    }

    /// The integer with these bytes, highest first, which the caller must hold below 256.
    pub fn emulated_from_bytes(&self, bytes: &[Linear<Fr>]) -> Emulated<Fr> {
        let limbs = bytes.rchunks(LIMB_BITS / 8).map(|limb| self.join_bytes(limb));
        Emulated::from_checked_limbs(limbs.collect(), 8 * bytes.len())
    }

    /// `if_set` or `if_clear`, by `condition`: a row for each limb.
    pub(super) fn select_emulated(
        &mut self,
        condition: Bit,
        if_set: &Emulated<Fr>,
        if_clear: &Emulated<Fr>,
    ) -> Emulated<Fr> {
        let (condition, zero) = (self.pack(&[condition]), Linear::from(Fr::ZERO));
        let limbs =
            if_set.minus(if_clear).limbs.into_iter().enumerate().map(|(place, difference)| {
                let limb = self.mul_add(
                    &condition,
                    &difference,
                    if_clear.limbs.get(place).unwrap_or(&zero),
                );
                let bound = if_set.bounds.get(place).max(if_clear.bounds.get(place));
                (limb, bound.cloned().unwrap_or_default())
            });
        let (limbs, bounds) = limbs.unzip();
        Emulated { limbs, bounds }
    }

    /// Whether an integer whose limbs are within their widths is below `bound`, which has no more limbs.
    pub(super) fn is_emulated_below(&mut self, value: &Emulated<Fr>, bound: &BigUint) -> Bit {
        value.limbs.iter().enumerate().fold(Bit::constant(false), |borrow, (place, limb)| {
            let bound = self.pack(&[borrow]) + Fr::from(limb_of(bound, place));
            self.is_below(limb, &bound, LIMB_BITS)
        })
    }

    /// Whether an integer whose limbs are within their widths is zero.
    pub(super) fn is_emulated_zero(&mut self, value: &Emulated<Fr>) -> Bit {
        self.is_zero(&value.limbs.iter().fold(Fr::ZERO.into(), |sum: Linear<Fr>, limb| sum + limb))
    }

    /// Whether Σ a·b + `rest` is a multiple of the modulus.
    pub(super) fn is_multiple(
        &mut self,
        modulus: &Modulus,
        products: &[[&Emulated<Fr>; 2]],
        rest: &Emulated<Fr>,
    ) -> Bit {
        let residue = self.emulated_sum(modulus, products, rest);
        self.require_below(modulus, &residue);
        self.is_emulated_zero(&residue)
    }

    /// Requires two integers from 0 to below twice the modulus not to be congruent: three rows. It also
    /// fails if their difference is 0 or ± the modulus only modulo the proof's prime.
    pub(super) fn require_incongruent(
        &mut self,
        modulus: &Modulus,
        a: &Emulated<Fr>,
        b: &Emulated<Fr>,
    ) {
        let difference = a.minus(b).native();
        let square = self.product(&difference, &difference);
        let product = self.product(&(square + -Fr::from(modulus.0.clone()).square()), &difference);
        self.quotient(&Fr::ONE.into(), &product);
    }
}

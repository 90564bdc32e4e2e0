//! The integers from 0 to a width, as sums of weighted digits that can reach nothing else.

use ark_ff::BigInteger;
use tacit_algebra::group::ScalarField;
use tacit_kernels::ConstantTime;

/// One digit: from 0 to just below `size`, times `weight`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the formula names them")]
pub struct Place<F: ScalarField> {
    pub size: u16,
    pub weight: ConstantTime<F>,
    integer: F::BigInt,
}

/// The digits for one width.
#[derive(Clone, Debug)]
pub struct Digits<F: ScalarField> {
    /// Heaviest first.
    pub places: Vec<Place<F>>,
    radix_bits: u32,
}

impl<F: ScalarField> Digits<F> {
    /// While the width w is at least the radix D, a digit below D takes the weight ⌊(w + 1)/D⌋ and
    /// its share of w. A last digit of weight 1 covers the rest. D is 2^`radix_bits`, up to 256.
    pub fn new(mut width: F::BigInt, radix_bits: u32) -> Self {
        let radix = 1u16 << radix_bits;
        let mut places = Vec::new();
        let mut place = |size, integer| {
            places.push(Place { size, weight: ConstantTime::from_integer(&integer), integer })
        };
        while width >= radix.into() {
            let mut weight = width;
            weight.add_with_carry(&1u8.into());
            weight >>= radix_bits;
            width.sub_with_borrow(&weight.mul_low(&(radix - 1).into()));
            place(radix, weight);
        }
        if !width.is_zero() {
            place(width.as_ref()[0] as u16 + 1, 1u8.into());
        }
        Self { places, radix_bits }
    }

    /// The digits of a value up to the width, each as large as it can be, in time independent of it.
    pub fn of(&self, mut value: F::BigInt) -> impl Iterator<Item = u8> {
        self.places.iter().map(move |place| {
            (0..self.radix_bits).rev().fold(0, |digit, bit| {
                let mut rest = value;
                let fits = !rest.sub_with_borrow(&(place.integer << bit));
                tacit_kernels::words::replace_if(value.as_mut(), fits, rest.as_ref());
                digit << 1 | u8::from(fits)
            })
        })
    }
}

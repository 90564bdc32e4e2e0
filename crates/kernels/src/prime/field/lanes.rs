use ark_ff::{AdditiveGroup, Field, Zero};
use bytemuck::Zeroable;

use super::{KernelField, MAX_LANES, Packed, Raw};
use crate::SecretBuffer;

/// Moves elements into and out of one packing.
#[derive(Clone, Copy)]
pub struct Lanes<P: Packed> {
    pub isa: P::Isa,
    pub zero: P,
    pub one: P,
    ratio: P,
    inverse_ratio: P,
}

impl<P: Packed> Lanes<P> {
    pub fn new(isa: P::Isa) -> Self {
        let ratio = P::radix_ratio();
        let [zero, one, ratio, inverse_ratio] =
            [P::Scalar::ZERO, ratio, ratio.square(), P::Scalar::ONE]
                .map(|bits| P::splat(isa, &bits.to_raw()));
        Self { isa, zero, one, ratio, inverse_ratio }
    }

    /// See [`Packed::enter`].
    #[inline(always)]
    pub fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        P::enter(self.isa, work)
    }

    /// See [`Packed::radix_ratio`].
    pub fn radix_ratio(&self) -> P::Scalar {
        P::radix_ratio()
    }

    /// So many zeros.
    #[allow(unsafe_code)]
    pub fn zeros(&self, count: usize) -> SecretBuffer<P> {
        // SAFETY: every packing holds only integers, and these lanes prove its instructions.
        unsafe { SecretBuffer::of_zero_bytes(count) }
    }

    /// The memory of `values`.
    #[allow(unsafe_code)]
    pub fn bytes_of<'a>(&self, values: &'a mut [P]) -> &'a mut [u8] {
        // SAFETY: every packing holds only integers, with no padding, so any bytes make one.
        unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
    }

    pub fn splat(&self, value: P::Scalar) -> P {
        P::splat(self.isa, &(value * P::radix_ratio()).to_raw())
    }

    /// The value of bits that came from a file. Even bits above the modulus give a valid result.
    #[inline(always)]
    pub fn import(&self, bits: P) -> P {
        self.ratio.mul(bits)
    }

    /// The bits that a file holds for `value`.
    #[inline(always)]
    pub fn export(&self, value: P) -> P {
        if P::LANES == 1 { value } else { value.mul(self.inverse_ratio) }
    }

    /// The first `LANES` scalars, with zeros for any that are missing.
    #[inline(always)]
    pub fn load(&self, scalars: &[P::Scalar]) -> P {
        let bits = self.load_bits(scalars);
        if P::LANES == 1 { bits } else { self.import(bits) }
    }

    /// Loads `scalars` over a constant factor, which [`Self::store_bits`] undoes after linear work.
    #[inline(always)]
    pub fn load_bits(&self, scalars: &[P::Scalar]) -> P {
        let mut raw = [[Raw::<P>::zeroed()]; MAX_LANES];
        for (raw, scalar) in raw.iter_mut().zip(scalars).take(P::LANES) {
            *raw = [scalar.to_raw()];
        }
        let [bits] = P::gather(self.isa, raw.each_ref());
        bits
    }

    /// Writes the first `LANES` scalars.
    #[inline(always)]
    pub fn store(&self, value: P, scalars: &mut [P::Scalar]) {
        self.store_bits(self.export(value), scalars);
    }

    /// The inverse of [`Self::load_bits`].
    #[inline(always)]
    pub fn store_bits(&self, bits: P, scalars: &mut [P::Scalar]) {
        let mut raw = [[Raw::<P>::zeroed()]; MAX_LANES];
        P::scatter([bits], &mut raw);
        for (scalar, [raw]) in scalars[..P::LANES].iter_mut().zip(&raw) {
            *scalar = P::Scalar::from_reduced(raw);
        }
    }

    /// Inverts every lane of every value with one scalar inversion, unless one is zero.
    pub fn invert_each(&self, values: &mut [P]) -> Option<()> {
        let (mut prefixes, mut product) = (Vec::with_capacity(values.len()), self.one);
        self.enter(
            #[inline(always)]
            || {
                for &value in &*values {
                    prefixes.push(product);
                    product = product.mul(value);
                }
            },
        );
        let mut inverse = if values.is_empty() { product } else { self.invert(product)? };
        self.enter(
            #[inline(always)]
            || {
                for (value, prefix) in values.iter_mut().zip(&prefixes).rev() {
                    (*value, inverse) = (prefix.mul(inverse), value.mul(inverse));
                }
            },
        );
        Some(())
    }

    /// The inverse of each lane from one scalar inversion, unless a lane is zero.
    pub fn invert(&self, value: P) -> Option<P> {
        let (mut lanes, mut prefixes) = ([P::Scalar::ZERO; MAX_LANES], [P::Scalar::ONE; MAX_LANES]);
        self.enter(
            #[inline(always)]
            || self.store(value, &mut lanes),
        );
        for lane in 1..P::LANES {
            prefixes[lane] = prefixes[lane - 1].times(&lanes[lane - 1]);
        }
        let mut inverse = prefixes[P::LANES - 1].times(&lanes[P::LANES - 1]).invert_vartime();
        if inverse.is_zero() {
            return None;
        }
        for lane in (0..P::LANES).rev() {
            (lanes[lane], inverse) = (inverse.times(&prefixes[lane]), inverse.times(&lanes[lane]));
        }
        Some(self.enter(
            #[inline(always)]
            || self.load(&lanes),
        ))
    }
}

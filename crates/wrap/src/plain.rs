//! The verifier's machine on plain values.

use ark_bn254::Fr;
use ark_ff::BigInteger;
use bytemuck::TransparentWrapper;
use tacit_algebra::{Arithmetic, poseidon2};
use tacit_kernels::{Kernels, WidePoseidon2};

use crate::code::Encoder;
use crate::machine::Machine;
use crate::{Rejection, Scalar};

/// Computes on the kernels. The client uses it too, so all but its checks take constant time.
pub struct Plain {
    pub kernels: Kernels,
    permutation: WidePoseidon2<Fr, 16>,
}

impl Plain {
    pub fn new(kernels: Kernels) -> Self {
        Self { kernels, permutation: poseidon2::WIDE.packed(kernels) }
    }
}

/// The lowest `count` bits of a public value.
pub fn low_bits(value: &Scalar, count: usize) -> impl Iterator<Item = Scalar> {
    let integer = value.to_integer();
    (0..count).map(move |place| if integer.get_bit(place) { Scalar::ONE } else { Scalar::ZERO })
}

impl Arithmetic<Fr> for &Plain {
    type Value = Scalar;

    #[inline]
    fn mul(&mut self, a: &Scalar, b: &Scalar) -> Scalar {
        *a * b
    }
}

impl Machine for &Plain {
    fn permute(&mut self, states: &mut [[Scalar; 16]]) {
        self.permutation
            .permute(Scalar::peel_slice_mut(states.as_flattened_mut()).as_chunks_mut().0);
    }

    fn parity(&mut self, data: &[Scalar], columns: usize) -> Vec<Scalar> {
        Encoder::new(self.kernels, data.len(), columns).parity(data).to_vec()
    }

    fn split(&mut self, value: &Scalar, count: usize) -> Result<Vec<Scalar>, Rejection> {
        let fits = value.to_integer().num_bits() as usize <= count;
        fits.then(|| low_bits(value, count).collect()).ok_or(Rejection::PublicRange)
    }

    fn require_low_bits(&mut self, value: &Scalar, bits: &[Scalar]) -> Result<(), Rejection> {
        low_bits(value, bits.len())
            .eq(bits.iter().copied())
            .then_some(())
            .ok_or(Rejection::Challenge)
    }

    fn require_relation(&mut self, left: &Scalar, right: &Scalar) -> Result<(), Rejection> {
        (left == right).then_some(()).ok_or(Rejection::Relation)
    }
}

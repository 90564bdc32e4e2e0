//! snarkjs's way from a seed to scalars and points.

use ark_bn254::{Fq, Fr, G2Affine};
use ark_ec::short_weierstrass::Affine;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::Field;
use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use tacit_kernels::{Curve, KernelField};
use zeroize::Zeroizing;

use crate::hashing::Hash;

/// The words of ChaCha20's stream.
pub struct Generator(ChaCha20);

impl Generator {
    /// The words of its key are the seed's, read big-endian.
    pub fn new(seed: &[u8; 32]) -> Self {
        let mut key = Zeroizing::new(*seed);
        key.chunks_mut(4).for_each(<[u8]>::reverse);
        Self(ChaCha20::new((&*key).into(), &[0; 12].into()))
    }

    /// The next scalar.
    pub fn scalar(&mut self) -> Zeroizing<Fr> {
        Zeroizing::new(self.element())
    }

    /// The next point of a group, whose logarithm nobody knows.
    pub fn point<C: Curve<BaseField: Field<BasePrimeField = Fq>>>(&mut self) -> Affine<C> {
        loop {
            let parts = (0..C::BaseField::extension_degree()).map(|_| self.element());
            let x = C::BaseField::from_base_prime_field_elems(Vec::from_iter(parts))
                .expect("it has so many parts");
            let takes_larger_y = self.word()[0] & 1 == 1;
            if let Some(point) = Affine::<C>::get_point_from_x_unchecked(x, takes_larger_y) {
                return point.mul_bigint(C::COFACTOR).into_affine();
            }
        }
    }

    fn word(&mut self) -> [u8; 4] {
        let mut word = [0; 4];
        self.0.apply_keystream(&mut word);
        word
    }

    /// The bits that are drawn are its Montgomery form, with the high word of each limb first.
    fn element<F: KernelField<Raw = [[u8; 8]; 4]>>(&mut self) -> F {
        loop {
            let mut raw = Zeroizing::new([[0; 8]; 4]);
            self.0.apply_keystream(raw.as_flattened_mut());
            raw.iter_mut().for_each(|limb| limb.rotate_left(4));
            raw[3][7] &= 0x3f;
            if let Some(element) = F::from_raw(&raw) {
                return element;
            }
        }
    }
}

/// The point of G2 that a hash stands for.
pub fn to_g2(hash: &Hash) -> G2Affine {
    Generator::new(&hash.as_chunks().0[0]).point()
}

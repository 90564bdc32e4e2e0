//! The study's statement: "I know an odd v below r such that BLAKE2s(x(v·G)) is a leaf under this root,
//! and K is k·G for the k that BLAKE2s(v ‖ τ) gives."

use ark_bn254::Fr;
use ark_ff::{BigInt, Field};
use blake2::{Blake2s256, Digest};
use num_bigint::BigUint;
use tacit_circuit::hashes::HashFunction;
use tacit_circuit::r1cs::{Builder, Emulated, LIMB_BITS, Linear, Modulus, Multiples, limbs_of};
use zeroize::Zeroizing;

use super::tree::DEPTH;
use crate::keys::{Image, KeyCurve, Multiplier};

/// k has this many bits, so it is below the order of either curve.
const IMAGE_BITS: usize = 253;
const SECRET_BITS: usize = 256;

/// The constants for one curve.
pub struct Statement {
    multiples: Multiples<Fr>,
    order: Modulus,
}

/// What the prover knows.
#[derive(Default)]
pub struct Secret {
    pub v: Multiplier,
    pub position: Zeroizing<usize>,
    pub siblings: Zeroizing<[Fr; DEPTH]>,
}

/// The digest as a little-endian integer, cut to 253 bits and with its lowest bit set.
pub fn image_multiplier(v: &Multiplier, slot: &[u8]) -> Multiplier {
    let secret = Zeroizing::new(ark_ff::BigInteger::to_bytes_be(&**v));
    let digest = Zeroizing::new(<[u8; 32]>::from(
        Blake2s256::new_with_prefix(&secret).chain_update(slot).finalize(),
    ));
    let mut k = Zeroizing::new(BigInt(bytemuck::cast(*digest)));
    k.0[0] |= 1;
    k.0[3] &= u64::MAX >> (SECRET_BITS - IMAGE_BITS);
    k
}

/// The root, the halves of τ, and the limbs of K's x and y.
pub fn publics(root: Fr, slot: &[u8], image: &Image) -> Vec<Fr> {
    let halves = slot.chunks(16).map(|half| BigUint::from_bytes_be(half).into());
    let coordinates = image.coordinates.chunks(image.coordinates.len() / 2);
    let limbs = coordinates
        .flat_map(|bytes| limbs_of::<Fr>(&BigUint::from_bytes_be(bytes), 8 * bytes.len()));
    [root].into_iter().chain(halves).chain(limbs).collect()
}

/// The bytes of an integer of `bits` bits in limbs, lowest first. This holds the limbs to their widths.
fn bytes(builder: &mut Builder<Fr>, limbs: &[Linear<Fr>], bits: usize) -> Vec<Linear<Fr>> {
    let widths = Vec::from_iter((0..bits).step_by(8).map(|start| 8.min(bits - start)));
    limbs
        .iter()
        .zip(widths.chunks(LIMB_BITS / 8))
        .flat_map(|(limb, widths)| builder.chunks(limb, widths))
        .collect()
}

fn reversed(bytes: &[Linear<Fr>]) -> Vec<Linear<Fr>> {
    bytes.iter().rev().cloned().collect()
}

impl Statement {
    pub fn new(curve: KeyCurve) -> Self {
        let multiples = match curve {
            KeyCurve::Bls12_381 => Multiples::new::<ark_bls12_381::g1::Config>(),
            KeyCurve::Bn254 => Multiples::new::<ark_bn254::g1::Config>(),
        };
        Self { multiples, order: Modulus(curve.order().into()) }
    }

    /// Public values that are missing count as zeros.
    pub fn record(&self, builder: &mut Builder<Fr>, publics: &[Fr], secret: &Secret) {
        let bits = self.multiples.modulus.bits();
        let mut publics = publics.iter().copied();
        let mut next = |count: usize| {
            Vec::from_iter((0..count).map(|_| builder.public(publics.next().unwrap_or_default())))
        };
        let root = next(1).remove(0);
        let slot = next(2);
        // The verifier cuts these limbs itself.
        let image =
            [(); 2].map(|()| Emulated::from_checked_limbs(next(bits.div_ceil(LIMB_BITS)), bits));

        let (v, slot) = builder.scope("inputs", |builder| {
            let limbs = Vec::from_iter(
                limbs_of(&(*secret.v).into(), SECRET_BITS)
                    .into_iter()
                    .map(|limb| builder.private(limb)),
            );
            let v = bytes(builder, &limbs, SECRET_BITS);
            builder.scope("below the order", |builder| {
                builder
                    .require_below(&self.order, &Emulated::from_checked_limbs(limbs, SECRET_BITS))
            });
            builder.scope("odd", |builder| {
                let lowest = builder.chunks(&v[0], &[1, 7]).remove(0);
                builder.enforce_equal(&lowest, &Fr::ONE.into());
            });
            (
                v,
                Vec::from_iter(
                    slot.iter().flat_map(|half| reversed(&builder.chunks(half, &[8; 16]))),
                ),
            )
        });
        let key = builder.scope("public key", |builder| self.multiples.multiply(builder, &v));
        let k = builder.scope("image's hash", |builder| {
            let mut k =
                builder.digest_by_lookups(HashFunction::Blake2s, &[reversed(&v), slot].concat());
            k[0] = builder.chunks(&k[0], &[1, 7]).remove(1) * Fr::from(2u8) + Fr::ONE;
            k[31] = builder.chunks(&k[31], &[IMAGE_BITS % 8, SECRET_BITS - IMAGE_BITS]).remove(0);
            k
        });
        builder.scope("key image", |builder| {
            let multiple = self.multiples.multiply(builder, &k);
            self.multiples.require_equal(builder, &multiple, &image);
        });
        // An x that is not below its modulus only hashes to what is no leaf.
        let leaf = builder.scope("leaf's hash", |builder| {
            let x = bytes(builder, key.x.limbs(), bits);
            let digest = builder.digest_by_lookups(HashFunction::Blake2s, &reversed(&x));
            builder.join_bytes(digest.iter().rev())
        });
        builder.scope("path", |builder| {
            let sides = Vec::from_iter(
                (0..DEPTH).map(|height| builder.private_bit(*secret.position >> height & 1 == 1)),
            );
            let siblings = secret.siblings.map(|sibling| builder.private(sibling));
            let found = builder.merkle_root(
                &leaf,
                sides.into_iter().zip(&siblings),
                Builder::poseidon2_by_gates,
            );
            builder.enforce_equal(&found, &root);
        });
    }
}

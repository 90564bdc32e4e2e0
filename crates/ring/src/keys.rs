//! The curves of validators' keys: public keys, key images, and signatures on lists.
//!
//! BLS12-381 keys sign with Ethereum's BLS ciphersuite. BN254 keys exist only for comparison with the
//! study, and sign with Schnorr's scheme.

use ark_bn254::{Fr, G1Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{BigInt, BigInteger, PrimeField};
use blst::BLST_ERROR::BLST_SUCCESS;
use blst::min_pk as bls;
use rayon::prelude::*;
use sha2::{Digest, Sha512};
use tacit_algebra::element;
use tacit_algebra::group::{Bn254, Group};
use tacit_core::random::Hedged;
use tacit_core::secrecy::{disclose, disclosed};
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_kernels::{ConstantTime, Kernels, from_affine, to_affine};
use zeroize::Zeroizing;

use crate::integer;

const CIPHERSUITE: &[u8] = b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

/// A multiplier of the keys' generator, from 1 to just below its order.
pub type Multiplier = Zeroizing<BigInt<4>>;

/// The numbers are stored, and never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the curves' names")]
pub enum KeyCurve {
    Bls12_381 = 0,
    Bn254 = 1,
}

/// A validator's secret, on either curve.
pub struct SecretKey(Multiplier);

/// A key image that is in the group, and is not the identity.
#[derive(Clone)]
pub struct Image {
    pub encoding: Vec<u8>,
    /// x and y, big-endian.
    pub coordinates: Vec<u8>,
    point: ImagePoint,
}

#[derive(Clone)]
enum ImagePoint {
    Bls12_381(bls::PublicKey),
    Bn254(G1Affine),
}

/// A key image, a message and a signature.
pub type Signed<'a> = (&'a Image, &'a [u8], &'a [u8]);

impl SecretKey {
    /// The key with these 32 big-endian bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.len() != 32 {
            return Err(Error::input(format!("a secret key has 32 bytes, not {}", bytes.len())));
        }
        let key = Self(Zeroizing::new(integer::from_be_bytes(bytes)));
        key.checked(KeyCurve::Bls12_381)?;
        Ok(key)
    }

    /// The public key.
    pub fn public_key(&self, kernels: Kernels, curve: KeyCurve) -> Result<Vec<u8>> {
        Ok(curve.multiply(kernels, self.checked(curve)?))
    }

    /// The odd one of s and r − s, which have the same leaf.
    pub(crate) fn odd(&self, curve: KeyCurve) -> Result<Multiplier> {
        let secret = **self.checked(curve)?;
        Ok(Zeroizing::new(integer::select(
            secret.is_odd(),
            secret,
            integer::difference(curve.order(), &secret),
        )))
    }

    fn checked(&self, curve: KeyCurve) -> Result<&Multiplier> {
        let [less_one, limit] =
            [*self.0, curve.order()].map(|value| integer::difference(value, &BigInt::one()));
        disclosed(integer::is_below(less_one, &limit))
            .then_some(&self.0)
            .ok_or_else(|| Error::input("the secret key is zero, or not below the group's order"))
    }
}

/// The check of constant time knows this by name.
#[inline(never)]
fn bls_key(multiplier: &Multiplier) -> bls::SecretKey {
    bls::SecretKey::from_bytes(&Zeroizing::new(multiplier.to_bytes_be()))
        .expect("multipliers are in range")
}

fn schnorr_challenge(nonce: &[u8], image: &[u8], message: &[u8]) -> Fr {
    Fr::from_be_bytes_mod_order(&Sha512::digest(
        [b"tacit/ring/v1/schnorr", nonce, image, message].concat(),
    ))
}

impl KeyCurve {
    /// The bytes of a point, and of a leaf.
    pub fn point_bytes(self) -> usize {
        match self {
            Self::Bls12_381 => 48,
            Self::Bn254 => 32,
        }
    }

    pub(crate) fn signature_bytes(self) -> usize {
        2 * self.point_bytes()
    }

    /// r.
    pub(crate) fn order(self) -> BigInt<4> {
        match self {
            Self::Bls12_381 => ark_bls12_381::Fr::MODULUS,
            Self::Bn254 => Fr::MODULUS,
        }
    }

    /// Clears the flags of an encoded point, which leaves its x.
    pub(crate) fn clear_flags(self, point: &mut [u8]) {
        point[0] &= if self == Self::Bls12_381 { 0x1f } else { 0x7f };
    }

    /// Whether an x is below the field's modulus, and not zero.
    pub(crate) fn is_leaf(self, x: &[u8]) -> bool {
        let x: BigInt<6> = integer::from_be_bytes(x);
        !x.is_zero()
            && x < match self {
                Self::Bls12_381 => ark_bls12_381::Fq::MODULUS,
                Self::Bn254 => integer::resize(&ark_bn254::Fq::MODULUS.0),
            }
    }

    /// Turns a public key into its leaf, or says what is wrong with it. No key is decompressed.
    pub(crate) fn make_leaf(self, key: &mut [u8]) -> Result<(), String> {
        if key.len() != self.point_bytes() {
            return Err(format!("has {} bytes, not {}", key.len(), self.point_bytes()));
        }
        let flags = if self == Self::Bls12_381 { key[0] >> 6 } else { 2 };
        self.clear_flags(key);
        let x: BigInt<6> = integer::from_be_bytes(key);
        let fault = match flags {
            0 | 1 if !x.is_zero() => "is badly encoded: its compression flag is not set",
            _ if x.is_zero() => "is the identity, or has x = 0",
            3 => "is badly encoded: it has the identity's flag",
            _ if !self.is_leaf(key) => "is badly encoded: its x is not below the field's modulus",
            _ => return Ok(()),
        };
        Err(fault.to_owned())
    }

    /// The encoded multiple of the generator.
    pub(crate) fn multiply(self, kernels: Kernels, multiplier: &Multiplier) -> Vec<u8> {
        match self {
            Self::Bls12_381 => bls_key(multiplier).sk_to_pk().compress().to_vec(),
            Self::Bn254 => {
                let generator = from_affine(&G1Affine::generator());
                Bn254::encode(
                    kernels,
                    &[kernels.sum_in_constant_time::<Bn254>(&[generator], &[**multiplier])],
                )
            }
        }
    }

    /// The key image with this one encoding.
    pub(crate) fn image(self, kernels: Kernels, encoding: &[u8]) -> Option<Image> {
        let (coordinates, point) = match self {
            Self::Bls12_381 => {
                let key = bls::PublicKey::uncompress(encoding)
                    .ok()
                    .filter(|key| key.validate().is_ok())?;
                (key.serialize().to_vec(), ImagePoint::Bls12_381(key))
            }
            Self::Bn254 => {
                let point = to_affine::<Bn254>(&Bn254::decode(kernels, encoding).ok()?[0])?;
                (
                    <[_; 2]>::from(point.xy()?).map(element::to_be_bytes).concat(),
                    ImagePoint::Bn254(point),
                )
            }
        };
        Some(Image { encoding: encoding.to_vec(), coordinates, point })
    }

    /// The signature on `message` under `image`, whose multiplier this is.
    pub(crate) fn sign(
        self,
        kernels: Kernels,
        multiplier: &Multiplier,
        image: &[u8],
        message: &[u8],
    ) -> Result<Vec<u8>> {
        if self == Self::Bls12_381 {
            return Ok(bls_key(multiplier).sign(message, CIPHERSUITE, &[]).compress().to_vec());
        }
        let mut statement = Transcript::new("tacit ring nonce 1");
        statement.absorb("message", message);
        let mut random = Hedged::new(&statement, bytemuck::cast_slice(&multiplier.0))?;
        let nonce = Zeroizing::new(ConstantTime(element::sample::<Fr>(|bytes| random.fill(bytes))));
        let mut commitment = self.multiply(kernels, &Zeroizing::new(nonce.to_integer()));
        disclose(&mut commitment);
        let answer = *nonce
            + ConstantTime::<Fr>::from_integer(multiplier)
                * schnorr_challenge(&commitment, image, message);
        Ok([commitment, element::to_be_bytes(answer.0)].concat())
    }
}

/// Whether each signature holds. Those of BLS share their last step, under these secret weights.
pub fn verify_each(kernels: Kernels, batch: &[Signed<'_>], weights: &[u128]) -> Vec<bool> {
    let size = batch.len().div_ceil(rayon::current_num_threads()).max(1);
    let parts =
        batch.par_chunks(size).zip(weights.par_chunks(size)).flat_map_iter(|(batch, weights)| {
            let all_hold = batch.len() > 1 && verify_together(batch, weights).is_some();
            batch.iter().map(move |&signed| all_hold || verify(kernels, signed).is_some())
        });
    parts.collect()
}

fn verify(kernels: Kernels, (image, message, signature): Signed<'_>) -> Option<()> {
    let holds = match image.point {
        ImagePoint::Bls12_381(key) => {
            bls::Signature::uncompress(signature).ok()?.verify(
                true,
                message,
                CIPHERSUITE,
                &[],
                &key,
                false,
            ) == BLST_SUCCESS
        }
        ImagePoint::Bn254(key) => {
            let (commitment, answer) = signature.split_at(Bn254::POINT_BYTES);
            let point = G1Affine::generator() * element::from_be_bytes::<Fr>(answer)?
                - key * schnorr_challenge(commitment, &image.encoding, message);
            Bn254::encode(kernels, &[from_affine(&point.into_affine())]) == commitment
        }
    };
    holds.then_some(())
}

/// A key image has no proof of possession, so each weight multiplies both it and its signature.
fn verify_together(batch: &[Signed<'_>], weights: &[u128]) -> Option<()> {
    let (mut keys, mut messages, mut signatures) = (Vec::new(), Vec::new(), Vec::new());
    for &(image, message, signature) in batch {
        let ImagePoint::Bls12_381(key) = &image.point else { return None };
        keys.push(key);
        messages.push(message);
        signatures.push(bls::Signature::uncompress(signature).ok()?);
    }
    let weights = Vec::from_iter(
        weights.iter().map(|&weight| blst::blst_scalar { b: bytemuck::cast([weight, 0]) }),
    );
    let verdict = bls::Signature::verify_multiple_aggregate_signatures(
        &messages,
        CIPHERSUITE,
        &keys,
        false,
        &Vec::from_iter(&signatures),
        true,
        &weights,
        128,
    );
    (verdict == BLST_SUCCESS).then_some(())
}

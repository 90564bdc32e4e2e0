//! RSA signatures with PKCS#1 v1.5 padding, SHA-256 and the exponent 65537 (RFC 8017, §8.2.2).
//!
//! An integer is a polynomial in X = 2^120. For a·b = q·n + r, the prover gives carries c with
//! a·b − q·n − r = (2^120 − X)·c, which is checked at more points than its degree (Kosba, Papamanthou and
//! Shi, 2018). No coefficient of either side reaches the proof's prime, so it holds among the integers.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use num_bigint::BigUint;

use super::emulated::{element, signed};
use super::{Bit, power_of_two};
use crate::r1cs::{Builder, Linear};

/// The bits of a modulus and of a signature.
pub const RSA_BITS: usize = 2048;
const LIMB_BITS: usize = 120;
const LIMBS: usize = RSA_BITS.div_ceil(LIMB_BITS);
const COLUMNS: usize = 2 * LIMBS - 1;
/// A column has under 32 products of limbs, so a carry's magnitude has no more bits than this.
const CARRY_BITS: usize = LIMB_BITS + 5;
const SQUARINGS: usize = 16;
/// The DER that comes before a digest of SHA-256.
const DIGEST_INFO: [u8; 19] =
    [0x30, 0x31, 0x30, 0x0d, 6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, 1, 5, 0, 4, 0x20];

type Limbs = Vec<Linear<Fr>>;

fn integer(limbs: &Limbs) -> BigUint {
    limbs
        .iter()
        .rfold(BigUint::ZERO, |higher, limb| (higher << LIMB_BITS) + BigUint::from(limb.value))
}

fn at(point: Fr, coefficients: &Limbs) -> Linear<Fr> {
    let powers = std::iter::successors(Some(Fr::ONE), |power| Some(*power * point));
    let terms = coefficients.iter().zip(powers);
    terms.fold(Fr::ZERO.into(), |sum: Linear<Fr>, (limb, power)| sum + &(limb.clone() * power))
}

impl Builder<Fr> {
    /// Requires `signature` to be valid for a `digest` of 256 bits, under a `modulus` of just 2,048.
    pub fn require_rsa(&mut self, modulus: &[Bit], signature: &[Bit], digest: &[Bit]) {
        assert_eq!([modulus.len(), signature.len(), digest.len()], [RSA_BITS, RSA_BITS, 256]);
        self.scope("modulus", |builder| {
            builder.enforce_equal(&builder.pack(&modulus[RSA_BITS - 1..]), &Fr::ONE.into())
        });
        let filler = [0xff; RSA_BITS / 8 - 32 - DIGEST_INFO.len() - 3];
        let padding = [&[0, 1][..], &filler, &[0], &DIGEST_INFO].concat().into_iter().rev();
        let padding =
            padding.flat_map(|byte| (0..8).map(move |place| Bit::constant(byte >> place & 1 == 1)));
        let padded = Vec::from_iter(digest.iter().copied().chain(padding));
        let [modulus, signature, padded]: [Limbs; 3] = [modulus, signature, &padded]
            .map(|bits| bits.chunks(LIMB_BITS).map(|limb| self.pack(limb)).collect());

        self.scope("signature below the modulus", |builder| {
            let limbs = signature.iter().zip(&modulus);
            let is_below = limbs.fold(Bit::constant(false), |borrow, (limb, bound)| {
                builder.is_below(limb, &(builder.pack(&[borrow]) + bound), LIMB_BITS)
            });
            builder.enforce_equal(&builder.pack(&[is_below]), &Fr::ONE.into());
        });
        self.scope("power", |builder| {
            let divisor = integer(&modulus).max(1u8.into());
            let power = (0..SQUARINGS).fold(signature.clone(), |power, _| {
                let square = builder.rsa_hint(&(integer(&power).pow(2) % &divisor));
                builder.require_congruent([&power, &power], &square, &modulus);
                square
            });
            builder.require_congruent([&power, &signature], &padded, &modulus);
        });
    }

    fn rsa_hint(&mut self, value: &BigUint) -> Limbs {
        let limb = |start: usize| {
            let bits = LIMB_BITS.min(RSA_BITS - start);
            let limb = self.private(((value >> start) % (BigUint::from(1u8) << bits)).into());
            self.range_by_lookups(&limb, bits);
            limb
        };
        (0..RSA_BITS).step_by(LIMB_BITS).map(limb).collect()
    }

    /// Requires a·b − `rest` to be a multiple of the modulus.
    fn require_congruent(&mut self, [a, b]: [&Limbs; 2], rest: &Limbs, modulus: &Limbs) {
        let quotient = self.rsa_hint(&(integer(a) * integer(b) / integer(modulus).max(1u8.into())));
        let mut columns = Vec::from_iter(rest.iter().map(|limb| -limb.value));
        columns.resize(COLUMNS, Fr::ZERO);
        for (i, j) in (0..LIMBS).flat_map(|i| (0..LIMBS).map(move |j| (i, j))) {
            columns[i + j] += a[i].value * b[j].value - quotient[i].value * modulus[j].value;
        }
        let (mut carry, offset) = (Fr::ZERO, power_of_two::<Fr>(CARRY_BITS));
        let carries = Vec::from_iter(columns[..COLUMNS - 1].iter().map(|column| {
            carry = element(signed(carry + column) >> LIMB_BITS);
            let hint = self.private(carry + offset);
            self.range_by_lookups(&hint, CARRY_BITS + 1);
            hint + -offset
        }));
        for point in (0..COLUMNS as u64).map(Fr::from) {
            let multiple = self.product(&at(point, &quotient), &at(point, modulus));
            let carried = at(point, &carries) * (power_of_two::<Fr>(LIMB_BITS) - point);
            self.enforce(&at(point, a), &at(point, b), &(multiple + &at(point, rest) + &carried));
        }
    }
}

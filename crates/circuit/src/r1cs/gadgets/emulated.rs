//! Arithmetic modulo another number than the proof's own prime, in limbs of 88 bits.
//!
//! An equation t = q·m is checked modulo a power of two, column by column with carries, and modulo the
//! proof's prime. Every limb has a bound, and the product of the two moduli exceeds what t − q·m can
//! reach, so it holds among the integers.

use ark_ff::PrimeField;
use num_bigint::{BigInt, BigUint, Sign};

use super::power_of_two;
use crate::r1cs::gates::LIMBS;
use crate::r1cs::{Builder, Linear};

/// Eight lookups, or eleven bytes.
pub const LIMB_BITS: usize = 88;
/// The longest modulus.
pub const MAX_MODULUS_BITS: usize = 6 * LIMB_BITS;
/// Sums with larger limbs are reduced, which keeps every column far below the proof's prime.
const MOST_LOOSE_BITS: u64 = 100;

/// An integer: Σ limb_i·2^(88·i), where a limb may be negative or overflow.
#[derive(Clone)]
pub struct Emulated<F> {
    pub(super) limbs: Vec<Linear<F>>,
    /// The rows hold each limb's magnitude to at most this.
    pub(super) bounds: Vec<BigUint>,
}

/// A modulus from 2 on.
#[derive(Clone)]
pub struct Modulus(pub BigUint);

pub(super) fn limb_of(integer: &BigUint, place: usize) -> BigUint {
    (integer >> (LIMB_BITS * place)) & ((BigUint::from(1u8) << LIMB_BITS) - 1u8)
}

fn widths(bits: usize) -> impl Iterator<Item = usize> {
    (0..bits).step_by(LIMB_BITS).map(move |start| LIMB_BITS.min(bits - start))
}

/// The integer nearest to zero that an element stands for.
pub(super) fn signed<F: PrimeField>(value: F) -> BigInt {
    let (positive, negative): (BigUint, BigUint) = (value.into(), (-value).into());
    if negative < positive { -BigInt::from(negative) } else { positive.into() }
}

pub(super) fn element<F: PrimeField>(integer: BigInt) -> F {
    let (sign, magnitude) = integer.into_parts();
    if sign == Sign::Minus { -F::from(magnitude) } else { magnitude.into() }
}

/// The limbs of an integer of `bits` bits.
pub fn limbs_of<F: PrimeField>(integer: &BigUint, bits: usize) -> Vec<F> {
    (0..bits.div_ceil(LIMB_BITS)).map(|place| limb_of(integer, place).into()).collect()
}

impl<F: PrimeField> Emulated<F> {
    /// A constant.
    pub fn constant(integer: &BigUint) -> Self {
        let bounds = Vec::from_iter(
            (0..widths(integer.bits() as usize).count()).map(|place| limb_of(integer, place)),
        );
        Self { limbs: bounds.iter().map(|limb| F::from(limb.clone()).into()).collect(), bounds }
    }

    /// The integer of `bits` bits with these limbs, which the caller must hold within their widths.
    pub fn from_checked_limbs(limbs: Vec<Linear<F>>, bits: usize) -> Self {
        assert_eq!(limbs.len(), widths(bits).count());
        Self {
            limbs,
            bounds: widths(bits).map(|width| (BigUint::from(1u8) << width) - 1u8).collect(),
        }
    }

    /// The limbs, lowest first.
    pub fn limbs(&self) -> &[Linear<F>] {
        &self.limbs
    }

    /// Its value for the inputs of this run.
    pub fn value(&self) -> BigInt {
        self.limbs
            .iter()
            .rfold(BigInt::ZERO, |higher, limb| (higher << LIMB_BITS) + signed(limb.value))
    }

    /// The sum, at no cost.
    pub fn plus(&self, other: &Self) -> Self {
        let (mut sum, shorter) = if self.limbs.len() < other.limbs.len() {
            (other.clone(), self)
        } else {
            (self.clone(), other)
        };
        for (place, (limb, bound)) in shorter.limbs.iter().zip(&shorter.bounds).enumerate() {
            sum.limbs[place] = limb.clone() + &sum.limbs[place];
            sum.bounds[place] += bound;
        }
        sum
    }

    /// The difference, at no cost.
    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    /// The negation, at no cost.
    pub fn negated(&self) -> Self {
        Self {
            limbs: self.limbs.iter().map(|limb| -limb.clone()).collect(),
            bounds: self.bounds.clone(),
        }
    }

    fn bound(&self) -> BigUint {
        self.bounds.iter().rfold(BigUint::ZERO, |higher, bound| (higher << LIMB_BITS) + bound)
    }

    /// The integer modulo the proof's prime.
    pub(super) fn native(&self) -> Linear<F> {
        self.limbs.iter().rfold(F::ZERO.into(), |higher: Linear<F>, limb| {
            higher * power_of_two(LIMB_BITS) + limb
        })
    }
}

impl Modulus {
    /// The bits of its largest residue.
    pub fn bits(&self) -> usize {
        (&self.0 - 1u8).bits() as usize
    }

    /// The least residue that is not negative.
    pub fn reduce(&self, integer: BigInt) -> BigUint {
        let (sign, magnitude) = integer.into_parts();
        let residue = magnitude % &self.0;
        if sign == Sign::Minus { (&self.0 - residue) % &self.0 } else { residue }
    }

    /// The inverse, or zero if there is none.
    pub fn invert(&self, integer: BigInt) -> BigInt {
        self.reduce(integer).modinv(&self.0).unwrap_or_default().into()
    }
}

impl<F: PrimeField> Builder<F> {
    /// The integer of `bits` bits with these limbs, which are held within their widths.
    pub fn emulated_from_limbs(&mut self, limbs: Vec<Linear<F>>, bits: usize) -> Emulated<F> {
        limbs.iter().zip(widths(bits)).for_each(|(limb, width)| self.range_by_lookups(limb, width));
        Emulated::from_checked_limbs(limbs, bits)
    }

    /// A hint that is congruent to `value`, with no more bits than the modulus. Nothing else constrains it.
    pub fn emulated_hint(&mut self, modulus: &Modulus, value: BigInt) -> Emulated<F> {
        self.integer_hint(&modulus.reduce(value), modulus.bits())
    }

    /// Σ a·b + `rest`, with no more bits than the modulus.
    pub fn emulated_sum(
        &mut self,
        modulus: &Modulus,
        products: &[[&Emulated<F>; 2]],
        rest: &Emulated<F>,
    ) -> Emulated<F> {
        let sum =
            self.scope("result", |builder| builder.emulated_hint(modulus, total(products, rest)));
        self.require_multiple(modulus, products, &rest.minus(&sum));
        sum
    }

    /// The residue of `value`, with limbs that are small enough to be multiplied.
    pub fn tightened(&mut self, modulus: &Modulus, value: Emulated<F>) -> Emulated<F> {
        if value.bounds.iter().all(|bound| bound.bits() < MOST_LOOSE_BITS) {
            return value;
        }
        self.emulated_sum(modulus, &[], &value)
    }

    /// Requires Σ a·b + `rest` to be a multiple of the modulus.
    pub fn require_multiple(
        &mut self,
        modulus: &Modulus,
        products: &[[&Emulated<F>; 2]],
        rest: &Emulated<F>,
    ) {
        let bound =
            products.iter().map(|[a, b]| a.bound() * b.bound()).sum::<BigUint>() + rest.bound();
        let bits = (&bound / &modulus.0).bits() as usize + 1;
        let offset = BigUint::from(1u8) << (bits - 1);
        let hint =
            total(products, rest) / BigInt::from(modulus.0.clone()) + BigInt::from(offset.clone());
        let quotient =
            self.scope("quotient", |builder| builder.integer_hint(hint.magnitude(), bits));
        let (negated, modulus) = (Emulated::constant(&offset).minus(&quotient), &modulus.0);

        let (reach, prime): (_, BigUint) = (bound + offset * modulus, F::MODULUS.into());
        let columns = ((reach / prime).bits() as usize).div_ceil(LIMB_BITS);
        let constant = Emulated::constant(modulus);
        let products = [products, &[[&negated, &constant]]].concat();
        self.scope("modulo a power of two", |builder| {
            builder.require_low_columns(&products, rest, columns)
        });
        self.scope("modulo the prime", |builder| {
            let products = products.iter().map(|[a, b]| builder.product(&a.native(), &b.native()));
            let sum = products.fold(rest.native(), |sum, product| sum + &product);
            builder.enforce_equal(&sum, &F::ZERO.into());
        });
    }

    /// Requires an integer whose limbs are within their widths to be below the modulus.
    pub fn require_below(&mut self, modulus: &Modulus, value: &Emulated<F>) {
        let room = Emulated::constant(&(&modulus.0 - 1u8)).minus(value);
        let hint = self.integer_hint(room.value().magnitude(), modulus.bits());
        let difference = room.minus(&hint);
        // The difference is below 2^(88·columns), so it is zero if it is a multiple of that.
        let columns = (difference.bound().bits() as usize).div_ceil(LIMB_BITS);
        self.require_low_columns(&[], &difference, columns);
    }

    fn integer_hint(&mut self, value: &BigUint, bits: usize) -> Emulated<F> {
        let limbs = limbs_of(value, bits).into_iter().map(|limb| self.private(limb)).collect();
        self.emulated_from_limbs(limbs, bits)
    }

    /// Requires Σ a·b + `rest` to be a multiple of 2^(88·`columns`).
    fn require_low_columns(
        &mut self,
        products: &[[&Emulated<F>; 2]],
        rest: &Emulated<F>,
        columns: usize,
    ) {
        let zeros =
            Emulated { limbs: vec![F::ZERO.into(); columns], bounds: vec![BigUint::ZERO; columns] };
        let sum = products
            .iter()
            .fold(zeros.plus(rest), |sum, [a, b]| sum.plus(&self.low_product(a, b, columns)));
        let (mut carry, mut carry_bound) = (Linear::from(F::ZERO), BigUint::ZERO);
        for (column, bound) in sum.limbs.into_iter().zip(sum.bounds).take(columns) {
            let column = column + &carry;
            let bits = ((bound + carry_bound) >> LIMB_BITS).bits() as usize;
            assert!(
                bits + LIMB_BITS + 2 < F::MODULUS_BIT_SIZE as usize - 1,
                "no column wraps around"
            );
            carry_bound = BigUint::from(1u8) << bits;
            let offset = power_of_two::<F>(bits);
            let hint = self.private(element::<F>(signed(column.value) >> LIMB_BITS) + offset);
            self.range_by_lookups(&hint, bits + 1);
            carry = hint + -offset;
            self.enforce_equal(&column, &(carry.clone() * power_of_two(LIMB_BITS)));
        }
    }

    /// The first `columns` sums of products of limbs, with no carries.
    fn low_product(&mut self, a: &Emulated<F>, b: &Emulated<F>, columns: usize) -> Emulated<F> {
        let mut sum =
            Emulated { limbs: vec![F::ZERO.into(); columns], bounds: vec![BigUint::ZERO; columns] };
        let is_free = [a, b].iter().any(|factor| factor.limbs.iter().all(|limb| limb.is_constant));
        for (i, j) in (0..a.limbs.len())
            .flat_map(|i| (0..b.limbs.len()).map(move |j| (i, j)))
            .filter(|(i, j)| i + j < columns)
        {
            sum.bounds[i + j] += &a.bounds[i] * &b.bounds[j];
            let products = if is_free {
                vec![self.product(&a.limbs[i], &b.limbs[j])]
            } else if i % LIMBS == 0 && j % LIMBS == 0 {
                let [a, b] =
                    [&a.limbs[i..], &b.limbs[j..]].map(|rest| &rest[..LIMBS.min(rest.len())]);
                self.limb_products(a, b, (a.len() + b.len() - 1).min(columns - i - j))
            } else {
                continue;
            };
            sum.limbs[i + j..]
                .iter_mut()
                .zip(products)
                .for_each(|(limb, product)| *limb = product + &*limb);
        }
        sum
    }
}

pub(super) fn total<F: PrimeField>(products: &[[&Emulated<F>; 2]], rest: &Emulated<F>) -> BigInt {
    products.iter().map(|[a, b]| a.value() * b.value()).sum::<BigInt>() + rest.value()
}

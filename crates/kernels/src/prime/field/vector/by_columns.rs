//! The Montgomery product a column at a time, so that one sum is live, on a few of the eight lanes.

use super::super::unrolled::for_each_limb;
use super::{EXACT_STEPS, Modulus};

/// One limb of the lanes that go through a product together.
pub trait Limbs: Copy {
    /// A column's sums, of 64 bits.
    type Sums: Copy;

    fn zero() -> Self::Sums;
    fn constant(value: i64) -> Self;
    fn doubled(self) -> Self;
    fn add(a: Self::Sums, b: Self::Sums) -> Self::Sums;
    fn mul_add(sums: Self::Sums, a: Self, b: Self) -> Self::Sums;
    /// What lies above a limb's bits.
    fn carry(sums: Self::Sums, is_signed: bool) -> Self::Sums;
    /// The lowest limb.
    fn low(sums: Self::Sums) -> Self;
    /// The lowest limb of the product with `factor`.
    fn low_product(sums: Self::Sums, factor: Self) -> Self;
}

/// See [`super::Vector::products`].
#[inline(always)]
pub fn products<W: Limbs, M: Modulus<L>, const L: usize, const K: usize, const IS_SQUARE: bool>(
    a: &[[W; L]; K],
    b: &[[W; L]; K],
) -> [W; L] {
    reduce::<W, M, L>(
        L,
        #[inline(always)]
        |column| {
            let mut sums = W::zero();
            for (a, b) in a.iter().zip(b) {
                for_each_limb!(i in L {
                    let j = column.wrapping_sub(i);
                    if j < L && !(IS_SQUARE && i > j) {
                        let other = if !IS_SQUARE { b[j] } else if i == j { a[j] } else { a[j].doubled() };
                        sums = W::mul_add(sums, a[i], other);
                    }
                });
            }
            sums
        },
    )
}

/// See [`super::Vector::product_by_table`]. An `entry` is that of a row and a limb.
#[inline(always)]
pub fn product_by_table<W: Limbs, M: Modulus<L>, const L: usize>(
    a: &[W; L],
    entry: impl Fn(usize, usize) -> W,
) -> [W; L] {
    reduce::<W, M, L>(
        EXACT_STEPS,
        #[inline(always)]
        |column| {
            let mut sums = W::zero();
            if column < L {
                for_each_limb!(row in L { sums = W::mul_add(sums, a[row], entry(row, column)) });
            }
            sums
        },
    )
}

/// The number with these columns, over the radix to the power `steps`.
#[inline(always)]
#[allow(unused_assignments, reason = "the last column has no carry")]
fn reduce<W: Limbs, M: Modulus<L>, const L: usize>(
    steps: usize,
    column: impl Fn(usize) -> W::Sums,
) -> [W; L] {
    let (mut multiples, mut result, mut carry) =
        ([W::constant(0); L], [W::constant(0); L], W::zero());
    for_each_limb!(i in L {
        if i < steps {
            let sums = W::add(with_multiples::<W, M, L>(column(i), &multiples, steps, i), carry);
            let is_fold = i + EXACT_STEPS < steps;
            multiples[i] = if is_fold { W::low(sums) } else { W::low_product(sums, W::constant(M::INVERSE as i64)) };
            let cleared = if is_fold { sums } else { W::mul_add(sums, multiples[i], W::constant(M::DIGITS[0])) };
            carry = W::carry(cleared, M::HAS_SIGNED_DIGITS);
        }
    });
    for_each_limb!(i in L {
        let sums = W::add(with_multiples::<W, M, L>(column(steps + i), &multiples, steps, steps + i), carry);
        (result[i], carry) = (W::low(sums), W::carry(sums, M::HAS_SIGNED_DIGITS));
    });
    result
}

/// A column's sums, with its part of the earlier multiples of the modulus.
#[inline(always)]
fn with_multiples<W: Limbs, M: Modulus<L>, const L: usize>(
    mut sums: W::Sums,
    multiples: &[W; L],
    steps: usize,
    column: usize,
) -> W::Sums {
    for_each_limb!(i in L {
        let digit = match column.wrapping_sub(i + 1) {
            j if i + EXACT_STEPS < steps && j < L => M::FOLD_DIGITS[j],
            j if i + EXACT_STEPS >= steps && i < steps && j < L - 1 => M::DIGITS[j + 1],
            _ => 0,
        };
        if digit != 0 {
            sums = W::mul_add(sums, multiples[i], W::constant(digit));
        }
    });
    sums
}

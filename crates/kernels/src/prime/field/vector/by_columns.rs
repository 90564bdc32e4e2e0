//! The Montgomery product a column at a time, so that one sum is live, on a few of the eight lanes.

use super::super::unrolled::for_each_limb;
use super::short_limbs::MASK;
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
    /// The lowest limb, whose bits are those of `mask`.
    fn low(sums: Self::Sums, mask: Self) -> Self;
    /// The lowest limb of the product with `factor`.
    fn low_product(sums: Self::Sums, factor: Self, mask: Self) -> Self;
}

/// `values` in every lane. An engine for WebAssembly builds a constant vector anew at each use, which adds half to
/// a product's time, so there they are read from memory.
#[inline(always)]
fn constants<W: Limbs, const N: usize>(values: &[i64; N]) -> [W; N] {
    let values = if cfg!(target_family = "wasm") { std::hint::black_box(values) } else { values };
    let mut constants = [W::constant(0); N];
    for_each_limb!(place in N { constants[place] = W::constant(values[place]) });
    constants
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
    let digits = [constants::<W, L>(&M::DIGITS), constants(&M::FOLD_DIGITS)];
    let [inverse, mask] = constants::<W, 2>(const { &[M::INVERSE as i64, MASK] });
    for_each_limb!(i in L {
        if i < steps {
            let sums = W::add(with_multiples::<W, M, L>(column(i), &multiples, &digits, steps, i), carry);
            let is_fold = i + EXACT_STEPS < steps;
            multiples[i] = if is_fold { W::low(sums, mask) } else { W::low_product(sums, inverse, mask) };
            let cleared = if is_fold { sums } else { W::mul_add(sums, multiples[i], digits[0][0]) };
            carry = W::carry(cleared, M::HAS_SIGNED_DIGITS);
        }
    });
    for_each_limb!(i in L {
        let sums = W::add(with_multiples::<W, M, L>(column(steps + i), &multiples, &digits, steps, steps + i), carry);
        (result[i], carry) = (W::low(sums, mask), W::carry(sums, M::HAS_SIGNED_DIGITS));
    });
    result
}

/// A column's sums, with its part of the earlier multiples of the modulus.
#[inline(always)]
fn with_multiples<W: Limbs, M: Modulus<L>, const L: usize>(
    mut sums: W::Sums,
    multiples: &[W; L],
    [digits, fold_digits]: &[[W; L]; 2],
    steps: usize,
    column: usize,
) -> W::Sums {
    for_each_limb!(i in L {
        match column.wrapping_sub(i + 1) {
            j if i + EXACT_STEPS < steps && j < L && M::FOLD_DIGITS[j] != 0 => {
                sums = W::mul_add(sums, multiples[i], fold_digits[j]);
            }
            j if i + EXACT_STEPS >= steps && i < steps && j < L - 1 && M::DIGITS[j + 1] != 0 => {
                sums = W::mul_add(sums, multiples[i], digits[j + 1]);
            }
            _ => (),
        }
    });
    sums
}

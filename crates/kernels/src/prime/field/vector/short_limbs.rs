//! Montgomery's product on limbs of 29 bits, whose columns add up in 64 with no carries.

use super::Modulus;

pub const BITS: i32 = 29;
pub const MASK: i64 = (1 << BITS) - 1;

/// A loop over limbs that is unrolled for certain, so that every limb stays a value of its own.
macro_rules! for_each_limb {
    ($index:ident in $count:ident $body:block) => {
        const { assert!($count <= 14) };
        for_each_limb!($index, $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13)
    };
    ($index:ident, $count:ident, $body:block, $($value:literal)*) => {$(
        if const { $value < $count } {
            let $index: usize = $value % $count;
            $body
        }
    )*};
}
pub(super) use for_each_limb;

/// Signed sums of products of 32-bit factors.
pub trait Accumulator: Copy {
    fn constant(self, value: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    /// The product of the low halves.
    fn times(self, other: Self) -> Self;
    fn limb(self) -> Self;
    /// What lies above the limb, with its sign.
    fn carry(self) -> Self;

    /// The low halves, where [`Self::times`] reads them.
    #[inline(always)]
    fn factor(self) -> Self {
        self
    }
}

/// Works out a column at a time, so that one sum is live. It has at most 28 products below 2^58.
#[inline(always)]
#[allow(unused_assignments, reason = "the last column has no carry")]
pub fn montgomery<A: Accumulator, M: Modulus<L>, const L: usize, const IS_SQUARE: bool>(
    a: [A; L],
    b: [A; L],
) -> [A; L] {
    let zero = a[0].constant(0);
    let (mut multiples, mut result, mut carry) = ([zero; L], [zero; L], zero);
    for_each_limb!(i in L {
        let sum = column::<A, M, L, IS_SQUARE>(&a, &b, &multiples, i).plus(carry);
        multiples[i] = sum.factor().times(zero.constant(M::INVERSE as i64)).limb().factor();
        carry = sum.plus(multiples[i].times(zero.constant(M::BALANCED[0]))).carry();
    });
    for_each_limb!(i in L {
        let sum = column::<A, M, L, IS_SQUARE>(&a, &b, &multiples, L + i).plus(carry);
        (result[i], carry) = (sum.limb(), sum.carry());
    });
    result
}

/// A column of a·b plus the earlier multiples of the modulus.
#[inline(always)]
fn column<A: Accumulator, M: Modulus<L>, const L: usize, const IS_SQUARE: bool>(
    a: &[A; L],
    b: &[A; L],
    multiples: &[A; L],
    index: usize,
) -> A {
    let mut sum = a[0].constant(0);
    for_each_limb!(i in L {
        let j = index.wrapping_sub(i);
        if j < L && !(IS_SQUARE && i > j) {
            sum = sum.plus(a[i].times(if !IS_SQUARE { b[j] } else if i == j { a[j] } else { a[j].plus(a[j]) }));
        }
        if (1..L).contains(&j) && M::BALANCED[j] != 0 {
            sum = sum.plus(multiples[i].times(sum.constant(M::BALANCED[j])));
        }
    });
    sum
}

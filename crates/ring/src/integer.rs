//! Integers that may be secret. No branch or address here depends on one.

use ark_ff::BigInteger;
use tacit_kernels::words::replace_if;

/// A big-endian integer that fits.
pub fn from_be_bytes<B: BigInteger>(bytes: &[u8]) -> B {
    let mut integer = B::default();
    for (limb, word) in integer.as_mut().iter_mut().zip(bytes.as_chunks().0.iter().rev()) {
        *limb = u64::from_be_bytes(*word);
    }
    integer
}

/// The value of `limbs` in another number of limbs, which it must fit.
pub fn resize<B: BigInteger>(limbs: &[u64]) -> B {
    let mut integer = B::default();
    integer.as_mut().iter_mut().zip(limbs).for_each(|(to, from)| *to = *from);
    integer
}

pub fn select<B: BigInteger>(condition: bool, if_set: B, mut if_clear: B) -> B {
    replace_if(if_clear.as_mut(), condition, if_set.as_ref());
    if_clear
}

pub fn is_below<B: BigInteger>(mut a: B, b: &B) -> bool {
    a.sub_with_borrow(b)
}

/// a + b, wrapping.
pub fn sum<B: BigInteger>(mut a: B, b: &B) -> B {
    a.add_with_carry(b);
    a
}

/// a − b, wrapping.
pub fn difference<B: BigInteger>(mut a: B, b: &B) -> B {
    a.sub_with_borrow(b);
    a
}

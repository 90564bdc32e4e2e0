//! The module's own arithmetic, done natively on its memory.
//!
//! An integer is 32 bytes, lowest first. An element is 40: a signed word, a word of flags, and an integer.
//! Its value is the first word unless it is long, and a long one may be in Montgomery form, as ours are.

use std::cmp::Ordering;

use ark_bn254::Fr;
use ark_ff::{BigInt, BigInteger, Field, PrimeField};

type Integer = BigInt<4>;

const LONG: u8 = 0x80;
const MONTGOMERY: u8 = 0x40;

/// A function of the module, by the name that circom gives it.
pub struct Native {
    pub name: &'static str,
    /// The addresses that it takes.
    pub arity: usize,
    /// About the fuel that it stands for.
    pub fuel: u64,
    /// It gives `None` for an address outside the memory.
    pub run: fn(&mut [u8], [usize; 3]) -> Option<()>,
}

const fn native(
    name: &'static str,
    arity: usize,
    fuel: u64,
    run: fn(&mut [u8], [usize; 3]) -> Option<()>,
) -> Native {
    Native { name, arity, fuel, run }
}

/// The module adds and multiplies short elements in less time than a call to the host takes.
pub const NATIVES: [Native; 17] = [
    native("Fr_F1m_mul", 3, 50, |memory, [a, b, out]| {
        put(memory, out, (montgomery(memory, a)? * montgomery(memory, b)?).0)
    }),
    native("Fr_F1m_square", 2, 50, |memory, [a, out, _]| {
        put(memory, out, montgomery(memory, a)?.square().0)
    }),
    native("Fr_F1m_fromMontgomery", 2, 50, |memory, [a, out, _]| {
        put(memory, out, montgomery(memory, a)?.into_bigint())
    }),
    // Its modulus is always the prime.
    native("Fr_int_inverseMod", 3, 5000, |memory, [a, _, out]| {
        put(memory, out, reduced(integer(memory, a)?).inverse().unwrap_or_default().into_bigint())
    }),
    native("Fr_F1m_add", 3, 50, |memory, [a, b, out]| {
        put(memory, out, (montgomery(memory, a)? + montgomery(memory, b)?).0)
    }),
    native("Fr_F1m_sub", 3, 50, |memory, [a, b, out]| {
        put(memory, out, (montgomery(memory, a)? - montgomery(memory, b)?).0)
    }),
    native("Fr_shl", 3, 50, |memory, addresses| {
        on_integers(memory, addresses, |a, b| shifted(a, b, true))
    }),
    native("Fr_shr", 3, 50, |memory, addresses| {
        on_integers(memory, addresses, |a, b| shifted(a, b, false))
    }),
    native("Fr_eq", 3, 50, |memory, addresses| compare(memory, addresses, Ordering::is_eq)),
    native("Fr_neq", 3, 50, |memory, addresses| compare(memory, addresses, Ordering::is_ne)),
    native("Fr_lt", 3, 50, |memory, addresses| compare(memory, addresses, Ordering::is_lt)),
    native("Fr_leq", 3, 50, |memory, addresses| compare(memory, addresses, Ordering::is_le)),
    native("Fr_gt", 3, 50, |memory, addresses| compare(memory, addresses, Ordering::is_gt)),
    native("Fr_geq", 3, 50, |memory, addresses| compare(memory, addresses, Ordering::is_ge)),
    native("Fr_bor", 3, 50, |memory, addresses| on_integers(memory, addresses, |a, b| a | b)),
    native("Fr_band", 3, 50, |memory, addresses| on_integers(memory, addresses, |a, b| a & b)),
    native("Fr_bxor", 3, 50, |memory, addresses| on_integers(memory, addresses, |a, b| a ^ b)),
];

pub fn integer(memory: &[u8], address: usize) -> Option<Integer> {
    let words = memory.get(address..)?.first_chunk::<32>()?.as_chunks().0;
    Some(BigInt(std::array::from_fn(|limb| u64::from_le_bytes(words[limb]))))
}

pub fn put(memory: &mut [u8], address: usize, integer: Integer) -> Option<()> {
    let words = memory.get_mut(address..)?.first_chunk_mut::<32>()?.as_chunks_mut().0;
    words.iter_mut().zip(integer.0).for_each(|(word, limb)| *word = limb.to_le_bytes());
    Some(())
}

fn below_modulus(mut integer: Integer) -> Integer {
    while integer >= Fr::MODULUS {
        integer.sub_with_borrow(&Fr::MODULUS);
    }
    integer
}

pub fn reduced(integer: Integer) -> Fr {
    Fr::new(below_modulus(integer))
}

fn montgomery(memory: &[u8], address: usize) -> Option<Fr> {
    Some(Fr::new_unchecked(below_modulus(integer(memory, address)?)))
}

/// The integer below the prime that an element stands for.
pub fn value(memory: &[u8], address: usize) -> Option<Integer> {
    let &[a, b, c, d, .., flags] = memory.get(address..)?.first_chunk::<8>()?;
    Some(match (flags & LONG, flags & MONTGOMERY, i32::from_le_bytes([a, b, c, d])) {
        (0, _, short @ 0..) => short.unsigned_abs().into(),
        (0, _, negative) => Fr::from(negative).into_bigint(),
        (_, 0, _) => below_modulus(integer(memory, address + 8)?),
        _ => montgomery(memory, address + 8)?.into_bigint(),
    })
}

/// The result comes first, as in all the module's functions on elements.
fn on_integers(
    memory: &mut [u8],
    [out, a, b]: [usize; 3],
    operation: impl Fn(Integer, Integer) -> Integer,
) -> Option<()> {
    let result = below_modulus(operation(value(memory, a)?, value(memory, b)?));
    let is_short = result.num_bits() < i32::BITS;
    let head = if is_short { result.0[0] } else { u64::from(LONG) << 56 };
    *memory.get_mut(out..)?.first_chunk_mut()? = head.to_le_bytes();
    if is_short { Some(()) } else { put(memory, out + 8, result) }
}

/// The upper half of the field counts as negative.
fn compare(memory: &mut [u8], addresses: [usize; 3], holds: fn(Ordering) -> bool) -> Option<()> {
    let signed = |integer: Integer| (integer <= Fr::MODULUS_MINUS_ONE_DIV_TWO, integer);
    on_integers(memory, addresses, |a, b| u64::from(holds(signed(a).cmp(&signed(b)))).into())
}

/// A negative distance goes the other way, and bits beyond the prime's width are lost.
fn shifted(value: Integer, mut distance: Integer, mut is_left: bool) -> Integer {
    if distance > Fr::MODULUS_MINUS_ONE_DIV_TWO {
        (distance, is_left) = ((-Fr::new(distance)).into_bigint(), !is_left);
    }
    let spare = 256 - Fr::MODULUS_BIT_SIZE;
    match distance.0[0] as u32 {
        _ if distance >= Fr::MODULUS_BIT_SIZE.into() => Integer::zero(),
        bits if is_left => value << (bits + spare) >> spare,
        bits => value >> bits,
    }
}

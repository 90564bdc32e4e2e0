//! Field elements in files. Each reader accepts only integers below the modulus.

use ark_ff::{BigInteger, PrimeField};
use tacit_core::json::Json;
use tacit_core::secrecy::disclosed;
use tacit_core::{Result, hex};
use tacit_kernels::KernelField;

/// The element with these little-endian bytes, of any length.
#[inline]
pub fn from_le_bytes<F: PrimeField>(bytes: &[u8]) -> Option<F> {
    let mut integer = F::BigInt::default();
    let (low, excess) = bytes.split_at(bytes.len().min(8 * F::BigInt::NUM_LIMBS));
    for (limb, bytes) in integer.as_mut().iter_mut().zip(low.chunks(8)) {
        *limb = bytes.iter().rfold(0, |limb, &byte| limb << 8 | u64::from(byte));
    }
    F::from_bigint(integer).filter(|_| excess.iter().all(|&byte| byte == 0))
}

/// The element with these big-endian bytes, of any length.
pub fn from_be_bytes<F: PrimeField>(bytes: &[u8]) -> Option<F> {
    from_le_bytes(&Vec::from_iter(bytes.iter().rev().copied()))
}

/// The element with these decimal digits.
pub fn from_decimal<F: PrimeField>(digits: &str) -> Option<F> {
    let (mut integer, ten) = (F::BigInt::default(), F::BigInt::from(10u8));
    for digit in digits.chars() {
        let (tenfold, overflow) = integer.mul(&ten);
        integer = tenfold;
        if !overflow.is_zero() || integer.add_with_carry(&digit.to_digit(10)?.into()) {
            return None;
        }
    }
    F::from_bigint(integer).filter(|_| !digits.is_empty())
}

/// The element's decimal digits. arkworks's own way links a library of big integers.
pub fn to_decimal<F: PrimeField>(element: F) -> String {
    let (mut integer, mut digits) = (element.into_bigint(), Vec::new());
    while digits.is_empty() || !integer.is_zero() {
        let digit = integer.as_mut().iter_mut().rfold(0, |remainder: u128, limb| {
            let wide = remainder << 64 | u128::from(*limb);
            *limb = (wide / 10) as u64;
            wide % 10
        });
        digits.push(char::from(b'0' + digit as u8));
    }
    digits.into_iter().rev().collect()
}

/// A JSON integer called `name`: decimal, or hex after `0x`. `None` if it is too large.
pub fn from_json<F: PrimeField>(value: Json<'_>, name: &str) -> Result<Option<F>> {
    match value.number().is_none().then(|| value.string(name)) {
        Some(Ok(text)) if text.trim().to_ascii_lowercase().starts_with("0x") => Ok(from_be_bytes(
            &hex::integer(&text).map_err(|fault| value.error(format!("{name} {fault}")))?,
        )),
        _ => Ok(from_decimal(&value.decimal(name)?)),
    }
}

/// The element's big-endian bytes, in whole limbs.
pub fn to_be_bytes<F: PrimeField>(element: F) -> Vec<u8> {
    element.into_bigint().to_bytes_be()
}

/// A uniform element. Only the draws that it throws away affect its time.
pub fn sample<F: PrimeField + KernelField>(mut fill: impl FnMut(&mut [u8])) -> F {
    let mut raw = F::ZERO.to_raw();
    loop {
        let bytes = bytemuck::bytes_of_mut(&mut raw);
        fill(bytes);
        for (place, byte) in (0..).step_by(8).zip(bytes) {
            *byte &= 0xff_u8.unbounded_shr((place + 8u32).saturating_sub(F::MODULUS_BIT_SIZE));
        }
        let mut integer = F::BigInt::default();
        bytemuck::cast_slice_mut(integer.as_mut()).copy_from_slice(bytemuck::bytes_of(&raw));
        // Montgomery form is a permutation of the elements, so it keeps them uniform.
        if disclosed(integer.sub_with_borrow(&F::MODULUS)) {
            return F::from_reduced(&raw);
        }
    }
}

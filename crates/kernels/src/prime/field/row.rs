//! Adds one limb's multiple of an integer to a running sum. Every scalar product is made of such rows.

#![allow(unsafe_code)]

use crate::words::carrying_add;

/// Up to six limbs, the limb above them, and what overflows that.
pub type Sum = [u64; 8];

pub trait Row {
    /// Adds `factor` times the `N` limbs. The caller knows whether limb `N` of the sum can overflow.
    fn add<const N: usize>(sum: &mut Sum, limbs: &[u64; N], factor: u64, may_overflow: bool);
}

/// In plain Rust. On ARM the compiler orders its `mul` and `umulh` better than a row of assembly can.
pub struct Portable;

impl Row for Portable {
    #[inline(always)]
    fn add<const N: usize>(sum: &mut Sum, limbs: &[u64; N], factor: u64, may_overflow: bool) {
        let mut carry = 0;
        for (sum, &limb) in sum.iter_mut().zip(limbs) {
            (*sum, carry) = mul_add(limb, factor, *sum, carry);
        }
        let overflow;
        (sum[N], overflow) = carrying_add(sum[N], carry, false);
        sum[N + 1] = sum[N + 1].wrapping_add(u64::from(overflow & may_overflow));
    }
}

/// a·b + c + d. WebAssembly has no wide product, and the compiler's own is a call.
#[inline(always)]
fn mul_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    if !cfg!(target_arch = "wasm32") {
        return a.carrying_mul_add(b, c, d);
    }
    let low = |value: u64| value & u64::from(u32::MAX);
    let first = low(a) * low(b) + low(c) + low(d);
    let second = (a >> 32) * low(b) + (first >> 32) + (c >> 32);
    let third = low(a) * (b >> 32) + low(second) + (d >> 32);
    (low(first) | third << 32, (a >> 32) * (b >> 32) + (second >> 32) + (third >> 32))
}

/// The low and the high halves of the products go down two chains of carries. **It may be used
/// only if [`Self::is_present`].**
#[cfg(target_arch = "x86_64")]
pub struct TwoChains;

#[cfg(target_arch = "x86_64")]
impl TwoChains {
    #[inline(always)]
    pub fn is_present() -> bool {
        is_x86_feature_detected!("adx") && is_x86_feature_detected!("bmi2")
    }
}

/// Operand i is limb i of the sum. `adox` and `adcx` each have a flag of their own, and `mulx` sets none.
#[cfg(target_arch = "x86_64")]
macro_rules! row {
    ($sum:ident, $limbs:ident, $factor:ident, $($low:tt $high:tt),*; $top:literal $($over:literal)?) => {
        std::arch::asm!(
            "xor {low:e}, {low:e}",
            $(
                concat!("mulx {high}, {low}, [{limbs} + 8 * ", $low, "]"),
                concat!("adox {", $low, "}, {low}"),
                concat!("adcx {", $high, "}, {high}"),
            )*
            "mov {low:e}, 0",
            concat!("adox {", $top, "}, {low}"),
            $(concat!("adcx {", $over, "}, {low}"), concat!("adox {", $over, "}, {low}"),)?
            $(inout(reg) $sum[$low],)*
            inout(reg) $sum[$top],
            $(inout(reg) $sum[$over],)?
            limbs = in(reg) $limbs.as_ptr(),
            low = out(reg) _,
            high = out(reg) _,
            in("rdx") $factor,
            options(pure, readonly, nostack),
        )
    };
}

#[cfg(target_arch = "x86_64")]
impl Row for TwoChains {
    #[inline(always)]
    fn add<const N: usize>(sum: &mut Sum, limbs: &[u64; N], factor: u64, may_overflow: bool) {
        // SAFETY: the caller has the instructions. They read `N` limbs, and write only their operands.
        unsafe {
            match (N, may_overflow) {
                (4, false) => row!(sum, limbs, factor, 0 1, 1 2, 2 3, 3 4; 4),
                (4, true) => row!(sum, limbs, factor, 0 1, 1 2, 2 3, 3 4; 4 5),
                (6, false) => row!(sum, limbs, factor, 0 1, 1 2, 2 3, 3 4, 4 5, 5 6; 6),
                _ => Portable::add(sum, limbs, factor, may_overflow),
            }
        }
    }
}

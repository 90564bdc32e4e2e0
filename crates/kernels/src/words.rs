//! Choices and carries on 64-bit words, with no branch on their values.

/// All ones or all zeros. The compiler turns a choice that it can see into a branch or an address,
/// even one from `select_unpredictable`, so this hides that the mask has only two values.
#[inline(always)]
pub fn mask(condition: bool) -> u64 {
    hidden(u64::from(condition).wrapping_neg())
}

/// `word`, in a register, with nothing known of it to the compiler.
#[inline(always)]
#[allow(unsafe_code)]
pub fn hidden(word: u64) -> u64 {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: the assembly is empty.
    unsafe {
        let hidden;
        std::arch::asm!(
            "/* {0} */",
            inout(reg) word => hidden,
            options(pure, nomem, nostack, preserves_flags),
        );
        hidden
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    std::hint::black_box(word)
}

/// Copies `other` over `words` if `condition` is set.
#[inline(always)]
pub fn replace_if(words: &mut [u64], condition: bool, other: &[u64]) {
    let mask = mask(condition);
    for (word, other) in words.iter_mut().zip(other) {
        *word ^= mask & (*word ^ other);
    }
}

/// On x86-64, a chain of the standard library's carries is not kept in the flag, and may branch.
#[inline(always)]
pub(crate) fn carrying_add(a: u64, b: u64, carry: bool) -> (u64, bool) {
    #[cfg(target_arch = "x86_64")]
    {
        let mut sum = 0;
        let carry = std::arch::x86_64::_addcarry_u64(carry.into(), a, b, &mut sum);
        (sum, carry != 0)
    }
    #[cfg(not(target_arch = "x86_64"))]
    a.carrying_add(b, carry)
}

/// a − b − borrow, and whether that borrows.
#[inline(always)]
pub(crate) fn borrowing_sub(a: u64, b: u64, borrow: bool) -> (u64, bool) {
    #[cfg(target_arch = "x86_64")]
    {
        let mut difference = 0;
        let borrow = std::arch::x86_64::_subborrow_u64(borrow.into(), a, b, &mut difference);
        (difference, borrow != 0)
    }
    #[cfg(not(target_arch = "x86_64"))]
    a.borrowing_sub(b, borrow)
}

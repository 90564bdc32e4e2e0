//! Finds and reads a secret place in a public list, by touching every place alike.

use tacit_core::secrecy::disclosed;
use tacit_kernels::words::mask;
use zeroize::Zeroizing;

/// The first place of `wanted` among items of its length, a multiple of eight bytes.
pub fn find(items: &[u8], wanted: &[u8]) -> Option<usize> {
    let found = items.chunks(wanted.len()).enumerate().rfold(usize::MAX, |found, (place, item)| {
        let words = item.as_chunks().0.iter().zip(wanted.as_chunks().0);
        let difference =
            words.fold(0, |any, (a, b)| any | (u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b)));
        found ^ (mask(difference == 0) as usize & (found ^ place))
    });
    disclosed(found != usize::MAX).then_some(found)
}

/// The item of `size` bytes at `wanted`, with zeros for whatever lies past the end.
pub fn read(items: &[u8], size: usize, wanted: usize) -> Zeroizing<Vec<u8>> {
    let mut found = Zeroizing::new(vec![0; size]);
    for (place, item) in items.chunks(size).enumerate() {
        let mask = mask(place == wanted) as u8;
        found.iter_mut().zip(item).for_each(|(to, from)| *to |= from & mask);
    }
    found
}

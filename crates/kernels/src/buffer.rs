//! Working memory for secrets.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

/// Wiping this much is worth more than one thread.
const THREADED_WIPE_BYTES: usize = 8 << 20;

/// Overwrites `data` with zeros, at the speed of `memset`, in a way the compiler must keep.
pub fn wipe<T: Pod>(data: &mut [T]) {
    bytemuck::fill_zeroes(data);
    zeroize::optimization_barrier(data);
}

/// A slice that starts zeroed and aligned to a cache line, and is wiped when dropped.
pub struct SecretBuffer<T: Pod> {
    storage: Storage,
    length: usize,
    element: PhantomData<T>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

enum Storage {
    Heap(Vec<CacheLine>),
    /// Huge pages spare a large buffer most of its page faults.
    #[cfg(target_os = "linux")]
    HugePages(memmap2::MmapMut),
}

impl Storage {
    fn zeroed(bytes: usize) -> Self {
        #[cfg(target_os = "linux")]
        {
            const HUGE_PAGE: usize = 2 << 20;
            // Below this the allocator hands back the memory of the last proof, with no faults.
            const FRESH_FROM_THE_SYSTEM: usize = 32 << 20;
            if bytes >= FRESH_FROM_THE_SYSTEM
                && let Ok(pages) = memmap2::MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE))
            {
                // Ordinary pages work too, so a refusal is no error.
                pages.advise(memmap2::Advice::HugePage).ok();
                return Self::HugePages(pages);
            }
        }
        Self::Heap(vec![CacheLine::zeroed(); bytes.div_ceil(size_of::<CacheLine>())])
    }
}

impl<T: Pod> SecretBuffer<T> {
    /// A buffer of `length` zeros.
    pub fn zeroed(length: usize) -> Self {
        Self { storage: Storage::zeroed(length * size_of::<T>()), length, element: PhantomData }
    }
}

impl<T: Pod> Deref for SecretBuffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        let bytes: &[u8] = match &self.storage {
            Storage::Heap(lines) => bytemuck::cast_slice(lines),
            #[cfg(target_os = "linux")]
            Storage::HugePages(pages) => pages,
        };
        bytemuck::cast_slice(&bytes[..self.length * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for SecretBuffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        let bytes: &mut [u8] = match &mut self.storage {
            Storage::Heap(lines) => bytemuck::cast_slice_mut(lines),
            #[cfg(target_os = "linux")]
            Storage::HugePages(pages) => pages,
        };
        bytemuck::cast_slice_mut(&mut bytes[..self.length * size_of::<T>()])
    }
}

impl<T: Pod> Drop for SecretBuffer<T> {
    fn drop(&mut self) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(self);
        if bytes.len() >= THREADED_WIPE_BYTES {
            bytes.par_chunks_mut(THREADED_WIPE_BYTES / 4).for_each(wipe);
        } else {
            wipe(bytes);
        }
    }
}

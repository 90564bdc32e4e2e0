//! Working memory for secrets.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};

/// Filling this much is worth more than one thread.
const THREADED_BYTES: usize = 1 << 20;
#[cfg(target_os = "linux")]
const HUGE_PAGE: usize = 2 << 20;

/// Overwrites `data` with zeros, at the speed of `memset`, in a way the compiler must keep.
pub fn wipe<T: Pod>(data: &mut [T]) {
    bytemuck::fill_zeroes(data);
    zeroize::optimization_barrier(data);
}

/// `length` copies of `value`, as in [`reserved_vec`].
pub fn filled_vec<T: Copy>(length: usize, value: T) -> Vec<T> {
    let mut vector = reserved_vec(length);
    vector.resize(length, value);
    vector
}

/// Room for `length` items, on huge pages where whole ones fit. A fresh small page costs about as much as
/// a product on each of its scalars.
pub fn reserved_vec<T>(length: usize) -> Vec<T> {
    #[cfg_attr(not(target_os = "linux"), allow(unused_mut))]
    let mut vector = Vec::<T>::with_capacity(length);
    #[cfg(target_os = "linux")]
    {
        let start = vector.as_mut_ptr().cast::<u8>();
        let before = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let bytes = (length * size_of::<T>()).saturating_sub(before) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            let advice = rustix::mm::Advice::LinuxHugepage;
            // SAFETY: the pages lie inside the vector, and this advice changes no contents.
            unsafe { rustix::mm::madvise(start.add(before).cast(), bytes, advice) }.ok();
        }
    }
    vector
}

/// A slice that is aligned to a cache line, and wiped when dropped.
pub struct SecretBuffer<T: Copy> {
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
        let count = bytes.div_ceil(size_of::<CacheLine>());
        let mut lines = reserved_vec(count);
        in_pieces(&mut lines.spare_capacity_mut()[..count], |piece| {
            piece.fill(MaybeUninit::new(CacheLine::zeroed()))
        });
        // SAFETY: so many lines have just been written.
        unsafe { lines.set_len(count) };
        Self::Heap(lines)
    }

    #[inline]
    fn start(&self) -> *const u8 {
        match self {
            Self::Heap(lines) => lines.as_ptr().cast(),
            #[cfg(target_os = "linux")]
            Self::HugePages(pages) => pages.as_ptr(),
        }
    }

    #[inline]
    fn start_mut(&mut self) -> *mut u8 {
        match self {
            Self::Heap(lines) => lines.as_mut_ptr().cast(),
            #[cfg(target_os = "linux")]
            Self::HugePages(pages) => pages.as_mut_ptr(),
        }
    }
}

impl<T: Pod> SecretBuffer<T> {
    /// A buffer of `length` zeros.
    pub fn zeroed(length: usize) -> Self {
        Self::reserve(length)
    }
}

impl<T: Copy + Send + Sync> SecretBuffer<T> {
    /// A buffer of `length` copies of `value`.
    pub fn filled(length: usize, value: T) -> Self {
        let mut buffer = Self::reserve(length);
        in_pieces(buffer.view::<MaybeUninit<T>>(length), |piece| {
            piece.fill(MaybeUninit::new(value))
        });
        buffer
    }
}

impl<T: Copy> SecretBuffer<T> {
    /// A buffer of zero bytes, which fresh pages are already.
    ///
    /// # Safety
    /// Zero bytes must be a valid `T`.
    pub(crate) unsafe fn of_zero_bytes(length: usize) -> Self {
        Self::reserve(length)
    }

    /// All bytes are zero, which the caller must make a valid `T` before any is read.
    fn reserve(length: usize) -> Self {
        const { assert!(align_of::<T>() <= align_of::<CacheLine>()) };
        let bytes = length.checked_mul(size_of::<T>()).expect("sizes are checked against limits");
        Self { storage: Storage::zeroed(bytes), length, element: PhantomData }
    }

    /// The storage as `T`, or as something that may be uninitialised.
    #[inline]
    fn view<U>(&mut self, length: usize) -> &mut [U] {
        assert_eq!(length * size_of::<U>(), self.length * size_of::<T>());
        // SAFETY: the storage is this long and aligned, and the constructors made each `T` valid.
        unsafe { std::slice::from_raw_parts_mut(self.storage.start_mut().cast(), length) }
    }
}

impl<T: Copy> Deref for SecretBuffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: as for `view`.
        unsafe { std::slice::from_raw_parts(self.storage.start().cast(), self.length) }
    }
}

impl<T: Copy> DerefMut for SecretBuffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.view(self.length)
    }
}

impl<T: Copy> Drop for SecretBuffer<T> {
    fn drop(&mut self) {
        wipe_outside_the_pool(self.view(self.length * size_of::<T>()));
    }
}

/// A buffer may be dropped under any lock, which the pool's threads may be waiting for. So a large one is
/// helped by a thread of its own.
fn wipe_outside_the_pool(bytes: &mut [MaybeUninit<u8>]) {
    let is_large = bytes.len() >= 4 * THREADED_BYTES;
    let pieces = Mutex::new(bytes.chunks_mut(THREADED_BYTES));
    let next = || pieces.lock().unwrap_or_else(PoisonError::into_inner).next();
    let wipe_pieces = || {
        while let Some(piece) = next() {
            piece.fill(MaybeUninit::new(0));
            zeroize::optimization_barrier(piece);
        }
    };
    if cfg!(target_family = "wasm") || !is_large || rayon::current_num_threads() == 1 {
        return wipe_pieces();
    }
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, wipe_pieces).ok();
        wipe_pieces();
    });
}

fn in_pieces<T: Send>(data: &mut [T], work: impl Fn(&mut [T]) + Send + Sync) {
    if size_of_val(data) >= THREADED_BYTES {
        let bytes = (size_of_val(data) / 4).min(2 << 20);
        crate::tasks::each(data.chunks_mut(bytes.div_ceil(size_of::<T>())), work);
    } else {
        work(data);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Barrier, Condvar, mpsc};
    use std::time::Duration;

    use super::*;

    #[test]
    fn every_byte_is_wiped() {
        for length in [0, 1, THREADED_BYTES + 1, 5 * THREADED_BYTES + 3] {
            let mut bytes = vec![MaybeUninit::new(7); length];
            wipe_outside_the_pool(&mut bytes);
            // SAFETY: each byte was written when the vector was made.
            assert!(bytes.iter().all(|byte| unsafe { byte.assume_init() } == 0));
        }
    }

    #[test]
    fn a_buffer_is_dropped_while_the_whole_pool_waits_for_that() {
        let buffer = SecretBuffer::<u8>::zeroed(8 * THREADED_BYTES);
        let threads = rayon::current_num_threads();
        let shared = Arc::new((Barrier::new(threads + 1), Mutex::new(false), Condvar::new()));
        let (theirs, (report, reports)) = (shared.clone(), mpsc::channel());
        rayon::spawn_broadcast(move |_| {
            let (all_here, is_dropped, change) = &*theirs;
            all_here.wait();
            let patience = Duration::from_secs(60);
            let waited = change.wait_timeout_while(is_dropped.lock().unwrap(), patience, |is| !*is);
            report.send(*waited.unwrap().0).unwrap();
        });
        let (all_here, is_dropped, change) = &*shared;
        all_here.wait();
        drop(buffer);
        *is_dropped.lock().unwrap() = true;
        change.notify_all();
        assert!(reports.iter().take(threads).all(|was_dropped| was_dropped));
    }
}

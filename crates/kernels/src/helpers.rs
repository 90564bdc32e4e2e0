//! Other instances of this program that take work by messages. WebAssembly has no threads unless a page is
//! served with special headers, so the npm package starts these instead. Nothing else has any.

#![allow(unsafe_code)]

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::SecretBuffer;

/// Work that depends on nothing but these parts, each aligned for any plain data.
pub type Task = fn(&[&[u8]]) -> SecretBuffer<u8>;

/// The way to the helpers. Each runs the same code, and answers its messages in order with [`serve`].
pub struct Channel {
    /// How many may be used now.
    pub count: fn() -> usize,
    /// Sends a message, and does not wait.
    pub send: fn(usize, &[u8]),
    /// Waits for a helper's next answer.
    pub receive: fn(usize) -> SecretBuffer<u8>,
}

const ALIGNMENT: usize = 16;
const WORD: usize = size_of::<usize>();
/// Each helper is sent so many jobs ahead, which bounds the memory of the answers that wait.
const JOBS_AHEAD: usize = 16;

static CHANNEL: OnceLock<Channel> = OnceLock::new();
/// A job of our own share may not use the helpers, whose answers would then be out of order.
static ARE_BUSY: AtomicBool = AtomicBool::new(false);

/// Makes helpers available.
pub fn connect(channel: Channel) {
    CHANNEL.get_or_init(|| channel);
}

/// Into how many equal jobs work is best cut, if there are helpers.
#[inline(always)]
pub fn team_size() -> Option<usize> {
    let is_free = cfg!(target_family = "wasm") && !ARE_BUSY.load(Ordering::Relaxed);
    is_free
        .then(|| CHANNEL.get())
        .flatten()
        .map(|channel| 1 + (channel.count)())
        .filter(|&size| size > 1)
}

/// Runs `task` on each job, here or on a helper, and passes each result to `accept` with the job's place.
pub fn share(task: Task, jobs: &[Vec<&[u8]>], accept: &mut dyn FnMut(usize, &[u8])) {
    let (size, channel) = (team_size().unwrap_or(1), CHANNEL.get());
    let were_busy = ARE_BUSY.swap(true, Ordering::Relaxed);
    for first in (0..jobs.len()).step_by(JOBS_AHEAD * size) {
        let wave = first..jobs.len().min(first + JOBS_AHEAD * size);
        let theirs = || {
            let helper_of = |place: usize| Some((place, (place % size).checked_sub(1)?, channel?));
            wave.clone().filter_map(helper_of)
        };
        theirs()
            .for_each(|(place, helper, channel)| (channel.send)(helper, &pack(task, &jobs[place])));
        wave.clone().step_by(size).for_each(|place| accept(place, &task(&jobs[place])));
        theirs().for_each(|(place, helper, channel)| accept(place, &(channel.receive)(helper)));
    }
    ARE_BUSY.store(were_busy, Ordering::Relaxed);
}

/// A copy of `items` as a task's result.
pub fn result<T: bytemuck::Pod>(items: &[T]) -> SecretBuffer<u8> {
    let mut bytes = SecretBuffer::zeroed(size_of_val(items));
    bytes.copy_from_slice(bytemuck::cast_slice(items));
    bytes
}

/// The task's address, the number of parts and their lengths, and then the parts.
fn pack(task: Task, parts: &[&[u8]]) -> SecretBuffer<u8> {
    let lengths = parts.iter().map(|part| part.len());
    let head = Vec::from_iter([task as usize, parts.len()].into_iter().chain(lengths));
    let all = || [bytemuck::cast_slice(&head)].into_iter().chain(parts.iter().copied());
    let mut message =
        SecretBuffer::zeroed(all().map(|part| part.len().next_multiple_of(ALIGNMENT)).sum());
    all().fold(0, |start, part| {
        message[start..][..part.len()].copy_from_slice(part);
        start + part.len().next_multiple_of(ALIGNMENT)
    });
    message
}

/// A helper's answer to a message.
///
/// # Safety
/// The message must come from [`share`] in an instance of the same WebAssembly module, where functions have the
/// same addresses.
pub unsafe fn serve(message: &SecretBuffer<u8>) -> SecretBuffer<u8> {
    let words: &[usize] = bytemuck::cast_slice(message);
    let lengths = &words[2..][..words[1]];
    let mut start = (WORD * (2 + lengths.len())).next_multiple_of(ALIGNMENT);
    let parts = Vec::from_iter(lengths.iter().map(|&length| {
        let part = &message[start..][..length];
        start += length.next_multiple_of(ALIGNMENT);
        part
    }));
    // SAFETY: `pack` wrote the address of a `Task` there.
    let task = unsafe { std::mem::transmute::<usize, Task>(words[0]) };
    task(&parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_carries_its_task_and_aligned_parts() {
        let task: Task = |parts| {
            assert!(parts.iter().all(|part| part.as_ptr().addr().is_multiple_of(ALIGNMENT)));
            result(&parts.join(&b"|"[..]))
        };
        // SAFETY: it is this same process.
        let answer = unsafe { serve(&pack(task, &[b"abc", b"", &[b'd'; 17]])) };
        assert_eq!(&*answer, b"abc||ddddddddddddddddd");
    }
}

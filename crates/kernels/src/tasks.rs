//! Work on all threads, for generic code.
//!
//! Each use of a parallel iterator compiles rayon's scheduler again, once for every field and
//! packing. These functions reach it through a pointer, so it is compiled once. A job costs a lock,
//! and so should be a chunk rather than an element.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// The result of each job, in order. Results pass through memory that is not wiped.
pub fn map<J: Send, R: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let slots = Vec::from_iter(jobs.into_iter().map(|job| Mutex::new((Some(job), None))));
    each_index(slots.len(), &|index| {
        let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        slot.1 = slot.0.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// Does each job.
pub fn each<J: Send>(jobs: impl IntoIterator<Item = J>, work: impl Fn(J) + Sync) {
    map(jobs, work);
}

/// Both results.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    let mut a = Some(a);
    let mut b = Some(b);
    let mut first = None;
    let mut second = None;
    both(&mut || first = a.take().map(|a| a()), &mut || second = b.take().map(|b| b()));
    first.zip(second).expect("both have run")
}

#[inline(never)]
fn each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    if count == 1 { work(0) } else { (0..count).into_par_iter().for_each(work) }
}

#[inline(never)]
fn both(a: &mut (dyn FnMut() + Send), b: &mut (dyn FnMut() + Send)) {
    rayon::join(a, b);
}

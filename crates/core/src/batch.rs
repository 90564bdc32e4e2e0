//! Many jobs at once.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result, memory, threads};

/// Refuses a batch of nothing, which would otherwise count as accepted.
pub fn check_not_empty<T>(batch: &[T]) -> Result<()> {
    if batch.is_empty() { Err(Error::input("the batch has no proofs")) } else { Ok(()) }
}

/// The result of each job, in order. As many run at once as there are threads, and memory for `bytes` each.
pub fn each<J: Sync, R: Send>(jobs: &[J], bytes: u64, work: impl Fn(&J) -> R + Sync) -> Vec<R> {
    let results = Vec::from_iter(jobs.iter().map(|_| Mutex::new(None)));
    each_index(jobs.len(), bytes, &|index| {
        let result = work(&jobs[index]);
        *results[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
    });
    let results = results.into_iter().map(|result| result.into_inner().ok().flatten());
    results.collect::<Option<_>>().expect("every job has run")
}

/// The outcome of each job, from `outcomes` of just those that could be `read`.
pub fn merge<J, R, E>(read: Vec<Result<J, E>>, outcomes: Vec<Result<R, E>>) -> Vec<Result<R, E>> {
    let mut outcomes = outcomes.into_iter();
    let mut next = |_| outcomes.next().expect("each job that was read has an outcome");
    read.into_iter().map(|job| job.and_then(&mut next)).collect()
}

/// The verdict on each claim, by a `check` that accepts a list only if all of it holds.
pub fn halve<C, E: Clone>(
    claims: &[C],
    check: &impl Fn(&[C]) -> Result<(), E>,
) -> Vec<Result<(), E>> {
    if claims.is_empty() {
        return Vec::new();
    }
    match check(claims) {
        Err(_) if claims.len() > 1 => {
            let (first, second) = claims.split_at(claims.len() / 2);
            [halve(first, check), halve(second, check)].concat()
        }
        verdict => vec![verdict; claims.len()],
    }
}

/// Each worker has a pool of its own. In a shared one, a thread that waits for its helpers would take up
/// another job, and nothing would bound the memory.
fn each_index(count: usize, bytes: u64, work: &(dyn Fn(usize) + Sync)) {
    let threads = if count > 1 { threads::count() } else { 1 };
    let workers = memory::room_for(threads.min(count), bytes);
    let pool =
        |worker| ThreadPoolBuilder::new().num_threads((threads + worker) / workers).build().ok();
    let pools = Vec::from_iter((0..workers).filter(|_| workers > 1).map_while(pool));
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
    let drain = || std::iter::from_fn(take).for_each(work);
    on_all(&pools, &drain);
    drain();
}

fn on_all(pools: &[ThreadPool], work: &(dyn Fn() + Sync)) {
    if let [pool, others @ ..] = pools {
        pool.in_place_scope(|scope| {
            scope.spawn(|_| work());
            on_all(others, work);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_run_one_at_a_time_if_two_would_not_fit() {
        let running = AtomicUsize::new(0);
        let others = each(&[(); 8], 1 << 50, |()| {
            let others = running.fetch_add(1, Ordering::SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(2));
            running.fetch_sub(1, Ordering::SeqCst);
            others
        });
        assert_eq!(others, [0; 8]);
    }

    #[test]
    fn halving_finds_one_bad_claim_in_few_checks() {
        let checks = AtomicUsize::new(0);
        let verdicts = halve(&Vec::from_iter(0..64), &|part| {
            checks.fetch_add(1, Ordering::Relaxed);
            if part.contains(&41) { Err(()) } else { Ok(()) }
        });
        assert_eq!(Vec::from_iter((0..64).filter(|&place| verdicts[place].is_err())), [41]);
        assert_eq!(checks.into_inner(), 13);
    }
}

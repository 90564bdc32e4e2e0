//! Runs tasks on all threads or, when they are too small for that to pay, on the caller's alone,
//! which leaves the thread pool asleep or unborn.

/// The results of `task` on each item, in order.
pub fn map<T: Send, R: Send>(
    is_threaded: bool,
    items: Vec<T>,
    task: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if is_threaded && items.len() > 1 {
        tacit_kernels::tasks::map(items, task)
    } else {
        items.into_iter().map(task).collect()
    }
}

/// Cuts `0..count` into one range for each thread.
pub fn ranges(is_threaded: bool, count: usize) -> Vec<std::ops::Range<usize>> {
    let threads =
        if is_threaded && count > 1 { rayon::current_num_threads().min(count) } else { 1 };
    (0..threads).map(|thread| count * thread / threads..count * (thread + 1) / threads).collect()
}

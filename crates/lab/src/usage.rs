//! What this process has taken from the machine.

/// The most memory that the process has held, where the system says.
pub fn peak_rss_bytes() -> Option<u64> {
    // Linux's rusage carries the parent's peak across exec; the status file does not.
    if let Some(peak) = peak_rss_bytes_of(std::process::id()) {
        return Some(peak);
    }
    #[cfg(unix)]
    return u64::try_from(own_usage()?.max_rss())
        .ok()
        .map(|peak| if cfg!(target_vendor = "apple") { peak } else { peak << 10 });
    #[cfg(not(unix))]
    None
}

/// The same for any process, on Linux.
pub fn peak_rss_bytes_of(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    kib.split_whitespace().next()?.parse().ok().map(|kib: u64| kib << 10)
}

/// The processor time of all threads so far, where the system says.
pub fn cpu_ms() -> Option<f64> {
    #[cfg(unix)]
    return own_usage().map(|usage| {
        use nix::sys::time::TimeValLike;
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e3
    });
    #[cfg(not(unix))]
    None
}

#[cfg(unix)]
fn own_usage() -> Option<nix::sys::resource::Usage> {
    nix::sys::resource::getrusage(nix::sys::resource::UsageWho::RUSAGE_SELF).ok()
}

//! Refuses work that would not fit in memory, before any is reserved.

use crate::{Error, Result};

/// Asking the system costs more than small jobs take.
const ALWAYS_FITS: u64 = 64 << 20;

/// Fails with an estimate if `work` needs more `bytes` than this process can have.
pub fn require(bytes: u64, work: &str) -> Result<()> {
    if bytes <= ALWAYS_FITS {
        return Ok(());
    }
    match available() {
        Some(available) if bytes > available => Err(Error::resources(format!(
            "{work} needs about {} MB of memory, and {} MB is available",
            bytes.div_ceil(1_000_000),
            available / 1_000_000
        ))
        .with_help("use a smaller statement or a machine with more memory")),
        _ => Ok(()),
    }
}

/// The least of free memory and swap, the container's limit and the address-space limit.
fn available() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let machine =
        (system.total_memory() > 0).then(|| system.available_memory() + system.free_swap());
    let container =
        system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    [machine, container, address_space()].into_iter().flatten().min()
}

#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
    let (limit, _) =
        getrlimit(Resource::RLIMIT_AS).ok().filter(|&(soft, _)| soft != RLIM_INFINITY)?;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let used = status.lines().find_map(|line| line.strip_prefix("VmSize:"))?;
    let used_kib: u64 = used.split_whitespace().next()?.parse().ok()?;
    #[allow(clippy::useless_conversion, reason = "limits are 32 bits wide on some targets")]
    Some(u64::from(limit).saturating_sub(used_kib << 10))
}

/// WebAssembly has 4 GiB, of which the inputs and the allocator's gaps take some.
#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    cfg!(target_pointer_width = "32").then_some(3 << 30)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_petabyte_is_refused_with_the_estimate() {
        let error = super::require(1_000_000_000_000_000, "this").unwrap_err();
        assert!(error.to_string().starts_with("this needs about 1000000000 MB"), "{error}");
        assert!(super::require(65 << 20, "this").is_ok());
    }
}

//! Refuses work that would not fit in memory, before any is reserved.

use std::path::Path;

use crate::{Error, Result};

/// Asking the system costs more than small jobs take.
const ALWAYS_FITS: u64 = 4 << 20;

/// Fails with an estimate if `work` needs more `bytes` than this process can have.
pub fn require(bytes: u64, work: &str) -> Result<()> {
    if bytes <= ALWAYS_FITS {
        return Ok(());
    }
    // Their stacks come out of the same memory.
    crate::threads::start()?;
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

/// How many of the `wanted` jobs fit at once, at `bytes` each.
pub fn room_for(wanted: usize, bytes: u64) -> usize {
    let available = (bytes.saturating_mul(wanted as u64) > ALWAYS_FITS).then(available).flatten();
    available.map_or(wanted, |available| (available / bytes).min(wanted as u64) as usize)
}

/// The least of free memory and swap, the container's limit and the address-space limit.
fn available() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let machine =
        (system.total_memory() > 0).then(|| system.available_memory() + system.free_swap());
    let groups = cfg!(target_os = "linux").then(|| std::fs::read_to_string("/proc/self/cgroup"));
    let container =
        groups.and_then(|groups| room_in_groups(Path::new("/sys/fs/cgroup"), &groups.ok()?));
    [machine, container, address_space()].into_iter().flatten().min()
}

/// The least room in the control groups that `membership` names and in all above them, of either
/// version. `sysinfo` reads only the topmost.
fn room_in_groups(root: &Path, membership: &str) -> Option<u64> {
    let rooms = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit, used) = match controllers {
            "" => (root.to_owned(), "memory.max", "anon "),
            "memory" => (root.join("memory"), "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let room = |group: &Path| {
            let read = |name| std::fs::read_to_string(root.join(group).join(name)).ok();
            let limit = read(limit)?.trim().parse::<u64>().ok().filter(|&limit| limit < 1 << 62)?;
            let statistics = read("memory.stat").unwrap_or_default();
            let used = statistics.lines().find_map(|line| line.strip_prefix(used)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    });
    rooms.min()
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

    #[test]
    fn a_limit_on_any_group_above_counts() {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("a/memory.max", "1000\n"),
            ("a/memory.stat", "anon 300\nfile 600\n"),
            ("a/b/memory.max", "max\n"),
            ("a/b/c/memory.max", "900\n"),
            ("memory/a/memory.limit_in_bytes", "500\n"),
            ("memory/a/memory.stat", "rss 1\ntotal_rss 100\n"),
            ("memory/a/b/memory.limit_in_bytes", "9223372036854771712\n"),
        ] {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let room = |membership| super::room_in_groups(root.path(), membership);
        assert_eq!(room("0::/a/b/c\n"), Some(700));
        assert_eq!(room("5:cpu:/a\n4:memory:/a/b\n0::/\n"), Some(400));
        assert_eq!(room("0::/other\n"), None);
    }
}

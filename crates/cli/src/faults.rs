//! Gives exit status 2 and a cause to the failures that would otherwise kill the command without one.

#![cfg(unix)]
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use nix::libc;
use nix::sys::signal::{SigHandler, Signal, signal};

static WANTS_JSON: AtomicBool = AtomicBool::new(false);
static TRUNCATED: OnceLock<Farewell> = OnceLock::new();
static OUT_OF_MEMORY: OnceLock<Farewell> = OnceLock::new();

/// An error in both forms, made while memory can still be had.
struct Farewell {
    text: String,
    json: String,
}

impl Farewell {
    fn new(cause: &str, help: &str) -> Self {
        let json = serde_json::json!({ "error": cause });
        Self { text: format!("error: {cause}\nhelp: {help}\n"), json: format!("{json:#}\n") }
    }

    /// Makes only the calls that a signal's handler may.
    fn exit(farewell: Option<&Self>) -> ! {
        static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
        let (text, json) =
            farewell.map_or(("error: out of memory\n", ""), |said| (&*said.text, &*said.json));
        let json = if WANTS_JSON.load(Ordering::Relaxed) { json } else { "" };
        // SAFETY: each pointer is to a string of that length, and the other calls have no conditions.
        unsafe {
            // Threads often fail together, and the first speaks for all.
            while HAS_BEGUN.swap(true, Ordering::SeqCst) {
                libc::pause();
            }
            libc::write(libc::STDOUT_FILENO, json.as_ptr().cast(), json.len());
            libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len());
            libc::_exit(2)
        }
    }
}

pub fn prepare(wants_json: bool) {
    WANTS_JSON.store(wants_json, Ordering::Relaxed);
    let help = "use a smaller input, fewer threads or a machine with more memory";
    OUT_OF_MEMORY.get_or_init(|| Farewell::new("out of memory: the system refused more", help));
    // SAFETY: no code runs for an ignored signal. A write past the limit on a file's size then fails.
    unsafe { signal(Signal::SIGXFSZ, SigHandler::SigIgn) }.ok();
}

/// Names the file that is about to be mapped, in case it shrinks.
pub fn watch_mapping(name: &str) {
    extern "C" fn truncated(_: i32) {
        Farewell::exit(TRUNCATED.get())
    }
    let cause =
        format!("{name}: the file was truncated, or could no longer be read, while it was in use");
    TRUNCATED
        .get_or_init(|| Farewell::new(&cause, "replace a key by renaming, not by copying over it"));
    // SAFETY: the handler reads what is set by now, writes and exits.
    unsafe { signal(Signal::SIGBUS, SigHandler::Handler(truncated)) }.ok();
}

/// The system's allocator. Estimates refuse most work that is too large, and this catches the rest.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { Farewell::exit(OUT_OF_MEMORY.get()) } else { memory }
}

// SAFETY: every call goes to `System` unchanged, under the caller's own guarantees.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: see above.
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { System.dealloc(memory, layout) }
    }
}

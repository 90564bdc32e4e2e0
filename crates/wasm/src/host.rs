//! What a module imports from its worker, in `ts/instance.ts`. Only bytes pass between the two.

#![allow(unsafe_code)]

use tacit_kernels::{SecretBuffer, helpers};

#[link(wasm_import_module = "tacit")]
unsafe extern "C" {
    /// The length of the call's argument of this name, or −1.
    fn argument_length(name: *const u8, length: usize) -> isize;
    fn read_argument(name: *const u8, length: usize, to: *mut u8);
    fn give_file(bytes: *const u8, length: usize);
    fn report_progress(phase: *const u8, length: usize, done: f64, steps: f64);
    fn fill_random(bytes: *mut u8, length: usize);
    safe fn helper_count() -> usize;
    fn send_to_helper(helper: usize, bytes: *const u8, length: usize);
    /// The length of its answer. In a browser the whole call is suspended until that comes.
    safe fn wait_for_helper(helper: usize) -> usize;
    fn read_from_helper(helper: usize, to: *mut u8);
}

/// The call's argument of this name, in the room that `zeroed` makes.
pub fn argument<B: std::ops::DerefMut<Target = [u8]>>(
    name: &str,
    zeroed: fn(usize) -> B,
) -> Option<B> {
    // SAFETY: the worker reads the name, and then writes just so many bytes as it has said.
    unsafe {
        let mut bytes = zeroed(argument_length(name.as_ptr(), name.len()).try_into().ok()?);
        read_argument(name.as_ptr(), name.len(), bytes.as_mut_ptr());
        Some(bytes)
    }
}

/// Adds a copy of `bytes` to the call's results.
pub fn give(bytes: impl AsRef<[u8]>) {
    // SAFETY: the worker only reads them.
    unsafe { give_file(bytes.as_ref().as_ptr(), bytes.as_ref().len()) }
}

pub fn progress(phase: &str, done: u64, steps: u64) {
    // SAFETY: the worker only reads the name.
    unsafe { report_progress(phase.as_ptr(), phase.len(), done as f64, steps as f64) }
}

pub fn connect_helpers() {
    helpers::connect(helpers::Channel {
        count: || helper_count(),
        // SAFETY: the worker only reads the message.
        send: |helper, message| unsafe { send_to_helper(helper, message.as_ptr(), message.len()) },
        receive: |helper| {
            let mut answer = SecretBuffer::zeroed(wait_for_helper(helper));
            // SAFETY: the worker writes just so many bytes as it has said.
            unsafe { read_from_helper(helper, answer.as_mut_ptr()) };
            answer
        },
    });
}

/// If this instance is a helper, answers its leader's message.
pub fn help() -> Option<()> {
    let message = argument("leader's message", SecretBuffer::zeroed)?;
    // SAFETY: only a helper's worker passes that argument, from a leader that was made from the same module.
    give(&*unsafe { helpers::serve(&message) });
    Some(())
}

/// `getrandom`'s source, as `.cargo/config.toml` chooses.
#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(
    bytes: *mut u8,
    length: usize,
) -> Result<(), getrandom::Error> {
    // SAFETY: the caller has so many bytes there. A worker with no randomness throws, which ends the call.
    unsafe { fill_random(bytes, length) };
    Ok(())
}

//! Marks where a value that depends on a secret becomes public, for a checker of constant time.

use std::sync::OnceLock;

/// Told of all bytes that become public. Only the checker sets one.
pub static OBSERVER: OnceLock<fn(&mut [u8])> = OnceLock::new();

/// From here on, time may depend on `values`.
pub fn disclose<T: bytemuck::Pod>(values: &mut [T]) {
    if let Some(observer) = OBSERVER.get() {
        observer(bytemuck::cast_slice_mut(values));
    }
}

/// From here on, time may depend on `verdict`.
pub fn disclosed(verdict: bool) -> bool {
    let mut byte = [u8::from(verdict)];
    disclose(&mut byte);
    byte != [0]
}

//! The arguments of the current call, by the names that the package's caller knows.

use std::str::FromStr;

use tacit::{Error, Result};
use zeroize::Zeroizing;

use crate::host;

/// An argument that may be missing.
pub fn optional(name: &str) -> Option<Vec<u8>> {
    host::argument(name, |length| vec![0; length])
}

/// One that the package always passes.
pub fn bytes(name: &str) -> Vec<u8> {
    optional(name).unwrap_or_default()
}

/// One that is wiped after use.
pub fn secret(name: &str) -> Zeroizing<Vec<u8>> {
    bytes(name).into()
}

/// One that was a string or a number.
pub fn text(name: &str) -> Option<String> {
    optional(name).map(|bytes| String::from_utf8(bytes).unwrap_or_default())
}

/// A choice, such as a system.
pub fn choice<T: FromStr<Err = Error>>(name: &str) -> Result<Option<T>> {
    text(name).map(|text| text.parse()).transpose()
}

/// A number whose range the package has checked.
pub fn number<T: FromStr>(name: &str) -> Option<T> {
    text(name)?.parse().ok()
}

/// The arguments `name.0`, `name.1` and so on, for as long as there are any.
pub fn list(name: &str) -> Vec<Vec<u8>> {
    (0..).map_while(|place| optional(&format!("{name}.{place}"))).collect()
}

/// An argument of 32 bytes.
pub fn digest(name: &str) -> Result<Option<[u8; 32]>> {
    let wrong = |bytes: Vec<u8>| {
        tacit_core::Error::input(format!(
            "it has {} bytes, not 32; hex must be decoded first",
            bytes.len()
        ))
    };
    Ok(optional(name)
        .map(<[u8; 32]>::try_from)
        .transpose()
        .map_err(|bytes| wrong(bytes).in_file(name))?)
}

/// `options` of any module, after `with_context` if the call has a context.
pub fn under_context<T>(options: T, with_context: fn(T, &[u8]) -> T) -> T {
    optional("context").as_deref().into_iter().fold(options, with_context)
}

/// Names the argument that a fault is in, as the command line names the file.
pub fn named<T>(name: &str, result: Result<T>) -> Result<T> {
    result.map_err(|error| error.in_file(name))
}

//! Circuits that are built in Rust.

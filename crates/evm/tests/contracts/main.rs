//! The contracts, on an embedded EVM and under other tools.

mod common;
mod conformance_solidity;
mod embedded;
mod tools;

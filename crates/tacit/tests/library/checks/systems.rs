//! Provers, verifiers, keys and rings.

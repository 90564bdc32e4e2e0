//! Groth16's keys and ceremonies.

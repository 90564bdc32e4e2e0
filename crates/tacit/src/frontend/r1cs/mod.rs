//! Statements of your own, as rank-1 constraint systems over BN254's scalar field.
//!
//! A circuit is a function that calls a [`Builder`]. It runs once on zeros to make the rows, and
//! once for each proof to compute the wires, so what it calls must not depend on the values.
//! Sums and constant multiples of a [`Value`] are free; each product is a row. A circuit may
//! also read a [`Table`], use a [`Memory`], and compute in another field with a [`Modulus`]. The builder also
//! has bytes, curve points and signature checks.
//!
//! ```
//! use tacit::{Options, Public, Secret, r1cs};
//!
//! // I know two factors of this number, and neither is 1.
//! let statement = r1cs::statement(|builder| {
//!     let factors = [builder.secret_input(), builder.secret_input()];
//!     for factor in &factors {
//!         let (bits, one) = (builder.to_bits(factor, 64), [r1cs::Bit::constant(true)]);
//!         let is_proper = builder.less_than(&one, &bits);
//!         builder.require(is_proper);
//!     }
//!     let product = builder.mul(&factors[0], &factors[1]);
//!     builder.output(&product);
//! })?;
//!
//! let (key, options) = (tacit::setup(&statement, &Options::new())?, Options::new());
//! let (proof, _) = key.prove(&Secret::elements(&[7.into(), 13.into()]), &options)?;
//! key.verifying_key().verify(&Public::from_elements(&[91.into()]), &proof, &options)?;
//! assert!(key.prove(&Secret::elements(&[1.into(), 91.into()]), &options).is_err());
//! # Ok::<(), tacit::Error>(())
//! ```

mod builder;
mod bytes;
mod element_hash;
mod lookups;
mod memory;
mod merkle_tree;
mod points;
mod residue;
mod signatures;

use std::sync::Arc;

use ark_bn254::Fr;
pub use builder::{Bit, Builder, Value};
pub use element_hash::ElementHash;
pub use lookups::Table;
pub use memory::Memory;
pub use merkle_tree::MerkleTree;
pub use points::{BabyJubjubPoint, GrumpkinPoint};
pub use residue::{Modulus, Residue};
pub use signatures::EcdsaCurve;
use tacit_circuit::r1cs::{Keep, Witness};
use tacit_core::Error;

use crate::Result;
pub use crate::statement::Element;
use crate::statement::{Plonkish, Secret, Solver, Statement, values};

/// The statement "I know inputs that satisfy this circuit".
///
/// Fails on the first misuse of the builder, or if the circuit is over the limits.
pub fn statement(circuit: impl Fn(&mut Builder) + Send + Sync + 'static) -> Result<Statement> {
    let (built, names) = Builder::run(&circuit, Keep::Rows, &[])?;
    let inputs = names.inputs.iter().map(|(_, length)| length).sum();
    let solver = Rerun { circuit, inputs, rows: built.rows, wires: built.system.wires };
    Ok(Statement::arithmetic(Plonkish::new(built.system, built.gates), Some(Arc::new(solver)))
        .with_names(names))
}

/// Finds a witness by running the circuit's function on the inputs.
struct Rerun<F> {
    circuit: F,
    inputs: usize,
    rows: usize,
    wires: usize,
}

impl<F: Fn(&mut Builder) + Send + Sync> Solver for Rerun<F> {
    fn solve(&self, secret: &Secret) -> Result<Witness<Fr>> {
        let inputs = secret.as_elements()?;
        values::check_count(inputs.len(), self.inputs, "input")?;
        let (built, _) = Builder::run(&self.circuit, Keep::Witness(self.wires), inputs)?;
        if (built.rows, built.system.wires) != (self.rows, self.wires) {
            return Err(Error::input("the circuit has another shape for these inputs")
                .with_help("what it calls must not depend on values")
                .into());
        }
        Ok(built.witness)
    }
}

/// These hold a witness's values, or nothing worth printing.
macro_rules! opaque_debug {
    ($($name:ident),*) => {$(
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(concat!(stringify!($name), "(…)"))
            }
        }
    )*};
}
opaque_debug!(
    BabyJubjubPoint,
    Bit,
    Builder,
    GrumpkinPoint,
    Memory,
    MerkleTree,
    Modulus,
    Residue,
    Table,
    Value
);

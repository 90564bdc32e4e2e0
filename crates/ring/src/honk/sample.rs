//! The study's statement with a witness, for timing the systems that make no rings.

use ark_bn254::Fr;
use tacit_circuit::r1cs::{Builder, Built, Keep};
use tacit_core::Result;
use tacit_core::bytes::Reader;
use tacit_kernels::Kernels;

use super::statement::{self, Secret, Statement};
use super::tree::{Tree, hash_leaves};
use crate::keys::{KeyCurve, SecretKey};

/// The only member of a ring, in some slot. The circuit is the same for every ring on its curve.
pub struct Sample {
    statement: Statement,
    publics: Vec<Fr>,
    secret: Secret,
}

impl Sample {
    /// The sample for keys on `curve`.
    pub fn new(kernels: Kernels, curve: KeyCurve) -> Result<Self> {
        let (v, slot) = (SecretKey::from_bytes(&[7; 32])?.odd(curve)?, [9; 32]);
        let mut leaf = curve.multiply(kernels, &v);
        curve.clear_flags(&mut leaf);
        let tree =
            Tree::read(1, &mut Reader::new(&hash_leaves(kernels, &leaf, leaf.len(), [&[]; 2])))?;
        let image = curve.multiply(kernels, &statement::image_multiplier(&v, &slot));
        let image = curve.image(kernels, &image).expect("a multiple is a point");
        let siblings = tree.path(kernels, &leaf, leaf.len(), 0).into();
        let publics = statement::publics(tree.root(), &slot, &image);
        Ok(Self {
            statement: Statement::new(curve),
            publics,
            secret: Secret { v, position: 0.into(), siblings },
        })
    }

    /// Runs the circuit.
    pub fn run(&self, keep: Keep) -> Result<Built<Fr>> {
        let mut builder = Builder::new(keep);
        self.statement.record(&mut builder, &self.publics, &self.secret);
        builder.finish()
    }
}

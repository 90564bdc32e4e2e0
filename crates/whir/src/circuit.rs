//! A circuit, with all that its proofs share.

use std::ops::Range;

use ark_bn254::Fr;
use bytemuck::TransparentWrapper;
use tacit_algebra::scalars;
use tacit_circuit::r1cs::Rows;
use tacit_circuit::r1cs::gates::ChallengedSystem;
use tacit_core::transcript::Transcript;
use tacit_kernels::tasks;
use tracing::info_span;

use crate::shape::Shape;
use crate::{Scalar, short};

/// Rows that are ready to be proven and verified.
pub struct Circuit {
    pub(crate) system: ChallengedSystem,
    pub(crate) shape: Shape,
    /// Each coefficient as a short integer, or 0 if it is none.
    pub(crate) short: Vec<i64>,
    digest: [u8; 32],
}

impl Circuit {
    /// Hashes the rows, and sorts out their coefficients.
    pub fn new(system: ChallengedSystem) -> Self {
        let _phase = info_span!("digest").entered();
        let (rows, [publics, first, challenges, second]) = (system.rows(), system.counts());
        let coefficients = Scalar::wrap_slice(&rows.coefficients);
        let parts = tasks::map(coefficients.chunks(1024), |part| {
            let short =
                Vec::from_iter(part.iter().map(|coefficient| short::integer(coefficient.0)));
            (short, scalars::to_bytes(part))
        });

        let counts =
            [publics, first, challenges, second, rows.len(), rows.terms.len(), coefficients.len()];
        let mut hasher = blake3::Hasher::new();
        hasher.update(bytemuck::bytes_of(&counts.map(|count| count as u64)));
        hasher.update_rayon(bytemuck::cast_slice(&rows.ends));
        hasher.update_rayon(bytemuck::cast_slice(&rows.terms));
        parts.iter().for_each(|(_, bytes)| _ = hasher.update(bytes));
        let short = parts.iter().flat_map(|(short, _)| short).copied().collect();
        let shape = Shape::new(rows.len(), [first, second]);
        Self { digest: hasher.finalize().into(), short, shape, system }
    }

    /// The wires that a witness has: the constant, the public values and the first wires.
    pub fn witness_length(&self) -> usize {
        self.wires()[0].end
    }

    pub(crate) fn rows(&self) -> &Rows<'static, Fr> {
        self.system.rows()
    }

    /// The first wires and the second. The challenges lie between them.
    pub(crate) fn wires(&self) -> [Range<usize>; 2] {
        let [publics, first, challenges, second] = self.system.counts();
        let second_start = 1 + publics + first + challenges;
        [1 + publics..1 + publics + first, second_start..second_start + second]
    }

    /// Step 1.
    pub(crate) fn transcript(&self, publics: &[Scalar], context: &[u8]) -> Transcript {
        let mut transcript = Transcript::new("tacit whir 1");
        transcript.absorb("circuit", &self.digest);
        transcript.absorb("public values", &scalars::to_bytes(publics));
        transcript.absorb("context", context);
        transcript
    }
}

//! Constraint systems over BN254's scalars, proven on its G1.
//!
//! Row ⟨A, w⟩·⟨B, w⟩ = ⟨C, w⟩ is the equation A·Bᵀ − e_0·Cᵀ. A public value is a multiple of w_0.

use ark_bn254::Fr;
use bytemuck::TransparentWrapper;
use tacit_algebra::argument::{Check, Prover, Rejection, Verifier};
use tacit_algebra::generators::Generators;
use tacit_algebra::group::Bn254;
use tacit_algebra::scalars;
use tacit_circuit::r1cs::{ConstraintSystem, Term};
use tacit_core::header::{self, Kind};
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Result, memory};
use tacit_kernels::{ConstantTime, Kernels};
use zeroize::Zeroizing;

use super::{Equations, Layout, Product, System};

/// BN254's pairing moves discrete logarithms in G1 to its target group.
pub const SECURITY_BITS: u32 = 100;
/// About the most memory that a prover takes for each slot. A verifier takes less.
pub const BYTES_PER_SLOT: u64 = 1400;

type Scalar = ConstantTime<Fr>;

/// "I know private wires that satisfy these rows."
pub struct Claim<'a> {
    /// The rows.
    pub system: &'a ConstraintSystem<'a, Fr>,
    /// As many public values as they have.
    pub publics: &'a [Fr],
    /// The caller's context.
    pub context: &'a [u8],
}

/// The slots for a system with so many private wires.
pub fn layout(private_wires: usize) -> Layout {
    Layout::smallest(1 + private_wires)
}

/// The length of its proofs.
pub fn proof_bytes(private_wires: usize) -> usize {
    header::BYTES + 32 * layout(private_wires).size().iter().sum::<usize>()
}

impl Claim<'_> {
    /// The proof for a value of every wire. It names the first false row, if there is one.
    pub fn prove(&self, kernels: Kernels, wires: &[Fr]) -> Result<Vec<u8>> {
        let (layout, statement) = self.start();
        memory::require(BYTES_PER_SLOT * layout.length as u64, "this proof")?;
        self.system.check(wires)?;
        let variables = Zeroizing::new([&wires[..1], &wires[1 + self.publics.len()..]].concat());
        let random = Hedged::new(&statement, &scalars::to_bytes(Scalar::wrap_slice(&variables)))?;
        let generators = Generators::<Bn254>::for_prover(kernels, layout.length);
        let mut prover = Prover::new(&generators, statement, &Kind::QesaProof.header(), random);
        System { layout, equations: &[self] }.prove(&mut prover, Scalar::wrap_slice(&variables));
        Ok(prover.finish())
    }

    /// The check of a proof.
    pub fn check(&self, proof: &[u8]) -> Result<Check<Bn254>, Rejection> {
        let (layout, statement) = self.start();
        let mut verifier = Verifier::new(statement, header::body(proof, Kind::QesaProof)?);
        System { layout, equations: &[self] }.verify(&mut verifier)?;
        verifier.finish()
    }

    /// The rows are hashed by their coefficients' values, which no way of storing them changes.
    fn start(&self) -> (Layout, Transcript) {
        assert_eq!(self.publics.len(), self.system.publics);
        let rows = &self.system.rows;
        let layout = layout(self.system.wires - 1 - self.publics.len());
        let coefficients = scalars::to_bytes(Scalar::wrap_slice(&rows.coefficients));
        let mut hasher = blake3::Hasher::new();
        let mut bytes = Vec::new();
        for side in (0..rows.len()).flat_map(|row| rows.row(row)) {
            bytes.extend((side.len() as u32).to_le_bytes());
            for term in side {
                bytes.extend(term.wire.to_le_bytes());
                bytes.extend_from_slice(&coefficients[32 * term.coefficient as usize..][..32]);
            }
            if bytes.len() >= 1 << 18 {
                hasher.update(&bytes);
                bytes.clear();
            }
        }
        let mut statement = crate::transcript::<Bn254>("tacit qesa 1", self.context);
        layout.absorb_into(&mut statement);
        statement.absorb_number("wires", self.system.wires);
        statement.absorb("rows", hasher.update(&bytes).finalize().as_bytes());
        statement.absorb("public values", &scalars::to_bytes(Scalar::wrap_slice(self.publics)));
        (layout, statement)
    }

    fn form(&self, side: &[Term]) -> impl Iterator<Item = (usize, Scalar)> {
        side.iter().map(|term| {
            let wire = term.wire as usize;
            let coefficient = ConstantTime(self.system.rows.coefficient(term));
            match wire.checked_sub(1).and_then(|public| self.publics.get(public)) {
                Some(&public) => (0, coefficient * public),
                None => (wire.saturating_sub(self.publics.len()), coefficient),
            }
        })
    }
}

impl Equations<Fr> for Claim<'_> {
    fn count(&self) -> usize {
        self.system.rows.len()
    }

    fn visit(&self, product: &mut Product<'_, Fr>) {
        for [a, b, c] in (0..self.count()).map(|row| self.system.rows.row(row)) {
            product.equation();
            product.term(self.form(a), self.form(b));
            product.term([(0, -Scalar::ONE)], self.form(c));
        }
    }
}

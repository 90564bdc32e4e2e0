//! The prover. Each stage consumes the one before, so no tree or correlation is used twice.

use tacit_circuit::Bits;
use tacit_core::header::Kind;
use tacit_core::transcript::ProofWriter;
use tacit_core::{Result, random};
use tacit_kernels::{Block, Kernels, SecretBuffer, reserved_vec};
use tracing::info_span;

use crate::consistency::ColumnHash;
use crate::matrix::{self, Matrix, Sums};
use crate::opening::Opening;
use crate::quicksilver::{self, Weights};
use crate::source::Source;
use crate::tree::Tree;
use crate::{Claim, Profile};

/// Proves `claim` with a witness that satisfies it. The caller has checked the relation's size.
pub fn prove(kernels: Kernels, claim: &Claim<'_>, witness: &Bits) -> Result<Vec<u8>> {
    let randomness = random::hedged(&claim.transcript(), witness.as_bytes())?;
    let correlation = Correlation::new(kernels, claim, &randomness, matrix::budget(claim.layout()));
    Ok(correlation.send().commit(witness).answer(claim, witness).open())
}

/// A random VOLE. Its corrections are the draft of the proof's next message.
pub(crate) struct Correlation {
    pub proof: ProofWriter,
    tree: Tree,
    v: Matrix<'static>,
    pub u: SecretBuffer<Block>,
}

impl Correlation {
    /// `randomness` is the root and the iv.
    pub fn new(kernels: Kernels, claim: &Claim<'_>, randomness: &[u8; 32], budget: usize) -> Self {
        let layout = claim.layout();
        let mut bytes = reserved_vec(layout.proof_bytes());
        bytes.extend(Kind::VoleProof.header());
        bytes.push(claim.profile as u8);
        let mut proof = ProofWriter::new(claim.transcript(), bytes);

        let phase = info_span!("seed tree").entered();
        let root = Block::from_prefix(&randomness[..16]);
        let iv = Block::from_prefix(&randomness[16..]);
        let tree = Tree::grow(kernels, claim.profile, iv, &[(0, root)]);
        let (seeds, commitments) = tree.seeds_and_digest(&[]);
        proof.send("iv", &iv.to_bytes());
        proof.absorb("commitments", &commitments);
        let source = Source::new(kernels, layout, iv, &seeds, 0, Vec::new());
        drop((seeds, phase));

        let _phase = info_span!("vole").entered();
        let mut u = SecretBuffer::zeroed(layout.column_blocks());
        let sums = Sums { u: &mut u, corrections: proof.draft(layout.correction_bytes()) };
        let v = Matrix::generate(source, budget, Some(sums));
        Self { proof, tree, v, u }
    }

    /// Sends the corrections, and shows that they are consistent.
    pub fn send(mut self) -> Consistent {
        let _phase = info_span!("consistency").entered();
        let layout = self.v.layout();
        self.proof.send_draft("corrections");
        let hash = ColumnHash::draw(&mut self.proof, self.v.kernels(), layout);
        self.proof.send("hash of u", &hash.of_column(&self.u));
        self.proof.absorb("hashes of V", hash.of_matrix(&self.v).as_flattened());
        Consistent(self)
    }
}

/// A VOLE that the verifier can rely on.
pub(crate) struct Consistent(pub Correlation);

impl Consistent {
    /// Turns the random u into the witness.
    pub fn commit(self, witness: &Bits) -> Committed {
        let Self(mut correlation) = self;
        let u: &[u8] =
            bytemuck::cast_slice(&correlation.u[..correlation.v.layout().witness_blocks]);
        let masked = correlation.proof.draft(u.len());
        masked.copy_from_slice(u);
        masked.iter_mut().zip(witness.as_bytes()).for_each(|(masked, bits)| *masked ^= bits);
        correlation.proof.send_draft("masked witness");
        Committed { weights: Weights::draw(&mut correlation.proof), correlation }
    }
}

/// A committed witness, and the weights drawn for its constraints.
pub(crate) struct Committed {
    correlation: Correlation,
    pub weights: Weights,
}

impl Committed {
    /// Shows that the constraints hold.
    pub fn answer(self, claim: &Claim<'_>, witness: &Bits) -> Answered {
        assert_eq!(witness.len(), claim.relation.witness_bits(), "the witness fits the relation");
        let _phase = info_span!("quicksilver").entered();
        let Correlation { mut proof, tree, v, u } = self.correlation;
        let coefficients = quicksilver::coefficients(claim, &v, &u, witness, &self.weights);
        proof.send("coefficients", bytemuck::cast_slice(&coefficients[1..]));
        proof.absorb("first coefficient", &coefficients[0].to_bytes());
        let key = proof.challenge("delta");
        Answered { kernels: v.kernels(), profile: claim.profile, proof: proof.finish(), tree, key }
    }
}

/// A proof that lacks only its opening.
pub(crate) struct Answered {
    pub kernels: Kernels,
    pub profile: Profile,
    pub proof: Vec<u8>,
    pub tree: Tree,
    /// Each counter gives a Δ under this key.
    pub key: [u8; 32],
}

impl Answered {
    pub fn open(mut self) -> Vec<u8> {
        let _phase = info_span!("opening").entered();
        Opening::grind(self.kernels, self.profile, self.key, self.tree)
            .encode(self.profile, &mut self.proof);
        self.proof
    }
}

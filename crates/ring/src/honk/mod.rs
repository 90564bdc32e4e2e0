//! Membership by a Honk proof of the study's statement. **The prover takes variable time**, and leaves
//! values that depend on the key in freed memory: this is for comparison, not for a validator's real key.

pub(crate) mod sample;
pub(crate) mod statement;
pub(crate) mod tree;

use std::sync::OnceLock;

use ark_bn254::Fr;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use statement::{Secret, Statement};
use tacit_algebra::argument::check_all;
use tacit_algebra::element;
use tacit_algebra::generators::Generators;
use tacit_algebra::group::Bn254;
use tacit_circuit::r1cs::{Builder, Keep};
use tacit_core::Result;
use tacit_core::bytes::Reader;
use tacit_honk::{Circuit, Claim, Scheme, Shape, Trace, ipa, kzg};
use tacit_kernels::Kernels;
use tacit_ptau::Ptau;
use tracing::info_span;
use tree::Tree;

use crate::keys::{Image, KeyCurve, Multiplier};
use crate::membership::{Membership, Part, Slot, Witness, mismatch, unproven};

pub struct Honk {
    kernels: Kernels,
    curve: KeyCurve,
    pub(crate) tree: Tree,
    /// Without one, the scheme is IPA.
    key: Option<kzg::ProvingKey>,
    shape: Shape,
    digest: [u8; 32],
}

/// What every ring on one curve shares. A verifier with a key needs none of it.
pub struct Prepared {
    pub(crate) statement: Statement,
    circuit: Circuit,
}

/// It is made outside the lock, since a thread that waits for its helpers may take up another proof.
pub fn prepared(curve: KeyCurve) -> Result<&'static Prepared> {
    static KEPT: [OnceLock<Prepared>; 2] = [const { OnceLock::new() }; 2];
    if let Some(kept) = KEPT[curve as usize].get() {
        return Ok(kept);
    }
    let statement = Statement::new(curve);
    let mut builder = Builder::new(Keep::Rows);
    info_span!("constraints").in_scope(|| statement.record(&mut builder, &[], &Secret::default()));
    let built = builder.finish()?;
    let circuit = Circuit::new(Trace::new(&built.system, &built.gates)?)?;
    Ok(KEPT[curve as usize].get_or_init(|| Prepared { statement, circuit }))
}

/// The bytes of a KZG key for rings on `curve`.
pub fn new_key(kernels: Kernels, curve: KeyCurve, ceremony: Option<&Ptau>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    kzg::ProvingKey::new(kernels, &prepared(curve)?.circuit, ceremony)?.write(&mut bytes);
    Ok(bytes)
}

impl Honk {
    pub fn new(
        kernels: Kernels,
        curve: KeyCurve,
        count: usize,
        tree: Tree,
        key: Option<&mut Reader<'_>>,
    ) -> Result<Self> {
        let key = key.map(kzg::ProvingKey::read).transpose()?;
        let mut key_bytes = Vec::new();
        let shape = match &key {
            Some(key) => {
                key.verifying.write(&mut key_bytes);
                key.verifying.shape
            }
            None => prepared(curve)?.circuit.shape,
        };
        let parts = [
            &b"tacit/ring/v1/honk"[..],
            &[curve as u8],
            &(count as u64).to_le_bytes(),
            &element::to_be_bytes(tree.root()),
            &key_bytes,
        ];
        Ok(Self { kernels, curve, digest: Sha256::digest(parts.concat()).into(), tree, key, shape })
    }

    pub(crate) fn publics(&self, slot: &Slot, image: &Image) -> Vec<Fr> {
        statement::publics(self.tree.root(), &self.slot_value(slot), image)
    }

    pub(crate) fn secret(&self, witness: &Witness<'_>) -> Secret {
        let siblings = self.tree.path(
            self.kernels,
            witness.leaves,
            self.curve.point_bytes(),
            witness.position,
        );
        Secret {
            v: witness.secret.clone(),
            position: witness.position.into(),
            siblings: siblings.into(),
        }
    }

    fn holds(&self, slot: &Slot, batch: &[(&Image, &[u8])]) -> Result<()> {
        let checks = batch.par_iter().map(|&(image, proof)| {
            let claim = Claim { publics: &self.publics(slot, image), context: &self.digest };
            match &self.key {
                Some(key) => key.verifying.verify(self.kernels, &claim, proof).map(|()| None),
                None => ipa::check(self.kernels, &prepared(self.curve)?.circuit, &claim, proof)
                    .map(Some),
            }
            .map_err(|_| unproven())
        });
        let checks = checks.collect::<Result<Vec<_>>>()?;
        check_all(self.kernels, checks.into_iter().flatten().collect()).map_err(|_| unproven())
    }
}

impl Membership for Honk {
    fn digest(&self) -> [u8; 32] {
        self.digest
    }

    fn proof_bytes(&self) -> usize {
        self.shape.proof_bytes(if self.key.is_some() { Scheme::Kzg } else { Scheme::Ipa })
    }

    fn parts(&self) -> Vec<Part> {
        let mut parts: Vec<Part> = Vec::new();
        for cost in
            prepared(self.curve).into_iter().flat_map(|prepared| prepared.circuit.trace.costs())
        {
            let name = cost.path.split('/').next().unwrap_or_default().to_owned();
            let place = parts.iter().position(|part| part.name == name).unwrap_or_else(|| {
                parts.push(Part { name, variables: 0, equations: 0 });
                parts.len() - 1
            });
            parts[place].variables += cost.wires;
            parts[place].equations += cost.rows;
        }
        parts
    }

    fn prepare(&self) {
        // A failure here comes again where the circuit is needed.
        if let (Ok(prepared), None) = (prepared(self.curve), &self.key) {
            prepared.circuit.digest();
            Generators::<Bn254>::get(self.kernels, self.shape.basis_length(Scheme::Ipa));
        }
    }

    fn is_from_one_party(&self) -> bool {
        self.key.as_ref().is_some_and(|key| key.is_local)
    }

    fn slot_value(&self, slot: &Slot) -> Vec<u8> {
        slot.hash()[..32].to_vec()
    }

    fn image_multiplier(&self, secret: &Multiplier, slot: &Slot) -> Multiplier {
        statement::image_multiplier(secret, &self.slot_value(slot))
    }

    fn prove(&self, witness: &Witness<'_>, slot: &Slot, image: &Image) -> Result<Vec<u8>> {
        let Prepared { statement, circuit } = prepared(self.curve)?;
        let publics = self.publics(slot, image);
        let mut builder = Builder::new(Keep::Witness(circuit.trace.wires));
        info_span!("witness")
            .in_scope(|| statement.record(&mut builder, &publics, &self.secret(witness)));
        let wires = builder.finish()?.witness;
        let claim = Claim { publics: &publics, context: &self.digest };
        let proof = match &self.key {
            Some(key) => key.prove(self.kernels, circuit, &claim, &wires),
            None => ipa::prove(self.kernels, circuit, &claim, &wires),
        };
        proof.map_err(|error| {
            if error.kind() == tacit_core::ErrorKind::Unsatisfied { mismatch() } else { error }
        })
    }

    fn verify_each(&self, slot: &Slot, batch: &[(&Image, &[u8])], _: &[u128]) -> Vec<Result<()>> {
        let all_hold = batch.len() > 1 && self.holds(slot, batch).is_ok();
        batch.chunks(1).map(|one| if all_hold { Ok(()) } else { self.holds(slot, one) }).collect()
    }
}

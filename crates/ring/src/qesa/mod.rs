//! Membership by one QESA proof of 2,048 slots, on a curve whose scalars are the keys' coordinates.
//!
//! The prover takes constant time. The verifier leaves the cap's terms out of each proof's check, and
//! adds them for a whole batch in one pass over the cap.

pub(crate) mod cap;
mod hash;
mod host;
mod multiple;
pub(crate) mod program;
mod reduction;
pub(crate) mod relation;

use std::sync::{Arc, OnceLock};

use ark_ec::short_weierstrass::Projective;
use ark_ff::PrimeField;
use cap::{Cap, SIDE};
use relation::{Gadgets, Instance, Publics, Relation, Secret};
use sha2::{Digest, Sha256};
use tacit_algebra::argument::{Prover, Rejection, Verifier};
use tacit_algebra::generators::{Generators, Side, Sum};
use tacit_algebra::group::{Group, Scalar};
use tacit_algebra::{element, scalars};
use tacit_core::bytes::Reader;
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_dlog::inner_product::Width;
use tacit_dlog::qesa::{Layout, Mode, System};
use tacit_kernels::{ConstantTime, Kernels, tasks};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::groups::{GROUP, Hashed};
use crate::keys::{Image, Multiplier};
use crate::membership::{Membership, Part, Slot, Witness, mismatch, unproven};
use crate::{integer, scan};
pub use host::Host;
use program::Purpose;

const LAYOUT: Layout = Layout { length: 2048, mode: Mode::Masked, width: Width::Short };

pub struct Qesa<G: Host> {
    kernels: Kernels,
    pub(crate) gadgets: Gadgets<G::ScalarField>,
    pub(crate) cap: Cap<G::ScalarField>,
    pub(crate) relation: Relation<G::ScalarField>,
    digest: [u8; 32],
    prepared: OnceLock<Arc<Generators<G>>>,
}

/// A proof's check, and the weights of the cap's rows that it lacks.
struct Pending<G: Group> {
    sum: Sum<G>,
    rows: Vec<Scalar<G>>,
    weight: Scalar<G>,
}

/// The cap for `leaves`.
pub fn hash_leaves<G: Host>(kernels: Kernels, leaves: &[u8], old: Hashed<'_>) -> Vec<u8> {
    cap::entries::<G::ScalarField>(kernels, &hash::Hash::new(G::DIAGONAL), leaves, old)
}

impl<G: Host> Qesa<G> {
    /// Reads the cap of a ring of `count` keys.
    pub fn read(kernels: Kernels, count: usize, reader: &mut Reader<'_>) -> Result<Self> {
        let bytes = reader.items::<u8>(
            count.div_ceil(GROUP) * scalars::byte_length::<G::ScalarField>(),
            "the table",
        )?;
        let counts = [(count as u64).to_le_bytes(); 2];
        let digest =
            || Sha256::new_with_prefix(counts.as_flattened()).chain_update(bytes).finalize().into();
        let (gadgets, (cap, digest)) =
            tasks::join(Gadgets::new::<G>, || (Cap::read(bytes), digest()));
        let cap = cap?;
        let (relation, _) = gadgets.record(
            &cap,
            Publics::default(),
            &Secret::default(),
            Purpose::Program(Default::default()),
        );
        Ok(Self { kernels, gadgets, cap, relation, digest, prepared: OnceLock::new() })
    }

    fn generators(&self) -> Arc<Generators<G>> {
        self.prepared.get().cloned().unwrap_or_else(|| Generators::get(self.kernels, LAYOUT.length))
    }

    fn tau(slot: &Slot) -> Scalar<G> {
        let mut hash = slot.hash();
        hash.reverse();
        scalars::reduce(&hash)
    }

    pub(crate) fn publics(slot: &Slot, image: &Image) -> Publics<G::ScalarField> {
        let (x, y) = image.coordinates.split_at(image.coordinates.len() / 2);
        let [x, y] = [x, y].map(|bytes| G::ScalarField::from_be_bytes_mod_order(bytes).into());
        [Self::tau(slot), x, y]
    }

    pub(crate) fn secret(witness: &Witness<'_>) -> Zeroizing<Secret<G::ScalarField>> {
        let leaves = scan::read(
            witness.leaves,
            GROUP * scalars::byte_length::<G::ScalarField>(),
            witness.position / GROUP,
        );
        Zeroizing::new(Secret {
            v: ConstantTime::from_integer(&integer::resize(&witness.secret.0)),
            position: witness.position,
            leaves: cap::group(&leaves),
        })
    }

    /// These stand for the equations.
    fn transcript(&self, slot: &Slot, image: &Image) -> Transcript {
        let mut transcript = tacit_dlog::transcript::<G>("tacit ring 1", b"");
        LAYOUT.absorb_into(&mut transcript);
        transcript.absorb_number("planes", self.cap.planes());
        transcript.absorb("ring", &self.digest);
        transcript.absorb("slot", &self.slot_value(slot));
        transcript.absorb("key image", &image.encoding);
        transcript
    }

    /// The engine's proof for any variables at all.
    pub(crate) fn prove_variables(
        &self,
        variables: &[Scalar<G>],
        slot: &Slot,
        image: &Image,
    ) -> Result<Vec<u8>> {
        let statement = self.transcript(slot, image);
        let generators = self.generators().for_secrets();
        let random = Hedged::new(&statement, &scalars::to_bytes(variables))?;
        let mut prover = Prover::new(&generators, statement, &[], random);
        let instance = Instance {
            relation: &self.relation,
            publics: Self::publics(slot, image),
            cap: Some(&self.cap),
        };
        System { layout: LAYOUT, equations: &[&instance] }.prove(&mut prover, variables);
        Ok(prover.finish())
    }

    fn check(
        &self,
        slot: &Slot,
        image: &Image,
        proof: &[u8],
        weight: u128,
    ) -> Result<Pending<G>, Rejection> {
        let mut verifier = Verifier::new(self.transcript(slot, image), proof);
        let mut rows = Vec::new();
        let relation = &self.relation;
        let instance = Instance { relation, publics: Self::publics(slot, image), cap: None };
        let scale = System { layout: LAYOUT, equations: &[&instance] }.verify_without(
            &mut verifier,
            |weights, powers| {
                rows = relation.row_weights(weights, powers);
                self.cap.on_powers(relation.of_planes(weights), &powers[relation.first_row..])
                    * powers[relation.first_row + SIDE]
            },
        )?;
        let weight = scalars::reduce(&weight.to_le_bytes());
        let scale = scale * weight;
        rows.iter_mut().for_each(|row| *row *= scale);
        Ok(Pending { sum: verifier.finish()?.decoded(self.kernels)?, rows, weight })
    }

    /// The weighted sum of some checks, which is the identity if they hold.
    fn residue(&self, generators: &Generators<G>, checks: &[(usize, Pending<G>)]) -> Projective<G> {
        let mut sum = Sum::default();
        let mut rows = scalars::zeros(self.cap.planes() * SIDE);
        for (_, check) in checks {
            sum.add_sum(&check.sum, check.weight);
            rows.iter_mut().zip(&check.rows).for_each(|(sum, &row)| *sum += row);
        }
        let columns = info_span!("cap").in_scope(|| self.cap.times_rows(&rows));
        (self.relation.first_row + SIDE..)
            .zip(columns)
            .for_each(|(place, scalar)| sum.add_at(Side::H, place, scalar));
        info_span!("msm").in_scope(|| generators.evaluate_vartime(&[sum])[0])
    }

    /// Names the false ones by halving. One half's residue gives the other's.
    fn blame(
        &self,
        generators: &Generators<G>,
        checks: &[(usize, Pending<G>)],
        residue: Projective<G>,
        verdicts: &mut [Result<()>],
    ) {
        match checks {
            _ if G::is_identity(&residue) => (),
            [(place, _)] => verdicts[*place] = Err(unproven()),
            _ => {
                let (first, second) = checks.split_at(checks.len() / 2);
                let part = self.residue(generators, first);
                self.blame(generators, first, part, verdicts);
                self.blame(generators, second, residue - part, verdicts);
            }
        }
    }
}

impl<G: Host> Membership for Qesa<G> {
    fn digest(&self) -> [u8; 32] {
        self.digest
    }

    fn proof_bytes(&self) -> usize {
        let [points, scalars] = LAYOUT.size();
        points * G::POINT_BYTES + scalars * scalars::byte_length::<G::ScalarField>()
    }

    fn parts(&self) -> Vec<Part> {
        let program = &self.relation.program;
        let parts = program.variables.chunk_by(|a, b| a.0 == b.0).map(|labels| Part {
            name: labels[0].0.to_owned(),
            variables: labels.len(),
            equations: program.equations.iter().filter(|(label, _)| label.0 == labels[0].0).count(),
        });
        parts.collect()
    }

    fn prepare(&self) {
        self.prepared.set(self.generators().with_table()).ok();
    }

    fn slot_value(&self, slot: &Slot) -> Vec<u8> {
        element::to_be_bytes(Self::tau(slot).0)
    }

    fn image_multiplier(&self, secret: &Multiplier, slot: &Slot) -> Multiplier {
        let k = Zeroizing::new(self.gadgets.image_multiplier(
            ConstantTime::from_integer(&integer::resize(&secret.0)),
            Self::tau(slot),
        ));
        Zeroizing::new(integer::resize((*k).as_ref()))
    }

    fn prove(&self, witness: &Witness<'_>, slot: &Slot, image: &Image) -> Result<Vec<u8>> {
        let phase = info_span!("witness").entered();
        let publics = Self::publics(slot, image);
        let (_, variables) =
            self.gadgets.record(&self.cap, publics, &Self::secret(witness), Purpose::Witness);
        // A proof that failed would tell the verifier in which part of the ring its signer is.
        if !self.relation.failures(&self.cap, publics, &variables).is_empty() {
            return Err(mismatch());
        }
        drop(phase);
        self.prove_variables(&variables, slot, image)
    }

    fn verify_each(
        &self,
        slot: &Slot,
        batch: &[(&Image, &[u8])],
        weights: &[u128],
    ) -> Vec<Result<()>> {
        let checks = info_span!("checks").in_scope(|| {
            tasks::map(batch.iter().zip(weights), |(&(image, proof), &weight)| {
                self.check(slot, image, proof, weight)
            })
        });
        let (mut verdicts, mut pending) = (Vec::new(), Vec::new());
        for (place, check) in checks.into_iter().enumerate() {
            verdicts.push(check.map(|check| pending.push((place, check))).map_err(Error::from));
        }
        if !pending.is_empty() {
            let generators = self.generators();
            self.blame(&generators, &pending, self.residue(&generators, &pending), &mut verdicts);
        }
        verdicts
    }
}

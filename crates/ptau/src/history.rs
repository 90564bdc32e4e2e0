//! The records of the contributions to τ, α and β.

use ark_bn254::{G1Affine, G2Affine};
use ark_ec::AffineRepr;
use tacit_core::bytes::{Reader, Writer};
use tacit_core::{Error, Result, progress};
use tacit_kernels::{Kernels, from_affine, tasks};
use tracing::info_span;

use crate::checks::{corrupt, has_one_ratio};
use crate::first_challenge::first_challenge;
use crate::hashing::{Hash, Hasher, parts};
use crate::record::{self, Knowledge, Label, read_point};
use crate::{G1, G2, response};

/// The generators times a ceremony's secrets.
#[derive(Clone, Copy)]
pub struct Secrets {
    /// τ, α and β.
    pub in_g1: [G1Affine; 3],
    /// τ and β.
    pub in_g2: [G2Affine; 2],
}

/// A chain of records that holds.
pub struct History {
    /// Each record's response hash and label.
    pub contributions: Vec<(Hash, Label)>,
    /// Where the chain ends.
    pub secrets: Secrets,
}

pub(crate) struct Record {
    pub after: Secrets,
    /// For τ, α and β.
    pub proofs: [Knowledge; 3],
    pub after_powers: response::State,
    pub next_challenge: Hash,
    pub label: Label,
}

/// What comes before s in the hash for secret number `secret`.
pub(crate) fn prefix(secret: usize, challenge: &Hash) -> Hasher {
    Hasher::default().bytes(&[secret as u8]).bytes(challenge)
}

pub(crate) fn read(mut section: Reader<'_>) -> Result<Vec<Record>> {
    let records = (0..record::read_count(&mut section)?).map(|_| Record::read(&mut section));
    let records = records.collect::<Result<Vec<_>>>()?;
    section.finish("the contributions")?;
    if records.iter().all(|record| record.label.beacon.is_some()) {
        let cause = "the ceremony records no contribution, beacons aside, so anyone may be able to forge proofs";
        return Err(Error::input(cause).with_help("run `snarkjs powersoftau contribute`"));
    }
    Ok(records)
}

/// Checks that the records of a ceremony of this `power` lead from the generators to `tau`.
pub(crate) fn check(
    kernels: Kernels,
    records: &[Record],
    power: usize,
    tau: G2Affine,
) -> Result<History> {
    let _phase = info_span!("contributions").entered();
    progress::expect(records.len());
    let start = ([G1Affine::generator(); 3], first_challenge(power));
    let before = [start]
        .into_iter()
        .chain(records.iter().map(|record| (record.after.in_g1, record.next_challenge)));
    let verdicts = tasks::map(records.iter().zip(before), |(record, (before, challenge))| {
        let holds = record.follows(kernels, before, &challenge);
        progress::advance(1);
        holds
    });
    if let Some(place) = verdicts.iter().position(|holds| !holds) {
        return Err(corrupt(format!(
            "contribution {} does not follow from those before it",
            place + 1
        )));
    }
    let secrets = records[records.len() - 1].after;
    if secrets.in_g2[0] != tau {
        return Err(corrupt("its τ is not that of its last contribution"));
    }
    let contributions =
        records.iter().map(|record| (record.hash(), record.label.clone())).collect();
    Ok(History { contributions, secrets })
}

impl Record {
    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let (tau, tau_g2) = (read_point(reader)?, read_point(reader)?);
        let in_g1 = [tau, read_point(reader)?, read_point(reader)?];
        let after = Secrets { in_g1, in_g2: [tau_g2, read_point(reader)?] };
        let mut proofs = [Knowledge { s: [tau; 2], x_r: tau_g2 }; 3];
        for proof in &mut proofs {
            proof.s = [read_point(reader)?, read_point(reader)?];
        }
        for proof in &mut proofs {
            proof.x_r = read_point(reader)?;
        }
        Ok(Self {
            after,
            proofs,
            after_powers: reader.value("a contribution")?,
            next_challenge: reader.value("a contribution")?,
            label: Label::read(reader)?,
        })
    }

    pub fn write(&self, file: &mut Vec<u8>) {
        let Secrets { in_g1: [tau, alpha, beta], in_g2: [tau_g2, beta_g2] } = &self.after;
        file.put(&[from_affine(tau)]);
        file.put(&[from_affine(tau_g2)]);
        file.put(&[alpha, beta].map(from_affine));
        file.put(&[from_affine(beta_g2)]);
        file.put(&self.proofs.map(|proof| proof.s.each_ref().map(from_affine)));
        file.put(&self.proofs.map(|proof| from_affine(&proof.x_r)));
        file.put(&self.after_powers);
        file.put(&self.next_challenge);
        self.label.write(file);
    }

    fn follows(&self, kernels: Kernels, before: [G1Affine; 3], challenge: &Hash) -> bool {
        let Secrets { in_g1, in_g2 } = self.after;
        let is_explained = |(secret, proof): (usize, &Knowledge)| {
            proof.explains(
                kernels,
                &proof.hash(prefix(secret, challenge)),
                [before[secret], in_g1[secret]],
            )
        };
        let agree = |(g1, g2)| {
            has_one_ratio(kernels, [G1Affine::generator(), g1], [G2Affine::generator(), g2])
        };
        self.proofs.iter().enumerate().all(is_explained)
            && [in_g1[0], in_g1[2]].into_iter().zip(in_g2).all(agree)
    }

    /// It covers the proofs, and so the secrets, whatever state the record gives.
    fn hash(&self) -> Hash {
        let in_g1 = self.proofs.map(|proof| proof.s.each_ref().map(from_affine));
        let in_g2 = self.proofs.map(|proof| from_affine(&proof.x_r));
        let proofs = parts::<G1>(in_g1.as_flattened()).chain(parts::<G2>(&in_g2));
        response::finish(&self.after_powers, &Vec::from_iter(proofs.flatten()))
    }
}

//! Section 10 of a `.zkey`: the circuit's hash, and a record of each contribution to δ.

use ark_bn254::{Fr, G1Affine};
use ark_ec::{AffineRepr, CurveGroup};
use sha2::{Digest, Sha256};
use tacit_circuit::r1cs::circom::Container;
use tacit_core::bytes::{Reader, Writer};
use tacit_core::{Result, progress};
use tacit_kernels::{Kernels, from_affine, tasks};
use tacit_ptau::generator::Generator;
use tacit_ptau::hashing::{Hash, Hasher};
use tacit_ptau::record::{self, Beacon, Knowledge, Label, read_point};
use tracing::info_span;

use crate::ProvingKey;
use crate::check::corrupt;

/// A longer beacon takes over a few seconds, and is not worked out again. Nor is any after so many hashes in all.
const LONGEST_RECOMPUTED: u8 = 26;
const HASHES_RECOMPUTED: u64 = 1 << 28;
const HASHES_PER_STEP: u64 = 1 << 10;

/// The records of a key that has passed its checks.
pub struct Chain {
    /// The hash of the key before any contribution.
    pub circuit_hash: Hash,
    /// Oldest first.
    pub contributions: Vec<Contribution>,
}

/// A record that holds.
pub struct Contribution {
    /// Of all that the checks cover.
    pub hash: Hash,
    /// What it says of its maker.
    pub label: Label,
    /// Whether it says that it is a beacon, and that was too long to work out again.
    pub is_unchecked_beacon: bool,
}

pub struct Records {
    pub circuit_hash: Hash,
    list: Vec<Record>,
}

struct Record {
    delta: G1Affine,
    proof: Knowledge,
    transcript: Hash,
    label: Label,
    is_unchecked_beacon: bool,
    /// As it was read, so that later steps change no byte of it.
    bytes: Vec<u8>,
}

impl ProvingKey {
    /// Whether it is a `.zkey` with records, all of which say that they are beacons. A beacon's secret is public.
    pub fn has_only_beacons(&self) -> bool {
        let read = || -> Result<bool> {
            let (_, count, mut section) = Records::start(self)?;
            for _ in 0..count {
                if Record::read(&mut section)?.label.beacon.is_none() {
                    return Ok(false);
                }
            }
            Ok(count > 0)
        };
        read().unwrap_or(false)
    }
}

impl Records {
    /// The circuit's hash, the number of records, and a reader at the first.
    fn start(key: &ProvingKey) -> Result<(Hash, usize, Reader<'_>)> {
        let mut section =
            Container::read(key.as_bytes(), "zkey", 1)?.section(10, "the contributions")?;
        Ok((section.value("the circuit's hash")?, record::read_count(&mut section)?, section))
    }

    pub fn read(key: &ProvingKey) -> Result<Self> {
        let (circuit_hash, count, mut section) = Self::start(key)?;
        let list = (0..count).map(|_| Record::read(&mut section));
        let list = list.collect::<Result<_>>()?;
        section.finish("the contributions").and(Ok(Self { circuit_hash, list }))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.circuit_hash.to_vec();
        bytes.put_count(self.list.len());
        self.list.iter().for_each(|record| bytes.put(&record.bytes));
        bytes
    }

    /// Checks that the records lead from the generator to the key's δ in G1.
    pub fn check(&mut self, kernels: Kernels, key: &ProvingKey) -> Result<()> {
        let _phase = info_span!("contributions").entered();
        let mut budget = HASHES_RECOMPUTED;
        for record in &mut self.list {
            let Some(Beacon { exponent, .. }) = record.label.beacon else { continue };
            let rest = budget.checked_sub(1 << exponent).filter(|_| exponent <= LONGEST_RECOMPUTED);
            (record.is_unchecked_beacon, budget) = (rest.is_none(), rest.unwrap_or(budget));
        }
        let deltas = Vec::from_iter(
            [G1Affine::generator()].into_iter().chain(self.list.iter().map(|record| record.delta)),
        );
        let steps = self.list.iter().zip(self.transcripts()).zip(&deltas);
        let faults = tasks::map(steps, |((record, earlier), &before)| {
            record.fault(kernels, earlier, before)
        });
        if let Some((place, fault)) =
            (1..).zip(faults).find_map(|(place, fault)| Some((place, fault?)))
        {
            return Err(corrupt(format!("contribution {place} {fault}")));
        }
        if deltas.last() != Some(&key.head.delta_g1) {
            return Err(corrupt("its contributions do not lead to its δ"));
        }
        Ok(())
    }

    /// Adds the record of `x`, which gave `delta`.
    pub fn push(&mut self, x: &Fr, s: G1Affine, delta: G1Affine, label: Label) {
        let earlier = self.transcripts().pop().expect("the circuit's hash starts one");
        let proof = Knowledge::new(x, s, earlier.clone());
        let (transcript, mut bytes) = (proof.hash(earlier), Vec::new());
        bytes.put(&[delta, proof.s[0], proof.s[1]].each_ref().map(from_affine));
        bytes.put(&[from_affine(&proof.x_r)]);
        bytes.put(&transcript);
        label.write(&mut bytes);
        self.list.push(Record {
            delta,
            proof,
            transcript,
            label,
            is_unchecked_beacon: false,
            bytes,
        });
    }

    pub fn into_chain(self) -> Chain {
        let contribution = |record: Record| Contribution {
            hash: record.after(Hasher::default()).finish(),
            is_unchecked_beacon: record.is_unchecked_beacon,
            label: record.label,
        };
        Chain {
            circuit_hash: self.circuit_hash,
            contributions: self.list.into_iter().map(contribution).collect(),
        }
    }

    /// What comes before s in the transcript of each record, and of the next.
    fn transcripts(&self) -> Vec<Hasher> {
        let mut hashers = vec![Hasher::default().bytes(&self.circuit_hash)];
        for (place, record) in self.list.iter().enumerate() {
            hashers.push(record.after(hashers[place].clone()));
        }
        hashers
    }
}

impl Record {
    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let mut start = reader.clone();
        let delta = read_point(reader)?;
        let proof =
            Knowledge { s: [read_point(reader)?, read_point(reader)?], x_r: read_point(reader)? };
        let (transcript, label) = (reader.value("a contribution")?, Label::read(reader)?);
        let bytes = start.items(reader.offset() - start.offset(), "a contribution")?.to_vec();
        Ok(Self { delta, proof, transcript, label, is_unchecked_beacon: false, bytes })
    }

    /// `hasher`, after the five fields that are no label.
    fn after(&self, hasher: Hasher) -> Hasher {
        let Knowledge { s, x_r } = &self.proof;
        hasher.point(&self.delta).point(&s[0]).point(&s[1]).point(x_r).bytes(&self.transcript)
    }

    fn fault(&self, kernels: Kernels, earlier: Hasher, before: G1Affine) -> Option<&'static str> {
        if self.proof.hash(earlier) != self.transcript {
            return Some("was made after other contributions, or for another circuit");
        }
        if !self.proof.explains(kernels, &self.transcript, [before, self.delta]) {
            return Some("does not show that its maker knew what it changed δ by");
        }
        let beacon = self.label.beacon.as_ref().filter(|_| !self.is_unchecked_beacon)?;
        let mut generator = Generator::new(&seed_of(beacon));
        let (x, s): (_, G1Affine) = (generator.scalar(), generator.point());
        (self.proof.s != [s, (s * *x).into_affine()])
            .then_some("is not what its beacon's value gives")
    }
}

/// SHA-256, applied 2^exponent times.
pub fn seed_of(Beacon { value, exponent }: &Beacon) -> [u8; 32] {
    let _phase = info_span!("beacon").entered();
    let count = 1u64 << exponent;
    progress::expect(usize::try_from(count / HASHES_PER_STEP).unwrap_or(usize::MAX));
    let mut hash = Sha256::digest(value);
    for done in 1..count {
        hash = Sha256::digest(hash);
        if done.is_multiple_of(HASHES_PER_STEP) {
            progress::advance(1);
        }
    }
    hash.into()
}

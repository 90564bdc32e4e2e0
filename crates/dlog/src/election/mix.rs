//! The chain of mixes. Each is by another trustee, who signs it, so that no one party knows the order.

use std::sync::{Arc, OnceLock};

use tacit_algebra::generators::Generators;
use tacit_algebra::group::Ristretto;
use tacit_core::bytes::Writer;
use tacit_core::header::Kind;
use tacit_core::{Error, ErrorKind, Result, file};
use tacit_kernels::Kernels;

use super::ballot_box::BallotBox;
use super::deal::Roster;
use super::proofs::{Digest, numbered};
use super::slot::{self, Checked, Flaw};
use super::trustee::Trustee;
use crate::shuffle::{self, List};

/// For all of a mix but its list. The widest list's proof is under 10 kB.
const SPARE_BYTES: usize = 1 << 16;

pub struct Chain {
    pub election: Digest,
    pub ballot_box: BallotBox,
    /// The trustees so far, in order.
    pub mixers: Vec<usize>,
    /// The last file's, and its list.
    pub digest: Digest,
    pub list: List,
    /// Every mix has the same, and a long list's take longer to derive than its check does.
    generators: OnceLock<Arc<Generators<Ristretto>>>,
}

/// A mix that holds.
pub struct Link {
    mixer: usize,
    digest: Digest,
    list: List,
}

impl Chain {
    pub fn new(election: Digest, (ballot_box, list): (BallotBox, List)) -> Self {
        Self {
            election,
            digest: ballot_box.digest,
            ballot_box,
            mixers: Vec::new(),
            list,
            generators: OnceLock::new(),
        }
    }

    pub fn push(&mut self, Link { mixer, digest, list }: Link) {
        self.mixers.push(mixer);
        (self.digest, self.list) = (digest, list);
    }

    /// Of a mix or a part.
    pub fn max_file_bytes(&self) -> u64 {
        (self.list.encodings().len() + SPARE_BYTES) as u64
    }

    /// What both proofs of the next mix are bound to.
    pub fn context(&self, mixer: usize) -> Vec<u8> {
        [
            &self.election[..],
            &self.ballot_box.digest,
            &numbered(self.mixers.len() + 1),
            &numbered(mixer),
            &self.digest,
        ]
        .concat()
    }

    pub fn mix(&self, kernels: Kernels, trustee: &Trustee) -> Result<Vec<u8>> {
        self.hold_generators(kernels)?;
        let (output, proof) =
            shuffle::mix(kernels, self.list.key(), &self.list, &self.context(trustee.number))?;
        self.sign(trustee, &output, &proof)
    }

    fn hold_generators(&self, kernels: Kernels) -> Result<()> {
        if self.generators.get().is_none() {
            self.generators.set(shuffle::proof::generators(kernels, &self.list)?).ok();
        }
        Ok(())
    }

    pub fn sign(&self, trustee: &Trustee, output: &List, proof: &[u8]) -> Result<Vec<u8>> {
        let mut file = slot::start(Kind::Mix, trustee.number);
        file.put(output.encodings());
        file.put_list(proof);
        trustee.sign("mix", &self.context(trustee.number), file)
    }

    pub fn check(&self, file: &[u8], kernels: Kernels, roster: &Roster) -> Checked<Link> {
        let mut reader = file::open(file, Kind::Mix)?;
        let mixer = reader.count("the trustee")?;
        let join = roster
            .joins
            .get(mixer.wrapping_sub(1))
            .ok_or_else(|| Error::input(format!("there is no trustee {mixer}")))?;
        let (encodings, proof) = (
            reader.items(self.list.encodings().len(), "the list")?,
            reader.list("the mix's proof")?,
        );
        let context = self.context(mixer);
        join.check_signature("mix", &context, mixer, slot::proof(file, reader)?)?;
        if self.mixers.contains(&mixer) {
            return Err(Flaw::signed(mixer, "its trustee has mixed already"));
        }
        self.hold_generators(kernels)?;
        let (key, input) = (self.list.key(), &self.list);
        let output = List::from_bytes(
            kernels,
            [&List::start_file(key, input.rows(), input.width())[..], encodings].concat(),
        );
        match output.and_then(|output| {
            shuffle::verify(kernels, key, [input, &output], &proof, &context).and(Ok(output))
        }) {
            Ok(list) => Ok(Link { mixer, digest: blake3::hash(file).into(), list }),
            Err(error) if error.kind() == ErrorKind::Resources => Err(error.into()),
            Err(error) => Err(Flaw::signed(mixer, error)),
        }
    }
}

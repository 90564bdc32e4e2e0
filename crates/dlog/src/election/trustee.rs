//! A trustee's secret, and all that follows from it. It only ever meets constant-time arithmetic.

use curve25519_dalek::Scalar;
use tacit_core::bytes::Writer;
use tacit_core::header::Kind;
use tacit_core::random::{self, Hedged};
use tacit_core::transcript::Transcript;
use tacit_core::{Result, file};
use zeroize::Zeroizing;

use super::proofs::{self, Digest};

/// One trustee's secret for one election.
pub struct Trustee {
    pub(super) manifest: Digest,
    pub(super) number: usize,
    seed: Zeroizing<[u8; 32]>,
}

impl Trustee {
    pub(super) fn generate(manifest: Digest, number: usize) -> Result<Self> {
        Ok(Self {
            manifest,
            number,
            seed: random::hedged(&Transcript::new("tacit election seed 1"), &manifest)?,
        })
    }

    /// Reads its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = file::unseal(bytes, Kind::TrusteeKey)?;
        let (manifest, number) =
            (reader.value("the manifest's digest")?, reader.count("the trustee")?);
        let seed = Zeroizing::new(reader.value("the seed")?);
        reader.finish("the seed").and(Ok(Self { manifest, number, seed }))
    }

    /// Its file.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let mut bytes = Zeroizing::new(file::start(Kind::TrusteeKey));
        bytes.put(&self.manifest);
        bytes.put_count(self.number);
        bytes.put(&*self.seed);
        file::seal(&mut bytes);
        bytes
    }

    /// From 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The key that its signatures are checked under.
    pub fn identity(&self) -> [u8; 32] {
        proofs::public(&self.signing_key())
    }

    /// Ends `file` with a signature on it.
    pub(super) fn sign(&self, step: &str, scope: &[u8], mut file: Vec<u8>) -> Result<Vec<u8>> {
        let (statement, secret) = (
            proofs::statement(
                step,
                scope,
                &proofs::numbered(self.number),
                &[self.identity()],
                &file,
            ),
            self.signing_key(),
        );
        let nonce = proofs::hedged(&statement, &secret)?;
        file.put(&proofs::know(statement, &[&secret], &nonce));
        Ok(file)
    }

    pub(super) fn signing_key(&self) -> Zeroizing<Scalar> {
        self.derive("signing key", &[])
    }

    pub(super) fn receiving_key(&self) -> Zeroizing<Scalar> {
        self.derive("receiving key", &[])
    }

    pub(super) fn sending_key(&self, roster: &Digest) -> Zeroizing<Scalar> {
        self.derive("sending key", roster)
    }

    /// Its coefficients, lowest first.
    pub(super) fn polynomial(&self, threshold: usize) -> Zeroizing<Vec<Scalar>> {
        Zeroizing::new(
            (0..threshold)
                .map(|power| *self.derive("coefficient", &proofs::numbered(power)))
                .collect(),
        )
    }

    /// For a file whose digest others sign, so that a lost one can be made again to the byte.
    pub(super) fn repeatable_nonce(&self, statement: &Transcript) -> Zeroizing<Scalar> {
        self.derive("nonce", &statement.clone().challenge::<32>("nonce"))
    }

    fn derive(&self, purpose: &'static str, detail: &[u8]) -> Zeroizing<Scalar> {
        let mut scope = Transcript::new("tacit election trustee 1");
        scope.absorb("manifest", &self.manifest);
        scope.absorb_number("trustee", self.number);
        scope.absorb(purpose, detail);
        proofs::sample(Hedged::from_seed(&self.seed, &scope, &[]))
    }
}

//! A trustee's keys, and a hash that keeps the last dealer from steering the election's key.

use tacit_core::Result;
use tacit_core::bytes::Writer;
use tacit_core::header::Kind;

use super::proofs::{self, Digest, Encoding, Know, numbered, statement};
use super::slot::{self, Checked};
use super::trustee::Trustee;

#[derive(Clone)]
pub struct Join {
    pub signing_key: Encoding,
    pub receiving_key: Encoding,
    /// Of its commitments.
    pub promise: Digest,
    pub file: Vec<u8>,
}

impl Join {
    pub fn check_signature(
        &self,
        step: &str,
        scope: &[u8],
        trustee: usize,
        (signed, signature): (&[u8], Know),
    ) -> Result<()> {
        let key = [self.signing_key];
        proofs::check_know(
            statement(step, scope, &numbered(trustee), &key, signed),
            &key,
            &signature,
        )
    }
}

pub fn promise(commitments: &[Encoding]) -> Digest {
    blake3::hash(commitments.as_flattened()).into()
}

pub fn write(trustee: &Trustee, promise: &Digest) -> Vec<u8> {
    let secrets = [trustee.signing_key(), trustee.receiving_key()];
    let (mut file, keys) = (
        slot::start(Kind::Join, trustee.number),
        secrets.each_ref().map(|secret| proofs::public(secret)),
    );
    file.put(&[keys[0], keys[1], *promise]);
    let statement = statement("join", &trustee.manifest, &numbered(trustee.number), &keys, &file);
    let nonce = trustee.repeatable_nonce(&statement);
    file.put(&proofs::know(statement, &[&secrets[0], &secrets[1]], &nonce));
    file
}

pub fn check(file: &[u8], manifest: &Digest, trustee: usize) -> Checked<Join> {
    let mut reader = slot::open(file, Kind::Join, trustee)?;
    let [signing_key, receiving_key, promise] = reader.value::<[[u8; 32]; 3]>("the keys")?;
    let ((signed, proof), keys) = (slot::proof(file, reader)?, [signing_key, receiving_key]);
    proofs::check_know(
        statement("join", manifest, &numbered(trustee), &keys, signed),
        &keys,
        &proof,
    )?;
    Ok(Join { signing_key, receiving_key, promise, file: file.to_vec() })
}

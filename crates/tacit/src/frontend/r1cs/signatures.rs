//! Signature checks. Keys, signatures and digests are the bits of big-endian integers.

use tacit_circuit::r1cs::RSA_BITS;
use tacit_circuit::r1cs::ecdsa::{self, Signed};

use super::{BabyJubjubPoint, Bit, Builder, Value};

const DIGEST_BITS: usize = 256;

/// A curve for ECDSA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EcdsaCurve {
    /// NIST's P-256, of passkeys, passports and most certificates.
    P256,
    /// The curve of Bitcoin and Ethereum.
    Secp256k1,
}

/// Anyone can turn one valid ECDSA signature into another, so derive no nullifier from a signature.
impl Builder {
    /// Requires (r, s) to be a valid signature of `digest` under the key (x, y). Each has 256 bits. It takes
    /// about 70,000 rows in `whir` and Honk, and 555,000 in the other systems.
    pub fn require_ecdsa(
        &mut self,
        curve: EcdsaCurve,
        key: [&[Bit]; 2],
        signature: [&[Bit]; 2],
        digest: &[Bit],
    ) {
        let parts = [key[0], key[1], signature[0], signature[1], digest];
        let fits = parts.iter().all(|part| part.len() == DIGEST_BITS);
        self.expect(fits, "ECDSA's x, y, r, s and digest have 256 bits each");
        if fits {
            let [x, y, r, s, digest] =
                parts.map(|part| self.inner.emulated_from_bits(&self.own_all(part)));
            let curve = match curve {
                EcdsaCurve::P256 => &ecdsa::P256,
                EcdsaCurve::Secp256k1 => &ecdsa::SECP256K1,
            };
            self.scope("ECDSA", |builder| {
                let is_valid = curve.verify(
                    &mut builder.inner,
                    &Signed { key: [x, y], signature: [r, s], digest },
                    false,
                    tacit_circuit::r1cs::Bit::constant(true),
                );
                builder.require(builder.issue_all(vec![is_valid])[0]);
            });
        }
    }

    /// Requires (R8, S) to be circomlib's EdDSA signature of `message`, with Poseidon.
    pub fn require_eddsa(
        &mut self,
        key: &BabyJubjubPoint,
        signature: (&BabyJubjubPoint, &Value),
        message: &Value,
    ) {
        self.inner.scope("EdDSA", |inner| {
            inner.require_eddsa(&key.0, (&signature.0.0, &signature.1.0), &message.0)
        });
    }

    /// Requires a valid RSA signature of a SHA-256 `digest`, with PKCS#1 v1.5 padding and the exponent 65537. The
    /// modulus has just 2,048 bits.
    pub fn require_rsa(&mut self, modulus: &[Bit], signature: &[Bit], digest: &[Bit]) {
        let fits =
            [modulus.len(), signature.len(), digest.len()] == [RSA_BITS, RSA_BITS, DIGEST_BITS];
        self.expect(fits, "RSA's modulus and signature have 2,048 bits, and its digest 256");
        if fits {
            let [modulus, signature, digest] =
                [modulus, signature, digest].map(|part| self.own_all(part));
            self.inner.scope("RSA", |inner| inner.require_rsa(&modulus, &signature, &digest));
        }
    }
}

//! The two proofs that all of an election's files use. Their provers take constant time.
//!
//! Know(P_1..P_m): T = tB; then e; z = t + Σ e^c·r_c. The powers start at 1, since T could cancel a point of weight 1.
//! Same(X, R, D):  tB and tR; then e; z = t + ex (Chaum and Pedersen, 1992).

use ark_ff::BigInt;
use curve25519_dalek::Scalar;
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use tacit_core::random::Hedged;
use tacit_core::secrecy::disclose;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use zeroize::Zeroizing;

/// Of BLAKE3.
pub type Digest = [u8; 32];
pub type Encoding = [u8; 32];
pub type Know = [[u8; 32]; 2];
pub type Same = [[u8; 32]; 3];

/// Everything that a proof is bound to. `file` is all that comes before it.
pub fn statement(
    step: &str,
    scope: &[u8],
    author: &[u8],
    points: &[Encoding],
    file: &[u8],
) -> Transcript {
    let mut transcript = Transcript::new("tacit election 1");
    transcript.absorb("step", step.as_bytes());
    transcript.absorb("scope", scope);
    transcript.absorb("author", author);
    transcript.absorb("points", points.as_flattened());
    transcript.absorb("file", file);
    transcript
}

/// A trustee as an author.
pub fn numbered(trustee: usize) -> [u8; 4] {
    (trustee as u32).to_le_bytes()
}

pub fn challenge(mut statement: Transcript, commitments: &[Encoding]) -> Scalar {
    statement.absorb("commitments", commitments.as_flattened());
    Scalar::from_bytes_mod_order_wide(&statement.challenge("e"))
}

pub fn sample(mut random: Hedged) -> Zeroizing<Scalar> {
    let mut bytes = Zeroizing::new([0; 64]);
    random.fill(&mut *bytes);
    Zeroizing::new(Scalar::from_bytes_mod_order_wide(&bytes))
}

/// A nonce for one proof of `statement`.
pub fn hedged(statement: &Transcript, secret: &Scalar) -> Result<Zeroizing<Scalar>> {
    Ok(sample(Hedged::new(statement, secret.as_bytes())?))
}

pub fn published(mut bytes: [u8; 32]) -> [u8; 32] {
    disclose(&mut bytes);
    bytes
}

/// `secret` times B.
pub fn public(secret: &Scalar) -> Encoding {
    published(RistrettoPoint::mul_base(secret).compress().0)
}

pub fn point(encoding: &Encoding) -> Option<RistrettoPoint> {
    CompressedRistretto(*encoding).decompress()
}

/// A point other than the identity, which anyone knows the logarithm of.
pub fn key(encoding: &Encoding) -> Result<RistrettoPoint> {
    point(encoding)
        .filter(|_| *encoding != [0; 32])
        .ok_or_else(|| Error::input("a point is the identity, or not in the group"))
}

pub fn scalar(bytes: &[u8; 32]) -> Option<Scalar> {
    Scalar::from_canonical_bytes(*bytes).into()
}

/// As the kernels take it.
pub fn integer(scalar: Scalar) -> BigInt<4> {
    BigInt(bytemuck::cast(scalar.to_bytes()))
}

pub fn know(statement: Transcript, secrets: &[&Scalar], nonce: &Scalar) -> Know {
    let commitment = public(nonce);
    let e = challenge(statement, &[commitment]);
    let sum =
        Zeroizing::new(secrets.iter().rev().fold(Scalar::ZERO, |sum, &secret| (sum + secret) * e));
    [commitment, published((nonce + *sum).to_bytes())]
}

pub fn check_know(
    statement: Transcript,
    points: &[Encoding],
    [commitment, z]: &Know,
) -> Result<()> {
    let e = challenge(statement, &[*commitment]);
    let sum = points.iter().rev().try_fold(RistrettoPoint::default(), |sum, point| {
        Ok::<_, Error>((sum + key(point)?) * e)
    })?;
    let holds = point(commitment)
        .zip(scalar(z))
        .is_some_and(|(commitment, z)| RistrettoPoint::mul_base(&z) == commitment + sum);
    if holds { Ok(()) } else { Err(false_signature()) }
}

pub fn same(statement: Transcript, secret: &Scalar, base: &RistrettoPoint) -> Result<Same> {
    let nonce = hedged(&statement, secret)?;
    let [first, second] = [public(&nonce), published((base * *nonce).compress().0)];
    Ok([
        first,
        second,
        published((*nonce + challenge(statement, &[first, second]) * secret).to_bytes()),
    ])
}

/// Whether it holds. Its first half is a signature under X, and it is an error if that fails.
pub fn check_same(
    statement: Transcript,
    [x, base, multiple]: [RistrettoPoint; 3],
    [first, second, z]: &Same,
) -> Result<bool> {
    let (e, z) = (challenge(statement, &[*first, *second]), scalar(z).ok_or_else(false_signature)?);
    if point(first) != Some(RistrettoPoint::mul_base(&z) - x * e) {
        return Err(false_signature());
    }
    Ok(point(second) == Some(base * z - multiple * e))
}

fn false_signature() -> Error {
    Error::input("its signature does not hold: it is damaged, forged or from another election")
}

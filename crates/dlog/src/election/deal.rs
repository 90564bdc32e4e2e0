//! A trustee's commitments to its polynomial, and a masked share of it for each trustee (Pedersen, 1991).

use curve25519_dalek::Scalar;
use curve25519_dalek::ristretto::RistrettoPoint;
use curve25519_dalek::traits::VartimeMultiscalarMul;
use tacit_core::Result;
use tacit_core::bytes::Writer;
use tacit_core::header::Kind;
use tacit_core::secrecy::disclosed;
use tacit_core::transcript::Transcript;
use zeroize::Zeroizing;

use super::join::{self, Join};
use super::proofs::{self, Digest, Encoding, numbered, statement};
use super::slot::{self, Checked, Flaw};
use super::trustee::Trustee;

/// All the joins.
pub struct Roster {
    pub digest: Digest,
    pub joins: Vec<Join>,
    pub threshold: usize,
}

#[derive(Clone)]
pub struct Deal {
    dealer: usize,
    pub sending_key: RistrettoPoint,
    pub commitments: Vec<RistrettoPoint>,
    masked_shares: Vec<Scalar>,
    pub file: Vec<u8>,
}

impl Roster {
    pub fn new(manifest: &Digest, threshold: usize, joins: Vec<Join>) -> Self {
        Self {
            digest: digest_of("roster", manifest, joins.iter().map(|join| &*join.file)),
            joins,
            threshold,
        }
    }

    pub fn receiving_key(&self, trustee: usize) -> RistrettoPoint {
        proofs::point(&self.joins[trustee - 1].receiving_key).expect("its join has been checked")
    }

    /// The mask of a share, from the point that its dealer and its receiver can both work out.
    fn mask(
        &self,
        [dealer, receiver]: [usize; 2],
        sending_key: &RistrettoPoint,
        shared: &RistrettoPoint,
    ) -> Zeroizing<Scalar> {
        let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key("tacit election share 1"));
        hasher.update(&self.digest).update(&numbered(dealer)).update(&numbered(receiver));
        let mut wide = Zeroizing::new([0; 64]);
        hasher
            .update(&sending_key.compress().0)
            .update(&shared.compress().0)
            .finalize_xof()
            .fill(&mut *wide);
        Zeroizing::new(Scalar::from_bytes_mod_order_wide(&wide))
    }
}

pub fn digest_of<'a>(
    name: &str,
    earlier: &Digest,
    files: impl Iterator<Item = &'a [u8]>,
) -> Digest {
    let mut hasher = blake3::Hasher::new();
    files
        .fold(hasher.update(name.as_bytes()).update(earlier), |hasher, file| hasher.update(file))
        .finalize()
        .into()
}

/// The polynomial in the exponent, at a trustee's number.
pub fn committed_share(commitments: &[RistrettoPoint], trustee: usize) -> RistrettoPoint {
    let powers = std::iter::successors(Some(Scalar::ONE), |power| {
        Some(power * Scalar::from(trustee as u64))
    });
    RistrettoPoint::vartime_multiscalar_mul(
        Vec::from_iter(powers.take(commitments.len())),
        commitments,
    )
}

pub fn commitments(polynomial: &[Scalar]) -> Vec<Encoding> {
    polynomial.iter().map(proofs::public).collect()
}

pub fn shares(polynomial: &[Scalar], trustees: usize) -> Zeroizing<Vec<Scalar>> {
    let at = |x: u64| {
        polynomial
            .iter()
            .rev()
            .fold(Scalar::ZERO, |sum, coefficient| sum * Scalar::from(x) + coefficient)
    };
    Zeroizing::new((1..=trustees as u64).map(at).collect())
}

pub fn write(
    trustee: &Trustee,
    roster: &Roster,
    polynomial: &[Scalar],
    shares: &[Scalar],
) -> Vec<u8> {
    let (signing_key, secret) = (trustee.signing_key(), trustee.sending_key(&roster.digest));
    let (sending_key, commitments) = (proofs::public(&secret), commitments(polynomial));
    let mut file = slot::start(Kind::Deal, trustee.number);
    file.put(&sending_key);
    file.put_list(&commitments);
    for (receiver, share) in (1..).zip(shares) {
        let shared = Zeroizing::new(roster.receiving_key(receiver) * *secret);
        let mask =
            roster.mask([trustee.number, receiver], &RistrettoPoint::mul_base(&secret), &shared);
        file.put(&proofs::published((share + *mask).to_bytes()));
    }
    let (statement, _) = claim(roster, trustee.number, sending_key, &commitments, &file);
    let nonce = trustee.repeatable_nonce(&statement);
    file.put(&proofs::know(
        statement,
        &Vec::from_iter([&*signing_key, &*secret].into_iter().chain(polynomial)),
        &nonce,
    ));
    file
}

pub fn check(file: &[u8], roster: &Roster, dealer: usize) -> Checked<Deal> {
    let mut reader = slot::open(file, Kind::Deal, dealer)?;
    let (sending_key, commitments) =
        (reader.value("the sending key")?, reader.list("the commitments")?);
    let shares = reader.items(roster.joins.len(), "the shares")?;
    let (signed, proof) = slot::proof(file, reader)?;
    let (statement, points) = claim(roster, dealer, sending_key, &commitments, signed);
    proofs::check_know(statement, &points, &proof)?;
    // With more, no quorum could decrypt.
    if commitments.len() != roster.threshold {
        return Err(Flaw::signed(
            dealer,
            format!(
                "it has {} commitments, and the threshold is {}",
                commitments.len(),
                roster.threshold
            ),
        ));
    }
    if join::promise(&commitments) != roster.joins[dealer - 1].promise {
        return Err(Flaw::signed(dealer, "its commitments are not those that its join promised"));
    }
    let masked_shares = shares.iter().map(proofs::scalar).collect::<Option<_>>();
    Ok(Deal {
        dealer,
        sending_key: proofs::key(&sending_key)?,
        commitments: commitments.iter().map(proofs::key).collect::<Result<_>>()?,
        masked_shares: masked_shares
            .ok_or_else(|| Flaw::signed(dealer, "a share is not below the group's order"))?,
        file: file.to_vec(),
    })
}

/// Without the sending key in it, a dealer could copy another's, and have a complaint open that one's share.
pub fn claim(
    roster: &Roster,
    dealer: usize,
    sending_key: Encoding,
    commitments: &[Encoding],
    file: &[u8],
) -> (Transcript, Vec<Encoding>) {
    let points = [&[roster.joins[dealer - 1].signing_key, sending_key], commitments].concat();
    (statement("deal", &roster.digest, &numbered(dealer), &points, file), points)
}

impl Deal {
    /// The `receiver`'s share, if it is on the committed polynomial.
    pub fn open(
        &self,
        roster: &Roster,
        receiver: usize,
        shared: &RistrettoPoint,
    ) -> Option<Zeroizing<Scalar>> {
        let mask = roster.mask([self.dealer, receiver], &self.sending_key, shared);
        let share = Zeroizing::new(self.masked_shares[receiver - 1] - *mask);
        disclosed(RistrettoPoint::mul_base(&share) == committed_share(&self.commitments, receiver))
            .then_some(share)
    }
}

//! The key that all the deals make, and each trustee's word on its share of it.

use curve25519_dalek::Scalar;
use curve25519_dalek::ristretto::RistrettoPoint;
use tacit_core::bytes::Writer;
use tacit_core::header::Kind;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use zeroize::Zeroizing;

use super::deal::{self, Deal, Roster};
use super::proofs::{self, Digest, Encoding, numbered, statement};
use super::slot::{self, Checked, Flaw};
use super::trustee::Trustee;
use crate::shuffle::PublicKey;

pub struct SharedKey {
    /// The election's.
    pub digest: Digest,
    pub public: PublicKey,
    deals: Vec<Deal>,
    /// To the sum of the polynomials.
    commitments: Vec<RistrettoPoint>,
}

/// A complaint whose proof holds.
#[derive(Clone, Copy)]
pub struct Complaint {
    pub accuser: usize,
    pub dealer: usize,
    pub is_just: bool,
}

impl SharedKey {
    pub fn new(roster: &Roster, deals: Vec<Deal>) -> Result<Self> {
        let sum =
            |power: usize| deals.iter().map(|deal| deal.commitments[power]).sum::<RistrettoPoint>();
        Ok(Self {
            digest: deal::digest_of(
                "election",
                &roster.digest,
                deals.iter().map(|deal| &*deal.file),
            ),
            public: PublicKey::from_encoding(sum(0).compress().0)?,
            commitments: (0..roster.threshold).map(sum).collect(),
            deals,
        })
    }

    /// B times a trustee's share.
    pub fn share_key(&self, trustee: usize) -> RistrettoPoint {
        deal::committed_share(&self.commitments, trustee)
    }

    /// The trustee's share, or else the first dealer whose part of it is false.
    pub fn share(
        &self,
        roster: &Roster,
        trustee: &Trustee,
    ) -> std::result::Result<Zeroizing<Scalar>, usize> {
        let (secret, mut sum) = (trustee.receiving_key(), Zeroizing::new(Scalar::ZERO));
        for (dealer, deal) in (1usize..).zip(&self.deals) {
            *sum += *deal
                .open(roster, trustee.number, &Zeroizing::new(deal.sending_key * *secret))
                .ok_or(dealer)?;
        }
        Ok(sum)
    }

    pub fn confirm(&self, roster: &Roster, trustee: &Trustee, share: &Scalar) -> Result<Vec<u8>> {
        let mut file = slot::start(Kind::Confirmation, trustee.number);
        let (statement, _) = self.confirmed(roster, trustee.number, &file);
        let nonce = proofs::hedged(&statement, share)?;
        file.put(&proofs::know(statement, &[&trustee.signing_key(), share], &nonce));
        Ok(file)
    }

    pub fn check_confirmation(&self, file: &[u8], roster: &Roster, trustee: usize) -> Checked<()> {
        let (signed, proof) = slot::proof(file, slot::open(file, Kind::Confirmation, trustee)?)?;
        let (statement, points) = self.confirmed(roster, trustee, signed);
        Ok(proofs::check_know(statement, &points, &proof)?)
    }

    /// Opens the one share from `dealer`, so that anyone can see who lied.
    pub fn complain(&self, roster: &Roster, trustee: &Trustee, dealer: usize) -> Result<Vec<u8>> {
        let (secret, sending_key) = (trustee.receiving_key(), self.deals[dealer - 1].sending_key);
        let (mut file, shared) = (
            slot::start(Kind::Complaint, trustee.number),
            proofs::published((sending_key * *secret).compress().0),
        );
        file.put_count(dealer);
        file.put(&shared);
        let points = [roster.receiving_key(trustee.number), sending_key, proofs::key(&shared)?];
        file.put(&proofs::same(
            self.complained(trustee.number, points, &file),
            &secret,
            &sending_key,
        )?);
        Ok(file)
    }

    pub fn check_complaint(
        &self,
        file: &[u8],
        roster: &Roster,
        accuser: usize,
    ) -> Checked<Complaint> {
        let mut reader = slot::open(file, Kind::Complaint, accuser)?;
        let (dealer, shared) =
            (reader.count("the dealer")?, proofs::key(&reader.value("the shared point")?)?);
        let deal = self
            .deals
            .get(dealer.wrapping_sub(1))
            .ok_or_else(|| Error::input(format!("there is no trustee {dealer}")))?;
        let ((signed, proof), points) =
            (slot::proof(file, reader)?, [roster.receiving_key(accuser), deal.sending_key, shared]);
        if !proofs::check_same(self.complained(accuser, points, signed), points, &proof)? {
            return Err(Flaw::signed(accuser, "it does not open the share that it is about"));
        }
        Ok(Complaint { accuser, dealer, is_just: deal.open(roster, accuser, &shared).is_none() })
    }

    fn confirmed(
        &self,
        roster: &Roster,
        trustee: usize,
        file: &[u8],
    ) -> (Transcript, [Encoding; 2]) {
        let points = [roster.joins[trustee - 1].signing_key, self.share_key(trustee).compress().0];
        (statement("confirm", &self.digest, &numbered(trustee), &points, file), points)
    }

    pub fn complained(
        &self,
        accuser: usize,
        points: [RistrettoPoint; 3],
        file: &[u8],
    ) -> Transcript {
        statement(
            "complaint",
            &self.digest,
            &numbered(accuser),
            &points.map(|point| point.compress().0),
            file,
        )
    }
}

//! A trustee's part in decrypting the last mix: its share times the first half of every ciphertext.

use ark_ec::CurveGroup;
use ark_ff::BigInt;
use curve25519_dalek::Scalar;
use curve25519_dalek::ristretto::RistrettoPoint;
use rayon::prelude::*;
use tacit_algebra::group::{Group, Ristretto, Sums};
use tacit_core::Result;
use tacit_core::bytes::Writer;
use tacit_core::header::Kind;
use tacit_core::transcript::Transcript;
use tacit_kernels::{Kernels, Point, from_affine};
use tracing::info_span;

use super::join::Join;
use super::mix::Chain;
use super::proofs::{self, Encoding, numbered, statement};
use super::slot::{self, Checked, Flaw};
use super::trustee::Trustee;

pub type Part = Vec<Point<Ristretto>>;

/// In constant time.
pub fn multiples(chain: &Chain, share: &Scalar) -> Vec<Encoding> {
    let _phase = info_span!("decrypting").entered();
    let multiple = |[first, _]: &[Encoding; 2]| {
        let first = proofs::point(first).expect("a list's points are checked when it is read");
        proofs::published((first * share).compress().0)
    };
    bytemuck::cast_slice(chain.list.encodings()).par_iter().map(multiple).collect()
}

pub fn write(
    kernels: Kernels,
    chain: &Chain,
    trustee: &Trustee,
    share: &Scalar,
    multiples: &[Encoding],
) -> Result<Vec<u8>> {
    let mut file = slot::start(Kind::Part, trustee.number);
    file.put(multiples);
    let (statement, weights) = weighed(chain, trustee.number, proofs::public(share), &file);
    file.put(&proofs::same(statement, share, &sum(kernels, &first_halves(chain), &weights))?);
    trustee.sign("part's signature", &scope(chain), file)
}

pub fn check(
    file: &[u8],
    kernels: Kernels,
    chain: &Chain,
    (trustee, join): (usize, &Join),
    share_key: RistrettoPoint,
) -> Checked<Part> {
    let (mut reader, halves) = (slot::open(file, Kind::Part, trustee)?, first_halves(chain));
    let multiples = reader.items::<Encoding>(halves.len(), "the multiples")?;
    let (claim, proof) = (&file[..reader.offset()], reader.value("the proof")?);
    // Any quorum can work out a trustee's share, so a proof under that is no signature.
    join.check_signature("part's signature", &scope(chain), trustee, slot::proof(file, reader)?)?;
    let (statement, weights) = weighed(chain, trustee, share_key.compress().0, claim);
    let part = Ristretto::decode(kernels, multiples.as_flattened()).ok();
    let total =
        part.as_ref().map_or_else(RistrettoPoint::default, |part| sum(kernels, part, &weights));
    let holds =
        proofs::check_same(statement, [share_key, sum(kernels, &halves, &weights), total], &proof)
            .unwrap_or(false);
    part.filter(|_| holds)
        .ok_or_else(|| Flaw::signed(trustee, "it is not that trustee's share of the decryption"))
}

/// The weights come after all the multiples, or two errors could be made to cancel.
pub fn weighed(
    chain: &Chain,
    trustee: usize,
    share_key: Encoding,
    file: &[u8],
) -> (Transcript, Vec<BigInt<4>>) {
    let mut statement = statement("part", &scope(chain), &numbered(trustee), &[share_key], file);
    statement.absorb("list", chain.list.encodings());
    let mut weights = vec![[0u64; 2]; chain.list.points.len() / 2];
    statement.fill_challenge("weights", bytemuck::cast_slice_mut(&mut weights));
    (statement, weights.into_iter().map(|[low, high]| BigInt([low, high, 0, 0])).collect())
}

fn scope(chain: &Chain) -> Vec<u8> {
    [chain.election, chain.ballot_box.digest, chain.digest].concat()
}

fn first_halves(chain: &Chain) -> Part {
    chain.list.points.iter().step_by(2).copied().collect()
}

fn sum(kernels: Kernels, points: &[Point<Ristretto>], weights: &[BigInt<4>]) -> RistrettoPoint {
    let sum = from_affine(&Ristretto::sum_vartime(kernels, points, weights).into_affine());
    proofs::point(&bytemuck::pod_read_unaligned(&Ristretto::encode(kernels, &[sum])))
        .expect("it has just been encoded")
}

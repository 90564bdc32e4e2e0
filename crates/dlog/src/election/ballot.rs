//! A vote under the election's key, with a proof that its voter knows the randomness. The proof is bound to
//! the name and to both halves of every ciphertext, so nobody can cast a copy to learn what it holds.

use ark_ff::BigInt;
use curve25519_dalek::Scalar;
use rayon::prelude::*;
use tacit_algebra::group::{Group, Ristretto, Sums};
use tacit_core::bytes::{Reader, Writer};
use tacit_core::header::{self, Kind};
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, batch, file};
use tacit_kernels::{Kernels, Point};

use super::manifest::MAX_NAME_BYTES;
use super::proofs::{self, Digest, Encoding, Know, integer};
use crate::shuffle::Ciphertext;

/// The ballots of about so many ciphertexts share one sum.
const CIPHERTEXTS_PER_SUM: usize = 1 << 14;

/// A ballot of the right election and size, whose points and proof have not been checked.
#[derive(Clone, Copy)]
pub struct Ballot<'a> {
    pub file: &'a [u8],
    pub voter: &'a [u8],
    pub ciphertexts: &'a [Ciphertext],
}

/// One proof's equation under its weight: the terms must add up to `on_base` times B.
struct Equation {
    terms: Vec<(Point<Ristretto>, BigInt<4>)>,
    on_base: Scalar,
}

pub fn max_file_bytes(width: usize) -> usize {
    header::BYTES
        + size_of::<Digest>()
        + 4
        + MAX_NAME_BYTES
        + width * size_of::<Ciphertext>()
        + size_of::<Know>()
}

pub fn write(
    election: &Digest,
    voter: &[u8],
    ciphertexts: &[Ciphertext],
    randomness: &[Scalar],
) -> Result<Vec<u8>> {
    check_name(voter)?;
    let mut file = unsigned(election, voter, ciphertexts);
    let statement = statement(election, voter, ciphertexts, &file);
    let nonce = proofs::hedged(&statement, &randomness[0])?;
    file.put(&proofs::know(statement, &Vec::from_iter(randomness), &nonce));
    Ok(file)
}

pub fn unsigned(election: &Digest, voter: &[u8], ciphertexts: &[Ciphertext]) -> Vec<u8> {
    let mut file = [&Kind::Ballot.header()[..], election].concat();
    file.put_list(voter);
    file.put(ciphertexts);
    file
}

pub fn statement(
    election: &Digest,
    voter: &[u8],
    ciphertexts: &[Ciphertext],
    file: &[u8],
) -> Transcript {
    proofs::statement(
        "ballot",
        election,
        voter,
        &Vec::from_iter(ciphertexts.iter().map(|&[first, _]| first)),
        file,
    )
}

impl<'a> Ballot<'a> {
    pub fn read(file: &'a [u8], election: &Digest, width: usize) -> Result<Self> {
        let mut reader: Reader<'a> = file::open(file, Kind::Ballot)?;
        if reader.value::<Digest>("the election")? != *election {
            return Err(Error::input("the ballot is for another election"));
        }
        let length = reader.count("the voter")?;
        let (voter, ciphertexts) =
            (reader.items(length, "the voter")?, reader.items(width, "the vote")?);
        reader.value::<Know>("the proof")?;
        reader.finish("the proof").and(check_name(voter)).and(Ok(Self { file, voter, ciphertexts }))
    }

    pub fn name(&self) -> String {
        tacit_core::printable(String::from_utf8_lossy(self.voter))
    }

    fn split(&self) -> (&'a [u8], Know) {
        let (signed, proof) = self.file.split_at(self.file.len() - size_of::<Know>());
        (signed, bytemuck::pod_read_unaligned(proof))
    }

    /// Its `points` are those of its ciphertexts, and then its proof's.
    fn equation(
        &self,
        election: &Digest,
        points: &[Option<Point<Ristretto>>],
        weight: u128,
    ) -> Result<Equation> {
        let points = points.iter().copied().collect::<Option<Vec<_>>>();
        let points = points.filter(|_| self.ciphertexts.iter().all(|&[first, _]| first != [0; 32]));
        let points =
            points.ok_or_else(|| Error::input("a point is the identity, or not in the group"))?;
        let ((signed, [commitment, z]), weight) = (self.split(), Scalar::from(weight));
        let e = proofs::challenge(
            statement(election, self.voter, self.ciphertexts, signed),
            &[commitment],
        );
        let (halves, commitment) = points.split_at(points.len() - 1);
        let weights = std::iter::successors(Some(weight), |weight| Some(weight * e)).map(integer);
        let terms =
            commitment.iter().chain(halves.iter().step_by(2)).copied().zip(weights).collect();
        Ok(Equation { terms, on_base: weight * proofs::scalar(&z).ok_or_else(false_proof)? })
    }
}

/// The verdict on each, or only up to the first false one if they count `as_one`. The points of each true one's
/// ciphertexts go to `keep`.
pub fn check_each(
    kernels: Kernels,
    election: &Digest,
    ballots: &[Ballot<'_>],
    as_one: bool,
    mut keep: impl FnMut(&[Option<Point<Ristretto>>]),
) -> Vec<Result<()>> {
    let width = ballots.first().map_or(1, |ballot| ballot.ciphertexts.len());
    let [base, _] = Ristretto::standard_bases(kernels).expect("the group has them");
    let holds = |equations: &[&Equation]| {
        let on_base = integer(-equations.iter().map(|equation| equation.on_base).sum::<Scalar>());
        let terms = equations.iter().flat_map(|equation| equation.terms.iter().copied());
        let (points, scalars): (Vec<_>, Vec<_>) = terms.chain([(base, on_base)]).unzip();
        Ristretto::is_identity(&Ristretto::sum_vartime(kernels, &points, &scalars))
            .then_some(())
            .ok_or_else(false_proof)
    };
    let mut verdicts = Vec::with_capacity(ballots.len());
    for ballots in ballots.chunks(CIPHERTEXTS_PER_SUM.div_ceil(width)) {
        let (mut encodings, mut all) =
            (Vec::<Encoding>::new(), Transcript::new("tacit election ballots 1"));
        for ballot in ballots {
            encodings
                .extend(ballot.ciphertexts.as_flattened().iter().chain(&ballot.split().1[..1]));
            all.absorb("ballot", ballot.file);
        }
        let (points, mut weights) =
            (Ristretto::decode_each(kernels, encodings.as_flattened()), vec![0u128; ballots.len()]);
        all.fill_challenge("weights", bytemuck::cast_slice_mut(&mut weights));
        let claims = ballots.par_iter().zip(points.par_chunks(2 * width + 1)).zip(weights);
        let equations: Vec<_> = claims
            .map(|((ballot, points), weight)| ballot.equation(election, points, weight))
            .collect();
        let well_formed = Vec::from_iter(equations.iter().flatten());
        let mut checked = if as_one {
            up_to_the_first_false(&well_formed, &holds)
        } else {
            batch::halve(&well_formed, &holds)
        }
        .into_iter();
        for (equation, points) in equations.iter().zip(points.chunks(2 * width + 1)) {
            let verdict = equation
                .as_ref()
                .map_err(Error::clone)
                .and_then(|_| checked.next().expect("each equation has one"));
            verdicts.push(verdict.inspect(|()| keep(&points[..2 * width])));
            if as_one && verdicts.last().is_some_and(Result::is_err) {
                return verdicts;
            }
        }
    }
    verdicts
}

/// A junk box would otherwise be halved all the way down.
fn up_to_the_first_false<C>(claims: &[C], check: &impl Fn(&[C]) -> Result<()>) -> Vec<Result<()>> {
    let Err(error) = check(claims) else { return vec![Ok(()); claims.len()] };
    let first =
        Vec::from_iter(0..claims.len()).partition_point(|&last| check(&claims[..=last]).is_ok());
    std::iter::repeat_n(Ok(()), first).chain([Err(error)]).collect()
}

fn check_name(voter: &[u8]) -> Result<()> {
    match voter.len() {
        1..=MAX_NAME_BYTES => Ok(()),
        length => Err(Error::input(format!(
            "a voter's name has 1 to {MAX_NAME_BYTES} bytes, not {length}"
        ))),
    }
}

fn false_proof() -> Error {
    Error::input("the ballot's proof does not hold: it is damaged, or made from another's")
}

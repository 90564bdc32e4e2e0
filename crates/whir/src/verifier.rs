//! The verifier, in the steps of `docs/spec/whir.md`.
//!
//! No challenge depends on W, so the rows are read last, when every other check has passed. W is never
//! written out: the last polynomial is unfolded to a value for each wire, and the rows are run on those.

use ark_bn254::Fr;
use ark_ff::Field;
use bytemuck::TransparentWrapper;
use tacit_algebra::multilinear::equality_table;
use tacit_algebra::transcript::{Coins, Reader};
use tacit_algebra::{element, scalars};
use tacit_core::header::{self, Kind};
use tacit_core::transcript::Transcript;
use tacit_kernels::{Kernels, SecretBuffer, tasks};
use tracing::info_span;

use crate::circuit::Circuit;
use crate::claim::{Claim, Over};
use crate::conduct::Conduct;
use crate::rejection::Rejection;
use crate::shape::{BLINDERS, ENTRY_BYTES, FOLDED_BITS, Level, Shape};
use crate::weights::Weights;
use crate::{Scalar, merkle, work};

type Result<T> = std::result::Result<T, Rejection>;

/// Accepts only a proof that its maker knew wires that satisfy `circuit` with these public values.
pub fn verify(
    kernels: Kernels,
    circuit: &Circuit,
    publics: &[Fr],
    context: &[u8],
    proof: &[u8],
) -> Result<()> {
    let publics = Scalar::wrap_slice(publics);
    let transcript = circuit.transcript(publics, context);
    let conduct = Conduct::default();
    let residue = residue(conduct, kernels, circuit, transcript, publics, proof)?;
    conduct.require(residue == Scalar::ZERO, Rejection::InnerProduct)
}

/// Does every check but the last, and gives ⟨V, F⟩ − σ.
pub fn residue(
    conduct: Conduct<'_>,
    kernels: Kernels,
    circuit: &Circuit,
    transcript: Transcript,
    publics: &[Scalar],
    proof: &[u8],
) -> Result<Scalar> {
    let phase = info_span!("levels").entered();
    let mut verifier = Verifier::start(conduct, kernels, circuit, transcript, publics, proof)?;
    let (roots, challenges) = verifier.receive_roots()?;
    let (r, lambda) = verifier.sum_rows()?;
    let folding = verifier.fold_columns()?;
    let (last, later_foldings, of_points) = verifier.check_levels(roots, &folding)?;
    let Verifier { reader, claim, .. } = verifier;
    reader.bytes.finish()?;
    drop(phase);

    let _phase = info_span!("rows").entered();
    let unfolded =
        later_foldings.iter().rfold(last, |column, weights| unfold(kernels, &column, weights));
    let of_pads = scalars::dot(&folding.pads, &unfolded[circuit.shape.wire_slots()..]);
    let known =
        [&[Scalar::ONE], publics, &challenges].concat().into_iter().map(|wire| wire * claim.known);
    let (wires, blinders) = spread_over_wires(kernels, circuit, known, &folding, &unfolded);
    let of_rows = Weights::new(kernels, circuit, &r, lambda).dot(&wires, blinders);
    Ok(of_rows + of_pads + of_points - claim.sum)
}

struct Verifier<'a> {
    conduct: Conduct<'a>,
    kernels: Kernels,
    circuit: &'a Circuit,
    shape: &'a Shape,
    reader: Reader<'a, Fr>,
    claim: Claim,
}

/// How level 0's columns make F, and their weights make V.
struct Folding {
    /// eq(α, j).
    columns: Vec<Scalar>,
    /// u.
    pads: Vec<Scalar>,
    beta: Scalar,
    gamma: Scalar,
}

impl<'a> Verifier<'a> {
    /// Step 1, after the checks that need no work.
    fn start(
        conduct: Conduct<'a>,
        kernels: Kernels,
        circuit: &'a Circuit,
        transcript: Transcript,
        publics: &[Scalar],
        proof: &'a [u8],
    ) -> Result<Self> {
        let shape = &circuit.shape;
        let messages = header::body(proof, Kind::WhirProof)?;
        let most = shape.most_proof_bytes();
        conduct.require(proof.len() <= most, Rejection::Length { found: proof.len(), most })?;
        let [expected, ..] = circuit.system.counts();
        conduct.require(
            publics.len() == expected,
            Rejection::PublicCount { found: publics.len(), expected },
        )?;
        #[cfg_attr(not(test), allow(unused_mut))]
        let mut reader = Reader::new(transcript, messages, false);
        #[cfg(test)]
        conduct.cheats.inspect(|cheats| reader.rig = cheats.rig);
        Ok(Self { conduct, kernels, circuit, shape, reader, claim: Claim::default() })
    }

    /// Step 2. Gives level 0's roots, and the challenge wires.
    fn receive_roots(&mut self) -> Result<(Vec<&'a [u8]>, Vec<Scalar>)> {
        let [.., challenges, second] = self.circuit.system.counts();
        let first_root = self.reader.bytes.receive("root", ENTRY_BYTES)?;
        if second == 0 {
            return Ok((vec![first_root], Vec::new()));
        }
        let challenges = self.reader.draw_many("challenges", challenges);
        let second_root = self.reader.bytes.receive("root", ENTRY_BYTES)?;
        Ok((vec![first_root, second_root], challenges))
    }

    /// Steps 3 and 4. Gives r and λ.
    fn sum_rows(&mut self) -> Result<(Vec<Scalar>, Scalar)> {
        let test_point = self.reader.draw_many("test point", self.shape.row_bits);
        let r = test_point
            .into_iter()
            .map(|tau| self.padded_round(Over::Rows(tau)))
            .collect::<Result<_>>()?;
        let sides = self.receive("sides")?;
        let lambda = self.reader.draw("sides' weight");
        self.claim.combine_sides(sides, lambda);
        Ok((r, lambda))
    }

    /// Steps 5 to 7.
    fn fold_columns(&mut self) -> Result<Folding> {
        let alpha: Vec<_> = (0..self.shape.column_bits())
            .map(|_| self.padded_round(Over::Columns))
            .collect::<Result<_>>()?;
        let beta = self.reader.draw("pads' weight");
        let [mu] = self.receive("mask")?;
        let gamma = self.reader.draw("mask's weight");
        let pads = self.claim.mask(beta, mu, gamma);
        Ok(Folding { columns: equality_table(&alpha), pads, beta, gamma })
    }

    /// Steps 8 to 13. Gives the last F, eq(α, j) for each step 13, and the part of ⟨V, F⟩ from step 12.
    fn check_levels(
        &mut self,
        mut roots: Vec<&'a [u8]>,
        folding: &Folding,
    ) -> Result<(Vec<Scalar>, Vec<Vec<Scalar>>, Scalar)> {
        let mut leaf_weights = folding.leaf_weights(self.shape);
        let mut foldings = Vec::new();
        let mut pairs = Pairs::default();
        for level in self.shape.levels() {
            if level.is_last {
                let last = self.receive_many("last", level.height)?;
                let (points, values) = self.open(level, &roots, &leaf_weights)?;
                let found = self.kernels.columns().evaluate(&last, &points);
                self.conduct.require(found == values, Rejection::LastValues)?;
                let of_points = scalars::dot(
                    &pairs.factors,
                    &self.kernels.columns().evaluate(&last, &pairs.points),
                );
                return Ok((last, foldings, of_points));
            }
            let next_root = self.reader.bytes.receive("root", ENTRY_BYTES)?;
            let zeta = self.reader.draw("sample point");
            let [sample] = self.receive("sample")?;
            let (points, values) = self.open(level, &roots, &leaf_weights)?;

            let xi = self.reader.draw("points' weight");
            let factors = scalars::geometric(xi, xi, 1 + points.len());
            self.claim.sum += scalars::dot(&factors, &[&[sample], &values[..]].concat());
            pairs.factors.extend(factors);
            pairs.points.extend([zeta].into_iter().chain(points));

            let alpha: Vec<_> =
                (0..FOLDED_BITS).map(|_| self.plain_round()).collect::<Result<_>>()?;
            pairs.fold(&alpha, level.height >> FOLDED_BITS);
            foldings.push(equality_table(&alpha));
            leaf_weights = vec![equality_table(&alpha)];
            roots = vec![next_root];
        }
        unreachable!("some level is the last")
    }

    /// Steps 9 and 10. Gives the points, and the values that the leaves give F there.
    fn open(
        &mut self,
        level: Level,
        roots: &[&[u8]],
        leaf_weights: &[Vec<Scalar>],
    ) -> Result<(Vec<Scalar>, Vec<Scalar>)> {
        let work = self.reader.bytes.challenge("work");
        let nonce = self.reader.bytes.receive("nonce", size_of::<u32>())?;
        let has_worked = work::holds(&work, nonce, self.shape.parameters.work_bits);
        self.conduct.require(has_worked, Rejection::Work(level.number))?;

        let positions = work::positions(&mut self.reader.bytes, level);
        let path_bytes = ENTRY_BYTES * merkle::siblings(level.length, &positions).len();
        let mut values = vec![Scalar::ZERO; positions.len()];
        for (tree, entries) in self.shape.trees(level.number).into_iter().enumerate() {
            let leaves =
                self.reader.bytes.receive("leaves", positions.len() * entries * ENTRY_BYTES)?;
            let paths = self.reader.bytes.receive("paths", path_bytes)?;
            let salt_bytes = ENTRY_BYTES * (entries - leaf_weights[tree].len());
            for (value, leaf) in values.iter_mut().zip(leaves.chunks(entries * ENTRY_BYTES)) {
                let leaf = decode("leaves", &leaf[salt_bytes..])?;
                *value += leaf
                    .iter()
                    .zip(&leaf_weights[tree])
                    .map(|(&entry, weight)| entry * weight)
                    .sum();
            }
            let root = merkle::root(level.length, &positions, leaves, paths);
            self.conduct
                .require(root == roots[tree], Rejection::Root { level: level.number, tree })?;
        }
        Ok((work::points(level, &positions), values))
    }

    fn padded_round(&mut self, over: Over) -> Result<Scalar> {
        let coefficients = self.receive("round")?;
        let x = self.reader.draw("point");
        self.claim.padded_round(over, coefficients, x);
        Ok(x)
    }

    fn plain_round(&mut self) -> Result<Scalar> {
        let coefficients = self.receive("round")?;
        let x = self.reader.draw("point");
        self.claim.round(Over::Columns, coefficients, x);
        Ok(x)
    }

    fn receive<const N: usize>(&mut self, label: &'static str) -> Result<[Scalar; N]> {
        Ok(self.receive_many(label, N)?.as_chunks().0[0])
    }

    fn receive_many(&mut self, label: &'static str, count: usize) -> Result<Vec<Scalar>> {
        decode(label, self.reader.bytes.receive(label, count * ENTRY_BYTES)?)
    }
}

fn decode(label: &'static str, bytes: &[u8]) -> Result<Vec<Scalar>> {
    let scalars =
        bytes.as_chunks::<ENTRY_BYTES>().0.iter().map(|bytes| element::from_le_bytes::<Fr>(bytes));
    scalars.map(|scalar| scalar.map(Scalar::from).ok_or(Rejection::Scalar(label))).collect()
}

impl Folding {
    /// F = G + γ(f + βP), as a weight for each column of each tree.
    fn leaf_weights(&self, shape: &Shape) -> Vec<Vec<Scalar>> {
        let mut first = Vec::from_iter(
            self.columns[..shape.wire_columns()].iter().map(|&weight| self.gamma * weight),
        );
        let second = first.split_off(shape.columns[0]);
        first.extend([self.gamma * self.beta, Scalar::ONE]);
        vec![first, second]
    }
}

/// The part Σ s·(1, x, x², …) of V.
#[derive(Default)]
struct Pairs {
    factors: Vec<Scalar>,
    points: Vec<Scalar>,
}

impl Pairs {
    /// Step 13, down to this `height`.
    fn fold(&mut self, alpha: &[Scalar], height: usize) {
        for (factor, point) in self.factors.iter_mut().zip(&self.points) {
            let mut power = Scalar::from(point.0.pow([height as u64]));
            for &alpha in alpha {
                *factor *= Scalar::ONE - alpha + alpha * power;
                power *= power;
            }
        }
    }
}

/// `column` times each weight, end to end. Its inner product with V is that of `column` with V folded.
fn unfold(kernels: Kernels, column: &[Scalar], weights: &[Scalar]) -> Vec<Scalar> {
    let mut unfolded = vec![Scalar::ZERO; column.len() * weights.len()];
    for (part, &weight) in unfolded.chunks_mut(column.len()).zip(weights) {
        kernels.columns().scale(part, weight, column);
    }
    unfolded
}

/// What multiplies W on each wire, and on x₁ and x₂: `known`, or else β·eq(α, column) times the slot of `unfolded`.
fn spread_over_wires(
    kernels: Kernels,
    circuit: &Circuit,
    known: impl Iterator<Item = Scalar>,
    folding: &Folding,
    unfolded: &[Scalar],
) -> (SecretBuffer<Scalar>, [Scalar; BLINDERS]) {
    let ([first, second], slots) = (circuit.wires(), circuit.shape.wire_slots());
    let mut wires = SecretBuffer::zeroed(second.end);
    (0..first.start)
        .chain(first.end..second.start)
        .zip(known)
        .for_each(|(wire, value)| wires[wire] = value);
    let (early, late) = wires.split_at_mut(second.start);
    let first_columns = early[first.clone()].chunks_mut(slots).zip(&folding.columns);
    let second_columns = late.chunks_mut(slots).zip(&folding.columns[circuit.shape.columns[0]..]);
    tasks::each(first_columns.chain(second_columns), |(column, &weight)| {
        kernels.columns().scale(column, folding.beta * weight, &unfolded[..column.len()]);
    });
    let blinder =
        |wire: usize| folding.beta * folding.columns[wire / slots] * unfolded[wire % slots];
    (wires, [first.len(), first.len() + 1].map(blinder))
}

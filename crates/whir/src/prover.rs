//! The prover, in the steps of `docs/spec/whir.md`. It takes variable time, and wipes what depends on the witness.

use ark_bn254::Fr;
use ark_ff::Field;
use bytemuck::TransparentWrapper;
use tacit_algebra::scalars;
use tacit_algebra::transcript::{Coins, Writer};
use tacit_circuit::r1cs::check_shape;
use tacit_core::header::Kind;
use tacit_core::random::Hedged;
use tacit_core::{Error, Result, memory, threads};
use tacit_kernels::{Domain, Kernels, SecretBuffer, tasks};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::circuit::Circuit;
use crate::claim::{Claim, Over};
use crate::conduct::Conduct;
use crate::masks::Columns;
use crate::merkle::{self, Tree};
use crate::products::Products;
use crate::shape::{BLINDERS, FOLDED_BITS, Level, Shape};
use crate::weights::Weights;
use crate::{Scalar, columns, rows, work};

/// Proves that `witness`, which has the constant, the public values and the first wires, satisfies `circuit`.
pub fn prove(
    kernels: Kernels,
    circuit: &Circuit,
    witness: &[Fr],
    context: &[u8],
) -> Result<Vec<u8>> {
    prove_as(Conduct::default(), kernels, circuit, witness, context)
}

pub fn prove_as(
    conduct: Conduct<'_>,
    kernels: Kernels,
    circuit: &Circuit,
    witness: &[Fr],
    context: &[u8],
) -> Result<Vec<u8>> {
    check_shape(witness, circuit.witness_length())?;
    memory::require(circuit.shape.prover_bytes(circuit.rows().len()), "this proof")?;
    let witness = Scalar::wrap_slice(witness);
    let mut prover = Prover::start(conduct, kernels, circuit, witness, context)?;
    let mut columns = prover.draw_masks();
    let (trees, all_wires) = prover.commit_to_wires(&mut columns, witness);
    let weights = prover.sum_rows(&columns, all_wires.as_deref().unwrap_or(witness))?;
    drop(all_wires);
    let (polynomial, weights) = prover.fold_columns(columns, &weights);
    prover.open_levels(trees, polynomial, weights);
    Ok(prover.writer.bytes.finish())
}

struct Prover<'a> {
    conduct: Conduct<'a>,
    kernels: Kernels,
    circuit: &'a Circuit,
    shape: &'a Shape,
    domain: Domain<Fr>,
    writer: Writer<'a, Fr>,
    /// Only its weights for the pads are of use here.
    claim: Claim,
}

impl<'a> Prover<'a> {
    /// Step 1.
    fn start(
        conduct: Conduct<'a>,
        kernels: Kernels,
        circuit: &'a Circuit,
        witness: &[Scalar],
        context: &[u8],
    ) -> Result<Self> {
        let _phase = info_span!("masks").entered();
        let (known, first) = witness.split_at(circuit.wires()[0].start);
        let transcript = circuit.transcript(&known[1..], context);
        let secret = Zeroizing::new(
            Zeroizing::new(blake3::Hasher::new())
                .update_rayon(bytemuck::cast_slice(first))
                .finalize(),
        );
        let random = match conduct.seed() {
            Some(seed) => Hedged::from_seed(&seed, &transcript, secret.as_bytes()),
            None => Hedged::new(&transcript, secret.as_bytes())?,
        };
        #[cfg_attr(not(test), allow(unused_mut))]
        let mut writer = Writer::new(transcript, &Kind::WhirProof.header(), random, false);
        #[cfg(test)]
        conduct.cheats.inspect(|cheats| writer.rig = cheats.rig);
        let shape = &circuit.shape;
        let domain =
            Domain::new(kernels, 4 * shape.height).expect("the limits keep it within 2^24");
        Ok(Self { conduct, kernels, circuit, shape, domain, writer, claim: Claim::default() })
    }

    fn draw_masks(&mut self) -> Columns {
        let _phase = info_span!("masks").entered();
        let mut columns = Columns::new(self.shape, &mut self.writer);
        self.conduct.lie("blinders", &mut *columns.blinders);
        self.conduct.lie("random slots", &mut columns.wires);
        self.conduct.lie("pad column", &mut columns.pads);
        self.conduct.lie("mask column", &mut columns.mask);
        columns
    }

    /// Step 2. Gives level 0's trees and, if there are second wires, all of z.
    fn commit_to_wires(
        &mut self,
        columns: &mut Columns,
        witness: &[Scalar],
    ) -> (Vec<Tree>, Option<SecretBuffer<Scalar>>) {
        let (shape, [first, second]) = (self.shape, self.circuit.wires());
        let split = shape.columns[0] * shape.height;
        info_span!("masks").in_scope(|| columns.place(shape, 0, &witness[first.clone()]));
        let first_columns =
            columns.wires[..split].chunks(shape.height).chain([&*columns.pads, &columns.mask]);
        let mut trees = vec![self.commit(first_columns.collect(), 0)];
        if second.is_empty() {
            return (trees, None);
        }

        let phase = info_span!("second wires").entered();
        let mut wires = SecretBuffer::zeroed(second.end);
        wires[..first.end].copy_from_slice(witness);
        wires[first.end..second.start]
            .copy_from_slice(&self.writer.draw_many("challenges", second.start - first.end));
        self.circuit.system.solve(&mut wires);
        columns.place(shape, shape.columns[0], &wires[second]);
        drop(phase);
        trees.push(self.commit(columns.wires[split..].chunks(shape.height).collect(), 0));
        (trees, Some(wires))
    }

    /// Steps 3 and 4.
    fn sum_rows(&mut self, columns: &Columns, wires: &[Scalar]) -> Result<Weights<'a>> {
        let _phase = info_span!("rows").entered();
        let (kernels, circuit) = (self.kernels, self.circuit);
        let test_point = self.writer.draw_many("test point", self.shape.row_bits);
        let (products, mut r) = (Products::new(circuit, wires, *columns.blinders), Vec::new());
        let mut round = |tau, coefficients| {
            let x = self.padded_round(Over::Rows(tau), coefficients, &columns.pads);
            r.push(x);
            x
        };
        let [a, b, error] = rows::prove(
            kernels,
            &products,
            circuit.rows().len() + BLINDERS,
            &test_point,
            &mut round,
        );
        self.conduct.lie("error", &mut [error]);
        // Going on would show a combination of the rows' errors.
        if error != Scalar::ZERO && self.conduct.seed().is_none() {
            circuit.system.check(Scalar::peel_slice(wires))?;
            return Err(Error::resources(
                "the rows hold, and their sum does not: this machine miscalculates",
            ));
        }
        let sides = self.send("sides", [a, b]);
        let lambda = self.writer.draw("sides' weight");
        self.claim.combine_sides(sides, lambda);
        Ok(Weights::new(kernels, circuit, &r, lambda))
    }

    /// Steps 5 to 7. Gives F and V.
    fn fold_columns(
        &mut self,
        columns: Columns,
        weights: &Weights<'_>,
    ) -> (SecretBuffer<Scalar>, Vec<Scalar>) {
        let mut weights = info_span!("weights").in_scope(|| weights.columns());
        let _phase = info_span!("columns").entered();
        let Columns { mut wires, mut pads, mut mask, .. } = columns;
        let (kernels, shape, slots) = (self.kernels, self.shape, self.shape.wire_slots());
        self.conduct.lie("wires to fold", &mut wires);
        let mut round = |coefficients| self.padded_round(Over::Columns, coefficients, &pads);
        columns::fold(kernels, shape.wire_columns(), &mut wires, &mut weights, &mut round);
        let folded = &mut wires[..shape.height];
        self.conduct.lie("folded wires", folded);
        self.conduct.lie("pads to add", &mut pads);

        let beta = self.writer.draw("pads' weight");
        let mut v = vec![Scalar::ZERO; shape.height];
        kernels.columns().scale(&mut v[..slots], beta, &weights[..slots]);
        v[slots..][..self.claim.pads.len()].copy_from_slice(&self.claim.pads);
        kernels.columns().add_multiple(folded, beta, &pads);
        self.send("mask", [kernels.columns().dot(&v, &mask)]);
        let gamma = self.writer.draw("mask's weight");
        kernels.columns().add_multiple(&mut mask, gamma, folded);
        (mask, v)
    }

    /// Steps 8 to 13.
    fn open_levels(
        &mut self,
        mut trees: Vec<Tree>,
        mut polynomial: SecretBuffer<Scalar>,
        mut weights: Vec<Scalar>,
    ) {
        for level in self.shape.levels() {
            let (polynomial, weights) =
                (&mut polynomial[..level.height], &mut weights[..level.height]);
            self.conduct.lie("polynomial", polynomial);
            if level.is_last {
                self.writer.send_scalars("last", polynomial);
                self.open(level, trees);
                return;
            }
            let next = self
                .commit(polynomial.chunks(level.height >> FOLDED_BITS).collect(), level.number + 1);
            let zeta = self.writer.draw("sample point");
            self.send("sample", [evaluate(self.kernels, polynomial, zeta)]);
            let points = self.open(level, std::mem::replace(&mut trees, vec![next]));

            let _phase = info_span!("levels").entered();
            let xi = self.writer.draw("points' weight");
            let factors = scalars::geometric(xi, xi, 1 + points.len());
            add_powers(
                self.kernels,
                weights,
                &Vec::from_iter(factors.into_iter().zip([zeta].into_iter().chain(points))),
            );
            columns::fold(
                self.kernels,
                1 << FOLDED_BITS,
                polynomial,
                weights,
                &mut |coefficients| {
                    self.send("round", coefficients);
                    self.writer.draw("point")
                },
            );
        }
    }

    fn commit(&mut self, columns: Vec<&[Scalar]>, level: usize) -> Tree {
        let length = (4 * self.shape.height) >> level;
        let mut salts = (level == 0).then(|| Zeroizing::new([0; 32]));
        salts.iter_mut().for_each(|key| self.writer.fill(&mut **key));
        let mut codewords = merkle::encode(&self.domain, &columns, length);
        self.conduct.lie("codewords", &mut codewords);
        let tree = Tree::new(self.kernels, codewords, length, salts);
        self.writer.bytes.send("root", &tree.root());
        tree
    }

    /// Steps 9 and 10. Gives the points that it has opened.
    fn open(&mut self, level: Level, trees: Vec<Tree>) -> Vec<Scalar> {
        let phase = info_span!("work").entered();
        let work = self.writer.bytes.challenge("work");
        let mut nonce =
            work::search(self.kernels, &work, self.shape.parameters.work_bits).to_le_bytes();
        self.conduct.lie("nonce", &mut nonce);
        self.writer.bytes.send("nonce", &nonce);
        drop(phase);

        let _phase = info_span!("open").entered();
        let mut positions = work::positions(&mut self.writer.bytes, level);
        self.conduct.lie("positions", &mut positions);
        for tree in trees {
            let [mut leaves, paths] = tree.open(&positions);
            self.conduct.lie("leaves", &mut leaves);
            self.writer.bytes.send("leaves", leaves.as_flattened());
            self.writer.bytes.send("paths", paths.as_flattened());
        }
        work::points(level, &positions)
    }

    fn padded_round(
        &mut self,
        over: Over,
        [linear, square]: [Scalar; 2],
        pads: &[Scalar],
    ) -> Scalar {
        let pads = &pads[self.shape.wire_slots() + self.claim.pads.len()..];
        let padded = self.send("round", [linear + pads[0], square + pads[1]]);
        let x = self.writer.draw("point");
        self.claim.padded_round(over, padded, x);
        x
    }

    fn send<const N: usize>(
        &mut self,
        label: &'static str,
        mut message: [Scalar; N],
    ) -> [Scalar; N] {
        self.conduct.lie(label, &mut message);
        self.writer.send_scalars(label, &message);
        message
    }
}

/// Adds s·(1, x, x², …) to `weights`, for each pair (s, x).
fn add_powers(kernels: Kernels, weights: &mut [Scalar], pairs: &[(Scalar, Scalar)]) {
    let size = weights.len().div_ceil(threads::count()).next_power_of_two().max(256);
    tasks::each((0..).step_by(size).zip(weights.chunks_mut(size)), |(start, weights)| {
        let pairs = pairs.iter().map(|&(s, x)| [s * x.0.pow([start]), x]);
        kernels.columns().add_powers(weights, &Vec::from_iter(pairs));
    });
}

fn evaluate(kernels: Kernels, polynomial: &[Scalar], x: Scalar) -> Scalar {
    let mut powers = vec![Scalar::ZERO; polynomial.len().min(1024)];
    kernels.columns().add_powers(&mut powers, &[[Scalar::ONE, x]]);
    let parts = polynomial.chunks(powers.len()).map(|part| kernels.columns().dot(part, &powers));
    scalars::horner(&Vec::from_iter(parts), powers[powers.len() - 1] * x)
}

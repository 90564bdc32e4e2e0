//! The proof of a mix.
//!
//! Relation:  row i of the output is row π(i) of the input, plus ρ·(B, key) in each ciphertext.
//! Messages:  a commitment to π; then e. One to y = e∘π and to τ = Σ y_i·ρ_i for each column; then
//!            ζ and z. One to the running products of ζ·π(i) + y_i − z; then η, and QESA on their sum.
//!            Then κ, which folds each row into one point, and LMPA.
//! Checks:    the product is that of ζ·j + e_j − z, so π is a permutation and y is e∘π (Bayer and
//!            Groth). The committed y and τ take the folded output to Σ e_j·(folded input j).
//! Soundness: O(rows) over the group's order.
//! Hiding:    statistical, but for what the ciphertexts themselves show.
//!
//! It is the shuffle of Bayer and Groth (2012), §3, on the arguments of Hoffmann, Klooß and Rupp (CCS 2019, ePrint 2019/944).

use std::sync::Arc;

use ark_curve25519::Fr;
use tacit_algebra::argument::{Basis, Check, Coins, Prover, Rejection, Verifier};
use tacit_algebra::generators::{Generators, Side, Sum};
use tacit_algebra::group::{Ristretto, Sums};
use tacit_algebra::scalars::{self, Secrets};
use tacit_core::header::Kind;
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, memory};
use tacit_kernels::{Kernels, Point};
use tracing::info_span;
use zeroize::Zeroizing;

use super::{List, PublicKey};
use crate::qesa::rows::BYTES_PER_SLOT;
use crate::qesa::{Equations, Layout, Product, System};
use crate::{RistrettoScalar as Scalar, matrix};

/// The input in a secret order with fresh randomness, and the proof of that.
pub fn mix(
    kernels: Kernels,
    key: &PublicKey,
    input: &List,
    context: &[u8],
) -> Result<(List, Vec<u8>)> {
    check_key(key, input)?;
    let shape = Shape::of(input);
    memory::require(
        BYTES_PER_SLOT * shape.layout.length as u64 + 700 * input.points.len() as u64,
        "this mix",
    )?;
    let phase = info_span!("mixing").entered();
    let mut seed = crate::transcript::<Ristretto>("tacit shuffle mix 1", context);
    seed.absorb("input", input.as_bytes());
    let mut random = Hedged::new(&seed, &[])?;
    let (order, randomness) = draw_mix(&mut random, shape);
    let row = 2 * shape.width;
    let output = List::rerandomised(kernels, *key, shape.width, &randomness, |place| {
        &input.points[order[place / row] * row + place % row]
    });
    drop(phase);

    let generators = Generators::for_prover(kernels, shape.layout.length);
    let mut prover = Prover::new(
        &generators,
        statement(input, &output, context),
        &Kind::ShuffleProof.header(),
        random,
    );
    let (committed_order, e) = shape.commit_to_order(&mut prover, &order);
    let y = Zeroizing::new(Vec::from_iter(order.iter().map(|&row| e[row])));
    let (committed_y, factors) = shape.commit_to_challenges(&mut prover, &e, &y, &randomness);
    let products = shape.running_products(&mut prover, &factors, [&committed_order, &committed_y]);
    shape.finish(&mut prover, &output, factors, products, [&committed_order, &committed_y]);
    Ok((output, prover.finish()))
}

/// Checks that `output` is a mix of `input`.
pub fn verify(
    kernels: Kernels,
    key: &PublicKey,
    [input, output]: [&List; 2],
    proof: &[u8],
    context: &[u8],
) -> Result<()> {
    check_key(key, input)?;
    let messages = tacit_core::file::proof_body(proof, Kind::ShuffleProof)?;
    if (output.key, output.rows(), output.width) != (input.key, input.rows(), input.width) {
        let describe = |list: &List| format!("{} rows of {} ciphertexts", list.rows(), list.width);
        return Err(Error::rejected(match output.key == input.key {
            true => {
                format!("the input has {}, and the output {}", describe(input), describe(output))
            }
            false => "the output is encrypted under another key".to_owned(),
        }));
    }
    let shape = Shape::of(input);
    memory::require(
        BYTES_PER_SLOT * shape.layout.length as u64 + 300 * input.points.len() as u64,
        "this check",
    )?;
    let check = shape.check(
        kernels,
        Verifier::new(statement(input, output, context), messages),
        [input, output],
    )?;
    Ok(tacit_algebra::argument::check_all(kernels, vec![check])?)
}

/// The generators of a mix of `list`.
pub(crate) fn generators(kernels: Kernels, list: &List) -> Result<Arc<Generators<Ristretto>>> {
    let length = Shape::of(list).layout.length;
    memory::require(BYTES_PER_SLOT * length as u64, "this list's mixes")?;
    Ok(Generators::get(kernels, length))
}

fn check_key(key: &PublicKey, input: &List) -> Result<()> {
    if input.key == *key {
        Ok(())
    } else {
        Err(Error::input("the list is encrypted under another key"))
    }
}

/// A uniform order, by Fisher and Yates, and a scalar for each ciphertext.
fn draw_mix(random: &mut Hedged, shape: Shape) -> (Zeroizing<Vec<usize>>, Secrets<Fr>) {
    let mut order = Zeroizing::new(Vec::from_iter(0..shape.rows));
    for last in 1..shape.rows {
        // The bias of 128 bits against at most 2^22 places is negligible.
        let mut bytes = Zeroizing::new([0; 16]);
        random.fill(&mut *bytes);
        order.swap(last, (u128::from_le_bytes(*bytes) % (last as u128 + 1)) as usize);
    }
    let randomness = (0..shape.rows * shape.width)
        .map(|_| tacit_algebra::element::sample::<Fr>(|bytes| random.fill(bytes)).into());
    (order, Zeroizing::new(randomness.collect()))
}

/// Each file holds the key and the shape, from which the lengths of all vectors follow.
pub(crate) fn statement(input: &List, output: &List, context: &[u8]) -> Transcript {
    let mut statement = crate::transcript::<Ristretto>("tacit shuffle 1", context);
    Shape::of(input).layout.absorb_into(&mut statement);
    statement.absorb("input", input.as_bytes());
    statement.absorb("output", output.as_bytes());
    statement
}

/// The slots are the constant, one for each row, one for each column's τ, and the running products.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    rows: usize,
    width: usize,
    pub layout: Layout,
}

/// The equations p_(i−1)·(w_i/η − z) = p_i, from p_0 = 1 to the known product.
pub(crate) struct Factors {
    shape: Shape,
    pub zeta: Scalar,
    z: Scalar,
    product: Scalar,
    eta_inverse: Scalar,
}

impl Shape {
    pub fn of(list: &List) -> Self {
        Self {
            rows: list.rows(),
            width: list.width,
            layout: Layout::in_order(2 * list.rows() + list.width),
        }
    }

    fn commit(
        &self,
        prover: &mut Prover<'_, Ristretto>,
        label: &'static str,
        values: impl Iterator<Item = Scalar>,
    ) -> Secrets<Fr> {
        let _phase = info_span!("commitments").entered();
        let mut slots = scalars::zeros(self.layout.length);
        slots[1..].iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        slots[self.layout.length - 1] = prover.sample();
        prover.send_points(label, &[Sum::over(Side::G, &slots)]);
        slots
    }

    /// The opening of the first commitment, and e.
    pub fn commit_to_order(
        &self,
        prover: &mut Prover<'_, Ristretto>,
        order: &[usize],
    ) -> (Secrets<Fr>, Vec<Scalar>) {
        let slots =
            self.commit(prover, "order", order.iter().map(|&row| Scalar::from_u64(row as u64 + 1)));
        (slots, prover.draw_many("rows' weights", self.rows))
    }

    /// The opening of the second.
    pub fn commit_to_challenges(
        &self,
        prover: &mut Prover<'_, Ristretto>,
        e: &[Scalar],
        y: &[Scalar],
        randomness: &[Scalar],
    ) -> (Secrets<Fr>, Factors) {
        let tau = (0..self.width).map(|column| {
            y.iter()
                .zip(randomness[column..].iter().step_by(self.width))
                .map(|(&y, rho)| y * rho)
                .sum()
        });
        (
            self.commit(prover, "permuted weights", y.iter().copied().chain(tau)),
            self.draw_factors(prover, e),
        )
    }

    fn draw_factors(&self, coins: &mut impl Coins<ark_curve25519::Fr>, e: &[Scalar]) -> Factors {
        let zeta = coins.draw("order's scale");
        let z = coins.draw("factors' shift");
        let (product, _) = e.iter().fold((Scalar::ONE, zeta - z), |(product, offset), &e| {
            (product * (offset + e), offset + zeta)
        });
        Factors { shape: *self, zeta, z, product, eta_inverse: Scalar::ONE }
    }

    /// The opening of the third.
    pub fn running_products(
        &self,
        prover: &mut Prover<'_, Ristretto>,
        factors: &Factors,
        [order, y]: [&[Scalar]; 2],
    ) -> Secrets<Fr> {
        let mut slots = self.layout.fill(prover, &[Scalar::ONE]);
        let mut product = Scalar::ONE;
        for row in 1..self.rows {
            product *= factors.zeta * order[row] + y[row] - factors.z;
            slots[self.rows + self.width + row] = product;
        }
        slots
    }

    pub fn finish(
        &self,
        prover: &mut Prover<'_, Ristretto>,
        output: &List,
        mut factors: Factors,
        mut slots: Secrets<Fr>,
        [order, y]: [&[Scalar]; 2],
    ) {
        info_span!("commitments")
            .in_scope(|| prover.send_points("products", &[Sum::over(Side::G, &slots)]));
        let eta = factors.draw_eta(prover);
        let zeta = factors.zeta;
        scalars::update(&mut slots, |slot, value| value + (order[slot] * zeta + y[slot]) * eta);
        System { layout: self.layout, equations: &[&factors] }.prove_committed(prover, &slots);
        drop(slots);

        let generators = prover.generators;
        let columns = self.columns();
        let phase = info_span!("folding rows").entered();
        let kappa = Vec::from_iter(
            prover
                .draw_many("columns' weights", 2 * self.width)
                .into_iter()
                .map(Scalar::to_integer),
        );
        let term =
            |row: usize, place: usize| (&output.points[2 * self.width * row + place], kappa[place]);
        let mut folded =
            Ristretto::short_sums_vartime(generators.kernels, self.rows, 2 * self.width, &term);
        let bases = List::bases(generators.kernels, &output.key);
        let term = |column: usize, half: usize| {
            (&bases[half], (-Scalar::from_integer(&kappa[2 * column + half])).to_integer())
        };
        folded.extend(Ristretto::short_sums_vartime(generators.kernels, self.width, 2, &term));
        folded.resize(columns.len(), Point::<Ristretto>::default());
        drop(phase);

        let preimage = scalars::tabulate(columns.len(), |column| match columns[column] {
            (Side::G, slot) => y[slot],
            (Side::H, _) => Scalar::ZERO,
        });
        let committed =
            columns.iter().map(|&(side, index)| *generators.point(side, index)).collect();
        matrix::prove(
            prover,
            [committed, folded].map(|row| Basis::of_points(generators, row)),
            &preimage,
        );
    }

    /// The first row of LMPA's matrix: the generators of y, τ and their blinding, and H for padding.
    fn columns(&self) -> Vec<(Side, usize)> {
        let committed = (1..=self.rows + self.width)
            .chain([self.layout.length - 1])
            .map(|slot| (Side::G, slot));
        committed
            .chain((0..).map(|index| (Side::H, index)))
            .take(matrix::width(self.rows + self.width + 1))
            .collect()
    }

    pub fn check(
        &self,
        kernels: Kernels,
        mut verifier: Verifier<'_, Ristretto>,
        [input, output]: [&List; 2],
    ) -> Result<Check<Ristretto>, Rejection> {
        let [order] = verifier.receive_points("order")?;
        let e = verifier.draw_many("rows' weights", self.rows);
        let [y] = verifier.receive_points("permuted weights")?;
        let mut factors = self.draw_factors(&mut verifier, &e);
        let [products] = verifier.receive_points("products")?;
        let eta = factors.draw_eta(&mut verifier);
        let scalar = System { layout: self.layout, equations: &[&factors] }
            .verify_committed(&mut verifier)?;
        verifier.add(products, scalar);
        verifier.add(y, scalar * eta);
        verifier.add(order, scalar * eta * factors.zeta);

        let kappa = verifier.draw_many("columns' weights", 2 * self.width);
        let generators = self.columns();
        let matrix::Remainder { columns, target, row_weights: [first, second] } =
            matrix::verify(&mut verifier, generators.len())?;
        verifier.add(y, -first * target);
        let sum = verifier.sum();
        let row = 2 * self.width;
        generators
            .into_iter()
            .zip(columns.iter())
            .for_each(|((side, index), &scalar)| sum.add_at(side, index, scalar * first));
        let [on_output, on_input] = [second, -second * target]
            .map(|weight| Vec::from_iter(kappa.iter().map(|&kappa| kappa * weight)));
        sum.add_points(&output.points, |place| columns[place / row] * on_output[place % row]);
        sum.add_points(&input.points, |place| e[place / row] * on_input[place % row]);
        sum.add_points(&List::bases(kernels, &input.key), |half| {
            -(0..self.width)
                .map(|column| columns[self.rows + column] * on_output[2 * column + half])
                .sum::<Scalar>()
        });
        verifier.finish()
    }
}

impl Factors {
    /// η keeps the third commitment from changing the first two.
    fn draw_eta(&mut self, coins: &mut impl Coins<ark_curve25519::Fr>) -> Scalar {
        let eta = coins.draw("factors' scale");
        self.eta_inverse = scalars::invert_vartime(eta);
        eta
    }
}

impl Equations<Fr> for Factors {
    fn count(&self) -> usize {
        self.shape.rows
    }

    fn visit(&self, product: &mut Product<'_, Fr>) {
        let Shape { rows, width, .. } = self.shape;
        let running = |row: usize| match row {
            0 => (0, Scalar::ONE),
            _ if row == rows => (0, self.product),
            _ => (rows + width + row, Scalar::ONE),
        };
        for row in 1..=rows {
            product.equation();
            product.term([running(row - 1)], [(row, self.eta_inverse), (0, -self.z)]);
            product.term([(0, -Scalar::ONE)], [running(row)]);
        }
    }
}

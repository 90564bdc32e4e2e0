//! The published protocol: the equation is lifted to Z\[X\], and everything in it is committed in bits.
//!
//! Relation:  A·S + q·R1 + Φ·R2 = T over Z\[X\], where Φ = X^d + 1 and S, R1 and R2 are bounded.
//! Messages:  W = ⟨s2, G⟩ + ⟨s1, H⟩ + ρ·F, for the bits s1 and s2 = 1 − s1; then θ, β and γ, which
//!            turn the equation into ⟨v, s1⟩ = κ, and φ and ψ. A blinded inner-product argument follows.
//! Checks:    ⟨v + φ∘s2 + ψ·φ, s1 + ψ⟩ = κ + ψ·⟨v, 1⟩ + (ψ + ψ²)·⟨φ, 1⟩, over G/φ and H.
//! Soundness: O(length) over the group's order. φ and ψ force bits, and the bounds keep the equation
//!            from wrapping around that order.
//! Hiding:    perfect.
//!
//! It is that of del Pino, Lyubashevsky and Seiler (PKC 2019, ePrint 2019/057).

use tacit_algebra::argument::{Basis, Coins, Prover, Rejection, Verifier};
use tacit_algebra::generators::{Side, Single, Sum};
use tacit_algebra::group::{Group, Scalar};
use tacit_algebra::scalars::{self, Secrets};
use tacit_dlog::inner_product::{self, Opening, Remainder, Width};
use tacit_kernels::{ConstantTime, Kernels};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::argument::Argument;
use crate::decomposition::{Decomposition, scalar};
use crate::matrix::Matrix;
use crate::modulus::Wide;
use crate::product::{self, Reduction};
use crate::relation::Relation;
use crate::statement::Statement;

pub struct Paper<'a, G: Group> {
    kernels: Kernels,
    statement: &'a Statement,
    /// S, R1 and R2.
    pub bits: Decomposition<G::ScalarField>,
}

/// The challenges after W, and what both parties work out from them.
pub struct Challenges<G: Group> {
    v: Secrets<G::ScalarField>,
    phi: Vec<Scalar<G>>,
    phi_inverses: Vec<Scalar<G>>,
    psi: Scalar<G>,
    /// The inner product that must hold.
    pub product: Scalar<G>,
}

impl<'a, G: Group> Paper<'a, G> {
    pub fn new(kernels: Kernels, statement: &'a Statement) -> Self {
        let degree = statement.ring().degree;
        let [rows, columns] = statement.t.shape();
        let column_sum = |column| {
            statement.magnitudes().skip(column).step_by(columns).map(u128::from).sum::<u128>()
        };
        let largest = (0..columns).map(column_sum).max().unwrap_or(0);
        let signed = |values: u128| [-(values as i128) / 2, values as i128 / 2 - 1];
        let quotients = [
            (
                rows * columns * (2 * degree - 1),
                signed(((largest + 1) * degree as u128).next_power_of_two()),
            ),
            (rows * columns * (degree - 1), signed(statement.ring().modulus().next_power_of_two())),
        ];
        Self {
            kernels,
            statement,
            bits: Decomposition::new(statement.runs().into_iter().chain(quotients), 1),
        }
    }

    /// S, R1 and R2, end to end. R1 is rounded if `s` is no solution.
    pub fn lift(&self, s: &Matrix, largest: u64) -> Zeroizing<Vec<i128>> {
        let _phase = info_span!("quotients").entered();
        let Statement { a, t, .. } = self.statement;
        let (degree, modulus) = (a.ring.degree, a.ring.modulus);
        let products =
            product::multiply(self.kernels, a, s, largest, Reduction::None, |integer| integer);
        let entries = t.rows * t.columns;
        let mut values = Zeroizing::new(vec![0; s.coefficients.len() + entries * (3 * degree - 2)]);
        let (secret, quotients) = values.split_at_mut(s.coefficients.len());
        secret.iter_mut().zip(s.coefficients.iter()).for_each(|(to, &from)| *to = from.into());
        let (r1, r2) = quotients.split_at_mut(entries * (2 * degree - 1));
        let lifted = r1.chunks_mut(2 * degree - 1).zip(r2.chunks_mut(degree - 1));
        for ((r1, r2), (product, t)) in
            lifted.zip(products.chunks(2 * degree).zip(t.coefficients.chunks(degree)))
        {
            for power in 0..degree {
                let (high, wrapped) = modulus.divide(Wide::default() - product[degree + power]);
                r1[power] = modulus
                    .divide(Wide::from(i128::from(t[power]) - i128::from(wrapped)) - product[power])
                    .0;
                if power + 1 < degree {
                    (r1[degree + power], r2[power]) = (high, wrapped.into());
                }
            }
        }
        values
    }

    /// Sends W, and returns ρ.
    pub fn commit(&self, prover: &mut Prover<'_, G>, [s1, s2]: [&[Scalar<G>]; 2]) -> Scalar<G> {
        let _phase = info_span!("commitments").entered();
        let blinding = prover.sample();
        let mut sum = Sum::over(Side::G, s2).plus(Single::Blinding, blinding);
        sum.add_run(Side::H, s1.len(), |place| s1[place]);
        prover.send_points("bits", &[sum]);
        blinding
    }

    /// Draws the challenges after W.
    pub fn draw(&self, coins: &mut impl Coins<G::ScalarField>) -> Challenges<G> {
        let _phase = info_span!("linear form").entered();
        let Statement { a, t, .. } = self.statement;
        let degree = a.ring.degree;
        let length = self.length();
        let theta = coins.draw("point");
        let beta = coins.draw_many("columns' weights", t.columns);
        let gamma = coins.draw_many("rows' weights", t.rows);
        let phi = coins.draw_powers("bits' weights", length);
        let psi = coins.draw("bits' shift");

        let powers = scalars::geometric(ConstantTime::ONE, theta, 2 * degree - 1);
        let evaluate = |entry: &[i64]| {
            entry
                .iter()
                .zip(&powers)
                .map(|(&value, &power)| power * scalar::<G::ScalarField>(value.into()))
                .sum::<Scalar<G>>()
        };
        let weighted = |matrix: &Matrix, column| {
            (0..matrix.rows)
                .map(|row| gamma[row] * evaluate(matrix.entry(row, column)))
                .sum::<Scalar<G>>()
        };
        let modulus = scalar::<G::ScalarField>(a.ring.modulus() as i128);
        let cyclotomic = powers[degree] + Scalar::<G>::ONE;
        let rows = (0..a.columns).map(|column| (weighted(a, column), degree));
        let rows = rows.chain(gamma.iter().map(|&weight| (weight * modulus, 2 * degree - 1)));
        let rows = rows.chain(gamma.iter().map(|&weight| (weight * cyclotomic, degree - 1)));
        let entries = rows
            .flat_map(|(weight, count)| beta.iter().map(move |&column| (weight * column, count)));
        let on_values =
            Vec::from_iter(entries.flat_map(|(weight, count)| {
                powers[..count].iter().map(move |&power| weight * power)
            }));

        let mut v = scalars::zeros(length);
        let target =
            (0..t.columns).map(|column| beta[column] * weighted(t, column)).sum::<Scalar<G>>()
                - self.bits.spread(&on_values, &mut v);
        let sum = |vector: &[Scalar<G>]| vector.iter().copied().sum::<Scalar<G>>();
        let product = target + psi * sum(&v) + (psi + psi * psi) * sum(&phi);
        let inverse = scalars::invert_vartime(phi[0]);
        Challenges {
            v,
            phi,
            phi_inverses: scalars::geometric(inverse, inverse, length),
            psi,
            product,
        }
    }
}

impl<G: Group> Challenges<G> {
    /// The vectors of the inner product.
    pub fn opening<'g>(
        self,
        prover: &Prover<'g, G>,
        [s1, s2]: [&[Scalar<G>]; 2],
    ) -> Opening<'g, G> {
        Opening {
            a: scalars::tabulate(s1.len(), |place| {
                self.v[place] + self.phi[place] * (s2[place] + self.psi)
            }),
            b: scalars::tabulate(s1.len(), |place| s1[place] + self.psi),
            g: Basis::scaled(prover.generators, Side::G, self.phi_inverses),
            h: Basis::scaled(prover.generators, Side::H, vec![ConstantTime::ONE; s1.len()]),
        }
    }
}

impl<G: Group> Argument<G> for Paper<'_, G> {
    fn length(&self) -> usize {
        tacit_dlog::padded_length(self.bits.length(), &[1, 3])
    }

    fn prove(&self, prover: &mut Prover<'_, G>, secret: &[i64]) {
        let values = self.lift(&self.statement.secret(secret), self.statement.largest());
        let mut s1 = scalars::zeros(self.length());
        for (slot, bit) in s1.iter_mut().zip(self.bits.digits(values.iter().copied())) {
            *slot = slot.replaced_if(bit == 1, ConstantTime::ONE);
        }
        let s2 = scalars::tabulate(s1.len(), |place| Scalar::<G>::ONE - s1[place]);
        let blinding = self.commit(prover, [&s1, &s2]);
        self.draw(prover).opening(prover, [&s1, &s2]).prove_blinded(prover, blinding, Width::Full);
    }

    fn verify(&self, verifier: &mut Verifier<'_, G>) -> Result<(), Rejection> {
        let [bits] = verifier.receive_points("bits")?;
        let length = self.length();
        let Challenges { v, phi_inverses, psi, product, .. } = self.draw(verifier);
        let _phase = info_span!("coefficients").entered();
        let Remainder { g, h, p } =
            inner_product::verify_blinded(verifier, length, product, Width::Full)?;
        // P = W + ⟨v + ψ·φ, G/φ⟩ + ψ·ΣH.
        let shift = p * psi;
        verifier.sum().add_run(Side::G, length, |place| {
            (g[place] - p * v[place]) * phi_inverses[place] - shift
        });
        verifier.sum().add_run(Side::H, length, |place| h[place] - shift);
        verifier.add(bits, -p);
        Ok(())
    }
}

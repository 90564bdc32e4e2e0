//! The Lagrange polynomials of a domain at τ: from a prepared file, or else by a transform of the powers.

use ark_bn254::Fr;
use ark_ff::{Field, PrimeField};
use bytemuck::Zeroable;
use tacit_algebra::points;
use tacit_core::{Result, progress};
use tacit_kernels::{Curve, Domain, Integer, Kernels, Point, bit_reverse};
use tracing::info_span;

use crate::checks::corrupt;
use crate::file::{ALPHA, BETA, PREPARED, TAU, TAU_IN_G2};
use crate::{G1, G2, Powers, Ptau};

/// Which n points of G1.
#[derive(Clone, Copy)]
pub enum Basis {
    /// The polynomials of the domain.
    Plain,
    /// Those times α.
    Alpha,
    /// Those times β.
    Beta,
    /// The odd ones of the domain of twice the size.
    Odd,
}

impl Ptau {
    /// A basis for the domain of `powers`. **A file's own is only checked to be on the curve.**
    pub fn basis(&self, kernels: Kernels, powers: &Powers, basis: Basis) -> Result<Vec<Point<G1>>> {
        let size = powers.alpha.len();
        match basis {
            Basis::Plain => self.plain_basis::<G1>(kernels, TAU, &powers.tau[..size]),
            Basis::Alpha => self.plain_basis::<G1>(kernels, ALPHA, &powers.alpha),
            Basis::Beta => self.plain_basis::<G1>(kernels, BETA, &powers.beta),
            Basis::Odd => Ok(match self.stored::<G1>(TAU, 2 * size)? {
                Some(all) => all.into_iter().skip(1).step_by(2).collect(),
                None => odd_basis(kernels, &powers.tau, size),
            }),
        }
    }

    /// [`Basis::Plain`] in G2.
    pub fn basis_in_g2(&self, kernels: Kernels, powers: &Powers) -> Result<Vec<Point<G2>>> {
        self.plain_basis::<G2>(kernels, TAU_IN_G2, &powers.tau_in_g2)
    }

    fn plain_basis<C: Curve<ScalarField = Fr>>(
        &self,
        kernels: Kernels,
        section: u32,
        powers: &[Point<C>],
    ) -> Result<Vec<Point<C>>> {
        Ok(self.stored::<C>(section, powers.len())?.unwrap_or_else(|| {
            let factor = inverse(Fr::from(powers.len() as u64)).into_bigint();
            let mut scaled = powers.to_vec();
            kernels.sparse_sums_vartime::<C>(&mut scaled, &|place, terms| {
                terms.push((&powers[place], factor))
            });
            transform_back::<C>(kernels, scaled)
        }))
    }

    fn stored<C: Curve>(&self, section: u32, size: usize) -> Result<Option<Vec<Point<C>>>> {
        let read = || {
            let basis = self.points(PREPARED + section, size - 1..2 * size - 1)?;
            let fault = points::first_off_curve::<C>(&basis);
            fault.map_or(Ok(basis), |(_, fault)| Err(corrupt(format!("a Lagrange point {fault}"))))
        };
        self.named(self.has(PREPARED + section).then(read).transpose())
    }
}

/// With g of order 2n, point i is Σ g^(−2ik)·g^(−k)·(T_k − T_(n+k)) / 2n. A missing power counts as infinity.
fn odd_basis(kernels: Kernels, powers: &[Point<G1>], size: usize) -> Vec<Point<G1>> {
    let factors = inverse_powers(inverse(Fr::from(2 * size as u64)), size);
    let (mut twisted, infinity) = (powers[..size].to_vec(), Point::<G1>::zeroed());
    kernels.sparse_sums_vartime::<G1>(&mut twisted, &|place, terms| {
        let (upper, factor) = (powers.get(size + place).unwrap_or(&infinity), factors[place]);
        terms.extend([(&powers[place], factor.into_bigint()), (upper, (-factor).into_bigint())]);
    });
    transform_back::<G1>(kernels, twisted)
}

/// Point i becomes Σ ω^(−ik) times point k.
fn transform_back<C: Curve<ScalarField = Fr>>(
    kernels: Kernels,
    mut points: Vec<Point<C>>,
) -> Vec<Point<C>> {
    let _phase = info_span!("transform").entered();
    let (levels, mut sums) = (points.len().ilog2(), points.clone());
    let [one, minus_one]: [Integer<C>; 2] = [Fr::ONE, -Fr::ONE].map(Fr::into_bigint);
    progress::expect(levels as usize);
    for half in (0..levels).rev().map(|level| 1 << level) {
        let twiddles = inverse_powers(Fr::ONE, half);
        kernels.sparse_sums_vartime::<C>(&mut sums, &|place, terms| {
            let sign = if place & half == 0 { one } else { minus_one };
            terms.extend([(&points[place & !half], one), (&points[place | half], sign)]);
        });
        kernels.sparse_sums_vartime::<C>(&mut points, &|place, terms| {
            terms.push((
                &sums[place],
                if place & half == 0 { one } else { twiddles[place % half].into_bigint() },
            ));
        });
        progress::advance(1);
    }
    bit_reverse(&mut points);
    points
}

/// `first` times `size` powers of the inverse of the root of unity of order twice `size`.
fn inverse_powers(first: Fr, size: usize) -> Vec<Fr> {
    let step = inverse(
        Domain::<Fr>::half_step(size).expect("the limits keep the domain within the field"),
    );
    std::iter::successors(Some(first), |power| Some(step * power)).take(size).collect()
}

fn inverse(value: Fr) -> Fr {
    value.inverse().expect("neither a size nor a root of unity is zero")
}

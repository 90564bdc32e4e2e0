//! The pairing on BN254, in variable time. **Every point must be in its group.**

mod miller;
mod tower;

use ark_bn254::{Config, Fq, Fq12, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_ec::bn::BnConfig;
use ark_ff::{BigInt, BigInteger, Field};

use self::miller::Line;
use self::tower::{Dodecic, Tower};
use super::field::{KernelField, Lanes, MAX_LANES, Packed};
use crate::{Kernels, tasks};

type Narrow = <Fq as KernelField>::Narrow;

/// The lines of so many vectors stay in the second-level cache.
const VECTORS_PER_TASK: usize = 2;
const WINDOW: usize = 4;

/// The part of a Miller loop that depends only on its point of G2.
#[derive(Clone)]
pub struct Lines(Vec<Line<Narrow>>);

impl Lines {
    /// The lines of `point`.
    pub fn new(point: &G2Affine) -> Self {
        Self(if point.is_zero() { Vec::new() } else { scalar_tower().lines(&[*point]) })
    }
}

fn scalar_tower() -> Tower<Narrow> {
    Tower { lanes: Lanes::new(()) }
}

/// The product of the Miller loops of a few pairs, on this thread.
pub fn miller_loop(pairs: &[(G1Affine, &Lines)]) -> Fq12 {
    let finite = pairs.iter().filter(|(point, lines)| !point.is_zero() && !lines.0.is_empty());
    let groups =
        Vec::from_iter(finite.map(|(point, lines)| (std::slice::from_ref(point), &lines.0[..])));
    scalar_tower().miller_loop(&groups)
}

impl Kernels {
    /// The product of the Miller loops of any number of pairs.
    pub fn miller_loop(self, pairs: &[(G1Affine, G2Affine)]) -> Fq12 {
        let (left, right): (Vec<_>, Vec<_>) =
            pairs.iter().copied().filter(|(p, q)| !p.is_zero() && !q.is_zero()).unzip();
        let share = left.len().div_ceil(rayon::current_num_threads()).max(1);
        // A download has no room for a second pairing.
        let is_packed = !cfg!(target_family = "wasm")
            && share > share.div_ceil(MAX_LANES) * self.cost_of_lanes();
        let size = share.min(VECTORS_PER_TASK * MAX_LANES);
        let loops =
            tasks::map(
                left.chunks(size).zip(right.chunks(size)),
                |(left, right)| match is_packed {
                    true => with_lanes!(self, Fq, |lanes| loops_in(&Tower { lanes }, left, right)),
                    false => loops_in(&scalar_tower(), left, right),
                },
            );
        loops.into_iter().product()
    }

    /// Whether the product of the pairings is one.
    pub fn pairings_cancel(self, pairs: &[(G1Affine, G2Affine)]) -> bool {
        final_exponentiation(self.miller_loop(pairs)) == Some(Fq12::ONE)
    }
}

fn loops_in<P: Packed<Scalar = Fq>>(
    tower: &Tower<P>,
    left: &[G1Affine],
    right: &[G2Affine],
) -> Fq12 {
    let lines = Vec::from_iter(right.chunks(P::LANES).map(|points| tower.lines(points)));
    tower.miller_loop(&Vec::from_iter(left.chunks(P::LANES).zip(lines.iter().map(Vec::as_slice))))
}

/// The pairing that a Miller loop's value stands for, unless that is zero. Its exponent is the multiple of
/// (q¹² − 1)/r by Fuentes-Castañeda, Knapp and Rodríguez-Henríquez (2011), §4.1, as in snarkjs's keys.
pub fn final_exponentiation(value: Fq12) -> Option<Fq12> {
    let unitary = Fq12::new(value.c0, -value.c1) * value.inverse()?;
    let tower = scalar_tower();
    let f = tower.splat(&(unitary.frobenius_map(2) * unitary));
    let mul = |a: &Dodecic<Narrow>, b: &Dodecic<Narrow>| tower.mul_dodecic(a, b);
    let plain = |f: &Dodecic<Narrow>| tower.store(f).next().expect("there is a lane");

    // Each is named for its exponent.
    let two_x = tower.square_cyclotomic(&power_x(&tower, &f));
    let six_x = mul(&tower.square_cyclotomic(&two_x), &two_x);
    let six_x2 = power_x(&tower, &six_x);
    let twelve_x3 = power_x(&tower, &tower.square_cyclotomic(&six_x2));
    let second = mul(&mul(&twelve_x3, &six_x2), &six_x);
    let first = mul(&second, &tower.conjugate(&two_x));
    let by_power_of_q =
        [mul(&mul(&second, &six_x2), &f), first, second, mul(&first, &tower.conjugate(&f))];
    let terms = by_power_of_q
        .iter()
        .enumerate()
        .map(|(power, f)| tower.splat(&plain(f).frobenius_map(power)));
    let product = terms.reduce(|a, b| mul(&a, &b));
    product.as_ref().map(plain)
}

/// The power x of an element of the cyclotomic subgroup, where inverses are free.
fn power_x(tower: &Tower<Narrow>, base: &Dodecic<Narrow>) -> Dodecic<Narrow> {
    let square = tower.square_cyclotomic(base);
    let mut odd_powers = [*base; 1 << (WINDOW - 2)];
    for place in 1..odd_powers.len() {
        odd_powers[place] = tower.mul_dodecic(&odd_powers[place - 1], &square);
    }
    let power = |digit: i64| match &odd_powers[digit.unsigned_abs() as usize / 2] {
        power if digit < 0 => tower.conjugate(power),
        power => *power,
    };
    let digits = BigInt([Config::X[0]]).find_wnaf(WINDOW).expect("the window is in range");
    let (&first, rest) = digits.split_last().expect("x is not zero");
    rest.iter().rfold(power(first), |f, &digit| {
        let f = tower.square_cyclotomic(&f);
        if digit == 0 { f } else { tower.mul_dodecic(&f, &power(digit)) }
    })
}

//! n·G on the keys' curve, for an odd n from 1 to r − 2, in 423 variables.
//!
//! n is Σ 8^i·d_i + d_84, with 84 digits among ±1, ±3, ±5 and ±7, and a top digit among four. These
//! spell exactly that range, so n needs no other check, and no addition meets two equal x.
//!
//! A window's four multiples m·W give the plane points (x, y/m), no three of them on a line. Two pairs
//! of lines meet in just these points, and one more conic takes the value m² at each. So (x, z) is one
//! of them, d is ±m, and (x, d·z) is d·W.

use ark_ec::short_weierstrass::Projective;
use ark_ec::{AdditiveGroup, CurveGroup, PrimeGroup};
use ark_ff::{BigInteger, PrimeField};
use tacit_algebra::group::ScalarField;
use tacit_algebra::scalars;
use tacit_kernels::{ConstantTime, Curve};

use super::program::{Expression, Recorder, by_powers_of_two, total};
use crate::integer;

const LOW_WINDOWS: usize = 84;
const LOW_BITS: u32 = 3 * LOW_WINDOWS as u32;
/// The two points of each line.
const LINES: [[usize; 2]; 6] = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
/// For each point, two lines that pass through the other three.
const AVOIDING: [[usize; 2]; 4] = [[3, 4], [1, 2], [0, 2], [0, 1]];

struct Window<F> {
    /// x, z and m.
    points: [[ConstantTime<F>; 3]; 4],
    /// The slope and the intercept.
    lines: [[ConstantTime<F>; 2]; 6],
    /// Makes the product of each point's avoiding lines m² there, or m in the top window.
    scales: [ConstantTime<F>; 4],
}

pub struct Windows<F: ScalarField> {
    windows: Vec<Window<F>>,
    top_digits: [F::BigInt; 4],
}

/// n and x are linear, and y is quadratic.
pub struct Multiple<'a, F: ScalarField> {
    pub n: Expression<'a, F>,
    pub x: Expression<'a, F>,
    pub y: Expression<'a, F>,
}

impl<F: ScalarField> Window<F> {
    fn new(multiples: [[F; 2]; 4], magnitudes: [ConstantTime<F>; 4], is_top: bool) -> Self {
        let mut inverses = Vec::from_iter(
            LINES
                .iter()
                .map(|&[a, b]| ConstantTime(multiples[b][0] - multiples[a][0]))
                .chain(magnitudes),
        );
        scalars::invert_each_vartime(&mut inverses);
        let points: [[_; 3]; 4] = std::array::from_fn(|j| {
            [multiples[j][0].into(), inverses[LINES.len() + j] * multiples[j][1], magnitudes[j]]
        });
        let lines: [_; 6] = std::array::from_fn(|line| {
            let [[x, z, _], [_, other_z, _]] = LINES[line].map(|j| points[j]);
            let slope = (other_z - z) * inverses[line];
            [slope, z - slope * x]
        });
        let at =
            |line: usize, j: usize| points[j][1] - lines[line][0] * points[j][0] - lines[line][1];
        let is_on_its_line_only = |line: usize| {
            (0..4).all(|j| (at(line, j) == ConstantTime::ZERO) == LINES[line].contains(&j))
        };
        assert!(
            (0..LINES.len()).all(is_on_its_line_only),
            "no three points of a window are on a line"
        );
        let mut scales: [_; 4] =
            std::array::from_fn(|j| at(AVOIDING[j][0], j) * at(AVOIDING[j][1], j));
        scalars::invert_each_vartime(&mut scales);
        scales
            .iter_mut()
            .zip(magnitudes)
            .for_each(|(scale, m)| *scale *= if is_top { m } else { m * m });
        Self { points, lines, scales }
    }

    /// x, d·z and d, for this digit.
    fn look_up<'a>(
        &self,
        recorder: &'a Recorder<'a, F>,
        (index, is_negative): (usize, bool),
        is_top: bool,
    ) -> [Expression<'a, F>; 3] {
        let [x, z, m] = [0, 1, 2].map(|part| {
            (0..4).fold(ConstantTime::ZERO, |found, j| {
                found.replaced_if(j == index, self.points[j][part])
            })
        });
        let [x, z, d] = [("x", x), ("z", z), ("d", m.replaced_if(is_negative, -m))]
            .map(|(name, value)| recorder.variable(name, value));
        let lines = self.lines.map(|[slope, intercept]| z - x * slope - intercept);
        recorder.require("first conic", lines[0] * lines[5]);
        recorder.require("second conic", lines[1] * lines[4]);
        let magnitude = total(
            AVOIDING.iter().zip(self.scales).map(|(&[a, b], scale)| lines[a] * lines[b] * scale),
        );
        recorder.require("digit", if is_top { d } else { d * d } - magnitude);
        [x, d * z, d]
    }
}

impl<F: ScalarField> Windows<F> {
    pub fn new<C: Curve<BaseField = F>>() -> Self {
        // A top digit reaches 2^252 − 1 to either side. The last must reach r − 2, and no further.
        let unit = F::BigInt::from(1u8) << LOW_BITS;
        let highest = integer::difference(
            integer::resize(C::ScalarField::MODULUS.as_ref()),
            &integer::sum(unit, &1u8.into()),
        );
        let top_digits = [0u8, 1, 2, 3].map(|j| {
            unit.mul_low(&(2 * j + 1).into()).min(integer::difference(highest, &(6 - 2 * j).into()))
        });

        let mut base = Projective::<C>::generator();
        let mut multiples = Vec::new();
        for _ in 0..LOW_WINDOWS {
            let double = base.double();
            multiples.extend(
                std::iter::successors(Some(base), |multiple| Some(*multiple + double)).take(4),
            );
            base = double.double().double();
        }
        multiples.extend(
            top_digits.map(|digit| Projective::<C>::generator().mul_bigint(&digit.as_ref()[..4])),
        );
        let multiples = Vec::from_iter(
            Projective::normalize_batch(&multiples).into_iter().map(|point| [point.x, point.y]),
        );
        let windows =
            multiples.as_chunks().0.iter().enumerate().map(|(window, &multiples)| match window {
                LOW_WINDOWS => Window::new(
                    multiples,
                    top_digits.map(|digit| ConstantTime::from_integer(&digit)),
                    true,
                ),
                _ => Window::new(multiples, [1, 3, 5, 7].map(ConstantTime::from_u64), false),
            });
        Self { windows: windows.collect(), top_digits }
    }

    /// Which magnitude each window takes, and whether negated, in time independent of n.
    fn digits(
        &self,
        recorder: &Recorder<'_, F>,
        n: F::BigInt,
    ) -> impl Iterator<Item = (usize, bool)> + use<F> {
        let unit = F::BigInt::from(1u8) << LOW_BITS;
        let passed = self.top_digits[..3]
            .iter()
            .map(|digit| u64::from(!integer::is_below(n, &integer::sum(*digit, &unit))));
        let top = recorder
            .hint("top", ConstantTime::from_u64(passed.fold(0, u64::wrapping_add)))
            .to_integer()
            .as_ref()[0] as usize;
        let digit =
            (0..4).fold(unit, |found, j| integer::select(j == top, self.top_digits[j], found));
        let octal = integer::difference(integer::sum(n, &unit), &digit) >> 1;
        let low = (0..LOW_BITS).step_by(3).map(move |shift| {
            let digit = (octal >> shift).as_ref()[0] as usize & 7;
            ((digit ^ (digit >> 2).wrapping_sub(1)) & 3, digit < 4)
        });
        low.chain([(top, false)])
    }

    pub fn record<'a>(&self, recorder: &'a Recorder<'a, F>, n: ConstantTime<F>) -> Multiple<'a, F> {
        let (mut digits, mut sum) = (Vec::new(), None);
        let chosen = self.digits(recorder, recorder.hint("n", n).to_integer());
        for (place, (window, digit)) in self.windows.iter().zip(chosen).enumerate() {
            let [x, y, d] = window.look_up(recorder, digit, place == LOW_WINDOWS);
            digits.push(d);
            sum = Some(sum.map_or([x, y], |[sum_x, sum_y]: [Expression<'a, F>; 2]| {
                let slope = recorder.variable(
                    "slope",
                    (y.value() - sum_y.value()) * recorder.inverse(x.value() - sum_x.value()),
                );
                let next_x = recorder
                    .variable("sum", slope.value() * slope.value() - sum_x.value() - x.value());
                recorder.require("slope", slope * (x - sum_x) - (y - sum_y));
                recorder.require("sum", slope * slope - (sum_x + x + next_x));
                [next_x, slope * (x - next_x) - y]
            }));
        }
        let ([x, y], low) =
            sum.zip(by_powers_of_two(&digits[..LOW_WINDOWS], 3)).expect("there are windows");
        Multiple { n: low + digits[LOW_WINDOWS], x, y }
    }
}

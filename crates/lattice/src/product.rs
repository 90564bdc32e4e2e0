//! Exact products of matrices of polynomials, by transforms over BN254's scalars.
//!
//! A field element has room for several coefficients of the product, so that many columns of the
//! right factor share each transform. No branch or address depends on that factor.

use ark_bn254::Fr;
use ark_ff::{BigInt, PrimeField};
use bytemuck::TransparentWrapper;
use tacit_algebra::scalars::{self, Secrets};
use tacit_kernels::{ConstantTime, Domain, Kernels, tasks};
use zeroize::{DefaultIsZeroes, Zeroizing};

use crate::matrix::{MAX_COEFFICIENTS, Matrix};
use crate::modulus::Wide;
use tacit_core::{Error, Result};

/// Every integer of this many bits is below the field's modulus.
const ELEMENT_BITS: u32 = 253;

/// What becomes of the powers from X^d on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    /// X^d is −1, and a product has d coefficients.
    Negacyclic,
    /// They stay, and it has 2d.
    None,
}

/// The places of the columns in one element.
#[derive(Clone, Copy)]
struct Lanes {
    bits: u32,
    count: usize,
}

impl Lanes {
    fn pack(self, values: impl Iterator<Item = i64>) -> ConstantTime<Fr> {
        let shifted = (0..)
            .step_by(self.bits as usize)
            .zip(values)
            .map(|(shift, value)| Wide(Wide::from(i128::from(value)).0 << shift));
        ConstantTime::from_integer(&shifted.fold(Wide(Fr::MODULUS), |sum, value| sum + value).0)
    }

    /// Half of a lane's range. Adding it keeps a lane from borrowing from the next.
    fn half(self) -> Wide {
        Wide(BigInt::one() << (self.bits - 1))
    }

    fn halves(self) -> ConstantTime<Fr> {
        let halves = (0..self.count as u32).map(|lane| Wide(self.half().0 << (lane * self.bits)));
        ConstantTime::from_integer(&halves.fold(Wide::default(), |sum, half| sum + half).0)
    }
}

/// `finish` of each coefficient of a·b. No coefficient of `b` exceeds `largest` in magnitude.
pub fn multiply<T: DefaultIsZeroes + Send + Sync>(
    kernels: Kernels,
    a: &Matrix,
    b: &Matrix,
    largest: u64,
    reduction: Reduction,
    finish: impl Fn(Wide) -> T + Sync,
) -> Zeroizing<Vec<T>> {
    let degree = a.ring.degree;
    let size = (2 * a.ring.degree).next_power_of_two();
    let domain = Domain::<Fr>::new(kernels, size).expect("degrees are within the field's roots");
    let bits_of = |magnitude: u128| magnitude.max(1).ilog2() + 1;
    let bits =
        a.ring.modulus.bits() + bits_of(largest.into()) + bits_of((a.columns * degree) as u128);
    let lanes = Lanes { bits, count: (ELEMENT_BITS / bits) as usize };
    let groups = b.columns.div_ceil(lanes.count);

    let transform = |coefficient: &(dyn Fn(usize) -> ConstantTime<Fr> + Sync)| {
        let mut values = scalars::zeros(size);
        values[..degree]
            .iter_mut()
            .enumerate()
            .for_each(|(power, value)| *value = coefficient(power));
        domain.evaluate(ConstantTime::peel_slice_mut(&mut values));
        values
    };
    // Most entries of an encryption's matrix are constants, whose transform is themselves.
    let left = |place: usize| match a.entry(place / a.columns, place % a.columns) {
        entry if entry.iter().all(|&coefficient| coefficient == 0) => Secrets::default(),
        [constant, rest @ ..] if rest.iter().all(|&coefficient| coefficient == 0) => {
            vec![lanes.pack([*constant].into_iter())].into()
        }
        entry => transform(&|power| lanes.pack([entry[power]].into_iter())),
    };
    let right = |place: usize| {
        let columns = (place % groups * lanes.count..b.columns).take(lanes.count);
        transform(&|power| {
            lanes.pack(columns.clone().map(|column| b.entry(place / groups, column)[power]))
        })
    };
    let (left, right) = tasks::join(
        || tasks::map(0..a.rows * a.columns, left),
        || tasks::map(0..b.rows * groups, right),
    );

    let length = if reduction == Reduction::None { 2 * degree } else { degree };
    let half = lanes.half();
    let halves = lanes.halves();
    let mask = (Wide(BigInt::one() << bits) - 1.into()).0;
    let mut product = Zeroizing::new(vec![T::default(); a.rows * b.columns * length]);
    let rows = product.chunks_mut(b.columns * length).zip(left.chunks(a.columns));
    tasks::each(rows, |(row, left)| {
        tasks::each(row.chunks_mut(lanes.count * length).enumerate(), |(group, entries)| {
            let mut sums = scalars::zeros::<Fr>(size);
            for (left, right) in left.iter().zip(right[group..].iter().step_by(groups)) {
                sums.iter_mut()
                    .zip(left.iter().cycle().zip(right.iter()))
                    .for_each(|(sum, (&a, b))| *sum += a * b);
            }
            domain.interpolate(ConstantTime::peel_slice_mut(&mut sums));
            for power in 0..length {
                let sum =
                    if length == degree { sums[power] - sums[degree + power] } else { sums[power] };
                let mut packed = (sum + halves).to_integer();
                for entry in entries.chunks_mut(length) {
                    entry[power] = finish(Wide(packed & mask) - half);
                    packed >>= bits;
                }
            }
        });
    });
    product
}

impl Matrix {
    /// The product with the matrix of these integers, in time independent of them.
    pub fn times_integers(&self, kernels: Kernels, integers: &[i64]) -> Result<Self> {
        let columns = integers.len().div_ceil(self.columns * self.ring.degree);
        let other = Self::from_integers(self.ring, [self.columns, columns], integers)?;
        if self.rows * columns * self.ring.degree > MAX_COEFFICIENTS {
            return Err(Error::input(format!(
                "the product has over {MAX_COEFFICIENTS} coefficients"
            )));
        }
        Ok(self.times(kernels, &other, 1 << 63))
    }

    /// The product in the ring, where no coefficient of `other` exceeds `largest` in magnitude.
    pub(crate) fn times(&self, kernels: Kernels, other: &Self, largest: u64) -> Self {
        let reduce = |integer| self.ring.modulus.divide(integer).1;
        let coefficients = multiply(kernels, self, other, largest, Reduction::Negacyclic, reduce);
        Self { ring: self.ring, rows: self.rows, columns: other.columns, coefficients }
    }
}

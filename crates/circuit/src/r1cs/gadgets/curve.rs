//! Multiples of the generator of a curve over an emulated field, with a table for each byte.
//!
//! Byte i of n selects (byte + 2)·256^i·G, and the top byte's entry takes all the twos off again.
//! Below the top, the sum so far is less than any entry and both are far below the group's order r,
//! so no addition meets equal x. At the top, opposite points would mean n = 0 modulo r. Equal ones
//! would make (n's low bytes) + (twice the twos) − (top byte)·2^248 zero or −r: it is odd, and above −r.

use std::sync::Arc;

use ark_ec::short_weierstrass::{Projective, SWCurveConfig};
use ark_ec::{AdditiveGroup, CurveGroup, PrimeGroup};
use ark_ff::PrimeField;
use num_bigint::BigUint;

use super::emulated::{Emulated, Modulus, limbs_of};
use crate::r1cs::gates::{CELLS, Table};
use crate::r1cs::{Builder, Linear};

/// The bytes of a multiplier.
pub const WINDOWS: usize = 32;

/// The tables for one curve, whose order has from 249 to 256 bits.
pub struct Multiples<F> {
    /// The modulus of its coordinates.
    pub modulus: Modulus,
    /// For each window, the tables that hold the limbs of x and then of y, three beside each byte.
    windows: Vec<Vec<Arc<Table<F>>>>,
}

/// A point whose y is slope·run − rise, which costs nothing until it is needed.
pub struct Multiple<F> {
    /// x, with no more bits than the modulus. It need not be below it.
    pub x: Emulated<F>,
    slope: Emulated<F>,
    run: Emulated<F>,
    rise: Emulated<F>,
}

impl<F: PrimeField> Multiples<F> {
    /// Those of the curve `C`.
    pub fn new<C: SWCurveConfig<BaseField: PrimeField>>() -> Self {
        let (modulus, order): (_, BigUint) =
            (Modulus(C::BaseField::MODULUS.into()), C::ScalarField::MODULUS.into());
        let (mut base, mut twos) = (Projective::<C>::generator(), Projective::<C>::ZERO);
        let windows = (0..WINDOWS).map(|window| {
            let (first, count) = match window + 1 {
                WINDOWS => (-twos, usize::from(order.to_bytes_le()[window]) + 1),
                _ => (base.double(), 256),
            };
            let points = Vec::from_iter(
                std::iter::successors(Some(first), |point| Some(*point + base)).take(count),
            );
            twos += first;
            base = (0..8).fold(base, |base, _| base.double());
            let limbs =
                Vec::from_iter(Projective::normalize_batch(&points).into_iter().map(|point| {
                    [point.x, point.y]
                        .map(|coordinate| limbs_of::<F>(&coordinate.into(), modulus.bits()))
                        .concat()
                }));
            let table = |start: usize| {
                let row = |(byte, limbs): (u64, &Vec<F>)| {
                    std::array::from_fn(|cell| {
                        if cell == 0 {
                            byte.into()
                        } else {
                            limbs.get(start + cell - 1).copied().unwrap_or_default()
                        }
                    })
                };
                Arc::new(Table::new((0..).zip(&limbs).map(row).collect()))
            };
            (0..limbs[0].len()).step_by(CELLS - 1).map(table).collect()
        });
        Self { windows: windows.collect(), modulus }
    }

    /// n·G, for the bytes of n, lowest first. The tables hold each below 256. The caller must hold n odd
    /// and below the group's order, or a slope could be free.
    pub fn multiply(&self, builder: &mut Builder<F>, bytes: &[Linear<F>]) -> Multiple<F> {
        let (modulus, zero) = (&self.modulus, Emulated::constant(&BigUint::ZERO));
        let [x, y] = self.entry(builder, 0, &bytes[0]);
        let first = Multiple { x, slope: zero.clone(), run: zero, rise: y.negated() };
        (1..WINDOWS).fold(first, |sum, window| {
            let [x, y] = self.entry(builder, window, &bytes[window]);
            let (run, rise) = (x.minus(&sum.x), y.plus(&sum.rise));
            let hint =
                (rise.value() - sum.slope.value() * sum.run.value()) * modulus.invert(run.value());
            let slope = builder.scope("slope", |builder| {
                let slope = builder.emulated_hint(modulus, hint);
                builder.require_multiple(
                    modulus,
                    &[[&slope, &run], [&sum.slope, &sum.run]],
                    &rise.negated(),
                );
                slope
            });
            let next = builder.scope("x", |builder| {
                builder.emulated_sum(modulus, &[[&slope, &slope]], &x.plus(&sum.x).negated())
            });
            Multiple { run: x.minus(&next), x: next, slope, rise: y }
        })
    }

    /// Requires `point` to have these coordinates.
    pub fn require_equal(
        &self,
        builder: &mut Builder<F>,
        point: &Multiple<F>,
        [x, y]: &[Emulated<F>; 2],
    ) {
        builder.scope("equal x", |builder| {
            builder.require_multiple(&self.modulus, &[], &point.x.minus(x))
        });
        builder.scope("equal y", |builder| {
            builder.require_multiple(
                &self.modulus,
                &[[&point.slope, &point.run]],
                &point.rise.plus(y).negated(),
            )
        });
    }

    fn entry(&self, builder: &mut Builder<F>, window: usize, byte: &Linear<F>) -> [Emulated<F>; 2] {
        let (bits, tables) = (self.modulus.bits(), &self.windows[window]);
        let limbs = builder.scope("tables", |builder| {
            Vec::from_iter(
                tables.iter().flat_map(|table| builder.look_up::<{ CELLS - 1 }>(table, byte)),
            )
        });
        let mut coordinates = limbs.chunks(bits.div_ceil(super::emulated::LIMB_BITS));
        [(); 2].map(|()| {
            Emulated::from_checked_limbs(
                coordinates.next().expect("the tables hold x and y").to_vec(),
                bits,
            )
        })
    }
}

//! ECDSA's verdict (SEC 1, §4.1.4), bound both ways: a prover can neither pass a bad signature nor deny a good one.
//!
//! Relation:  R = (z/s)·G + (r/s)·Q is finite, and its x is r modulo the order n.
//! Hints:     R; a and b of 129 bits, with b not zero and a·s = b·r; and c, with c·s = b·z.
//! Check:     a·Q + c·G − b·R = 0, which takes half the doublings of r/s (El Housni, 2024).
//! Infinity:  a flag adds s to z, and requires R = G.
//!
//! The sum starts from a point of unknown logarithm, so that an honest prover meets no chord whose ends the
//! rows cannot tell apart. Soundness does not rest on that. A key that was crafted to make such a chord
//! leaves no proof of either verdict.

use std::sync::{Arc, LazyLock};

use ark_bn254::Fr;
use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{AdditiveGroup, AffineRepr, CurveGroup, PrimeGroup};
use ark_ff::{Field, PrimeField};
use num_bigint::{BigInt, BigUint};

use super::chords::{Equation, Point};
use super::{Bit, Emulated, Modulus, limbs_of};
use crate::r1cs::Builder;
use crate::r1cs::gates::Table;

type Integer = Emulated<Fr>;
type Coordinates = [BigUint; 2];

const BITS: usize = 256;
const HALF_BITS: usize = BITS / 2;
/// The bits of a digit of a or b, and of a digit of c. Digits are odd and signed.
const WINDOW: usize = 4;
const GENERATOR_WINDOW: usize = 6;
const GENERATOR_BITS: usize = BITS.next_multiple_of(GENERATOR_WINDOW);

/// NIST's P-256.
pub static P256: LazyLock<Curve> = LazyLock::new(Curve::new::<ark_secp256r1::Config>);
/// secp256k1.
pub static SECP256K1: LazyLock<Curve> = LazyLock::new(Curve::new::<ark_secp256k1::Config>);

/// A curve whose field and prime order have 256 bits.
pub struct Curve {
    equation: Equation,
    order: Modulus,
    generator: Coordinates,
    /// Where the sum starts, and what its doublings make of that.
    offsets: [Coordinates; 2],
    /// For each window of c, the tables of x and of y.
    multiples: Vec<[Arc<Table<Fr>>; 2]>,
    /// u·G + v·Q, unless it is infinity.
    combine: fn([BigUint; 2], Coordinates) -> Option<Coordinates>,
}

/// Integers of 256 bits, whose limbs the caller must hold within their widths.
pub struct Signed {
    /// The signer's x and y.
    pub key: [Integer; 2],
    /// r and s.
    pub signature: [Integer; 2],
    /// z.
    pub digest: Integer,
}

fn coordinates<C: SWCurveConfig<BaseField: PrimeField>>(point: Affine<C>) -> Coordinates {
    [point.x.into(), point.y.into()]
}

fn power(bits: usize) -> BigUint {
    BigUint::from(1u8) << bits
}

impl Curve {
    fn new<C: SWCurveConfig<BaseField: PrimeField>>() -> Self {
        let doubled =
            |point: Projective<C>, times| (0..times).fold(point, |point, _| point.double());
        let seed =
            C::BaseField::from_be_bytes_mod_order(blake3::hash(b"tacit ecdsa offset").as_bytes());
        let start = (0u64..)
            .find_map(|step| {
                Affine::<C>::get_point_from_x_unchecked(seed + C::BaseField::from(step), false)
            })
            .expect("half of all x have a point");
        let end = doubled(start.into(), HALF_BITS - WINDOW).into_affine();

        let half = 1 << (GENERATOR_WINDOW - 1);
        let bases = std::iter::successors(Some(Projective::<C>::generator()), |&base| {
            Some(doubled(base, GENERATOR_WINDOW))
        });
        let odd_multiples = bases.take(GENERATOR_BITS / GENERATOR_WINDOW).flat_map(|base| {
            let twice = base.double();
            std::iter::successors(Some(base), move |&point| Some(point + twice)).take(half)
        });
        let odd_multiples = Projective::normalize_batch(&Vec::from_iter(odd_multiples));
        let tables = |positive: &[Affine<C>]| {
            let negative = positive.iter().rev().map(|&point| -point);
            let points = Vec::from_iter(negative.chain(positive.iter().copied()).map(coordinates));
            [0, 1].map(|axis| coordinate_table(&points, axis))
        };
        Self {
            equation: Equation {
                field: Modulus(C::BaseField::MODULUS.into()),
                a: C::COEFF_A.into(),
                b: C::COEFF_B.into(),
                invert: |value| C::BaseField::from(value).inverse().unwrap_or_default().into(),
            },
            order: Modulus(C::ScalarField::MODULUS.into()),
            generator: coordinates(C::GENERATOR),
            offsets: [start, end].map(coordinates),
            multiples: odd_multiples.chunks(half).map(tables).collect(),
            combine: |[u, v], [x, y]| {
                let key = Affine::<C>::new_unchecked(x.into(), y.into());
                let sum =
                    C::GENERATOR.mul_bigint(u.to_u64_digits()) + key.mul_bigint(v.to_u64_digits());
                Some(sum.into_affine()).filter(|sum| !sum.is_zero()).map(coordinates)
            },
        }
    }

    /// Whether the check `is_enabled` and the signature is valid. With `wants_low_s`, one whose s is above half
    /// the order is not.
    pub fn verify(
        &self,
        builder: &mut Builder<Fr>,
        signed: &Signed,
        wants_low_s: bool,
        is_enabled: Bit,
    ) -> Bit {
        let is_well_formed =
            builder.scope("form", |builder| self.is_well_formed(builder, signed, wants_low_s));
        let is_well_formed = builder.and_bits(is_well_formed, is_enabled);
        let mut harmless = |value: &Integer, otherwise: &BigUint| {
            builder.select_emulated(is_well_formed, value, &Integer::constant(otherwise))
        };
        let signed = Signed {
            key: [0, 1].map(|axis| harmless(&signed.key[axis], &self.generator[axis])),
            signature: signed.signature.each_ref().map(|part| harmless(part, &power(0))),
            digest: signed.digest.clone(),
        };
        let (x, is_infinity) = self.nonce(builder, &signed);
        builder.scope("verdict", |builder| {
            builder.require_below(&self.equation.field, &x);
            let matches = builder.is_multiple(&self.order, &[], &x.minus(&signed.signature[0]));
            let holds = builder.and_bits(matches, !is_infinity);
            builder.and_bits(holds, is_well_formed)
        })
    }

    fn is_well_formed(&self, builder: &mut Builder<Fr>, signed: &Signed, wants_low_s: bool) -> Bit {
        let Signed { key: key @ [x, y], signature: [r, s], .. } = signed;
        let (field, order) = (&self.equation.field.0, &self.order.0);
        let s_bound = if wants_low_s { (order >> 1u8) + 1u8 } else { order.clone() };
        let conditions = [
            builder.is_emulated_below(x, field),
            builder.is_emulated_below(y, field),
            builder.is_emulated_below(r, order),
            builder.is_emulated_below(s, &s_bound),
            !builder.is_emulated_zero(r),
            !builder.is_emulated_zero(s),
            self.equation.with_residual(builder, key, Builder::is_multiple),
        ];
        conditions
            .into_iter()
            .fold(Bit::constant(true), |all, condition| builder.and_bits(all, condition))
    }

    /// The x of R, and whether R is infinity, for a well-formed signature.
    fn nonce(&self, builder: &mut Builder<Fr>, signed: &Signed) -> (Integer, Bit) {
        let (equation, order) = (&self.equation, &self.order);
        let Signed { key, signature: [r, s], digest } = signed;
        let inverse = order.invert(s.value());
        let [u, v] = [digest, r].map(|part| order.reduce(part.value() * &inverse));
        let key_value = key.each_ref().map(|coordinate| equation.field.reduce(coordinate.value()));
        let sum = (self.combine)([u.clone(), v.clone()], key_value);

        let is_infinity = builder.scope("infinity", |builder| builder.private_bit(sum.is_none()));
        let nonce = builder.scope("nonce", |builder| {
            let sum = sum.filter(|_| !is_infinity.value()).unwrap_or(self.generator.clone());
            let hint = sum.map(|value| builder.emulated_hint(&equation.field, value.into()));
            let nonce = [0, 1].map(|axis| {
                builder.select_emulated(
                    is_infinity,
                    &Integer::constant(&self.generator[axis]),
                    &hint[axis],
                )
            });
            equation.with_residual(builder, &nonce, Builder::require_multiple);
            nonce
        });

        let [a_bits, b_bits, c_bits] = builder.scope("scalars", |builder| {
            let [(a_bits, a), (b_bits, b)] = short_ratio(&v, &order.0).map(|value| {
                let bits =
                    hinted_bits(builder, &(value + BigInt::from(power(HALF_BITS))), HALF_BITS + 1);
                let integer =
                    builder.emulated_from_bits(&bits).minus(&Integer::constant(&power(HALF_BITS)));
                (bits, integer)
            });
            builder.quotient(&Fr::ONE.into(), &b.native());
            builder.require_multiple(
                order,
                &[[&a, s], [&b.negated(), r]],
                &Integer::constant(&BigUint::ZERO),
            );

            let residue = order.reduce(b.value() * BigInt::from(u + u8::from(is_infinity.value())));
            let odd = if residue.bit(0) { residue } else { residue + &order.0 };
            let all_ones = power(GENERATOR_BITS) - 1u8;
            let c_bits = hinted_bits(builder, &((odd + &all_ones) >> 1u8).into(), GENERATOR_BITS);
            let half = builder.emulated_from_bits(&c_bits);
            let zero = Integer::constant(&BigUint::ZERO);
            let excess = builder.select_emulated(is_infinity, &b, &zero);
            let c = half.plus(&half).minus(&Integer::constant(&all_ones)).minus(&excess);
            builder.require_multiple(order, &[[&c, s], [&b.negated(), digest]], &zero);
            [a_bits, b_bits, c_bits]
        });

        let terms =
            [(a_bits, Point::new(key.clone())), (b_bits, Point::new(nonce.clone()).negated())];
        let sum = builder.scope("key and nonce", |builder| self.offset_sum(builder, &terms));
        let sum = builder.scope("generator", |builder| self.add_multiple(builder, sum, &c_bits));
        equation.require_equal(builder, &sum, &Point::constant(&self.offsets[1]));
        let [x, _] = nonce;
        (x, is_infinity)
    }

    /// The last offset plus each point times its integer less 2^128. All bits but the lowest are digits
    /// of the next odd number, and a clear lowest bit takes the point off again.
    fn offset_sum(&self, builder: &mut Builder<Fr>, terms: &[(Vec<Bit>, Point); 2]) -> Point {
        let equation = &self.equation;
        let tables = terms.each_ref().map(|(_, point)| self.odd_multiples(builder, point));
        let mut sum = Point::constant(&self.offsets[0]);
        for (step, start) in (1..HALF_BITS).step_by(WINDOW).rev().enumerate() {
            let [first, second] = [0, 1].map(|term| {
                signed_entry(builder, &tables[term], &terms[term].0[start..start + WINDOW])
            });
            if step == 0 {
                sum = equation.add(builder, &sum, &first);
            } else {
                // 2·half + first, as (half + first) + half, needs no y in between.
                let half = (1..WINDOW).fold(sum, |sum, _| equation.double(builder, sum));
                let partial = equation.add(builder, &half, &first);
                sum = equation.add(builder, &partial, &half);
            }
            sum = equation.add(builder, &sum, &second);
        }
        terms.iter().fold(equation.settled(builder, sum), |sum, (bits, point)| {
            let less = equation.add(builder, &sum, &point.negated());
            let less = equation.settled(builder, less);
            Equation::select(builder, bits[0], &sum, &less)
        })
    }

    fn odd_multiples(&self, builder: &mut Builder<Fr>, point: &Point) -> Vec<Point> {
        let equation = &self.equation;
        let twice = equation.double(builder, point.clone());
        let mut multiples = vec![point.clone()];
        for last in 0..(1 << (WINDOW - 1)) - 1 {
            let next = equation.add(builder, &twice, &multiples[last]);
            multiples.push(equation.settled(builder, next));
        }
        multiples
    }

    /// `sum` + c·G, where c + 2^258 − 1 is twice the integer with these bits.
    fn add_multiple(&self, builder: &mut Builder<Fr>, sum: Point, bits: &[Bit]) -> Point {
        bits.chunks(GENERATOR_WINDOW).zip(&self.multiples).fold(sum, |sum, (window, tables)| {
            let key = builder.pack(window);
            let entry = tables.each_ref().map(|table| {
                Integer::from_checked_limbs(builder.look_up::<3>(table, &key).into(), BITS)
            });
            self.equation.add(builder, &sum, &Point::new(entry))
        })
    }
}

fn coordinate_table(points: &[Coordinates], axis: usize) -> Arc<Table<Fr>> {
    let row = |(key, point): (u64, &Coordinates)| {
        let limbs = limbs_of(&point[axis], BITS);
        [key.into(), limbs[0], limbs[1], limbs[2]]
    };
    Arc::new(Table::new((0..).zip(points).map(row).collect()))
}

fn hinted_bits(builder: &mut Builder<Fr>, value: &BigInt, count: usize) -> Vec<Bit> {
    (0..count as u64).map(|place| builder.private_bit(value.bit(place))).collect()
}

/// (2·window − 15)·P, from P's odd multiples.
fn signed_entry(builder: &mut Builder<Fr>, multiples: &[Point], window: &[Bit]) -> Point {
    let (&is_positive, low) = window.split_last().expect("a window has bits");
    let mut chosen = low.iter().fold(multiples.to_vec(), |level, &bit| {
        let bit = builder.xor_bits(bit, !is_positive);
        level.chunks(2).map(|pair| Equation::select(builder, bit, &pair[1], &pair[0])).collect()
    });
    Equation::with_sign(builder, is_positive, chosen.swap_remove(0))
}

/// a and b, below 2^128 in magnitude, with a = b·`value` modulo `order`: Euclid's algorithm, stopped halfway.
fn short_ratio(value: &BigUint, order: &BigUint) -> [BigInt; 2] {
    let mut older = [order.clone().into(), BigInt::ZERO];
    let mut newer: [BigInt; 2] = [value.clone().into(), 1.into()];
    while newer[0].bits() > HALF_BITS as u64 {
        let quotient = &older[0] / &newer[0];
        let next = [0, 1].map(|part| &older[part] - &quotient * &newer[part]);
        older = std::mem::replace(&mut newer, next);
    }
    newer
}

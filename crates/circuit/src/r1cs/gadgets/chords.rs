//! Chords and tangents on a curve of prime order over an emulated field.
//!
//! A chord through equal points would have a free slope, so each one requires its ends to differ in x.
//! A tangent needs no such row, since no point of the curve has y = 0.

use ark_bn254::Fr;
use num_bigint::BigUint;

use super::emulated::total;
use super::{Bit, Emulated, Modulus};
use crate::r1cs::Builder;

type Integer = Emulated<Fr>;

/// y² = x³ + a·x + b, over a field whose modulus has 256 bits.
pub struct Equation {
    pub field: Modulus,
    pub a: BigUint,
    pub b: BigUint,
    /// The inverse of a residue, or zero.
    pub invert: fn(BigUint) -> BigUint,
}

/// A point of the curve. Its y is Σ a·b + `rest`, which costs nothing until it is multiplied.
#[derive(Clone)]
pub struct Point {
    /// From 0 to below 2^256.
    pub x: Integer,
    products: Vec<[Integer; 2]>,
    rest: Integer,
}

fn borrowed(products: &[[Integer; 2]]) -> Vec<[&Integer; 2]> {
    products.iter().map(<[Integer; 2]>::each_ref).collect()
}

impl Point {
    /// The caller must hold it on the curve, with x from 0 to below 2^256.
    pub fn new([x, y]: [Integer; 2]) -> Self {
        Self { x, products: Vec::new(), rest: y }
    }

    pub fn constant(coordinates: &[BigUint; 2]) -> Self {
        Self::new(coordinates.each_ref().map(Integer::constant))
    }

    pub fn negated(&self) -> Self {
        let products = self.products.iter().map(|[a, b]| [a.negated(), b.clone()]).collect();
        Self { x: self.x.clone(), products, rest: self.rest.negated() }
    }

    /// Its y less that of `other`.
    fn rise_from(&self, other: &Self) -> (Vec<[Integer; 2]>, Integer) {
        let other = other.negated();
        ([&self.products[..], &other.products].concat(), self.rest.plus(&other.rest))
    }
}

impl Equation {
    /// y² − x³ − a·x − b, as products and a rest for `judge`.
    pub fn with_residual<T>(
        &self,
        builder: &mut Builder<Fr>,
        [x, y]: &[Integer; 2],
        judge: impl FnOnce(&mut Builder<Fr>, &Modulus, &[[&Integer; 2]], &Integer) -> T,
    ) -> T {
        let quadratic = builder.emulated_sum(&self.field, &[[x, x]], &Integer::constant(&self.a));
        let products = [[y, y], [&quadratic, &x.negated()]];
        judge(builder, &self.field, &products, &Integer::constant(&self.b).negated())
    }

    /// The point, with a y of its own.
    pub fn settled(&self, builder: &mut Builder<Fr>, point: Point) -> Point {
        if point.products.is_empty() {
            return point;
        }
        let y = builder.emulated_sum(&self.field, &borrowed(&point.products), &point.rest);
        Point::new([point.x, y])
    }

    /// p + q, which are required to be neither equal nor opposite. The sum's y is as long as q's and a product.
    pub fn add(&self, builder: &mut Builder<Fr>, p: &Point, q: &Point) -> Point {
        builder
            .scope("distinct ends", |builder| builder.require_incongruent(&self.field, &p.x, &q.x));
        let (products, rest) = p.rise_from(q);
        let slope = self.slope(builder, &borrowed(&products), &rest, &p.x.minus(&q.x));
        self.reflected(builder, slope, q, &p.x)
    }

    pub fn double(&self, builder: &mut Builder<Fr>, point: Point) -> Point {
        let point = self.settled(builder, point);
        let (x, y) = (&point.x, &point.rest);
        let rise = [[&x.plus(x).plus(x), x]];
        let slope = self.slope(builder, &rise, &Integer::constant(&self.a), &y.plus(y));
        self.reflected(builder, slope, &point, x)
    }

    pub fn require_equal(&self, builder: &mut Builder<Fr>, p: &Point, q: &Point) {
        let (products, rest) = p.rise_from(q);
        builder.scope("equal x", |builder| {
            builder.require_multiple(&self.field, &[], &p.x.minus(&q.x))
        });
        builder.scope("equal y", |builder| {
            builder.require_multiple(&self.field, &borrowed(&products), &rest)
        });
    }

    /// One of two settled points.
    pub fn select(
        builder: &mut Builder<Fr>,
        condition: Bit,
        if_set: &Point,
        if_clear: &Point,
    ) -> Point {
        assert!(if_set.products.is_empty() && if_clear.products.is_empty());
        let pairs = [[&if_set.x, &if_clear.x], [&if_set.rest, &if_clear.rest]];
        Point::new(
            pairs.map(|[if_set, if_clear]| builder.select_emulated(condition, if_set, if_clear)),
        )
    }

    /// A settled point if `condition` is set, and else its opposite.
    pub fn with_sign(builder: &mut Builder<Fr>, condition: Bit, point: Point) -> Point {
        assert!(point.products.is_empty());
        Point::new([
            point.x,
            builder.select_emulated(condition, &point.rest, &point.rest.negated()),
        ])
    }

    fn slope(
        &self,
        builder: &mut Builder<Fr>,
        rise: &[[&Integer; 2]],
        rest: &Integer,
        run: &Integer,
    ) -> Integer {
        let inverse = (self.invert)(self.field.reduce(run.value()));
        let hint = self.field.reduce(total(rise, rest)) * inverse;
        let slope =
            builder.scope("slope", |builder| builder.emulated_hint(&self.field, hint.into()));
        builder.require_multiple(&self.field, &[rise, &[[&slope, &run.negated()]]].concat(), rest);
        slope
    }

    /// The opposite of the third point on the line through `point`, which also meets the curve at `other_x`.
    fn reflected(
        &self,
        builder: &mut Builder<Fr>,
        slope: Integer,
        point: &Point,
        other_x: &Integer,
    ) -> Point {
        let x = builder.emulated_sum(
            &self.field,
            &[[&slope, &slope]],
            &point.x.plus(other_x).negated(),
        );
        let mut sum = point.negated();
        sum.products.push([slope, point.x.minus(&x)]);
        Point { x, ..sum }
    }
}

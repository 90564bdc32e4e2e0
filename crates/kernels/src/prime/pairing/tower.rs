//! BN254's field of degree 12, as polynomials in w over Fq2, where w⁶ = ξ = 9 + i.
//!
//! Each coefficient of a product is one sum of products with one reduction, so the tower has few additions.

use ark_bn254::{Fq, Fq2, Fq2Config, Fq6, Fq12};

use crate::prime::field::{Lanes, MAX_LANES, Packed, Quadratic};

/// An element of Fq2.
pub type Complex<P> = Quadratic<Fq2Config, P>;
/// An element of Fq12: the coefficients of 1, w, …, w⁵.
pub type Dodecic<P> = [Complex<P>; 6];
/// An element of Fq6: the coefficients of 1, w² and w⁴.
type Sextic<P> = [Complex<P>; 3];

/// A factor's real part, its imaginary part, and the negation of that.
type Factor<P> = [P; 3];

/// Arithmetic in one packing. Each operation is a call, which keeps the loops above it in cache.
pub struct Tower<P: Packed<Scalar = Fq>> {
    pub lanes: Lanes<P>,
}

/// Implements methods that are compiled for the packing's instructions.
macro_rules! operations {
    ($($(#[$attribute:meta])* $visibility:vis fn $name:ident$([$($generics:tt)*])?(&$self:ident, $($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        $(#[$attribute])*
        #[inline(never)]
        $visibility fn $name$(<$($generics)*>)?(&$self, $($argument: $type),*) -> $result {
            $self.lanes.enter(#[inline(always)] || $body)
        }
    )*};
}

impl<P: Packed<Scalar = Fq>> Tower<P> {
    operations! {
        pub fn add(&self, a: &Complex<P>, b: &Complex<P>) -> Complex<P> { a.add(*b) }
        pub fn sub(&self, a: &Complex<P>, b: &Complex<P>) -> Complex<P> { a.sub(*b) }
        pub fn negate(&self, a: &Complex<P>) -> Complex<P> { a.negate() }
        pub fn mul(&self, a: &Complex<P>, b: &Complex<P>) -> Complex<P> { a.mul(*b) }
        pub fn square(&self, a: &Complex<P>) -> Complex<P> { a.square() }
        pub fn scale(&self, a: &Complex<P>, factor: &P) -> Complex<P> { Complex::new(a.0[0].mul(*factor), a.0[1].mul(*factor)) }

        /// 3·a + 2·b, or 3·a − 2·b.
        fn thrice_and_twice(&self, a: &Complex<P>, b: &Complex<P>, is_sum: bool) -> Complex<P> {
            let both = if is_sum { a.add(*b) } else { a.sub(*b) };
            both.add(both).add(*a)
        }

        fn times_xi(&self, a: &Complex<P>) -> Complex<P> {
            let twice = a.add(*a);
            let four_times = twice.add(twice);
            let nine_times = four_times.add(four_times).add(*a);
            Complex::new(nine_times.0[0].sub(a.0[1]), nine_times.0[1].add(a.0[0]))
        }

        fn factor(&self, a: &Complex<P>) -> Factor<P> { [a.0[0], a.0[1], a.0[1].negate()] }
        fn six_products(&self, a: &[&P; 6], b: [&P; 6]) -> P { P::sum_of_products(*a, b) }
    }

    /// The sum of three products.
    fn dot(&self, [a, b, c]: [&Complex<P>; 3], [x, y, z]: [&Factor<P>; 3]) -> Complex<P> {
        let parts = [&a.0[0], &a.0[1], &b.0[0], &b.0[1], &c.0[0], &c.0[1]];
        let real = self.six_products(&parts, [&x[0], &x[2], &y[0], &y[2], &z[0], &z[2]]);
        Complex::new(real, self.six_products(&parts, [&x[1], &x[0], &y[1], &y[0], &z[1], &z[0]]))
    }

    fn mul_sextic(&self, a: [&Complex<P>; 3], b: [&Complex<P>; 3]) -> Sextic<P> {
        let (x, y, z) = (self.factor(b[0]), self.factor(b[1]), self.factor(b[2]));
        let (xi_y, xi_z) = (self.factor(&self.times_xi(b[1])), self.factor(&self.times_xi(b[2])));
        [self.dot(a, [&x, &xi_z, &xi_y]), self.dot(a, [&y, &x, &xi_z]), self.dot(a, [&z, &y, &x])]
    }

    /// The sum of the even and the odd half.
    fn sum_of_halves(&self, a: &Dodecic<P>) -> Sextic<P> {
        [self.add(&a[0], &a[1]), self.add(&a[2], &a[3]), self.add(&a[4], &a[5])]
    }

    /// By Karatsuba's method, on the even and the odd half.
    pub fn mul_dodecic(&self, a: &Dodecic<P>, b: &Dodecic<P>) -> Dodecic<P> {
        let even = self.mul_sextic([&a[0], &a[2], &a[4]], [&b[0], &b[2], &b[4]]);
        let odd = self.mul_sextic([&a[1], &a[3], &a[5]], [&b[1], &b[3], &b[5]]);
        let both =
            self.mul_sextic(self.sum_of_halves(a).each_ref(), self.sum_of_halves(b).each_ref());
        let crossed = |k: usize| self.sub(&self.sub(&both[k], &even[k]), &odd[k]);
        let first = self.add(&even[0], &self.times_xi(&odd[2]));
        [
            first,
            crossed(0),
            self.add(&even[1], &odd[0]),
            crossed(1),
            self.add(&even[2], &odd[1]),
            crossed(2),
        ]
    }

    /// With halves e and o, and v = w², the even half e² + v·o² is (e + o)(e + v·o) − eo − v·eo.
    pub fn square_dodecic(&self, a: &Dodecic<P>) -> Dodecic<P> {
        let crossed = self.mul_sextic([&a[0], &a[2], &a[4]], [&a[1], &a[3], &a[5]]);
        let shifted = [
            self.add(&a[0], &self.times_xi(&a[5])),
            self.add(&a[2], &a[1]),
            self.add(&a[4], &a[3]),
        ];
        let both = self.mul_sextic(self.sum_of_halves(a).each_ref(), shifted.each_ref());
        let even = |k: usize, lower: &Complex<P>| self.sub(&self.sub(&both[k], &crossed[k]), lower);
        let odd = |k: usize| self.add(&crossed[k], &crossed[k]);
        [
            even(0, &self.times_xi(&crossed[2])),
            odd(0),
            even(1, &crossed[0]),
            odd(1),
            even(2, &crossed[1]),
            odd(2),
        ]
    }

    /// The product with a line, which has the coefficients of 1, w and w³.
    pub fn mul_by_line(&self, f: &Dodecic<P>, line: [&Complex<P>; 3]) -> Dodecic<P> {
        let constant = self.factor(line[0]);
        let linear = [self.factor(line[1]), self.factor(&self.times_xi(line[1]))];
        let cubic = [self.factor(line[2]), self.factor(&self.times_xi(line[2]))];
        std::array::from_fn(|k| {
            let factors = [&constant, &linear[usize::from(k < 1)], &cubic[usize::from(k < 3)]];
            self.dot([&f[k], &f[(k + 5) % 6], &f[(k + 3) % 6]], factors)
        })
    }

    /// The square of an element of the cyclotomic subgroup (Granger and Scott, 2010, §3.2). Over Fq2(w³), that
    /// of A + B·w + C·w² is 3A² − 2Ā + (3w³·C² + 2B̄)·w + (3B² − 2C̄)·w².
    pub fn square_cyclotomic(&self, f: &Dodecic<P>) -> Dodecic<P> {
        let square = |k: usize| {
            let (low, high) = (self.square(&f[k]), self.square(&f[k + 3]));
            let both = self.square(&self.add(&f[k], &f[k + 3]));
            [self.add(&low, &self.times_xi(&high)), self.sub(&self.sub(&both, &low), &high)]
        };
        let (a, b, c) = (square(0), square(1), square(2));
        let squares = [&a[0], &self.times_xi(&c[1]), &b[0], &a[1], &c[0], &b[1]];
        std::array::from_fn(|k| self.thrice_and_twice(squares[k], &f[k], k % 2 == 1))
    }

    /// The power q⁶, which in the cyclotomic subgroup is the inverse.
    pub fn conjugate(&self, f: &Dodecic<P>) -> Dodecic<P> {
        std::array::from_fn(|k| if k % 2 == 0 { f[k] } else { self.negate(&f[k]) })
    }

    /// A value for each lane, and zeros for any that are missing.
    #[inline(never)]
    pub fn load(&self, values: impl Iterator<Item = Fq2>) -> Complex<P> {
        let mut parts = [[Fq::default(); MAX_LANES]; 2];
        for (lane, value) in values.enumerate().take(P::LANES) {
            (parts[0][lane], parts[1][lane]) = (value.c0, value.c1);
        }
        self.lanes.enter(
            #[inline(always)]
            || Complex::new(self.lanes.load(&parts[0]), self.lanes.load(&parts[1])),
        )
    }

    /// The element in every lane.
    pub fn splat(&self, Fq12 { c0: even, c1: odd }: &Fq12) -> Dodecic<P> {
        [even.c0, odd.c0, even.c1, odd.c1, even.c2, odd.c2]
            .map(|value| self.load(std::iter::repeat(value)))
    }

    /// The element of each lane.
    pub fn store(&self, f: &Dodecic<P>) -> impl Iterator<Item = Fq12> + use<P> {
        let mut parts = [[[Fq::default(); MAX_LANES]; 2]; 6];
        self.lanes.enter(
            #[inline(always)]
            || {
                for (place, lanes) in parts.as_flattened_mut().iter_mut().enumerate() {
                    self.lanes.store(f[place / 2].0[place % 2], lanes);
                }
            },
        );
        (0..P::LANES).map(move |lane| {
            let [a, b, c, d, e, f] =
                parts.each_ref().map(|[real, imaginary]| Fq2::new(real[lane], imaginary[lane]));
            Fq12::new(Fq6::new(a, c, e), Fq6::new(b, d, f))
        })
    }
}

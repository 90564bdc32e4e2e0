//! Arithmetic modulo a prime below 2^62, and its negacyclic NTT. No branch or address depends on a residue.
//!
//! Products are Montgomery's, with R = 2^64, and butterflies are Harvey's (2014), which stay below 4q.

use tacit_kernels::words::mask;

/// An odd modulus below 2^62.
#[derive(Clone, Copy)]
pub struct Montgomery {
    pub value: u64,
    /// 1/q modulo R.
    inverse: u64,
    /// R and R², modulo q.
    one: u64,
    square: u64,
}

/// A prime that is 1 modulo 2d.
pub struct Prime {
    pub field: Montgomery,
    /// Place i has R·ψ^bitreverse(i), for the least primitive 2d-th root ψ.
    roots: Vec<u64>,
}

/// `value`, less `bound` if it is no smaller.
#[inline(always)]
fn below(value: u64, bound: u64) -> u64 {
    value.wrapping_sub(bound & mask(value >= bound))
}

impl Montgomery {
    pub fn new(value: u64) -> Self {
        // Newton's step doubles the bits that are right, and an odd number is its own inverse modulo 8.
        let refine =
            |inverse: u64, _| inverse.wrapping_mul(2u64.wrapping_sub(value.wrapping_mul(inverse)));
        let one = value.wrapping_neg() % value;
        let square = (u128::from(one).pow(2) % u128::from(value)) as u64;
        Self { value, inverse: (0..5).fold(value, refine), one, square }
    }

    /// a·b/R below 2q, for any `a` and a reduced `b`.
    #[inline(always)]
    fn lazy_product(self, a: u64, b: u64) -> u64 {
        let (low, high) = a.carrying_mul(b, 0);
        let (_, multiple) = low.wrapping_mul(self.inverse).carrying_mul(self.value, 0);
        high.wrapping_sub(multiple).wrapping_add(self.value)
    }

    /// a·b/R, for any `a` and a reduced `b`.
    #[inline(always)]
    pub fn product(self, a: u64, b: u64) -> u64 {
        below(self.lazy_product(a, b), self.value)
    }

    /// sum + a·b/R, for a reduced `sum` and `b`.
    #[inline(always)]
    pub fn add_product(self, sum: u64, a: u64, b: u64) -> u64 {
        below(sum.wrapping_add(self.product(a, b)), self.value)
    }

    /// a·R, by which [`Self::product`] multiplies plainly.
    #[inline(always)]
    pub fn factor(self, a: u64) -> u64 {
        self.product(a, self.square)
    }

    #[inline(always)]
    pub fn residue(self, integer: i64) -> u64 {
        let minus_radix = (self.value - self.one) & mask(integer < 0);
        self.add_product(minus_radix, integer as u64, self.one)
    }

    /// The power of a factor, as a factor. The exponent is public.
    fn power(self, base: u64, exponent: u64) -> u64 {
        (0..u64::BITS).rev().fold(self.one, |power, bit| {
            let square = self.product(power, power);
            if exponent >> bit & 1 == 1 { self.product(square, base) } else { square }
        })
    }

    /// Miller and Rabin's test. These bases decide it below 2^78, and 3825123056546413051 passes all but the last.
    pub fn is_prime(self) -> bool {
        let (twos, minus_one) = ((self.value - 1).trailing_zeros(), self.value - self.one);
        [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].into_iter().all(|base| {
            let first = self.power(self.factor(base), (self.value - 1) >> twos);
            let squares = std::iter::successors(Some(first), |&x| Some(self.product(x, x)));
            base == self.value
                || first == self.one
                || squares.take(twos as usize).any(|square| square == minus_one)
        })
    }
}

impl Prime {
    /// The degree is a power of two, and `value` a prime that is 1 modulo twice that.
    pub fn new(degree: usize, value: u64) -> Self {
        let field = Montgomery::new(value);
        let powers = |first, ratio| {
            std::iter::successors(Some(first), move |&power| Some(field.product(power, ratio)))
                .take(degree)
        };
        let candidates =
            (2..).map(|base| field.power(field.factor(base), (value - 1) / (2 * degree as u64)));
        let is_primitive = |&root: &u64| field.power(root, degree as u64) == value - field.one;
        let root = { candidates }.find(is_primitive).expect("half of all residues give one");
        // SEAL takes the least, and its keys are stored as transforms.
        let least = powers(field.product(root, 1), field.product(root, root)).min();
        let mut roots = vec![0; degree];
        for (exponent, power) in powers(field.one, field.factor(least.unwrap_or(1))).enumerate() {
            roots[exponent.reverse_bits() >> (usize::BITS - degree.ilog2())] = power;
        }
        Self { field, roots }
    }

    /// Leaves the value at ψ^(2·bitreverse(i) + 1) in place i, below 4q.
    pub fn forward(&self, values: &mut [u64]) {
        let (field, twice) = (self.field, 2 * self.field.value);
        for blocks in (0..values.len().ilog2()).map(|level| 1 << level) {
            let half = values.len() / blocks / 2;
            for (block, &root) in values.chunks_exact_mut(2 * half).zip(&self.roots[blocks..]) {
                let (low, high) = block.split_at_mut(half);
                for (low, high) in low.iter_mut().zip(high) {
                    let (x, y) = (below(*low, twice), field.lazy_product(*high, root));
                    (*low, *high) = (x.wrapping_add(y), x.wrapping_sub(y).wrapping_add(twice));
                }
            }
        }
    }

    /// The reduced coefficients, from values below 2q.
    pub fn backward(&self, values: &mut [u64]) {
        let (field, twice) = (self.field, 2 * self.field.value);
        for blocks in (0..values.len().ilog2()).rev().map(|level| 1 << level) {
            let half = values.len() / blocks / 2;
            // The inverse of a level's root is the negation of its mirror image.
            let roots = self.roots[blocks..2 * blocks].iter().rev();
            for (block, &root) in values.chunks_exact_mut(2 * half).zip(roots) {
                let (low, high) = block.split_at_mut(half);
                for (low, high) in low.iter_mut().zip(high) {
                    let difference = high.wrapping_sub(*low).wrapping_add(twice);
                    *low = below(low.wrapping_add(*high), twice);
                    *high = field.lazy_product(difference, root);
                }
            }
        }
        let scale = field.factor(field.value - (field.value - 1) / values.len() as u64);
        values.iter_mut().for_each(|value| *value = field.product(*value, scale));
    }
}

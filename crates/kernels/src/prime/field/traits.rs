//! What a field and its packings offer the kernels.

use ark_ff::{Field, Fp, MontBackend};
use bytemuck::{Pod, Zeroable};

use super::mask::{MAX_LANES, Mask};
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
use super::vector;

pub type Prime<C, const N: usize> = Fp<MontBackend<C, N>, N>;

/// A field that the kernels work in: any prime field of four or six 64-bit limbs, or its
/// extension by √−1.
pub trait KernelField: Field {
    /// An element as files hold it: x·2^(64·limbs), little-endian, at any alignment.
    type Raw: Pod + Eq + Send + Sync;
    #[doc(hidden)]
    type Narrow: Packed<Scalar = Self, Isa = ()>;
    #[doc(hidden)]
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
    type Short: Packed<Scalar = Self, Isa = vector::Short>;
    #[doc(hidden)]
    #[cfg(target_arch = "x86_64")]
    type Ifma: Packed<Scalar = Self, Isa = vector::Ifma>;

    /// The element as files hold it.
    fn to_raw(&self) -> Self::Raw;

    /// The element, if `raw` is below the modulus.
    fn from_raw(raw: &Self::Raw) -> Option<Self>;

    /// The element, for `raw` that is known to be below the modulus.
    fn from_reduced(raw: &Self::Raw) -> Self;

    /// The Montgomery radix of [`Self::Raw`].
    fn radix() -> Self;

    /// The inverse, or zero for zero.
    fn invert_vartime(&self) -> Self;

    /// The product, by the kernels' own arithmetic.
    #[inline(never)]
    fn times(&self, other: &Self) -> Self {
        Self::from_narrow(self.to_narrow().mul(other.to_narrow()))
    }

    #[doc(hidden)]
    #[inline(always)]
    fn to_narrow(&self) -> Self::Narrow {
        Self::Narrow::splat((), &self.to_raw())
    }

    #[doc(hidden)]
    #[inline(always)]
    fn from_narrow(value: Self::Narrow) -> Self {
        let mut lanes = [[Self::Raw::zeroed()]; MAX_LANES];
        Self::Narrow::scatter([value], &mut lanes);
        Self::from_reduced(&lanes[0][0])
    }
}

/// `LANES` field elements in Montgomery form. A value exists only where its instructions do.
///
/// Results are *reduced*, which need not mean below the modulus. A *lazy* result may only be
/// multiplied.
pub trait Packed: Copy + Send + Sync {
    type Scalar: KernelField;
    /// Proof that the processor has the instructions.
    type Isa: Copy + Send + Sync;
    const LANES: usize;
    /// Whether a value may grow to 64 times the modulus by lazy steps, and still be multiplied.
    const IS_ROOMY: bool = false;
    /// Whether [`Self::mul_by_table`] reads its table.
    const HAS_TABLES: bool = false;

    /// The bits of `x.to_raw()` in a lane stand for x divided by this.
    fn radix_ratio() -> Self::Scalar;

    /// Runs `work`, compiled for the instructions if it is marked `#[inline(always)]`.
    fn enter<R>(isa: Self::Isa, work: impl FnOnce() -> R) -> R;

    /// The bits of `raw` in every lane.
    fn splat(isa: Self::Isa, raw: &Raw<Self>) -> Self;
    /// `K` values, with each lane's bits from its own place. Only `LANES` places are read.
    fn gather<const K: usize>(isa: Self::Isa, places: [&[Raw<Self>; K]; MAX_LANES]) -> [Self; K];
    /// The bits of each lane, below the modulus.
    fn scatter<const K: usize>(values: [Self; K], lanes: &mut [[Raw<Self>; K]; MAX_LANES]);
    /// Swaps lanes with positions, among `LANES` values.
    fn transpose(square: &mut [Self]);

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// If `self` is in the prime field, `other` may hold any bits at all.
    fn mul(self, other: Self) -> Self;
    fn negate(self) -> Self;
    fn zero_lanes(self) -> Mask;
    /// These lanes from `other`, and the rest from `self`.
    fn blend(self, lanes: Mask, other: Self) -> Self;

    #[inline(always)]
    fn square(self) -> Self {
        self.mul(self)
    }

    /// Σ a·b of up to six pairs of reduced values, with one reduction where there is room.
    #[inline(always)]
    fn sum_of_products<const K: usize>(a: [&Self; K], b: [&Self; K]) -> Self {
        one_by_one(a, b)
    }

    /// The sum of the squares of two reduced values.
    #[inline(always)]
    fn sum_of_squares(a: &Self, b: &Self) -> Self {
        Self::sum_of_products([a, b], [a, b])
    }

    /// A table of a factor is that factor times these, one in each lane.
    fn table_weights() -> [Self::Scalar; MAX_LANES] {
        [Self::Scalar::ONE; MAX_LANES]
    }

    /// The product with a `factor` that is the same in all lanes. Its `table` has it at the weight of each limb,
    /// which leaves two steps of the reduction.
    #[inline(always)]
    fn mul_by_table(&self, factor: &Self, _table: &Self) -> Self {
        self.mul(*factor)
    }

    /// The first pass of divisions that share one inversion. It takes the denominator into `product`, and
    /// leaves two values for the second pass. The fraction may be lazy.
    #[inline(always)]
    fn begin_division(numerator: Self, denominator: Self, product: &mut Self) -> [Self; 2] {
        let scaled = numerator.mul(*product);
        *product = denominator.mul(*product);
        [scaled, denominator]
    }

    /// The second pass, in reverse order: the quotient, from the `inverse` of the product up to this one.
    #[inline(always)]
    fn end_division([scaled, denominator]: &[Self; 2], inverse: &mut Self) -> Self {
        let quotient = scaled.mul(*inverse);
        *inverse = denominator.mul(*inverse);
        quotient
    }

    #[inline(always)]
    fn add_lazy(self, other: Self) -> Self {
        self.add(other)
    }

    #[inline(always)]
    fn sub_lazy(self, other: Self) -> Self {
        self.sub(other)
    }
}

pub type Raw<P> = <<P as Packed>::Scalar as KernelField>::Raw;

#[inline(always)]
pub fn one_by_one<P: Packed, const K: usize>(a: [&P; K], b: [&P; K]) -> P {
    let mut sum = a[0].mul(*b[0]);
    for k in 1..K {
        sum = sum.add(a[k].mul(*b[k]));
    }
    sum
}

/// These are loops because `map` is not always inlined into a kernel.
#[inline(always)]
pub fn to_words<const N: usize>(bytes: &[[u8; 8]; N]) -> [u64; N] {
    let mut words = [0; N];
    for (word, bytes) in words.iter_mut().zip(bytes) {
        *word = u64::from_le_bytes(*bytes);
    }
    words
}

#[inline(always)]
pub fn to_bytes<const N: usize>(words: &[u64; N]) -> [[u8; 8]; N] {
    let mut bytes = [[0; 8]; N];
    for (bytes, word) in bytes.iter_mut().zip(words) {
        *bytes = word.to_le_bytes();
    }
    bytes
}

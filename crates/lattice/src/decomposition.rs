//! The digit decomposition of bounded integers. Its digits can make nothing outside the bounds.

use tacit_algebra::group::ScalarField;
use tacit_dlog::digits::Digits;
use tacit_kernels::ConstantTime;

struct Segment<F: ScalarField> {
    count: usize,
    least: i128,
    digits: Digits<F>,
}

pub struct Decomposition<F: ScalarField>(Vec<Segment<F>>);

/// The scalar for any integer.
pub fn scalar<F: ScalarField>(value: i128) -> ConstantTime<F> {
    let magnitude = ConstantTime::from_integer(&integer::<F>(value.unsigned_abs()));
    magnitude.replaced_if(value < 0, -magnitude)
}

fn integer<F: ScalarField>(value: u128) -> F::BigInt {
    let mut integer = F::BigInt::default();
    integer.as_mut()[..2].copy_from_slice(&[value as u64, (value >> 64) as u64]);
    integer
}

impl<F: ScalarField> Decomposition<F> {
    /// Each segment is a number of values, with their least and their greatest.
    pub fn new(segments: impl Iterator<Item = (usize, [i128; 2])>, radix_bits: u32) -> Self {
        let segment = |(count, [least, greatest]): (usize, [i128; 2])| Segment {
            count,
            least,
            digits: Digits::new(integer::<F>(greatest.abs_diff(least)), radix_bits),
        };
        Self(segments.map(segment).collect())
    }

    /// The number of digits.
    pub fn length(&self) -> usize {
        self.0.iter().map(|segment| segment.count * segment.digits.places.len()).sum()
    }

    /// The size of each digit's set.
    pub fn sizes(&self) -> impl Iterator<Item = u16> {
        self.values().flat_map(|segment| segment.digits.places.iter().map(|place| place.size))
    }

    /// The digits of values that are within their bounds, in time independent of them.
    pub fn digits(&self, values: impl Iterator<Item = i128>) -> impl Iterator<Item = u8> {
        self.values().zip(values).flat_map(|(segment, value)| {
            segment.digits.of(integer::<F>((value - segment.least) as u128))
        })
    }

    /// Turns a linear form on the values into one on the digits, and returns its constant term.
    pub fn spread(
        &self,
        mut on_values: &[ConstantTime<F>],
        on_digits: &mut [ConstantTime<F>],
    ) -> ConstantTime<F> {
        let mut on_digits = on_digits.iter_mut();
        let mut constant = ConstantTime::ZERO;
        for segment in &self.0 {
            let on_run =
                on_values.split_off(..segment.count).expect("each value has a coefficient");
            constant +=
                on_run.iter().copied().sum::<ConstantTime<F>>() * scalar::<F>(segment.least);
            for &coefficient in on_run {
                for (place, on_digit) in segment.digits.places.iter().zip(&mut on_digits) {
                    *on_digit = if place.weight == ConstantTime::ONE {
                        coefficient
                    } else {
                        coefficient * place.weight
                    };
                }
            }
        }
        constant
    }

    fn values(&self) -> impl Iterator<Item = &Segment<F>> {
        self.0.iter().flat_map(|segment| std::iter::repeat_n(segment, segment.count))
    }
}

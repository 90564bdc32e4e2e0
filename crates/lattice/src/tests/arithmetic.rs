use super::*;
use crate::modulus::{Modulus, Wide};
use crate::statement::projections_for;

const MODULI: [u128; 9] =
    [2, 3, 8191, 1 << 13, (1 << 32) + 15, (1 << 54) - 33, (1 << 63) + 1, (1 << 64) - 59, 1 << 64];

#[test]
fn division_agrees_with_the_languages() {
    for value in MODULI {
        let (q, mut words) = (value as i128, [0; 600]);
        seeded(1, [i64::MIN, i64::MAX], &mut words);
        let random = words
            .chunks(2)
            .zip((26..126).cycle())
            .map(|(pair, shift)| (i128::from(pair[0]) << 64 | i128::from(pair[1] as u64)) >> shift);
        let edges = [-2, -1, 0, 1, 1 << 30]
            .into_iter()
            .flat_map(|times| [-1, 0, 1, q / 2 - 1, q / 2, q / 2 + 1].map(|rest| times * q + rest));
        for dividend in random.map(|dividend| dividend / 2).chain(edges) {
            let (quotient, rest) = Modulus::new(value).divide(dividend.into());
            assert_eq!(
                (quotient, i128::from(rest)),
                ((dividend + q / 2).div_euclid(q), (dividend + q / 2).rem_euclid(q) - q / 2)
            );
        }
    }
}

#[test]
fn products_agree_with_the_schoolbook() {
    for (modulus, degree, largest) in
        MODULI.into_iter().flat_map(|q| [(q, 4, 1), (q, 13, i64::MAX), (q, 64, 4096)])
    {
        let ring = Ring::new(degree, modulus).unwrap();
        let extreme = |value| move |_, _, entry: &mut [i64]| entry.fill(value);
        for (a, b) in [
            (uniform(ring, [2, 3]), secret(ring, [3, 9], &[[-largest, largest]; 27])),
            (
                Matrix::build(ring, [2, 3], extreme(ring.modulus.centred(0))),
                Matrix::build(ring, [3, 9], extreme(-largest)),
            ),
            (
                Matrix::build(ring, [2, 3], |row, _, entry| entry[0] = -(row as i64)),
                secret(ring, [3, 9], &[[0, largest]; 27]),
            ),
        ] {
            let expected = Matrix::build(ring, [2, 9], |row, column, entry| {
                let mut sums = vec![Wide::default(); degree];
                for (inner, i, j) in
                    (0..3 * degree * degree).map(|n| (n % 3, n / 3 % degree, n / 3 / degree))
                {
                    let term =
                        i128::from(a.entry(row, inner)[i]) * i128::from(b.entry(inner, column)[j]);
                    sums[(i + j) % degree] =
                        sums[(i + j) % degree] + if i + j < degree { term } else { -term }.into();
                }
                entry.iter_mut().zip(sums).for_each(|(to, sum)| *to = ring.modulus.divide(sum).1);
            });
            assert!(a.times(kernels(), &b, largest as u64) == expected, "{modulus} {degree}");
        }
    }
}

#[test]
fn the_number_of_projections_follows_the_least_divisor() {
    assert_eq!(
        [8191, 1 << 64, 3 * 8191, 65521 * 65521, (1 << 54) - 33].map(projections_for),
        [10, 129, 82, 9, 9]
    );
}

#[test]
fn draws_are_uniform() {
    let mut values = [0; 50_000];
    seeded(2, [-2, 2], &mut values);
    assert!(
        (-2..=2).all(|value| values
            .iter()
            .filter(|&&drawn| drawn == value)
            .count()
            .abs_diff(10_000)
            < 400)
    );
}

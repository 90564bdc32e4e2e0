//! MSM, fixed-base multiplication and NTT on every packing, against arkworks.

use ark_bn254::Fr;
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ec::{CurveGroup, PrimeGroup};
use ark_ff::{FftField, Field, PrimeField, UniformRand};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use ark_std::rand::Rng;
use tacit_kernels::{
    ConstantTime, Curve, Domain, FixedBase, Kernels, MsmTable, Point, from_affine, normalize,
    to_affine,
};

/// `aesni` packs as `portable` does.
pub fn packings() -> impl Iterator<Item = Kernels> {
    Kernels::available().into_iter().filter(|kernels| kernels.name() != "aesni")
}

/// Every size of scalar, of either sign, and the digits at the ends of each window's range.
fn mixed_scalar<F: PrimeField>(rng: &mut impl Rng) -> F {
    let magnitude = match rng.gen_range(0..7) {
        0 => F::ZERO,
        1 => F::ONE,
        2 => F::from(rng.r#gen::<u64>() >> rng.gen_range(0..64)),
        3 => F::from(2u64).pow([rng.gen_range(0..250)]) - F::from(rng.gen_range(0..2u64)),
        4 => F::from(2u64).inverse().unwrap(),
        _ => F::rand(rng),
    };
    if rng.r#gen() { magnitude } else { -magnitude }
}

/// Checks an MSM of points with known logarithms, which the fixed-base kernel makes.
fn check_msm<C: Curve>(logarithms: &[C::ScalarField], scalars: &[C::ScalarField]) {
    let generator = Projective::<C>::generator();
    let expected =
        generator * logarithms.iter().zip(scalars).map(|(&a, &b)| a * b).sum::<C::ScalarField>();
    let integers: Vec<_> = scalars.iter().map(|scalar| scalar.into_bigint()).collect();
    for kernels in packings() {
        let mut points = vec![from_affine(&Affine::<C>::identity()); logarithms.len()];
        FixedBase::new(kernels, generator, points.len()).mul_vartime(&mut points, logarithms);
        for (point, logarithm) in points.iter().zip(logarithms).take(12) {
            assert_eq!(to_affine::<C>(point), Some((generator * logarithm).into_affine()));
        }
        assert_eq!(
            kernels.msm_vartime::<C>(&points, &integers),
            expected,
            "{} points on {}",
            points.len(),
            kernels.name()
        );
    }
}

fn check_curve<C: Curve>(lengths: impl IntoIterator<Item = usize>) {
    let mut rng = ark_std::test_rng();
    for length in lengths {
        let mut draw = |kind| -> Vec<C::ScalarField> {
            let one = |_| match kind {
                "random" => C::ScalarField::rand(&mut rng),
                "mixed" => mixed_scalar(&mut rng),
                // Sums of these double, cancel and pass through infinity all the time.
                "tiny" => C::ScalarField::from(rng.gen_range(-2..=2i64)),
                _ => C::ScalarField::ONE,
            };
            (0..length).map(one).collect()
        };
        for (points, scalars) in [
            ("random", "random"),
            ("mixed", "mixed"),
            ("tiny", "tiny"),
            ("tiny", "random"),
            ("one", "one"),
        ] {
            check_msm::<C>(&draw(points), &draw(scalars));
        }
    }
}

#[test]
fn bn254_g1() {
    check_curve::<ark_bn254::g1::Config>((0..=18).chain([63, 64, 65, 1023, 1025, 4095, 4097]));
}

#[test]
fn bn254_g2() {
    check_curve::<ark_bn254::g2::Config>([1, 9, 700]);
}

#[test]
fn secp256k1() {
    check_curve::<ark_secp256k1::Config>([1, 9, 700]);
}

#[test]
fn bls12_381_g1() {
    check_curve::<ark_bls12_381::g1::Config>([1, 9, 700]);
}

/// Doubling reads the coefficient a, which is zero on the curves above.
#[test]
fn secp256r1() {
    check_curve::<ark_secp256r1::Config>([2, 100]);
}

#[test]
fn long_sums_on_any_number_of_threads() {
    let mut rng = ark_std::test_rng();
    let [logarithms, scalars] =
        [(); 2].map(|()| Vec::from_iter((0..70_000).map(|_| mixed_scalar::<Fr>(&mut rng))));
    for threads in [1, 7, 64] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| check_msm::<ark_bn254::g1::Config>(&logarithms, &scalars));
    }
}

#[test]
fn damaged_points_give_no_panic() {
    type G2 = ark_bn254::g2::Config;
    let mut rng = ark_std::test_rng();
    let mut points = vec![Point::<G2>::default(); 300];
    for bytes in bytemuck::cast_slice_mut::<_, [u8; 32]>(&mut points) {
        *bytes = [[0; 32], [0xff; 32], rng.r#gen()][rng.gen_range(0..3)];
    }
    let scalars: Vec<_> = (0..300).map(|_| mixed_scalar::<Fr>(&mut rng).into_bigint()).collect();
    for kernels in packings() {
        assert!(!kernels.msm_vartime::<G2>(&points, &scalars).into_affine().is_on_curve());
    }
}

#[test]
fn transforms_of_every_size() {
    let mut rng = ark_std::test_rng();
    for size in (0..=15).map(|bits| 1usize << bits) {
        let reference = Radix2EvaluationDomain::<Fr>::new(size).unwrap();
        let coset = reference.get_coset(Fr::get_root_of_unity(2 * size as u64).unwrap()).unwrap();
        let [a, b, c] = [size, size - size / 3, size / 2]
            .map(|length| Vec::from_iter((0..length).map(|_| mixed_scalar::<Fr>(&mut rng))));
        let [a_odd, b_odd, c_odd] = [&a, &b, &c].map(|values| coset.fft(&reference.ifft(values)));
        let expected: Vec<_> =
            (0..size).map(|i| (a_odd[i] * b_odd[i] - c_odd[i]).into_bigint()).collect();
        let values = reference.fft(&a);
        let reversed: Vec<_> = (0..size)
            .map(|i| values[i.reverse_bits().unbounded_shr(usize::BITS - size.ilog2())])
            .collect();

        for kernels in packings() {
            let (domain, mut evaluated) = (Domain::<Fr>::new(kernels, size).unwrap(), a.clone());
            domain.evaluate(&mut evaluated);
            assert!(evaluated == reversed, "{size} on {}", kernels.name());
            if size >= 256 {
                let (low, length) = (&a[..size / 4], size / 2);
                let values = reference.fft(low);
                let value = |i: usize| values[i.reverse_bits() >> (usize::BITS - size.ilog2())];
                let expected = Vec::from_iter(
                    (0..2 * length)
                        .map(|i| value(i % length).into_bigint().0.map(u64::to_le_bytes)),
                );
                assert!(
                    *domain.encode(&[low, low], length) == expected,
                    "{size} on {}",
                    kernels.name()
                );
            }
            domain.interpolate(&mut evaluated);
            assert!(evaluated == a, "{size} on {}", kernels.name());
            assert!(
                *domain.product_difference_on_odd_coset([&a, &b, &c]) == expected,
                "{size} on {}",
                kernels.name()
            );
        }
    }
    assert!(
        Domain::<Fr>::new(Kernels::PORTABLE, 1 << 28).is_none()
            && Domain::<Fr>::new(Kernels::PORTABLE, 3).is_none()
    );
    assert_eq!(Fr::GENERATOR, Fr::from(5), "snarkjs takes its roots as powers of 5");
}

#[test]
fn domains_of_three_and_nine_times_a_power_of_two() {
    let mut rng = ark_std::test_rng();
    for size in [3 << 6, 9 << 6, 3 << 7, 9 << 8, 3 << 13] {
        let half_step = Domain::<Fr>::half_step(size).unwrap();
        assert_eq!(half_step.pow([size as u64]), -Fr::ONE);
        assert_ne!(half_step.pow([2 * size as u64 / 3]), Fr::ONE);
        // Sparse polynomials of the full degree, which are quick to evaluate anywhere.
        let polynomials = [(); 3].map(|()| {
            [0, 1, 2, rng.gen_range(0..size), size / 3, size - 1]
                .map(|degree| (half_step.pow([degree as u64]), Fr::rand(&mut rng)))
        });
        let [a, b, c] = polynomials.map(|mut terms| {
            Vec::from_iter((0..2 * size).map(|_| {
                let value: Fr = terms.iter().map(|(_, term)| term).sum();
                terms.iter_mut().for_each(|(step, term)| *term *= *step);
                value
            }))
        });
        let expected =
            Vec::from_iter((1..2 * size).step_by(2).map(|i| (a[i] * b[i] - c[i]).into_bigint()));
        let [a, b, c] = [a, b, c].map(|values| Vec::from_iter(values.into_iter().step_by(2)));
        for kernels in packings() {
            let domain = Domain::<Fr>::new(kernels, size).unwrap();
            let found = domain.product_difference_on_odd_coset([&a, &b, &c]);
            assert!(*found == expected, "{size} on {kernels:?}");
        }
    }
    let sizes = [1, 5, 129, 193, 513, 65_538, 73_729, 98_305].map(Domain::<Fr>::least_size);
    assert_eq!(sizes, [1, 8, 192, 256, 576, 73_728, 98_304, 131_072]);
    assert!(
        [0, 5 << 6, 27 << 6, 3 << 5].iter().all(|&size| Domain::<Fr>::half_step(size).is_none())
    );
}

#[test]
fn constant_time_arithmetic_agrees_with_arkworks() {
    fn check<F: tacit_kernels::KernelField + PrimeField>() {
        use tacit_kernels::ConstantTime;
        let mut rng = ark_std::test_rng();
        for _ in 0..300 {
            let [a, b] = [(); 2].map(|()| mixed_scalar::<F>(&mut rng));
            let (x, y, small) = (ConstantTime(a), ConstantTime(b), rng.r#gen::<u64>());
            assert_eq!([x + y, x - y, x * y, -x].map(|value| value.0), [a + b, a - b, a * b, -a]);
            assert_eq!(
                (x.to_integer(), x.inverse().0),
                (a.into_bigint(), a.inverse().unwrap_or_default())
            );
            assert_eq!([x.replaced_if(false, y), x.replaced_if(true, y)], [x, y]);
            assert_eq!(ConstantTime::<F>::from_u64(small).0, F::from(small));
            let mut integer = F::BigInt::default();
            integer.as_mut().fill(small | 0xffff << 48);
            let reduced = F::from_le_bytes_mod_order(bytemuck::cast_slice(integer.as_ref()));
            assert_eq!(ConstantTime::<F>::from_integer(&integer).0, reduced);
        }
    }
    check::<Fr>();
    check::<ark_secp256k1::Fr>();
    check::<ark_bls12_381::Fq>();
}

#[test]
fn short_sums_tables_and_powers() {
    fn check<C: Curve>() {
        let mut rng = ark_std::test_rng();
        let mut points = Vec::from_iter((0..45).map(|_| Projective::<C>::rand(&mut rng)));
        let independent = normalize(&points);
        // Infinity, a repeat and an opposite, each eight places on so that they meet in a lane.
        (points[3], points[8], points[17]) = (Projective::default(), points[0], -points[9]);
        let dependent = normalize(&points);
        let mut scalars = Vec::from_iter((0..45).map(|_| mixed_scalar::<C::ScalarField>(&mut rng)));
        (scalars[8], scalars[17]) = (scalars[0], scalars[9]);
        let integers = Vec::from_iter(scalars.iter().map(|scalar| scalar.into_bigint()));
        let multiples = |raw: &[Point<C>]| {
            Vec::from_iter(
                raw.iter()
                    .zip(&scalars)
                    .map(|(point, scalar)| to_affine::<C>(point).unwrap() * scalar),
            )
        };

        for kernels in packings() {
            for (raw, multiples) in [&independent, &dependent].map(|raw| (raw, multiples(raw))) {
                for count in [0, 1, 8, 9, 18, 45] {
                    assert_eq!(
                        kernels.sum_vartime::<C>(&raw[..count], &integers[..count]),
                        multiples[..count].iter().sum::<Projective<C>>()
                    );
                }
                for (sums, terms) in [(45, 1), (9, 5), (8, 2), (1, 0)] {
                    let expected = Vec::from_iter((0..sums).map(|sum| {
                        (0..terms).map(|term| multiples[term * sums + sum]).sum::<Projective<C>>()
                    }));
                    let term = |sum, term| (&raw[term * sums + sum], integers[term * sums + sum]);
                    assert!(
                        kernels.short_sums_vartime::<C>(sums, terms, term) == normalize(&expected)
                    );
                }
            }
            let sums = MsmTable::<C>::new(kernels, &independent).sums_vartime(&[
                &integers,
                &[],
                &integers[..7],
            ]);
            assert_eq!(
                sums,
                [45, 0, 7]
                    .map(|count| multiples(&independent)[..count].iter().sum::<Projective<C>>())
            );

            let bases = Vec::from_iter(points.iter().map(|point| point.x));
            for exponent in [&[0][..], &[1], &[0xf0, 0, 0x8000_0000_0000_00ff]] {
                let mut powers = bases.clone();
                kernels.power_each(&mut powers, exponent);
                assert!(powers.into_iter().eq(bases.iter().map(|base| base.pow(exponent))));
            }
        }
    }
    check::<ark_secp256k1::Config>();
    check::<ark_secp256r1::Config>();
}

#[test]
fn sparse_sums_of_every_length() {
    type G1 = ark_bn254::g1::Config;
    let (mut rng, generator) = (ark_std::test_rng(), Projective::<G1>::generator());
    let logarithms = Vec::from_iter((0..40).map(|_| mixed_scalar::<Fr>(&mut rng)));
    let points =
        normalize(&Vec::from_iter(logarithms.iter().map(|logarithm| generator * logarithm)));
    let mut term = |place: usize| {
        let tiny = Fr::from(rng.gen_range(-7..=7i64));
        (rng.gen_range(0..40), [tiny, mixed_scalar(&mut rng)][place % 2])
    };
    let rows = Vec::from_iter(
        (0..30).chain([0, 900, 0]).map(|length| Vec::from_iter((0..length).map(&mut term))),
    );
    let sum = |row: &Vec<(usize, Fr)>| {
        generator * row.iter().map(|&(point, scalar)| logarithms[point] * scalar).sum::<Fr>()
    };
    let expected = normalize(&Vec::from_iter(rows.iter().map(sum)));
    for kernels in packings() {
        let mut sums = vec![points[0]; rows.len()];
        kernels.sparse_sums_vartime::<G1>(&mut sums, &|row, terms| {
            terms.extend(
                rows[row].iter().map(|(point, scalar)| (&points[*point], scalar.into_bigint())),
            );
        });
        assert!(sums == expected, "{kernels:?}");
    }
}

#[test]
fn columns_of_every_length() {
    let mut rng = ark_std::test_rng();
    for (kernels, length) in
        packings().flat_map(|kernels| (0..36).chain([200]).map(move |half| (kernels, 2 * half)))
    {
        let mut scalar = || ConstantTime(mixed_scalar::<Fr>(&mut rng));
        let [a, b, c, d] = [(); 4].map(|()| Vec::from_iter((0..length).map(|_| scalar())));
        let [s, x] = [scalar(), scalar()];
        let columns = kernels.columns();
        let each =
            |entry: &dyn Fn(usize) -> ConstantTime<Fr>| Vec::from_iter((0..length).map(entry));
        let sum = |entry: &dyn Fn(usize) -> ConstantTime<Fr>| each(entry).into_iter().sum();
        let changed = |change: &dyn Fn(&mut [ConstantTime<Fr>])| {
            let mut out = a.clone();
            change(&mut out[..length.max(1) - 1]);
            assert_eq!(out.pop(), a.last().copied());
            out
        };
        let short = |mut column: Vec<_>| column.pop().map_or(Vec::new(), |_| column);
        let odd = &b[..length.max(1) - 1];

        assert_eq!(changed(&|out| columns.scale(out, x, odd)), short(each(&|i| x * b[i])));
        assert_eq!(
            changed(&|out| columns.add_multiple(out, x, odd)),
            short(each(&|i| a[i] + x * b[i]))
        );
        assert_eq!(
            changed(&|out| columns.fold(out, x, odd)),
            short(each(&|i| a[i] + x * (b[i] - a[i])))
        );
        let powers = each(&|i| a[i] + s * x.0.pow([i as u64]) + x * s.0.pow([i as u64]));
        assert_eq!(changed(&|out| columns.add_powers(out, &[[s, x], [x, s]])), short(powers));
        assert_eq!(columns.dot(&a, &b), sum(&|i| a[i] * b[i]));
        assert_eq!(columns.evaluate(&a, &b), each(&|j| sum(&|i| a[i] * b[j].0.pow([i as u64]))));
        let linear = sum(&|i| a[i] * (d[i] - c[i]) + (b[i] - a[i]) * c[i]);
        assert_eq!(
            columns.dot_of_lines([&a, &b], [&c, &d]),
            [linear, sum(&|i| (b[i] - a[i]) * (d[i] - c[i]))]
        );

        let mut folded = a.clone();
        columns.fold_pairs(&mut folded, x);
        let pairs = 0..length / 2;
        assert!(pairs.clone().all(|i| folded[i] == a[2 * i] + x * (a[2 * i + 1] - a[2 * i])));
        let constant = pairs.clone().map(|i| d[i] * (a[2 * i] * b[2 * i] - c[2 * i])).sum();
        let square =
            pairs.map(|i| d[i] * (a[2 * i + 1] - a[2 * i]) * (b[2 * i + 1] - b[2 * i])).sum();
        assert_eq!(columns.weigh_rows([&a, &b, &c], &d[..length / 2]), [constant, square]);
    }
}

#[test]
fn like_sums_are_short_sums() {
    type C = ark_secp256k1::Config;
    const SUMS: usize = 531;
    let mut rng = ark_std::test_rng();
    let step = Projective::<C>::generator();
    let walk =
        std::iter::successors(Some(Projective::<C>::rand(&mut rng)), |&at| Some(at + at + step));
    let independent = normalize(&Vec::from_iter(walk.take(5 * SUMS)));
    let random = [(); 5].map(|()| UniformRand::rand(&mut rng));
    let mixed = [0i64, 1, -1, 1 << 40].map(ark_secp256k1::Fr::from);
    let mixed = [mixed[0], mixed[1], mixed[2], mixed[3], random[0]];
    let (mut with_infinity, mut repeated) = (independent.clone(), independent.clone());
    with_infinity[100] = from_affine(&Affine::<C>::identity());
    (1..5).for_each(|term| repeated[term * SUMS + 100] = independent[100]);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let cases = [
        (&independent, random, 7),
        (&independent, mixed, 7),
        (&with_infinity, random, SUMS),
        (&repeated, random, SUMS),
    ];
    for (points, scalars, left_over) in cases {
        // The first three sums and the last four have scalars of their own.
        let term = |sum: usize, term: usize| {
            let is_like = (3..SUMS - 4).contains(&sum);
            (
                &points[term * SUMS + sum],
                scalars[if is_like { term } else { 4 - term }].into_bigint(),
            )
        };
        let expected = Kernels::fastest().short_sums_vartime::<C>(SUMS, 5, term);
        for kernels in packings() {
            let count = std::sync::atomic::AtomicUsize::new(0);
            let otherwise = |rest: std::ops::Range<usize>| {
                count.fetch_add(rest.len(), std::sync::atomic::Ordering::Relaxed);
                expected[rest].to_vec()
            };
            let found =
                one_thread.install(|| kernels.like_sums_vartime::<C>(SUMS, 5, &term, &otherwise));
            assert!(found == expected, "{kernels:?}");
            assert_eq!(count.into_inner(), left_over);
        }
    }
}

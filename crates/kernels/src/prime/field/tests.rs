//! Every packing against arkworks, lane by lane. A new field joins with one line.

use ark_ff::{AdditiveGroup, Field, UniformRand, Zero};
use bytemuck::Zeroable;

use super::*;
use crate::Kernels;

/// Random values, and those whose limbs in either radix are all zeros or all ones.
fn samples<P: Packed>() -> Vec<P::Scalar> {
    let (mut rng, one) = (ark_std::test_rng(), P::Scalar::ONE);
    let bits = 8 * size_of::<Raw<P>>() as u64 / P::Scalar::extension_degree();
    let raw_one = one.double().pow([bits]).inverse().unwrap();
    let mut values = vec![P::Scalar::ZERO, one, -one];
    for unit in [one, raw_one, raw_one / P::radix_ratio()] {
        for power in
            [0, 29, 52, 64, 104, 145, 156, 192, 232, 252].map(|bits| one.double().pow([bits]))
        {
            values.extend([unit * power, unit * (power - one), -unit * power]);
        }
    }
    values.extend((0..43).map(|_| P::Scalar::rand(&mut rng)));
    values
}

fn check<P: Packed>(lanes: Lanes<P>) {
    let values = samples::<P>();
    let unpack = |packed: P| {
        let mut scalars = vec![P::Scalar::ZERO; P::LANES];
        lanes.store(packed, &mut scalars);
        scalars
    };
    for (a, b) in
        values.chunks(P::LANES).flat_map(|a| values.windows(P::LANES).map(move |b| (a, b)))
    {
        let each = |operation: fn(P::Scalar, P::Scalar) -> P::Scalar| -> Vec<_> {
            a.iter().zip(b).map(|(&a, &b)| operation(a, b)).collect()
        };
        // Negating gives the largest representatives, 2p itself for zero.
        for (x, y) in [
            (lanes.load(a), lanes.load(b)),
            (lanes.load(&each(|a, _| -a)).negate(), lanes.load(&each(|_, b| -b)).negate()),
        ] {
            assert_eq!(unpack(x.add(y)), each(|a, b| a + b));
            assert_eq!(unpack(x.sub(y).negate()), each(|a, b| b - a));
            assert_eq!(unpack(x.mul(y).sub(y.square())), each(|a, b| a * b - b * b));
            assert_eq!(
                unpack(x.add_lazy(y).mul(x.sub_lazy(y)).add(x)),
                each(|a, b| a * a - b * b + a)
            );
            assert_eq!(unpack(P::sum_of_squares(&x, &y)), each(|a, b| a * a + b * b));
            assert_eq!(
                unpack(P::sum_of_products([&x, &y, &x, &y, &x, &y], [&x, &y, &y, &x, &x, &y])),
                each(|a, b| (a * a + b * b + a * b).double())
            );
            assert_eq!(
                x.sub(y).zero_lanes(),
                (0..P::LANES).fold(0, |mask, lane| mask | Mask::from(a[lane] == b[lane]) << lane)
            );
            assert_eq!(
                unpack(x.blend(0b0101_0110, y)),
                Vec::from_iter((0..P::LANES).map(|lane| [a, b][0b0101_0110 >> lane & 1][lane]))
            );
        }
    }
    for a in values.windows(P::LANES) {
        let expected = a.iter().map(Field::inverse).collect::<Option<Vec<_>>>();
        assert_eq!(lanes.invert(lanes.load(a)).map(unpack), expected);
        assert_eq!(unpack(lanes.splat(a[0])), vec![a[0]; P::LANES]);

        let (x, factor) = (lanes.load(a), lanes.splat(a[0]));
        let table = factor.mul(lanes.load(&P::table_weights()));
        let product = x.add_lazy(x).mul_by_table(&factor, &table);
        assert_eq!(unpack(product), Vec::from_iter(a.iter().map(|x| x.double() * a[0])));

        let mut product = lanes.one;
        let fractions =
            [(factor, x), (x.add_lazy(x), x.add_lazy(x))].map(|(numerator, denominator)| {
                P::begin_division(numerator, denominator, &mut product)
            });
        let quotients = lanes.invert(product).map(|mut inverse| {
            assert_eq!(unpack(P::end_division(&fractions[1], &mut inverse)), unpack(lanes.one));
            unpack(P::end_division(&fractions[0], &mut inverse))
        });
        assert_eq!(quotients, a.iter().map(|x| Some(x.inverse()? * a[0])).collect());
    }

    // The largest lazy values give the largest products.
    for bit in 0..250 {
        let mut raw = Raw::<P>::zeroed();
        bytemuck::bytes_of_mut(&mut raw)[bit / 8] = 1 << (bit % 8);
        let small = P::splat(lanes.isa, &raw);
        let square = small.negate().sub_lazy(lanes.zero).square();
        assert_eq!(unpack(square.negate())[0], -unpack(small)[0].square(), "2^{bit}");
    }

    let mut square: Vec<_> =
        values.chunks(P::LANES).take(P::LANES).map(|row| lanes.load(row)).collect();
    P::transpose(&mut square);
    for (column, packed) in square.into_iter().enumerate() {
        assert_eq!(
            unpack(packed),
            Vec::from_iter((0..P::LANES).map(|row| values[row * P::LANES + column]))
        );
    }

    let mut too_large = Raw::<P>::zeroed();
    bytemuck::bytes_of_mut(&mut too_large).fill(0xff);
    assert_eq!(P::Scalar::from_raw(&too_large), None);
    assert!(!unpack(lanes.import(P::splat(lanes.isa, &too_large)))[0].is_zero());
}

macro_rules! suites {
    ($($name:ident: $field:ty),*) => {$(
        #[test]
        fn $name() {
            for kernels in Kernels::available() {
                with_lanes!(kernels, $field, |lanes| check(lanes));
            }
            let mut rng = ark_std::test_rng();
            for value in (0..3000).map(|_| <$field>::rand(&mut rng)) {
                assert_eq!(value.invert_vartime() * value, <$field>::ONE);
            }
        }
    )*};
}
suites!(
    bn254_scalars: ark_bn254::Fr,
    bn254_base: ark_bn254::Fq,
    bn254_extension: ark_bn254::Fq2,
    full_256_bits: ark_secp256k1::Fq,
    six_limbs: ark_bls12_381::Fq
);

/// The suites above run the rows in assembly, wherever the processor has them.
#[test]
fn portable_rows_agree_with_arkworks() {
    fn check<C: MontConfig<N>, const N: usize>()
    where
        Prime<C, N>: KernelField<Raw = [[u8; 8]; N], Narrow = narrow::Narrow<C, N>>,
    {
        let values = samples::<narrow::Narrow<C, N>>();
        for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let product =
                narrow::Narrow::montgomery::<row::Portable, 1>([&a.to_narrow()], [&b.to_narrow()]);
            assert_eq!(Prime::<C, N>::from_narrow(product), *a * b);
        }
    }
    check::<ark_bn254::FqConfig, 4>();
    check::<ark_secp256k1::FqConfig, 4>();
    check::<ark_bls12_381::FqConfig, 6>();
}

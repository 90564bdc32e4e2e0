//! ristretto255 (RFC 9496), on Curve25519 in short Weierstrass form.
//!
//! An element is a point up to those of order 4. With the Montgomery coordinates u = X − A/3 and
//! v = Y, the Edwards point is x = c·u/v and y = (u − 1)/(u + 1), where c² = −(A + 2). Neither
//! direction needs more than the RFC's one inverse square root. Both take variable time.

use ark_curve25519::{Fq, Fr};
use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{AdditiveGroup, CurveConfig};
use ark_ff::{BigInt, BigInteger, Field, MontFp, PrimeField, Zero};
use bytemuck::Zeroable;
use tacit_kernels::{ConstantTime, KernelField, Kernels, Point, SecretBuffer, tasks};
use zeroize::Zeroizing;

use super::{Group, POINTS_PER_TASK};
use crate::element;

const A_THIRD: Fq =
    MontFp!("19298681539552699237261830834781317975544997444273427339909597334652188435537");
const C: Fq =
    MontFp!("6853475219497561581579357271197624642482790079785650197046958215289687604742");
const HALF_C: Fq =
    MontFp!("3426737609748780790789678635598812321241395039892825098523479107644843802371");
/// The Edwards curve's d.
const D: Fq =
    MontFp!("37095705934669439343138083508754565189542113879843219016388785533085940283555");
const ROOT_OF_MINUS_ONE: Fq =
    MontFp!("19681161376707505956807079304988542015446066515923890162744021073123829784752");
/// 1/√(−1 − d).
const ROTATION_SCALE: Fq =
    MontFp!("54469307008909316920995813868745141605393597292927456921205312896311721017578");

/// The base point, and the element that SHA3-512 of its encoding hashes to: the `bulletproofs`
/// crate's bases for a value and its blinding.
const STANDARD_BASES: [u128; 4] = [
    0xe2f2ae0a6abc4e71a884a961c500515f,
    0x58e30b6aa582dd8db6a65945e08d2d76,
    0x8c9240b456a9e6dc65c377a1048d745f,
    0x94a08cdb7f44cbcd7b46f34048871134,
];

/// The group.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Ristretto;

impl Ristretto {
    /// The encodings of the bases of a value and of its blinding.
    pub fn standard_encodings() -> [[u8; 32]; 2] {
        bytemuck::cast(STANDARD_BASES.map(u128::to_be_bytes))
    }

    /// Whether each string encodes an element, with no branch or address that depends on any. Each must be an
    /// even number below the modulus.
    pub fn are_encodings(kernels: Kernels, strings: &[[u8; 32]]) -> Zeroizing<Vec<bool>> {
        type Secret = ConstantTime<Fq>;
        let is_zero = |value: Secret| value.0.0.0.iter().fold(0, |any, limb| any | limb) == 0;
        let is_odd = |value: Secret| value.to_integer().0[0] & 1 == 1;
        let mut parts = SecretBuffer::filled(strings.len(), [Secret::ZERO; 5]);
        let mut roots = SecretBuffer::filled(strings.len(), Fq::ZERO);
        for ((string, parts), root) in strings.iter().zip(parts.iter_mut()).zip(roots.iter_mut()) {
            let s = Secret::from_integer(&BigInt(bytemuck::cast(*string)));
            let square = s * s;
            let (below, above) = (Secret::ONE - square, Secret::ONE + square);
            let above_squared = above * above;
            let v = -(below * below * D) - above_squared;
            *parts = [s, below, above, v, v * above_squared];
            *root = parts[4].0;
        }
        kernels.power_each(&mut roots, (Fq::MODULUS >> 3).as_ref());
        let judge = |(&[s, below, above, v, radicand], &root): (&[Secret; 5], &Fq)| {
            let unit = radicand * root * root;
            let (is_one, is_minus_one) = (is_zero(unit - Secret::ONE), is_zero(unit + Secret::ONE));
            let root = Secret::from(root)
                .replaced_if(is_minus_one, Secret::from(root) * ROOT_OF_MINUS_ONE);
            let (x, y) = ((s + s) * root * above, below * root * root * above * v);
            (is_one | is_minus_one) & !is_zero(y) & !is_odd(x.replaced_if(is_odd(x), -x) * y)
        };
        Zeroizing::new(parts.iter().zip(roots.iter()).map(judge).collect())
    }
}

impl CurveConfig for Ristretto {
    type BaseField = Fq;
    type ScalarField = Fr;
    const COFACTOR: &[u64] = &[8];
    const COFACTOR_INV: Fr =
        MontFp!("2713877091499598330239944961141122840321418634767465352250731601857045344121");
}

impl SWCurveConfig for Ristretto {
    const COEFF_A: Fq =
        MontFp!("19298681539552699237261830834781317975544997444273427339909597334573241639236");
    const COEFF_B: Fq =
        MontFp!("55751746669818908907645289078257140818241103727901012315294400837956729358436");
    const GENERATOR: Affine<Self> = Affine::new_unchecked(
        MontFp!("19298681539552699237261830834781317975544997444273427339909597334652188435546"),
        MontFp!("43114425171068552920764898935933967039370386198203806730763910166200978582548"),
    );
    type ZeroFlag = ();
}

impl Group for Ristretto {
    const NAME: &'static str = "ristretto255";
    const POINT_BYTES: usize = 32;
    const STORED_TABLES: &'static [(usize, usize, u128)] = &[
        (64, 7, 0x05aca82866d47b73f19c5d1818248135),
        (128, 8, 0xd30ef04d0c5366aaaadcfb5272d03d09),
        (256, 8, 0x97e23cbdd3182c71edf12cbad7f48f4d),
        (512, 9, 0x165c4a543ac9befeb68bcdc2d025f5a1),
    ];

    fn encode(kernels: Kernels, points: &[Point<Self>]) -> Vec<u8> {
        let encodings =
            tasks::map(points.chunks(POINTS_PER_TASK), |points| encode(kernels, points)).concat();
        bytemuck::cast_slice(&encodings).to_vec()
    }

    fn decode_each(kernels: Kernels, bytes: &[u8]) -> Vec<Option<Point<Self>>> {
        tasks::map(bytes.chunks(32 * POINTS_PER_TASK), |bytes| decode(kernels, bytes)).concat()
    }

    fn shape_candidate(bytes: &mut [u8]) {
        (bytes[0], bytes[31]) = (bytes[0] & 0xfe, bytes[31] & 0x7f);
    }

    fn standard_bases(kernels: Kernels) -> Option<[Point<Self>; 2]> {
        Self::decode(kernels, Self::standard_encodings().as_flattened()).ok()?.try_into().ok()
    }

    fn is_identity(point: &Projective<Self>) -> bool {
        point.double().double().is_zero()
    }
}

fn is_negative(value: Fq) -> bool {
    value.into_bigint().is_odd()
}

fn negated_if(value: Fq, condition: bool) -> Fq {
    if condition { -value } else { value }
}

/// 1/√value, of either sign, for each square that is not zero.
fn inverse_roots(kernels: Kernels, values: &[Fq]) -> Vec<Option<Fq>> {
    // With r = value^((p − 5)/8), value·r² is a fourth root of unity, and ±1 for a square.
    let mut roots = values.to_vec();
    kernels.power_each(&mut roots, (Fq::MODULUS >> 3).as_ref());
    let adjust = |(root, value): (Fq, &Fq)| match root.square() * value {
        unit if unit == Fq::ONE => Some(root),
        unit if unit == -Fq::ONE => Some(root * ROOT_OF_MINUS_ONE),
        _ => None,
    };
    roots.into_iter().zip(values).map(adjust).collect()
}

fn decode(kernels: Kernels, bytes: &[u8]) -> Vec<Option<Point<Ristretto>>> {
    let parts = Vec::from_iter(bytes.chunks(32).map(|bytes| {
        let s = element::from_le_bytes::<Fq>(bytes).filter(|_| bytes[0] & 1 == 0)?;
        let square = s.square();
        let (below, above) = (Fq::ONE - square, Fq::ONE + square);
        Some([s, below, above, -(D * below.square()) - above.square()])
    }));
    let radicands = Vec::from_iter(
        parts.iter().map(|parts| parts.map_or(Fq::ZERO, |[_, _, above, v]| v * above.square())),
    );
    let points = parts.into_iter().zip(inverse_roots(kernels, &radicands)).map(|(parts, root)| {
        let [s, below, above, v] = parts?;
        let root = root?;
        if s.is_zero() {
            return Some(Point::<Ristretto>::zeroed());
        }
        // The root's sign is chosen to make x = 2s/√v not negative, so 1/x = √v/2s.
        let half_x = s * root * above;
        let half_x = negated_if(half_x, is_negative(half_x.double()));
        let y = below * root.square() * above * v;
        // Adding the point of order 2 turns u = 1/s² into s².
        (!y.is_zero() && !is_negative(half_x.double() * y))
            .then(|| [(above - Fq::ONE + A_THIRD).to_raw(), (-HALF_C * half_x * v).to_raw()])
    });
    points.collect()
}

fn encode(kernels: Kernels, points: &[Point<Ristretto>]) -> Vec<[u64; 4]> {
    // Infinity has v = 0, which gives a zero radicand as every point of order up to 4 does.
    let extended = Vec::from_iter(points.iter().map(|[x, y]| {
        let u = Fq::from_reduced(x) - A_THIRD;
        let v = Fq::from_reduced(y);
        let (scaled, above, below) = (C * u, u + Fq::ONE, u - Fq::ONE);
        let [x, y, z, t] = [scaled * above, below * v, above * v, scaled * below];
        [x, y, z, t, (z + y) * (z - y), x * y]
    }));
    let radicands = Vec::from_iter(extended.iter().map(|[.., u1, u2]| u2.square() * u1));
    let encodings = extended.into_iter().zip(inverse_roots(kernels, &radicands)).map(
        |([x, y, z, t, u1, u2], root)| {
            let root = root.unwrap_or_default();
            let (first, second) = (root * u1, root * u2);
            let z_inverse = first * second * t;
            let (x, y, denominator) = if is_negative(t * z_inverse) {
                (y * ROOT_OF_MINUS_ONE, x * ROOT_OF_MINUS_ONE, first * ROTATION_SCALE)
            } else {
                (x, y, second)
            };
            let s = denominator * (z - negated_if(y, is_negative(x * z_inverse)));
            negated_if(s, is_negative(s)).into_bigint().0
        },
    );
    encodings.collect()
}

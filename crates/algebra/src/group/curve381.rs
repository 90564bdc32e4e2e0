//! y² = x³ − 3x + b, whose order is the modulus of BLS12-381's coordinates.
//!
//! Its twist has no security, so a point is always decompressed. The encoding is that of BLS12-381's
//! G1, without the identity: x, big-endian, under the bits 1, 0, and whether y is the larger root.

#![allow(unexpected_cfgs, reason = "arkworks's macro names a feature of its own")]

use ark_ec::CurveConfig;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{Field, Fp384, MontBackend, MontConfig, MontFp};
use tacit_kernels::{KernelField, Kernels, Point};

use super::Group;
use super::weierstrass::solve;
use crate::element;

const FLAGS: u8 = 0xe0;
const IS_COMPRESSED: u8 = 0x80;
const IS_LARGER: u8 = 0x20;

#[doc(hidden)]
#[derive(MontConfig)]
#[modulus = "4002409555221667393417789825735904156556882819939007885331084640855255749124637005630386035533228886899288267778471"]
#[generator = "3"]
pub struct Coordinates;

type Fp = Fp384<MontBackend<Coordinates, 6>>;

/// The group.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Curve381;

impl CurveConfig for Curve381 {
    type BaseField = Fp;
    type ScalarField = ark_bls12_381::Fq;
    const COFACTOR: &[u64] = &[1];
    const COFACTOR_INV: Self::ScalarField = Self::ScalarField::ONE;
}

impl SWCurveConfig for Curve381 {
    const COEFF_A: Fp = MontFp!("-3");
    const COEFF_B: Fp = MontFp!(
        "206865206713897050600984886655328422009972122431554793180902364880605424947373669153361728150862714350743355789553"
    );
    /// No proof uses it.
    const GENERATOR: Affine<Self> = Affine::new_unchecked(
        Fp::ONE,
        MontFp!(
            "888276673490761379831496397097542750146695588136250306376294382023567269637349853875399774184745157891379039896774"
        ),
    );
    type ZeroFlag = ();
}

impl Group for Curve381 {
    const NAME: &'static str = "curve381";
    const POINT_BYTES: usize = 48;
    const HAS_BIG_ENDIAN_SCALARS: bool = true;

    /// The identity comes out as x = 0, which is not on the curve.
    fn encode(_: Kernels, points: &[Point<Self>]) -> Vec<u8> {
        let encodings = points.iter().flat_map(|point| {
            let [x, y] = point.each_ref().map(Fp::from_reduced);
            let mut bytes = element::to_be_bytes(x);
            bytes[0] |= IS_COMPRESSED | if y > -y { IS_LARGER } else { 0 };
            bytes
        });
        encodings.collect()
    }

    fn decode_each(kernels: Kernels, bytes: &[u8]) -> Vec<Option<Point<Self>>> {
        let parsed = Vec::from_iter(bytes.chunks(Self::POINT_BYTES).map(|bytes| {
            let x = element::from_be_bytes::<Fp>(&[&[bytes[0] & !FLAGS], &bytes[1..]].concat())?;
            (bytes[0] & FLAGS & !IS_LARGER == IS_COMPRESSED)
                .then_some((x, bytes[0] & IS_LARGER != 0))
        }));
        let roots =
            solve::<Self>(kernels, parsed.iter().map(|parsed| parsed.unwrap_or_default().0));
        let points = parsed.into_iter().zip(roots).map(|(parsed, y)| {
            let (x, is_larger) = parsed?;
            let y = y?;
            Some([x.to_raw(), if (y > -y) == is_larger { y } else { -y }.to_raw()])
        });
        points.collect()
    }

    fn shape_candidate(bytes: &mut [u8]) {
        bytes[0] = bytes[0] & (IS_LARGER | !FLAGS) | IS_COMPRESSED;
    }
}

//! Powers of a secret τ.

use ark_bn254::{Fr, G1Projective, G2Affine};
use ark_ec::{AffineRepr, CurveGroup, PrimeGroup};
use bytemuck::{TransparentWrapper, Zeroable};
use tacit_algebra::group::Bn254;
use tacit_algebra::{element, scalars};
use tacit_core::Result;
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_kernels::{FixedBase, Kernels, normalize, to_affine};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::{Point, Scalar};

/// Whether e(a, G2) = e(b, τ·G2).
pub fn is_tau_times(kernels: Kernels, a: G1Projective, b: G1Projective, tau: G2Affine) -> bool {
    let points = normalize(&[a, -b]);
    let [a, b] = [0, 1]
        .map(|place| to_affine::<Bn254>(&points[place]).expect("the kernels' points are reduced"));
    kernels.pairings_cancel(&[(a, G2Affine::generator()), (b, tau)])
}

pub fn local_powers(kernels: Kernels, count: usize) -> Result<(Vec<Point>, G2Affine)> {
    let _phase = info_span!("powers").entered();
    let mut random = Hedged::new(&Transcript::new("tacit honk setup 1"), &[])?;
    let tau = Zeroizing::new(element::sample::<Fr>(|bytes| random.fill(bytes)));
    let exponents = Zeroizing::new(scalars::geometric(Scalar::ONE, (*tau).into(), count));
    let mut powers = vec![Point::zeroed(); count];
    FixedBase::new(kernels, G1Projective::generator(), count)
        .mul_vartime(&mut powers, Scalar::peel_slice(&exponents));
    Ok((powers, (G2Affine::generator() * *tau).into_affine()))
}

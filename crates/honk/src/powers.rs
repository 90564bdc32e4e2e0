//! Powers of a secret τ, and the checks that they are such.

use ark_bn254::{Fr, G1Affine, G1Projective, G2Affine};
use ark_ec::{AffineRepr, CurveGroup, PrimeGroup};
use ark_ff::BigInt;
use bytemuck::{TransparentWrapper, Zeroable};
use tacit_algebra::group::{Bn254, Sums};
use tacit_algebra::{element, points, scalars};
use tacit_core::bytes::Reader;
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_kernels::{FixedBase, Kernels, from_affine, normalize, to_affine};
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

/// Reads τ in G2. Anyone knows that of a ceremony with no contribution.
pub(crate) fn read_tau(reader: &mut Reader<'_>) -> Result<G2Affine> {
    let start = reader.clone();
    let tau = points::read(reader, "τ in G2")?;
    if [G2Affine::identity(), G2Affine::generator(), -G2Affine::generator()].contains(&tau) {
        return Err(start
            .error("τ is 0 or ±1, so anyone can forge proofs")
            .with_help("run `snarkjs powersoftau contribute`"));
    }
    Ok(tau)
}

/// Checks that `powers` are the generator times 1, τ, τ² and so on.
pub(crate) fn check_powers(kernels: Kernels, powers: &[Point], tau: G2Affine) -> Result<()> {
    let _phase = info_span!("powers' check").entered();
    if let Some((index, fault)) = points::first_off_curve::<Bn254>(powers) {
        return Err(Error::input(format!("the file is corrupt: power {index} of τ {fault}")));
    }
    let mut halves = vec![[0u64; 2]; powers.len() - 1];
    Hedged::new(&Transcript::new("tacit honk powers 1"), &[])?
        .fill(bytemuck::cast_slice_mut(&mut halves));
    let weights = Vec::from_iter(halves.into_iter().map(|[low, high]| BigInt([low, high, 0, 0])));
    let [lower, higher] = [0, 1]
        .map(|start| Bn254::sum_vartime(kernels, &powers[start..][..weights.len()], &weights));
    if powers[0] != from_affine(&G1Affine::generator())
        || !is_tau_times(kernels, higher, lower, tau)
    {
        return Err(Error::input("the file is corrupt: its points are not the powers of one τ"));
    }
    Ok(())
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

//! The checks of a proving key that are too slow to make on every load.

use ark_bn254::{G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::BigInt;
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, progress};
use tacit_kernels::{Curve, Kernels, Point};
use tracing::info_span;

use crate::ProvingKey;
use crate::points::{self, G1, G2};

/// The least prime factor of G2's cofactor is 10,069. So a sum with random 13-bit weights hides a
/// point outside the subgroup with probability 2^−13, and ten such sums with 2^−130.
const WEIGHT_BITS: u32 = 13;
const ROUNDS: usize = 10;

impl ProvingKey {
    /// Checks that every point is in its group, and that β, δ and the B points agree between G1
    /// and G2. It cannot show that the points encode the rows, or that the secrets are gone.
    pub fn check_fully(&self, kernels: Kernels) -> Result<()> {
        let _phase = info_span!("key check").entered();
        let queries = self.queries();
        for (name, points) in [
            ("A", queries.a),
            ("B in G1", queries.b_g1),
            ("the private wires", queries.private),
            ("the quotient", queries.quotient),
        ] {
            check_on_curve::<G1>(name, points)?;
        }
        check_on_curve::<G2>("B in G2", queries.b_g2)?;

        let corrupt = |cause: &str| Error::input(format!("the key is corrupt: {cause}"));
        let agree = |g1: G1Affine, g2: G2Affine| {
            kernels.pairings_cancel(&[(g1, G2Affine::generator()), (-G1Affine::generator(), g2)])
        };
        if !agree(self.head.beta_g1, self.verifying_key().beta)
            || !agree(self.head.delta_g1, self.verifying_key().delta)
        {
            return Err(corrupt("β or δ differs between G1 and G2"));
        }

        let mut random = Hedged::new(&Transcript::new("tacit groth16 key check 1"), &[])?;
        let mut draws = vec![0u16; self.head.wires];
        progress::expect(ROUNDS);
        for _ in 0..ROUNDS {
            random.fill(bytemuck::cast_slice_mut(&mut draws));
            let weights: Vec<BigInt<4>> =
                draws.iter().map(|draw| (draw % (1 << WEIGHT_BITS)).into()).collect();
            let g2 = points::check(kernels.msm_vartime::<G2>(queries.b_g2, &weights).into_affine());
            let g2 = g2.map_err(|fault| corrupt(&format!("a point of B in G2 {fault}")))?;
            if !agree(kernels.msm_vartime::<G1>(queries.b_g1, &weights).into_affine(), g2) {
                return Err(corrupt("a point of B differs between G1 and G2"));
            }
            progress::advance(1);
        }
        Ok(())
    }
}

fn check_on_curve<C: Curve>(name: &str, points: &[Point<C>]) -> Result<()> {
    match tacit_algebra::points::first_off_curve::<C>(points) {
        None => Ok(()),
        Some((index, fault)) => {
            Err(Error::input(format!("the key is corrupt: point {index} of {name} {fault}")))
        }
    }
}

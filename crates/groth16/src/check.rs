//! The checks of a proving key that are too slow to make on every load.

use ark_bn254::{G1Affine, G2Affine};
use ark_ec::AffineRepr;
use tacit_core::{Error, Result};
use tacit_kernels::{Curve, Kernels, Point};
use tacit_ptau::checks::{self, has_one_ratio, weighted};
use tracing::info_span;

use crate::ProvingKey;
use crate::points::{Fault, G1, G2};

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

        if !checks::are_in_subgroup(kernels, queries.b_g2)? {
            return Err(corrupt(format!("a point of B in G2 {}", Fault::Subgroup)));
        }

        let agree = |g1, g2| {
            has_one_ratio(kernels, [G1Affine::generator(), g1], [G2Affine::generator(), g2])
        };
        if !agree(self.head.beta_g1, self.verifying_key().beta)
            || !agree(self.head.delta_g1, self.verifying_key().delta)
        {
            return Err(corrupt("β or δ differs between G1 and G2"));
        }
        let weights = checks::weights(self.head.wires)?;
        if !agree(
            weighted(kernels, queries.b_g1, &weights),
            weighted(kernels, queries.b_g2, &weights),
        ) {
            return Err(corrupt("a point of B differs between G1 and G2"));
        }
        Ok(())
    }
}

pub(crate) fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("the key is corrupt: {cause}"))
}

fn check_on_curve<C: Curve>(name: &str, points: &[Point<C>]) -> Result<()> {
    let fault = tacit_algebra::points::first_off_curve::<C>(points);
    fault.map_or(Ok(()), |(index, fault)| Err(corrupt(format!("point {index} of {name} {fault}"))))
}

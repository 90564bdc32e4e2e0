//! The powers that a key needs, checked.

use ark_bn254::{G1Affine, G2Affine};
use ark_ec::AffineRepr;
use tacit_core::{Result, progress};
use tacit_kernels::{Kernels, Point, from_affine};
use tracing::info_span;

use crate::checks::{check_powers, check_powers_in_g2, corrupt};
use crate::file::{ALPHA, BETA, BETA_IN_G2, TAU, TAU_IN_G2};
use crate::{G1, G2, Ptau, Secrets};

/// So many are checked even for a smaller circuit, which takes a few hundredths of a second.
const FEWEST_CHECKED: usize = 1 << 14;

/// What a Groth16 key on a domain of n points is made from.
pub struct Powers {
    /// 2n powers of τ, or one fewer from a file that has no more.
    pub tau: Vec<Point<G1>>,
    /// n powers of τ.
    pub tau_in_g2: Vec<Point<G2>>,
    /// α times n powers of τ.
    pub alpha: Vec<Point<G1>>,
    /// β times n powers of τ.
    pub beta: Vec<Point<G1>>,
    /// The first of each.
    pub secrets: Secrets,
}

impl Ptau {
    /// The first `count` powers in G1, and τ in G2.
    pub fn powers_of_tau(
        &self,
        kernels: Kernels,
        count: usize,
    ) -> Result<(Vec<Point<G1>>, G2Affine)> {
        self.require_power(count.ilog2())?;
        self.history(kernels)?;
        let _phase = info_span!("checking the powers").entered();
        let checked = count.max(FEWEST_CHECKED).min(self.available());
        let mut powers =
            self.named(self.checked(kernels, TAU, "τ", checked, G1Affine::generator()))?;
        powers.truncate(count);
        Ok((powers, self.head.tau))
    }

    /// The powers for a domain of so many points, a power of two from 2 on.
    pub fn powers(&self, kernels: Kernels, domain: usize) -> Result<Powers> {
        self.require_power(domain.ilog2())?;
        let secrets = self.history(kernels)?.secrets;
        let _phase = info_span!("checking the powers").entered();
        progress::expect(4);
        let read = || {
            let Secrets { in_g1: [tau, alpha, beta], in_g2: [_, beta_in_g2] } = secrets;
            if self.points::<Point<G2>>(BETA_IN_G2, 0..1)? != [from_affine(&beta_in_g2)] {
                return Err(corrupt("its β is not that of its last contribution"));
            }
            let tau_in_g2 = self.points(TAU_IN_G2, 0..domain)?;
            check_powers_in_g2(kernels, &tau_in_g2, tau)?;
            progress::advance(1);
            Ok(Powers {
                tau: self.checked(
                    kernels,
                    TAU,
                    "τ",
                    self.available().min(2 * domain),
                    G1Affine::generator(),
                )?,
                tau_in_g2,
                alpha: self.checked(kernels, ALPHA, "α·τ", domain, alpha)?,
                beta: self.checked(kernels, BETA, "β·τ", domain, beta)?,
                secrets,
            })
        };
        self.named(read())
    }

    /// The bytes after the last power in G1, which snarkjs takes for one more.
    pub fn bytes_after_powers(&self) -> Result<Point<G1>> {
        Ok(self.named(self.points(TAU, self.available()..self.available() + 1))?[0])
    }

    fn available(&self) -> usize {
        (2 << self.head.power) - 1
    }

    fn checked(
        &self,
        kernels: Kernels,
        section: u32,
        name: &str,
        count: usize,
        first: G1Affine,
    ) -> Result<Vec<Point<G1>>> {
        let powers = self.points(section, 0..count)?;
        check_powers(kernels, name, &powers, first, self.head.tau)?;
        progress::advance(1);
        Ok(powers)
    }
}

//! QESA: knowledge of a solution to quadratic equations.
//!
//! Relation:  wᵀ·Γ_i·w = 0 for every i, with w_0 = 1.
//! Messages:  C1 = ⟨w, G⟩; then x, which gives Γ = Σ xⁱ·Γ_i + J, and β, which scales G_0.
//!            C2 = ⟨Γw, H⟩; then σ, which gives s_i = σ^(i+1), and μ. An inner-product argument follows.
//! Checks:    ⟨w − s, μ·(Γw + Γᵀs)⟩ = −μ·⟨s, Γᵀs⟩, over C1 + μ·C2 moved by the public vectors.
//! Soundness: O(length + equations) over the group's order. β forces w_0 = 1, s forces C2 to hold Γw,
//!            and μ keeps C2 from changing w.
//! Hiding:    statistical. J is antisymmetric on random slots of w, so it hides C2 and changes no value.
//!
//! It is the protocol QESA_ZK of Hoffmann, Klooß and Rupp (CCS 2019, ePrint 2019/944).

pub mod committed;
mod equations;
mod layout;
pub mod rows;

pub use equations::{Equations, LinearForm, Operands, Product, Quadratic};
pub use layout::{Layout, Mode};
use tacit_algebra::argument::{Basis, Coins, Prover, Rejection, Verifier};
use tacit_algebra::generators::{Side, Sum};
use tacit_algebra::group::{Group, Scalar};
use tacit_algebra::scalars::{self, Secrets, dot};
use tacit_kernels::ConstantTime;
use tracing::info_span;

use crate::inner_product::{self, Opening, Remainder};

/// Equations, and where their variables go.
pub struct System<'a, G: Group> {
    /// The slots.
    pub layout: Layout,
    /// The equations, in parts.
    pub equations: &'a [&'a dyn Equations<G::ScalarField>],
}

/// Γ and β.
pub struct Batched<'a, G: Group> {
    system: &'a System<'a, G>,
    weights: Vec<Scalar<G>>,
    /// The scale of G_0.
    pub beta: Scalar<G>,
}

impl<'a, G: Group> System<'a, G> {
    /// Proves that `variables`, the first of which is 1, solve the equations.
    pub fn prove(&self, prover: &mut Prover<'_, G>, variables: &[Scalar<G>]) {
        let slots = self.layout.fill(prover, variables);
        info_span!("commitments")
            .in_scope(|| prover.send_points("witness", &[Sum::over(Side::G, &slots)]));
        self.prove_committed(prover, &slots);
    }

    /// Verifies [`Self::prove`].
    pub fn verify(&self, verifier: &mut Verifier<'_, G>) -> Result<(), Rejection> {
        self.verify_without(verifier, |_, _| ConstantTime::ZERO).map(drop)
    }

    /// Verifies equations that lack some terms, whose weighted matrix is Γ′. `omitted` gets the
    /// equations' weights and s, and gives ⟨s, Γ′ᵀs⟩. The caller must add the returned multiple of
    /// ⟨Γ′ᵀs, H⟩ to the check.
    pub fn verify_without(
        &self,
        verifier: &mut Verifier<'_, G>,
        omitted: impl FnOnce(&[Scalar<G>], &[Scalar<G>]) -> Scalar<G>,
    ) -> Result<Scalar<G>, Rejection> {
        let [commitment] = verifier.receive_points("witness")?;
        let [on_commitment, on_omitted] = self.verify_rest(verifier, omitted)?;
        verifier.add(commitment, on_commitment);
        Ok(on_omitted)
    }

    /// The steps after C1, which the transcript must fix as the commitment to `slots`.
    pub fn prove_committed(&self, prover: &mut Prover<'_, G>, slots: &[Scalar<G>]) {
        let batched = self.batch(prover);
        let image = batched.times(slots, false);
        info_span!("commitments")
            .in_scope(|| prover.send_points("image", &[Sum::over(Side::H, &image)]));
        let opening = batched.opening(prover, slots, &image);
        self.layout.prove_product(prover, opening);
    }

    /// Verifies [`Self::prove_committed`]. Returns the scalar of C1, which the caller must add.
    pub fn verify_committed(&self, verifier: &mut Verifier<'_, G>) -> Result<Scalar<G>, Rejection> {
        Ok(self.verify_rest(verifier, |_, _| ConstantTime::ZERO)?[0])
    }

    /// Returns the scalars of C1 and of C2.
    fn verify_rest(
        &self,
        verifier: &mut Verifier<'_, G>,
        omitted: impl FnOnce(&[Scalar<G>], &[Scalar<G>]) -> Scalar<G>,
    ) -> Result<[Scalar<G>; 2], Rejection> {
        let batched = self.batch(verifier);
        let length = self.layout.length;
        let [image] = verifier.receive_points("image")?;
        let (s, d, mu) = batched.draw_test(verifier);
        let verify_product = match self.layout.mode {
            Mode::Masked => inner_product::verify_masked,
            Mode::Compact => inner_product::verify_plain,
            Mode::Blinded => inner_product::verify_blinded,
        };
        let Remainder { g, h, p } = verify_product(
            verifier,
            length,
            -mu * (dot(&s, &d) + omitted(&batched.weights, &s)),
            self.layout.width,
        )?;

        // P = C1 + (β − 1)·G_0 + μ·C2 − ⟨s, G*⟩ + μ·⟨d, H⟩, where G* has β·G_0.
        let sum = verifier.sum();
        let p_mu = p * mu;
        sum.add_run(Side::G, length, |place| g[place] + p * s[place]);
        sum.add_at(Side::G, 0, (batched.beta - Scalar::<G>::ONE) * (g[0] + p * s[0] - p));
        sum.add_run(Side::H, length, |place| h[place] - p_mu * d[place]);
        verifier.add(image, -p_mu);
        Ok([-p, -p_mu])
    }

    /// Draws x and β. β is a draw of its own: were it x, a prover could solve for it.
    pub fn batch(&'a self, coins: &mut impl Coins<G::ScalarField>) -> Batched<'a, G> {
        let weights = coins.draw_powers(
            "equations' weights",
            self.equations.iter().map(|part| part.count()).sum(),
        );
        Batched { system: self, weights, beta: coins.draw("first generator's scale") }
    }
}

impl<G: Group> Batched<'_, G> {
    /// Γ, or its transpose, times a vector of slots.
    pub fn times(&self, slots: &[Scalar<G>], is_transposed: bool) -> Secrets<G::ScalarField> {
        let _phase = info_span!("equations").entered();
        let layout = &self.system.layout;
        let variables = layout.gather(slots);
        let mut product = Product::new(&self.weights, &variables, is_transposed);
        self.system.equations.iter().for_each(|part| part.visit(&mut product));
        let mut image = layout.scatter(&product.finish());
        for first in layout.antisymmetric_pairs() {
            let [from, to] = if is_transposed { [first + 1, first] } else { [first, first + 1] };
            image[to] += slots[from];
            image[from] -= slots[to];
        }
        image
    }

    /// The vectors of the inner product, once C2 has committed to `image`.
    pub fn opening<'g>(
        &self,
        prover: &mut Prover<'g, G>,
        slots: &[Scalar<G>],
        image: &[Scalar<G>],
    ) -> Opening<'g, G> {
        let (s, d, mu) = self.draw_test(prover);
        let length = slots.len();
        let ones = vec![ConstantTime::ONE; length];
        Opening {
            g: Basis::scaled(prover.generators, Side::G, [&[self.beta], &ones[1..]].concat()),
            h: Basis::scaled(prover.generators, Side::H, ones),
            a: scalars::tabulate(length, |place| slots[place] - s[place]),
            b: scalars::tabulate(length, |place| (image[place] + d[place]) * mu),
        }
    }

    /// s, Γᵀs and μ. No entry of s is constant: one would let C2 cancel a false value there.
    fn draw_test(
        &self,
        coins: &mut impl Coins<G::ScalarField>,
    ) -> (Vec<Scalar<G>>, Secrets<G::ScalarField>, Scalar<G>) {
        let s = coins.draw_powers("test vector", self.system.layout.length);
        let d = self.times(&s, true);
        (s, d, coins.draw("image's scale"))
    }
}

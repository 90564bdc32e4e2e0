//! The aggregated range proof of Bulletproofs (Bünz et al., 2018, §4.3), as the baseline.
//!
//! Messages:  A for the bits a and a − 1, and S for their masks; then y and z. T1 and T2 for
//!            t(X) = ⟨a − z + s_L·X, yⁱ∘(a − 1 + z + s_R·X) + d⟩; then x. t(x) with two blindings,
//!            and a plain inner-product argument.
//! Checks:    t(x) against the commitments, T1 and T2, and the vectors against A and S.
//!
//! d gives each bit its weight times z^(2 + the value's number), and is zero on padding.

use ark_curve25519::Fr;
use tacit_algebra::argument::{Basis, Coins, Prover, Rejection, Verifier};
use tacit_algebra::generators::{Side, Single, Sum};
use tacit_algebra::group::Ristretto;
use tacit_algebra::scalars::{self, dot};
use tacit_core::transcript::Transcript;

use super::{Claim, Opening, Protocol, Scalar};
use crate::digits::Digits;
use crate::inner_product::{self, Remainder, Width};

pub struct Bulletproofs<'a> {
    claim: Claim<'a>,
    digits: Digits<Fr>,
    length: usize,
}

struct Challenges {
    y: Vec<Scalar>,
    y_inverses: Vec<Scalar>,
    z: Scalar,
    of_value: Vec<Scalar>,
    d: Vec<Scalar>,
}

impl<'a> Bulletproofs<'a> {
    pub fn new(claim: Claim<'a>) -> Self {
        let digits = Digits::new(claim.width, 1);
        Self {
            length: (claim.count() * digits.places.len()).next_power_of_two().max(2),
            claim,
            digits,
        }
    }

    fn draw(&self, coins: &mut impl Coins<ark_curve25519::Fr>) -> Challenges {
        let y = coins.draw("y");
        let z = coins.draw("z");
        let of_value = scalars::geometric(z * z, z, self.claim.count());
        let mut d = Vec::from_iter(super::coefficients(&self.digits, &of_value));
        d.resize(self.length, Scalar::ZERO);
        let [y, y_inverses] = [y, scalars::invert_vartime(y)]
            .map(|ratio| scalars::geometric(Scalar::ONE, ratio, self.length));
        Challenges { y, y_inverses, z, of_value, d }
    }
}

impl Protocol for Bulletproofs<'_> {
    fn length(&self) -> usize {
        self.length
    }

    fn digits(&self) -> &Digits<Fr> {
        &self.digits
    }

    fn absorb_into(&self, statement: &mut Transcript) {
        statement.absorb_number("length", self.length);
    }

    fn prove(&self, prover: &mut Prover<'_, Ristretto>, bits: &[u8], openings: &[Opening]) {
        let length = self.length;
        let a = scalars::tabulate(length, |place| {
            Scalar::from_u64(bits.get(place).map_or(0, |&bit| bit.into()))
        });
        let [s_left, s_right] = [(); 2].map(|()| prover.sample_many(length));
        let blindings = prover.sample_many(4);
        let [mut on_bits, mut on_masks] = [(&a, 0), (&s_left, 1)].map(|(left, part)| {
            Sum::over(Side::G, left).plus(Single::ValueBlinding, blindings[part])
        });
        on_bits.add_run(Side::H, length, |place| a[place] - Scalar::ONE);
        on_masks.add_run(Side::H, length, |place| s_right[place]);
        prover.send_points("bits", &[on_bits, on_masks]);

        let Challenges { y, y_inverses, z, of_value, d } = self.draw(prover);
        let mut left = scalars::tabulate(length, |place| a[place] - z);
        let mut right =
            scalars::tabulate(length, |place| (a[place] - Scalar::ONE + z) * y[place] + d[place]);
        let s_right = scalars::tabulate(length, |place| s_right[place] * y[place]);
        let linear = dot(&left, &s_right) + dot(&s_left, &right);
        let quadratic = dot(&s_left, &s_right);
        prover.send_points(
            "coefficients",
            &[Sum::commitment(linear, blindings[2]), Sum::commitment(quadratic, blindings[3])],
        );

        let x = prover.draw("x");
        scalars::update(&mut left, |place, value| value + s_left[place] * x);
        scalars::update(&mut right, |place, value| value + s_right[place] * x);
        let blinding = openings
            .iter()
            .zip(of_value)
            .map(|(opening, weight)| opening[1] * weight)
            .sum::<Scalar>();
        prover.send_scalars(
            "evaluation",
            &[
                dot(&left, &right),
                (blindings[3] * x + blindings[2]) * x + blinding,
                blindings[1] * x + blindings[0],
            ],
        );
        let g = Basis::scaled(prover.generators, Side::G, vec![Scalar::ONE; length]);
        let h = Basis::scaled(prover.generators, Side::H, y_inverses);
        inner_product::Opening { g, h, a: left, b: right }.prove_plain(prover, Width::Full);
    }

    fn verify(&self, verifier: &mut Verifier<'_, Ristretto>) -> Result<(), Rejection> {
        let [on_bits, on_masks] = verifier.receive_points("bits")?;
        let Challenges { y, y_inverses, z, of_value, d } = self.draw(verifier);
        let [linear, quadratic] = verifier.receive_points("coefficients")?;
        let x = verifier.draw("x");
        let evaluation = verifier.receive_scalars("evaluation", 3)?;
        let Remainder { g, h, p } =
            inner_product::verify_plain(verifier, self.length, evaluation[0], Width::Full)?;
        let p_z = p * z;
        verifier.sum().add_run(Side::G, self.length, |place| g[place] + p_z);
        verifier.sum().add_run(Side::H, self.length, |place| {
            (h[place] - p * d[place]) * y_inverses[place] - p_z
        });
        verifier.sum().add_single(Single::ValueBlinding, p * evaluation[2]);
        verifier.add(on_bits, -p);
        verifier.add(on_masks, -p * x);

        let weight = verifier.draw("evaluation's check");
        let total = |vector: &[Scalar]| vector.iter().copied().sum::<Scalar>();
        let known = (z - z * z) * total(&y) - z * total(&d) - self.claim.minimum * total(&of_value);
        verifier.sum().add_sum(&Sum::commitment(evaluation[0] - known, evaluation[1]), weight);
        verifier.add(linear, -weight * x);
        verifier.add(quadratic, -weight * x * x);
        verifier.add_encoded("the list of commitments", self.claim.commitments, |index| {
            -weight * of_value[index]
        });
        Ok(())
    }
}

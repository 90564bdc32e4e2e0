//! The running claim of the sumchecks, which the verifier knows only up to the pads and the public wires.

use ark_bn254::Fr;
use ark_ff::MontFp;
use tacit_kernels::ConstantTime;

use crate::Scalar;

const HALF: Scalar = ConstantTime::<Fr>(MontFp!(
    "10944121435919637611123202872628637544274182200208017171849102093287904247809"
));

/// The claim is `sum` − ⟨`pads`, P⟩ − `known`·⟨W, z⟩, the last over the wires that the verifier knows.
#[derive(Default)]
pub struct Claim {
    /// σ.
    pub sum: Scalar,
    /// u, on the pads so far.
    pub pads: Vec<Scalar>,
    pub known: Scalar,
}

/// What a round sums over.
#[derive(Clone, Copy)]
pub enum Over {
    /// With the round's coordinate of τ.
    Rows(Scalar),
    Columns,
}

impl Claim {
    /// Takes a round's c₁ and c₂ to its point x, and gives the weights of those two.
    pub fn round(&mut self, over: Over, [linear, square]: [Scalar; 2], x: Scalar) -> [Scalar; 2] {
        let t = match over {
            Over::Rows(tau) => tau,
            Over::Columns => {
                self.scale(HALF);
                HALF
            }
        };
        let weights = [x - t, x * x - t];
        self.sum += linear * weights[0] + square * weights[1];
        weights
    }

    /// A round whose coefficients have the next two pads on them.
    pub fn padded_round(&mut self, over: Over, coefficients: [Scalar; 2], x: Scalar) {
        let weights = self.round(over, coefficients, x);
        self.pads.extend(weights);
    }

    /// Step 4: from a claim on ab − c to one on c + λa + λ²b.
    pub fn combine_sides(&mut self, [a, b]: [Scalar; 2], lambda: Scalar) {
        self.scale(-Scalar::ONE);
        self.sum += a * b + lambda * (a + lambda * b);
        self.known = Scalar::ONE;
    }

    /// Steps 6 and 7, which move the pads into the inner product. Gives u.
    pub fn mask(&mut self, beta: Scalar, mu: Scalar, gamma: Scalar) -> Vec<Scalar> {
        let pads = std::mem::take(&mut self.pads);
        self.scale(gamma * beta);
        self.sum += mu;
        pads
    }

    fn scale(&mut self, factor: Scalar) {
        self.pads
            .iter_mut()
            .chain([&mut self.sum, &mut self.known])
            .for_each(|part| *part *= factor);
    }
}

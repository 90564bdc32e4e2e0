use ark_bn254::Fr;
use tacit_algebra::argument::Prover;
use tacit_algebra::element;
use tacit_algebra::generators::Generators;
use tacit_algebra::group::Bn254;
use tacit_core::Result;
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_kernels::SecretBuffer;

use crate::Scalar;
use crate::conduct::Conduct;
use crate::polynomial::{Basis, Opening, Values, zeros};

/// One proof while it is being made.
pub struct Session<'a> {
    pub prover: Prover<'a, Bn254>,
    pub basis: Basis<'a>,
    pub conduct: Conduct<'a>,
}

pub struct Committed {
    pub values: Values,
    blinding: zeroize::Zeroizing<Scalar>,
}

impl Committed {
    pub fn opening(&self) -> Opening<'_> {
        Opening(&self.values, *self.blinding)
    }
}

impl<'a> Session<'a> {
    pub fn new(
        generators: &'a Generators<Bn254>,
        basis: Basis<'a>,
        statement: Transcript,
        witness: &[Fr],
        conduct: Conduct<'a>,
    ) -> Result<Self> {
        let mut secret = SecretBuffer::<[u64; 4]>::zeroed(witness.len());
        secret.iter_mut().zip(witness).for_each(|(limbs, value)| *limbs = value.0.0);
        let random = match conduct.seed() {
            Some(seed) => Hedged::from_seed(&seed, &statement, &[]),
            None => Hedged::new(&statement, bytemuck::cast_slice(&secret))?,
        };
        Ok(Self { prover: Prover::new(generators, statement, &[], random), basis, conduct })
    }

    /// Uniform scalars.
    pub fn sample(&mut self, count: usize) -> Values {
        // The stream is several times faster in long reads.
        let mut values = zeros(count);
        let mut buffer = SecretBuffer::<[u8; 32]>::zeroed(count.min(256));
        let mut next = usize::MAX;
        values.fill_with(|| {
            let draw = |bytes: &mut [u8]| {
                if next >= buffer.len() {
                    self.prover.fill(buffer.as_flattened_mut());
                    next = 0;
                }
                bytes.copy_from_slice(&buffer[next]);
                next += 1;
            };
            element::sample::<Fr>(draw).into()
        });
        values
    }

    pub fn commit(&mut self, label: &'static str, polynomials: Vec<Values>) -> Vec<Committed> {
        let polynomials = self.conduct.polynomials(label, polynomials);
        let committed = Vec::from_iter(
            polynomials
                .into_iter()
                .map(|values| Committed { values, blinding: self.prover.sample().into() }),
        );
        self.prover.send_values(
            label,
            &self.basis.commit(&Vec::from_iter(committed.iter().map(Committed::opening))),
        );
        committed
    }

    pub fn send_scalars(&mut self, label: &'static str, scalars: Vec<Scalar>) {
        self.prover.send_scalars(label, &self.conduct.scalars(label, scalars));
    }
}

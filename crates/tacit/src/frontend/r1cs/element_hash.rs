use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use tacit_algebra::{FieldHash, Native, mimc};
use tacit_circuit::r1cs::{Builder, Linear};

use crate::statement::Element;

/// A hash of elements to an element, the same inside a circuit and out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ElementHash {
    /// circomlib's Poseidon of 1 to 16 inputs: 240 rows for two. More are chained, as the hash of
    /// the hash so far and the next 15 or fewer.
    Poseidon,
    /// The width-4 Poseidon2 sponge of Noir and Barretenberg: 264 rows for every three inputs.
    Poseidon2,
    /// circomlib's MultiMiMC7 with key 0: 364 rows an input.
    Mimc7,
    /// circomlib's MiMCSponge with 220 rounds and key 0: 660 rows an input.
    MimcSponge,
}

impl ElementHash {
    /// The hash of `inputs`, unless there are none.
    ///
    /// ```
    /// use tacit::r1cs::ElementHash;
    ///
    /// let digest = ElementHash::Poseidon.digest(&[1.into(), 2.into()]).unwrap();
    /// assert!(digest.to_string().starts_with("78532001207760628786"));
    /// ```
    pub fn digest(self, inputs: &[Element]) -> Option<Element> {
        self.compute(&mut Native, &Vec::from_iter(inputs.iter().map(|input| input.0))).map(Element)
    }

    pub(super) fn constrain(
        self,
        builder: &mut Builder<Fr>,
        inputs: &[Linear<Fr>],
    ) -> Option<Linear<Fr>> {
        if self == Self::Poseidon2 && builder.prefers_gates && !inputs.is_empty() {
            return Some(builder.poseidon2_by_gates(inputs));
        }
        self.compute(builder, inputs)
    }

    fn compute<A: tacit_algebra::Arithmetic<Fr>>(
        self,
        ops: &mut A,
        inputs: &[A::Value],
    ) -> Option<A::Value> {
        (!inputs.is_empty()).then(|| match self {
            Self::Poseidon => FieldHash::Poseidon.digest(ops, inputs),
            Self::Poseidon2 => FieldHash::Poseidon2.digest(ops, inputs),
            Self::Mimc7 => mimc::mimc7_hash(ops, inputs, &Fr::ZERO.into()),
            Self::MimcSponge => FieldHash::Mimc.digest(ops, inputs),
        })
    }
}

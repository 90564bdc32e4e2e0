use tacit_algebra::group::{Bn254, Curve381, Group, Grumpkin};
use tacit_kernels::Curve;

/// A group for proofs about keys on another curve.
pub trait Host: Group {
    type Keys: Curve<BaseField = Self::ScalarField>;
    /// The smallest diagonal under which the first 16 powers of the hash's internal matrix have
    /// irreducible characteristic polynomials.
    const DIAGONAL: [u8; 4];
}

impl Host for Curve381 {
    type Keys = ark_bls12_381::g1::Config;
    const DIAGONAL: [u8; 4] = [1, 2, 3, 5];
}

impl Host for Grumpkin {
    type Keys = Bn254;
    const DIAGONAL: [u8; 4] = [1, 2, 3, 6];
}

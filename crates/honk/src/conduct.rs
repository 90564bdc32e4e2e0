//! How a prover behaves. Outside the tests it can only be honest.

use crate::Scalar;
use crate::polynomial::Values;

#[derive(Clone, Copy, Default)]
pub struct Conduct<'a> {
    #[cfg(test)]
    pub cheats: Option<&'a Cheats<'a>>,
    pub lifetime: std::marker::PhantomData<&'a ()>,
}

/// A prover that checks nothing, and whose polynomials and messages can be changed.
#[cfg(test)]
pub struct Cheats<'a> {
    pub seed: [u8; 32],
    pub polynomials: &'a (dyn Fn(&str, &mut [Values]) + Sync),
    pub scalars: &'a (dyn Fn(&str, &mut Vec<Scalar>) + Sync),
}

#[cfg_attr(not(test), allow(unused, reason = "only cheats read the arguments"))]
impl Conduct<'_> {
    pub fn is_honest(self) -> bool {
        self.seed().is_none()
    }

    /// What takes the place of the system's randomness.
    pub fn seed(self) -> Option<[u8; 32]> {
        #[cfg(test)]
        return self.cheats.map(|cheats| cheats.seed);
        #[cfg(not(test))]
        None
    }

    pub fn polynomials(self, label: &str, mut honest: Vec<Values>) -> Vec<Values> {
        #[cfg(test)]
        self.cheats.inspect(|cheats| (cheats.polynomials)(label, &mut honest));
        honest
    }

    pub fn scalars(self, label: &str, mut honest: Vec<Scalar>) -> Vec<Scalar> {
        #[cfg(test)]
        self.cheats.inspect(|cheats| (cheats.scalars)(label, &mut honest));
        honest
    }
}

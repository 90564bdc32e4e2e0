//! How a party behaves. Outside the tests it can only be honest and strict.

use bytemuck::Pod;

use crate::rejection::Rejection;

#[derive(Clone, Copy, Default)]
pub struct Conduct<'a> {
    #[cfg(test)]
    pub cheats: Option<&'a Cheats<'a>>,
    pub lifetime: std::marker::PhantomData<&'a ()>,
}

/// A prover that checks nothing, and a verifier that lacks one defence.
#[cfg(test)]
#[derive(Clone, Copy)]
pub struct Cheats<'a> {
    /// What takes the place of the system's randomness.
    pub seed: [u8; 32],
    /// Sees, and may change, the bytes of whatever has a label.
    pub lies: &'a (dyn Fn(&'static str, &mut [u8]) + Sync),
    pub rig: Option<tacit_algebra::transcript::Rig<'a, ark_bn254::Fr>>,
    /// A check that the verifier leaves out.
    pub ignored: Option<Rejection>,
}

#[cfg_attr(not(test), allow(unused, reason = "only cheats read the arguments"))]
impl Conduct<'_> {
    pub fn seed(self) -> Option<[u8; 32]> {
        #[cfg(test)]
        return self.cheats.map(|cheats| cheats.seed);
        #[cfg(not(test))]
        None
    }

    pub fn lie<T: Pod>(self, label: &'static str, values: &mut [T]) {
        #[cfg(test)]
        self.cheats.inspect(|cheats| (cheats.lies)(label, bytemuck::cast_slice_mut(values)));
    }

    pub fn require(self, holds: bool, otherwise: Rejection) -> Result<(), Rejection> {
        #[cfg(test)]
        let holds = holds || self.cheats.is_some_and(|cheats| cheats.ignored == Some(otherwise));
        if holds { Ok(()) } else { Err(otherwise) }
    }
}

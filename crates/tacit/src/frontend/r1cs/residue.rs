use std::sync::Arc;

use ark_bn254::Fr;
use num_bigint::BigUint;
use tacit_circuit::r1cs::{self as inner, Emulated, LIMB_BITS, MAX_MODULUS_BITS};
use tacit_core::Error;

use super::{Builder, Element, Value};
use crate::Result;

/// The modulus of an emulated field, or of any ring of integers. A residue enters and leaves a circuit
/// as limbs of 88 bits, lowest first.
///
/// ```
/// use tacit::r1cs::{self, Modulus};
/// use tacit::{Options, Public, Secret, System};
///
/// // I know a square root of this, modulo 2^256 − 1.
/// let modulus = Modulus::new(&[0xff; 32])?;
/// let (secret, square) = (modulus.limbs(&[&[1][..], &[0; 20]].concat()), modulus.limbs(&[1, 0, 0, 0, 0, 0, 0, 0, 0]));
/// let statement = r1cs::statement(move |builder| {
///     let limbs = Vec::from_iter((0..modulus.limb_count()).map(|_| builder.secret_input()));
///     let root = builder.residue(&modulus, &limbs);
///     let square = builder.mul_residues(&root, &root);
///     builder.to_limbs(&square).iter().for_each(|limb| builder.output(limb));
/// })?;
///
/// let options = Options::new().system(System::HonkIpa);
/// let (proof, _) = tacit::prove(&statement, &Secret::elements(&secret), &options)?;
/// tacit::verify(&statement, &Public::from_elements(&square), &proof, &options)?;
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone)]
pub struct Modulus(Arc<inner::Modulus>);

/// An integer in a circuit, modulo a [`Modulus`]. Keep none beyond the run that made it.
#[derive(Clone)]
pub struct Residue {
    value: Emulated<Fr>,
    modulus: Modulus,
    /// The run that bounded its limbs, or 0 for a constant.
    run: u32,
}

impl Modulus {
    /// The modulus with these big-endian bytes: at least 2, and of at most 528 bits.
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let modulus = BigUint::from_bytes_be(bytes);
        if !(2..=MAX_MODULUS_BITS as u64).contains(&modulus.bits()) {
            return Err(Error::input(format!(
                "a modulus is at least 2, and has at most {MAX_MODULUS_BITS} bits"
            ))
            .into());
        }
        Ok(Self(inner::Modulus(modulus).into()))
    }

    /// The number of limbs of a residue.
    pub fn limb_count(&self) -> usize {
        self.0.bits().div_ceil(LIMB_BITS)
    }

    /// The limbs of the residue of a big-endian integer.
    pub fn limbs(&self, bytes: &[u8]) -> Vec<Element> {
        inner::limbs_of(&self.reduce(bytes), self.0.bits()).into_iter().map(Element).collect()
    }

    /// The residue of a big-endian integer, as a constant.
    pub fn constant(&self, bytes: &[u8]) -> Residue {
        self.residue(Emulated::constant(&self.reduce(bytes)), 0)
    }

    fn reduce(&self, bytes: &[u8]) -> BigUint {
        BigUint::from_bytes_be(bytes) % &self.0.0
    }

    fn residue(&self, value: Emulated<Fr>, run: u32) -> Residue {
        Residue { value, modulus: self.clone(), run }
    }
}

/// The costs are Honk's, for 256 bits.
impl Builder {
    /// The residue with these limbs, which are required to spell an integer below the modulus, so that
    /// no other limbs give the same residue: 54 gates.
    pub fn residue(&mut self, modulus: &Modulus, limbs: &[Value]) -> Residue {
        let residue = self.unreduced_residue(modulus, limbs);
        self.inner.require_below(&modulus.0, &residue.value);
        residue
    }

    /// The residue of any integer with no more bits than the modulus, such as a digest: 24 gates. Two
    /// sets of limbs can give the same residue, so never hash or compare these.
    pub fn unreduced_residue(&mut self, modulus: &Modulus, limbs: &[Value]) -> Residue {
        self.expect(
            limbs.len() == modulus.limb_count(),
            "a residue needs as many limbs as its modulus says",
        );
        let limbs = (0..modulus.limb_count())
            .map(|place| limbs.get(place).map_or(Fr::from(0).into(), |limb| limb.0.clone()));
        modulus.residue(self.inner.emulated_from_limbs(limbs.collect(), modulus.0.bits()), self.run)
    }

    /// The limbs of the least residue, which are the same however it was computed: about 60 gates.
    pub fn to_limbs(&mut self, residue: &Residue) -> Vec<Value> {
        self.shared(residue, residue);
        let least = self.inner.emulated_sum(&residue.modulus.0, &[], &residue.value);
        self.inner.require_below(&residue.modulus.0, &least);
        least.limbs().iter().cloned().map(Value).collect()
    }

    /// a + b, which is free until about 2^12 have been added up.
    pub fn add_residues(&mut self, a: &Residue, b: &Residue) -> Residue {
        let modulus = self.shared(a, b);
        modulus.residue(self.inner.tightened(&modulus.0, a.value.plus(&b.value)), self.run)
    }

    /// a − b, likewise.
    pub fn sub_residues(&mut self, a: &Residue, b: &Residue) -> Residue {
        self.add_residues(a, &b.modulus.residue(b.value.negated(), b.run))
    }

    /// a·b: about 90 gates.
    pub fn mul_residues(&mut self, a: &Residue, b: &Residue) -> Residue {
        let modulus = self.shared(a, b);
        modulus.residue(
            self.inner.emulated_sum(
                &modulus.0,
                &[[&a.value, &b.value]],
                &modulus.constant(&[]).value,
            ),
            self.run,
        )
    }

    /// The inverse, which is required to exist: about 90 gates.
    pub fn invert_residue(&mut self, residue: &Residue) -> Residue {
        let (value, modulus) = (&residue.value, self.shared(residue, residue));
        let inverse = self.inner.emulated_hint(&modulus.0, modulus.0.invert(value.value()));
        self.inner.require_multiple(
            &modulus.0,
            &[[value, &inverse]],
            &modulus.constant(&[1]).value.negated(),
        );
        modulus.residue(inverse, self.run)
    }

    /// Requires a and b to be congruent: about 5 gates.
    pub fn require_congruent(&mut self, a: &Residue, b: &Residue) {
        let modulus = self.shared(a, b);
        self.inner.require_multiple(&modulus.0, &[], &a.value.minus(&b.value));
    }

    fn shared<'a>(&self, a: &'a Residue, b: &Residue) -> &'a Modulus {
        self.expect(a.modulus.0.0 == b.modulus.0.0, "two residues have different moduli");
        self.expect(
            [a.run, b.run].iter().all(|run| [0, self.run].contains(run)),
            "a residue comes from another circuit or run",
        );
        &a.modulus
    }
}

mod bounds;
mod cheating;
mod completeness;
mod hiding;

use std::sync::atomic::{AtomicUsize, Ordering};

use ark_bn254::Fr;
use ark_ff::Field;
use tacit_circuit::r1cs::gates::Target;
use tacit_circuit::r1cs::{Builder, Keep};
use tacit_kernels::Kernels;

use crate::conduct::{Cheats, Conduct};
use crate::shape::{Parameters, Shape};
use crate::{Circuit, Rejection, Scalar, prover, verifier};

type Lies<'a> = &'a (dyn Fn(&'static str, &mut [u8]) + Sync);

/// The circuit of `gadget` under `parameters`, and its first wires.
fn build(parameters: Parameters, gadget: &dyn Fn(&mut Builder<Fr>)) -> (Circuit, Vec<Fr>) {
    let [rows, values] = [Keep::Rows, Keep::Witness(0)].map(|keep| {
        let mut builder = Builder::new(keep);
        gadget(&mut builder);
        builder.finish().unwrap()
    });
    let mut circuit = Circuit::new(rows.gates.lower_with_challenges(&rows.system).unwrap());
    circuit.shape =
        Shape::under(parameters, circuit.rows().len(), circuit.wires().map(|wires| wires.len()));
    let witness =
        rows.gates.lower_witness(Target::Challenged, &rows.system, &values.witness).unwrap();
    (circuit, witness.to_vec())
}

/// A challenge that a cheat knows beforehand.
fn foreseen(label: &str, place: usize) -> Scalar {
    Fr::from(label.bytes().map(u64::from).sum::<u64>()).pow([1000 + place as u64]).into()
}

/// One run of a prover that checks nothing, against a verifier that may lack a defence.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    circuit: &'a Circuit,
    witness: &'a [Fr],
    seed: u8,
    /// The labels of the challenges that are [`foreseen`].
    rigged: &'a [&'a str],
    /// A challenge that is replaced, which takes a defence away.
    replaced: Option<(&'a str, Scalar)>,
    ignored: Option<Rejection>,
}

const ALL_CHALLENGES: &[&str] = &[
    "challenges",
    "test point",
    "point",
    "sides' weight",
    "pads' weight",
    "mask's weight",
    "sample point",
    "points' weight",
];

impl<'a> Attempt<'a> {
    fn new(circuit: &'a Circuit, witness: &'a [Fr]) -> Self {
        Self { circuit, witness, seed: 0, rigged: &[], replaced: None, ignored: None }
    }

    fn behave<T>(self, lies: Lies<'_>, party: impl FnOnce(Conduct<'_>) -> T) -> T {
        let rig = |label: &'static str, challenges: &mut [Scalar]| {
            for (place, challenge) in challenges.iter_mut().enumerate() {
                match self.replaced {
                    Some((replaced, value)) if replaced == label => *challenge = value,
                    _ if self.rigged.contains(&label) => *challenge = foreseen(label, place),
                    _ => (),
                }
            }
        };
        let cheats = Cheats { seed: [self.seed; 32], lies, rig: Some(&rig), ignored: self.ignored };
        party(Conduct { cheats: Some(&cheats), ..Conduct::default() })
    }

    fn prove(self, lies: Lies<'_>) -> Vec<u8> {
        let prove = |conduct: Conduct<'_>| {
            prover::prove_as(conduct, Kernels::fastest(), self.circuit, self.witness, b"")
        };
        self.behave(lies, prove).unwrap()
    }

    /// What the verifier is left with for these `publics`, though it absorbs the witness's own.
    fn residue(self, proof: &[u8], publics: &[Scalar]) -> Result<Scalar, Rejection> {
        let transcript = self.circuit.transcript(&self.publics(), b"");
        self.behave(&|_, _| (), |conduct| {
            verifier::residue(conduct, Kernels::fastest(), self.circuit, transcript, publics, proof)
        })
    }

    fn verdict(self, lies: Lies<'_>) -> Result<(), Rejection> {
        let residue = self.residue(&self.prove(lies), &self.publics())?;
        (residue == Scalar::ZERO).then_some(()).ok_or(Rejection::InnerProduct)
    }

    fn publics(self) -> Vec<Scalar> {
        self.witness[1..self.circuit.wires()[0].start].iter().map(|&value| value.into()).collect()
    }
}

/// Lies that apply `change` to the scalars of the `nth` thing with this label.
fn at<'a>(
    label: &'a str,
    nth: usize,
    change: impl Fn(&mut [Scalar]) + Sync + 'a,
) -> impl Fn(&'static str, &mut [u8]) + Sync + 'a {
    let seen = AtomicUsize::new(0);
    move |found, bytes| {
        if found == label && seen.fetch_add(1, Ordering::Relaxed) == nth {
            let mut scalars = Vec::from_iter(bytes.chunks(32).map(bytemuck::pod_read_unaligned));
            change(&mut scalars);
            bytes.copy_from_slice(bytemuck::cast_slice(&scalars));
        }
    }
}

/// The scalar whose limbs are `value` as a plain integer, as a leaf holds it.
fn as_in_a_leaf(value: Scalar) -> Scalar {
    Fr::new_unchecked(value.to_integer()).into()
}

/// The root of an affine function.
fn root(function: impl Fn(Scalar) -> Scalar) -> Scalar {
    let start = function(Scalar::ZERO);
    assert_ne!(start, Scalar::ZERO, "there is nothing to solve for");
    start * (start - function(Scalar::ONE)).inverse()
}

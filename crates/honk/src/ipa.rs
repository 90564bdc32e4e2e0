//! Honk with no setup. Commitments are blinded sums of hashed generators, and the root is shown by an
//! inner product with the powers of its point, blinded in every round and ending in a Schnorr proof.
//!
//! The folding is that of Bootle, Cerulli, Chaidos, Groth and Petit (2016), §4.

use ark_bn254::Fr;
use tacit_algebra::argument::{
    self, Check, Coins, Prover, Rejection, Verifier, fold_scalars, folded_coefficients,
};
use tacit_algebra::generators::{Generators, Side, Single, Sum};
use tacit_algebra::group::Bn254;
use tacit_algebra::scalars;
use tacit_core::Result;
use tacit_core::transcript::Transcript;
use tacit_kernels::Kernels;
use tracing::info_span;
use zeroize::Zeroizing;

use crate::conduct::Conduct;
use crate::opening::Root;
use crate::polynomial::Basis;
use crate::session::Session;
use crate::verifier::{self, Fixed};
use crate::{Circuit, Claim, Scalar, Scheme};

/// The proof that `witness` satisfies `circuit`.
pub fn prove(
    kernels: Kernels,
    circuit: &Circuit,
    claim: &Claim<'_>,
    witness: &[Fr],
) -> Result<Vec<u8>> {
    prove_with(kernels, circuit, claim, witness, Conduct::default())
}

pub(crate) fn prove_with(
    kernels: Kernels,
    circuit: &Circuit,
    claim: &Claim<'_>,
    witness: &[Fr],
    conduct: Conduct<'_>,
) -> Result<Vec<u8>> {
    let length = circuit.shape.basis_length(Scheme::Ipa);
    let generators = Generators::<Bn254>::get(kernels, length);
    let points = Vec::from_iter((0..length).map(|index| *generators.point(Side::G, index)));
    let basis =
        Basis { kernels, points: &points, blinding: Some(generators.single(Single::Blinding)) };
    let mut session =
        Session::new(&generators, basis, transcript(circuit, claim), witness, conduct)?;
    let root = session.reduce(circuit, Scheme::Ipa, witness, claim.scalars())?;
    info_span!("inner product").in_scope(|| open(&mut session.prover, &root, length));
    Ok(session.prover.finish())
}

/// The sum that is the identity if `proof` holds.
pub fn check(
    kernels: Kernels,
    circuit: &Circuit,
    claim: &Claim<'_>,
    proof: &[u8],
) -> Result<Check<Bn254>, Rejection> {
    let mut verifier = Verifier::new(transcript(circuit, claim), proof);
    let evaluated = info_span!("sumcheck").in_scope(|| {
        verifier::evaluate(
            kernels,
            &mut verifier,
            &circuit.shape,
            Fixed::Plain(circuit),
            claim.scalars(),
        )
    })?;
    let [z, constant] = info_span!("opening").in_scope(|| evaluated.open(&mut verifier))?;

    let length = circuit.shape.basis_length(Scheme::Ipa);
    info_span!("inner product").in_scope(|| check_root(&mut verifier, length, z, constant))?;
    verifier.finish()
}

/// Adds the check that the polynomial in the verifier's sum, plus `constant`, is zero at `z`.
fn check_root(
    verifier: &mut Verifier<'_, Bn254>,
    length: usize,
    z: Scalar,
    constant: Scalar,
) -> Result<(), Rejection> {
    let scale = verifier.draw("product's scale");
    let mut rounds = Vec::new();
    for _ in 0..length.ilog2() {
        let cross_terms = verifier.receive_points("cross terms")?;
        let fold = verifier.draw_short("fold");
        rounds.push((cross_terms, fold));
    }
    let [mask] = verifier.receive_points("last mask")?;
    let challenge = verifier.draw("answers' challenge");
    let answers = verifier.receive_scalars("answers", 2)?;

    // The whole equation is divided by the factor that the rounds leave on the root's commitment.
    let mut inverse = Scalar::ONE;
    for &([left, right], fold) in &rounds {
        verifier.add(left, inverse * fold);
        inverse *= scalars::invert_vartime(fold);
        verifier.add(right, inverse);
    }
    inverse *= scalars::invert_vartime(challenge);
    verifier.add(mask, inverse);
    let last = -answers[0] * inverse;
    let squares = std::iter::successors(Some(z), |&power| Some(power * power));
    let power =
        rounds.iter().rev().zip(squares).fold(Scalar::ONE, |product, (&(_, fold), power)| {
            product * (Scalar::ONE + fold * power)
        });
    let coefficients =
        folded_coefficients(rounds.iter().map(|&(_, fold)| [Scalar::ONE, fold]), &[last]);
    let sum = verifier.sum();
    sum.add_run(Side::G, coefficients.len(), |index| coefficients[index]);
    sum.add_at(Side::G, 0, constant);
    sum.add_single(Single::Product, last * power * scale);
    sum.add_single(Single::Blinding, -answers[1] * inverse);
    Ok(())
}

pub(crate) fn transcript(circuit: &Circuit, claim: &Claim<'_>) -> Transcript {
    claim.transcript(Scheme::Ipa, &[&circuit.digest()[..], b"tacit generators 1"].concat())
}

fn open(prover: &mut Prover<'_, Bn254>, root: &Root, length: usize) {
    let scale = prover.draw("product's scale");
    let mut blinding = Zeroizing::new(root.blinding);
    let mut vector = scalars::tabulate(length, |index| {
        root.coefficients.get(index).copied().unwrap_or_default()
    });
    let mut powers = Zeroizing::new(scalars::geometric(Scalar::ONE, root.point, length));
    let mut basis = argument::Basis::scaled(prover.generators, Side::G, vec![Scalar::ONE; length]);
    let sum = |basis: &argument::Basis<'_, Bn254>,
               powers: &[Scalar],
               start: usize,
               values: &[Scalar],
               blinding: Scalar| {
        let mut sum = Sum::default()
            .plus(Single::Product, scalars::dot(values, &powers[start..]) * scale)
            .plus(Single::Blinding, blinding);
        basis.add_to(&mut sum, start, values);
        sum
    };
    while vector.len() > 1 {
        let (low, high) = vector.split_at(vector.len() / 2);
        let masks = prover.sample_many(2);
        prover.send_points(
            "cross terms",
            &[
                sum(&basis, &powers, low.len(), low, masks[0]),
                sum(&basis, &powers, 0, high, masks[1]),
            ],
        );
        let fold = prover.draw_short("fold");
        *blinding = (masks[0] * fold + *blinding) * fold + masks[1];
        (vector, powers) = (
            fold_scalars(&vector, [fold, Scalar::ONE]),
            fold_scalars(&powers, [Scalar::ONE, fold]),
        );
        basis.fold([Scalar::ONE, fold]);
    }
    let masks = prover.sample_many(2);
    prover.send_points("last mask", &[sum(&basis, &powers, 0, &masks[..1], masks[1])]);
    let challenge = prover.draw("answers' challenge");
    prover.send_scalars(
        "answers",
        &[masks[0] + challenge * vector[0], masks[1] + challenge * *blinding],
    );
}

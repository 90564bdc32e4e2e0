//! Honk under powers of a secret τ, which serve every circuit that they are long enough for.
//!
//! Commitments and their opening are those of Kate, Zaverucha and Goldberg (2010), §3.2.

use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use tacit_algebra::argument::{Rejection, Verifier};
use tacit_algebra::generators::Generators;
use tacit_algebra::group::{Bn254, Group};
use tacit_algebra::points;
use tacit_core::bytes::{Reader, Writer};
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_kernels::{Kernels, from_affine, to_affine};
use tacit_ptau::Ptau;
use tacit_ptau::checks::{check_powers, read_tau};
use tracing::{Span, info_span};

use crate::conduct::Conduct;
use crate::polynomial::{Basis, Opening, divide};
use crate::powers::{is_tau_times, local_powers};
use crate::session::Session;
use crate::verifier::{self, Fixed};
use crate::{Circuit, Claim, Point, Scalar, Scheme, Shape};

/// What a verifier needs for one circuit.
#[derive(Clone, PartialEq)]
pub struct VerifyingKey {
    /// The circuit's sizes.
    pub shape: Shape,
    pub(crate) fixed: Vec<Point>,
    tau: G2Affine,
}

/// What a prover needs beside the circuit.
pub struct ProvingKey {
    /// The verifier's part.
    pub verifying: VerifyingKey,
    /// Whether τ was drawn by one party, and not by a ceremony.
    pub is_local: bool,
    powers: Vec<Point>,
}

fn commit_fixed(kernels: Kernels, circuit: &Circuit, points: &[Point]) -> Vec<Point> {
    let columns = Vec::from_iter(
        circuit
            .shape
            .fixed()
            .into_iter()
            .map(|column| Opening(circuit.fixed(column), Scalar::ZERO)),
    );
    info_span!("commitments")
        .in_scope(|| Basis { kernels, points, blinding: None }.commit(&columns))
}

impl ProvingKey {
    /// The key for `circuit`, from a ceremony's powers or else from new ones.
    pub fn new(kernels: Kernels, circuit: &Circuit, ceremony: Option<&Ptau>) -> Result<Self> {
        let shape = circuit.shape;
        let count = circuit.shape.basis_length(Scheme::Kzg);
        let (powers, tau) = ceremony.map_or_else(
            || local_powers(kernels, count),
            |ptau| ptau.powers_of_tau(kernels, count),
        )?;
        let fixed = commit_fixed(kernels, circuit, &powers);
        Ok(Self {
            verifying: VerifyingKey { shape, fixed, tau },
            is_local: ceremony.is_none(),
            powers,
        })
    }

    /// Appends the key to a file.
    pub fn write(&self, file: &mut Vec<u8>) {
        self.verifying.write(file);
        file.put_count(self.is_local.into());
        file.put(&self.powers);
    }

    /// Reads what [`Self::write`] wrote. It leaves the powers to [`Self::check`].
    pub fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let verifying = VerifyingKey::read(reader)?;
        let is_local = reader.count("the key's origin")? != 0;
        let powers =
            reader.items(verifying.shape.basis_length(Scheme::Kzg), "the powers of τ")?.to_vec();
        Ok(Self { verifying, is_local, powers })
    }

    /// Checks the powers, and that the verifying key commits to `circuit`.
    pub fn check(&self, kernels: Kernels, circuit: &Circuit) -> Result<()> {
        check_powers(kernels, "τ", &self.powers, G1Affine::generator(), self.verifying.tau)?;
        let is_its_own = circuit.shape == self.verifying.shape
            && commit_fixed(kernels, circuit, &self.powers) == self.verifying.fixed;
        is_its_own.then_some(()).ok_or_else(|| {
            Error::input("the key is corrupt: its verifying key is not that of its trace")
        })
    }

    /// The proof that `witness` satisfies `circuit`, which must be the key's.
    pub fn prove(
        &self,
        kernels: Kernels,
        circuit: &Circuit,
        claim: &Claim<'_>,
        witness: &[Fr],
    ) -> Result<Vec<u8>> {
        if circuit.shape != self.verifying.shape {
            return Err(Error::input("the key is corrupt: it is for another circuit"));
        }
        let proof = self.prove_with(kernels, circuit, claim, witness, Conduct::default())?;
        // Under powers that were chosen to leak the witness, the proof would not hold.
        let holds = info_span!("self-check").in_scope(|| {
            self.verifying.verify_in(kernels, claim, &proof, [(); 4].map(|()| Span::none())).is_ok()
        });
        holds
            .then_some(proof)
            .ok_or_else(|| Error::input("the key is corrupt: a proof under it does not verify"))
    }

    pub(crate) fn prove_with(
        &self,
        kernels: Kernels,
        circuit: &Circuit,
        claim: &Claim<'_>,
        witness: &[Fr],
        conduct: Conduct<'_>,
    ) -> Result<Vec<u8>> {
        let generators = Generators::get(kernels, 0);
        let basis = Basis { kernels, points: &self.powers, blinding: None };
        let mut session =
            Session::new(&generators, basis, self.verifying.transcript(claim), witness, conduct)?;
        let root = session.reduce(circuit, Scheme::Kzg, witness, claim.scalars())?;
        let _phase = info_span!("opening").entered();
        session.prover.send_values(
            "root",
            &basis.commit(&[Opening(&divide(&root.coefficients, root.point)[1..], Scalar::ZERO)]),
        );
        Ok(session.prover.finish())
    }
}

impl VerifyingKey {
    /// Appends the key to a file.
    pub fn write(&self, file: &mut Vec<u8>) {
        self.shape.write(file);
        file.put(&self.fixed);
        file.put(&[from_affine(&self.tau)]);
    }

    /// Reads what [`Self::write`] wrote, and checks every point.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let shape = Shape::read(reader)?;
        let fixed = shape
            .fixed()
            .into_iter()
            .map(|_| Ok(from_affine(&points::read::<Bn254>(reader, "a column's commitment")?)));
        Ok(Self { shape, fixed: fixed.collect::<Result<_>>()?, tau: read_tau(reader)? })
    }

    /// Checks a proof, in one sum and two pairings.
    pub fn verify(
        &self,
        kernels: Kernels,
        claim: &Claim<'_>,
        proof: &[u8],
    ) -> Result<(), Rejection> {
        self.verify_in(
            kernels,
            claim,
            proof,
            [
                info_span!("sumcheck"),
                info_span!("opening"),
                info_span!("msm"),
                info_span!("pairings"),
            ],
        )
    }

    fn verify_in(
        &self,
        kernels: Kernels,
        claim: &Claim<'_>,
        proof: &[u8],
        [sumcheck, opening, msm, pairings]: [Span; 4],
    ) -> Result<(), Rejection> {
        let mut verifier = Verifier::new(self.transcript(claim), proof);
        let evaluated = sumcheck.in_scope(|| {
            verifier::evaluate(
                kernels,
                &mut verifier,
                &self.shape,
                Fixed::Committed(&self.fixed),
                claim.scalars(),
            )
        })?;
        let [z, constant] = opening.in_scope(|| evaluated.open(&mut verifier))?;
        let [quotient] = verifier.receive_points("root")?;
        verifier.add(quotient, z);
        verifier.sum().add_points(&[from_affine(&G1Affine::generator())], |_| constant);

        let phase = msm.entered();
        let quotient = Bn254::decode(kernels, verifier.encoding(quotient))
            .ok()
            .and_then(|point| to_affine::<Bn254>(&point[0]));
        let sum = Generators::get(kernels, 0)
            .evaluate_vartime(&[verifier.finish()?.decoded(kernels)?])[0];
        drop(phase);
        let holds = |quotient: G1Affine| {
            pairings.in_scope(|| is_tau_times(kernels, sum, quotient.into(), self.tau))
        };
        quotient.is_some_and(holds).then_some(()).ok_or(Rejection::Equation)
    }

    pub(crate) fn transcript(&self, claim: &Claim<'_>) -> Transcript {
        let mut key = Vec::new();
        self.write(&mut key);
        claim.transcript(Scheme::Kzg, &key)
    }
}

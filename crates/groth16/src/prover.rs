use ark_bn254::{Fr, G1Projective};
use ark_ec::CurveGroup;
use ark_ec::short_weierstrass::Projective;
use ark_ff::{BigInt, PrimeField};
use rayon::prelude::*;
use tacit_circuit::r1cs::Witness;
use tacit_core::{Error, Result, memory, random};
use tacit_kernels::{Curve, Domain, Integer, Kernels, Point, SecretBuffer};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::points::{G1, G2};
use crate::verifier::absorb_publics;
use crate::{Origin, Proof, ProvingKey};

const SCALARS_PER_TASK: usize = 1 << 12;

impl ProvingKey {
    /// Proves that `witness` satisfies the key's rows. Its time depends on the witness.
    ///
    /// The proof is verified before it is returned. That is the only test of the witness under a
    /// `.zkey`. It also keeps a proof secret under a hostile key: A and B are uniform, and they fix
    /// C. Whether there is a proof at all can still depend on the witness under such a key.
    pub fn prove(&self, kernels: Kernels, witness: &[Fr]) -> Result<Proof> {
        let queries = self.queries();
        let publics = self.verifying_key().publics();
        let domain = queries.quotient.len();
        memory::require(self.prover_memory(), "this proof")?;

        let sides = info_span!("rows").in_scope(|| self.sides(witness))?;
        self.release_rows();
        let quotient = info_span!("ntt").in_scope(|| {
            let domain = Domain::new(kernels, domain).expect("the domain was checked on loading");
            domain.product_difference_on_odd_coset(sides.each_ref().map(|side| &side[..]))
        });
        drop(sides);

        let phase = info_span!("msm").entered();
        let quotient_sum = self.sum::<G1>(kernels, queries.quotient, &quotient);
        drop(quotient);
        let mut integers = SecretBuffer::filled(witness.len(), BigInt::zero());
        integers
            .par_iter_mut()
            .zip(witness)
            .with_min_len(SCALARS_PER_TASK)
            .for_each(|(integer, value)| *integer = value.into_bigint());
        let g1 = |points, scalars| self.sum::<G1>(kernels, points, scalars);
        let ((b_g2, a), (b_g1, private)) = rayon::join(
            || (self.sum::<G2>(kernels, queries.b_g2, &integers), g1(queries.a, &integers)),
            || (g1(queries.b_g1, &integers), g1(queries.private, &integers[publics + 1..])),
        );
        drop(phase);

        let _phase = info_span!("blinding and check").entered();
        let head = &self.head;
        let key = self.verifying_key();
        let mut transcript = key.transcript();
        absorb_publics(&mut transcript, &witness[1..=publics]);
        // The private wires' sum stands for the witness, which is long to hash.
        let hedge =
            Zeroizing::new(tacit_kernels::from_affine(&(private + quotient_sum).into_affine()));
        let bytes = random::hedged::<128>(&transcript, bytemuck::bytes_of(&*hedge))?;
        let blinding = Zeroizing::new(
            [0, 64].map(|start| Fr::from_le_bytes_mod_order(&bytes[start..start + 64])),
        );
        let [r, s] = &*blinding;

        let a = a + key.alpha + G1Projective::from(head.delta_g1) * r;
        let b = b_g2 + key.beta + key.delta * *s;
        // r·B in G1 would bring r·s·δ, which C must take out again, so it is left out of both.
        let c = private + quotient_sum + a * s + (b_g1 + head.beta_g1) * r;
        match Proof::checked(a.into_affine(), b.into_affine(), c.into_affine()) {
            Ok(proof) if key.verify(kernels, &witness[1..=publics], &proof).is_ok() => Ok(proof),
            _ if head.origin == Origin::Zkey => Err(Error::unsatisfied(
                "the witness does not satisfy the circuit, or the key is corrupt",
            )
            .because(tacit_core::Cause::UnlocatedFailure)),
            _ => Err(Error::input(
                "the key is corrupt or was made for other rows: its proof does not verify",
            )),
        }
    }

    /// A sum over one of the key's lists, whose pages are then released.
    fn sum<C: Curve>(
        &self,
        kernels: Kernels,
        points: &[Point<C>],
        scalars: &[Integer<C>],
    ) -> Projective<C> {
        let sum = kernels.msm_vartime::<C>(points, scalars);
        self.file.release(bytemuck::cast_slice(points));
        sum
    }

    /// About the most memory that a proof takes, apart from the key and the witness.
    fn prover_memory(&self) -> u64 {
        let domain = self.queries().quotient.len() as u64;
        let wires = self.head.wires as u64;
        (96 * self.system().rows.len() as u64 + 112 * domain)
            .max(32 * wires + 280 * wires.min(1 << 21))
    }

    /// The values of A, B and C on the domain.
    fn sides(&self, witness: &[Fr]) -> Result<[Witness<Fr>; 3]> {
        let system = self.system();
        let [a, b, c] = if self.origin() == Origin::Zkey {
            system.check_shape(witness)?;
            let [a, b, mut c] = system.rows.evaluate(witness);
            (&mut c[..], &a[..], &b[..])
                .into_par_iter()
                .with_min_len(SCALARS_PER_TASK)
                .for_each(|(c, a, b)| *c = a * b);
            [a, b, c]
        } else {
            system.check(witness)?
        };
        Ok([Zeroizing::new([&a[..], &witness[..=system.publics]].concat()), b, c])
    }
}

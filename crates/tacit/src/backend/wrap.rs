//! A client proves a statement on bits, or else its rank-1 rows. A relayer proves in Groth16 that the
//! client's proof is accepted.

use std::sync::{Arc, OnceLock};

use ark_bn254::Fr;
use tacit_circuit::Bits;
use tacit_circuit::r1cs::{ConstraintSystem, Witness, check_shape};
use tacit_core::file::Bytes;
use tacit_core::{Error, ErrorKind, threads};
use tacit_kernels::Kernels;
use tacit_ptau::Ptau;
use tacit_wrap::{Claim, Relation};
use tracing::info_span;

use super::adapter::{
    Check, ContextPlace, Encoded, Keyed, Keyless, Price, Profile, Scope, Verifying,
};
use super::effort::SAMPLE_BYTES;
use super::groth16::{self, Groth16};
use crate::Result;
use crate::statement::description::{self, Marks};
use crate::statement::{
    Arithmetization, BitCircuit, Function, Instance, Origin, Public, PublicShape, Secret, Statement,
};

pub struct Client {
    kernels: Kernels,
    instance: Instance,
    relation: Relation,
}

pub struct Relayer {
    key: Groth16,
    client: OnceLock<Client>,
}

impl Keyless for Client {
    fn prepare(kernels: Kernels, instance: &Instance, _: Profile) -> Result<Self> {
        Ok(Self { kernels, instance: instance.clone(), relation: relation(instance)? })
    }

    fn price(instance: &Instance, _: Profile) -> Result<Price> {
        let layout = *relation(instance)?.layout();
        let gadgets = layout.gadgets().into_iter().filter(|gadget| gadget.rows + gadget.wires > 0);
        Ok(Price {
            proof_bytes: layout.proof_bytes(),
            constraints: layout.circuit_rows(),
            degree: 2,
            witness_values: layout.committed(),
            security_bits: None,
            scopes: gadgets
                .map(|gadget| Scope::new(gadget.name, gadget.rows, gadget.wires))
                .collect(),
        })
    }

    /// Every byte of a message takes an element at least.
    fn least_proof_bytes(instance: &Instance) -> Result<Option<usize>> {
        Ok(Some(32 * instance.length().filter(|&length| length > 2 * SAMPLE_BYTES).unwrap_or(0)))
    }

    fn prove(&self, secret: &Secret, context: &[u8]) -> Result<(Vec<u8>, Public)> {
        let (witness, public) = self.committed(secret)?;
        let claim = Claim {
            relation: &self.relation,
            publics: &elements(&self.instance, &public, context)?,
        };
        // Checking row by row takes variable time, so it is only done to name a row that is false.
        let proof =
            tacit_wrap::prove(self.kernels, &claim, &witness).map_err(|error| {
                match error.kind() {
                    ErrorKind::Unsatisfied => {
                        self.instance.witness(secret).err().unwrap_or(error.into())
                    }
                    _ => error.into(),
                }
            })?;
        Ok((proof, public))
    }

    fn verify(&self, checks: &[Check<'_>]) -> Result<()> {
        self.relation.require_memory(size_of::<Fr>())?;
        for Check { public, proof, context } in checks {
            let claim = Claim {
                relation: &self.relation,
                publics: &elements(&self.instance, public, context)?,
            };
            tacit_wrap::verify(self.kernels, &claim, &proof.bytes).map_err(Error::from)?;
        }
        Ok(())
    }
}

impl Client {
    /// The values that the client commits to, and the public ones.
    fn committed(&self, secret: &Secret) -> Result<(Witness<Fr>, Public)> {
        let instance = &self.instance;
        let solve = |inputs: &Bits| info_span!("witness").in_scope(|| self.relation.solve(inputs));
        Ok(match instance.bits() {
            Some(BitCircuit::Hash(_)) => {
                let message = secret.as_message(&instance.name, instance.length())?;
                let (witness, digest) = solve(&Bits::from_bytes(message));
                (witness, Public::from_digest(&digest.to_integer()))
            }
            Some(BitCircuit::Gates(gates)) => {
                let inputs = secret.as_inputs(gates.circuit())?;
                let (witness, public) = solve(&Bits::concat(inputs.iter()));
                let count = gates.circuit().outputs().len();
                let outputs = public.slice(public.len() - count, count);
                (witness, Public::circuit(gates.circuit(), &inputs, &outputs))
            }
            None => {
                let first_private = 1 + instance.element_count();
                let count = first_private + self.relation.layout().committed();
                let (wires, public) = instance.wires(secret, Arithmetization::R1cs, Some(count))?;
                check_shape(&wires, count)?;
                (Witness::new(wires[first_private..].to_vec()), public)
            }
        })
    }
}

impl Keyed for Relayer {
    fn setup(kernels: Kernels, instance: &Instance, _: Option<&Ptau>) -> Result<Self> {
        let (rows, marks) = (
            Self::r1cs(instance)?,
            Marks { wraps: true, ends_with_context: false, origin: Origin::OneParty },
        );
        Ok(Self::new(tacit_groth16::setup(kernels, &rows, description::write(instance, &marks)?)?))
    }

    fn read(file: Bytes) -> Result<(Self, Statement)> {
        let key = tacit_groth16::ProvingKey::read(file)?;
        let statement =
            described(key.description(), key.verifying_key().publics(), key.system().wires)?;
        Ok((Self::new(key), statement))
    }

    fn read_verifying_key(file: &[u8]) -> Result<(Arc<dyn Verifying>, Statement)> {
        let (description, key) = groth16::read_sealed(file)?;
        let statement = described(&description, key.publics(), 0)?;
        Ok((
            Arc::new(groth16::Verifier(key.into(), elements, ContextPlace::FirstPublic)),
            statement,
        ))
    }

    fn price(instance: &Instance) -> Result<Price> {
        Client::price(instance, Profile::default())
    }

    /// The verifier's circuit.
    fn r1cs(instance: &Instance) -> Result<Arc<ConstraintSystem<'static, Fr>>> {
        let relation = relation(instance)?;
        Ok(info_span!("constraints").in_scope(|| tacit_wrap::constraints(&relation))?.into())
    }

    fn public_wires(statement: &Statement, public: &Public, context: &[u8]) -> Result<Vec<Fr>> {
        elements(statement, public, context)
    }

    fn as_bytes(&self) -> &[u8] {
        self.key.as_bytes()
    }

    fn verifying_key(&self) -> Arc<dyn Verifying> {
        Arc::new(groth16::Verifier(
            self.key.key.verifying_key().clone().into(),
            elements,
            ContextPlace::FirstPublic,
        ))
    }

    fn is_from_one_party(&self) -> bool {
        self.key.is_from_one_party()
    }

    fn own_price(&self) -> Price {
        self.key.own_price()
    }

    fn check(&self, kernels: Kernels, instance: &Instance) -> Result<()> {
        self.key.check(kernels, instance)
    }

    /// Both the client's step and the relayer's.
    fn prove(
        &self,
        kernels: Kernels,
        instance: &Instance,
        secret: &Secret,
        context: &[u8],
    ) -> Result<(Encoded, Public)> {
        let (bytes, public) = self.client(kernels, instance)?.prove(secret, context)?;
        let proof = &Encoded { bytes, points: None };
        Ok((self.wrap(kernels, instance, &Check { public: &public, proof, context })?, public))
    }

    fn wrap(&self, kernels: Kernels, instance: &Instance, check: &Check<'_>) -> Result<Encoded> {
        let publics = elements(instance, check.public, check.context)?;
        let claim =
            Claim { relation: &self.client(kernels, instance)?.relation, publics: &publics };
        let witness = tacit_wrap::relayer_witness(kernels, &claim, &check.proof.bytes)?;
        let wrapped =
            self.key.key.prove(kernels, &witness).map_err(|error| match error.kind() {
                ErrorKind::Unsatisfied => {
                    Error::input("the key's rows are not the verifier of its statement")
                }
                _ => error,
            })?;
        Ok(wrapped.into())
    }

    fn as_groth16(&self) -> Option<&tacit_groth16::ProvingKey> {
        self.key.as_groth16()
    }
}

impl Relayer {
    fn new(key: tacit_groth16::ProvingKey) -> Self {
        Self { key: Groth16 { key, ends_with_context: false }, client: OnceLock::new() }
    }

    /// It is made outside the lock, since a thread that waits for its helpers may take up another proof.
    fn client(&self, kernels: Kernels, instance: &Instance) -> Result<&Client> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        let client = Client::prepare(kernels, instance, Profile::default())?;
        Ok(self.client.get_or_init(|| client))
    }
}

fn relation(instance: &Instance) -> Result<Relation> {
    threads::start()?;
    let _phase = info_span!("relation").entered();
    Ok(match instance.bits() {
        Some(BitCircuit::Hash(framing)) => Relation::hash(&framing)?,
        Some(BitCircuit::Gates(gates)) => Relation::circuit(gates.circuit())?,
        None => {
            let (rows, wires) = instance.least_size(Arithmetization::R1cs)?;
            Relation::check_rows(rows, wires, 0)?;
            Relation::rows(&*instance.r1cs(|_, _| 0)?)?
        }
    })
}

/// The public values of the verifier's circuit.
fn elements(statement: &Statement, public: &Public, context: &[u8]) -> Result<Vec<Fr>> {
    let (bits, elements) = match statement.public_shape() {
        PublicShape::Digest(Function::Bits(_)) => {
            let digest = public.bits(statement)?;
            let integer = Bits::from_integer(digest.as_bytes(), digest.len());
            (integer.expect("bytes fit their own width"), Vec::new())
        }
        PublicShape::Values(_) => (public.bits(statement)?, Vec::new()),
        _ => (Bits::zeros(0), public.wires(statement)?),
    };
    Ok(tacit_wrap::public_elements(context, &bits, &elements))
}

fn described(description: &[u8], publics: usize, wires: usize) -> Result<Statement> {
    use tacit_wrap::PublicShape::{Bits, Elements};
    let publics_for = |statement: &Statement| {
        let shape = match statement.public_shape() {
            PublicShape::Digest(Function::Bits(function)) => Bits(8 * function.digest_bytes()),
            PublicShape::Values(interface) => Bits(interface.public_bits()),
            _ => Elements(statement.element_count()),
        };
        shape.elements()
    };
    description::read(description, &description::Key { wraps: true, publics, wires, publics_for })
}

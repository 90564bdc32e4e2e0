use std::fmt;

use tacit_core::{Error, batch};
use tacit_kernels::Kernels;

use crate::backend::adapter::Check;
use crate::backend::effort;
use crate::backend::prepared::{Prepared, Variant};
use crate::backend::proof::needs_key;
use crate::backend::table::{LeastProofBytes, Prepare};
use crate::statement::Instance;
use crate::{Claim, Options, Proof, Public, Result, Statement, System, VerifyingKey};

/// A statement or a verifying key with its options, and all the work that depends on no proof. It checks
/// any number of proofs, from any thread. [`Prover`](crate::Prover) shows a call.
pub struct Verifier {
    statement: Statement,
    options: Options,
    kernels: Kernels,
    basis: Basis,
    read_proof: fn(Vec<u8>) -> Result<Proof>,
}

enum Basis {
    Statement(Adapters, Prepared),
    Key(VerifyingKey),
}

type Adapter = (Prepare, LeastProofBytes);

enum Adapters {
    Pinned(Option<Adapter>),
    Any(fn(System) -> Option<Adapter>),
}

/// A claim that is worth checking. Those of one variant can be checked together.
struct Admitted<'a> {
    variant: Variant,
    /// Unless there is a key.
    keyless: Option<(Prepare, Instance)>,
    check: Check<'a>,
}

#[inline(always)]
fn adapter(system: System) -> Option<Adapter> {
    system.keyless().map(|adapter| (adapter.prepare, adapter.least_proof_bytes))
}

impl Verifier {
    /// A verifier of every system that needs no key, or of the one that `options` names.
    #[inline(always)] // A caller that names its system links no other, which keeps a download small.
    pub fn new(statement: &Statement, options: &Options) -> Result<Self> {
        let adapters = match options.system {
            Some(system) => Adapters::Pinned(adapter(system)),
            None => Adapters::Any(adapter),
        };
        let basis = Basis::Statement(adapters, Prepared::default());
        Self::on(basis, statement, options, Proof::without_points)
    }

    /// A verifier of the proofs under `key`.
    pub fn with_key(key: &VerifyingKey, options: &Options) -> Result<Self> {
        options.check_for(key.system())?;
        key.context(options, None)?;
        Self::on(Basis::Key(key.clone()), key.statement(), options, Proof::from_bytes)
    }

    /// What its proofs claim, for reading public files.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// Its key, if it has one.
    pub fn key(&self) -> Option<&VerifyingKey> {
        match &self.basis {
            Basis::Key(key) => Some(key),
            Basis::Statement(..) => None,
        }
    }

    /// Whether it checks proofs of `system`.
    pub fn takes(&self, system: System) -> bool {
        match &self.basis {
            Basis::Key(key) => key.system().of_proofs_under_a_key() == Some(system),
            Basis::Statement(..) => {
                system.without_key().is_some()
                    && self.options.system.is_none_or(|wanted| wanted == system)
            }
        }
    }

    /// The most bytes of a proof of `public` that has this `start`. There is no use in reading more of one.
    pub fn proof_bytes(&self, public: &Public, start: &[u8]) -> Result<usize> {
        let proof = self.read_proof(start)?;
        let Admitted { variant: (system, ..), keyless, .. } =
            self.admit(Claim::new(public, &proof), usize::MAX)?;
        let options = Options { system: Some(system), profile: proof.profile(), ..Options::new() };
        keyless.map_or(Ok(start.len()), |(_, instance)| Ok(instance.cost(&options)?.proof_bytes))
    }

    /// Reads a proof as [`Proof::from_bytes`] does. Without a key it rejects Groth16's unread.
    pub fn read_proof(&self, bytes: impl Into<Vec<u8>>) -> Result<Proof> {
        (self.read_proof)(bytes.into())
    }

    /// Checks that whoever made `proof` knew a secret that gives `public`.
    ///
    /// A false or malformed proof gives an error of kind [`Rejected`](crate::ErrorKind::Rejected).
    pub fn verify(&self, public: &Public, proof: &Proof) -> Result<()> {
        self.verify_claim(Claim::new(public, proof))
    }

    /// As [`Self::verify`], under the claim's own context if it has one.
    pub fn verify_claim(&self, claim: Claim<'_>) -> Result<()> {
        self.check(&[&self.admit(claim, claim.proof.as_bytes().len())?])
    }

    /// The verdict on each claim. Those of a system that can share work are checked as one sum, and
    /// the false ones found by halving. The others are checked side by side.
    pub fn verify_each(&self, claims: &[Claim<'_>]) -> Vec<Result<()>> {
        let mut verdicts = vec![Ok(()); claims.len()];
        let mut admitted = Vec::new();
        for (place, &claim) in claims.iter().enumerate() {
            match self.admit(claim, claim.proof.as_bytes().len()) {
                Ok(claim) => admitted.push((place, claim)),
                Err(error) => verdicts[place] = Err(error),
            }
        }
        admitted.sort_by_key(|&(_, Admitted { variant: (system, profile, length), .. })| {
            (system as usize, profile as usize, length)
        });
        let (places, admitted): (Vec<usize>, Vec<_>) =
            admitted.iter().map(|(place, claim)| (place, claim)).unzip();
        let are_one_sum = |a: &&Admitted<'_>, b: &&Admitted<'_>| {
            a.variant == b.variant && a.variant.0.row().shares_checks
        };
        let sums = Vec::from_iter(admitted.chunk_by(are_one_sum));
        let checked = batch::each(&sums, self.working_bytes(&sums), |sum| {
            batch::halve(sum, &|part| self.check(part))
        });
        for (place, verdict) in places.into_iter().zip(checked.concat()) {
            verdicts[place] = verdict;
        }
        verdicts
    }

    fn on(
        basis: Basis,
        statement: &Statement,
        options: &Options,
        read_proof: fn(Vec<u8>) -> Result<Proof>,
    ) -> Result<Self> {
        options.context.bytes()?;
        let kernels = options.kernels()?;
        Ok(Self {
            statement: statement.clone(),
            options: options.clone(),
            kernels,
            basis,
            read_proof,
        })
    }

    /// Does the checks that cost next to nothing, for a proof of so many `bytes`.
    fn admit<'a>(
        &'a self,
        Claim { public, proof, context }: Claim<'a>,
        bytes: usize,
    ) -> Result<Admitted<'a>> {
        self.options.context.admit(context)?;
        let system = proof.system();
        let profile = self.options.profile.or(proof.profile()).unwrap_or_default();
        let adapter = match &self.basis {
            Basis::Key(key) => {
                let check = key.admit(public, proof, key.context(&self.options, context)?)?;
                return Ok(Admitted { variant: (system, profile, None), keyless: None, check });
            }
            Basis::Statement(Adapters::Pinned(adapter), _) => *adapter,
            Basis::Statement(Adapters::Any(adapter_of), _) => adapter_of(system),
        };
        if let Some(wanted) = self.options.system.filter(|&wanted| wanted != system) {
            return Err(Error::rejected(format!(
                "this is a {system} proof; {wanted} was asked for"
            ))
            .into());
        }
        let (prepare, least_proof_bytes) = adapter.ok_or_else(|| needs_key(system))?;
        let instance = self.statement.completed_by(public)?.instance()?;
        if let Some(least) = least_proof_bytes(&instance)? {
            effort::check(&self.statement, &instance, &system.to_string(), [bytes, least])?;
        }
        self.options.check_for(system)?;
        let check =
            Check { public, proof: &proof.encoded, context: self.options.context.unless(context)? };
        Ok(Admitted {
            variant: (system, profile, instance.length()),
            keyless: Some((prepare, instance)),
            check,
        })
    }

    /// Accepts only if all hold. They are of one variant.
    fn check(&self, claims: &[&Admitted<'_>]) -> Result<()> {
        let checks = Vec::from_iter(claims.iter().map(|claim| claim.check));
        match (&self.basis, &claims[0].keyless) {
            (Basis::Statement(_, prepared), Some((prepare, instance))) => {
                prepared.get(*prepare, self.kernels, instance, claims[0].variant)?.verify(&checks)
            }
            (Basis::Key(key), _) => key.key.verify(self.kernels, &self.statement, &checks),
            (Basis::Statement(..), None) => unreachable!("a claim with no key has its adapter"),
        }
    }

    /// About the most memory that one of these sums takes, which is no more than its prover took.
    fn working_bytes(&self, sums: &[&[&Admitted<'_>]]) -> u64 {
        let longest_of_a_system =
            sums.chunk_by(|a, b| a[0].variant.0 == b[0].variant.0).filter(|_| sums.len() > 1);
        let bytes = longest_of_a_system.filter_map(|sums| {
            let Admitted { variant: (system, ..), keyless, .. } =
                sums.iter().map(|sum| sum[0]).max_by_key(|claim| claim.variant.2)?;
            let cost = keyless.as_ref()?.1.cost(&Options::new().system(*system));
            Some(cost.map_or(u64::MAX, |cost| cost.working_bytes(system.without_key())))
        });
        bytes.max().unwrap_or(0)
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Verifier({})", self.statement)
    }
}

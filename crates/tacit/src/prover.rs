use std::fmt;

use tacit_core::{Cause, Error, batch};
use tacit_kernels::Kernels;

use crate::backend::adapter::Check;
use crate::backend::prepared::Prepared;
use crate::backend::table::Prepare;
use crate::{Claim, Job, Options, Proof, ProvingKey, Public, Result, Secret, Statement, System};

/// A statement or a proving key with its options, which does the work that depends on no secret just once.
/// It proves any number of times, from any thread.
///
/// ```
/// use tacit::{Claim, Job, Options, Prover, Secret, Statement, Verifier};
///
/// let (statement, options) = (Statement::built_in("sha256")?, Options::new());
/// let secrets = [Secret::message(b"abc"), Secret::message(b"defg")];
/// let jobs = [Job::new(&secrets[0]).context(b"order 1"), Job::new(&secrets[1])];
/// let made = Prover::new(&statement, &options)?.prove_each(&jobs);
/// let made = made.into_iter().collect::<tacit::Result<Vec<_>>>()?;
///
/// let claims = Vec::from_iter(made.iter().map(|(proof, public)| Claim::new(public, proof).context(b"order 1")));
/// let verdicts = Verifier::new(&statement, &options)?.verify_each(&claims);
/// assert!(verdicts[0].is_ok() && verdicts[1].is_err());
/// # Ok::<(), tacit::Error>(())
/// ```
pub struct Prover {
    statement: Statement,
    system: System,
    options: Options,
    kernels: Kernels,
    basis: Basis,
}

enum Basis {
    Statement(Prepare, Prepared),
    Key(ProvingKey),
}

impl Prover {
    /// A prover in the system that `options` names, which must need no key. By default that is [`System::Vole`]
    /// for Boolean circuits and hashes on bits, and [`System::Whir`] for all else.
    #[inline(always)] // A caller that names its system links no other, which keeps a download small.
    pub fn new(statement: &Statement, options: &Options) -> Result<Self> {
        let system = match options.system {
            Some(system) => system,
            None => System::suiting(statement),
        };
        Self::keyless(statement, options, system, system.keyless().map(|adapter| adapter.prepare))
    }

    /// A prover under a key for [`System::Wrap`], which can also [`wrap`](Self::wrap).
    pub fn relayer(key: &ProvingKey, options: &Options) -> Result<Self> {
        if !key.system().wraps() {
            return Err(cannot_wrap(key.system()));
        }
        Self::with_key(key, options)
    }

    /// A prover under `key`.
    pub fn with_key(key: &ProvingKey, options: &Options) -> Result<Self> {
        key.verifying.context(options, None)?;
        Self::on(Basis::Key(key.clone()), key.statement(), key.system(), options)
    }

    /// What it proves, for reading secrets.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// The system that it proves in.
    pub fn system(&self) -> System {
        self.system
    }

    /// The proof, and the public values that `secret` gives.
    ///
    /// Fails if the secret does not fit the statement, or the work does not fit the machine.
    pub fn prove(&self, secret: &Secret) -> Result<(Proof, Public)> {
        self.prove_job(Job::new(secret))
    }

    /// As [`Self::prove`], under the job's own context if it has one.
    pub fn prove_job(&self, Job { secret, context }: Job<'_>) -> Result<(Proof, Public)> {
        match &self.basis {
            Basis::Key(key) => {
                let context = key.verifying.context(&self.options, context)?;
                let (proof, public) =
                    key.key.prove(self.kernels, &key.instance, secret, context)?;
                Ok((Proof::new(proof)?, public))
            }
            Basis::Statement(prepare, prepared) => {
                let instance = self.statement.fitted_to(secret)?.instance()?;
                let adapter =
                    prepared.get(*prepare, self.kernels, &instance, self.variant(&instance))?;
                let (proof, public) =
                    adapter.prove(secret, self.options.context.unless(context)?)?;
                let recorded = instance.length().filter(|_| self.statement.is_open());
                Ok((Proof::without_points(proof)?, public.with_length(recorded)))
            }
        }
    }

    /// The outcome of each job. As many run at once as the threads and the memory allow.
    pub fn prove_each(&self, jobs: &[Job<'_>]) -> Vec<Result<(Proof, Public)>> {
        let fitted = jobs.iter().filter_map(|job| self.statement.fitted_to(job.secret).ok());
        let longest = fitted.max_by_key(Statement::length);
        let bytes = longest.map_or(0, |statement| self.working_bytes(&statement));
        batch::each(jobs, bytes, |job| self.prove_job(*job))
    }

    /// The relayer's step: turns a client's proof into a Groth16 proof that the client's is
    /// accepted. It needs no secret, and rejects a false proof before spending time on it.
    pub fn wrap(&self, claim: Claim<'_>) -> Result<Proof> {
        let (Basis::Key(key), true) = (&self.basis, self.system.wraps()) else {
            return Err(cannot_wrap(self.system));
        };
        let Claim { public, proof, context } = claim;
        if proof.system() != self.system {
            let cause =
                format!("this is a {} proof; the key is for {}", proof.system(), self.system);
            return Err(Error::rejected(cause).because(Cause::NeedsClientProof).into());
        }
        self.statement.completed_by(public)?;
        let context = key.verifying.context(&self.options, context)?;
        let check = Check { public, proof: &proof.encoded, context };
        Proof::new(key.key.wrap(self.kernels, &key.instance, &check)?)
    }

    /// Wraps each claim. As many run at once as the threads and the memory allow.
    pub fn wrap_each(&self, claims: &[Claim<'_>]) -> Vec<Result<Proof>> {
        batch::each(claims, self.working_bytes(&self.statement), |&claim| self.wrap(claim))
    }

    fn keyless(
        statement: &Statement,
        options: &Options,
        system: System,
        prepare: Option<Prepare>,
    ) -> Result<Self> {
        let prepare = prepare.ok_or_else(|| {
            Error::input(format!("{system} proves from a key, not from a statement"))
                .because(Cause::NeedsProvingKey(system.to_string()))
        })?;
        let prover =
            Self::on(Basis::Statement(prepare, Prepared::default()), statement, system, options)?;
        if let (Basis::Statement(_, prepared), Ok(instance)) = (&prover.basis, statement.instance())
        {
            prepared.get(prepare, prover.kernels, &instance, prover.variant(&instance))?;
        }
        Ok(prover)
    }

    fn on(basis: Basis, statement: &Statement, system: System, options: &Options) -> Result<Self> {
        options.check_for(system)?;
        let kernels = options.kernels()?;
        Ok(Self { statement: statement.clone(), system, options: options.clone(), kernels, basis })
    }

    fn variant(&self, statement: &Statement) -> crate::backend::prepared::Variant {
        (self.system, self.options.profile.unwrap_or_default(), statement.length())
    }

    /// About the most memory that one proof of `statement` takes.
    fn working_bytes(&self, statement: &Statement) -> u64 {
        match &self.basis {
            Basis::Key(key) => key.cost().working_bytes(self.system.with_key()),
            Basis::Statement(..) => statement
                .cost(&self.options.clone().system(self.system))
                .map_or(u64::MAX, |cost| cost.working_bytes(self.system.without_key())),
        }
    }
}

fn cannot_wrap(system: System) -> crate::Error {
    let cause = format!("the key is for {system}, not for wrapping");
    Error::input(cause).because(Cause::NeedsProvingKey(System::Wrap.to_string())).into()
}

impl fmt::Debug for Prover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prover({}, {})", self.statement, self.system)
    }
}

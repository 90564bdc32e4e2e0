use tacit_core::Error;
use tacit_kernels::Kernels;

use crate::Result;

const MAX_THREADS: usize = 1024;

/// The instruction set in use: `avx512`, `avx2`, `aesni`, `neon` or `portable`. It is the fastest
/// that the processor has, unless the environment variable `TACIT_KERNELS` names another.
///
/// Fails if that variable names one that the processor lacks.
pub fn kernels() -> Result<&'static str> {
    Ok(kernels_alone()?.name())
}

/// The kernels for work that may spread over threads, which this starts.
pub(crate) fn chosen_kernels() -> Result<Kernels> {
    tacit_core::threads::start()?;
    kernels_alone()
}

/// The kernels for work that starts threads itself if it needs any.
pub(crate) fn kernels_alone() -> Result<Kernels> {
    Ok(Kernels::from_environment().map_err(Error::input)?)
}

/// Runs `work`, limiting every call to Tacit inside it to `threads` threads. Elsewhere Tacit uses
/// all cores, for work that is large enough to gain from them.
///
/// ```
/// use tacit::{Options, Secret, Statement};
///
/// let (statement, secret) = (Statement::built_in("blake2s")?, Secret::message(&[7; 1000]));
/// let (proof, public) = tacit::with_threads(1, || tacit::prove(&statement, &secret, &Options::new()))??;
/// # tacit::verify(&statement, &public, &proof, &Options::new())?;
/// # Ok::<(), tacit::Error>(())
/// ```
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
    if !(1..=MAX_THREADS).contains(&threads) {
        return Err(Error::input(format!(
            "the number of threads must be from 1 to {MAX_THREADS}, not {threads}"
        ))
        .into());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool =
        pool.map_err(|cause| Error::resources(format!("cannot start {threads} threads: {cause}")))?;
    Ok(pool.install(work))
}

//! Ring-LWE ciphertexts: our own, and SEAL's.

use std::sync::Arc;

use pyo3::prelude::*;
use tacit::Result;
use tacit::lattice::{Ciphertext, Options, Parameters, PublicKey, SecretKey, bfv};
use zeroize::Zeroizing;

use crate::errors::{named, outcomes};
use crate::interrupts::run;
use crate::{Bytes, chosen, under};

/// The curve, the protocol and the context.
type Method = (Option<String>, Option<String>, Option<Bytes>);
/// The ciphertexts' files, and the proof.
type Encrypted = (Vec<Vec<u8>>, Vec<u8>);

fn options((curve, protocol, context): Method) -> Result<Options> {
    let options = under(Options::new(), Options::context, context.as_deref());
    chosen(
        chosen(options, Options::curve, "curve", curve)?,
        Options::protocol,
        "protocol",
        protocol,
    )
}

/// A ciphertext is the prover's, so its faults are rejections.
fn read_all<C>(files: &[Bytes], read: impl Fn(&[u8]) -> Result<C>) -> Result<Vec<C>> {
    let read = |(place, file): (usize, &Bytes)| {
        Ok(read(file).map_err(|error| {
            tacit_core::Error::rejected(error).in_file(format!("ciphertexts[{place}]"))
        })?)
    };
    files.iter().enumerate().map(read).collect()
}

fn verified(
    key: &PublicKey,
    files: &[Bytes],
    proof: &[u8],
    method: Method,
) -> Result<Vec<Ciphertext>> {
    let ciphertexts = read_all(files, |file| Ciphertext::from_bytes(file, key))?;
    key.verify(&ciphertexts, proof, &options(method)?).and(Ok(ciphertexts))
}

/// The secret key and the public key.
#[pyfunction]
pub fn lattice_keygen(
    py: Python<'_>,
    degree: usize,
    modulus: u64,
    bound: u32,
) -> PyResult<(Vec<u8>, Vec<u8>)> {
    run(py, move || {
        let key = SecretKey::generate(Parameters::new(degree, modulus, bound)?)?;
        Ok((key.to_bytes(), key.public_key().to_bytes()))
    })
}

#[pyfunction]
pub fn lattice_encrypt(
    py: Python<'_>,
    key: Bytes,
    messages: Vec<Bytes>,
    method: Method,
) -> PyResult<Encrypted> {
    run(py, move || {
        let key = named("public_key", PublicKey::from_bytes(&key))?;
        let (ciphertexts, proof) = key.encrypt(&messages, &options(method)?)?;
        Ok((ciphertexts.iter().map(Ciphertext::to_bytes).collect(), proof))
    })
}

#[pyfunction]
pub fn lattice_verify(
    py: Python<'_>,
    key: Bytes,
    files: Vec<Bytes>,
    proof: Bytes,
    method: Method,
) -> PyResult<()> {
    run(py, move || {
        verified(&named("public_key", PublicKey::from_bytes(&key))?, &files, &proof, method)
            .map(drop)
    })
}

#[pyfunction]
pub fn lattice_decrypt(
    py: Python<'_>,
    key: Bytes,
    files: Vec<Bytes>,
    proof: Bytes,
    method: Method,
) -> PyResult<Vec<Vec<u8>>> {
    run(py, move || {
        let key = named("secret_key", SecretKey::from_bytes(&key))?;
        verified(&key.public_key(), &files, &proof, method)?
            .iter()
            .map(|one| key.decrypt(one))
            .collect()
    })
}

/// SEAL's key, with the range that its messages must be in.
#[pyclass(frozen)]
pub struct BfvKey {
    key: Arc<bfv::PublicKey>,
    range: bfv::MessageRange,
    #[pyo3(get)]
    noise_budget_bits: u32,
}

#[pymethods]
impl BfvKey {
    #[new]
    fn new(
        py: Python<'_>,
        parameters: Bytes,
        key: Bytes,
        ends: Option<(i64, i64)>,
        length: Option<usize>,
    ) -> PyResult<Self> {
        run(py, move || {
            let parameters = named("parameters", bfv::Parameters::from_seal(&parameters))?;
            let range =
                ends.map(|(min, max)| bfv::MessageRange::new(min..=max)).unwrap_or_default();
            let range = length.into_iter().fold(range, bfv::MessageRange::length);
            let key = named("public_key", bfv::PublicKey::from_seal(&parameters, &key))?.into();
            Ok(Self { key, range, noise_budget_bits: parameters.noise_budget(&range)? })
        })
    }

    fn encrypt(
        &self,
        py: Python<'_>,
        messages: Vec<Vec<i64>>,
        context: Option<Bytes>,
    ) -> PyResult<Encrypted> {
        let (key, range, messages) = (self.key.clone(), self.range, Zeroizing::new(messages));
        run(py, move || {
            let (ciphertexts, proof) =
                key.encrypt(&messages, &range, &options((None, None, context))?)?;
            Ok((ciphertexts.iter().map(|one| one.to_seal(&key)).collect::<Result<_>>()?, proof))
        })
    }

    fn verify_each<'py>(
        &self,
        py: Python<'py>,
        all: Vec<(Vec<Bytes>, Bytes, Option<Bytes>)>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (key, range) = (self.key.clone(), self.range);
        let verdicts = run(py, move || {
            let verdicts = tacit_core::batch::halve(&all, &|part| {
                let read = part.iter().map(|(files, _, context)| {
                    let options = under(Options::new(), Options::context, context.as_deref());
                    Ok((read_all(files, |file| key.ciphertext_from_seal(file))?, options))
                });
                let read = read.collect::<Result<Vec<_>>>()?;
                let claims = read
                    .iter()
                    .zip(part)
                    .map(|((own, options), (_, proof, _))| (&own[..], &**proof, options));
                key.verify_batch(&Vec::from_iter(claims), &range)
            });
            Ok(verdicts.into_iter().map(|verdict| verdict.and(Ok(true))).collect())
        });
        outcomes(py, verdicts?)
    }
}

//! Ring signatures.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use tacit::ring::{self, Curve, Options, SecretKey, Slot, Validators};

use crate::Bytes;
use crate::errors::{named, outcomes};
use crate::interrupts::{Pace, run};

/// Its number, its RANDAO mix and perhaps the genesis root.
type Round = (u64, [u8; 32], Option<[u8; 32]>);

fn slot((number, randao, genesis): Round) -> Slot {
    genesis.into_iter().fold(Slot::new(number, randao), Slot::genesis)
}

#[pyclass(frozen)]
pub struct Ring(ring::Ring, Pace);

#[pyclass(frozen)]
pub struct Member(Arc<ring::Member>, Pace);

#[pymethods]
impl Ring {
    #[new]
    fn new(py: Python<'_>, file: Bytes) -> PyResult<Self> {
        run(py, move || Ok(Self(named("ring", ring::Ring::from_bytes(&*file))?, Pace::new())))
    }

    /// From the `files` that `tacit ring build` takes, and from `keys`.
    #[staticmethod]
    fn build(py: Python<'_>, files: Vec<Bytes>, keys: Vec<Bytes>, curve: String) -> PyResult<Self> {
        run(py, move || {
            let mut validators = Validators::new(named("curve", curve.parse::<Curve>())?);
            named(
                "validators",
                files.iter().try_for_each(|file| validators.extend_from_reader(&**file)),
            )?;
            named("keys", keys.iter().try_for_each(|key| validators.push(key)))?;
            Ok(Self(ring::Ring::build(&validators, &Options::new())?, Pace::new()))
        })
    }

    fn to_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    #[getter]
    fn digest(&self) -> [u8; 32] {
        self.0.digest()
    }

    #[getter]
    fn key_count(&self) -> usize {
        self.0.key_count()
    }

    /// The member with a keystore and its password, or else with a key's 32 bytes.
    fn member(
        &self,
        py: Python<'_>,
        key: Bytes,
        password: Option<String>,
        history: PathBuf,
    ) -> PyResult<Member> {
        let (ring, password) = (self.0.clone(), password.map(zeroize::Zeroizing::new));
        run(py, move || {
            let key = password.map_or_else(
                || SecretKey::from_bytes(&key),
                |password| SecretKey::from_keystore(&key, &password),
            );
            Ok(Member(ring.member(&named("key", key)?)?.with_history(history).into(), Pace::new()))
        })
    }

    /// Each signature's key image.
    fn verify_each<'py>(
        &self,
        py: Python<'py>,
        round: Round,
        signed: Vec<(Bytes, Bytes)>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let ring = self.0.clone();
        let verdicts = self.1.run(py, signed.len(), move || {
            let batch = Vec::from_iter(
                signed.iter().map(|(message, signature)| (&**message, &**signature)),
            );
            let verdicts = ring.verify_each(&slot(round), &batch)?.into_iter();
            Ok(verdicts
                .map(|verdict| verdict.map(|verified| verified.key_image().to_vec()))
                .collect())
        });
        outcomes(py, verdicts?)
    }
}

#[pymethods]
impl Member {
    fn wins(&self, py: Python<'_>, round: Round) -> PyResult<bool> {
        let member = self.0.clone();
        self.1.run(py, 0, move || Ok(member.wins(&slot(round))))
    }

    fn sign(&self, py: Python<'_>, round: Round, message: Bytes) -> PyResult<Vec<u8>> {
        let member = self.0.clone();
        run(py, move || member.ticket(&slot(round))?.sign(&message))
    }
}

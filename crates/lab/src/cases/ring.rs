//! The steps of an anonymous includer, in a ring whose last key is real and whose others are filler.

use std::fmt::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tacit::ring::{Curve, Options, Ring, SecretKey, Slot, Validators};

use super::commands::{Commands, figure, report};
use crate::cases::{Sampler, Samples, failed, message};
use crate::phases::Phases;
use crate::timed;

/// The signatures of a slot.
pub const COMMITTEE: usize = 16;
/// The longest list of EIP-7805.
const LIST_BYTES: usize = 8192;

/// What is timed. Each step needs the files of those before it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Step {
    /// Build a ring of this many keys from a list, and store it.
    Build(usize),
    /// Load it and its tables.
    Load,
    /// Sign, and verify that.
    Sign,
    /// Verify a batch of 16.
    Batch,
    /// Verify one with the command, by the time that it reports.
    Command,
}

fn signer() -> tacit::Result<SecretKey> {
    SecretKey::from_bytes(&[7; 32])
}

/// Distinct keys. A ring never decompresses one, so they need not be on the curve.
fn key_list(curve: Curve, count: usize) -> tacit::Result<String> {
    let own = hex::encode(signer()?.public_key(curve)?);
    let mut list = String::with_capacity(count * (own.len() + 3));
    for index in 1..count {
        writeln!(list, "0x{}{index:08x}", &own[..own.len() - 8]).ok();
    }
    Ok(list + &own)
}

impl Step {
    pub(super) fn run(
        self,
        case: &Sampler,
        system: &str,
        curve: &str,
        path: &Path,
    ) -> tacit::Result<Samples> {
        let options = Options::new().system(system.parse()?);
        let curve = curve.parse()?;
        let phases = Phases::follow();
        let load = || Ring::open(path).inspect(Ring::prepare);
        match self {
            Self::Build(count) => {
                let list = key_list(curve, count)?;
                let (ring, setup_ms) = timed(|| {
                    let mut validators = Validators::new(curve);
                    validators.extend_from_reader(list.as_bytes())?;
                    std::hint::black_box(validators.duplicates());
                    let ring = Ring::build(&validators, &options)?;
                    std::fs::write(path, ring.as_bytes()).map_err(|cause| failed(path, &cause))?;
                    tacit::Result::Ok(ring)
                });
                let scopes = ring?.scopes();
                let sizes = scopes.iter().map(|scope| match system {
                    "qesa" => (format!("size: {}", scope.name), scope.witness_values as f64),
                    _ => (format!("gates: {}", scope.name), scope.constraints as f64),
                });
                let totals = [
                    ("setup_ms", setup_ms),
                    ("constraints", scopes.iter().map(|scope| scope.constraints as f64).sum()),
                ];
                Ok(sizes
                    .chain(totals.map(|(name, value)| (name.to_owned(), value)))
                    .map(|(name, value)| (name, vec![value]))
                    .collect())
            }
            // Only a process's first load makes the tables.
            Self::Load => {
                let (ring, load_ms) = timed(load);
                ring.map(|_| [("load_ms".to_owned(), vec![load_ms])].into())
            }
            Self::Command => {
                let (ring, list) = (Ring::open(path)?, message(LIST_BYTES));
                let number = won_slot(&ring, path)?;
                let commands = Commands::new(case.threads, false)?;
                commands.write(
                    "signature",
                    &ring.member(&signer()?)?.ticket(&slot(number))?.sign(&list)?,
                )?;
                commands.write("list", &list)?;
                let line = format!(
                    "ring verify --json --slot {number} --randao {} --message list --signature signature --ring",
                    "00".repeat(32)
                );
                let path = std::path::absolute(path).map_err(|cause| failed(path, &cause))?;
                case.sample(|| {
                    Ok(vec![(
                        "verify_ms",
                        figure(&report(&commands.run(&line, &[&path])?.0)?, "verify_ms")?,
                    )])
                })
            }
            Self::Sign | Self::Batch => {
                let ring = load()?;
                let key = signer()?;
                let list = message(LIST_BYTES);
                let slot = slot(won_slot(&ring, path)?);
                let sign = || ring.member(&key)?.ticket(&slot)?.sign(&list);
                let count = if matches!(self, Self::Batch) { COMMITTEE } else { 0 };
                let stored = (0..count).map(|_| sign()).collect::<tacit::Result<Vec<_>>>()?;
                case.sample(|| {
                    let (mut figures, mut signatures) = (Vec::new(), stored.clone());
                    phases.take();
                    if stored.is_empty() {
                        let (signature, prove_ms) = timed(sign);
                        signatures.push(signature?);
                        figures = phases.figures("prove");
                        figures.extend([
                            ("prove_ms".to_owned(), prove_ms),
                            ("proof_bytes".to_owned(), signatures[0].len() as f64),
                        ]);
                    }
                    let batch = Vec::from_iter(
                        signatures.iter().map(|signature| (&list[..], &signature[..])),
                    );
                    let (verdicts, verify_ms) = timed(|| ring.verify_each(&slot, &batch));
                    verdicts?.into_iter().try_for_each(|verdict| verdict.map(drop))?;
                    Ok([
                        figures,
                        phases.figures("verify"),
                        vec![("verify_ms".to_owned(), verify_ms)],
                    ]
                    .concat())
                })
            }
        }
    }
}

/// Finding one takes seconds in a large ring, so it is kept beside the ring for the next cases.
fn won_slot(ring: &Ring, path: &Path) -> tacit::Result<u64> {
    let member = ring.member(&signer()?)?;
    let path = path.with_extension("slot");
    let first = std::fs::read_to_string(&path).ok().and_then(|text| text.parse().ok()).unwrap_or(0);
    let number = (first..).find(|&number| member.wins(&slot(number))).expect("the slots never end");
    std::fs::write(&path, number.to_string()).map_err(|cause| failed(&path, &cause))?;
    Ok(number)
}

fn slot(number: u64) -> Slot {
    Slot::new(number, [0; 32])
}

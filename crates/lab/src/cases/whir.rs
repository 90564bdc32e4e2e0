//! WHIR with its rows in memory, phase by phase.

use tacit::{Options, Prover, System, Verifier};
use tacit_circuit::r1cs::Keep;
use tacit_circuit::r1cs::gates::Target;
use tacit_core::Error;
use tacit_kernels::Kernels;
use tacit_ring::{KeyCurve, Sample};
use tacit_whir::Circuit;

use super::{Sampler, Samples, Subject};
use crate::phases::Phases;
use crate::{timed, usage};

/// The result of `work`, and its time by phase and in all. Building a hash's rows is left out of the whole.
fn by_phase<T>(
    phases: &Phases,
    step: &str,
    figures: &mut Vec<(String, f64)>,
    work: impl FnOnce() -> T,
) -> T {
    phases.take();
    let (result, milliseconds) = timed(work);
    let parts = phases.figures(step);
    let building: f64 = parts
        .iter()
        .filter(|(name, _)| name.ends_with(": constraints"))
        .map(|(_, time)| time)
        .sum();
    figures.extend(parts.into_iter().chain([(format!("{step}_ms"), milliseconds - building)]));
    result
}

pub fn prove(case: &Sampler, subject: &Subject) -> tacit::Result<Samples> {
    let ((statement, secret), phases) = (subject.load()?, Phases::follow());
    let options = Options::new().system(System::Whir);
    let rows = statement.cost(&options)?.constraints;
    // Later runs would add what the allocator has kept of earlier ones.
    Prover::new(&statement, &options)?.prove(&secret)?;
    let peak = usage::peak_rss_bytes().map(|peak| ("peak_rss_bytes".to_owned(), peak as f64));
    case.sample(|| {
        let mut figures = Vec::from_iter(
            peak.clone().into_iter().chain([("constraints".to_owned(), rows as f64)]),
        );
        let (proof, public) = by_phase(&phases, "prove", &mut figures, || {
            Prover::new(&statement, &options)?.prove(&secret)
        })?;
        by_phase(&phases, "verify", &mut figures, || {
            Verifier::new(&statement, &options)?.verify(&public, &proof)
        })?;
        figures.push(("proof_bytes".to_owned(), proof.as_bytes().len() as f64));
        Ok(figures)
    })
}

/// The zkFOCIL study's statement, for keys on BLS12-381.
pub fn ring(case: &Sampler) -> tacit::Result<Samples> {
    let (kernels, phases) = (Kernels::from_environment().map_err(Error::input)?, Phases::follow());
    let sample = Sample::new(kernels, KeyCurve::Bls12_381)?;
    let (loaded, load_ms) = timed(|| {
        let own = sample.run(Keep::Rows)?;
        let system = own.gates.lower_with_challenges(&own.system)?;
        tacit::Result::Ok((system.rows().len(), Circuit::new(system), own))
    });
    let (rows, circuit, own) = loaded?;
    case.sample(|| {
        let mut figures =
            vec![("constraints".to_owned(), rows as f64), ("load_ms".to_owned(), load_ms)];
        let (proof, wires) = by_phase(&phases, "prove", &mut figures, || {
            let wires = tracing::info_span!("witness").in_scope(|| {
                let wires = sample.run(Keep::Witness(own.system.wires))?.witness;
                own.gates.lower_witness(Target::Challenged, &own.system, &wires)
            })?;
            tacit_whir::prove(kernels, &circuit, &wires, &[]).map(|proof| (proof, wires))
        })?;
        let publics = &wires[1..=own.system.publics];
        by_phase(&phases, "verify", &mut figures, || {
            tacit_whir::verify(kernels, &circuit, publics, &[], &proof)
        })
        .map_err(Error::from)?;
        figures.push(("proof_bytes".to_owned(), proof.len() as f64));
        Ok(figures)
    })
}

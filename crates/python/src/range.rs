//! Commitments, their ranges and their balances. Integers pass as text, since they may have 253 bits.

use pyo3::prelude::*;
use tacit::Result;
use tacit::balance::{self, Balance};
use tacit::range::{self, Claim, Commitment, Integer, Interval, Opening, Options};

use crate::errors::{named, outcomes, raised};
use crate::interrupts::{self, Pace};
use crate::{Bytes, chosen, under, under_own};

/// A value and its blinding.
type Pair = (String, [u8; 32]);
/// The ends, the system and the context.
type Terms = (String, String, Option<String>, Option<Bytes>);
/// The bits, the fee and the context.
type BalanceTerms = (u32, String, Option<Bytes>);

fn integer(name: &str, text: &str) -> Result<Integer> {
    named(name, text.parse())
}

/// With a fresh blinding if there is none.
fn opening(value: Integer, blinding: Option<&[u8; 32]>) -> Result<Opening> {
    blinding.map_or_else(|| Opening::new(value), |own| Opening::with_blinding(value, own))
}

fn openings(name: &str, pairs: &[Pair]) -> Result<Vec<Opening>> {
    let open =
        |(value, blinding): &Pair| named(name, opening(integer(name, value)?, Some(blinding)));
    pairs.iter().map(open).collect()
}

fn commitments(encodings: &[[u8; 32]]) -> Vec<Commitment> {
    encodings.iter().copied().map(Commitment::from_bytes).collect()
}

fn pair(opening: &Opening) -> Pair {
    (opening.value().to_string(), opening.blinding())
}

fn read((min, max, system, context): Terms) -> Result<(Interval, Options)> {
    let options = under(Options::new(), Options::context, context.as_deref());
    let interval = Interval::new(integer("min", &min)?, integer("max", &max)?)?;
    Ok((interval, chosen(options, Options::system, "system", system)?))
}

/// The opening, with a fresh blinding if there is none, and its commitment.
#[pyfunction]
pub fn commit(
    py: Python<'_>,
    value: &str,
    blinding: Option<[u8; 32]>,
) -> PyResult<(Pair, [u8; 32])> {
    integer("value", value)
        .and_then(|value| named("blinding", opening(value, blinding.as_ref())))
        .map(|opening| (pair(&opening), opening.commitment().to_bytes()))
        .map_err(|error| raised(py, &error))
}

/// a + factor·b, or else factor·b.
#[pyfunction]
pub fn combine_openings(py: Python<'_>, a: Option<Pair>, factor: &str, b: Pair) -> PyResult<Pair> {
    let combine = || {
        let multiple = openings("opening", &[b])?[0].times(integer("factor", factor)?)?;
        openings("opening", a.as_slice())?
            .iter()
            .try_fold(multiple, |multiple, a| a.plus(&multiple))
    };
    combine().map(|opening| pair(&opening)).map_err(|error| raised(py, &error))
}

/// a + factor·b, or else factor·b.
#[pyfunction]
pub fn combine_commitments(
    py: Python<'_>,
    a: Option<[u8; 32]>,
    factor: &str,
    b: [u8; 32],
) -> PyResult<[u8; 32]> {
    let combine = || {
        let multiple = Commitment::from_bytes(b).times(integer("factor", factor)?)?;
        commitments(a.as_slice()).into_iter().try_fold(multiple, Commitment::plus)
    };
    combine().map(Commitment::to_bytes).map_err(|error| raised(py, &error))
}

/// The proof, each value's blinding, which is fresh unless it is given, and each commitment.
#[pyfunction]
pub fn range_prove(
    py: Python<'_>,
    terms: Terms,
    values: Vec<(String, Option<[u8; 32]>)>,
) -> PyResult<(Vec<u8>, Vec<Opened>)> {
    static PACE: Pace = Pace::new();
    PACE.run(py, values.len(), move || {
        let open = |(value, blinding): &(String, Option<_>)| {
            named("values", opening(integer("values", value)?, blinding.as_ref()))
        };
        let (openings, (interval, options)) =
            (values.iter().map(open).collect::<Result<Vec<_>>>()?, read(terms)?);
        let (proof, commitments) = range::prove(&interval, &openings, &options)?;
        Ok((
            proof,
            openings
                .iter()
                .map(Opening::blinding)
                .zip(commitments.into_iter().map(Commitment::to_bytes))
                .collect(),
        ))
    })
}

/// A blinding and its commitment.
type Opened = ([u8; 32], [u8; 32]);

#[pyfunction]
pub fn range_verify(
    py: Python<'_>,
    terms: Terms,
    all: Vec<(Vec<[u8; 32]>, Bytes, Option<Bytes>)>,
) -> PyResult<Vec<Bound<'_, PyAny>>> {
    static PACE: Pace = Pace::new();
    let verdicts =
        PACE.run(py, all.iter().map(|(commitments, ..)| commitments.len()).sum(), move || {
            let (interval, options) = read(terms)?;
            let lists = Vec::from_iter(all.iter().map(|(encodings, ..)| commitments(encodings)));
            let claims = lists.iter().zip(&all).map(|(commitments, (_, proof, context))| {
                under_own(Claim::new(commitments, proof), Claim::context, context)
            });
            let verdicts = range::verify_each(&interval, &Vec::from_iter(claims), &options);
            Ok(verdicts.into_iter().map(|verdict| verdict.and(Ok(true))).collect())
        });
    outcomes(py, verdicts?)
}

fn read_balance((bits, fee, context): BalanceTerms) -> Result<(Balance, balance::Options)> {
    let fee =
        fee.parse().map_err(|_| tacit_core::Error::input("fee: it must be from 0 to 2^128 − 1"))?;
    let options = under(balance::Options::new(), balance::Options::context, context.as_deref());
    Ok((Balance::new().bits(bits).fee(fee), options))
}

#[pyfunction]
pub fn balance_prove(
    py: Python<'_>,
    terms: BalanceTerms,
    inputs: Vec<Pair>,
    outputs: Vec<Pair>,
) -> PyResult<Vec<u8>> {
    interrupts::run(py, move || {
        let (balance, options) = read_balance(terms)?;
        balance.prove(&openings("inputs", &inputs)?, &openings("outputs", &outputs)?, &options)
    })
}

#[pyfunction]
pub fn balance_verify(
    py: Python<'_>,
    terms: BalanceTerms,
    inputs: Vec<[u8; 32]>,
    outputs: Vec<[u8; 32]>,
    proof: Bytes,
) -> PyResult<()> {
    static PACE: Pace = Pace::new();
    PACE.run(py, inputs.len() + 128 * outputs.len(), move || {
        let (balance, options) = read_balance(terms)?;
        balance.verify(&commitments(&inputs), &commitments(&outputs), &proof, &options)
    })
}

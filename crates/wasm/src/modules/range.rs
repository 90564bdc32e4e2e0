//! Commitments, their ranges and their balances. Lists of openings and of commitments pass as their files.

use tacit::Result;
use tacit::balance::{self, Balance};
use tacit::range::{self, Claim, Commitment, Integer, Interval, Opening, Options};
use tacit_wasm::arguments::{self, named, under_context};
use tacit_wasm::{give, give_verdict};
use zeroize::Zeroizing;

tacit_wasm::module!(|call| {
    match call {
        "prove" => {
            let openings = openings("secret")?;
            give(range::prove(&interval()?, &openings, &options()?)?.0);
            give_opened(&openings);
        }
        "verify" => verify()?,
        "commit" => give_opened(&openings("secret")?),
        "combineOpenings" => {
            give_opened(&[combine(openings("terms")?, Opening::times, Opening::plus)?])
        }
        "combineCommitments" => {
            let sum =
                combine(commitments("terms")?, |a, factor| a.times(factor), |a, b| a.plus(*b))?;
            give(sum.to_bytes());
        }
        "proveBalance" => {
            let (inputs, outputs) = (openings("inputs")?, openings("outputs")?);
            give(balance().prove(&inputs, &outputs, &balance_options())?);
            give_opened(&[inputs, outputs].concat());
        }
        "verifyBalance" => {
            let (inputs, outputs) = (commitments("inputs")?, commitments("outputs")?);
            balance().verify(&inputs, &outputs, &arguments::bytes("proof"), &balance_options())?;
        }
        _ => return tacit_wasm::unknown(call),
    }
    Ok(())
});

/// An error in what the package wrote has no place that its caller could find.
fn read<T>(name: &str, result: Result<T>) -> Result<T> {
    let is_object = arguments::optional("isObject").is_some();
    named(name, result.map_err(|error| if is_object { error.without_place() } else { error }))
}

fn openings(name: &str) -> Result<Vec<Opening>> {
    let shown =
        if name == "secret" && arguments::optional("isObject").is_some() { "values" } else { name };
    read(shown, Opening::read_all(&arguments::secret(name)))
}

fn commitments(name: &str) -> Result<Vec<Commitment>> {
    read(name, Commitment::read_all(&arguments::bytes(name)))
}

fn give_opened(openings: &[Opening]) {
    give(Commitment::all_to_json(&Vec::from_iter(openings.iter().map(Opening::commitment))));
    give(Zeroizing::new(Opening::all_to_json(openings)));
}

fn integer(name: &str) -> Result<Integer> {
    named(name, arguments::text(name).unwrap_or_default().parse())
}

fn interval() -> Result<Interval> {
    Interval::new(integer("min")?, integer("max")?)
}

fn options() -> Result<Options> {
    let options = under_context(Options::new(), Options::context);
    Ok(arguments::choice("system")?.into_iter().fold(options, Options::system))
}

fn verify() -> Result<()> {
    let (interval, options, proofs) = (interval()?, options()?, arguments::list("proof"));
    let read = Vec::from_iter((0..proofs.len()).map(|place| {
        let public = Commitment::read_all(&arguments::bytes(&format!("public.{place}")));
        Ok((named("public", public)?, arguments::optional(&format!("context.{place}"))))
    }));
    let claims = read.iter().zip(&proofs).filter_map(|(read, proof): (&Result<_>, _)| {
        let (commitments, context) = read.as_ref().ok()?;
        Some(context.as_deref().into_iter().fold(Claim::new(commitments, proof), Claim::context))
    });
    let verdicts = range::verify_each(&interval, &Vec::from_iter(claims), &options);
    tacit_core::batch::merge(read, verdicts).iter().for_each(give_verdict);
    Ok(())
}

/// The sum of the terms, each times its factor. There is at least one.
fn combine<T>(
    terms: Vec<T>,
    times: fn(&T, Integer) -> Result<T>,
    plus: fn(&T, &T) -> Result<T>,
) -> Result<T> {
    let mut multiples = (0..)
        .zip(&terms)
        .map(|(place, term): (usize, _)| times(term, integer(&format!("factor.{place}"))?));
    let first = multiples.next().expect("the package passes a term")?;
    multiples.try_fold(first, |sum, multiple| plus(&sum, &multiple?))
}

fn balance() -> Balance {
    let balance = arguments::number("bits").into_iter().fold(Balance::new(), Balance::bits);
    arguments::number("fee").into_iter().fold(balance, Balance::fee)
}

fn balance_options() -> balance::Options {
    under_context(balance::Options::new(), balance::Options::context)
}

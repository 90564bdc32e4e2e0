//! Range proofs.

use tacit::range::{self, Commitment, Integer, Interval, Opening, Options};
use tacit_wasm::{Answer, answer, named};
use wasm_bindgen::prelude::wasm_bindgen;
use zeroize::Zeroizing;

fn read(
    min: &str,
    max: &str,
    system: Option<String>,
    context: Option<Vec<u8>>,
) -> tacit::Result<(Interval, Options)> {
    let options = system.map(|name| name.parse()).transpose()?.into_iter().fold(
        context.as_deref().into_iter().fold(Options::new(), Options::context),
        Options::system,
    );
    Ok((Interval::new(min.parse::<Integer>()?, max.parse::<Integer>()?)?, options))
}

/// The proof, the public file and the openings.
#[wasm_bindgen]
pub fn prove(
    min: &str,
    max: &str,
    system: Option<String>,
    context: Option<Vec<u8>>,
    secret: Vec<u8>,
) -> Answer {
    answer(|| {
        let openings = named("secret", Opening::read_all(&Zeroizing::new(secret)))?;
        let (interval, options) = read(min, max, system, context)?;
        let (proof, commitments) = range::prove(&interval, &openings, &options)?;
        Ok(vec![
            proof,
            Commitment::all_to_json(&commitments).into(),
            Opening::all_to_json(&openings).into(),
        ])
    })
}

/// Throws unless the proof holds.
#[wasm_bindgen]
pub fn verify(
    min: &str,
    max: &str,
    system: Option<String>,
    context: Option<Vec<u8>>,
    values: &[u8],
    proof: &[u8],
) -> Answer {
    answer(|| {
        let (interval, options) = read(min, max, system, context)?;
        range::verify(&interval, &named("public", Commitment::read_all(values))?, proof, &options)
            .map(|()| Vec::new())
    })
}

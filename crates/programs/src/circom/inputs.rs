//! `input.json`, as the signals that the module knows: arrays flattened by rows, and buses by their leaves.

use std::collections::BTreeSet;

use ark_bn254::Fr;
use tacit_core::Result;
use tacit_core::json::Json;
use zeroize::Zeroizing;

use crate::number;

const MAX_DEPTH: usize = 32;

pub struct Signal<'a> {
    pub name: String,
    pub values: Zeroizing<Vec<Fr>>,
    pub source: Json<'a>,
}

/// The signals of a document, in which no list has over `most` values.
pub fn read(document: Json<'_>, most: usize) -> Result<Vec<Signal<'_>>> {
    let mut signals = Vec::new();
    for (name, value) in document.object("the file of inputs")?.fields() {
        add_signals(name.to_owned(), value, (most, 0), &mut signals)?;
    }
    // The module only counts values, so one that is given twice would stand in for one that is missing.
    let mut names = BTreeSet::new();
    if let Some(repeat) = signals.iter().find(|signal| !names.insert(&*signal.name)) {
        return Err(repeat.source.error(format!("{} is given twice", repeat.name)));
    }
    for Signal { name, source, .. } in &signals {
        let mut wholes = name.match_indices(['.', '[']).map(|(end, _)| &name[..end]);
        if let Some(whole) = wholes.find(|whole| names.contains(whole)) {
            return Err(
                source.error(format!("{name} is given twice: by itself, and as part of {whole}"))
            );
        }
    }
    Ok(signals)
}

fn add_signals<'a>(
    name: String,
    source: Json<'a>,
    (most, depth): (usize, usize),
    signals: &mut Vec<Signal<'a>>,
) -> Result<()> {
    check_depth(&name, source, depth)?;
    let parts: Vec<_> = if source.is_object() {
        source
            .object(&name)?
            .fields()
            .map(|(key, value)| (format!("{name}.{key}"), value))
            .collect()
    } else if source
        .source()
        .trim_start_matches(|start: char| start == '[' || start.is_whitespace())
        .starts_with('{')
    {
        let items = source.array(&name, most)?.into_iter().enumerate();
        items.map(|(index, item)| (format!("{name}[{index}]"), item)).collect()
    } else {
        let mut values = Zeroizing::default();
        add_values(&name, source, (most, depth), &mut values)?;
        signals.push(Signal { name, values, source });
        return Ok(());
    };
    parts
        .into_iter()
        .try_for_each(|(name, part)| add_signals(name, part, (most, depth + 1), signals))
}

fn add_values(
    path: &str,
    source: Json<'_>,
    (most, depth): (usize, usize),
    values: &mut Vec<Fr>,
) -> Result<()> {
    check_depth(path, source, depth)?;
    let integer = match source.source() {
        list if list.starts_with('[') => {
            let mut items = source.array(path, most)?.into_iter().enumerate();
            return items.try_for_each(|(index, item)| {
                add_values(&format!("{path}[{index}]"), item, (most, depth + 1), values)
            });
        }
        "true" => Ok(1.into()),
        "false" => Ok(0.into()),
        quoted if quoted.starts_with('"') => number::parse(&source.string(path)?),
        // A long number with a fraction or an exponent has been rounded.
        bare => {
            number::parse(bare.strip_suffix(".0").filter(|whole| whole.len() < 16).unwrap_or(bare))
        }
    };
    values.push(number::reduce(integer.map_err(|fault| source.error(format!("{path} {fault}")))?));
    Ok(())
}

fn check_depth(name: &str, source: Json<'_>, depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(source.error(format!("{name} is nested over {MAX_DEPTH} deep")));
    }
    Ok(())
}

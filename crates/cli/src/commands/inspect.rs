use serde_json::json;
use tacit::{Cost, Proof};
use tacit_core::{Error, header};
use tacit_lab::format::{count, table};
use tacit_lab::timed;

use super::{method, rounded};
use crate::args::Inspect;
use crate::files;
use crate::outcome::Outcome;
use crate::statement::Source;

pub fn run(args: &Inspect) -> tacit::Result<Outcome> {
    let (source, read_ms) = timed(|| args.statement.source());
    let source = match source? {
        Source::File(bytes) if header::is_ours(&bytes) => {
            return proof(&files::name(&args.statement.statement), bytes);
        }
        source => source,
    };
    let (statement, parse_ms) = timed(|| args.statement.statement_from(source));
    let statement = statement?;
    let (name, cost) = (args.statement.name(&statement), statement.cost(&args.system.options())?);

    let mut outcome =
        Outcome::text(format!("{name}\n{}\n{}", facts(&statement, &cost), scopes(&cost)));
    outcome.add(
        json!({ "kind": "statement", "statement": name, "load_ms": rounded(read_ms + parse_ms) }),
    );
    outcome.add_cost(&cost);
    let scopes = cost.scopes.iter().map(|scope| {
        json!({ "name": scope.name, "constraints": scope.constraints, "witness_values": scope.witness_values })
    });
    outcome.add(json!({
        "input_bits": statement.input_bits(),
        "output_bits": statement.output_bits(),
        "degree": cost.degree,
        "witness_values": cost.witness_values,
        "scopes": Vec::from_iter(scopes),
    }));
    Ok(outcome)
}

fn proof(name: &str, bytes: Vec<u8>) -> tacit::Result<Outcome> {
    // Nothing is being verified, so a damaged header is bad input and no rejection.
    let proof = Proof::from_bytes(bytes).map_err(|cause| Error::input(cause).in_file(name))?;
    let size = proof.as_bytes().len();
    let mut outcome = Outcome::text(format!(
        "{name}: a {} proof of {} bytes, not verified\n",
        method(&proof),
        count(size)
    ));
    outcome.add(json!({
        "kind": "proof",
        "system": proof.system().to_string(),
        "profile": proof.profile().map(|profile| profile.to_string()),
        "proof_bytes": size,
    }));
    Ok(outcome)
}

fn facts(statement: &tacit::Statement, cost: &Cost) -> String {
    let widths = |bits: Vec<usize>| {
        let listed = || Vec::from_iter(bits.iter().map(|&bits| count(bits))).join(", ");
        match bits.len() {
            0 => None,
            1..=8 => Some(format!("{} bits", listed())),
            many => Some(format!("{} values, {} bits", count(many), count(bits.iter().sum()))),
        }
    };
    let yes_or_no = |holds| Some(if holds { "yes" } else { "no" }.to_owned());
    let facts = [
        ("inputs", widths(statement.input_bits())),
        ("outputs", widths(statement.output_bits())),
        ("AND gates", cost.and_gates.map(count)),
        ("system", Some(cost.system.to_string())),
        ("profile", cost.profile.map(|profile| profile.to_string())),
        ("constraints", Some(format!("{} of degree {}", count(cost.constraints), cost.degree))),
        ("proof", Some(format!("{} bytes", count(cost.proof_bytes)))),
        ("security", Some(format!("{} bits", cost.security_bits))),
        ("zero knowledge", yes_or_no(cost.zero_knowledge)),
        ("trusted setup", yes_or_no(cost.trusted_setup)),
    ];
    facts
        .into_iter()
        .filter_map(|(label, value)| Some(format!("  {label:16}{}\n", value?)))
        .collect()
}

fn scopes(cost: &Cost) -> String {
    let mut rows = vec![["scope", "constraints", "witness values"].map(String::from).to_vec()];
    rows.extend(cost.scopes.iter().map(|scope| {
        vec![scope.name.clone(), count(scope.constraints), count(scope.witness_values)]
    }));
    table(&rows)
}

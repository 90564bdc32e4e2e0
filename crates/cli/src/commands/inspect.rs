use serde_json::{Value, json};
use tacit::{Cost, LooseWire, Proof, Scope, Statement};
use tacit_core::header::{self, Kind};
use tacit_lab::format::{count, table};
use tacit_lab::page::{Block, Flame, Page};
use tacit_lab::timed;

use super::{method, read_secret, ring, rounded};
use crate::args::Inspect;
use crate::files::{self, Output};
use crate::outcome::Outcome;
use crate::statement::Subject;

/// The text lists this many loose wires; the JSON has all.
const WIRES_SHOWN: usize = 20;

pub fn run(args: &Inspect) -> tacit::Result<Outcome> {
    let path = &args.statement.statement;
    let inputs = files::present([
        ("the statement", args.statement.file()),
        ("the secret", args.secret.as_ref()),
    ]);
    files::check_outputs(&files::present([("--html", args.html.as_ref())]), &inputs)?;
    if args.secret.is_none() && header::body(&files::peek(path), Kind::Ring).is_ok() {
        let ring = ring::open(path)?;
        let text = format!(
            "{}: {}, with digest {}\n\n{}",
            files::name(path),
            ring::summary(&ring),
            hex::encode(ring.digest()),
            table(&scope_rows(&ring.scopes()))
        );
        write_page(args, &files::name(path), ring::summary(&ring), &ring.scopes())?;
        let mut outcome = ring::described(&ring, text);
        outcome.add(json!({ "kind": "ring", "scopes": scope_fields(&ring.scopes()) }));
        return Ok(outcome);
    }
    let (subject, load_ms) = timed(|| args.statement.load());
    let (subject, file) = (subject?, files::name(&args.statement.statement));
    if args.secret.is_some() && !matches!(subject, Subject::Statement(_)) {
        return Err(args.statement.blame(subject.refusal("statement, which --secret needs")));
    }
    if args.html.is_some() && !matches!(subject, Subject::Statement(_) | Subject::ProvingKey(_)) {
        return Err(args
            .statement
            .blame(subject.refusal("statement, proving key or ring, which --html needs")));
    }
    let mut outcome = match subject {
        Subject::Statement(statement) => {
            let mut outcome =
                priced(args, "statement", &statement, &statement.cost(&args.system.options())?)?;
            if let Some(path) = &args.secret {
                let loose = statement.loose_wires(&read_secret(&statement, path)?);
                add_loose_wires(
                    &mut outcome,
                    &loose.map_err(|error| error.in_file(files::name(path)))?,
                );
            }
            outcome
        }
        Subject::ProvingKey(key) => {
            key.check().map_err(|error| args.statement.blame(error))?;
            let mut outcome = priced(args, "proving key", key.statement(), &key.cost())?;
            let origin =
                if key.is_from_one_party() { "a setup by one party" } else { "a ceremony" };
            let size = count(key.as_bytes().len());
            outcome.text.insert_str(0, &format!("{file}: a {} proving key of {size} bytes, from {origin}; every point is valid\n", key.system()));
            outcome.add_proving_key(&key);
            outcome
        }
        Subject::VerifyingKey(key) => {
            let (name, publics) = (key.statement().to_string(), key.element_count());
            let mut outcome = Outcome::text(format!(
                "{file}: a {} verifying key for {name}, with {publics} public values; every point is valid\n",
                key.system()
            ));
            outcome.add(json!({ "kind": "verifying key", "statement": args.statement.name(key.statement()), "public_values": publics }));
            outcome.add_verifying_key(&key);
            outcome
        }
        Subject::Proof(proof) => describe_proof(&file, &proof),
        Subject::Other(kind, bytes) => {
            let mut outcome = Outcome::text(format!(
                "{file}: a {kind} of {} bytes, by its header\n",
                count(bytes)
            ));
            outcome.add(json!({ "kind": kind.to_string() }));
            outcome
        }
        Subject::Witness(values) => {
            let mut outcome = Outcome::text(format!(
                "{file}: a witness of {} values over BN254\n",
                count(values)
            ));
            outcome.add(json!({ "kind": "witness", "witness_values": values }));
            outcome
        }
    };
    outcome.add(json!({ "load_ms": rounded(load_ms) }));
    Ok(outcome)
}

fn write_page(args: &Inspect, name: &str, summary: String, scopes: &[Scope]) -> tacit::Result<()> {
    let Some(path) = &args.html else { return Ok(()) };
    let blocks = vec![
        Block::Text(summary),
        Block::Flame(Flame::new("Constraints by scope".to_owned(), scopes)),
        Block::Table(scope_rows(scopes)),
    ];
    Ok(files::write_all(&[Output::public(
        path,
        Page { title: name.to_owned(), blocks }.html().as_bytes(),
    )])?)
}

fn priced(
    args: &Inspect,
    kind: &str,
    statement: &Statement,
    cost: &Cost,
) -> tacit::Result<Outcome> {
    let name = args.statement.name(statement);
    let summary = format!(
        "{} constraints in {}, for a proof of {} bytes",
        count(cost.constraints),
        cost.system,
        count(cost.proof_bytes)
    );
    write_page(args, &name, summary, &cost.scopes)?;
    let mut outcome = Outcome::text(format!(
        "{name}\n{}\n{}",
        facts(statement, cost),
        table(&scope_rows(&cost.scopes))
    ));
    outcome.add(json!({ "kind": kind, "statement": name }));
    outcome.add_cost(cost);
    outcome.add(json!({
        "input_bits": statement.input_bits(),
        "output_bits": statement.output_bits(),
        "degree": cost.degree,
        "witness_values": cost.witness_values,
        "scopes": scope_fields(&cost.scopes),
    }));
    Ok(outcome)
}

fn add_loose_wires(outcome: &mut Outcome, loose: &[LooseWire]) {
    outcome.text += &format!("\n{} private wires could change on their own\n", count(loose.len()));
    outcome.text.extend(loose.iter().take(WIRES_SHOWN).map(|LooseWire { wire, scope, .. }| {
        format!("  wire {wire} {scope}").trim_end().to_owned() + "\n"
    }));
    outcome.add(json!({ "loose_wires": Vec::from_iter(loose.iter().map(|loose| json!({ "wire": loose.wire, "scope": loose.scope }))) }));
}

fn describe_proof(file: &str, proof: &Proof) -> Outcome {
    let size = proof.as_bytes().len();
    let mut outcome = Outcome::text(format!(
        "{file}: a {} proof of {} bytes, not verified\n",
        method(proof),
        count(size)
    ));
    outcome.add(json!({
        "kind": "proof",
        "system": proof.system().to_string(),
        "profile": proof.profile().map(|profile| profile.to_string()),
        "proof_bytes": size,
    }));
    outcome
}

fn facts(statement: &Statement, cost: &Cost) -> String {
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

fn scope_fields(scopes: &[Scope]) -> Vec<Value> {
    let fields = |scope: &Scope| json!({ "name": scope.name, "constraints": scope.constraints, "witness_values": scope.witness_values });
    scopes.iter().map(fields).collect()
}

fn scope_rows(scopes: &[Scope]) -> Vec<Vec<String>> {
    let mut rows = vec![["scope", "constraints", "witness values"].map(String::from).to_vec()];
    rows.extend(scopes.iter().map(|scope| {
        vec![scope.name.clone(), count(scope.constraints), count(scope.witness_values)]
    }));
    rows
}

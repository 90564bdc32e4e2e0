use serde_json::json;
use tacit::{Options, Public, Secret, Statement, System};
use tacit_core::Error;
use tacit_core::format::Format;
use tacit_lab::format::count;
use zeroize::Zeroizing;

use crate::args::Export;
use crate::input;
use crate::outcome::Outcome;
use crate::output::Content;
use crate::session::Session;

pub fn run(session: &Session, args: &Export) -> tacit::Result<Outcome> {
    let wanted = [
        ("--r1cs", args.r1cs.as_deref(), Content::Of(Format::R1cs)),
        ("--wtns", args.wtns.as_deref(), Content::Secret),
        ("--public", args.public.as_deref(), Content::PUBLIC),
    ];
    let inputs = [
        ("the statement", args.statement.file()),
        ("the secret", args.secret.as_deref()),
        ("--values", args.values.as_deref()),
        args.program.input(),
    ];
    let outputs = session.outputs(&wanted, &inputs)?;

    if args.system == System::Wrap && args.wtns.is_some() {
        return Err(Error::input(
            "a relayer's rows take no secret: export only --r1cs and --public for wrap",
        )
        .into());
    }

    let options = args.context.added_to(Options::new().system(args.system), Options::context);
    let mut statement = args.statement.load_statement()?;
    let (mut wtns, mut elements) = (Zeroizing::new(Vec::new()), Vec::new());
    if let Some((public, secret)) = read_values(args, &statement)? {
        statement = statement.completed_by(&public)?;
        elements = statement.elements(&public, &options)?;
        // Beside rows or a witness, the public values are theirs, and end with zero for no context.
        let has_rows = args.system != System::Wrap && (args.r1cs.is_some() || args.wtns.is_some());
        match secret.filter(|_| has_rows) {
            Some(secret) if args.no_context => {
                *wtns = statement.witness(&secret)?.0.to_wtns_for_r1cs()?
            }
            Some(secret) => {
                (*wtns, elements) = statement.to_wtns_with_context(&secret, &options)?
            }
            None => (),
        }
    }
    let to_r1cs =
        if args.no_context { Statement::to_r1cs } else { Statement::to_r1cs_with_context };
    let r1cs = if args.r1cs.is_some() { to_r1cs(&statement, &options)? } else { Vec::new() };
    let public_json = Public::from_elements(&elements).to_json();
    outputs.write(&[&r1cs, &wtns, public_json.as_bytes()])?;

    let name = args.statement.name(&statement);
    let rows = statement.cost(&options)?.constraints;
    let mut outcome = Outcome::text(format!("exported {name}, of {} rows\n", count(rows)));
    outcome.text.extend(
        wanted
            .iter()
            .filter_map(|&(_, path, _)| path)
            .map(|path| format!("wrote {}\n", input::name(path))),
    );
    outcome.add(json!({ "statement": name, "constraints": rows }));
    Ok(outcome)
}

/// The public values, with the secret if they come from one.
fn read_values(
    args: &Export,
    statement: &Statement,
) -> tacit::Result<Option<(Public, Option<Secret>)>> {
    if let Some(path) = &args.values {
        let file = input::read(path, Public::max_file_bytes(statement), "public file")?;
        return Ok(Some((
            Public::read(statement, &file).map_err(|error| error.in_file(input::name(path)))?,
            None,
        )));
    }
    let Some(path) = &args.secret else { return Ok(None) };
    let secret = args.program.read_secret(statement, path)?;
    let (_, public) =
        statement.witness(&secret).map_err(|error| error.in_file(input::name(path)))?;
    Ok(Some((public, Some(secret))))
}

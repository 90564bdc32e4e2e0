use serde_json::json;
use tacit::{Options, Public, System};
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
        args.program.input(),
    ];
    let outputs = session.outputs(&wanted, &inputs)?;

    if args.system == System::Wrap && args.secret.is_some() {
        return Err(
            Error::input("a relayer's rows take no secret: export only --r1cs for wrap").into()
        );
    }

    let options = Options::new().system(args.system);
    let mut statement = args.statement.load_statement()?;
    let mut wtns = Zeroizing::new(Vec::new());
    let mut public_json = String::new();
    if let Some(path) = &args.secret {
        let (witness, public) = statement
            .witness(&args.program.read_secret(&statement, path)?)
            .map_err(|error| error.in_file(input::name(path)))?;
        statement = statement.completed_by(&public)?;
        if args.wtns.is_some() {
            wtns = witness.to_wtns_for_r1cs()?.into();
        }
        public_json = Public::from_elements(&public.to_elements(&statement)?).to_json();
    }
    let r1cs = if args.r1cs.is_some() { statement.to_r1cs(&options)? } else { Vec::new() };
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

use serde_json::json;
use tacit::{Options, Public, System};
use tacit_core::Error;
use tacit_lab::format::count;
use zeroize::Zeroizing;

use super::read_secret;
use crate::args::Export;
use crate::files::{self, Output};
use crate::outcome::Outcome;

pub fn run(args: &Export) -> tacit::Result<Outcome> {
    let outputs = files::present([
        ("--r1cs", args.r1cs.as_ref()),
        ("--wtns", args.wtns.as_ref()),
        ("--public", args.public.as_ref()),
    ]);
    files::check_outputs(
        &outputs,
        &files::present([
            ("the statement", args.statement.file()),
            ("the secret", args.secret.as_ref()),
        ]),
    )?;

    if args.system == System::Wrap && args.secret.is_some() {
        return Err(
            Error::input("a relayer's rows take no secret: export only --r1cs for wrap").into()
        );
    }

    let options = Options::new().system(args.system);
    let (mut statement, mut wtns, mut public_json) =
        (args.statement.load_statement()?, Zeroizing::new(Vec::new()), String::new());
    if let Some(path) = &args.secret {
        let (witness, public) = statement
            .witness(&read_secret(&statement, path)?)
            .map_err(|error| error.in_file(files::name(path)))?;
        statement = statement.completed_by(&public)?;
        if args.wtns.is_some() {
            wtns = witness.to_wtns()?.into();
        }
        public_json = Public::from_elements(&public.to_elements(&statement)?).to_json();
    }
    let r1cs = if args.r1cs.is_some() { statement.to_r1cs(&options)? } else { Vec::new() };
    let files = [
        args.r1cs.as_ref().map(|path| Output::public(path, &r1cs)),
        args.wtns.as_ref().map(|path| Output::secret(path, &wtns)),
        args.public.as_ref().map(|path| Output::public(path, public_json.as_bytes())),
    ];
    files::write_all(&Vec::from_iter(files.into_iter().flatten()))?;

    let (name, rows) = (args.statement.name(&statement), statement.cost(&options)?.constraints);
    let mut outcome = Outcome::text(format!("exported {name}, of {} rows\n", count(rows)));
    outcome.text.extend(outputs.iter().map(|(_, path)| format!("wrote {}\n", path.display())));
    outcome.add(json!({ "statement": name, "constraints": rows }));
    Ok(outcome)
}

mod bench;
mod ceremony;
mod compare;
mod demo;
mod election;
mod evm;
mod export;
mod inspect;
mod lattice;
mod manuals;
mod prove;
mod range;
mod relay;
mod ring;
mod setup;
mod shuffle;
mod verify;
mod wrap;

use crate::args::Command;
use crate::outcome::Outcome;
use crate::session::Session;

pub fn run(session: &Session, command: &Command) -> tacit::Result<Outcome> {
    let work = || match command {
        Command::Demo => demo::run(session),
        Command::Prove(args) => prove::run(session, args),
        Command::Verify(args) => verify::run(session, args),
        Command::Setup(args) => setup::run(session, args),
        Command::Ceremony(command) => ceremony::run(session, command),
        Command::Wrap(args) => wrap::run(session, args),
        Command::Relay(args) => relay::run(session, args),
        Command::Export(args) => export::run(session, args),
        Command::Inspect(args) => inspect::run(session, args),
        Command::Evm(command) => evm::run(session, command),
        Command::Range(command) => range::run(session, command),
        Command::Shuffle(command) => shuffle::run(session, command),
        Command::Election(command) => election::run(session, command),
        Command::Lattice(command) => lattice::run(session, command),
        Command::Ring(command) => ring::run(session, command),
        Command::Compare(args) => compare::run(session, args),
        Command::BenchPage { avx512, avx2, page } => bench::write_page([avx512, avx2], page),
        Command::Bench(args) => bench::run(session, args),
        Command::Manuals { folder } => manuals::run(folder),
        Command::BenchCase { case } => bench::run_case(case),
    };
    match session.threads {
        Some(threads) => tacit::with_threads(threads, work)?,
        None => work(),
    }
}

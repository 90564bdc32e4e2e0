//! The completions and manual pages of a release archive.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use tacit_core::{Error, describe_io};

use crate::args::Args;
use crate::files;
use crate::outcome::Outcome;

pub fn run(folder: &Path) -> tacit::Result<Outcome> {
    let [completions, pages] = ["completions", "man"].map(|name| folder.join(name));
    files::create_folder(&completions).and(files::create_folder(&pages))?;
    let write = || {
        for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
            clap_complete::generate_to(shell, &mut Args::command(), "tacit", &completions)?;
        }
        clap_mangen::generate_to(Args::command(), &pages)
    };
    write().map_err(|cause| {
        Error::input(format!("cannot write: {}", describe_io(&cause))).in_file(files::name(folder))
    })?;
    Ok(Outcome::text(format!("wrote {} and {}\n", completions.display(), pages.display())))
}

//! The completions and manual pages of a release archive.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Args;
use crate::input;
use crate::outcome::Outcome;
use crate::output::Folder;
use tacit_core::file::unwritable;

pub fn run(folder: &Path) -> tacit::Result<Outcome> {
    let [completions, pages] = ["completions", "man"].map(|name| folder.join(name));
    let _made = (Folder::create(&completions)?, Folder::create(&pages)?);
    let write = || {
        for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
            clap_complete::generate_to(shell, &mut Args::command(), "tacit", &completions)?;
        }
        clap_mangen::generate_to(Args::command(), &pages)
    };
    write().map_err(|cause| unwritable(&cause).in_file(input::name(folder)))?;
    Ok(Outcome::text(format!("wrote {} and {}\n", input::name(&completions), input::name(&pages))))
}

//! Writes one group's files while the next is being proven.

use std::sync::mpsc::sync_channel;
use std::time::SystemTime;

use tacit_core::{Error, describe_io};

use super::jobs::Group;
use super::tally::Tally;
use crate::output::Outputs;
use crate::set;

/// A job's outputs, and the bytes of each.
pub type Files = (Outputs, Vec<Vec<u8>>);

/// Writes and counts each group that `make` gives.
pub fn write_all(
    tally: &mut Tally<'_>,
    mut make: impl FnMut() -> tacit::Result<Option<Group<Files>>>,
) -> tacit::Result<()> {
    let stamp = SystemTime::now();
    let (sender, groups) = sync_channel(0);
    std::thread::scope(|scope| {
        let writer = std::thread::Builder::new().spawn_scoped(scope, move || {
            groups.into_iter().try_for_each(|group| tally.add(write(group, stamp), |()| None))
        });
        let writer = writer.map_err(|cause| {
            Error::resources(format!("cannot start threads: {}", describe_io(&cause)))
        })?;
        let made = loop {
            match make().map(|group| group.is_some_and(|group| sender.send(group).is_ok())) {
                Ok(true) => (),
                end => break end.map(drop),
            }
        };
        drop(sender);
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(made)
    })
}

fn write(group: Group<Files>, stamp: SystemTime) -> Group<()> {
    let replace = |jobs: &[&(_, Files)]| {
        let mut sets = Vec::new();
        let streamed = Vec::from_iter(jobs.iter().map(|(_, (outputs, contents))| {
            let contents = Vec::from_iter(contents.iter().map(Vec::as_slice));
            outputs.set(&contents, Some(stamp)).map(|set| sets.push(set))
        }));
        let written = tacit_core::batch::merge(streamed, set::replace_each(sets));
        written.into_iter().map(|written| Ok(written?)).collect()
    };
    group.then(replace, |_, _, written| written)
}

//! Replaces several files as one.
//!
//! 1. Each is written to a draft, synced and locked.
//! 2. Each draft takes a hidden name that follows from its target's, in the order of the targets. Only one
//!    command can hold a name, so two that share a target take turns.
//! 3. Each is renamed over its target. If one fails, those before it get their old files back.
//!
//! Signals wait until that is over. If the process is killed even so, each target that is still old has
//! its draft beside it, unlocked, and that tells its next reader.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tacit_core::file::unwritable;
use tacit_core::{Error, Result};

use crate::draft::{Draft, PREFIX};
use crate::place;
use crate::signals::Deferred;

/// The endings of the hidden names: a draft among several, a draft on its own, and the file that was there.
const OF_A_SET: &str = "new";
const ALONE: &str = "only";
const OLD: &str = "old";
const PAUSE: Duration = Duration::from_millis(1);

/// One file of a set.
pub struct Member<'a> {
    /// For messages.
    pub name: String,
    pub target: &'a Path,
    /// With none, the target is removed.
    pub bytes: Option<&'a [u8]>,
    pub is_private: bool,
}

/// A member's draft under its hidden name. Dropping it clears away what is left.
struct Staged<'a> {
    member: &'a Member<'a>,
    draft: Draft,
    name: PathBuf,
    holds_name: bool,
    old: Option<PathBuf>,
}

/// Files that are replaced as one.
pub struct Set<'a> {
    pub members: Vec<Member<'a>>,
    /// Runs while no other command can write to them.
    pub check: Box<dyn Fn() -> Result<()> + 'a>,
    /// The time that they say they were written, if it is not the present.
    pub stamp: Option<SystemTime>,
}

/// Replaces all the targets of each set, or none of them. The sets share their syncs.
pub fn replace_each(mut sets: Vec<Set<'_>>) -> Vec<Result<()>> {
    let signals = Deferred::signals();
    sets.iter_mut().for_each(|set| set.members.sort_by_key(|member| member.target));
    let drafts = Vec::from_iter(sets.iter().map(draft));
    let files = drafts.iter().flatten().flatten().map(|staged| &staged.draft.file);
    let synced = sync(&Vec::from_iter(files), sets.len() > 1);
    let replaced = sets.iter().zip(drafts).map(|(set, staged)| {
        let staged = staged?;
        match (&synced, staged.first()) {
            (Err(cause), Some(first)) => Err(unwritable(cause).in_file(&first.member.name)),
            _ => publish(staged, &set.check, &signals),
        }
    });
    let replaced = replaced.collect();

    let members = sets.iter().flat_map(|set| &set.members);
    let folders = BTreeSet::from_iter(members.map(|member| place::folder(member.target)));
    let folders = Vec::from_iter(folders.into_iter().flat_map(File::open));
    // Not every system can sync a folder.
    sync(&Vec::from_iter(&folders), sets.len() > 1 && folders.len() > 1).ok();
    replaced
}

/// Puts `files` on the disk. If they `are_many`, Linux does it with one call for each file system.
fn sync(files: &[&File], are_many: bool) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if are_many {
        let mut devices = BTreeSet::new();
        for file in files {
            if devices.insert(std::os::unix::fs::MetadataExt::dev(&file.metadata()?)) {
                rustix::fs::syncfs(file)?;
            }
        }
        return Ok(());
    }
    let _ = are_many;
    files.iter().try_for_each(|file| file.sync_all())
}

fn draft<'a>(set: &'a Set<'a>) -> Result<Vec<Staged<'a>>> {
    let ending = if set.members.len() > 1 { OF_A_SET } else { ALONE };
    set.members
        .iter()
        .map(|member| member.blame(Staged::write(member, ending, set.stamp)))
        .collect()
}

fn publish(
    mut staged: Vec<Staged<'_>>,
    check: &dyn Fn() -> Result<()>,
    signals: &Deferred,
) -> Result<()> {
    for file in &mut staged {
        file.member.blame(file.take_name(signals))?;
    }
    check()?;

    // A public key or a commitment must never exist without the secret behind it.
    staged.sort_by_key(|file| !file.member.is_private);
    for done in 0..staged.len() {
        let is_last = done + 1 == staged.len();
        if let Err(error) = staged[done].member.blame(staged[done].publish(is_last)) {
            if staged[..=done].iter_mut().rev().try_for_each(Staged::restore).is_err() {
                // The drafts stay, as after a kill.
                staged.iter_mut().for_each(|file| file.holds_name = false);
            }
            return Err(error);
        }
    }
    Ok(())
}

/// Fails if a command was killed before it could replace `path` along with the rest of its set.
pub fn check_settled(path: &Path) -> Result<()> {
    let name = hidden(&place::resolve(path), OF_A_SET);
    let is_abandoned = |draft: File| draft.lock_shared().is_ok() && place::leads_to(&name, &draft);
    if !(name.is_file() && File::open(&name).is_ok_and(is_abandoned)) {
        return Ok(());
    }
    let cause = "a command was killed before it replaced this file, so it does not match the others that were written with it";
    let help =
        format!("run that command again; to use the file as it is, remove {}", name.display());
    Err(Error::input(cause).with_help(help).in_file(path.display()))
}

/// A hash keeps it short, however long the target's name is.
fn hidden(target: &Path, ending: &str) -> PathBuf {
    let hash = blake3::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
    target.with_file_name(format!("{PREFIX}{}.{ending}", &hash.to_hex()[..16]))
}

/// Removes the draft at `name` if its command has died, and says whether the name may now be free.
fn clear_if_abandoned(name: &Path) -> io::Result<bool> {
    if fs::symlink_metadata(name).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other(format!("{} is in the way", name.display())));
    }
    let draft = match File::open(name) {
        Ok(draft) => draft,
        Err(cause) => return unless_missing(cause).and(Ok(true)),
    };
    if matches!(draft.try_lock(), Err(TryLockError::WouldBlock)) {
        return Ok(false);
    }
    if place::leads_to(name, &draft) {
        fs::remove_file(name)?;
    }
    Ok(true)
}

fn unless_missing(cause: io::Error) -> io::Result<()> {
    if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) }
}

impl Member<'_> {
    fn blame<T>(&self, result: io::Result<T>) -> Result<T> {
        result.map_err(|cause| unwritable(&cause).in_file(&self.name))
    }
}

impl<'a> Staged<'a> {
    fn write(member: &'a Member<'a>, ending: &str, stamp: Option<SystemTime>) -> io::Result<Self> {
        let mode = if member.is_private { 0o600 } else { 0o666 };
        let mut draft = Draft::create(place::folder(member.target), mode)?;
        draft.file.write_all(member.bytes.unwrap_or_default())?;
        stamp.map(|stamp| draft.file.set_modified(stamp)).transpose()?;
        // Where files cannot be locked, commands cannot take turns, but each can still write.
        draft.file.lock().ok();
        Ok(Self {
            member,
            draft,
            name: hidden(member.target, ending),
            holds_name: false,
            old: None,
        })
    }

    fn take_name(&mut self, signals: &Deferred) -> io::Result<()> {
        while !self.holds_name {
            if signals.have_come() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            match self.draft.name_as(&self.name) {
                Ok(()) => self.holds_name = true,
                Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => return Err(cause),
                Err(_) if clear_if_abandoned(&self.name)? => (),
                Err(_) => std::thread::sleep(PAUSE),
            }
        }
        Ok(())
    }

    /// Nothing can fail after the last file, so its old one need not be kept.
    fn publish(&mut self, is_last: bool) -> io::Result<()> {
        let target = self.member.target;
        let old = hidden(target, OLD);
        fs::remove_file(&old).or_else(unless_missing)?;
        if !is_last && target.exists() {
            // Not every file system has links.
            fs::hard_link(target, &old).or_else(|_| fs::rename(target, &old))?;
            self.old = Some(old);
        }
        match self.member.bytes {
            Some(_) => fs::rename(&self.name, target)?,
            None => fs::remove_file(target)
                .or_else(unless_missing)
                .and_then(|()| fs::remove_file(&self.name))?,
        }
        self.holds_name = false;
        for ending in [OF_A_SET, ALONE].map(|ending| hidden(target, ending)) {
            if ending != self.name && ending.exists() {
                clear_if_abandoned(&ending).ok();
            }
        }
        Ok(())
    }

    fn restore(&mut self) -> io::Result<()> {
        let (target, is_published) = (self.member.target, !self.holds_name);
        match &self.old {
            Some(old) if is_published || !target.exists() => {
                // If it cannot go back, it must not be cleared away.
                fs::rename(old, target).inspect_err(|_| self.old = None)
            }
            None if is_published => fs::remove_file(target).or_else(unless_missing),
            _ => Ok(()),
        }
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        let names = self.old.iter().chain(self.holds_name.then_some(&self.name));
        names.for_each(|name| drop(fs::remove_file(name)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members<'a>(targets: &'a [PathBuf], bytes: &'a [u8]) -> Vec<Member<'a>> {
        let member = |target: &'a PathBuf| Member {
            name: String::new(),
            target,
            bytes: Some(bytes),
            is_private: false,
        };
        targets.iter().map(member).collect()
    }

    fn replace<'a>(members: Vec<Member<'a>>, check: impl Fn() -> Result<()> + 'a) -> Result<()> {
        replace_each(vec![Set { members, check: Box::new(check), stamp: None }]).remove(0)
    }

    #[test]
    fn a_failed_rename_brings_back_the_files_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let targets = ["a", "b", "c"].map(|name| folder.path().join(name));
        fs::write(&targets[0], "old").unwrap();
        let obstruct = || fs::create_dir(&targets[2]).map_err(|cause| unwritable(&cause));
        assert!(replace(members(&targets, b"new"), obstruct).is_err());
        assert_eq!(fs::read(&targets[0]).unwrap(), b"old");
        assert!(!targets[1].exists());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn a_killed_commands_draft_is_named_until_the_set_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let targets = ["a", "b"].map(|name| folder.path().join(name));
        for rewritten in [&targets[..], &targets[1..]] {
            fs::write(hidden(&targets[1], OF_A_SET), "new").unwrap();
            assert!(check_settled(&targets[0]).is_ok());
            assert!(check_settled(&targets[1]).unwrap_err().to_string().contains("does not match"));
            replace(members(rewritten, b"newer"), || Ok(())).unwrap();
            assert!(check_settled(&targets[1]).is_ok());
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
        }
    }
}

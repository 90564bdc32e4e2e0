//! A command's outputs: where they may go, checked before the work, and written as one set after it.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tacit_core::file::unwritable;
use tacit_core::format::Format;
use tacit_core::header::Kind;
use tacit_core::{Error, Result, describe_io};

use crate::input::{Input, name};
use crate::set::{self, Set};
use crate::{draft, place};

/// What an output holds, which decides what it may replace and who may read it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// It replaces a proof of any system.
    Proof,
    /// It replaces a Groth16 proof in either form.
    Groth16Proof,
    /// It replaces a file of this format.
    Of(Format),
    /// A key that is not secret. It replaces nothing.
    Key,
    /// Nothing: an earlier key at this place does not belong with the new ones, and goes.
    NoKey,
    /// It replaces nothing, and only its owner may read it.
    Secret,
}

impl Content {
    pub const PUBLIC: Self = Self::Of(Format::Public);

    pub const fn ours(kind: Kind) -> Self {
        Self::Of(Format::Ours(kind))
    }

    fn replaces(self, old: Format) -> bool {
        match self {
            Self::Proof => old.is_proof(),
            Self::Groth16Proof => {
                matches!(old, Format::SnarkjsProof | Format::Ours(Kind::Groth16Proof))
            }
            _ => self == Self::Of(old),
        }
    }
}

/// An output's option, its path if that was given, and what it will hold.
pub type Wanted<'a> = (&'a str, Option<&'a Path>, Content);

/// An input's name in messages, and its path if that was given.
pub type Source<'a> = (&'a str, Option<&'a Path>);

/// Whether outputs may replace files of other kinds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Force {
    Given,
    /// A refusal suggests it.
    Offered,
    /// It would allow more than this, so a refusal keeps quiet about it.
    Withheld,
}

/// Places that were found fit for a command's outputs.
pub struct Outputs(Vec<Option<Output>>);

struct Output {
    /// As the user wrote it.
    path: PathBuf,
    content: Content,
    force: Force,
    sink: Sink,
}

enum Sink {
    /// An ordinary file, or none yet, which a rename replaces.
    File(PathBuf),
    StandardOutput,
    StandardError,
    /// A device, a pipe or another open descriptor, which is added to.
    Stream,
}

impl Outputs {
    /// Refuses outputs that cannot be written, or would replace an input, each other or a file of another kind.
    pub fn check(wanted: &[Wanted<'_>], inputs: &[Source<'_>], force: Force) -> Result<Self> {
        let mut others = inputs.to_vec();
        let mut outputs = Vec::new();
        for &(option, path, content) in wanted {
            let checked = path.map(|path| Output::check(option, path, content, &others, force));
            outputs.push(checked.transpose()?);
            others.push((option, path));
        }
        Ok(Self(outputs))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// Whether one goes to standard output, which then has no room for the report.
    pub fn take_standard_output(&self) -> bool {
        self.0.iter().flatten().any(|output| matches!(output.sink, Sink::StandardOutput))
    }

    /// Writes what each that was wanted holds, in their order. Afterwards all the files are new, or none is.
    pub fn write(&self, contents: &[&[u8]]) -> Result<()> {
        set::replace_each(vec![self.set(contents, None)?]).remove(0)
    }

    /// Writes to the streams among them, and returns the files. Those of one batch have one `stamp`, by
    /// which a later line knows them with no list of their names.
    pub fn set<'a>(&'a self, contents: &[&'a [u8]], stamp: Option<SystemTime>) -> Result<Set<'a>> {
        assert_eq!(contents.len(), self.0.len(), "each output has its contents");
        let mut members = Vec::new();
        for (output, &bytes) in self.0.iter().zip(contents) {
            let Some(output) = output else { continue };
            let stream = match &output.sink {
                Sink::File(target) => {
                    members.push(set::Member {
                        name: name(&output.path),
                        target,
                        bytes: Some(bytes).filter(|_| output.content != Content::NoKey),
                        is_private: output.content == Content::Secret,
                    });
                    continue;
                }
                Sink::StandardOutput => place::duplicate(io::stdout()),
                Sink::StandardError => place::duplicate(io::stderr()),
                Sink::Stream => OpenOptions::new().append(true).open(&output.path),
            };
            let written = stream.and_then(|mut stream| stream.write_all(bytes));
            written.map_err(|cause| unwritable(&cause).in_file(name(&output.path)))?;
        }
        // Another command may have written there during the work.
        let check =
            move || self.0.iter().flatten().try_for_each(|output| output.check_occupant(stamp));
        Ok(Set { members, check: Box::new(check), stamp })
    }
}

impl Output {
    fn check(
        option: &str,
        path: &Path,
        content: Content,
        others: &[Source<'_>],
        force: Force,
    ) -> Result<Self> {
        if place::is_dash(path) {
            let error = Error::input(format!("{option} needs a file"));
            return Err(error.with_help("/dev/stdout names standard output"));
        }
        let sink = Sink::at(path).map_err(|cause| unwritable(&cause).in_file(name(path)))?;
        let clash =
            others.iter().find(|(_, other)| other.is_some_and(|other| place::is_same(path, other)));
        if let Some((other, _)) = clash.filter(|_| !is_device(path)) {
            return Err(
                Error::input(format!("{option} would overwrite {other}")).in_file(name(path))
            );
        }
        let output = Self { path: path.to_owned(), content, force, sink };
        output.check_occupant(None).and(Ok(output))
    }

    fn check_occupant(&self, stamp: Option<SystemTime>) -> Result<()> {
        let (Sink::File(_), Ok(old)) = (&self.sink, fs::metadata(&self.path)) else {
            return Ok(());
        };
        if stamp.is_some_and(|stamp| has_stamp(&old, stamp)) {
            let cause = "an earlier line of the batch has written this file";
            return Err(Error::input(cause).in_file(name(&self.path)));
        }
        if self.force == Force::Given || old.len() == 0 {
            return Ok(());
        }
        let cause = match Input::open_unsettled(&self.path).map(|old| old.format()) {
            Ok(Some(old)) if self.content.replaces(old) => return Ok(()),
            Ok(Some(old)) if is_key_or_secret(old) => {
                format!("the file exists and is {old}; a key or a secret is never overwritten")
            }
            Ok(Some(old)) => {
                format!("the file exists and is {old}, which this output does not replace")
            }
            Ok(None) => {
                "the file exists, and may hold something that cannot be made again".to_owned()
            }
            Err(_) => "the file exists and cannot be read, so it may hold a secret".to_owned(),
        };
        let help = match self.force {
            Force::Withheld => "choose another name, or remove it",
            _ => "choose another name, or pass --force to replace it",
        };
        Err(Error::input(cause).with_help(help).in_file(name(&self.path)))
    }
}

impl Sink {
    fn at(path: &Path) -> io::Result<Self> {
        let is_a_folder = || io::Error::other("it is a folder");
        let is_open_as = |stream: io::Result<File>| {
            (place::is_descriptor(path) || !is_device(path))
                && stream.is_ok_and(|stream| place::leads_to(path, &stream))
        };
        match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(is_a_folder()),
            Ok(_) if is_open_as(place::duplicate(io::stdout())) => return Ok(Self::StandardOutput),
            Ok(_) if is_open_as(place::duplicate(io::stderr())) => return Ok(Self::StandardError),
            Ok(old) if !old.is_file() || place::is_descriptor(path) => return Ok(Self::Stream),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(is_a_folder());
            }
            _ => (),
        }
        let target = place::resolve(path);
        draft::check_folder(place::folder(&target)).and(Ok(Self::File(target)))
    }
}

/// A file system cuts a time down to one of these numbers of nanoseconds.
fn has_stamp(file: &fs::Metadata, stamp: SystemTime) -> bool {
    let nanoseconds = |time: SystemTime| {
        time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos()
    };
    let stamp = nanoseconds(stamp);
    let stored =
        [1, 100, 1000, 10_000_000, 1_000_000_000, 2_000_000_000].map(|step| stamp / step * step);
    file.modified().is_ok_and(|found| stored.contains(&nanoseconds(found)))
}

/// Whether it is a terminal or the like of `/dev/null`, where writing replaces nothing.
fn is_device(path: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(path)
        .is_ok_and(|file| std::os::unix::fs::FileTypeExt::is_char_device(&file.file_type()));
    #[cfg(not(unix))]
    fs::metadata(path).is_ok_and(|file| !file.is_file())
}

fn is_key_or_secret(format: Format) -> bool {
    match format {
        Format::Ours(kind) => kind.to_string().ends_with(" key"),
        Format::Zkey | Format::SnarkjsKey | Format::Wtns | Format::Openings => true,
        Format::Keystore | Format::PrysmWallet => true,
        _ => false,
    }
}

/// A folder for outputs, which goes again if the command made it and put nothing in it.
pub struct Folder(Vec<PathBuf>);

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        let missing = path.ancestors().take_while(|folder| !folder.exists());
        let made = Self(missing.map(Path::to_owned).collect());
        fs::create_dir_all(path).and(Ok(made)).map_err(|cause| {
            Error::input(format!("cannot create the folder: {}", describe_io(&cause)))
                .in_file(name(path))
        })
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

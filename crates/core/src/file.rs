//! Files: their bytes in memory, the cache, and keys sealed with their length and a checksum.

use std::fs::File;
use std::io::{Read, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::bytes::Reader;
use crate::header::{self, HeaderError, Kind};
use crate::secrecy::disclosed;
use crate::{Error, Result, describe_io, format, memory, threads};

/// The header, two zeros, the file's length, and the CRC-32 of all that follows.
pub const SEAL_BYTES: usize = 20;
const CHECKSUM_PIECE: usize = 1 << 20;
/// A shorter file is not worth the faults that bring its pages back.
const LEAST_RELEASED_BYTES: usize = 64 << 20;

/// The contents of a file.
pub enum Bytes {
    /// In memory.
    Owned(Vec<u8>),
    /// Read from disk as they are needed.
    Mapped(Mapping),
}

/// A shared mapping of a file.
pub struct Mapping(memmap2::Mmap);

impl Bytes {
    /// Reads a file, so that nothing that then happens to it matters.
    pub fn read(path: &Path) -> Result<Self> {
        let size = path.metadata().map_err(unreadable)?.len();
        memory::require(size, "reading this file")?;
        std::fs::read(path).map(Self::Owned).map_err(unreadable)
    }

    /// Maps a file. The process gets a SIGBUS if that is cut short while the bytes are in use.
    #[allow(unsafe_code)]
    pub fn map(file: &File) -> Result<Self> {
        // SAFETY: the caller's documented duty. We replace our own files by renaming, which leaves
        // a mapping as it was.
        unsafe { memmap2::Mmap::map(file) }
            .map(|map| Self::Mapped(Mapping(map)))
            .map_err(unreadable)
    }

    /// Lets the system take back the pages of a `part` of a large mapped file. They return if they are read.
    #[allow(unsafe_code)]
    pub fn release(&self, part: &[u8]) {
        #[cfg(unix)]
        if let Self::Mapped(Mapping(map)) = self
            && map.len() >= LEAST_RELEASED_BYTES
            && map.as_ptr_range().contains(&part.as_ptr())
        {
            let (start, advice) =
                (part.as_ptr().addr() - map.as_ptr().addr(), memmap2::UncheckedAdvice::DontNeed);
            // SAFETY: the range is within a mapping that is shared and never written, so its bytes stay the file's.
            unsafe { map.unchecked_advise_range(advice, start, part.len().min(map.len() - start)) }
                .ok();
        }
        #[cfg(not(unix))]
        let _ = (part, LEAST_RELEASED_BYTES);
    }

    /// The version of a sealed file, and what [`unseal`] gives. It leaves no more in memory than it must.
    pub fn unseal(&self, kind: Kind) -> Result<(u8, Reader<'_>)> {
        let (version, _) =
            header::versioned_body(self, kind).map_err(|fault| misread(fault, self, kind))?;
        Ok((version, check_seal(self, &|piece| self.release(piece))?))
    }
}

/// The error for a file that cannot be written.
pub fn unwritable(cause: &std::io::Error) -> Error {
    Error::input(format!("cannot write: {}", describe_io(cause)))
}

/// The error for a file that cannot be read.
pub fn unreadable(cause: std::io::Error) -> Error {
    let message = format!("cannot read: {}", describe_io(&cause));
    match cause.kind() {
        std::io::ErrorKind::OutOfMemory => Error::resources(message),
        _ => Error::input(message),
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Owned(bytes) => bytes,
            Self::Mapped(Mapping(bytes)) => bytes,
        }
    }
}

/// Makes a file where there is none. It appears whole or not at all, and is on the disk when this returns.
pub fn write_new(path: &Path, bytes: &[u8], is_private: bool) -> std::io::Result<()> {
    let folder = std::path::absolute(path)?.with_file_name("");
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if is_private {
        0o600
    } else {
        0o666
    }));
    #[cfg(not(unix))]
    let _ = is_private;
    let mut draft = builder.tempfile_in(&folder)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path)?;
    // Not every system can sync a folder.
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// `TACIT_CACHE`, or else ours in the user's cache folder.
pub fn cache_folder() -> Option<PathBuf> {
    let chosen =
        std::env::var_os("TACIT_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(dirs::cache_dir()?.join("tacit")))
}

/// Stores `bytes` in the cache if it can. A cache that cannot be written only costs time.
pub fn write_to_cache(path: &Path, bytes: &[u8]) -> Option<()> {
    // The system kills a process that writes past this limit.
    #[cfg(unix)]
    {
        use nix::sys::resource::{Resource, getrlimit};
        getrlimit(Resource::RLIMIT_FSIZE).ok().filter(|&(limit, _)| limit >= bytes.len() as _)?;
    }
    let folder = path.parent()?;
    std::fs::create_dir_all(folder).ok()?;
    let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
    file.write_all(bytes).ok()?;
    file.persist(path).ok().map(drop)
}

/// Fills `bytes` from the start of a file in the cache.
pub fn read_from_cache(path: &Path, bytes: &mut [u8]) -> Option<()> {
    // Opening a pipe would wait for ever.
    path.is_file().then(|| File::open(path))?.ok()?.read_exact(bytes).ok()
}

/// The start of a file of `kind`, to be filled and then passed to [`seal`].
pub fn start(kind: Kind) -> Vec<u8> {
    let mut file = kind.header().to_vec();
    file.resize(SEAL_BYTES, 0);
    file
}

/// Records a finished file's length and checksum.
pub fn seal(file: &mut [u8]) {
    let (length, checksum) = (file.len() as u64, checksum(&file[SEAL_BYTES..], &|_| ()));
    file[8..16].copy_from_slice(&length.to_le_bytes());
    file[16..SEAL_BYTES].copy_from_slice(&checksum.to_le_bytes());
}

/// A reader of what follows the header of a file that must be of `kind`.
pub fn open(file: &[u8], kind: Kind) -> Result<Reader<'_>> {
    header::body(file, kind).map_err(|fault| misread(fault, file, kind))?;
    let mut reader = Reader::new(file);
    reader.range(1, header::BYTES, "the header")?;
    Ok(reader)
}

fn misread(fault: HeaderError, file: &[u8], kind: Kind) -> Error {
    format::explain(Error::input(fault), file, &format!("a {kind}"), &[])
}

/// What follows the header of a proof that must be of `kind`.
pub fn proof_body(proof: &[u8], kind: Kind) -> Result<&[u8]> {
    open(proof, kind).map(|_| &proof[header::BYTES..]).map_err(Error::into_rejection)
}

/// A reader of a sealed file's contents. The checksum detects damage, not forgery.
pub fn unseal(file: &[u8], kind: Kind) -> Result<Reader<'_>> {
    open(file, kind)?;
    check_seal(file, &|_| ())
}

/// Each piece of a long file goes to `when_read`.
fn check_seal<'a>(file: &'a [u8], when_read: &(dyn Fn(&[u8]) + Sync)) -> Result<Reader<'a>> {
    let mut reader = Reader::new(file);
    reader.range(1, header::BYTES, "the header")?;
    if file.len() > CHECKSUM_PIECE {
        threads::start()?;
    }
    let [first, second] = reader.value::<[u8; 2]>("the header")?;
    let length = reader.value::<u64>("the header")?;
    let expected = reader.value::<u32>("the header")?;
    let fault = if length > file.len() as u64 {
        format!("the key is truncated: it has {} of its {length} bytes", file.len())
    } else if length < file.len() as u64 {
        format!("the key is corrupt: it has {} bytes, and its header says {length}", file.len())
    } else if [first, second] != [0, 0]
        || disclosed(checksum(&file[SEAL_BYTES..], when_read) != expected)
    {
        "the key is corrupt: its checksum does not match".to_owned()
    } else {
        return Ok(reader);
    };
    Err(Error::input(fault).with_help("copy it again from where it was made"))
}

fn checksum(bytes: &[u8], when_read: &(dyn Fn(&[u8]) + Sync)) -> u32 {
    if bytes.len() <= CHECKSUM_PIECE {
        return crc32fast::hash(bytes);
    }
    let pieces = bytes.par_chunks(CHECKSUM_PIECE).map(|piece| {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(piece);
        when_read(piece);
        hasher
    });
    let whole = pieces.reduce(crc32fast::Hasher::new, |mut before, after| {
        before.combine(&after);
        before
    });
    whole.finalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_damage_is_noticed() {
        let kind = Kind::Groth16VerifyingKey;
        let mut file = [start(kind), b"contents".to_vec()].concat();
        seal(&mut file);
        assert_eq!(unseal(&file, kind).unwrap().items::<u8>(8, "").unwrap(), b"contents");
        for byte in 0..file.len() {
            let mut damaged = file.clone();
            damaged[byte] ^= 1;
            assert!(unseal(&damaged, kind).is_err() && unseal(&file[..byte], kind).is_err());
        }
        assert!(unseal(&[&file[..], &[0]].concat(), kind).is_err());
    }

    #[test]
    fn threads_give_the_standard_checksum() {
        let bytes: Vec<u8> = (0..3 * CHECKSUM_PIECE + 5).map(|index| (index % 251) as u8).collect();
        assert_eq!(checksum(&bytes, &|_| ()), crc32fast::hash(&bytes));
    }
}

//! The frame of each of SEAL's objects: a header of 16 bytes, and a body that may be compressed.

use std::io::Read;

use ruzstd::decoding::StreamingDecoder;
use tacit_core::bytes::{Reader, Writer};
use tacit_core::format::{Format, SEAL_MAGIC};
use tacit_core::{Error, Result};

pub const HEADER_BYTES: usize = 16;
const MAJOR: u8 = 4;
const NONE: u8 = 0;
const ZLIB: u8 = 1;
const ZSTD: u8 = 2;
/// SEAL's frames ask for 2 MB at most.
const MAX_WINDOW_BYTES: u64 = 8 << 20;

/// The major and the minor version of the SEAL that saved a file.
pub type Version = [u8; 2];

pub struct Object {
    pub version: Version,
    /// The object as it is with no compression, so that places in it are those in such a file.
    bytes: Vec<u8>,
}

/// The version, the compression and the body's length.
fn read_header(reader: &mut Reader<'_>) -> Result<(Version, u8, u64)> {
    let start = reader.clone();
    let [a, b, c, major, minor, compression, reserved @ ..] =
        reader.value::<[u8; 8]>("a header")?;
    if [a, b, c] != SEAL_MAGIC || reserved != [0, 0] {
        return Err(start.error("this is not the header of one of SEAL's objects"));
    }
    if major != MAJOR {
        return Err(Error::input(format!(
            "this was saved by SEAL {major}.{minor}, and Tacit reads SEAL {MAJOR}"
        ))
        .with_help("load it in SEAL 4, and save it again"));
    }
    let length = reader.value::<u64>("a header")?.checked_sub(HEADER_BYTES as u64);
    Ok(([major, minor], compression, length.ok_or_else(|| start.error("the length is too short"))?))
}

pub fn is_compressed(file: &[u8]) -> bool {
    read_header(&mut Reader::new(file)).is_ok_and(|(_, compression, _)| compression != NONE)
}

impl Object {
    /// Reads a file where `wanted` belongs. Of a longer body than `limit`, one byte more is unpacked.
    pub fn read(file: &[u8], wanted: &str, limit: usize) -> Result<Self> {
        if !file.starts_with(&SEAL_MAGIC) {
            return Err(match Format::of(file) {
                Some(format) => format.refusal(wanted),
                None if file.is_empty() => Error::input("the file is empty"),
                None => Error::input(format!(
                    "this is not {wanted}: it does not start with SEAL's header"
                ))
                .with_help("use the object's own `save`; in TenSEAL, that is in `tenseal.sealapi`"),
            });
        }
        let mut reader = Reader::new(file);
        let (version, compression, length) = read_header(&mut reader)?;
        let mut body = reader.items::<u8>(length.try_into().unwrap_or(usize::MAX), "the object")?;
        reader.finish("the object")?;
        let mut bytes = file[..HEADER_BYTES].to_vec();
        match compression {
            NONE => bytes.extend(body.iter().take(limit + 1)),
            ZSTD => {
                let damaged = |cause| Error::input(format!("its zstd stream is damaged: {cause}"));
                StreamingDecoder::new_with_max_window_size(&mut body, MAX_WINDOW_BYTES)
                    .map_err(|cause| damaged(cause.to_string()))?
                    .take(limit as u64 + 1)
                    .read_to_end(&mut bytes)
                    .map_err(|cause| damaged(cause.to_string()))?;
                if !body.is_empty() && bytes.len() <= HEADER_BYTES + limit {
                    return Err(damaged(format!("{} bytes follow it", body.len())));
                }
            }
            ZLIB => {
                return Err(Error::input("it is compressed with zlib, which Tacit does not read")
                    .with_help("save it with `compr_mode_type::none` or `zstd`"));
            }
            other => {
                return Err(Error::input(format!(
                    "byte 5 names no compression of SEAL's: {other}"
                )));
            }
        }
        Ok(Self { version, bytes })
    }

    pub fn body(&self) -> Reader<'_> {
        let mut reader = Reader::new(&self.bytes);
        reader.range(1, HEADER_BYTES, "a header").expect("it has been read");
        reader
    }

    /// What it is, with its article. SEAL does not say, but each kind has its first inner header elsewhere.
    pub fn kind(&self) -> &'static str {
        let body = &self.bytes[HEADER_BYTES..];
        let has_header_at =
            |place| body.get(place..).is_some_and(|rest: &[u8]| rest.starts_with(&SEAL_MAGIC));
        // A pair goes first, since its id may hold any bytes.
        if has_header_at(73) {
            if body[32] == 0 { super::CIPHERTEXT } else { super::PUBLIC_KEY }
        } else if has_header_at(17) {
            super::PARAMETERS
        } else if has_header_at(48) {
            "a SEAL secret key, plaintext or evaluation key"
        } else {
            "another of SEAL's objects, or a damaged one"
        }
    }

    /// The length of the body of the inner object that `reader` is at.
    pub fn enter(&self, reader: &mut Reader<'_>) -> Result<u64> {
        let start = reader.clone();
        match read_header(reader)? {
            (version, NONE, length) if version == self.version => Ok(length),
            _ => Err(start.error("an inner header has another version, or is compressed")),
        }
    }
}

/// Appends the header of a body of `length` bytes that is not compressed.
pub fn put_header(file: &mut Vec<u8>, version: Version, length: usize) {
    file.put(&[&SEAL_MAGIC[..], &version, &[NONE, 0, 0]].concat());
    file.put(&[(HEADER_BYTES + length) as u64]);
}

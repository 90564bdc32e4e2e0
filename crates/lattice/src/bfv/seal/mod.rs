//! The files of Microsoft SEAL 4: its parameters, its public keys, and the ciphertexts that it loads.

mod object;

use blake2::{Blake2b256, Digest};
use tacit_core::bytes::{Reader, Writer};
use tacit_core::{Error, Result};
use tacit_kernels::tasks;

pub use object::Version;
use object::{HEADER_BYTES, Object, put_header};

use super::{Ciphertext, Parameters, PublicKey};
use crate::rns::Matrix;

const PARAMETERS: &str = "a file of SEAL's parameters";
const PUBLIC_KEY: &str = "a SEAL public key";
const CIPHERTEXT: &str = "a SEAL ciphertext";

const BFV: u8 = 1;
const CKKS: u8 = 2;
const BGV: u8 = 3;
/// Room for the 256 primes that SEAL allows.
const MAX_PARAMETERS_BYTES: usize = 1 << 13;
/// The id, the form, five numbers, an inner header and a count.
const BYTES_BEFORE_RESIDUES: usize = 32 + 1 + 5 * 8 + HEADER_BYTES + 8;

/// Reads what `EncryptionParameters::save` wrote. Of several primes, the last is only the keys'.
pub fn read_parameters(file: &[u8]) -> Result<Parameters> {
    let object = Object::read(file, PARAMETERS, MAX_PARAMETERS_BYTES)?;
    expect_kind(&object, PARAMETERS)?;
    let mut reader = object.body();
    match reader.value("the scheme")? {
        BFV => (),
        scheme => return Err(other_scheme(scheme)),
    }
    let [degree, count] = reader.value::<[u64; 2]>("the degree")?;
    let mut modulus = |_| match object.enter(&mut reader)? {
        8 => reader.value::<u64>("a modulus"),
        _ => Err(reader.error("a modulus has 8 bytes")),
    };
    let all = (0..count).map(&mut modulus).collect::<Result<Vec<_>>>()?;
    let plain_modulus = modulus(count)?;
    reader.finish("the plaintext modulus")?;
    let (primes, special_primes) = all.split_at(all.len() - usize::from(all.len() > 1));
    Parameters::new(degree.try_into().unwrap_or(usize::MAX), primes, special_primes, plain_modulus)
}

/// Reads what `PublicKey::save` wrote. Ciphertexts take its version, since SEAL may refuse any other.
pub fn read_key(parameters: &Parameters, file: &[u8]) -> Result<(PublicKey, Version)> {
    let ring = &parameters.ring;
    let primes = Vec::from_iter(ring.primes().chain(parameters.special_primes.iter().copied()));
    let (object, all) = read_pair(parameters, &primes, PUBLIC_KEY, file)?;
    let (halves, length) =
        (all.chunks(primes.len() * ring.degree), ring.primes.len() * ring.degree);
    let values = Vec::from_iter(halves.map(|half| &half[..length])).concat();
    let mut residues = Matrix::new(ring, [2, 1], values)?.residues;
    tasks::each(
        residues.chunks_mut(ring.degree).zip(ring.primes.iter().cycle()),
        |(values, prime)| prime.backward(values),
    );
    Ok((PublicKey::new(parameters, residues)?, object.version))
}

/// Reads only what [`write_ciphertext`] writes, so that SEAL loads just what was proven.
pub fn read_ciphertext(key: &PublicKey, version: Version, file: &[u8]) -> Result<Ciphertext> {
    let resaved = "verify the file as Tacit wrote it, and not as SEAL saves it again";
    // A sender's bytes never reach the decompressor.
    if object::is_compressed(file) {
        return Err(
            Error::input("it is compressed, as a ciphertext from Tacit is not").with_help(resaved)
        );
    }
    let primes = Vec::from_iter(key.parameters.ring.primes());
    let (object, residues) = read_pair(&key.parameters, &primes, CIPHERTEXT, file)?;
    if object.version != version {
        let ([major, minor], [key_major, key_minor]) = (object.version, version);
        return Err(Error::input(format!(
            "it is marked as from SEAL {major}.{minor}, and the key as from {key_major}.{key_minor}"
        ))
        .with_help(resaved));
    }
    key.ciphertext(residues)
}

/// The file that `Ciphertext::load` takes.
pub fn write_ciphertext(
    key: &PublicKey,
    version: Version,
    ciphertext: &Ciphertext,
) -> Result<Vec<u8>> {
    let (parameters, residues) = (&key.parameters, ciphertext.residues());
    if ciphertext.ring != parameters.ring {
        return Err(Error::input("the ciphertext has other parameters than the key"));
    }
    let primes = Vec::from_iter(parameters.ring.primes());
    let mut file = Vec::new();
    put_header(&mut file, version, BYTES_BEFORE_RESIDUES + size_of_val(residues));
    file.put(&id(BFV, parameters, &primes));
    file.push(0);
    file.put(&fields(parameters, &primes).map(|(_, value)| value));
    put_header(&mut file, version, 8 + size_of_val(residues));
    file.put(&[residues.len() as u64]);
    file.put(residues);
    Ok(file)
}

/// The residues of a key or of a ciphertext, which have one layout.
fn read_pair(
    parameters: &Parameters,
    primes: &[u64],
    kind: &'static str,
    file: &[u8],
) -> Result<(Object, Vec<u64>)> {
    let count = 2 * primes.len() * parameters.ring.degree;
    let object = Object::read(file, kind, BYTES_BEFORE_RESIDUES + 8 * count)?;
    let mut reader = object.body();
    let found = reader.value::<[u8; 32]>("the parameters' id")?;
    if let Some(scheme) =
        [CKKS, BGV].into_iter().find(|&scheme| found == id(scheme, parameters, primes))
    {
        return Err(other_scheme(scheme));
    }
    let is_of_the_set = found == id(BFV, parameters, primes);
    if is_of_the_set && kind == CIPHERTEXT && object.kind() == PUBLIC_KEY {
        return Err(Error::input(
            "this is in NTT form, as a public key is and a fresh ciphertext is not",
        ));
    }
    expect_kind(&object, kind)?;
    if !is_of_the_set {
        let [.., degree, primes] = reader
            .value::<[u8; 25]>("the sizes")
            .map(|sizes| bytemuck::pod_read_unaligned::<[u64; 3]>(&sizes[1..]))?;
        return Err(Error::input(format!(
            "this is for another parameter set, of degree {degree} and {primes} primes, than the one with {parameters}"
        )));
    }
    expect(&mut reader, "the flag of the NTT form", u8::from(kind == PUBLIC_KEY))?;
    for (name, value) in fields(parameters, primes) {
        expect(&mut reader, name, value)?;
    }
    let length = object.enter(&mut reader)?;
    if reader.clone().value::<u64>("a count")? == count as u64 / 2 {
        return Err(Error::input("half of it is stored as a seed, which Tacit does not expand")
            .with_help("load it in SEAL and save it again, or use the `create_public_key` that takes a destination"));
    }
    if length != 8 + 8 * count as u64 {
        return Err(reader.error("the inner header has a wrong length"));
    }
    expect(&mut reader, "the count of residues", count as u64)?;
    let residues = reader.items::<[u8; 8]>(count, "the residues")?;
    let residues = residues.iter().copied().map(u64::from_le_bytes).collect();
    if reader.remaining() > 0 {
        return Err(reader.error("unexpected bytes follow the residues"));
    }
    Ok((object, residues))
}

fn fields(parameters: &Parameters, primes: &[u64]) -> [(&'static str, u64); 5] {
    [
        ("the count of polynomials", 2),
        ("the degree", parameters.ring.degree as u64),
        ("the count of primes", primes.len() as u64),
        ("the scale", 1f64.to_bits()),
        ("the correction factor", 1),
    ]
}

/// SEAL's `parms_id`. CKKS has no plaintext modulus, and hashes a zero.
fn id(scheme: u8, parameters: &Parameters, primes: &[u64]) -> [u8; 32] {
    let plain_modulus = if scheme == CKKS { 0 } else { parameters.plain_modulus };
    let words =
        [&[scheme.into(), parameters.ring.degree as u64], primes, &[plain_modulus]].concat();
    Blake2b256::digest(bytemuck::cast_slice::<u64, u8>(&words)).into()
}

fn expect<T>(reader: &mut Reader<'_>, name: &str, wanted: T) -> Result<()>
where
    T: bytemuck::Pod + PartialEq + std::fmt::Display,
{
    let start = reader.clone();
    match reader.value::<T>(name)? {
        found if found == wanted => Ok(()),
        found => Err(start.error(format!("{name} is {found}, not {wanted}"))),
    }
}

fn expect_kind(object: &Object, wanted: &str) -> Result<()> {
    match object.kind() {
        found if found == wanted => Ok(()),
        found => Err(Error::input(format!("this is {found}, not {wanted}"))
            .with_help("check that the files are not swapped")),
    }
}

fn other_scheme(scheme: u8) -> Error {
    let name = match scheme {
        CKKS => "CKKS",
        BGV => "BGV",
        _ => "no scheme",
    };
    Error::input(format!("this is for {name}, and Tacit proves BFV"))
        .with_help("make the parameters and the key with `scheme_type::bfv`")
}

//! Keystores of EIP-2335.

use ctr::cipher::{KeyIvInit, StreamCipher};
use sha2::{Digest, Sha256};
use tacit_core::format::Format;
use tacit_core::json::{Json, Object};
use tacit_core::text::Text;
use tacit_core::{Error, Result, hex, memory};
use tacit_kernels::Kernels;
use tracing::info_span;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;
use zeroize::Zeroizing;

use crate::keys::{KeyCurve, SecretKey};

/// The most that n·r·p or c may be. Either is over 50 times the standard's, and takes under a minute.
const MOST_WORK: u64 = 1 << 27;
/// scrypt hashes the salt 4·r·p times, whatever n is.
const MOST_BLOCKS: u64 = 1 << 12;
const MOST_SALT_BYTES: usize = 1024;

/// One of the keystore's three steps.
struct Module<'a> {
    function: Json<'a>,
    parameters: Object<'a>,
    whole: Object<'a>,
}

impl<'a> Module<'a> {
    fn read(crypto: &Object<'a>, name: &str) -> Result<Self> {
        let whole = crypto.required(name)?.object(name)?;
        Ok(Self {
            function: whole.required("function")?,
            parameters: whole.required("params")?.object("\"params\"")?,
            whole,
        })
    }
}

/// The place of a string among those that the standard allows.
fn one_of(value: Json<'_>, allowed: &[&str]) -> Result<usize> {
    let name = value.string("the function")?;
    allowed
        .iter()
        .position(|allowed| *allowed == *name)
        .ok_or_else(|| value.error(format!("the function must be {}", allowed.join(" or "))))
}

fn bytes(object: &Object<'_>, key: &str, length: Option<usize>) -> Result<Zeroizing<Vec<u8>>> {
    let value = object.required(key)?;
    let name = format!("\"{key}\"");
    let bytes = hex::bytes(&value.string(&name)?)
        .map_err(|fault| value.error(format!("{name} {fault}")))?;
    match length.filter(|&length| length != bytes.len()) {
        Some(length) => Err(value.error(format!("{name} has {} bytes, not {length}", bytes.len()))),
        None => Ok(bytes),
    }
}

/// The key in `file`.
pub fn decrypt(kernels: Kernels, file: &[u8], password: &str) -> Result<SecretKey> {
    if let Some(found) = Format::of(file).filter(|&found| found != Format::Keystore) {
        return Err(found.refusal("a keystore of EIP-2335"));
    }
    let text = Text::decode(file)?;
    let keystore = Json::parse(&text)?.object("the keystore")?;
    let version = keystore.required("version")?;
    if version.count("\"version\"")? != 4 {
        return Err(version.error("only version 4 is a keystore of EIP-2335"));
    }
    let crypto = keystore.required("crypto")?.object("\"crypto\"")?;
    let kdf = Module::read(&crypto, "kdf")?;
    let checksum = Module::read(&crypto, "checksum")?;
    let cipher = Module::read(&crypto, "cipher")?;
    one_of(checksum.function, &["sha256"]).and(one_of(cipher.function, &["aes-128-ctr"]))?;
    let expected = bytes(&checksum.whole, "message", Some(32))?;
    let iv = bytes(&cipher.parameters, "iv", Some(16))?;
    let mut secret = bytes(&cipher.whole, "message", Some(32))?;

    let opens = |key: &[u8; 32]| {
        Sha256::new_with_prefix(&key[16..]).chain_update(&secret).finalize()[..] == expected[..]
    };
    let standard = normalise(password, |_| true);
    let mut key = derive(&kdf, standard.as_bytes())?;
    // Older versions of wealdtech's encryptor dropped a password's accents.
    let unaccented = normalise(password, |character| canonical_combining_class(character) == 0);
    if !opens(&key) && unaccented != standard {
        key = derive(&kdf, unaccented.as_bytes())?;
    }
    if !opens(&key) {
        return Err(Error::input("wrong password: the keystore's checksum does not match")
            .with_help("spaces count in a password, and line ends do not"));
    }
    let mut stream = ctr::Ctr128BE::<aes::Aes128>::new_from_slices(&key[..16], &iv)
        .expect("the lengths were checked");
    stream.apply_keystream(&mut secret);
    let secret = SecretKey::from_bytes(&secret)?;

    // The checksum does not cover the counter, so only the public key can show that it was damaged.
    if let Some(stated) = keystore
        .optional("pubkey")?
        .filter(|stated| stated.string("").is_ok_and(|text| !text.is_empty()))
        && *bytes(&keystore, "pubkey", None)? != secret.public_key(kernels, KeyCurve::Bls12_381)?
    {
        return Err(stated.error("the keystore is damaged: its secret is not that of \"pubkey\""));
    }
    Ok(secret)
}

/// NFKD, without control characters. A password file's final newline is one of those.
fn normalise(password: &str, keeps: impl Fn(char) -> bool) -> Zeroizing<String> {
    // No character grows more than this, and a string that grew would leave copies behind.
    let mut normal = Zeroizing::new(String::with_capacity(11 * password.len()));
    normal.extend(password.nfkd().filter(|&character| !character.is_control() && keeps(character)));
    normal
}

/// The first 32 bytes of the derived key, which do not depend on its length.
fn derive(kdf: &Module<'_>, password: &[u8]) -> Result<Zeroizing<[u8; 32]>> {
    let _phase = info_span!("keystore").entered();
    let number = |key: &str| {
        Ok::<_, Error>(kdf.parameters.required(key)?.count(&format!("\"{key}\""))? as u64)
    };
    let salt = bytes(&kdf.parameters, "salt", None)?;
    let mut key = Zeroizing::new([0; 32]);
    let refusal = |cause: &str| kdf.function.error(cause);
    let check_work = |work: u64| {
        (1..=MOST_WORK)
            .contains(&work)
            .then_some(())
            .ok_or_else(|| refusal("the key derivation's cost is zero, or over the limit of 2^27"))
    };
    if number("dklen")? < 32 {
        return Err(refusal("\"dklen\" must be at least 32"));
    }
    if one_of(kdf.function, &["scrypt", "pbkdf2"])? == 0 {
        let n = number("n")?;
        let r = number("r")?;
        let p = number("p")?;
        check_work(n.saturating_mul(r).saturating_mul(p))?;
        if r * p > MOST_BLOCKS || salt.len() > MOST_SALT_BYTES {
            return Err(refusal(
                "r·p is over the limit of 4096, or the salt over that of 1024 bytes",
            ));
        }
        memory::require(128 * r * (n + p), "this keystore")?;
        let parameters = scrypt::Params::new(n.ilog2() as u8, r as u32, p as u32)
            .ok()
            .filter(|_| n.is_power_of_two());
        let parameters =
            parameters.ok_or_else(|| refusal("scrypt does not take these n, r and p"))?;
        scrypt::scrypt(password, &salt, &parameters, &mut *key).expect("the key is not empty");
    } else {
        one_of(kdf.parameters.required("prf")?, &["hmac-sha256"])?;
        check_work(number("c")?)?;
        pbkdf2::pbkdf2_hmac::<Sha256>(password, &salt, number("c")? as u32, &mut *key);
    }
    Ok(key)
}

//! What the service, its client and its database's connection agree on.

use std::net::IpAddr;
use std::sync::Arc;

use tacit::Result;
use tacit_core::Error;

const TOKEN_CHARACTERS: std::ops::RangeInclusive<usize> = 16..=1024;

/// A secret that lets a client in. It has no way to be printed.
pub struct Token(String);

impl Token {
    /// The one word in a file.
    pub fn read(file: &[u8]) -> Result<Self> {
        let text = tacit_core::text::Text::decode(file)?;
        let token = text.trim();
        if !TOKEN_CHARACTERS.contains(&token.len())
            || !token.bytes().all(|byte| byte.is_ascii_graphic())
        {
            let cause = "a token is one word of 16 to 1,024 ASCII characters";
            return Err(Error::input(cause).with_help("`openssl rand -hex 32` makes one").into());
        }
        Ok(Self(token.to_owned()))
    }

    pub(crate) fn header(&self) -> String {
        format!("Bearer {}", self.0)
    }

    /// BLAKE3's digests are compared in constant time, and hide the token's length too.
    pub(crate) fn is_in(&self, header: &[u8]) -> bool {
        let Some((scheme, token)) = header.split_at_checked("Bearer ".len()) else { return false };
        scheme.eq_ignore_ascii_case(b"Bearer ")
            && blake3::hash(token) == blake3::hash(self.0.as_bytes())
    }
}

/// Whether a host's name or address is this machine's loopback.
pub fn is_loopback(host: &str) -> bool {
    let address = host.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

/// Those of TLS.
#[allow(
    deprecated,
    reason = "it lacks post-quantum key exchange, but the one that has it takes minutes to compile"
)]
pub fn ciphers() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

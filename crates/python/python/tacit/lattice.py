"""Ring-LWE ciphertexts with a proof that they are well formed."""

from collections.abc import Iterable
from dataclasses import dataclass

from . import _arguments as read
from . import _native
from ._arguments import Bytes, File

__all__ = ["Encrypted", "Keys", "decrypt", "encrypt", "keygen", "verify"]


@dataclass(frozen=True, repr=False)
class Keys:
    secret_key: bytes
    public_key: bytes


@dataclass(frozen=True, repr=False)
class Encrypted:
    """A ciphertext for each message, and one proof for them all."""

    ciphertexts: list[bytes]
    proof: bytes


def keygen(*, degree: int = 1024, modulus: int = 32779, bound: int = 2) -> Keys:
    """Keys for messages of up to `degree` / 8 bytes. Weak parameters are refused."""
    degree, bound = read.integer("degree", degree, 0, 2**31), read.integer("bound", bound, 0, 2**31)
    return Keys(*_native.lattice_keygen(degree, read.integer("modulus", modulus, 0, 2**64 - 1), bound))


def encrypt(
    public_key: File | str,
    messages: Iterable[File],
    *,
    curve: str | None = None,
    protocol: str | None = None,
    context: Bytes | None = None,
) -> Encrypted:
    key, method = (
        read.trusted_contents("public_key", public_key),
        (curve, protocol, read.raw_if_given("context", context)),
    )
    return Encrypted(*_native.lattice_encrypt(key, read.each_contents("messages", messages), method))


def verify(public_key: File | str, ciphertexts: Iterable[File], proof: File, *, context: Bytes | None = None) -> None:
    """Raises `Rejected` unless the proof holds."""
    key, method = read.trusted_contents("public_key", public_key), (None, None, read.raw_if_given("context", context))
    _native.lattice_verify(key, read.each_contents("ciphertexts", ciphertexts), read.contents("proof", proof), method)


def decrypt(secret_key: File, ciphertexts: Iterable[File], proof: File, *, context: Bytes | None = None) -> list[bytes]:
    """Verifies the proof, and then decrypts. What a malformed ciphertext decrypts to would reveal the key."""
    key, method = read.contents("secret_key", secret_key), (None, None, read.raw_if_given("context", context))
    return _native.lattice_decrypt(
        key, read.each_contents("ciphertexts", ciphertexts), read.contents("proof", proof), method
    )

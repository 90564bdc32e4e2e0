"""Ciphertexts for Microsoft SEAL's BFV, with a proof that they are well formed and in range."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import SupportsIndex

from . import _arguments as read
from . import _native
from ._arguments import Bytes, File, Verdict, Verdicts
from ._errors import InputError
from .lattice import Encrypted

__all__ = ["Claim", "Encrypted", "PublicKey"]

_WORD = (-(2**63), 2**63 - 1)


@dataclass(frozen=True, repr=False)
class Claim:
    """The ciphertexts that share a proof, as one of a batch."""

    ciphertexts: Iterable[File]
    proof: File
    context: Bytes | None = None


class PublicKey:
    """The two files that SEAL has saved, with what is asked of each message.

    Its first `length` coefficients are from `min` to `max`, and the rest are zero. By default any plaintext will do,
    as centred residues. Nothing is proven of the slots of a batched plaintext.
    """

    def __init__(
        self,
        parameters: File | str,
        public_key: File | str,
        *,
        min: int | None = None,
        max: int | None = None,
        length: int | None = None,
    ) -> None:
        if (min is None) != (max is None):
            raise InputError("give both min and max, or neither")
        ends = (
            None if min is None or max is None else (read.integer("min", min, *_WORD), read.integer("max", max, *_WORD))
        )
        length = None if length is None else read.integer("length", length, 0, 32768)
        files = read.trusted_contents("parameters", parameters), read.trusted_contents("public_key", public_key)
        self._inner = _native.BfvKey(*files, ends, length)
        #: What every proven ciphertext has. A sum of n costs log2(n) of them.
        self.noise_budget_bits: int = self._inner.noise_budget_bits

    def encrypt(self, messages: Iterable[Iterable[SupportsIndex]], *, context: Bytes | None = None) -> Encrypted:
        """Files for SEAL's `Ciphertext.load`, and one proof. The context should name the sender."""
        lists = [read.each("a message", message) for message in read.each("messages", messages)]
        integers = [[read.integer("messages", value, *_WORD) for value in message] for message in lists]
        return Encrypted(*self._inner.encrypt(integers, read.raw_if_given("context", context)))

    def verify(self, ciphertexts: Iterable[File], proof: File, *, context: Bytes | None = None) -> None:
        """Raises `Rejected` unless the proof holds."""
        if error := self.verify_each([Claim(ciphertexts, proof, context)])[0].error:
            raise error

    def verify_each(self, claims: Iterable[Claim]) -> Verdicts[Verdict]:
        """The verdict on each claim. They are checked as one sum."""
        evidence = [
            (
                read.each_contents("ciphertexts", one.ciphertexts),
                read.contents("proof", one.proof),
                read.raw_if_given("context", one.context),
            )
            for one in read.each("claims", claims)
        ]
        return read.verdicts(self._inner.verify_each(evidence))

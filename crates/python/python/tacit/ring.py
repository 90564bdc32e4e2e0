"""The signature of an anonymous includer: one of a ring's validators won this slot, and signs this list."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from . import _arguments as read
from . import _native
from ._arguments import Bytes, File, Path, Verdict, Verdicts
from ._errors import TacitError

__all__ = ["Member", "Ring", "Slot", "Verified"]


@dataclass(frozen=True)
class Slot:
    number: int
    #: Its RANDAO mix, as 32 bytes or their hex. Accept just one for a slot, and just one ring.
    randao: Bytes | str
    #: The genesis validators root; mainnet's by default.
    genesis: Bytes | str | None = None


@dataclass(frozen=True)
class Verified(Verdict):
    #: If it is accepted. Two lists under one key image in a slot are an equivocation.
    key_image: bytes | None = None


def _round(slot: Slot) -> tuple[int, bytes, bytes | None]:
    genesis = None if slot.genesis is None else read.digest("genesis", slot.genesis)
    return read.integer("slot", slot.number, 0, 2**64 - 1), read.digest("randao", slot.randao), genesis


class Member:
    """A validator who has been found in a ring."""

    def __init__(self, inner: _native.Member) -> None:
        self._inner = inner

    def wins(self, slot: Slot) -> bool:
        return self._inner.wins(_round(slot))

    def sign(self, slot: Slot, message: File) -> bytes:
        """It refuses a slot that it has not won, and a second list for one."""
        return self._inner.sign(_round(slot), read.contents("message", message))


class Ring:
    def __init__(self, ring: File | str | _native.Ring) -> None:
        """Reads a file from `tacit ring build`."""
        self._inner = ring if isinstance(ring, _native.Ring) else _native.Ring(read.trusted_contents("ring", ring))
        self.digest: bytes = self._inner.digest
        self.key_count: int = self._inner.key_count

    @classmethod
    def build(
        cls, validators: Iterable[File | str] = (), *, keys: Iterable[Bytes] = (), curve: str = "bls12-381"
    ) -> "Ring":
        """From the files that `tacit ring build` takes, and from public keys."""
        files = [read.trusted_contents("validators", file) for file in read.each("validators", validators)]
        return cls(_native.Ring.build(files, [read.raw("keys", key) for key in read.each("keys", keys)], curve))

    def to_bytes(self) -> bytes:
        return self._inner.to_bytes()

    def member(self, key: File, *, history: Path, password: str | None = None) -> Member:
        """Finds a keystore of EIP-2335 with its `password`, or else a key of 32 bytes.

        `history` is the file that stops a second list for one slot. The command's is the key's, with `.history` added.
        """
        return Member(self._inner.member(read.contents("key", key), password, os.fspath(history)))

    def verify(self, slot: Slot, message: File, signature: File) -> bytes:
        """The key image. It raises `Rejected` unless the signature holds."""
        return read.value_of(self._outcomes(slot, [(message, signature)])[0])

    def verify_each(self, slot: Slot, signed: Iterable[tuple[File, File]]) -> Verdicts[Verified]:
        """The verdict on each pair of a list and its signature, in a fraction of the time that they take apart."""
        outcomes = self._outcomes(slot, read.each("signed", signed))
        return Verdicts(Verified(one) if isinstance(one, TacitError) else Verified(key_image=one) for one in outcomes)

    def _outcomes(self, slot: Slot, signed: list[tuple[File, File]]) -> list[bytes | TacitError]:
        pairs = [
            (read.contents("message", message), read.contents("signature", signature)) for message, signature in signed
        ]
        return self._inner.verify_each(_round(slot), pairs)

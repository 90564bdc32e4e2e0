"""Pedersen commitments, with proofs that their values lie in an interval or balance."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import SupportsIndex

from . import _arguments as read
from . import _native
from ._arguments import Bytes, File, Verdict, Verdicts
from ._errors import InputError

__all__ = [
    "Claim",
    "Commitment",
    "Opening",
    "Proven",
    "commit",
    "prove",
    "prove_balance",
    "verify",
    "verify_balance",
    "verify_each",
]


@dataclass(frozen=True)
class Commitment:
    """It adds, subtracts and multiplies by integers, as its value does modulo the group's order."""

    encoding: bytes

    def __init__(self, encoding: Bytes | str) -> None:
        """From 32 bytes, or their hex."""
        object.__setattr__(self, "encoding", read.digest("commitment", encoding))

    def hex(self) -> str:
        return self.encoding.hex()

    def __add__(self, other: "Commitment") -> "Commitment":
        return Commitment(_native.combine_commitments(self.encoding, "1", _encoding(other)))

    def __sub__(self, other: "Commitment") -> "Commitment":
        return Commitment(_native.combine_commitments(self.encoding, "-1", _encoding(other)))

    def __mul__(self, factor: SupportsIndex) -> "Commitment":
        return Commitment(_native.combine_commitments(None, _text("factor", factor), self.encoding))

    __rmul__ = __mul__


@dataclass(frozen=True)
class Opening:
    """A commitment with its secret value and blinding, from `commit`. Its arithmetic follows a commitment's."""

    value: int = field(repr=False)
    blinding: int = field(repr=False)
    commitment: Commitment

    def __add__(self, other: "Opening") -> "Opening":
        return _opened(*_native.combine_openings(_pair(self), "1", _pair(other)))

    def __sub__(self, other: "Opening") -> "Opening":
        return _opened(*_native.combine_openings(_pair(self), "-1", _pair(other)))

    def __mul__(self, factor: SupportsIndex) -> "Opening":
        return _opened(*_native.combine_openings(None, _text("factor", factor), _pair(self)))

    __rmul__ = __mul__


@dataclass(frozen=True)
class Proven:
    proof: bytes = field(repr=False)
    commitments: list[Commitment]
    #: They are secret, and exist nowhere else.
    openings: list[Opening] = field(repr=False)


@dataclass(frozen=True)
class Claim:
    """A proof with its commitments, as one of a batch."""

    proof: File
    commitments: Iterable[Commitment | Bytes | str]
    context: Bytes | None = None


def _text(name: str, value: SupportsIndex) -> str:
    return hex(read.integer(name, value))


def _encoding(commitment: Commitment | Bytes | str) -> bytes:
    return (commitment if isinstance(commitment, Commitment) else Commitment(commitment)).encoding


def _encodings(name: str, commitments: Iterable[Commitment | Bytes | str]) -> list[bytes]:
    return [_encoding(commitment) for commitment in read.each(name, commitments)]


def _scalar(blinding: SupportsIndex) -> bytes:
    return read.integer("blinding", blinding, 0, 2**253).to_bytes(32, "little")


def _pair(opening: Opening) -> tuple[str, bytes]:
    if not isinstance(opening, Opening):
        raise InputError(f"expected an Opening, not {type(opening).__name__}", "`commit` makes one")
    return _text("value", opening.value), _scalar(opening.blinding)


def _opened(value: str, blinding: bytes | None) -> Opening:
    (value, blinding), commitment = _native.commit(value, blinding)
    return Opening(int(value), int.from_bytes(blinding, "little"), Commitment(commitment))


def _ends(bits: int | None, least: int | None, greatest: int | None) -> tuple[str, str]:
    if bits is not None and least is None and greatest is None:
        return "0", hex(2 ** read.integer("bits", bits, 1, 252) - 1)
    if bits is not None or least is None or greatest is None:
        raise InputError("give either bits, or both min and max")
    return _text("min", least), _text("max", greatest)


def _terms(
    bits: int | None, least: int | None, greatest: int | None, system: str | None, context: Bytes | None
) -> tuple[str, str, str | None, bytes | None]:
    return *_ends(bits, least, greatest), system, read.raw_if_given("context", context)


def commit(value: SupportsIndex, blinding: SupportsIndex | None = None) -> Opening:
    """Commits to `value`, under a fresh blinding unless one is given."""
    return _opened(_text("value", value), None if blinding is None else _scalar(blinding))


def prove(
    values: Iterable[SupportsIndex | Opening],
    *,
    bits: int | None = None,
    min: int | None = None,
    max: int | None = None,
    system: str | None = None,
    context: Bytes | None = None,
) -> Proven:
    """One proof that all the values have so many `bits`, or are from `min` to `max`. Integers get fresh blindings."""
    pairs = [
        _pair(one) if isinstance(one, Opening) else (_text("values", one), None) for one in read.each("values", values)
    ]
    proof, opened = _native.range_prove(_terms(bits, min, max, system, context), pairs)
    openings = [
        Opening(int(value, 16), int.from_bytes(blinding, "little"), Commitment(commitment))
        for (value, _), (blinding, commitment) in zip(pairs, opened, strict=True)
    ]
    return Proven(proof, [opening.commitment for opening in openings], openings)


def verify(
    proof: File,
    commitments: Iterable[Commitment | Bytes | str],
    *,
    bits: int | None = None,
    min: int | None = None,
    max: int | None = None,
    system: str | None = None,
    context: Bytes | None = None,
) -> None:
    """Raises `Rejected` unless the proof holds."""
    terms = _terms(bits, min, max, system, context)
    claim = (_encodings("commitments", commitments), read.contents("proof", proof), None)
    read.value_of(_native.range_verify(terms, [claim])[0])


def verify_each(
    claims: Iterable[Claim],
    *,
    bits: int | None = None,
    min: int | None = None,
    max: int | None = None,
    system: str | None = None,
    context: Bytes | None = None,
) -> Verdicts[Verdict]:
    """The verdict on each claim. They are checked as one sum."""
    terms = _terms(bits, min, max, system, context)
    evidence = [
        (
            _encodings("commitments", one.commitments),
            read.contents("proof", one.proof),
            read.raw_if_given("context", one.context),
        )
        for one in read.each("claims", claims)
    ]
    return read.verdicts(_native.range_verify(terms, evidence))


def _balance(bits: int, fee: int, context: Bytes | None) -> tuple[int, str, bytes | None]:
    return (
        read.integer("bits", bits, 1, 128),
        str(read.integer("fee", fee, 0, 2**128 - 1)),
        read.raw_if_given("context", context),
    )


def prove_balance(
    inputs: Iterable[Opening], outputs: Iterable[Opening], *, fee: int = 0, bits: int = 64, context: Bytes | None = None
) -> bytes:
    """The proof that the inputs add up to the outputs and the fee, and that each output has so many bits."""
    spent, made = ([_pair(one) for one in read.each(*side)] for side in (("inputs", inputs), ("outputs", outputs)))
    return _native.balance_prove(_balance(bits, fee, context), spent, made)


def verify_balance(
    proof: File,
    inputs: Iterable[Commitment | Bytes | str],
    outputs: Iterable[Commitment | Bytes | str],
    *,
    fee: int = 0,
    bits: int = 64,
    context: Bytes | None = None,
) -> None:
    """Raises `Rejected` unless the proof holds. Accept as an input only an accepted output, and only once."""
    spent, made = _encodings("inputs", inputs), _encodings("outputs", outputs)
    _native.balance_verify(_balance(bits, fee, context), spent, made, read.contents("proof", proof))

"""Turns what callers pass into the bytes and plain values that the native module takes."""

import json
import operator
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeAlias, TypeVar

from ._errors import InputError, TacitError

Bytes: TypeAlias = bytes | bytearray | memoryview
#: A file's contents, or its path. A `str` is a path only where it could be nothing else.
File: TypeAlias = Bytes | os.PathLike[str]
Path: TypeAlias = str | os.PathLike[str]
T = TypeVar("T")

_MAX_DEPTH = 32


@dataclass(frozen=True)
class Verdict:
    """On one claim of a batch. It is true only if the claim is accepted."""

    error: TacitError | None = None

    def __bool__(self) -> bool:
        return self.error is None


V = TypeVar("V", bound=Verdict)


class Verdicts(list[V]):
    """The verdict on each claim of a batch. Unlike a plain list, it is true only if it has some and all accept."""

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)


def verdicts(outcomes: list[bool | TacitError]) -> Verdicts[Verdict]:
    return Verdicts(Verdict(outcome if isinstance(outcome, TacitError) else None) for outcome in outcomes)


def value_of(outcome: T | TacitError) -> T:
    if isinstance(outcome, TacitError):
        raise outcome
    return outcome


def raw(name: str, value: Bytes) -> bytes:
    if not isinstance(value, bytes | bytearray | memoryview):
        raise InputError(f"{name}: expected bytes, not {type(value).__name__}")
    return bytes(value)


def raw_if_given(name: str, value: Bytes | None) -> bytes | None:
    return None if value is None else raw(name, value)


def contents(name: str, file: File) -> bytes:
    """A `str` is refused, since it could be text as well as a path."""
    if isinstance(file, bytes | bytearray | memoryview):
        return bytes(file)
    if not isinstance(file, os.PathLike):
        raise InputError(f"{name}: expected bytes or a pathlib.Path, not {type(file).__name__}")
    return trusted_contents(name, file)


def trusted_contents(name: str, file: File | str) -> bytes:
    """For a key or a program, which is never text and never a stranger's, a `str` is a path."""
    if not isinstance(file, str | os.PathLike):
        return contents(name, file)
    try:
        with open(file, "rb") as stream:
            return stream.read()
    except OSError as error:
        raise InputError(f"{name}: cannot read {os.fspath(file)}: {error.strerror}") from error


def text_contents(name: str, file: File | str) -> bytes:
    """For what a stranger may have sent, a `str` is the text itself and never a path."""
    return file.encode(errors="replace") if isinstance(file, str) else contents(name, file)


def each(name: str, items: Iterable[T]) -> list[T]:
    """A mapping is refused, since its values would be dropped."""
    if isinstance(items, str | bytes | bytearray | memoryview | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"{name}: expected a list, not {type(items).__name__}")
    return list(items)


def each_contents(name: str, files: Iterable[File]) -> list[bytes]:
    return [contents(name, file) for file in each(name, files)]


def integer(name: str, value: SupportsIndex, least: int | None = None, greatest: int | None = None) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        raise InputError(f"{name}: expected an integer, not {type(value).__name__}") from None
    if least is not None and greatest is not None and not least <= whole <= greatest:
        raise InputError(f"{name}: it must be from {least} to {greatest}")
    return whole


def digest(name: str, value: Bytes | str) -> bytes:
    """32 bytes, or their hex."""
    try:
        found = bytes.fromhex(value.strip().removeprefix("0x")) if isinstance(value, str) else raw(name, value)
    except ValueError:
        found = b""
    if len(found) != 32:
        raise InputError(f"{name}: expected 32 bytes, or 64 hex digits")
    return found


def inputs_json(name: str, inputs: object) -> bytes:
    """It refuses what JSON would round or drop."""

    def exact(path: str, value: Any, depth: int) -> object:
        # NumPy's arrays and scalars.
        value = value.tolist() if hasattr(value, "tolist") else value
        if depth > _MAX_DEPTH:
            raise InputError(f"{name}: the inputs nest over {_MAX_DEPTH} deep")
        if isinstance(value, bool | str):
            return value
        if isinstance(value, Mapping):
            if len({str(key) for key in value}) < len(value):
                raise InputError(f"{path}: two keys are the same as text")
            return {str(key): exact(f"{path}.{key}", item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple | bytes | bytearray):
            return [exact(f"{path}[{place}]", item, depth + 1) for place, item in enumerate(value)]
        return hex(integer(path, value))

    return json.dumps(exact(name, inputs, 0)).encode()

"""Proofs of statements, in every system and language."""

import functools
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar

from . import _arguments as read
from . import _native
from ._arguments import Bytes, File, Verdict, Verdicts
from ._errors import InputError, TacitError

#: A built-in name such as `sha256:55`, or a statement or a key, by its path or its contents.
Subject: TypeAlias = File | str
#: A hash's message, a circuit's inputs as a `dict` or a list, or the file that the command would take.
Secret: TypeAlias = File | Mapping[str, Any] | list[Any] | tuple[Any, ...]


class System(NamedTuple):
    name: str
    proves_without_key: bool
    has_keys: bool


SYSTEMS = tuple(System(*facts) for facts in _native.systems())

_Item = TypeVar("_Item")
_Read = TypeVar("_Read")
_Made = TypeVar("_Made")


@dataclass(frozen=True)
class Proven:
    proof: bytes = field(repr=False)
    #: The public file, as JSON.
    public: str
    #: A Groth16 proof as snarkjs's `proof.json`.
    proof_json: str | None = field(default=None, repr=False)

    @property
    def values(self) -> Any:
        """The public file, parsed, with a constraint system's values as integers."""
        parsed = json.loads(self.public)
        return [int(value) for value in parsed] if isinstance(parsed, list) else parsed


@dataclass(frozen=True)
class Job:
    """A secret with a context of its own, as one of a batch."""

    secret: Secret = field(repr=False)
    context: Bytes | None = None


#: The public file, or the values that `Proven.values` would give.
Public: TypeAlias = File | str | Mapping[str, Any] | list[Any]


@dataclass(frozen=True)
class Claim:
    """A proof with what it is about, as one of a batch."""

    proof: File | str
    public: Public
    context: Bytes | None = None


@dataclass(frozen=True, repr=False)
class Keys:
    proving_key: bytes
    verifying_key: bytes


def _source(name: str, subject: Subject) -> bytes | str:
    if isinstance(subject, os.PathLike):
        # A path is never a built-in name.
        return os.path.join(os.curdir, subject)
    return subject if isinstance(subject, str) else read.contents(name, subject)


def _places(public_inputs: Sequence[int]) -> list[int]:
    return [read.integer("public_inputs", place, 0, 2**32 - 1) for place in read.each("public_inputs", public_inputs)]


def _choices(
    system: str | None, profile: str | None, context: Bytes | None, public_inputs: Sequence[int]
) -> tuple[str | None, str | None, bytes | None, list[int]]:
    return system, profile, read.raw_if_given("context", context), _places(public_inputs)


def _task(secret: Secret, context: Bytes | None) -> tuple[bytes, bool, bytes | None]:
    own = read.raw_if_given("context", context)
    if not isinstance(secret, bytes) and isinstance(secret, Mapping | list | tuple):
        return read.inputs_json("secret", secret), True, own
    return read.contents("secret", secret), False, own


def _readable(
    items: list[_Item], read_one: Callable[[_Item], _Read], run: Callable[[list[_Read]], list[_Made | TacitError]]
) -> list[_Made | TacitError]:
    """The outcome of each item. One that cannot be read has that error, and holds up no other."""
    errors: dict[int, TacitError] = {}
    readable = []
    for place, item in enumerate(items):
        try:
            readable.append(read_one(item))
        except TacitError as error:
            errors[place] = error
    outcomes = iter(run(readable))
    return [errors[place] if place in errors else next(outcomes) for place in range(len(items))]


def _evidence(proof: File | str, public: Public, context: Bytes | None) -> tuple[bytes, bytes, bytes | None]:
    if isinstance(public, list):
        public = json.dumps(
            [value if isinstance(value, str) else str(read.integer("public", value)) for value in public]
        )
    elif not isinstance(public, str) and isinstance(public, Mapping):
        try:
            public = json.dumps(dict(public))
        except (TypeError, ValueError) as error:
            raise InputError(f"public: {error}; write bytes in hex") from None
    return (
        read.text_contents("proof", proof),
        read.text_contents("public", public),
        read.raw_if_given("context", context),
    )


def _claim(claim: Claim | Proven) -> tuple[bytes, bytes, bytes | None]:
    if not isinstance(claim, Claim | Proven):
        raise InputError(f"claims: expected a Claim or a Proven, not {type(claim).__name__}")
    return _evidence(claim.proof, claim.public, claim.context if isinstance(claim, Claim) else None)


class Prover:
    """A statement or a proving key that is read just once. It proves any number of times, from any thread.

    `program` is the module that `circom --wasm` writes, and `budget` multiplies the limits on a program.
    """

    def __init__(
        self,
        subject: Subject,
        *,
        system: str | None = None,
        profile: str | None = None,
        context: Bytes | None = None,
        public_inputs: Sequence[int] = (),
        program: File | str | None = None,
        budget: int = 1,
    ) -> None:
        choices = _choices(system, profile, context, public_inputs)
        module = None if program is None else read.trusted_contents("program", program)
        budget = read.integer("budget", budget, 1, 2**32 - 1)
        self._inner = _native.Prover(_source("subject", subject), choices, module, budget)
        self.system: str = self._inner.system
        #: The name of each public value, if they have names.
        self.public_names: list[str] = self._inner.public_names

    def prove(self, secret: Secret, *, context: Bytes | None = None) -> Proven:
        """`context` takes the place of the prover's."""
        return Proven(*self._inner.prove(_task(secret, context)))

    def prove_each(self, jobs: Iterable[Job | Secret]) -> list[Proven | TacitError]:
        """For each job its proof, or its error. As many run at once as the cores and the memory allow."""
        each = [job if isinstance(job, Job) else Job(job) for job in read.each("jobs", jobs)]
        made = _readable(each, lambda job: _task(job.secret, job.context), self._inner.prove_each)
        return [outcome if isinstance(outcome, TacitError) else Proven(*outcome) for outcome in made]

    def wrap(self, proof: File, public: Public, *, context: Bytes | None = None) -> Proven:
        """Under a `wrap` key, turns a client's proof into a Groth16 proof."""
        return Proven(*self._inner.wrap(_evidence(proof, public, context)))


class Verifier:
    """A statement or a key that is read just once. It accepts any system, unless one is named."""

    def __init__(
        self,
        subject: Subject,
        *,
        system: str | None = None,
        profile: str | None = None,
        context: Bytes | None = None,
        public_inputs: Sequence[int] = (),
    ) -> None:
        choices = _choices(system, profile, context, public_inputs)
        self._inner = _native.Verifier(_source("subject", subject), choices)
        #: The name of each public value, if they have names.
        self.public_names: list[str] = self._inner.public_names

    def verify(self, proof: File | str, public: Public, *, context: Bytes | None = None) -> None:
        """Raises `Rejected` unless the proof holds. Whether `public` is what you wanted is yours to check."""
        self._inner.verify(_evidence(proof, public, context))

    def verify_each(self, claims: Iterable[Claim | Proven]) -> Verdicts[Verdict]:
        """The verdict on each claim. Those that can are checked as one sum."""
        return read.verdicts(_readable(read.each("claims", claims), _claim, self._inner.verify_each))


# A file may change between calls, so only a built-in statement is kept.
@functools.lru_cache(maxsize=4)
def _kept_prover(name: str, system: str | None, profile: str | None) -> Prover | None:
    return Prover(name, system=system, profile=profile) if _native.is_built_in(name) else None


@functools.lru_cache(maxsize=4)
def _kept_verifier(name: str, system: str | None, profile: str | None) -> Verifier | None:
    return Verifier(name, system=system, profile=profile) if _native.is_built_in(name) else None


def prove(
    subject: Subject,
    secret: Secret,
    *,
    system: str | None = None,
    profile: str | None = None,
    context: Bytes | None = None,
    public_inputs: Sequence[int] = (),
    program: File | str | None = None,
    budget: int = 1,
) -> Proven:
    """Proves a claim: by default in `vole` for a statement on bits, and else in `whir`."""
    public_inputs = _places(public_inputs)
    is_plain = program is None and not public_inputs and budget == 1
    prover = _kept_prover(subject, system, profile) if is_plain and isinstance(subject, str) else None
    if prover is None:
        prover = Prover(
            subject, system=system, profile=profile, public_inputs=public_inputs, program=program, budget=budget
        )
    return prover.prove(secret, context=context)


def verify(
    subject: Subject,
    proof: File | str,
    public: Public,
    *,
    system: str | None = None,
    profile: str | None = None,
    context: Bytes | None = None,
    public_inputs: Sequence[int] = (),
) -> None:
    """Raises `Rejected` unless the proof holds. Whether `public` is what you wanted is yours to check."""
    public_inputs = _places(public_inputs)
    verifier = _kept_verifier(subject, system, profile) if isinstance(subject, str) and not public_inputs else None
    if verifier is None:
        verifier = Verifier(subject, system=system, profile=profile, public_inputs=public_inputs)
    verifier.verify(proof, public, context=context)


def setup(
    subject: Subject, *, system: str = "groth16", public_inputs: Sequence[int] = (), ptau: File | str | None = None
) -> Keys:
    """Makes keys. **Whoever ran this can forge proofs under them**, unless they are `honk-kzg`'s from a `ptau`."""
    powers = None if ptau is None else _source("ptau", ptau)
    return Keys(*_native.setup(_source("subject", subject), _places(public_inputs), system, powers))

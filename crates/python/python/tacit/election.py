"""What anyone can do in an election: vote, and audit. Trustees use the command."""

import os
from dataclasses import dataclass, field

from . import _arguments as read
from . import _native
from ._arguments import Bytes, Path

__all__ = ["Audit", "Ballot", "audit", "vote"]


@dataclass(frozen=True)
class Audit:
    title: str
    #: Each message with its count, the commonest first.
    tally: dict[str, int]
    spoiled: int
    #: Those of all the ballots in the box.
    receipts: frozenset[bytes] = field(repr=False)


@dataclass(frozen=True)
class Ballot:
    #: The file to send to the keeper of the box.
    ballot: bytes = field(repr=False)
    receipt: bytes


def audit(folder: Path, *, election: Bytes | str, box: Bytes | str) -> Audit:
    """Checks every step, and counts. The two digests are those that were announced, and not the folder's own."""
    digests = read.digest("election", election), read.digest("box", box)
    title, votes, spoiled, receipts = _native.audit(os.fspath(folder), *digests)
    return Audit(title, dict(votes), spoiled, frozenset(receipts))


def vote(folder: Path, *, election: Bytes | str, voter: str, message: str) -> Ballot:
    """A ballot for the election whose digest **all** the trustees have announced. The message is one line."""
    return Ballot(*_native.vote(os.fspath(folder), read.digest("election", election), voter, message))

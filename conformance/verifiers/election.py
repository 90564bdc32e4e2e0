"""An auditor of an election's folder, from docs/spec/election.md."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from blake3 import blake3

from verifiers import shuffle
from verifiers.basics import Rejected, header, integers, require
from verifiers.election_file import File, number
from verifiers.election_tally import Tally, count
from verifiers.ristretto255 import IDENTITY, ORDER, B, Point, encode_all, msm


def H(*parts: bytes) -> bytes:
    return blake3(b"".join(parts)).digest()


def evaluate(A: list[Point], j: int) -> Point:
    return msm([j**power for power in range(len(A))], A)


class Complaint(Rejected):
    """A true complaint ended the attempt."""

    def __init__(self, liar: int) -> None:
        super().__init__(f"a complaint shows that trustee {liar} lied")
        self.liar = liar


@dataclass
class Join:
    signing_key: Point
    receiving_key: Point
    h: bytes


@dataclass
class Deal:
    E: Point
    A: list[Point]
    s: list[int]


class Audit:
    """Checks the files of a folder, given by name, and raises `Rejected` unless they have a tally."""

    def __init__(self, folder: Mapping[str, bytes]) -> None:
        self.folder = folder
        # Stage 1
        self.n, self.k, self.N = self.manifest()
        self.W = -(-self.N // 30)
        self.trustees = range(1, self.n + 1)
        # Stage 2
        self.joins = {i: self.join(i) for i in self.trustees}
        self.roster = H(b"roster", H(folder["manifest"]), *(folder[f"join.{i}"] for i in self.trustees))
        # Stage 3
        self.deals = {i: self.deal(i) for i in self.trustees}
        self.election = H(b"election", self.roster, *(folder[f"deal.{i}"] for i in self.trustees))
        A = [sum(column, IDENTITY) for column in zip(*(deal.A for deal in self.deals.values()), strict=True)]
        self.Y, self.X = A[0], {j: evaluate(A, j) for j in self.trustees}
        require(self.Y != IDENTITY, "the election's key is the identity")
        # Stage 4
        self.confirmations()
        # Stage 5
        self.receipts, pairs = self.ballots()
        self.box = H(folder["box"])
        # Stage 6
        pairs = self.mixes(pairs)
        # Stage 7
        parts = {}
        for j in self.trustees:
            with suppress(Rejected):
                parts[j] = self.part(j, pairs)
        require(len(parts) >= self.k, "too few parts are true")
        self.tally: Tally = count(pairs[1::2], dict(list(parts.items())[: self.k]), self.W, self.N)

    def open(self, name: str, kind: int) -> File:
        require(name in self.folder, f"{name} is absent")
        return File(self.folder[name], kind)

    def open_own(self, name: str, kind: int, i: int) -> File:
        file = self.open(f"{name}.{i}", kind)
        require(file.number() == i, f"{name}.{i} has another trustee's number")
        return file

    def manifest(self) -> tuple[int, int, int]:
        file = self.open("manifest", 24)
        file.text()
        names = [file.text() for _ in range(file.number())]
        n, k, N = len(names), file.number(), file.number()
        file.take(32)
        file.finish()
        require(len(set(names)) == n, "two trustees have one name")
        require(1 <= k <= n <= 64, "the quorum or the number of trustees is out of range")
        require(1 <= N <= 65536, "the longest vote is out of range")
        return n, k, N

    def join(self, i: int) -> Join:
        file = self.open_own("join", 26, i)
        keys, h = file.points(2), file.take(32)
        file.know("join", H(self.folder["manifest"]), number(i), keys)
        return Join(keys[0], keys[1], h)

    def deal(self, i: int) -> Deal:
        file = self.open_own("deal", 27, i)
        [E], A, s = file.points(1), file.points(file.number()), file.scalars(self.n)
        require(len(A) == self.k, "a polynomial has the wrong degree")
        require(H(encode_all(A)) == self.joins[i].h, "a polynomial is not the one that its join fixed")
        file.know("deal", self.roster, number(i), [self.joins[i].signing_key, E, *A])
        return Deal(E, A, s)

    def confirmations(self) -> None:
        try:
            for j in self.trustees:
                keys = [self.joins[j].signing_key, self.X[j]]
                self.open_own("confirm", 28, j).know("confirm", self.election, number(j), keys)
        except Rejected:
            for j in self.trustees:
                try:
                    liar = self.liar(j)
                except Rejected:
                    continue
                raise Complaint(liar) from None
            raise

    def liar(self, j: int) -> int:
        file = self.open_own("complaint", 29, j)
        i, [D] = file.number(), file.points(1)
        require(i in self.trustees, "a complaint names no dealer")
        require(D != IDENTITY, "a complaint's key is the identity")
        deal = self.deals[i]
        points = [self.joins[j].receiving_key, deal.E, D]
        file.same(file.transcript("complaint", self.election, number(j), points), *points)
        file.finish()
        secret = self.roster + number(i) + number(j) + encode_all([deal.E, D])
        [mask] = integers(blake3(secret, derive_key_context="tacit election share 1").digest(64), 64)
        return j if (deal.s[j - 1] - mask) % ORDER * B == evaluate(deal.A, j) else i

    def ballots(self) -> tuple[list[bytes], list[Point]]:
        """The receipts, and the points of all the box's pairs."""
        file = self.open("box", 31)
        ballots = [file.byte_list() for _ in range(file.number())]
        file.finish()
        require(1 <= len(ballots) * self.W <= 2**22, "the box's size is out of range")
        names, pairs = [], []
        for data in ballots:
            ballot = File(data, 30)
            require(ballot.take(32) == self.election, "a ballot is for another election")
            name, row = ballot.byte_list(), ballot.points(2 * self.W)
            require(1 <= len(name) <= 255, "a voter's name has a length out of range")
            ballot.know("ballot", self.election, name, row[0::2])
            names.append(name)
            pairs += row
        require(names == sorted(set(names)), "the voters' names do not rise strictly")
        require(len(set(map(bytes, pairs[0::2]))) == len(pairs) // 2, "an R occurs twice")
        return [H(data) for data in ballots], pairs

    def mixes(self, pairs: list[Point]) -> list[Point]:
        """The points of the last mix's pairs."""
        start = header(12) + bytes(self.Y) + number(len(self.receipts)) + number(self.W)
        before, authors = self.box, set()
        for m in range(1, self.k + 1):
            file = self.open(f"mix.{m}", 32)
            i, output, proof = file.number(), file.points(len(pairs)), file.byte_list()
            require(i in self.trustees, "a mix's author is no trustee")
            require(i not in authors, "a trustee mixed twice")
            context = self.election + self.box + number(m) + number(i) + before
            file.know("mix", context, number(i), [self.joins[i].signing_key])
            shuffle.verify(bytes(self.Y), start + encode_all(pairs), start + encode_all(output), context, proof)
            authors.add(i)
            before, pairs = H(file.data), output
        return pairs

    def part(self, j: int, pairs: list[Point]) -> list[Point]:
        file = self.open_own("part", 33, j)
        scope = self.election + self.box + H(self.folder[f"mix.{self.k}"])
        R = pairs[0::2]
        D = file.points(len(R))
        transcript = file.transcript("part", scope, number(j), [self.X[j]])
        transcript.absorb("list", encode_all(pairs))
        w = integers(transcript.draw("weights", 16 * len(R)), 16)
        file.same(transcript, self.X[j], msm(w, R), msm(w, D))
        file.know("part's signature", scope, number(j), [self.joins[j].signing_key])
        return D

    def expect(self, election: bytes | None, box: bytes | None, ballot: bytes | None) -> None:
        """Checks the two announced digests and a ballot's file, where they are given."""
        require(election in (None, self.election), "another election was announced")
        require(box in (None, self.box), "another box was announced")
        require(ballot is None or H(ballot) in self.receipts, "the ballot is not in the box")

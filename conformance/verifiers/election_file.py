"""A reader of one file of an election, with the two proofs of docs/spec/election.md."""

from verifiers.basics import Rejected, Transcript, body, integers, require, scalars
from verifiers.ristretto255 import IDENTITY, ORDER, B, Point, decode_all, encode_all, msm


def number(value: int) -> bytes:
    return value.to_bytes(4, "little")


class File:
    def __init__(self, data: bytes, kind: int) -> None:
        body(data, kind)
        self.data = data
        self.offset = 6

    def take(self, length: int) -> bytes:
        start, self.offset = self.offset, self.offset + length
        require(self.offset <= len(self.data), "bytes are missing")
        return self.data[start : self.offset]

    def finish(self) -> None:
        require(self.offset >= len(self.data), "bytes are left over")

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def byte_list(self) -> bytes:
        return self.take(self.number())

    def text(self) -> str:
        """A title or a trustee's name."""
        data = self.byte_list()
        require(1 <= len(data) <= 255, "a text's length is out of range")
        try:
            text = data.decode()
        except UnicodeDecodeError:
            raise Rejected("a text is not UTF-8") from None
        require(not any(c <= "\x1f" or "\x7f" <= c <= "\x9f" for c in text), "a text has a control character")
        return text

    def scalars(self, count: int) -> list[int]:
        return scalars(self.take(32 * count), ORDER)

    def points(self, count: int) -> list[Point]:
        return decode_all(self.take(32 * count))

    def transcript(self, step: str, scope: bytes, author: bytes, points: list[Point]) -> Transcript:
        """The transcript of the proof that comes next."""
        transcript = Transcript("tacit election 1")
        transcript.absorb("step", step.encode())
        transcript.absorb("scope", scope)
        transcript.absorb("author", author)
        transcript.absorb("points", encode_all(points))
        transcript.absorb("file", self.data[: self.offset])
        return transcript

    def proof(self, transcript: Transcript, count: int) -> tuple[list[Point], int, int]:
        """A proof's own points, e and z."""
        commitments = self.points(count)
        transcript.absorb("commitments", encode_all(commitments))
        return commitments, integers(transcript.draw("e", 64), 64)[0] % ORDER, self.scalars(1)[0]

    def know(self, step: str, scope: bytes, author: bytes, points: list[Point]) -> None:
        """Checks Know(points), which always ends its file."""
        require(IDENTITY not in points, "a key is the identity")
        [T], e, z = self.proof(self.transcript(step, scope, author, points), 1)
        powers = [pow(e, c, ORDER) for c in range(1, len(points) + 1)]
        require(z * B == T + msm(powers, points), f"Know is false in the step {step}")
        self.finish()

    def same(self, transcript: Transcript, X: Point, R: Point, D: Point) -> None:
        [T, U], e, z = self.proof(transcript, 2)
        require(z * B == T + e * X, "the first equation of Same is false")
        require(z * R == U + e * D, "the second equation of Same is false")

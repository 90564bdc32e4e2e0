"""The circuits of docs/spec/whir.md, under "The relation"."""

import struct
from dataclasses import dataclass
from itertools import accumulate, pairwise

from blake3 import blake3

from .basics import integers

MODULUS = 21888242871839275222246405745257275088548364400416034343698204186575808495617

Term = tuple[int, int]  # A wire, and the index of its coefficient


@dataclass
class Circuit:
    public: int
    first: int
    challenges: int
    second: int
    sides: list[list[Term]]  # A, B and C of row 0, then of row 1, and so on
    coefficients: list[int]

    @property
    def rows(self) -> int:
        return len(self.sides) // 3

    def digest(self) -> bytes:
        terms = [term for side in self.sides for term in side]
        counts = self.public, self.first, self.challenges, self.second, self.rows, len(terms), len(self.coefficients)
        return blake3(
            struct.pack("<7Q", *counts)
            + b"".join(struct.pack("<I", end) for end in accumulate(map(len, self.sides)))
            + b"".join(struct.pack("<2I", *term) for term in terms)
            + b"".join(coefficient.to_bytes(32, "little") for coefficient in self.coefficients)
        ).digest()


def read_rows(file: bytes) -> Circuit:
    """Reads the bytes that the digest is the hash of. The verifier trusts its circuit."""
    public, first, challenges, second, rows, count, _ = struct.unpack_from("<7Q", file)
    terms_at = 56 + 12 * rows
    coefficients_at = terms_at + 8 * count
    terms = list(struct.iter_unpack("<2I", file[terms_at:coefficients_at]))
    sides = [terms[start:end] for start, end in pairwise([0, *integers(file[56:terms_at], 4)])]
    return Circuit(public, first, challenges, second, sides, integers(file[coefficients_at:], 32))


def read_r1cs(file: bytes) -> Circuit:
    """Reads a `.r1cs` file. The verifier trusts its circuit."""
    sections, at = {}, 12
    while at < len(file):
        kind, length = struct.unpack_from("<IQ", file, at)
        sections[kind] = file[at + 12 : at + 12 + length]
        at += 12 + length
    wires, outputs, inputs, _, _, rows = struct.unpack_from("<4IQI", sections[1], 36)

    indices: dict[bytes, int] = {}
    sides, at = [], 0
    for _ in range(3 * rows):
        (count,) = struct.unpack_from("<I", sections[2], at)
        terms = struct.iter_unpack("<I32s", sections[2][at + 4 : at + 4 + 36 * count])
        sides.append([(wire, indices.setdefault(coefficient, len(indices))) for wire, coefficient in terms])
        at += 4 + 36 * count
    public = outputs + inputs
    return Circuit(public, wires - 1 - public, 0, 0, sides, integers(b"".join(indices), 32))

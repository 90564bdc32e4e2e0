"""The instances of docs/spec/poseidon2.md."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

BN254_SCALARS = 0x30644E72E131A029B85045B68181585D2833E84879B9709143E1F593F0000001


def grain(bits: int, t: int, partial_rounds: int) -> Iterator[int]:
    """The outputs of the shift register, whose s[i] is bit i of an integer."""
    start = f"{1:02b}{0:04b}{bits:012b}{t:012b}{8:010b}{partial_rounds:010b}" + "1" * 30
    s = int(start[::-1], 2)
    while True:
        new = (s ^ s >> 13 ^ s >> 23 ^ s >> 38 ^ s >> 51 ^ s >> 62) & 1
        s = s >> 1 | new << 79
        yield new


def draws(bits: int, t: int, partial_rounds: int) -> Iterator[int]:
    outputs = islice(grain(bits, t, partial_rounds), 160, None)
    kept = (second for first, second in zip(outputs, outputs, strict=True) if first)
    while True:
        yield sum(next(kept) << place for place in reversed(range(bits)))


def external(x: list[int]) -> list[int]:
    """The external matrix, without reducing its result."""
    y: list[int] = []
    for start in range(0, len(x), 4):
        a, b, c, e = x[start : start + 4]
        y += [5 * a + 7 * b + c + 3 * e, 4 * a + 6 * b + c + e, a + 3 * b + 5 * c + 7 * e, a + b + 4 * c + 6 * e]
    if len(y) == 4:
        return y
    sums = [sum(y[j::4]) for j in range(4)]
    return [value + sums[i % 4] for i, value in enumerate(y)]


@dataclass(frozen=True)
class Instance:
    prime: int
    rounds: list[list[int]]  # Each round's constants, of which a partial round has one.
    diagonal: list[int]

    def permute(self, state: list[int]) -> list[int]:
        p, x = self.prime, external(state)
        for constants in self.rounds:
            if len(constants) > 1:
                x = external([pow(value + c, 5, p) for value, c in zip(x, constants, strict=True)])
            else:
                x[0] = pow(x[0] + constants[0], 5, p)
                s = sum(x)
                x = [(d * value + s) % p for d, value in zip(self.diagonal, x, strict=True)]
        return [value % p for value in x]


def instance(prime: int, t: int, partial_rounds: int, diagonal: int | list[int]) -> Instance:
    """`diagonal` is either the diagonal itself, or the number of candidates to discard."""
    source = draws(prime.bit_length(), t, partial_rounds)
    constants = (draw for draw in source if draw < prime)
    rounds = [list(islice(constants, count)) for count in [t] * 4 + [1] * partial_rounds + [t] * 4]
    if isinstance(diagonal, int):
        diagonal = [(draw - 1) % prime for draw in islice(source, diagonal * t, (diagonal + 1) * t)]
    return Instance(prime, rounds, diagonal)


@cache
def wide() -> Instance:
    return instance(BN254_SCALARS, 16, 57, 6)

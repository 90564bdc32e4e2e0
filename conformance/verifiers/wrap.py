"""The verifier of a client's proof in docs/spec/wrap.md."""

from collections.abc import Iterable
from itertools import count, islice
from typing import NamedTuple

from .basics import body, require, scalars
from .keccak import keccak256
from .poseidon2 import BN254_SCALARS as p
from .poseidon2 import wide
from .wrap_circuit import Circuit
from .wrap_relation import Relation, relation_of

r = 254


class Layout(NamedTuple):
    """The fields are in this order so that the least layout is the one to choose."""

    rows: int
    m: int
    k: int


def ceil(x: int, y: int) -> int:
    return -(-x // y)


def fold(values: Iterable[int], z: int) -> int:
    result = 0
    for value in values:
        result = (result * z + value) % p
    return result


def cut(values: list[int], width: int) -> list[list[int]]:
    return [values[start : start + width] for start in range(0, len(values), width)]


def public_elements(context: bytes, public: list[int], on_bits: bool) -> list[int]:
    first = int.from_bytes(keccak256(context)[:31], "big") if context else 0
    return [first, *(fold(reversed(group), 2) for group in cut(public, 248))] if on_bits else [first, *public]


def layout_of(relation: Relation) -> Layout:
    ell, C, D, M, N = relation.sizes()
    len_u = 1 + ceil(N, 248) + relation.public_elements()

    def at_height(m: int) -> Layout:
        k = ceil(ell + D - 1, m)
        n = k + r
        e = ceil(n, 240)
        streams = n * ceil(2 * m + 1, 15)
        hashes = sum(ceil(length, 15) for length in (1 + len_u, 2 * n + m * (n + r), D, m * k, n, e)) + 4
        rest = (4 * m * n - k) + 508 * e + (M + max(C - 1, 0) + D + 1) + (N + ceil(N, 248))
        return Layout(555 * (streams + hashes) + rest, m, k)

    return min(at_height(m) for m in range(1, 257))


def cheapest_relation(circuit: Circuit) -> Relation:
    # Of equal entries `min` keeps the first, which has the smallest L.
    return min((relation_of(circuit, L) for L in (2, 4, 8)), key=lambda relation: layout_of(relation).rows)


def encode(row: list[int]) -> list[int]:
    """One row of Enc."""
    k = len(row)
    inverse = {difference: pow(difference, -1, p) for difference in range(1, k + r)}
    return row + [sum(x * inverse[j - h] for h, x in enumerate(row)) % p for j in range(k, k + r)]


def squeeze(start: list[int], tag: int, length: int) -> list[int]:
    """Streams and Hash both end so: P of `start`, a counter, zeros and a tag."""
    blocks = (wide().permute([*start, c] + [0] * (14 - len(start)) + [tag]) for c in count())
    return list(islice((element for block in blocks for element in block[:15]), length))


def hash_(d: int, previous: int, data: list[int], length: int = 1) -> list[int]:
    tags = [d + 2**8 * lane + 2**16 * len(data) for lane in range(9)]
    sponges = [[0] * 15 + [tag] for tag in tags[:8]]
    for i, block in enumerate(cut(data, 15)):
        for place, element in enumerate(block):
            sponges[i % 8][place] += element
        sponges[i % 8] = wide().permute(sponges[i % 8])
    return squeeze([previous, *(sponge[0] for sponge in sponges)], tags[8], length)


def verify(relation: Relation, public: list[int], context: bytes, proof: bytes) -> None:
    # Step 1
    rows, m, k = layout_of(relation)
    if rows > 2**25:
        raise ValueError("the statement is too large")
    ell, _, D, _, _ = relation.sizes()
    n = k + r
    u = public_elements(context, public, relation.on_bits)
    data = body(proof, 5)
    b_start = 32 * (1 + m * n + m * r + D + m * k)
    b_end = b_start + ceil(n, 8)
    require(len(data) == b_end + 64 * n, "the length is wrong")
    elements = iter(scalars(data[:b_start] + data[b_end:], p))
    [salt], A, B, a, S, seeds, hidden = (list(islice(elements, size)) for size in (1, m * n, m * r, D, m * k, n, n))
    packed = int.from_bytes(data[b_start:b_end], "little")
    require(packed >> n == 0, "a spare bit is set")
    b = [packed >> j & 1 for j in range(n)]

    # Step 2
    streams = [squeeze([seeds[j], salt, 2 * j + b[j]], 6, 2 * m + 1) for j in range(n)]
    opened, *rest = zip(*streams, strict=True)
    R, T = rest[:m], rest[m:]

    # Step 3
    commitments = [x for j in range(n) for x in ((hidden[j], opened[j]) if b[j] else (opened[j], hidden[j]))]

    # Step 4
    [sigma] = hash_(1, relation.identifier(m), [salt, *u])
    [chi] = hash_(2, sigma, commitments + A + B)
    [delta] = hash_(3, chi, a)
    [gamma] = hash_(4, delta, S)

    # Step 5
    B_prime = [[0] * k + row for row in cut(B, r)]
    enc = [encode(row) for row in cut(S, k)]
    V = [
        [R[i][j] + delta * T[i][j] + b[j] * (A[i * n + j] + delta * B_prime[i][j] - enc[i][j]) for j in range(n)]
        for i in range(m)
    ]

    # Step 6
    t = [fold(column, gamma) for column in zip(*V, strict=True)]
    E = hash_(5, gamma, t, ceil(n, 240))

    # Step 7
    require(b == [E[j // 240] >> j % 240 & 1 for j in range(n)], "the openings' check fails")

    # Step 8
    f = relation.evaluate(S[:ell], public)

    # Step 9
    left = fold(f, chi) + sum(S[ell + i - 1] * pow(delta, i, p) for i in range(1, D))
    right = sum(a[i - 1] * pow(delta, i, p) for i in range(1, D + 1))
    require(left % p == right % p, "the relation's check fails")

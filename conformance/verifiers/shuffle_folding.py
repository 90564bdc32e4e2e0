"""The generators and the folding argument of docs/spec/basics.md, as far as the proof of a mix uses them."""

from contextlib import suppress
from functools import cache

from blake3 import blake3

from verifiers.basics import Rejected, Transcript, require
from verifiers.ristretto255 import ORDER, Point, decode, decode_all, msm


@cache
def stream(i: int, count: int) -> list[Point]:
    hasher = blake3(f"ristretto255/{i}".encode(), derive_key_context="tacit generators 1")
    points: list[Point] = []
    offset = 0
    while len(points) < count:
        string = bytearray(hasher.digest(32, seek=offset))
        offset += 32
        string[0] &= 0xFE
        string[31] &= 0x7F
        with suppress(Rejected):
            points.append(decode(bytes(string)))
    return points


def generators(length: int) -> tuple[list[Point], list[Point]]:
    """The vectors G and H."""
    points = [point for i in range(-(-length // 128)) for point in stream(1 + i, 256)][: 2 * length]
    return points[0::2], points[1::2]


def receive_points(transcript: Transcript, label: str, count: int) -> list[Point]:
    return decode_all(transcript.receive(label, 32 * count))


def dot(a: list[int], b: list[int]) -> int:
    return sum(x * y for x, y in zip(a, b, strict=True)) % ORDER


def unfold(w: list[int], rounds: list[tuple[int, int]]) -> list[int]:
    """The weights on the original points, if each round (x, y) set v ← x·v_lo + y·v_hi."""
    for factors in reversed(rounds):
        w = [factor * entry % ORDER for factor in factors for entry in w]
    return w


def verify(transcript: Transcript, G: list[Point], H: list[Point], P: Point, t: int, masked: bool) -> None:
    """The masked or else the blinded form, with full challenges."""
    Q, F = stream(0, 2)
    # Step 1
    if masked:
        [S] = receive_points(transcript, "masks", 1)
        gamma = transcript.draw_scalar("masks' scale", ORDER)
        P, t = gamma * P + S, gamma**2 * t
    # Step 2
    alpha = transcript.draw_scalar("product's scale", ORDER)
    P += alpha * t * Q
    # Step 3
    length, folds = len(G), []
    while length > 2 if masked else length % 2 == 0:
        L, R = receive_points(transcript, "cross terms", 2)
        xi = transcript.draw_scalar("fold", ORDER)
        P = msm([xi**2, xi, 1], [L, P, R])
        folds.append(xi)
        length //= 2
    # Step 4
    if masked:
        gamma, rho = 1, 0
        last = transcript.receive_scalars("last vectors", 2 * length, ORDER)
    else:
        S1, S2 = receive_points(transcript, "masks", 2)
        gamma = transcript.draw_scalar("masks' scale", ORDER)
        P = msm([gamma**2, gamma, 1], [P, S1, S2])
        *last, rho = transcript.receive_scalars("last vectors", 2 * length + 1, ORDER)
    a, b = last[:length], last[length:]
    weights = unfold(a, [(1, xi) for xi in folds]) + unfold(b, [(xi, 1) for xi in folds])
    require(msm([gamma, alpha * dot(a, b), rho], [msm(weights, G + H), Q, F]) == P, "the inner product is false")

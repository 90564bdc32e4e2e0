"""The proof of a mix, from docs/spec/shuffle.md."""

from dataclasses import dataclass
from math import prod

from verifiers import shuffle_folding as folding
from verifiers.basics import Transcript, body, integers, require
from verifiers.ristretto255 import IDENTITY, ORDER, B, Point, decode, decode_all, msm
from verifiers.shuffle_folding import dot, receive_points, unfold


@dataclass
class List:
    Y: Point
    n: int
    W: int
    points: list[Point]


def read_list(file: bytes) -> List:
    data = body(file, 12)
    require(len(data) >= 40, "a list is too short")
    Y = decode(data[:32])
    n, W = integers(data[32:40], 4)
    require(Y != IDENTITY, "the key is the identity")
    require(1 <= W <= 2185 and 1 <= n * W <= 2**22, "a list's size is out of range")
    require(len(data) == 40 + 64 * n * W, "a list has the wrong length")
    return List(Y, n, W, decode_all(data[40:]))


def least(need: int, allowed: list[int]) -> int:
    """The least f·2^r that is at least the need."""
    return min(f << ((need - 1) // f).bit_length() for f in allowed)


def lengths(n: int, W: int) -> tuple[int, int]:
    """ℓ and m."""
    inner, matrix = max(2 * n + W + 2, 8), n + W + 1
    return (
        least(inner, [1] if inner <= 128 else [1, 3, 5] if inner < 65536 else [1, 3, 5, 7]),
        least(matrix, [4] if matrix <= 128 else [4, 5, 6, 7]),
    )


def equations(e: list[int], W: int, s: list[int], zeta: int, z: int, eta: int, x: int) -> list[int]:
    """Step 6's vector d. Each p_i has one entry that is not zero, so it is kept as an index and a value."""
    n = len(e)
    product = prod(zeta * (j + 1) + e[j] - z for j in range(n)) % ORDER
    p = [(0, 1), *((n + W + i, 1) for i in range(1, n)), (0, product)]
    d = [0] * (len(s) - 2) + [s[-1], -s[-2]]
    for i in range(1, n + 1):
        weight = pow(x, i, ORDER)
        (before, factor), (index, value) = p[i - 1], p[i]
        d[i] += weight * factor * s[before] * pow(eta, -1, ORDER)
        d[0] -= weight * factor * s[before] * z
        d[index] -= weight * s[0] * value
    return d


def verify(key: bytes, input_file: bytes, output_file: bytes, context: bytes, proof: bytes) -> None:
    """`key` is the encoding of the Y to expect."""
    before, after = read_list(input_file), read_list(output_file)
    Y, n, W = before.Y, before.n, before.W
    require((after.Y, after.n, after.W) == (Y, n, W), "the lists do not match")
    require(bytes(Y) == key, "the lists have another key")
    ell, m = lengths(n, W)
    masked = ell.bit_count() == 1
    G, H = folding.generators(ell)
    transcript = Transcript("tacit shuffle 1", body(proof, 9))

    def draw(label: str) -> int:
        return transcript.draw_scalar(label, ORDER)

    # Step 1
    transcript.standard_start("ristretto255", context)
    transcript.absorb_number("length", ell)
    transcript.absorb("mode and width", bytes([0 if masked else 2, 0]))
    transcript.absorb("input", input_file)
    transcript.absorb("output", output_file)
    # Steps 2 to 5
    [C1] = receive_points(transcript, "order", 1)
    e = transcript.draw_scalars("rows' weights", n, ORDER)
    [C2] = receive_points(transcript, "permuted weights", 1)
    zeta, z = draw("order's scale"), draw("factors' shift")
    [C3] = receive_points(transcript, "products", 1)
    eta, x, beta = draw("factors' scale"), draw("equations' weights"), draw("first generator's scale")
    [C4] = receive_points(transcript, "image", 1)
    sigma, mu = draw("test vector"), draw("image's scale")
    # Steps 6 to 11
    s = [pow(sigma, i + 1, ORDER) for i in range(ell)]
    d = equations(e, W, s, zeta, z, eta, x)
    scaled = [beta * G[0], *G[1:]]
    P = msm([eta * zeta, eta, 1, mu, beta - 1], [C1, C2, C3, C4, G[0]]) - msm(s, scaled) + mu * msm(d, H)
    folding.verify(transcript, scaled, H, P, -mu * dot(s, d), masked)
    # Step 12
    kappa = transcript.draw_scalars("columns' weights", 2 * W, ORDER)
    A1 = [*G[1 : n + W + 1], G[-1], *H][:m]
    A2 = [msm(kappa, after.points[2 * W * j : 2 * W * (j + 1)]) for j in range(n)]
    A2 += [msm([-kappa[2 * c], -kappa[2 * c + 1]], [B, Y]) for c in range(W)]
    A2 += [IDENTITY] * (m - n - W)
    T1, T2 = C2, msm([row * column for row in e for column in kappa], before.points)
    # Step 13
    V1, V2 = receive_points(transcript, "masked rows", 2)
    delta = draw("preimage's scale")
    T1, T2 = delta * T1 + V1, delta * T2 + V2
    # Step 14
    rounds = []
    while m >= 8:
        L1, R1, L2, R2 = receive_points(transcript, "rows' cross terms", 4)
        xi = draw("fold")
        T1, T2 = msm([xi**2, xi, 1], [L1, T1, R1]), msm([xi**2, xi, 1], [L2, T2, R2])
        rounds.append((1, xi))
        m //= 2
    # Step 15
    w = unfold(transcript.receive_scalars("last preimage", m, ORDER), rounds)
    transcript.finish()
    require(msm(w, A1) == T1, "the preimage does not open the permuted weights")
    require(msm(w, A2) == T2, "the preimage does not take the output to the input")

"""The group of RFC 9496. Nothing here is constant-time, since a verifier has no secrets."""

from collections.abc import Iterable
from dataclasses import dataclass

from verifiers.basics import pieces, require

ORDER = 2**252 + 27742317777372353535851937790883648493
P = 2**255 - 19
D = -121665 * pow(121666, -1, P) % P
SQRT_M1 = pow(2, (P - 1) // 4, P)


def _abs(x: int) -> int:
    x %= P
    return P - x if x & 1 else x


def _inverse_root(v: int) -> tuple[bool, int]:
    """SQRT_RATIO_M1(1, v), whose root is meaningless here unless v is a square."""
    r = pow(v, 3, P) * pow(v, 7 * (P - 5) // 8, P) % P
    check = v * r * r % P
    return check in (1, P - 1), _abs(r if check == 1 else r * SQRT_M1)


INVSQRT_A_MINUS_D = _inverse_root(-1 - D)[1]


@dataclass(frozen=True, eq=False, slots=True)
class Point:
    """Extended coordinates of one of the four Edwards points that stand for an element."""

    x: int
    y: int
    z: int
    t: int

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Point) and (
            (self.x * other.y - self.y * other.x) % P == 0 or (self.y * other.y - self.x * other.x) % P == 0
        )

    def __add__(self, other: "Point") -> "Point":
        a = (self.y - self.x) * (other.y - other.x) % P
        b = (self.y + self.x) * (other.y + other.x) % P
        c = 2 * D * self.t * other.t % P
        d = 2 * self.z * other.z % P
        e, f, g, h = b - a, d - c, d + c, b + a
        return Point(e * f % P, g * h % P, f * g % P, e * h % P)

    def __sub__(self, other: "Point") -> "Point":
        return self + Point(-other.x, other.y, other.z, -other.t)

    def __rmul__(self, scalar: int) -> "Point":
        return msm([scalar], [self])

    def __bytes__(self) -> bytes:
        x, y, z, t = self.x, self.y, self.z, self.t
        u1, u2 = (z + y) * (z - y) % P, x * y % P
        root = _inverse_root(u1 * u2 * u2 % P)[1]
        den1, den2 = root * u1 % P, root * u2 % P
        z_inv = den1 * den2 * t % P
        if t * z_inv % P & 1:
            x, y, den2 = y * SQRT_M1, x * SQRT_M1, den1 * INVSQRT_A_MINUS_D
        if x * z_inv % P & 1:
            y = -y
        return _abs(den2 * (z - y)).to_bytes(32, "little")


IDENTITY = Point(0, 1, 1, 0)


def msm(scalars: Iterable[int], points: Iterable[Point]) -> Point:
    """⟨scalars, points⟩, with the doublings shared."""
    terms = [(scalar % ORDER, point) for scalar, point in zip(scalars, points, strict=True)]
    total = IDENTITY
    for bit in reversed(range(max((scalar.bit_length() for scalar, _ in terms), default=0))):
        total = sum((point for scalar, point in terms if scalar >> bit & 1), total + total)
    return total


def decode(data: bytes) -> Point:
    s = int.from_bytes(data, "little")
    require(s < P and s % 2 == 0, "a point's encoding is not canonical")
    u1, u2 = 1 - s * s, 1 + s * s
    v = (-D * u1 * u1 - u2 * u2) % P
    was_square, root = _inverse_root(v * u2 * u2 % P)
    x, y = _abs(2 * s * root * u2), u1 * root * root * u2 * v % P
    t = x * y % P
    require(was_square and t % 2 == 0 and y != 0, "a point does not decode")
    return Point(x, y, 1, t)


def decode_all(data: bytes) -> list[Point]:
    return [decode(piece) for piece in pieces(data, 32)]


def encode_all(points: Iterable[Point]) -> bytes:
    return b"".join(map(bytes, points))


B = decode(bytes.fromhex("e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76"))

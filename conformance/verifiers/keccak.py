"""Ethereum's Keccak-256: FIPS 202, but with the padding that `hashlib` lacks."""

from .basics import integers, pieces

RATE = 136


def rotate(lane: int, by: int) -> int:
    return (lane << by | lane >> (64 - by)) % 2**64


def permute(a: list[int]) -> list[int]:
    """Keccak-f[1600], where lane (x, y) is a[x + 5y]."""
    register = 1
    for _ in range(24):
        # θ
        c = [a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20] for x in range(5)]
        a = [lane ^ c[(i - 1) % 5] ^ rotate(c[(i + 1) % 5], 1) for i, lane in enumerate(a)]
        # ρ and π
        b, x, y = a.copy(), 1, 0
        for t in range(24):
            lane = rotate(a[x + 5 * y], (t + 1) * (t + 2) // 2 % 64)
            x, y = y, (2 * x + 3 * y) % 5
            b[x + 5 * y] = lane
        # χ
        a = [b[x + 5 * y] ^ (~b[(x + 1) % 5 + 5 * y] & b[(x + 2) % 5 + 5 * y]) for y in range(5) for x in range(5)]
        # ι
        for j in range(7):
            a[0] ^= (register & 1) << (2**j - 1)
            register = register << 1 ^ (0x171 if register & 0x80 else 0)
    return a


def keccak256(message: bytes) -> bytes:
    padded = bytearray(message + b"\x01" + bytes(-(len(message) + 1) % RATE))
    padded[-1] |= 0x80
    state = [0] * 25
    for block in pieces(bytes(padded), RATE):
        state = permute([lane ^ word for lane, word in zip(state, integers(block.ljust(200, b"\0"), 8), strict=True)])
    return b"".join(lane.to_bytes(8, "little") for lane in state[:4])

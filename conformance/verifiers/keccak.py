"""Ethereum's Keccak-256: FIPS 202, but with the padding that `hashlib` lacks."""

from .basics import integers, pieces

RATE = 136


def rotate(lane: int, by: int) -> int:
    return (lane << by | lane >> (64 - by)) % 2**64


def round_constants() -> list[int]:
    constants, register = [0] * 24, 1
    for i in range(24 * 7):
        constants[i // 7] ^= (register & 1) << (2 ** (i % 7) - 1)
        register = register << 1 ^ (0x171 if register & 0x80 else 0)
    return constants


ROUND_CONSTANTS = round_constants()


def permute(a: list[int]) -> list[int]:
    """Keccak-f[1600], where lane (x, y) is a[x + 5y]."""
    for iota in ROUND_CONSTANTS:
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
        a[0] ^= iota
    return a


def padding_of(length: int, first: int) -> bytes:
    padding = bytearray([first]) + bytes(-(length + 1) % RATE)
    padding[-1] |= 0x80
    return bytes(padding)


def keccak256(message: bytes) -> bytes:
    state = [0] * 25
    for block in pieces(message + padding_of(len(message), 0x01), RATE):
        state = permute([lane ^ word for lane, word in zip(state, integers(block.ljust(200, b"\0"), 8), strict=True)])
    return b"".join(lane.to_bytes(8, "little") for lane in state[:4])

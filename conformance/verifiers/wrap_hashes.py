"""The relations under "Hashes on bits" in docs/spec/wrap-relation.md, for a message of a given length."""

from collections.abc import Iterable
from math import isqrt

from .keccak import RATE, ROUND_CONSTANTS, padding_of
from .poseidon2 import BN254_SCALARS as p
from .wrap_relation import FALSE, Bit, Operations, Relation

Word = list[Bit]
Total = tuple[int, int]  # A node, and the count of the words in it.


def cube_root(x: int) -> int:
    root = 0
    for i in reversed(range(40)):
        root |= ((root | 1 << i) ** 3 <= x) << i
    return root


def constant(value: int, width: int = 32) -> Word:
    return [Bit(0, value >> i & 1) for i in range(width)]


def right(word: Word, by: int) -> Word:
    return word[by:] + word[:by]


def cut(bits: Word, width: int) -> list[Word]:
    return [bits[start : start + width] for start in range(0, len(bits), width)]


def join(words: Iterable[Word]) -> Word:
    return [bit for word in words for bit in word]


def swap_bytes(word: Word) -> Word:
    return join(reversed(cut(word, 8)))


PRIMES = [n for n in range(2, 312) if all(n % d for d in range(2, n))]
IV = [isqrt(n << 64) % 2**32 for n in PRIMES[:8]]
K = [cube_root(n << 96) % 2**32 for n in PRIMES]
SIGMA = (
    "0123456789abcdef ea489fd61c02b753 b8c052fdae367194 7931dcbe265a40f8 905724afe1bc683d "
    "2c6a0b834d75fe19 c51fed4a0763928b db7ec13950f4862a 6fe9b308c2d714a5 a2847615fb9e3cd0"
)


class Words(Operations):
    def xors(self, first: Word, *rest: Word) -> Word:
        """xor of two words, or xor3 of three."""
        return [self.xor(a, b) for a, b in zip(first, self.xors(*rest), strict=True)] if rest else first

    def digit(self) -> tuple[int, Word]:
        r = self.relation
        x = r.commit()
        q = r.mul_add(x, r.sum([(1, x), (-1, 1)]), 0)
        r.checks.append(r.mul_add(q, r.sum([(1, q), (-4, x), (6, 1)]), 0))
        high = r.mul_add(q, r.sum([(7 * pow(6, -1, p), 1), (-pow(3, -1, p), x)]), 0)
        return x, [Bit(r.sum([(1, x), (-1, high), (-1, high)]), 0), Bit(high, 0)]

    def total(self, words: list[Word], earlier: Total | None = None) -> Total:
        fixed = [word for word in words if not any(bit.node for bit in word)]
        terms = [(1, earlier[0])] if earlier else []
        terms += [(sum(bit.flag << i for i, bit in enumerate(word)), 1) for word in fixed]
        terms += [(2**i, self.linear(*((1, word[i]) for word in words if word not in fixed))) for i in range(32)]
        return self.relation.sum(terms), len(words) + (earlier[1] if earlier else 0)

    def add(self, words: list[Word], earlier: Total | None = None) -> Word:
        """reduce(total(words, earlier))"""
        r = self.relation
        node, operands = self.total(words, earlier)
        digits = [self.digit() for _ in range(16)]
        carry = self.commit_below(operands)
        r.checks.append(r.sum([(-1, node), *((4**i, x) for i, (x, _) in enumerate(digits)), (2**32, carry)]))
        return join(bits for _, bits in digits)

    def sha256(self, length: int) -> Word:
        padding = b"\x80" + bytes(-(length + 9) % 64) + (8 * length).to_bytes(8, "big")
        state = [constant(value) for value in IV]
        for start in range(0, length + len(padding), 64):
            places = range(start, start + 64)
            block = join(self.byte() if i < length else constant(padding[i - length], 8) for i in places)
            W = [swap_bytes(word) for word in cut(block, 32)]
            a, b, c, d, e, f, g, h = state
            for t in range(64):
                if t >= 16:
                    s0 = self.xors(right(W[t - 15], 7), right(W[t - 15], 18), W[t - 15][3:] + [FALSE] * 3)
                    s1 = self.xors(right(W[t - 2], 17), right(W[t - 2], 19), W[t - 2][10:] + [FALSE] * 10)
                    W.append(self.add([s1, W[t - 7], s0, W[t - 16]]))
                S1 = self.xors(right(e, 6), right(e, 11), right(e, 25))
                Ch = list(map(self.choose, e, f, g))
                S0 = self.xors(right(a, 2), right(a, 13), right(a, 22))
                Maj = [self.choose(self.xor(b[i], c[i]), a[i], b[i]) for i in range(32)]
                T = self.total([h, constant(K[t]), S1, W[t], Ch])
                e, f, g, h = self.add([d], T), e, f, g
                a, b, c, d = self.add([S0, Maj], T), a, b, c
            state = [self.add(list(pair)) for pair in zip(state, [a, b, c, d, e, f, g, h], strict=True)]
        return join(map(swap_bytes, state))

    def byte(self) -> Word:
        return join(self.digit()[1] for _ in range(4))

    def blake2s(self, length: int) -> Word:
        h = [constant(value) for value in [IV[0] ^ 0x01010020, *IV[1:]]]
        for end in range(64, max(length, 1) + 64, 64):
            m = cut(join(self.byte() if i < length else constant(0, 8) for i in range(end - 64, end)), 32)
            last = [IV[4] ^ min(end, length), IV[5], ~IV[6] if end >= length else IV[6], IV[7]]
            v = h + [constant(value) for value in IV[:4] + last]
            for sigma in SIGMA.split():
                for i, place in enumerate(sigma):  # Each turn is half of a G.
                    a, b, c, d = (4 * row + (i // 2 + row * (i // 8)) % 4 for row in range(4))
                    v[a] = self.add([v[a], v[b], m[int(place, 16)]])
                    v[d] = right(self.xors(v[d], v[a]), 8 if i % 2 else 16)
                    v[c] = self.add([v[c], v[d]])
                    v[b] = right(self.xors(v[b], v[c]), 7 if i % 2 else 12)
            h = [self.xors(h[i], v[i], v[i + 8]) for i in range(8)]
        return join(h)

    def keccak(self, length: int, padding: bytes, rate: int, lanes: int) -> Word:
        A = [constant(0, 64)] * 25
        for end in range(rate, length + len(padding) + 1, rate):
            block = [
                [self.secret_bit() for _ in range(8)] if i < length else constant(padding[i - length], 8)
                for i in range(end - rate, end)
            ]
            A[: rate // 8] = map(self.xors, A, cut(join(block), 64))
            for round_, iota in enumerate(ROUND_CONSTANTS):
                C = [self.xors(self.xors(A[x], A[x + 5], A[x + 10]), A[x + 15], A[x + 20]) for x in range(5)]
                for x in range(5):
                    Z = self.xors(C[x - 1], right(C[(x + 1) % 5], 63))
                    A[x::5] = [self.xors(lane, Z) for lane in A[x::5]]
                B, x, y = A.copy(), 1, 0
                for t in range(24):
                    B[y + 5 * ((2 * x + 3 * y) % 5)] = right(A[x + 5 * y], -((t + 1) * (t + 2) // 2 % 64))
                    x, y = y, (2 * x + 3 * y) % 5
                B_prime = [self.xors(B[0], constant(iota, 64)), *B[1:]]
                for i in range(lanes if round_ == 23 and end == length + len(padding) else 25):
                    one, two = (B[i - i % 5 + (i + step) % 5] for step in (1, 2))
                    A[i] = [self.xor(B_prime[i][z], self.and_(~one[z], two[z])) for z in range(64)]
        return join(A[:lanes])


def relation_of_hash(name: str, length: int) -> Relation:
    words = Words(Relation(), 9)
    if name == "keccak-f":
        digest = words.keccak(200, b"", 200, 25)
    elif name in ("keccak256", "sha3-256"):
        digest = words.keccak(length, padding_of(length, 0x01 if name == "keccak256" else 0x06), RATE, 4)
    else:
        digest = {"sha256": words.sha256, "blake2s": words.blake2s}[name](length)
    for bit in swap_bytes(digest):
        words.output(bit)
    return words.relation

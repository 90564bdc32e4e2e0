"""The tally of docs/spec/election.md."""

from collections import Counter
from math import prod

from verifiers.ristretto255 import ORDER, Point, msm

LINE_BREAKS = set("\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029")

# The spoiled votes are counted under None.
Tally = Counter[str | None]


def message(encodings: list[bytes], N: int) -> str | None:
    """The message in a vote's plain points, unless it is spoiled."""
    data = b""
    for c, encoding in enumerate(encodings):
        length = encoding[31] & 31
        if length > 30 or any(encoding[1 + length : 31]) or (length > 0 and len(data) < 30 * c):
            return None
        data += encoding[1 : 1 + length]
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return None
    return text if len(data) <= N and LINE_BREAKS.isdisjoint(text) else None


def count(S: list[Point], quorum: dict[int, list[Point]], W: int, N: int) -> Tally:
    """`quorum` has the points D_c of each trustee in Q."""
    lambdas = [prod(m * pow(m - j, -1, ORDER) for m in quorum if m != j) for j in quorum]
    plain = [bytes(S[c] - msm(lambdas, [D[c] for D in quorum.values()])) for c in range(len(S))]
    return Counter(message(plain[start : start + W], N) for start in range(0, len(plain), W))

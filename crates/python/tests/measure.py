"""One case of the suite `python`: `measure.py RUNS LENGTH SYSTEM` prints its samples as JSON."""

import json
import sys
from time import perf_counter

import tacit

runs, length, system = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
statement, secret = f"sha256:{length}", bytes((index * 101 + 7) % 256 for index in range(length))
samples, start = {"prove_ms": [], "verify_ms": []}, perf_counter()
while len(samples["prove_ms"]) < runs and perf_counter() < start + 5:
    before = perf_counter()
    made = tacit.prove(statement, secret, system=system)
    proven = perf_counter()
    tacit.verify(statement, made.proof, made.public)
    if before > start + 0.05:
        samples["verify_ms"].append(1e3 * (perf_counter() - proven))
        samples["prove_ms"].append(1e3 * (proven - before))
print(json.dumps(samples))

"""Zero-knowledge proofs: state a claim once, prove it on your own device, verify it anywhere.

>>> import tacit
>>> made = tacit.prove("sha256:9", b"my secret", context=b"order 7")
>>> tacit.verify("sha256:9", made.proof, made.public, context=b"order 7")
"""

from . import bfv, election, lattice, ring
from . import range as range
from ._arguments import Verdict, Verdicts
from ._circuits import SYSTEMS, Claim, Job, Keys, Proven, Prover, System, Verifier, prove, setup, verify
from ._errors import InputError, Rejected, ResourceError, TacitError, Unsatisfied

# `range` is left out, so that `import *` does not hide Python's own.
__all__ = [
    "SYSTEMS",
    "Claim",
    "InputError",
    "Job",
    "Keys",
    "Proven",
    "Prover",
    "Rejected",
    "ResourceError",
    "System",
    "TacitError",
    "Unsatisfied",
    "Verdict",
    "Verdicts",
    "Verifier",
    "bfv",
    "election",
    "lattice",
    "prove",
    "ring",
    "setup",
    "verify",
]

//! Which cases and figures each of the studies' tables has. The suites hold the published values.

use super::Contents::{Figure, Table};
use super::{Contents, Exhibit, Study};

const TIMES: &[&str] = &["prove_ms", "verify_ms"];
const COSTS: &[&str] = &["constraints", "prove_ms", "verify_ms", "proof_bytes", "gas"];
const ON_M1: &str = "The study used an Apple M1.";
const OTHER_GADGETS: &str =
    "The two circuits have other gadgets. Ours are counted for the whole case.";
const CURVES_UNREAD: &str = "The study gives its curves only as pictures, so these are ours alone.";
const ON_I7: &str = "The study used a six-core Core i7 at 2.6 GHz. Our `paper` is its protocol, made non-interactive.";
const TRANSFERS: &str = "The study's prover and verifier exchange messages. Our proofs draw their challenges from a hash, so none is sent.";
const STEPS: &str = "The study's main P1 is our commitments, and its P2, V1 and V2 our linear form. We sum its other steps. It used a Core i7 at 2.6 GHz.";
const WITH_WITNESS: &str = "We add the study's time for the witness to its time for the proof, since ours includes both. It used an eight-core Xeon at 2.2 GHz.";
const PARTS: &str =
    "The study's parts are under our names for them. It used an eight-core Xeon at 2.2 GHz.";
const ON_LAPTOP: &str = "The study used one core of a Core i7-6600U.";

const fn exhibit(
    number: &'static str,
    suite: &'static str,
    note: &'static str,
    contents: Contents,
) -> Exhibit {
    Exhibit { number, suite, note, contents }
}

fn fast_if(case: &str, is_wanted: bool) -> Option<Vec<String>> {
    is_wanted.then(|| vec![format!("{case}, fast")])
}

fn is_chain(case: &str) -> bool {
    case.starts_with("xor:") || case.starts_with("and:")
}

fn same(case: &str) -> Option<Vec<String>> {
    Some(vec![case.to_owned()])
}

fn hashes_in_vole(case: &str) -> Option<Vec<String>> {
    fast_if(case, ["sha256:55", "keccak-f"].contains(&case))
}

fn against_circom(case: &str) -> Option<Vec<String>> {
    fast_if(case, case == "sha256:55")
        .or_else(|| same("sha256:55, groth16").filter(|_| case.ends_with("circom")))
}

fn wrapped(case: &str) -> Option<Vec<String>> {
    Some(vec![case.to_owned(), format!("{}, setup", case.strip_suffix(", relayer")?)])
}

fn gadgets(case: &str) -> Option<Vec<String>> {
    same("and:100").filter(|_| case == "gadgets")
}

fn lattice(case: &str, theirs: &str, ours: &str) -> Option<Vec<String>> {
    let threads = if case.strip_prefix(theirs)? == ", 1 thread" { "" } else { ", all threads" };
    Some(["paper", "fast"].map(|protocol| format!("{protocol}, {ours}{threads}")).to_vec())
}

fn secp256k1(case: &str) -> Option<Vec<String>> {
    lattice(case, "secp256k1", "secp256k1")
}

fn curve25519(case: &str) -> Option<Vec<String>> {
    lattice(case, "Curve25519", "ristretto")
}

fn rings(case: &str) -> Option<Vec<String>> {
    same(match case.split_once(',')?.0 {
        "UltraHonk with IPA" => "honk-ipa, bn254,",
        "UltraHonk with KZG" => "honk-kzg, bn254,",
        "Noir with Barretenberg" => "honk-kzg, bls12-381,",
        _ => "whir, bls12-381,",
    })
}

fn with_ipa(case: &str) -> Option<Vec<String>> {
    rings(case).filter(|_| case.contains("IPA"))
}

const VOLE: &[Exhibit] = &[
    exhibit("table-2", "vole", ON_M1, Table { cases: hashes_in_vole, figures: COSTS }),
    exhibit(
        "table-3",
        "vole",
        ON_M1,
        Table { cases: against_circom, figures: &["prove_ms", "proof_bytes"] },
    ),
    exhibit(
        "table-4",
        "vole",
        ON_M1,
        Table { cases: |case| fast_if(case, is_chain(case)), figures: COSTS },
    ),
    exhibit(
        "table-5",
        "wrap",
        "The study used an Apple M1, and its gas is for no public values.",
        Table { cases: wrapped, figures: COSTS },
    ),
    exhibit("figure-1", "wrap", ON_M1, Figure("The relayer's time")),
    exhibit(
        "table-6",
        "wrap",
        OTHER_GADGETS,
        Table { cases: gadgets, figures: &["rows for each bit: ", "gates: "] },
    ),
    exhibit(
        "table-7",
        "wrap",
        OTHER_GADGETS,
        Table { cases: gadgets, figures: &["fixed rows: ", "gates: "] },
    ),
];

const HASHES: &[Exhibit] = &[
    exhibit(
        "table-1",
        "hashes",
        "The study quotes its times from Grassi and others (2022).",
        Table {
            cases: |case| same(case).filter(|_| case.contains("native")),
            figures: &["hash_us", "run_ms"],
        },
    ),
    exhibit("figure-2", "hashes", CURVES_UNREAD, Figure("Constraints")),
    exhibit("figure-3", "hashes", CURVES_UNREAD, Figure("Setup time")),
    exhibit("figure-4", "hashes", CURVES_UNREAD, Figure("Proving time")),
    exhibit("figure-5", "hashes", CURVES_UNREAD, Figure("Proving key")),
];

const QESA: &[Exhibit] = &[
    exhibit("table-3", "range", ON_LAPTOP, Table { cases: same, figures: TIMES }),
    exhibit("table-4", "shuffle", ON_LAPTOP, Table { cases: same, figures: TIMES }),
];

const SENT: &[&str] = &["proof_bytes", "challenge_bytes"];
const PHASES: &[&str] = &["prove: ", "verify: "];

const LATTICE: &[Exhibit] = &[
    exhibit("secp256k1-transfers", "lattice", TRANSFERS, Table { cases: secp256k1, figures: SENT }),
    exhibit("secp256k1-steps", "lattice", STEPS, Table { cases: secp256k1, figures: PHASES }),
    exhibit("secp256k1-totals", "lattice", ON_I7, Table { cases: secp256k1, figures: TIMES }),
    exhibit(
        "curve25519-transfers",
        "lattice",
        TRANSFERS,
        Table { cases: curve25519, figures: SENT },
    ),
    exhibit("curve25519-steps", "lattice", STEPS, Table { cases: curve25519, figures: PHASES }),
    exhibit("curve25519-totals", "lattice", ON_I7, Table { cases: curve25519, figures: TIMES }),
];

const ZKFOCIL: &[Exhibit] = &[
    exhibit("gates", "honk", PARTS, Table { cases: with_ipa, figures: &["gates: "] }),
    exhibit("results", "honk", WITH_WITNESS, Table { cases: with_ipa, figures: COSTS }),
    exhibit("prover-breakdown", "honk", PARTS, Table { cases: with_ipa, figures: &["prove: "] }),
    exhibit("verifier-breakdown", "honk", PARTS, Table { cases: with_ipa, figures: &["verify: "] }),
    exhibit("comparison", "honk", WITH_WITNESS, Table { cases: rings, figures: COSTS }),
];

pub const STUDIES: [Study; 5] = [
    Study { name: "vole", exhibits: VOLE },
    Study { name: "hashes", exhibits: HASHES },
    Study { name: "qesa", exhibits: QESA },
    Study { name: "lattice", exhibits: LATTICE },
    Study { name: "zkfocil", exhibits: ZKFOCIL },
];

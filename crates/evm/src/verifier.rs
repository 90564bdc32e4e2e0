//! The verifier's three entry points.
//!
//! Each starts with `key` pointing at the length of the key's bytes, which end the allocated
//! memory. They are IC, a spare word, and then three pairs for the pairing precompile: (α, −β), (room for the
//! public values' sum, −γ) and (room for C, −δ). Each proof's (A, B) goes right after those, and
//! scratch space after that. The precompiles check that points are in their groups.

use ark_bn254::{Fq, Fr, G1Affine};
use ark_ff::{BigInteger, PrimeField};
use tacit_core::{Error, Result};
use tacit_groth16::VerifyingKey;

use crate::abi::{self, Entry, PROOF_WORDS};
use crate::yul::Statement::{self, Block, Comment, Do, For, If, Let, Set};
use crate::yul::{Expression, at, call};

/// With more public values, the key would not fit the 24,576 bytes that a contract may have.
pub const MAX_PUBLICS: usize = 300;

const PAIR_BYTES: usize = 192;
const SUM_SLOT: usize = PAIR_BYTES;
const C_SLOT: usize = 2 * PAIR_BYTES;
const FIRST_PROOF: usize = 3 * PAIR_BYTES;

/// Scratch space holds a running sum, then a point and its scalar, then a batch's weights for IC.
const OPERAND: usize = 64;
const SCALAR: usize = 128;
const IC_WEIGHTS: usize = 160;

/// How a 32-byte digest makes the public values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DigestForm {
    /// Its first and last 16 bytes.
    Halves,
    /// It is the one public value.
    Element,
}

/// The verifier for one key.
pub struct Contract<'a> {
    pub(crate) key: &'a VerifyingKey,
    pub(crate) digest: Option<DigestForm>,
    pub(crate) has_context: bool,
    pub(crate) names: &'a [String],
}

impl<'a> Contract<'a> {
    /// With a `digest` form, the contract also has `verifyDigest`.
    pub fn new(key: &'a VerifyingKey, digest: Option<DigestForm>) -> Result<Self> {
        if key.publics() > MAX_PUBLICS {
            let cause = format!(
                "the key has {} public values, and a contract has room for {MAX_PUBLICS}",
                key.publics()
            );
            return Err(
                Error::input(cause).with_help("make a hash of the values public in their place")
            );
        }
        assert!(
            digest.is_none_or(|form| digest_values(form).len() == key.publics()),
            "the digest is the public values"
        );
        Ok(Self { key, digest, has_context: false, names: &[] })
    }

    /// Whether the first public value stands for a context, which the source then explains.
    pub fn with_context(self, has_context: bool) -> Self {
        Self { has_context, ..self }
    }

    /// The names of the last public values, which the source then lists.
    pub fn with_names(self, names: &'a [String]) -> Self {
        Self { names, ..self }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        [Some(Entry::Single), self.digest.map(|_| Entry::Digest), Some(Entry::Batch)]
            .into_iter()
            .flatten()
    }

    pub(crate) fn constants() -> [(&'static str, Vec<u8>); 2] {
        [("SCALAR_MODULUS", Fr::MODULUS.to_bytes_be()), ("BASE_MODULUS", Fq::MODULUS.to_bytes_be())]
    }

    /// The key's bytes, in labelled pieces.
    pub(crate) fn key_pieces(&self) -> Vec<(String, Vec<u8>)> {
        let key = self.key;
        let room = abi::g1(&G1Affine::identity());
        let ic =
            key.ic.iter().enumerate().map(|(index, point)| (format!("IC {index}"), abi::g1(point)));
        let pairs = [
            ("room for a public value", vec![0; 32]),
            ("alpha", abi::g1(&key.alpha)),
            ("minus beta", abi::g2(&-key.beta)),
            ("room for the public values' sum", room.clone()),
            ("minus gamma", abi::g2(&-key.gamma)),
            ("room for C", room),
            ("minus delta", abi::g2(&-key.delta)),
        ];
        ic.chain(pairs.map(|(label, bytes)| (label.to_owned(), bytes))).collect()
    }

    pub(crate) fn row_bytes(&self) -> usize {
        32 * (PROOF_WORDS + self.key.publics())
    }

    /// The statements that set `ok`, from `key` and the entry point's arguments.
    pub(crate) fn body(&self, entry: Entry) -> Vec<Statement> {
        let pairs = Let("pairs", at("key", 32 + 64 * self.key.ic.len() + 32));
        [vec![pairs], if entry == Entry::Batch { self.batch() } else { self.single(entry) }]
            .concat()
    }

    fn single(&self, entry: Entry) -> Vec<Statement> {
        let mut body = vec![Let("scratch", at("pairs", FIRST_PROOF + PAIR_BYTES))];
        body.push(check_coordinates([("a".into(), 2), ("b".into(), 4), ("c".into(), 2)]));
        body.push(Comment("The sum of IC, weighted by 1 and the public values."));
        body.extend(copy_point("scratch".into(), at("key", 32)));
        body.push(Comment(
            "Going backward, each value overwrites the point after its own, which is spent.",
        ));
        // These points are the key's, so the calls fail only for want of gas and need no guard.
        let add_value = |point: Expression, value: Expression, modulus: &'static str| {
            let multiply =
                call!(staticcall(call!(gas()), 7, point.clone(), 96, at("scratch", OPERAND), 64));
            let add = call!(staticcall(call!(gas()), 6, "scratch", 128, "scratch", 64));
            [
                Set("ok", call!(and(call!(lt(value.clone(), modulus)), "ok"))),
                Do(call!(mstore(at(point, 64), value))),
                Set("ok", call!(and(multiply, "ok"))),
                Set("ok", call!(and(add, "ok"))),
            ]
        };
        let ic = |index: usize| at("key", 32 + 64 * index);
        match (entry, self.digest, self.key.publics()) {
            (Entry::Digest, Some(form), _) => {
                let values = digest_values(form).into_iter().enumerate().rev();
                body.extend(
                    values.flat_map(|(index, value)| {
                        add_value(ic(index + 1), value, "SCALAR_MODULUS")
                    }),
                );
            }
            (.., count @ ..=2) => {
                let value = |index: usize| call!(calldataload(at("publics", 32 * index)));
                body.extend(
                    (0..count)
                        .rev()
                        .flat_map(|index| add_value(ic(index + 1), value(index), "SCALAR_MODULUS")),
                );
            }
            (.., count) => {
                let mut each_value = vec![
                    Let("point", call!(sub(ic(count), call!(add("i", "i"))))),
                    Let(
                        "value",
                        call!(calldataload(call!(sub(at("publics", 32 * (count - 1)), "i")))),
                    ),
                ];
                each_value.extend(add_value("point".into(), "value".into(), "r"));
                body.push(Let("r", "SCALAR_MODULUS".into()));
                body.push(For {
                    variable: "i",
                    condition: call!(lt("i", 32 * count)),
                    step: 32,
                    body: each_value,
                });
            }
        }
        body.extend(copy_point(at("pairs", SUM_SLOT), "scratch".into()));
        for (slot, point, bytes) in
            [(C_SLOT, "c", 64), (FIRST_PROOF, "a", 64), (FIRST_PROOF + 64, "b", 128)]
        {
            body.push(Do(call!(calldatacopy(at("pairs", slot), point, bytes))));
        }
        body.push(check_pairing((FIRST_PROOF + PAIR_BYTES).into()));
        body
    }

    /// Each proof's equation is raised to a weight, and all are multiplied together.
    fn batch(&self) -> Vec<Statement> {
        let publics = self.key.publics();
        let bytes = || call!(mul("rows.length", self.row_bytes()));
        let ic_weight = |offset: Expression| call!(add(at("scratch", IC_WEIGHTS), offset));
        let add_to_weight = |offset: Expression, term: Expression| {
            Do(call!(mstore(
                ic_weight(offset.clone()),
                call!(addmod(call!(mload(ic_weight(offset))), term, "r"))
            )))
        };
        let weight = || call!(shr(128, "seed"));

        let mut each_proof = vec![
            Let("row", call!(add("rows.offset", call!(mul("i", self.row_bytes()))))),
            Let("pair", call!(add(at("pairs", FIRST_PROOF), call!(mul("i", PAIR_BYTES))))),
            Do(call!(mstore(0, "seed"))),
            Set("seed", call!(keccak256(0, 32))),
        ];
        each_proof.push(check_coordinates([("row".into(), PROOF_WORDS)]));
        each_proof.extend([
            Do(call!(calldatacopy(at("scratch", OPERAND), "row", 64))),
            Do(call!(mstore(at("scratch", SCALAR), weight()))),
            precompile(7, at("scratch", OPERAND), 96.into(), "pair".into(), 64),
            Do(call!(calldatacopy(at("pair", 64), at("row", 64), 128))),
            Do(call!(calldatacopy(at("scratch", OPERAND), at("row", 192), 64))),
        ]);
        each_proof.extend(add_multiple(weight()));
        each_proof.push(add_to_weight(0.into(), weight()));
        each_proof.extend((publics > 0).then(|| {
            while_ok(
                "j",
                (32 * publics).into(),
                32,
                vec![
                    Let("value", call!(calldataload(call!(add(at("row", 32 * PROOF_WORDS), "j"))))),
                    Set("ok", call!(lt("value", "r"))),
                    Set("value", call!(mulmod("value", weight(), "r"))),
                    add_to_weight(at("j", 32), "value".into()),
                ],
            )
        }));

        let clear = |bytes: usize| Do(call!(calldatacopy("scratch", call!(calldatasize()), bytes)));
        let mut body = vec![
            Let(
                "scratch",
                call!(add(at("pairs", FIRST_PROOF), call!(mul("rows.length", PAIR_BYTES)))),
            ),
            Comment(
                "The weights follow from every proof and value, so errors cannot be made to cancel.",
            ),
            Do(call!(calldatacopy("scratch", "rows.offset", bytes()))),
            Let("seed", call!(keccak256("scratch", bytes()))),
            Comment("Reading past the calldata gives zeros."),
            clear(IC_WEIGHTS + 32 * (publics + 1)),
            Let("r", "SCALAR_MODULUS".into()),
            Set("ok", call!(gt("rows.length", 0))),
            while_ok("i", "rows.length".into(), 1, each_proof),
        ];
        body.extend(copy_point(at("pairs", C_SLOT), "scratch".into()));
        body.push(clear(64));
        body.push(while_ok("j", (32 * (publics + 1)).into(), 32, {
            let point = Let("point", call!(add(at("key", 32), call!(add("j", "j")))));
            [
                vec![point],
                copy_point(at("scratch", OPERAND), "point".into()),
                add_multiple(call!(mload(ic_weight("j".into())))),
            ]
            .concat()
        }));
        body.extend(copy_point(at("pairs", SUM_SLOT), "scratch".into()));
        body.push(Comment("Alpha counts once for each proof, by its weight."));
        body.extend(copy_point(at("scratch", OPERAND), "pairs".into()));
        body.push(Do(call!(mstore(
            at("scratch", SCALAR),
            call!(mload(at("scratch", IC_WEIGHTS)))
        ))));
        body.push(precompile(7, at("scratch", OPERAND), 96.into(), "pairs".into(), 64));
        body.push(check_pairing(call!(sub("scratch", "pairs"))));
        body
    }
}

fn digest_values(form: DigestForm) -> Vec<Expression> {
    match form {
        DigestForm::Halves => {
            vec![call!(shr(128, "digest")), call!(shr(128, call!(shl(128, "digest"))))]
        }
        DigestForm::Element => vec!["digest".into()],
    }
}

/// Sets `ok`. The precompiles would refuse a larger coordinate too, but by using up all the gas.
fn check_coordinates<const N: usize>(runs: [(Expression, usize); N]) -> Statement {
    let words = runs
        .into_iter()
        .flat_map(|(start, count)| (0..count).map(move |word| at(start.clone(), 32 * word)));
    let mut checks = words.map(|word| call!(lt(call!(calldataload(word)), "q")));
    // solc's optimiser would fetch a constant from the code again at each use.
    let mut block = vec![Let("q", "BASE_MODULUS".into())];
    block.extend(checks.next().map(|first| Set("ok", first)));
    block.extend(checks.map(|check| Set("ok", call!(and(check, "ok")))));
    Block(block)
}

fn copy_point(to: Expression, from: Expression) -> Vec<Statement> {
    [0, 32]
        .map(|offset| {
            Do(call!(mstore(at(to.clone(), offset), call!(mload(at(from.clone(), offset))))))
        })
        .to_vec()
}

/// Adds `scalar` times the operand to the running sum.
fn add_multiple(scalar: Expression) -> Vec<Statement> {
    vec![
        Do(call!(mstore(at("scratch", SCALAR), scalar))),
        precompile(7, at("scratch", OPERAND), 96.into(), at("scratch", OPERAND), 64),
        precompile(6, "scratch".into(), 128.into(), "scratch".into(), 64),
    ]
}

fn check_pairing(bytes: Expression) -> Statement {
    If(
        "ok".into(),
        vec![
            Set("ok", call!(staticcall(call!(gas()), 8, "pairs", bytes, "scratch", 32))),
            Set("ok", call!(and("ok", call!(eq(call!(mload("scratch")), 1))))),
        ],
    )
}

/// A failed call leaves little gas, so none follows it.
fn precompile(
    address: usize,
    input: Expression,
    input_bytes: Expression,
    output: Expression,
    output_bytes: usize,
) -> Statement {
    If(
        "ok".into(),
        vec![Set(
            "ok",
            call!(staticcall(call!(gas()), address, input, input_bytes, output, output_bytes)),
        )],
    )
}

fn while_ok(
    variable: &'static str,
    end: Expression,
    step: usize,
    body: Vec<Statement>,
) -> Statement {
    For { variable, condition: call!(and("ok", call!(lt(variable, end)))), step, body }
}

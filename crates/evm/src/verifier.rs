//! The verifier's entry points.
//!
//! Each starts with `key` pointing at the length of the key's bytes, which end the allocated memory. They are
//! the points of IC after its first, room for one more, and then three pairs for the pairing precompile: (IC's
//! first point, −γ), (α, −β) and (room for C, −δ). Each proof's (A, B) goes right after those, and a batch's
//! scratch space after that. The precompiles check that points are in their groups.

use ark_bn254::{Fq, Fr, G1Affine};
use ark_ff::{BigInteger, PrimeField};
use tacit_core::{Error, Result};
use tacit_groth16::VerifyingKey;

use crate::abi::{self, Entry, Form, PROOF_WORDS};
use crate::yul::Statement::{self, Block, Comment, Do, For, If, Let, Set};
use crate::yul::{Expression, at, call};

/// With more public values, the key would not fit the 24,576 bytes that a contract may have.
pub const MAX_PUBLICS: usize = 300;

const PAIR_BYTES: usize = 192;
const ALPHA_SLOT: usize = PAIR_BYTES;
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

/// Which of a key's public values stands for a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// None does.
    None,
    /// The first, which every function takes among the others.
    First,
    /// The last. Each function takes it as zero, and has a twin that is given it.
    Last,
}

/// The verifier for one key.
pub struct Contract<'a> {
    pub(crate) key: &'a VerifyingKey,
    pub(crate) digest: Option<DigestForm>,
    pub(crate) context: Context,
    pub(crate) names: &'a [String],
}

impl<'a> Contract<'a> {
    /// With a `digest` form, the contract also has `verifyDigest`.
    pub fn new(
        key: &'a VerifyingKey,
        digest: Option<DigestForm>,
        context: Context,
    ) -> Result<Self> {
        let contract = Self { key, digest, context, names: &[] };
        let publics = contract.publics();
        if publics > MAX_PUBLICS {
            let cause = format!(
                "the key has {publics} public values, and a contract has room for {MAX_PUBLICS}"
            );
            return Err(
                Error::input(cause).with_help("make a hash of the values public in their place")
            );
        }
        assert!(
            digest.is_none_or(|form| digest_values(form).len() == publics),
            "the digest is the public values"
        );
        Ok(contract)
    }

    /// The names of the last public values, which the source then lists.
    pub fn with_names(self, names: &'a [String]) -> Self {
        Self { names, ..self }
    }

    /// The public values that every function takes.
    pub(crate) fn publics(&self) -> usize {
        self.key.publics() - usize::from(self.context == Context::Last)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        let forms = [Some(Form::Single), self.digest.map(|_| Form::Digest), Some(Form::Batch)];
        let twins =
            [Some(false), (self.context == Context::Last).then_some(true)].into_iter().flatten();
        twins.flat_map(move |has_context| {
            forms.into_iter().flatten().map(move |form| Entry {
                form,
                publics: self.publics(),
                has_context,
            })
        })
    }

    pub(crate) fn constants() -> [(&'static str, Vec<u8>); 2] {
        [("SCALAR_MODULUS", Fr::MODULUS.to_bytes_be()), ("BASE_MODULUS", Fq::MODULUS.to_bytes_be())]
    }

    /// The key's bytes, in labelled pieces.
    pub(crate) fn key_pieces(&self) -> Vec<(String, Vec<u8>)> {
        let key = self.key;
        let room = abi::g1(&G1Affine::identity());
        let ic =
            (1..).zip(&key.ic[1..]).map(|(index, point)| (format!("IC {index}"), abi::g1(point)));
        let pairs = [
            ("room for a value, and then for its multiple", room.clone()),
            ("IC 0, and then the public values' sum", abi::g1(&key.ic[0])),
            ("minus gamma", abi::g2(&-key.gamma)),
            ("alpha", abi::g1(&key.alpha)),
            ("minus beta", abi::g2(&-key.beta)),
            ("room for C", room),
            ("minus delta", abi::g2(&-key.delta)),
        ];
        ic.chain(pairs.map(|(label, bytes)| (label.to_owned(), bytes))).collect()
    }

    /// The statements that set `ok`, from `key` and the entry point's arguments.
    pub(crate) fn body(&self, entry: Entry) -> Vec<Statement> {
        let pairs = Let("pairs", ic(self.key.publics() + 1));
        [
            vec![pairs],
            if entry.form == Form::Batch { Self::batch(entry) } else { self.single(entry) },
        ]
        .concat()
    }

    fn single(&self, entry: Entry) -> Vec<Statement> {
        let mut body = vec![check_coordinates([("a".into(), 2), ("b".into(), 4), ("c".into(), 2)])];
        body.push(Comment(
            "Going backward, each value overwrites the point after its own, which is spent.",
        ));
        // These points are the key's, so the calls fail only for want of gas and need no guard.
        let add_value = |point: Expression, value: Expression, modulus: &'static str| {
            let operand = || ic(self.key.publics());
            let multiply = call!(staticcall(call!(gas()), 7, point.clone(), 96, operand(), 64));
            let add = call!(staticcall(call!(gas()), 6, operand(), 128, "pairs", 64));
            [
                Set("ok", call!(and(call!(lt(value.clone(), modulus)), "ok"))),
                Do(call!(mstore(at(point, 64), value))),
                Set("ok", call!(and(multiply, "ok"))),
                Set("ok", call!(and(add, "ok"))),
            ]
        };
        if entry.has_context {
            body.extend(add_value(ic(entry.publics), "context".into(), "SCALAR_MODULUS"));
        }
        match (entry.form, self.digest, entry.publics) {
            (Form::Digest, Some(form), _) => {
                let values = digest_values(form).into_iter().enumerate().rev();
                body.extend(
                    values.flat_map(|(index, value)| add_value(ic(index), value, "SCALAR_MODULUS")),
                );
            }
            (.., count @ ..=2) => {
                let value = |index: usize| call!(calldataload(at("publics", 32 * index)));
                body.extend(
                    (0..count)
                        .rev()
                        .flat_map(|index| add_value(ic(index), value(index), "SCALAR_MODULUS")),
                );
            }
            (.., count) => {
                let mut each_value = vec![
                    Let("point", call!(sub(ic(count - 1), call!(add("i", "i"))))),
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
        for (slot, point, bytes) in
            [(C_SLOT, "c", 64), (FIRST_PROOF, "a", 64), (FIRST_PROOF + 64, "b", 128)]
        {
            body.push(Do(call!(calldatacopy(at("pairs", slot), point, bytes))));
        }
        body.push(check_pairing((FIRST_PROOF + PAIR_BYTES).into()));
        body
    }

    /// Each proof's equation is raised to a weight, and all are multiplied together.
    fn batch(entry: Entry) -> Vec<Statement> {
        let (publics, row_bytes) = (entry.values(), 32 * (PROOF_WORDS + entry.values()));
        let bytes = || call!(mul("rows.length", row_bytes));
        let ic_weight = |offset: Expression| call!(add(at("scratch", IC_WEIGHTS), offset));
        let add_to_weight = |offset: Expression, term: Expression| {
            Do(call!(mstore(
                ic_weight(offset.clone()),
                call!(addmod(call!(mload(ic_weight(offset))), term, "r"))
            )))
        };
        let weight = || call!(shr(128, "seed"));

        let mut each_proof = vec![
            Let("row", call!(add("rows.offset", call!(mul("i", row_bytes))))),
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
        body.extend((publics > 0).then(|| {
            let point = Let("point", call!(add(ic(0), call!(add("j", "j")))));
            let multiple = add_multiple(call!(mload(ic_weight(at("j", 32)))));
            while_ok(
                "j",
                (32 * publics).into(),
                32,
                [vec![point], copy_point(at("scratch", OPERAND), "point".into()), multiple]
                    .concat(),
            )
        }));
        body.push(Comment("IC 0 and alpha count once for each proof, by its weight."));
        body.extend(copy_point(at("scratch", OPERAND), "pairs".into()));
        body.extend(add_multiple(call!(mload(at("scratch", IC_WEIGHTS)))));
        body.extend(copy_point("pairs".into(), "scratch".into()));
        body.extend(copy_point(at("scratch", OPERAND), at("pairs", ALPHA_SLOT)));
        body.push(precompile(7, at("scratch", OPERAND), 96.into(), at("pairs", ALPHA_SLOT), 64));
        body.push(check_pairing(call!(sub("scratch", "pairs"))));
        body
    }
}

/// The point of public value `index`.
fn ic(index: usize) -> Expression {
    at("key", 32 + 64 * index)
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
            Set("ok", call!(staticcall(call!(gas()), 8, "pairs", bytes, "pairs", 32))),
            Set("ok", call!(and("ok", call!(eq(call!(mload("pairs")), 1))))),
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

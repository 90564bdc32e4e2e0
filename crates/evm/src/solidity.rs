//! The verifier as Solidity source.

use crate::abi::{Entry, Form};
use crate::{Context, Contract, yul};

const DIRECT: &str = "\
/// Anyone can copy a pending proof that has no context. To pay for one, call a function whose name
/// ends in InContext, with uint256(keccak256(context)) >> 8 of the bytes that the prover gave: compute
/// it from the call's own fields, and never take it from the sender. Zero stands for no context.
";

const WRAPPED: &str = "\
/// The proofs are wrapped. The first public value is uint256(keccak256(context)) >> 8, or zero for
/// no context: compute it from the call's own fields, and never take it from the sender. Public
/// field elements follow as they are. Public bits follow 248 to a value, low bit first, so that a
/// SHA-256, SHA3, Keccak or BLAKE2s digest d is uint248(uint256(d)) and uint256(d) >> 248.
";

impl Contract<'_> {
    /// The source. Its first comment names `statement` and has the lines of the key's `origin`, with only
    /// harmless characters kept.
    pub fn solidity(&self, statement: &str, origin: &[String]) -> String {
        let statement = harmless(statement, " :-", 60);
        let origin = String::from_iter(
            origin.iter().map(|line| format!("/// {}\n", harmless(line, " :-.,;'()", 240))),
        );
        let constants = Self::constants().map(|(name, bytes)| {
            format!("    uint256 private constant {name} = 0x{};\n", hex::encode(bytes))
        });
        let pieces = self.key_pieces().into_iter().map(|(label, bytes)| {
            let lines: String = bytes
                .chunks(32)
                .map(|word| format!("\n            hex\"{}\"", hex::encode(word)))
                .collect();
            format!("\n            // {label}{lines}")
        });
        let source = format!(
            "// SPDX-License-Identifier: MIT OR Apache-2.0\n\
             pragma solidity ^0.8.20;\n\n\
             /// @notice Checks Groth16 proofs on BN254 of one statement ({statement}). Made by Tacit; not audited.\n\
             {origin}/// @dev Anyone can turn a proof into another of the same claim. Stop replays with a nullifier\n\
             /// or a nonce among the public values, never with the proof's bytes.\n\
             /// Too little gas can make a valid proof return false, so never punish a false. A point\n\
             /// outside its group uses up the gas that it is given, so cap it if the caller must go on.\n\
             {}{}contract Groth16Verifier {{\n{}{}\n    \
             /// @dev The functions above use the memory after these bytes, so nothing may be allocated later.\n    \
             function _key() private pure returns (bytes memory) {{\n        return{};\n    }}\n}}\n",
            match self.context {
                Context::None => "",
                Context::First => WRAPPED,
                Context::Last => DIRECT,
            },
            self.named_values(),
            constants.concat(),
            String::from_iter(self.entries().map(|entry| self.function(entry))),
            String::from_iter(pieces),
        );
        let seal = tacit_core::format::contract_seal(&source);
        source + &seal
    }

    /// A line of comment for each name, with only harmless characters kept.
    fn named_values(&self) -> String {
        let named = (self.publics().saturating_sub(self.names.len())..).zip(self.names);
        let line = |(index, name): (usize, &String)| {
            format!("/// publics[{index}] is {}.\n", harmless(name, " _.[]", 80))
        };
        named.filter(|(_, name)| !name.is_empty()).map(line).collect()
    }

    fn function(&self, entry: Entry) -> String {
        let notice = match (entry.form, entry.has_context) {
            (Form::Single, false) => {
                "Whether the proof holds. The coordinates of b come imaginary part first."
            }
            (Form::Digest, false) => {
                "Whether the proof shows knowledge of a message with this digest."
            }
            (Form::Batch, false) => {
                "Whether there are proofs and all hold. A row is a, b, c and the public values."
            }
            (Form::Single, true) => "As verifyProof, for a proof that was made in this context.",
            (Form::Digest, true) => "As verifyDigest, for a proof that was made in this context.",
            (Form::Batch, true) => "As verifyBatch, with a context as the last word of each row.",
        };
        let (name, parameters) = entry.signature();
        let declare = |(kind, name): (String, &str)| {
            format!("{kind} {}{name}", if kind.ends_with(']') { "calldata " } else { "" })
        };
        let signature =
            format!("{name}({})", Vec::from_iter(parameters.into_iter().map(declare)).join(", "));
        format!(
            "\n    /// @notice {notice}\n    function {signature}\n        public view returns (bool ok)\n    {{\n        \
             bytes memory key = _key();\n        assembly (\"memory-safe\") {{\n{}        }}\n    }}\n",
            yul::print(&self.body(entry), 3)
        )
    }
}

/// The first so many of the letters, digits and `marks` in `text`.
fn harmless(text: &str, marks: &str, most: usize) -> String {
    text.chars()
        .filter(|&character| character.is_ascii_alphanumeric() || marks.contains(character))
        .take(most)
        .collect()
}

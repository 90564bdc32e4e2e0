//! The verifier as Solidity source.

use crate::abi::{Entry, PROOF_WORDS};
use crate::{Contract, yul};

const POINTS: &str = "uint256[2] calldata a, uint256[2][2] calldata b, uint256[2] calldata c";

const CONTEXT: &str = "\
/// The proofs are wrapped. The first public value is uint256(keccak256(context)) >> 8, or zero for
/// no context: compute it from the call's own fields, and never take it from the sender. Public
/// field elements follow as they are. Public bits follow 248 to a value, low bit first, so that a
/// SHA-256, SHA3, Keccak or BLAKE2s digest d is uint248(uint256(d)) and uint256(d) >> 248.
";

impl Contract<'_> {
    /// The source. Its first comment names `statement`, with only harmless characters kept.
    pub fn solidity(&self, statement: &str) -> String {
        let is_harmless =
            |character: &char| character.is_ascii_alphanumeric() || " :-".contains(*character);
        let statement: String = statement.chars().filter(is_harmless).take(60).collect();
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
        format!(
            "// SPDX-License-Identifier: MIT OR Apache-2.0\n\
             pragma solidity ^0.8.20;\n\n\
             /// @notice Checks Groth16 proofs on BN254 of one statement ({statement}). Made by Tacit; not audited.\n\
             /// @dev Anyone can turn a proof into another of the same claim. Stop replays with a nullifier\n\
             /// or a nonce among the public values, never with the proof's bytes.\n\
             /// Too little gas can make a valid proof return false, so never punish a false. A point\n\
             /// outside its group uses up the gas that it is given, so cap it if the caller must go on.\n\
             {}{}contract Groth16Verifier {{\n{}{}\n    \
             /// @dev The functions above use the memory after these bytes, so nothing may be allocated later.\n    \
             function _key() private pure returns (bytes memory) {{\n        return{};\n    }}\n}}\n",
            if self.has_context { CONTEXT } else { "" },
            self.named_values(),
            constants.concat(),
            String::from_iter(self.entries().map(|entry| self.function(entry))),
            String::from_iter(pieces),
        )
    }

    /// A line of comment for each name, with only harmless characters kept.
    fn named_values(&self) -> String {
        let is_harmless =
            |character: &char| character.is_ascii_alphanumeric() || " _.[]".contains(*character);
        let named = (self.key.publics().saturating_sub(self.names.len())..).zip(self.names);
        let line = |(index, name): (usize, &String)| {
            format!(
                "/// publics[{index}] is {}.\n",
                String::from_iter(name.chars().filter(is_harmless).take(80))
            )
        };
        named.filter(|(_, name)| !name.is_empty()).map(line).collect()
    }

    fn function(&self, entry: Entry) -> String {
        let publics = self.key.publics();
        let (notice, signature) = match entry {
            Entry::Single => (
                "Whether the proof holds. The coordinates of b come imaginary part first.",
                match publics {
                    0 => format!("verifyProof({POINTS})"),
                    _ => format!("verifyProof({POINTS}, uint256[{publics}] calldata publics)"),
                },
            ),
            Entry::Digest => (
                "Whether the proof shows knowledge of a message with this digest.",
                format!("verifyDigest({POINTS}, bytes32 digest)"),
            ),
            Entry::Batch => (
                "Whether there are proofs and all hold. A row is a, b, c and the public values.",
                format!("verifyBatch(uint256[{}][] calldata rows)", PROOF_WORDS + publics),
            ),
        };
        format!(
            "\n    /// @notice {notice}\n    function {signature}\n        public view returns (bool ok)\n    {{\n        \
             bytes memory key = _key();\n        assembly (\"memory-safe\") {{\n{}        }}\n    }}\n",
            yul::print(&self.body(entry), 3)
        )
    }
}

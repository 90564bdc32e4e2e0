pragma circom 2.0.0;

include "circomlib/circuits/sha256/sha256.circom";

// The longest message that fits one block.
component main = Sha256(8 * 55);

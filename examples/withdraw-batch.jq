# Turns a relayer's batch into the call of withdrawBatch in Vault.sol.

def word: [recurse(. / 16 | floor; . > 0) % 16 | "0123456789abcdef"[.:. + 1]] | reverse | "0" * (64 - length) + add;

# An order is the last four of a context's six words. A stranger's context may be anything, and an order that the
# vault could not decode would revert the whole call, so zeros stand in for it and it is skipped.
def order: (. // "")[130:] | if test("^.{64}(0{24}.{40}){2}.{64}$") then . else "0" * 256 end;

"0x40a16aaf" + (64 | word) + (96 + 128 * .size | word) + (.size | word) + (.claims | map(.context | order) | add) + .calldata[74:]

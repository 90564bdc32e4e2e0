// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

/// @notice What `tacit evm contract` writes for a groth16 key of sha256:32, sha3-256:32, keccak256:32 or blake2s:32.
interface HashVerifier {
    function verifyDigestInContext(
        uint256[2] calldata a,
        uint256[2][2] calldata b,
        uint256[2] calldata c,
        bytes32 digest,
        uint256 context
    ) external view returns (bool);

    function verifyBatchInContext(uint256[11][] calldata rows) external view returns (bool);
}

/// @notice Holds ether for whoever knows the 32 random bytes behind a digest. That person needs no ether: anyone
/// may send their proof, which pays only the recipient and the sender's fee that they chose.
/// There is no refund: ether locked under any other digest is lost. An example from Tacit; not audited.
contract Vault {
    struct Deposit {
        bytes32 digest;
        uint256 amount;
    }

    struct Order {
        uint256 deposit;
        address payable recipient;
        address payable relayer;
        uint256 fee;
    }

    struct Claim {
        Order order;
        uint256[2] a;
        uint256[2][2] b;
        uint256[2] c;
    }

    /// @dev A bad point uses up all the gas of a call, so each has a cap: about half as much again as it needs.
    uint256 private constant PROOF_GAS = 320_000;
    uint256 private constant ROW_GAS = 80_000;
    uint256 private constant PAYMENT_GAS = 50_000;
    /// @dev What a call costs its caller, at most: a cold address, a value and a new account.
    uint256 private constant CALL_GAS = 50_000;

    HashVerifier public immutable verifier;
    Deposit[] public deposits;
    /// @notice The nullifiers: a deposit's number is spent once, whatever the bytes of the proof.
    mapping(uint256 => bool) public isSpent;
    /// @notice Payments that their receiver did not take, which wait for `collect`.
    mapping(address => uint256) public owed;

    event Locked(uint256 indexed deposit, bytes32 indexed digest, uint256 amount);
    event Paid(uint256 indexed deposit);
    event Skipped(uint256 place);

    error NotOpen();
    error BadProof();
    error TooLittleGas();
    error PaymentFailed();

    constructor(HashVerifier verifier_) {
        verifier = verifier_;
    }

    function lock(bytes32 digest) external payable {
        emit Locked(deposits.length, digest, msg.value);
        deposits.push(Deposit(digest, msg.value));
    }

    /// @notice The bytes for `--context`: this chain, this contract and all that the order does.
    /// A client builds them itself, since someone else's copy could name another recipient.
    function context(Order calldata order) public view returns (bytes memory) {
        return abi.encode(block.chainid, address(this), order);
    }

    function withdraw(Claim calldata claim) external {
        if (!_isOpen(claim.order)) revert NotOpen();
        if (!_holds(claim)) revert BadProof();
        _settle(claim.order);
    }

    /// @notice Pays every claim that holds, and skips those that are spent, false or for another vault.
    function withdrawBatch(Claim[] calldata claims) external {
        bool[] memory wasOpen = new bool[](claims.length);
        uint256 open;
        for (uint256 i; i < claims.length; i++) {
            wasOpen[i] = _isOpen(claims[i].order);
            if (wasOpen[i]) open++;
        }
        bool allHold = open > 1 && _allHold(claims, wasOpen, open);
        for (uint256 i; i < claims.length; i++) {
            // A payment may have spent a later deposit, or made one that the batch's check did not cover.
            if (wasOpen[i] && _isOpen(claims[i].order) && (allHold || _holds(claims[i]))) {
                _settle(claims[i].order);
            } else {
                emit Skipped(i);
            }
        }
    }

    function collect(address payable receiver) external {
        uint256 amount = owed[receiver];
        owed[receiver] = 0;
        (bool paid,) = receiver.call{value: amount}("");
        if (!paid) revert PaymentFailed();
    }

    function _isOpen(Order calldata order) private view returns (bool) {
        return order.deposit < deposits.length && !isSpent[order.deposit] && order.fee <= deposits[order.deposit].amount;
    }

    function _holds(Claim calldata claim) private view returns (bool) {
        (bytes32 digest, uint256 bound) = (deposits[claim.order.deposit].digest, _contextValue(claim.order));
        return _ask(abi.encodeCall(verifier.verifyDigestInContext, (claim.a, claim.b, claim.c, digest, bound)), PROOF_GAS);
    }

    function _allHold(Claim[] calldata claims, bool[] memory isOpen, uint256 open) private view returns (bool) {
        uint256[11][] memory rows = new uint256[11][](open);
        uint256 next;
        for (uint256 i; i < claims.length; i++) {
            if (isOpen[i]) _fill(rows[next++], claims[i]);
        }
        return _ask(abi.encodeCall(verifier.verifyBatchInContext, (rows)), PROOF_GAS + ROW_GAS * open);
    }

    function _fill(uint256[11] memory row, Claim calldata claim) private view {
        for (uint256 i; i < 2; i++) {
            (row[i], row[6 + i]) = (claim.a[i], claim.c[i]);
            (row[2 + i], row[4 + i]) = (claim.b[0][i], claim.b[1][i]);
        }
        uint256 digest = uint256(deposits[claim.order.deposit].digest);
        (row[8], row[9]) = (digest >> 128, uint128(digest));
        row[10] = _contextValue(claim.order);
    }

    function _contextValue(Order calldata order) private view returns (uint256) {
        return uint256(keccak256(context(order))) >> 8;
    }

    function _ask(bytes memory question, uint256 cap) private view returns (bool) {
        _requireGas(cap);
        (bool answered, bytes memory answer) = address(verifier).staticcall{gas: cap}(question);
        return answered && abi.decode(answer, (bool));
    }

    /// @dev With less than its cap a good proof could be skipped, and an estimate of gas would find just that.
    function _requireGas(uint256 cap) private view {
        if (gasleft() < cap + cap / 63 + CALL_GAS) revert TooLittleGas();
    }

    function _settle(Order calldata order) private {
        isSpent[order.deposit] = true;
        emit Paid(order.deposit);
        _pay(order.recipient, deposits[order.deposit].amount - order.fee);
        _pay(order.relayer, order.fee);
    }

    /// @dev A receiver that reverts or spins holds up nobody else.
    function _pay(address payable receiver, uint256 amount) private {
        if (amount == 0) return;
        _requireGas(PAYMENT_GAS);
        (bool paid,) = receiver.call{value: amount, gas: PAYMENT_GAS}("");
        if (!paid) owed[receiver] += amount;
    }
}

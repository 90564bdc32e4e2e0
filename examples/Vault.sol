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

    /// @dev All that an order's receivers can cost a batch. One that needs more is for `withdraw`.
    uint256 private constant ORDER_GAS = 150_000;
    /// @dev With what the loop around it takes.
    uint256 private constant ROW_GAS = ORDER_GAS + 30_000;

    HashVerifier public immutable verifier;
    Deposit[] public deposits;
    /// @notice The nullifiers: a deposit's number is spent once, whatever the bytes of the proof.
    mapping(uint256 => bool) public isSpent;

    event Locked(uint256 indexed deposit, bytes32 indexed digest, uint256 amount);
    event Paid(uint256 indexed deposit);
    event Skipped(uint256 place);

    error NotOpen();
    error BadProof();
    error OneOrderForEachRow();
    error PaymentFailed();
    error OnlyThisVault();
    error TooLittleGas();

    constructor(HashVerifier verifier_) {
        // A verifier that binds no context lacks this function, and no deposit could ever leave.
        uint256[2] memory zero;
        if (verifier_.verifyDigestInContext(zero, [zero, zero], zero, 0, 0)) revert BadProof();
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

    function withdraw(Order calldata order, uint256[2] calldata a, uint256[2][2] calldata b, uint256[2] calldata c)
        external
    {
        if (!_isOpen(order)) revert NotOpen();
        if (!verifier.verifyDigestInContext(a, b, c, deposits[order.deposit].digest, _contextValue(order))) {
            revert BadProof();
        }
        _settle(order);
    }

    /// @notice Checks the rows as they are sent, and pays the order of each. A true proof may still be spent, or
    /// be for another vault or order, or have a receiver that refuses: it is skipped.
    /// A false one is the sender's fault, who can check them first.
    function withdrawBatch(Order[] calldata orders, uint256[11][] calldata rows) external {
        if (orders.length != rows.length) revert OneOrderForEachRow();
        if (!verifier.verifyBatchInContext(rows)) revert BadProof();
        // An estimate must allow for the worst, since a receiver can be cheap until it is paid. Unused gas is free.
        if (gasleft() < rows.length * ROW_GAS) revert TooLittleGas();
        for (uint256 i; i < rows.length; i++) {
            if (_isOpen(orders[i]) && _isAbout(rows[i], orders[i])) {
                try this.settle{gas: ORDER_GAS}(orders[i]) {
                    continue;
                } catch {}
            }
            emit Skipped(i);
        }
    }

    /// @dev A call of its own, so that a failed payment undoes this order alone and leaves its deposit open.
    function settle(Order calldata order) external {
        if (msg.sender != address(this)) revert OnlyThisVault();
        _settle(order);
    }

    function _isOpen(Order calldata order) private view returns (bool) {
        return order.deposit < deposits.length && !isSpent[order.deposit] && order.fee <= deposits[order.deposit].amount;
    }

    /// @dev After its proof, a row has the digest's halves and the context.
    function _isAbout(uint256[11] calldata row, Order calldata order) private view returns (bool) {
        uint256 digest = uint256(deposits[order.deposit].digest);
        return row[8] == digest >> 128 && row[9] == uint128(digest) && row[10] == _contextValue(order);
    }

    function _contextValue(Order calldata order) private view returns (uint256) {
        return uint256(keccak256(context(order))) >> 8;
    }

    function _settle(Order calldata order) private {
        isSpent[order.deposit] = true;
        emit Paid(order.deposit);
        _pay(order.recipient, deposits[order.deposit].amount - order.fee);
        _pay(order.relayer, order.fee);
    }

    function _pay(address payable receiver, uint256 amount) private {
        if (amount == 0) return;
        (bool paid,) = receiver.call{value: amount}("");
        if (!paid) revert PaymentFailed();
    }
}

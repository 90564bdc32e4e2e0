// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

/// @notice What `tacit evm contract` writes for a wrap key of sha256:N, sha3-256:N, keccak256:N or
/// blake2s:N. The hashes on field elements have another interface.
interface WrappedHashVerifier {
    function verifyProof(
        uint256[2] calldata a,
        uint256[2][2] calldata b,
        uint256[2] calldata c,
        uint256[3] calldata publics
    ) external view returns (bool);
}

/// @notice Holds ether for whoever knows the message behind a digest. That person needs no key and
/// no ether: a relayer wraps their proof, sends it, and takes the fee that they chose.
/// An example from Tacit; not audited.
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

    WrappedHashVerifier public immutable verifier;
    /// @notice The key's N. There is no refund: ether locked under the digest of a message of any
    /// other length is lost.
    uint256 public immutable messageBytes;
    Deposit[] public deposits;
    /// @notice The nullifiers: a deposit's number is spent once, whatever the bytes of the proof.
    mapping(uint256 => bool) public isSpent;

    event Locked(uint256 indexed deposit, bytes32 indexed digest, uint256 amount);

    error AlreadySpent();
    error BadProof();
    error PaymentFailed();

    constructor(WrappedHashVerifier verifier_, uint256 messageBytes_) {
        verifier = verifier_;
        messageBytes = messageBytes_;
    }

    function lock(bytes32 digest) external payable {
        emit Locked(deposits.length, digest, msg.value);
        deposits.push(Deposit(digest, msg.value));
    }

    /// @notice The bytes for `--context`: this chain, this contract and all that the order does.
    /// A client builds them itself, since a relayer's copy could name another recipient.
    function context(Order calldata order) public view returns (bytes memory) {
        return abi.encode(block.chainid, address(this), order);
    }

    function withdraw(
        Order calldata order,
        uint256[2] calldata a,
        uint256[2][2] calldata b,
        uint256[2] calldata c
    ) external {
        if (isSpent[order.deposit]) revert AlreadySpent();
        if (!verifier.verifyProof(a, b, c, _publics(order))) revert BadProof();
        isSpent[order.deposit] = true;
        _pay(order.recipient, deposits[order.deposit].amount - order.fee);
        _pay(order.relayer, order.fee);
    }

    function _publics(Order calldata order) private view returns (uint256[3] memory) {
        uint256 digest = uint256(deposits[order.deposit].digest);
        return [uint256(keccak256(context(order))) >> 8, uint256(uint248(digest)), digest >> 248];
    }

    function _pay(address payable to, uint256 amount) private {
        (bool paid,) = to.call{value: amount}("");
        if (!paid) revert PaymentFailed();
    }
}

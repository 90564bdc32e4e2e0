// The tag keeps leaves, nodes and nullifiers apart.
fn hash(tag: Field, left: Field, right: Field) -> Field {
    std::hash::poseidon2_permutation([left, right, 0, tag])[0]
}

fn main(key: Field, is_right: [bool; 4], siblings: [Field; 4], root: pub Field, poll: pub Field) -> pub Field {
    let mut node = hash(1, key, 0);
    for level in 0..4 {
        let sibling = siblings[level];
        let (left, right) = if is_right[level] { (sibling, node) } else { (node, sibling) };
        node = hash(2, left, right);
    }
    assert(node == root, "this key is not in the list");
    hash(3, key, poll)
}

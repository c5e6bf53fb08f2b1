"""The RFC 6962 Merkle tree over the journal's lines."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple, TypeAlias

from msgspec import Struct

Subtrees: TypeAlias = Callable[[int, int], bytes]
"""Gives the hash of the complete subtree at a level (0 for a leaf) and an index on that level."""


class Node(NamedTuple):
    level: int
    place: int
    hash: bytes


def leaf_hash(line: bytes) -> bytes:
    return sha256(b"\0" + line).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


class Tree(Struct):
    """Just enough of a tree to extend it: the roots of its complete subtrees, largest first."""

    size: int = 0
    edge: list[bytes] = []

    @classmethod
    def of(cls, subtrees: Subtrees, size: int) -> "Tree":
        """A stored tree as it was at that size."""
        levels = (level for level in reversed(range(size.bit_length())) if size >> level & 1)
        return cls(size, [subtrees(level, (size >> level) - 1) for level in levels])

    def append(self, line: bytes) -> list[Node]:
        """Add a leaf, and return the inner nodes that it completes."""
        completed: list[Node] = []
        node, place = leaf_hash(line), self.size
        while place & 1:
            node, place = node_hash(self.edge.pop(), node), place >> 1
            completed.append(Node(len(completed) + 1, place, node))
        self.edge.append(node)
        self.size += 1
        return completed

    def root(self) -> bytes:
        if not self.edge:
            return sha256().digest()
        root = self.edge[-1]
        for left in reversed(self.edge[:-1]):
            root = node_hash(left, root)
        return root


def root_of(lines: Iterable[bytes]) -> bytes:
    tree = Tree()
    for line in lines:
        tree.append(line)
    return tree.root()


def range_hash(subtrees: Subtrees, start: int, end: int) -> bytes:
    """The root over leaves `start` up to `end`, which must be a subtree of some tree."""
    size = end - start
    if size & (size - 1) == 0:
        return subtrees(size.bit_length() - 1, start // size)
    split = start + _left_size(size)
    return node_hash(range_hash(subtrees, start, split), range_hash(subtrees, split, end))


def inclusion_proof(subtrees: Subtrees, index: int, size: int) -> list[bytes]:
    return [range_hash(subtrees, *sibling) for sibling in _siblings(index, index + 1, size)[1]]


def consistency_proof(subtrees: Subtrees, old_size: int, size: int) -> list[bytes]:
    if old_size in (0, size):
        return []
    first, siblings = _siblings(0, old_size, size)
    ranges = siblings if first[0] == 0 else [first, *siblings]
    return [range_hash(subtrees, *span) for span in ranges]


def proves_inclusion(
    line: bytes, index: int, size: int, root: bytes, proof: Sequence[bytes]
) -> bool:
    if not 0 <= index < size:
        return False
    siblings = _siblings(index, index + 1, size)[1]
    return len(proof) == len(siblings) and _climb(leaf_hash(line), index, siblings, proof) == root


def proves_consistency(
    old_size: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]
) -> bool:
    if not 0 < old_size < size:
        return not proof and (old_size == 0 or (old_size, old_root) == (size, root))
    first, siblings = _siblings(0, old_size, size)
    hashes = [old_root, *proof] if first[0] == 0 else list(proof)
    if len(hashes) != 1 + len(siblings):
        return False
    old = hashes[0]
    for (start, _), sibling in zip(siblings, hashes[1:], strict=True):
        if start < first[0]:
            old = node_hash(sibling, old)
    return old == old_root and _climb(hashes[0], first[0], siblings, hashes[1:]) == root


def _left_size(size: int) -> int:
    return 1 << ((size - 1).bit_length() - 1)


def _siblings(low: int, high: int, size: int) -> tuple[tuple[int, int], list[tuple[int, int]]]:
    """The largest subtree that ends at `high` within `low`…`high`, and its siblings upwards."""
    start, end, siblings = 0, size, []
    while end != high or start < low:
        split = start + _left_size(end - start)
        if high <= split:
            siblings.append((split, end))
            end = split
        else:
            siblings.append((start, split))
            start = split
    return (start, end), siblings[::-1]


def _climb(
    node: bytes, place: int, siblings: list[tuple[int, int]], hashes: Sequence[bytes]
) -> bytes:
    for (start, _), sibling in zip(siblings, hashes, strict=True):
        node = node_hash(sibling, node) if start < place else node_hash(node, sibling)
    return node

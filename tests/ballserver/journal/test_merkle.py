"""The tree, against RFC 6962's own recursive definitions."""

from functools import cache
from hashlib import sha256

from ballserver.journal import merkle

LINES = tuple(b"line %d" % number for number in range(34))
SIZES = range(1, len(LINES) + 1)
OTHER = sha256(b"other").digest()


def split(lines):
    return max(2**power for power in range(8) if 2**power < len(lines))


@cache
def mth(lines):
    if len(lines) < 2:
        return sha256(b"".join(b"\0" + line for line in lines)).digest()
    k = split(lines)
    return sha256(b"\1" + mth(lines[:k]) + mth(lines[k:])).digest()


def path(m, lines):
    if len(lines) == 1:
        return []
    k = split(lines)
    if m < k:
        return [*path(m, lines[:k]), mth(lines[k:])]
    return [*path(m - k, lines[k:]), mth(lines[:k])]


def subproof(m, lines, whole=True):
    if m == len(lines):
        return [] if whole else [mth(lines)]
    k = split(lines)
    if m <= k:
        return [*subproof(m, lines[:k], whole), mth(lines[k:])]
    return [*subproof(m - k, lines[k:], False), mth(lines[:k])]


def subtree(level, place):
    return mth(LINES[place << level : place + 1 << level])


def spoiled(proof):
    yield [*proof, OTHER]
    for at in range(len(proof)):
        yield [*proof[:at], *proof[at + 1 :]]
        yield [*proof[:at], OTHER, *proof[at + 1 :]]


def test_a_growing_tree_has_the_defined_root_and_nodes():
    tree = merkle.Tree()
    assert tree.root() == sha256().digest()
    for size in SIZES:
        for node in tree.append(LINES[size - 1]):
            assert node.hash == subtree(node.level, node.place)
        assert tree.root() == mth(LINES[:size])


def test_an_inclusion_proof_is_the_defined_one_and_proves_nothing_else():
    for size in SIZES:
        root = mth(LINES[:size])
        for index, line in enumerate(LINES[:size]):
            proof = merkle.inclusion_proof(subtree, index, size)
            assert proof == path(index, LINES[:size])
            assert merkle.proves_inclusion(line, index, size, root, proof)
            assert not merkle.proves_inclusion(b"other", index, size, root, proof)
            assert not merkle.proves_inclusion(line, index + 1, size, root, proof)
            assert not merkle.proves_inclusion(line, index - 1, size, root, proof)
            for bad in spoiled(proof):
                assert not merkle.proves_inclusion(line, index, size, root, bad)


def test_a_consistency_proof_is_the_defined_one_and_proves_nothing_else():
    for size in SIZES:
        root = mth(LINES[:size])
        for old in range(1, size + 1):
            old_root, proof = mth(LINES[:old]), merkle.consistency_proof(subtree, old, size)
            assert proof == subproof(old, LINES[:size])
            assert merkle.proves_consistency(old, old_root, size, root, proof)
            assert not merkle.proves_consistency(old, OTHER, size, root, proof)
            assert not merkle.proves_consistency(old, old_root, size, OTHER, proof)
            for bad in spoiled(proof):
                assert not merkle.proves_consistency(old, old_root, size, root, bad)


def test_every_tree_extends_the_empty_one_and_none_extends_a_larger():
    root = mth(LINES[:4])
    assert merkle.proves_consistency(0, mth(()), 4, root, [])
    assert not merkle.proves_consistency(0, mth(()), 4, root, [OTHER])
    assert not merkle.proves_consistency(5, root, 4, root, [])

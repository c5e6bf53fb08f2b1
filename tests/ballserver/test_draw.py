import hashlib
import json
import re
import subprocess
from collections import Counter
from itertools import permutations, product
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from ballserver import draw
from host_tools.cli.draw import app
from tests.tools import hardway, program

WORDS = 2**32


class Vector(NamedTuple):
    secret: str
    book: str
    witness: str
    size: int
    commitment: str
    chain: str
    first_link: str
    first: tuple
    last: tuple


VECTORS = [
    Vector(
        secret="5485cb5d03981cc3bd989290a6be33ca392c013279a5c3c3fd10a1cae57e1460",
        book="5970474b49331b9a5d5fff2945d47b47f0c8e86f48982765a0c4e4e50c31190f",
        witness="52a068fced2495b6a25f80abf5afa014fcfee696d00d83e3bf9deacc06c5ab59"
        "06595609042ca94147dd5c4fc1b49b4908685af3acb95fd117083f26f1e7b2ce",
        size=75,
        commitment="37c96f46a839fcabbb365aca7c650915a47f60f5b20a3b9538613aad24373eb7",
        chain="d8281e24a731bfab93bbf69fee6721459e6f4209a28e3dd0866b871be8558a7a",
        first_link="67f3ac67a385e6337026f3d56c4cb5ee851a1768e5dfe93908997e1acf6899fa",
        first=(20, 8, 58, 45, 33, 22, 38, 24),
        last=(57, 50, 61, 37),
    ),
    Vector(
        secret="ded6c02a4bc1fb712f3b71efcb883ad5b31f4cef6a327b079573143ec9c71fb3",
        book="c70bd8027372766cfe6a8c519be7af639b6fa2895ef6d6f287bcfef8e406d93e",
        witness="",
        size=90,
        commitment="57a2fb3c89735691e42960190ea088bcb15672deef80a8b22b46ceb8bb2b8bde",
        chain="7bb89782260eb80c436e8d619e43bc22e85fed07e9c459e2f8435df0f575d1bf",
        first_link="3db490856b471dfc73d05cb43ab15e5876a2711e0b3a7556bc86d2b7827e6c70",
        first=(44, 3, 5, 42, 41, 12, 88, 40),
        last=(69, 30, 65, 51),
    ),
    Vector(
        secret="57bb17f3f5f52ee8b9737be34ae152fd977096ad23f2390bb80ba3084d7fa6e2",
        book="aa1c3e47208d07f4163864bd264e36973e6e0e6abbf4901232e9637256d879e3",
        witness="311b6fc0ae6794df9c1f673bf31633890263ca9658e59875ff0a3d29367ea727"
        "ddd8adab1ff8540f014746571af14c62aa32caf92dd74f22225c7ff359fc4514",
        size=52,
        commitment="ce50cb289ae868b1a412757f79880fe882190933eb885abefbbd42c6d6d4d579",
        chain="a0db227601632ba04d273885fea5c4302872caa3edc7ce21b1d03d4000a1d1b2",
        first_link="4d2f6bd00e4c2ed9a2f9cec7da0b981034c4364bb2c8a18f24c2d8468514d31e",
        first=(40, 26, 5, 24, 48, 23, 36, 21),
        last=(20, 38, 52, 22),
    ),
    Vector(
        secret="c8ce10bdf3f64984a2bb9e3b0535ce13f8bc0b62716428944ac4bdeb2c158bd1",
        book="9f463198a0872d192a576f5073c6d46cc4417e4f34f628ca09391edec3dd112b",
        witness="",
        size=104,
        commitment="a535936e21ca154473dd5d3e8da1de79f9e1ef1ccea832758a4c7bb10e8aeab8",
        chain="0b7937c9fc50fedef751ff0255ab43a70a1c96b0ab346265ea4e5dc60ab03f88",
        first_link="88bb91328df80addae9271001f1cfe006ffc8cf82a0287c9b07eda4683016b94",
        first=(89, 70, 42, 62, 39, 14, 54, 100),
        last=(93, 57, 87, 65),
    ),
]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector.size)
def test_a_draw_matches_its_published_figures(vector):
    secret, book, witness = map(bytes.fromhex, vector[:3])
    order = draw.order(secret, book, witness, vector.size)
    assert draw.commitment(secret).hex() == vector.commitment
    assert (order.chain.hex(), order.links[1].hex()) == (vector.chain, vector.first_link)
    assert (order.balls[:8], order.balls[-4:]) == (vector.first, vector.last)


@given(st.binary(min_size=32, max_size=32), st.integers(1, draw.MAX_SIZE))
def test_every_ball_comes_once_and_is_proved_by_its_link(secret, size):
    order = draw.order(secret, bytes(32), b"", size)
    assert sorted(order.balls) == list(range(1, size + 1))
    for position, ball in enumerate(order.balls, 1):
        proved = hashlib.sha256(bytes([ball]) + order.links[position]).digest()
        assert proved == order.links[position - 1]


def test_the_secret_the_book_and_the_witness_each_change_the_order():
    choices = product(*((bytes(n), b"\1" + bytes(n - 1)) for n in (32, 32, 64)))
    assert len({draw.order(*each, 75).balls for each in choices}) == 8


def test_scaling_has_no_bias_at_any_size():
    """The words that are taken end exactly at a multiple of the number of balls left."""
    for size in range(2, draw.MAX_SIZE + 1):
        taken = WORDS // size * size
        rest = [0] * size
        assert draw.shuffle([taken - 1, *rest], size)[0] == size
        skipped = range(taken, WORDS)
        assert draw.shuffle([*skipped, 1, *rest], size)[:2] == (2, 1)


def test_each_order_comes_from_as_many_words_as_any_other():
    orders = Counter(draw.shuffle([*words, 0], 4) for words in product(range(12), repeat=3))
    assert orders == dict.fromkeys(permutations((1, 2, 3, 4)), 12**3 // 24)


def test_the_command_takes_hex_as_people_paste_it():
    vector = VECTORS[0]
    result = hardway(
        *("draw", "--secret", f"0x{vector.secret.upper()} ", "--witness", vector.witness),
        *("--book", bytes.fromhex(vector.book).hex(":"), "--json"),
    )
    answer = json.loads(result.stdout)
    assert (answer["commitment"], answer["chain"]) == (vector.commitment, vector.chain)
    assert (tuple(answer["order"][:8]), len(answer["order"])) == (vector.first, 75)


@pytest.mark.parametrize(("secret", "told"), [("ab" * 31, "62"), ("a" * 30 + "g" * 34, "'g'")])
def test_the_command_names_what_is_wrong_with_its_hex(secret, told):
    result = CliRunner().invoke(app, ["--secret", secret, "--book", "00" * 32])
    assert (result.exit_code, result.stdout) == (2, "")
    assert told in result.stderr


def test_the_worked_draw_in_the_manual_is_what_openssl_and_hardway_compute():
    manual = (Path(__file__).parents[2] / "docs/draw.md").read_text(encoding="utf-8")
    worked = manual.partition("## A worked draw")[2]
    script, printed = re.findall(r"```\w+\n(.*?)```", worked, re.S)[:2]
    program("openssl")
    result = subprocess.run([program("bash"), "-euc", script], capture_output=True, text=True)
    assert result.stdout == printed, result.stderr

    secret, book, witness = (
        bytes.fromhex(re.search(rf"^{name}=(\w+)", script, re.M)[1])
        for name in ("secret", "book", "witness")
    )
    order = draw.order(secret, book, witness, 75)
    shown = dict(line.split(maxsplit=1) for line in printed.splitlines())
    assert shown["commitment"] == draw.commitment(secret).hex()
    assert shown["order"] == " ".join(map(str, order.balls))
    assert shown["chain"] == order.chain.hex()

"""docs/requirements.md names only tests and files that exist, and claims nothing without a test."""

import ast
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "requirements.md").read_text(encoding="utf-8")
ROWS = [line.split("|")[1:-1] for line in PAGE.splitlines() if line.startswith("| ")]


@cache
def defined_in(path):
    tree = ast.parse(path.read_bytes())
    return {node.name for node in tree.body if getattr(node, "name", "").startswith("test_")}


def missing(text):
    """Whatever is in backticks with a slash is a path, and a test's name may follow it."""
    named = re.findall(r"`([^`\s:]*/[^`\s:]*)(?:::([^`]*))?`", text)
    return [
        name or path
        for path, name in named
        if not (ROOT / path).exists() or (name and name not in defined_in(ROOT / path))
    ]


def test_every_test_and_file_that_it_names_exists():
    assert missing(PAGE) == []


def test_a_name_that_is_gone_is_noticed():
    text = "`tests/halls.py::test_gone`, `tests/gone.py::test_too`, `firmware/` and `gone/`"
    assert missing(text) == ["test_gone", "test_too", "gone/"]


def test_every_row_has_a_status_and_whatever_is_met_has_a_test():
    rows = [row for row in ROWS if row[2] != " Status "]
    assert len(rows) > 40
    for rule, _, status, tests in rows:
        said = re.match(r" \*\*(Met|Partly met|Not met|Not applicable)\b", status)
        assert said, rule
        assert said[1].startswith("Not") or "::test_" in tests, rule

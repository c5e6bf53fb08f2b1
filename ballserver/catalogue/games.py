"""From a game's settings to rules that the engine can play."""

import re
from dataclasses import replace

import msgspec

from ballserver.catalogue.document import Node
from ballserver.catalogue.drawings import PatternBook
from ballserver.catalogue.settings import Readers, build, locate, money, number
from ballserver.odds import has_long_odds
from ballserver.rules import soundness
from ballserver.rules.game import Pattern, Prize, Rules, Sales, Spot
from ballserver.rules.table.settings import Table

_RANGE = re.compile(r"(\d{1,3}) ?[-–] ?(\d{1,3})")
_SPELT_OUT = re.compile(r"(?<=%) of sales$|(?<=x) stake$")
_NEED_CARDS = ("stages", "paytable")
_OF_TABLES = ("title", "about", "sales", "table", "bino")


def resolve(name: str, node: Node, book: PatternBook) -> Rules:
    try:
        at_table = node.table().keys() & {"table", "bino"}
        rules = _of_playing_cards(name, node) if at_table else _of_balls(name, node, book)
        soundness.check(rules)
    except soundness.Unsound as mistake:
        place = locate(node, mistake.path)
        heir = f" This is as {node.file} extends it." if place.file != node.file else ""
        raise place.refusal(mistake.reason + heir) from None
    return msgspec.structs.replace(rules, long_odds=has_long_odds(rules))


def _of_balls(name: str, node: Node, book: PatternBook) -> Rules:
    """Patterns are read for a kind of card, so the cards come first."""
    bare = build(Rules, node.without(*_NEED_CARDS), {Spot: _spot}, name=name, long_odds=False)
    soundness.check_cards(bare)
    readers: Readers = {
        Spot: _spot,
        Prize: _prize,
        Pattern: lambda item: book.for_game(item, bare.cards.kind, bare.layout),
    }
    return build(Rules, node, readers, name=name, long_odds=False)


def _of_playing_cards(name: str, node: Node) -> Rules:
    """A seat's price follows from the table's stake, and the settings of ball games are unknown."""
    given = node.table().get("table")
    table = build(Table, given, {}) if given and given.value is not False else None
    seats = {"prices_cents": (table.ante_cents if table else 0,), "schedule": "on-demand"}
    readers: Readers = {Sales: lambda sales: build(Sales, sales, {}, **seats)}
    unused = {
        field.name: field.default
        for field in msgspec.structs.fields(Rules)
        if field.name not in _OF_TABLES
    }
    return build(Rules, node, readers, **unused | {"name": name, "cards": soundness.SEAT})


def _prize(node: Node) -> Prize:
    """A table of parts, or text such as "$25", "40%", "5x" or "$10 + 20%"."""
    if isinstance(node.value, dict):
        return build(Prize, node, {})
    if not isinstance(node.value, str):
        raise node.refusal(
            f'expected a prize such as "$25", "40%" (of sales) or "5x" (the stake), but found '
            f"{node.shown}."
        )
    prize = Prize()
    for text in node.value.lower().replace("×", "x").split("+"):
        part = replace(node, value=_SPELT_OUT.sub("", text.strip()))
        if "%" in text:
            prize = msgspec.structs.replace(
                prize, sales_percent=prize.sales_percent + number(part, "%")
            )
        elif "x" in text:
            prize = msgspec.structs.replace(prize, times=prize.times + number(part, "x"))
        else:
            prize = msgspec.structs.replace(prize, cents=prize.cents + money(part))
    return prize


def _spot(node: Node) -> Spot:
    """A spot's numbers may include runs, such as "1-18"."""
    table = node.table()
    if "numbers" in table:
        numbers = [each for item in table["numbers"].items() for each in _run(item)]
        table["numbers"] = replace(table["numbers"], value=numbers)
    return build(Spot, replace(node, value=table), {})


def _run(node: Node) -> list[Node]:
    if not isinstance(node.value, str) or node.text().isdecimal():
        return [node]
    run = _RANGE.fullmatch(node.text())
    if not run or not int(run[1]) <= int(run[2]) <= soundness.MOST_BALLS:
        raise node.refusal(f'expected a number or a run such as "1-18", but found {node.shown}.')
    return [replace(node, value=ball) for ball in range(int(run[1]), int(run[2]) + 1)]

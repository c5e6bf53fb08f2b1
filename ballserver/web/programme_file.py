"""Writing a programme as the TOML that the catalogue reads, so a person can go on editing it."""

import re
import tempfile
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec
import tomlkit
from msgspec import Struct

from ballserver.catalogue import Catalogue, document
from ballserver.catalogue.settings import key_of
from ballserver.ledger.money import dollars
from ballserver.private import write_private
from ballserver.refusal import Refusal
from ballserver.rules import patterns
from ballserver.rules.game import Pattern, Prize, Rules
from ballserver.rules.profile import Profile

Settings = dict[str, Any]


def prize_text(prize: Prize) -> str:
    """Its cash, as a file or a manager writes it."""
    parts = (
        dollars(prize.cents) if prize.cents else "",
        f"{prize.sales_percent:f}%" if prize.sales_percent else "",
        f"{prize.times:f}x" if prize.times else "",
    )
    return " + ".join(filter(None, parts))


def settings_of(rules: Rules, catalogue: Catalogue) -> Settings:
    """Everything about a game that is not a default."""
    known = catalogue.pattern_names()

    def written(field: str, value: object) -> object:
        match value:
            case Pattern() if value.name in known and _is_as_named(value, rules, catalogue):
                return value.name
            case Pattern():
                shapes = ("\n".join(patterns.draw(each, rules.layout)) for each in value.shapes)
                return {"name": value.name, "grid": "\n\n".join(shapes)}
            case Prize(free_games=None):
                return prize_text(value)
            case Struct():
                return table(value)
            case tuple():
                return [written(field, each) for each in value]
            case Decimal():
                return f"{value:f}"
            case int() if field.endswith("cents"):
                return dollars(value)
        return value

    def table(value: Struct) -> Settings:
        return {
            key_of(field.name): written(field.name, getattr(value, field.name))
            for field in msgspec.structs.fields(value)
            if getattr(value, field.name) != field.default and field.name != "long_odds"
        }

    settings = table(rules)
    if rules.at_table:  # What is on sale there follows from the table's own settings.
        del settings["cards"], settings["sales"]["prices"], settings["sales"]["schedule"]
    return settings


def save(
    folder: Path, name: str, based_on: str, settings: Settings, profile: Profile | None
) -> str:
    """Keep it only if a hall under this profile could open it. Returns the name it is kept by."""
    name = document.slug(name)
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", name):
        raise Refusal("name", "A programme's name is 1 to 40 letters, digits, spaces or hyphens.")
    data = tomlkit.dumps({"version": document.VERSION} | settings).encode()
    catalogue = Catalogue(folder)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch) / f"{name}.toml"
        draft.write_bytes(data)
        try:
            programme = catalogue.programme(draft)
        except Refusal as refusal:
            raise Refusal(refusal.code, _without_file(refusal.message, draft)) from None
    if profile:
        profile.check(programme)
    own = {document.slug(p.stem): p for kind, p in catalogue.own_files() if kind == "programme"}
    if name in own and name != document.slug(based_on):
        raise Refusal("exists", f"There is already a programme {name}. Choose another name.")
    path = own.get(name, folder / "programmes" / f"{name}.toml")
    path.parent.mkdir(exist_ok=True)
    write_private(path, data)
    return name


def _is_as_named(pattern: Pattern, rules: Rules, catalogue: Catalogue) -> bool:
    """A whole card goes by the same name on every kind of card."""
    whole = (patterns.whole_card(rules.layout),)
    return pattern == catalogue.pattern(pattern.name) or pattern.shapes == whole


def _without_file(message: str, draft: Path) -> str:
    """The manager sees a form, so `games[2].stages[1]` is its second game's first stage."""
    message = re.sub(rf"^{re.escape(str(draft))}(, line \d+)?: ", "", message)
    message = re.sub(r"(\w+)s\[(\d+)\]\.?", r"\1 \2, ", message).replace(", :", ":")
    return message[:1].upper() + message[1:]

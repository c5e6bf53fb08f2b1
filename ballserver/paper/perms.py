"""A hall's perms: the list of them, and a run of one as a PDF."""

from datetime import datetime

from msgspec import Struct

from ballserver.hall.desk import run_of
from ballserver.hall.recovery import Records
from ballserver.journal.entries import hall
from ballserver.refusal import Refusal
from ballserver.rules.cards import BRITISH, STRIP_CARDS
from ballserver.rules.game import Rules
from ballserver.rules.perm import Perm
from ballserver.rules.settings import Settings
from ballserver.store.store import Store

MOST_PRINTED = 12_000
SHORT_DIGITS = 8


class Listed(Struct, frozen=True):
    digest: str
    short: str
    """What is printed on each card."""
    kind: str
    cards: int
    in_use: bool
    registered: datetime
    """In the hall's time zone."""
    by: str


def listed(store: Store) -> list[Listed]:
    """Newest first. The newest of each kind is the one in use."""
    settings, found = _settings(store), dict[str, Listed]()
    for _, e in store.backwards(hall.PermRegistered, store.size()):
        if isinstance(e, hall.PermRegistered) and e.digest not in found:
            in_use = all(each.kind != e.kind for each in found.values())
            time, short = settings.local(datetime.fromisoformat(e.time)), e.digest[:SHORT_DIGITS]
            found[e.digest] = Listed(e.digest, short, e.kind, e.cards, in_use, time, e.by)
    return list(found.values())


def print_cards(
    store: Store,
    which: str,
    first: int | None = None,
    last: int | None = None,
    game: str = "",
    page: str = "letter",
    font: bytes | None = None,
) -> bytes:
    """`which` is a kind, for the perm in use, or the start of a digest."""
    from ballserver.paper import printing  # A server that prints nothing never loads ReportLab.

    chosen = _find(store, which)
    perm, words = Records(store)[chosen.digest], None
    if perm.kind.startswith("words"):
        rules = _word_game(store, perm.kind, game)
        words = printing.Words(rules.title, rules.cards.words, font)
    numbers = _numbers(perm, first, last)
    return printing.to_pdf(perm, chosen.short, numbers, _settings(store).name, words, page)


def _settings(store: Store) -> Settings:
    latest = (entry for _, entry in store.latest(hall.HallConfigured))
    return next(entry.settings for entry in latest if isinstance(entry, hall.HallConfigured))


def _find(store: Store, which: str) -> Listed:
    which, perms = which.strip().lower(), listed(store)
    for each in perms:
        if which == each.kind or (len(which) >= 4 and each.digest.startswith(which)):
            return each
    kinds = ", ".join(each.kind for each in perms if each.in_use)
    fix = f"It has {kinds}." if kinds else "Make or import one first."
    raise Refusal("perm", f"The hall has no perm {which[:40]!r}. {fix}")


def _numbers(perm: Perm, first: int | None, last: int | None) -> list[int]:
    lowest, highest = perm.numbers[0], perm.numbers[-1]
    first, last = lowest if first is None else first, highest if last is None else last
    if not lowest <= first <= last <= highest or not (numbers := run_of(perm, first, last)):
        span = f"The {perm.kind} perm runs from {lowest} to {highest}."
        raise Refusal("paper", f"{span} Give two of its card numbers, the lower one first.")
    if len(numbers) > MOST_PRINTED:
        fix = f"Print {numbers[0]} to {numbers[MOST_PRINTED - 1]} first."
        raise Refusal("limit", f"One PDF holds at most {MOST_PRINTED:,} cards. {fix}")
    if perm.layout == BRITISH:
        start = perm.numbers.index(numbers[0])
        early, late = start % STRIP_CARDS, -(start + len(numbers)) % STRIP_CARDS
        if early or late:
            whole = perm.numbers[start - early : start + len(numbers) + late]
            fix = f"Print {whole[0]} to {whole[-1]}."
            raise Refusal("strips", f"90-ball tickets come in strips of {STRIP_CARDS}. {fix}")
    return numbers


def _word_game(store: Store, kind: str, name: str) -> Rules:
    """A perm holds only numbers. The words come from a game as its latest session had it."""
    entries = (entry for _, entry in store.entries(hall.RulesPublished, hall.SessionOpened))
    published, latest = dict[str, Rules](), dict[str, Rules]()
    for entry in entries:
        if isinstance(entry, hall.RulesPublished):
            published[entry.digest] = entry.rules
        elif isinstance(entry, hall.SessionOpened):
            latest |= {published[digest].name: published[digest] for digest in entry.games}
    fitting = {each: rules for each, rules in latest.items() if rules.perm_kind == kind}
    if not fitting:
        fix = "Open a session with the word game first, so that its words are on record."
        raise Refusal("words", f"No game has been offered on the {kind} perm. {fix}")
    if name in fitting or (not name and len(fitting) == 1):
        return fitting[name or next(iter(fitting))]
    raise Refusal("words", f"Name the game whose words to print: {', '.join(sorted(fitting))}.")

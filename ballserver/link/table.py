"""Keeping one terminal's picture of a table up to date. It is small, so it is sent whole."""

from collections.abc import Iterator

from msgspec.structs import asdict

from ballserver.game.game import Game
from ballserver.game.sheet import Sheet
from ballserver.hall.outcome import Outcome
from ballserver.hall.sight import Laid, OwnSight, Player, Sight, own_sight, sight
from ballserver.link import outgoing
from ballserver.link.moment import countdown_end_ms
from ballserver.link.news import News
from ballserver.link.outgoing import message, plain
from ballserver.rules.table.bino import Working

MOST_OTHERS = 6
_MOST_ROUNDS = 5
_NOTE_CHARACTERS = 48
_SEAT_NOTE_CHARACTERS = 12
_LEFT = "You left the game"


class TableView:
    def __init__(self, game: str) -> None:
        self.game = game
        self._picture: object = None
        self._sealed: set[int] = set()
        self._proved: set[int] = set()

    def update(
        self, news: News, game: Game, account: str, end: Outcome | None = None
    ) -> Iterator[bytes]:
        hall = news.hall
        public = news.once(("sight", game.id), lambda: sight(hall.situation, game))
        own = own_sight(hall.situation, game, account)
        if self._picture is None:
            yield outgoing.sit(game)
        decks = {laid.deck: game.deck(laid.deck) for laid in (own.hand, public.shown) if laid.cards}
        for number in sorted(decks.keys() - self._sealed):
            self._sealed.add(number)
            yield outgoing.seal(hall.signer, game, decks[number])
        fields = _fields(game, public._replace(phase="over") if end else public, own, account)
        deadline_ms = None if end else countdown_end_ms(hall, game)
        if (fields, deadline_ms) != self._picture:
            self._picture = fields, deadline_ms
            yield message("table", **fields, ms=news.left_ms(deadline_ms))
        for number, deck in decks.items():
            if deck.order and number not in self._proved:
                self._proved.add(number)
                order = deck.order.hex()
                yield message("deck", game=game.id, draw=deck.id, order=order, link=deck.link)
        if end:
            hand, note = _hex(own.hand.cards), end.void or _last_word(game, public, account)
            shown = _hex(public.shown.cards)
            terms = (account, end.stake_cents, end.wins, end)
            yield outgoing.result(
                hall.signer, game, *terms, balls=shown, hand=hand, note=plain(note)
            )


def _last_word(game: Game, public: Sight, account: str) -> str:
    """`seats` tells of the others alone, so this adds how the player's own hand ended."""
    if game.sheet:
        return _LEFT if account in game.sheet.left else public.note
    own = (f"You: {each.note.lower()}" for each in public.players if each.account == account)
    note = ". ".join([public.note, *own])
    return note if len(note) <= _NOTE_CHARACTERS else public.note


def _fields(game: Game, public: Sight, own: OwnSight, account: str) -> dict[str, object]:
    hand = game.hands.get(account)
    others = [] if game.rules.bino else [each for each in public.players if each.account != account]
    fields: dict[str, object] = {
        "game": game.id,
        "phase": public.phase,
        "note": plain(public.note)[:_NOTE_CHARACTERS],
        "moves": [(move, move.upper(), cents) for move, cents in own.moves.items()],
        "turn": game.turn,
        "stake_cents": hand.stake_cents if hand else 0,
        "pot_cents": public.pot_cents,
        "jackpot_cents": public.jackpot_cents,
        **_laid(game, "hand", own.hand),
        "covered": own.covered,
        **_laid(game, "shown", public.shown),
        "face_down": public.face_down,
        "players": len(public.players),
        "seats": [
            (each.name, _hex(each.cards), each.covered, each.state, _seat_note(each))
            for each in _worth_watching(others)
        ],
    }
    if game.rules.bino:
        rules, sheet = game.rules.bino, game.sheet
        fields["bino"] = {
            **_progress(sheet),
            "rounds": rules.rounds,
            "hands": rules.hands,
            "practice": rules.practice,
            "sheet": [_row(each, account) for each in public.players],
            "working": _working(own.working),
            "best": _working(own.best),
        }
    return fields


def _laid(game: Game, name: str, laid: Laid) -> dict[str, str]:
    draw = game.deck(laid.deck).id if laid.cards else ""
    return {name: _hex(laid.cards), f"{name}_draw": draw, f"{name}_at": _hex(laid.places)}


def _worth_watching(others: list[Player]) -> list[Player]:
    """Winners, whoever is to act, and then those nearest a bingo, all in their seats' order."""

    def interest(player: Player) -> tuple[bool, bool, int]:
        in_focus = player.state in ("won", "acting")
        return in_focus, player.state != "folded", player.covered.bit_count()

    chosen = {each.account for each in sorted(others, key=interest, reverse=True)[:MOST_OTHERS]}
    return [each for each in others if each.account in chosen]


def _progress(sheet: Sheet | None) -> dict[str, int]:
    return dict(zip(("round", "hand"), sheet.round_and_hand if sheet else (1, 1), strict=True))


def _row(player: Player, account: str) -> tuple[object, ...]:
    latest = player.rounds[-_MOST_ROUNDS:]
    return player.name, latest, sum(player.rounds), _seat_note(player), player.account == account


def _seat_note(player: Player) -> str:
    """An amount is never cut short, since that would be another amount."""
    fits = len(player.note) <= _SEAT_NOTE_CHARACTERS
    return player.note if fits else player.note.partition(" ")[0]


def _working(working: Working | None) -> dict[str, object] | None:
    return asdict(working) | {"cards": _hex(working.cards)} if working else None


def _hex(numbers: tuple[int, ...]) -> str:
    return bytes(numbers).hex()

"""What terminals are told, as padded plaintext that any number of channels can encrypt."""

import unicodedata
from collections.abc import Iterator, Sequence

import msgspec

from ballserver.game.game import Card, Draw, Game
from ballserver.game.seal import seal_text
from ballserver.hall.fleet import Terminal
from ballserver.hall.outcome import Outcome
from ballserver.hall.requests import Answer
from ballserver.hall.state import State
from ballserver.journal.entries.games import CardsSold, Win
from ballserver.journal.entries.tables import MoveMade
from ballserver.journal.keys import Signer
from ballserver.ledger import accounts
from ballserver.link import wording
from ballserver.rules import wild
from firmware.wire import frames

_CARDS_MESSAGE_BYTES = 1800
_MOST_BARRED = 100
_MOST_WINS = 8
_LOOKALIKES = str.maketrans("×÷−–—‘’“”", "x/---''\"\"")


def message(kind: str, **fields: object) -> bytes:
    return frames.pad(msgspec.json.encode({"type": kind, **fields}))


def plain(text: str) -> str:
    """As near as a terminal's ASCII font comes to the text."""
    if text.isascii() and text.isprintable():
        return text
    letters = unicodedata.normalize("NFKD", text.translate(_LOOKALIKES))
    return "".join(c if " " <= c <= "~" else "?" for c in letters if not unicodedata.combining(c))


def welcome(state: State, terminal: Terminal) -> bytes:
    return message(
        "welcome",
        hall=plain(state.settings.name),
        seat=terminal.seat,
        idle_ms=state.settings.idle_ms,
        play_money=state.play_money,
    )


def status(terminal: Terminal) -> bytes:
    reason = plain(terminal.reason)
    return message("status", enabled=terminal.enabled, mode=terminal.mode, reason=reason)


def player(state: State, terminal: Terminal, last: Outcome | None) -> bytes:
    account, lineup = terminal.account, state.lineup
    credits = state.credits_of(account)
    return message(
        "player",
        account=accounts.number_of(account) if account else None,
        locked=terminal.locked,
        balance_cents=state.ledger[account],
        credits={
            game.offer: credits[game.rules.name]
            for game in (lineup.on_sale() if credits else ())
            if credits.get(game.rules.name)
        },
        held={game.offer: len(game.hands[account].cards) for game in lineup.games_of(account)},
        last=last
        and {
            "title": plain(last.title),
            "stake_cents": 0 if last.void else last.stake_cents,
            "prize_cents": last.prize_cents,
        },
    )


def refused(request: str, answer: Answer, order: str = "") -> bytes:
    why = plain(answer.message)
    return message("refused", request=request, order=order, code=answer.code, message=why)


def receipt(signer: Signer, order: str, sale: CardsSold) -> bytes:
    return _signed(
        signer,
        "receipt",
        order=order,
        game=sale.game,
        account=accounts.number_of(sale.account),
        cards=sale.cards,
        cents=sale.price_cents * len(sale.cards),
    )


def move_receipt(signer: Signer, order: str, made: MoveMade) -> bytes:
    account = accounts.number_of(made.account)
    return _signed(
        signer, "receipt", order=order, game=made.game, account=account, cards=(), cents=made.cents
    )


def game(of: Game, stake_cents: int) -> bytes:
    rules, layout = of.rules, of.rules.layout
    return message(
        "game",
        game=of.id,
        offer=of.offer,
        title=plain(rules.title),
        rows=layout.rows,
        columns=layout.columns,
        depth=layout.depth,
        size=layout.balls,
        letters=layout.letters,
        free=layout.free,
        daub=rules.claims.daub,
        claim=rules.claims.claim if rules.stages else "automatic",
        keyed=rules.balls.source == "keyed",
        stake_cents=stake_cents,
        again=wording.is_instant(rules),
        show=rules.show.kind if rules.show else "",
        words=[plain(word) for word in rules.cards.words],
        given=list(wild.given_numbers(rules.balls)),
    )


def sit(at: Game) -> bytes:
    about = {"game": at.id, "offer": at.offer, "title": plain(at.rules.title)}
    kind = "bino" if at.rules.bino else "cards"
    return frames.pad(msgspec.json.encode({"type": "sit", **about, "kind": kind}))


def cards(of: Game, dealt: Sequence[Card]) -> Iterator[bytes]:
    """In pieces small enough for a board's heap to parse."""
    longest = max((len(card.face) for card in dealt), default=0)
    piece = _CARDS_MESSAGE_BYTES // (2 * longest + 30)
    for at in range(0, len(dealt), piece):
        rows = [(card.number, card.face.hex(), plain(card.spot)) for card in dealt[at : at + piece]]
        yield message("cards", game=of.id, cards=rows)


def stage(state: State, of: Game, price_cents: int, barred: Sequence[int]) -> bytes:
    """The open stage, or the last one once all are settled."""
    stages = of.rules.stages
    index = max(min(len(of.settled), len(stages) - 1), 0)
    return message(
        "stage",
        game=of.id,
        index=index,
        count=max(len(stages), 1),
        title="No more chips"
        if of.rules.spots and of.closed
        else plain(wording.pattern(of.rules, index)),
        prize=plain(wording.prize(state, of, index, price_cents)),
        shapes=stages[index].pattern.shapes if stages else (),
        avoid=bool(stages) and stages[index].wins != "first",
        barred=barred[:_MOST_BARRED],
    )


def seal(signer: Signer, of: Game, draw: Draw) -> bytes:
    """Signed afresh, since a draw can outlast the key that sealed it in the journal."""
    text = seal_text(of.id, draw, draw.chain)
    return message("seal", text=text, signature=signer.sign_statement("seal", text))


def balls(of: Game, start: int, end: int, link: str) -> bytes:
    calls = of.calls[start:end]
    return message(
        "balls",
        game=of.id,
        at=start,
        balls=[call.ball for call in calls],
        link=link,
        passed=[call.ball for call in calls if call.passed],
        wild=[number for call in calls for number in call.wild],
    )


def result(
    signer: Signer,
    of: Game,
    account: str,
    stake_cents: int,
    wins: Sequence[Win],
    end: Outcome | None,
    **of_table: str,
) -> bytes:
    """What the account has won so far. `end` makes it final."""
    titles: dict[str, list[Win]] = {}
    for win in wins:
        titles.setdefault(win.title, []).append(win)
    fields = {
        "game": of.id,
        "account": accounts.number_of(account),
        "final": end is not None,
        "balls": bytes(of.balls).hex(),
        "stake_cents": stake_cents,
        "prize_cents": sum(win.cents + win.free_cents for win in wins),
        "held_cents": sum(win.cents for win in wins if win.held),
        "wins": [
            {
                "title": plain(wording.title_of(title)),
                "cards": [win.card for win in alike[:_MOST_WINS]],
                "cents": sum(win.cents + win.free_cents for win in alike),
            }
            for title, alike in list(titles.items())[:_MOST_WINS]
        ],
        "note": plain(end.void if end and end.void else wording.last_stage(of)),
        "void": bool(end and end.void),
        "show": [plain(symbol) for symbol in end.show] if end else [],
    }
    return _signed(signer, "result", **fields | of_table)


def _signed(signer: Signer, kind: str, **fields: object) -> bytes:
    text = msgspec.json.encode(fields).decode()
    return message(kind, text=text, signature=signer.sign_statement(kind, text))

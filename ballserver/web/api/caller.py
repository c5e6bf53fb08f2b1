"""The caller's desk."""

from typing import get_args

from msgspec import Struct

from ballserver.game.game import Game
from ballserver.game.lineup import Lineup
from ballserver.hall.commands import caller
from ballserver.hall.conductor import Waiting
from ballserver.journal.entries.games import ClaimFault
from ballserver.journal.entries.hall import CallingMode
from ballserver.ledger import accounts
from ballserver.refusal import Refusal
from ballserver.server.server import clock_ms
from ballserver.web.flashboard import cards
from ballserver.web.flashboard.cards import Spotlight
from ballserver.web.flashboard.picture import Picture, picture
from ballserver.web.flashboard.table import TablePicture, table_picture
from ballserver.web.routes import Body, Routes
from ballserver.web.visit import Visit

routes = Routes("caller")

_VERDICTS: dict[str, str] = {
    "false-alarm": "Not complete",
    "early": "That ball is not called yet",
    "stale": "Not on the last number",
    "already-won": "It has won this already",
}


class Upcoming(Struct, frozen=True):
    id: str
    title: str
    on_floor: bool
    standing: bool
    players: int
    least_players: int
    cards: int
    sales_cents: int
    at_table: bool = False


class Claim(Struct, frozen=True):
    card: int
    paper: bool


class InPlay(Struct, frozen=True):
    game: Picture
    waiting_for: Waiting
    left_ms: int
    keyed: bool
    settled_balls: int
    """That many balls have had a prize paid on them, and can't be corrected."""
    ready: int
    """How many cards are one number short."""
    claims: list[Claim]
    own_pace_ms: int


class Floor(Struct, frozen=True):
    open: bool
    live_caller: bool
    mode: CallingMode
    pace_ms: int | None
    playing: InPlay | None
    upcoming: list[Upcoming]
    tables: list[TablePicture] = []
    """Each hand that is in play or has seats on sale, as the room may see it."""


class CardNumber(Body, frozen=True):
    card: int


@routes.get("/floor", "floor")
async def floor(visit: Visit) -> Floor:
    """The floor game in play, the games on sale, and the card tables."""
    lineup, hall = visit.state.lineup, visit.console.server.hall
    return Floor(
        open=lineup.session is not None,
        live_caller=lineup.live_caller,
        mode=lineup.mode,
        pace_ms=lineup.pace_ms,
        playing=_in_play(visit, lineup.games[lineup.playing]) if lineup.playing else None,
        upcoming=[
            Upcoming(
                id=game.id,
                title=game.rules.title,
                on_floor=game.on_floor,
                standing=game.standing,
                players=game.players,
                least_players=game.rules.sales.least_players,
                cards=len(game.cards),
                sales_cents=game.sales_cents,
                at_table=bool(game.rules.at_table),
            )
            for game in lineup.on_sale()
            if not game.away
        ],
        tables=[table_picture(hall, game, clock_ms()) for game in _tables(lineup)],
    )


@routes.get("/floor/tables/{game}", "floor")
async def table(visit: Visit, game: str) -> TablePicture | None:
    """One hand as the room may see it, or how it ended. Null once that is no longer recent."""
    hand = visit.console.hands.find(game)
    return table_picture(visit.console.server.hall, hand, clock_ms()) if hand else None


@routes.post("/floor/check", caller.ClaimCard)
async def check_card(visit: Visit, body: CardNumber) -> Spotlight:
    """Check a card by its number, claim for it if it wins, and show it to the room."""
    lineup, verdict = visit.state.lineup, ""
    game = lineup.games.get(lineup.playing)
    try:
        await visit.do(caller.ClaimCard(body.card))
    except Refusal as refusal:
        if refusal.code not in get_args(ClaimFault):
            raise
        verdict = _VERDICTS[refusal.code]
    if game is None or body.card not in game.cards:
        raise Refusal("not-playing", "The game has changed since. Check the card again.")
    # With no live caller, a good card has been paid already, and the board shows that instead.
    if not verdict and body.card not in game.claims and game.settled:
        return cards.paid(game, game.settled[-1].wins, game.cards.values())
    spotlight = cards.checked(game, body.card, verdict)
    visit.console.flashboard.show(game, spotlight)
    visit.console.pulse.bump()
    return spotlight


routes.command("/floor/start", caller.StartGame, "Close a game's sales and begin calling.")
routes.command("/floor/calling", caller.SetCalling, "Call automatically, by hand, or not at all.")
routes.command("/floor/call", caller.CallBall, "Call the draw's next ball.")
routes.command("/floor/key", caller.KeyBall, "Record a ball from the blower.")
routes.command("/floor/correct", caller.CorrectBall, "Change a keyed ball, or take it back.")
routes.command("/floor/confirm", caller.ConfirmWinners, "Pay the cards that have claimed.")
routes.command("/floor/void", caller.VoidGame, "End a game and refund its stakes.")


def _tables(lineup: Lineup) -> list[Game]:
    """In the programme's order, so that a table's buttons stay put from one hand to the next."""
    offered = lineup.session.games if lineup.session else ()
    places = {digest: place for place, digest in enumerate(offered)}
    hands = (game for game in lineup.games.values() if game.rules.at_table)
    return sorted(hands, key=lambda game: places.get(game.digest, -1))


def _in_play(visit: Visit, game: Game) -> InPlay:
    hall = visit.console.server.hall
    dealt = all(card.face for card in game.cards.values())
    return InPlay(
        game=picture(hall, game, None),
        waiting_for=hall.timers.waiting_for(game.id),
        left_ms=hall.timers.left_ms(game.id, clock_ms()),
        keyed=game.rules.balls.source == "keyed",
        settled_balls=game.settled_balls,
        ready=hall.situation.judge(game).ready() if dealt and game.stage else 0,
        claims=[
            Claim(card, accounts.is_paper(game.cards[card].account)) for card in sorted(game.claims)
        ],
        own_pace_ms=game.rules.balls.pace_ms,
    )
